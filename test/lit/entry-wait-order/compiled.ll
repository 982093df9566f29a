; RUN: %findings --select entry-wait-order %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select entry-wait-order %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 | FileCheck %s
; RUN: %findings --select entry-wait-order %s --llc llc -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; CHECK: total: 0 found

; The look-alike is real: in the output, the debug value does follow the wait.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=CODE
; CODE:      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CODE-NOT:  {{^\s[sv]_}}
; CODE:      ;DEBUG_VALUE: fenced:step

; Finished code does not show the fence, so the same is a warning there.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o %t.s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -stop-after=branch-relaxation -o %t.mir
; RUN: %findings --select entry-wait-order %t.s | FileCheck %s --check-prefix=ALONE
; RUN: %findings --select entry-wait-order %t.mir | FileCheck %s --check-prefix=ALONE
; ALONE: fenced: warning: the entry wait comes before 1 leading meta instruction

; Silent: the entry wait absorbs the fence, and the debug value came after the fence.
define void @fenced() !dbg !3 {
    #dbg_value(i32 0, !6, !DIExpression(), !7)
  fence syncscope("workgroup") release, !dbg !7
    #dbg_value(i32 1, !6, !DIExpression(), !7)
  call void @llvm.amdgcn.s.barrier(), !dbg !7
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "fenced.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "fenced", scope: !1, file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "step", scope: !3, file: !1, line: 1, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !3)

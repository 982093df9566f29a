; REQUIRES: llc-10
; RUN: %findings --select entry-wait-order %s --llc llc-10 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 | FileCheck %s
; CHECK: put_sum: error: the entry wait comes before {{.*}} [si-insert-waitcnts]
; CHECK-NEXT: total: 1 found

; Correct: both leading DBG_VALUEs come first, then s_waitcnt and s_waitcnt_vscnt.
; Bad (gfx10): both entry waits are put ahead of the DBG_VALUEs.
define void @put_sum(i32 %a, i32 %b, i32 addrspace(1)* %p) !dbg !4 {
  call void @llvm.dbg.value(metadata i32 %a, metadata !7, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.value(metadata i32 %b, metadata !9, metadata !DIExpression()), !dbg !8
  %s = add i32 %a, %b, !dbg !8
  store i32 %s, i32 addrspace(1)* %p, !dbg !8
  ret void, !dbg !8
}
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "put_sum.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 2, !"Dwarf Version", i32 4}
!4 = distinct !DISubprogram(name: "put_sum", scope: !1, file: !1, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!5 = !DISubroutineType(types: !{null})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "a", arg: 1, scope: !4, file: !1, line: 1, type: !6)
!8 = !DILocation(line: 2, column: 3, scope: !4)
!9 = !DILocalVariable(name: "b", arg: 2, scope: !4, file: !1, line: 1, type: !6)

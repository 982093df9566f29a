; A little of everything that MIR can hold, for comparing the two compilers and the two readers.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x float] poison

define internal float @scale(float %x, <40 x i32> %passed.on.stack) noinline !dbg !4 {
  %slot = alloca [8 x float], addrspace(5)
  %i = extractelement <40 x i32> %passed.on.stack, i32 39
  %p = getelementptr float, ptr addrspace(5) %slot, i32 %i
  store volatile float %x, ptr addrspace(5) %p, !dbg !5
  %y = load volatile float, ptr addrspace(5) %slot
  %z = fmul float %y, -2.5, !dbg !5
  %marked = call float asm sideeffect "v_mov_b32 $0, $1 ; \22quoted\22", "=v,v"(float %z)
  ret float %marked
}

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr %flat, i32 %n, half %h) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(3) @tile, i32 %id
  %first = load float, ptr %flat
  store float %first, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %low = icmp ult i32 %id, %n
  br i1 %low, label %loop, label %1

loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %more, %loop ]
  %at = getelementptr float, ptr addrspace(3) @tile, i32 %i
  %v = load float, ptr addrspace(3) %at
  %more = fadd float %sum, %v
  %next = add i32 %i, 1
  %done = icmp ugt i32 %next, %id
  br i1 %done, label %join, label %loop

1:
  %wide = fpext half %h to float
  %scaled = call float @scale(float %wide, <40 x i32> zeroinitializer)
  br label %join

join:
  %r = phi float [ %more, %loop ], [ %scaled, %1 ]
  %bits = bitcast float %r to i32
  %turned = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %bits, i32 273, i32 15, i32 15, i1 false)
  %old = atomicrmw xchg ptr addrspace(1) %out, i32 %turned syncscope("agent") acq_rel
  store i32 %old, ptr %flat
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "varied.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "scale", scope: !1, file: !1, line: 1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 2, column: 3, scope: !4)

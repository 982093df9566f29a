"""Prints a module of COUNT kernels with debug information. LLVM 22 sinks a shuffle in each."""

import sys

KERNEL = """\
define amdgpu_kernel void @k{n}(ptr addrspace(1) %out) "target-cpu"="gfx1030" !dbg !{n}0 {{
entry:
  %first = load volatile i32, ptr addrspace(1) @0
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !{n}1
  %next = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %id, i32 2054353), !dbg !{n}1
  %wanted = icmp ult i32 %id, 20
  br i1 %wanted, label %store, label %done
store:
  store i32 %next, ptr addrspace(1) %out
  br label %done
done:
  ret void
}}
!{n}0 = distinct !DISubprogram(name: "k{n}", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!{n}1 = !DILocation(line: {n}, scope: !{n}0)"""

print("""\
target triple = "amdgcn-amd-amdhsa"
@0 = addrspace(1) global i32 0
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}""")
for number in range(1, int(sys.argv[1]) + 1):
    print(KERNEL.format(n=number))

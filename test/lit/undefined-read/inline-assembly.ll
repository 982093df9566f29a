; RUN: %findings %s --mcpu gfx906 --select undefined-read | sort | FileCheck %s
; RUN: %findings %s --mcpu gfx90a --select undefined-read --llc llc | sort | FileCheck %s
; CHECK: named: error: nothing has written v9, and its value is part of an address
; CHECK-NEXT: only_output: error: nothing has written v{{[0-9]+}}, and its value is stored
; CHECK-NEXT: total: 2 found
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @named(i32 %x) {
  call void asm sideeffect "ds_write_b32 v9, $0", "v"(i32 %x)
  ret void
}

; The accumulator needs `+v`.
define amdgpu_kernel void @only_output(ptr addrspace(1) %p, float %x) {
  %r = call float asm "v_fmac_f32 $0, $1, $1", "=&v,v"(float %x)
  store float %r, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @both_ways(ptr addrspace(1) %p, float %x) {
  %r = call float asm "v_fmac_f32 $0, $1, $1", "=v,v,0"(float %x, float 1.0)
  store float %r, ptr addrspace(1) %p
  ret void
}

; It fills one half, and nothing needs the other.
define amdgpu_kernel void @half_load(ptr addrspace(1) %p, i32 %x) {
  %r = call i32 asm sideeffect "ds_read_u16_d16 $0, $1", "=&v,v"(i32 %x)
  store i32 %r, ptr addrspace(1) %p
  ret void
}

; The source says that any value will do.
define amdgpu_kernel void @undef_input(i32 %x) {
  call void asm sideeffect "ds_write_b32 $0, $1", "v,v"(i32 %x, i32 poison)
  ret void
}

; The launch always writes v0.
define amdgpu_kernel void @work_item() {
  call void asm sideeffect "ds_write_b32 v0, v0", ""()
  ret void
}

; A register may carry a value from one statement to the next.
define amdgpu_kernel void @carried(i32 %x) {
  call void asm sideeffect "v_mov_b32 v9, 0", "~{v9}"()
  call void asm sideeffect "ds_write_b32 v9, $0", "v,~{v9}"(i32 %x)
  ret void
}

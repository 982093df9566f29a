; The mutation test on gfx1250, in expert scheduling mode and with real 16-bit registers.
; RUN: rm -rf %t && mkdir %t
; DEFINE: %{llc} = llc -mtriple=amdgcn-amd-amdhsa -mattr=+real-true16 %s
; RUN: %{llc} -mcpu=gfx1100 -o %t/halves.s
; RUN: %{llc} -mcpu=gfx1200 -amdgpu-expert-scheduling-mode -o %t/expert.s
; RUN: %{llc} -mcpu=gfx1250 -o %t/gfx1250.s
; RUN: %{llc} -mcpu=gfx1251 -amdgpu-expert-scheduling-mode -o %t/gfx1251.s
; RUN: grep s_set_vgpr_msb %t/gfx1250.s
; RUN: %findings %t | FileCheck %s --check-prefix=CLEAN
; RUN: %{llc} -mcpu=gfx1250 -amdgpu-expert-scheduling-mode -stop-after=si-insert-waitcnts -o %t.mir
; RUN: %findings %t.mir --mcpu gfx1250 | FileCheck %s --check-prefix=CLEAN
; CLEAN: total: 0
; RUN: %python -B %root/test/mutation/mutate.py %t --linter 'amdgpu-lint' --count 90 | FileCheck %s

; CHECK-NOT: missed
; CHECK-DAG: gfx11   deleted half's wait
; CHECK-DAG: gfx12   weakened half's wait
; CHECK-DAG: gfx12   deleted va_vdst
; CHECK-DAG: gfx12   weakened vm_vsrc
; CHECK-DAG: gfx1250 deleted xcnt
; CHECK-DAG: gfx1250 weakened wait
; CHECK-DAG: gfx1251 weakened va_vdst
; CHECK: caught 90 of 90

define amdgpu_kernel void @halves(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <2 x half>, ptr addrspace(1) %p, i32 %id
  %m = getelementptr half, ptr addrspace(3) %l, i32 %id
  %pair = load <2 x half>, ptr addrspace(1) %q
  %one = load half, ptr addrspace(3) %m
  %high = extractelement <2 x half> %pair, i32 1
  %square = fmul half %high, %high
  %sum = fadd half %square, %one
  store half %sum, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @reuse(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %l) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %a
  %xx = mul i32 %x, %x
  store i32 %xx, ptr addrspace(1) %q
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %y = mul i32 %xx, %id
  store i32 %y, ptr addrspace(3) %l
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %z = mul i32 %y, %y
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; More than 256 VGPRs are live at once.
define amdgpu_kernel void @banks(ptr addrspace(3) %in, ptr addrspace(3) %out) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <288 x i32>, ptr addrspace(3) %in, i32 %id
  %v = load <288 x i32>, ptr addrspace(3) %p
  call void @llvm.amdgcn.sched.barrier(i32 0)
  store <288 x i32> %v, ptr addrspace(3) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,32" }

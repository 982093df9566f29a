; Each function is compiled correctly, and has something that a naive comparison would trip over.

declare hidden i32 @use(ptr addrspace(5))
declare hidden i32 @many(<33 x i32>)

define amdgpu_cs void @whole_wave(i32 %x, ptr addrspace(1) %out) {
entry:
  %small = icmp ult i32 %x, 1000
  br i1 %small, label %sum, label %done
sum:
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 4660)
  %next = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %both = add i32 %all, %next
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %both)
  store i32 %r, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define amdgpu_ps void @kills(float %x, float %y, ptr addrspace(1) %out) {
  %keep = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  store float %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps void @demotes(<4 x i32> inreg %out, float %y) {
  %quad = call float @llvm.amdgcn.wqm.f32(float %y)
  %stay = fcmp olt float %quad, 4.0
  call void @llvm.amdgcn.wqm.demote(i1 %stay)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %quad, <4 x i32> %out, i32 0, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @indexes(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %all = load <16 x i32>, ptr addrspace(1) %p
  %changed = insertelement <16 x i32> %all, i32 1234, i32 %i
  %one = extractelement <16 x i32> %changed, i32 %j
  store i32 %one, ptr addrspace(1) %p
  ret void
}

define i32 @dynamic_alloca(i32 inreg %n, i32 %x) {
  %room = alloca i32, i32 %n, addrspace(5)
  store i32 %x, ptr addrspace(5) %room
  %r = call i32 @use(ptr addrspace(5) %room)
  ret i32 %r
}

; The two arrays come to share one slot.
define i32 @coloured(i32 %x) {
  %first = alloca [8 x i32], addrspace(5)
  %second = alloca [4 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %first)
  store i32 %x, ptr addrspace(5) %first
  %a = call i32 @use(ptr addrspace(5) %first)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %first)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %second)
  store i32 22136, ptr addrspace(5) %second
  %b = call i32 @use(ptr addrspace(5) %second)
  %c = load i32, ptr addrspace(5) %second
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %second)
  %sum = add i32 %a, %b
  %r = add i32 %sum, %c
  ret i32 %r
}

define i32 @stack_arguments(i32 %x) {
  %all = insertelement <33 x i32> splat (i32 39612), i32 %x, i32 0
  %r = call i32 @many(<33 x i32> %all)
  %s = add i32 %r, 1
  ret i32 %s
}

define internal i32 @leaf(i32 %x) noinline norecurse {
  %r = xor i32 %x, 21845
  ret i32 %r
}

; The caller keeps %y in a register that only this callee is known to leave alone.
define amdgpu_kernel void @knows_its_callee(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %y = load i32, ptr addrspace(1) %at
  %r = call i32 @leaf(i32 %y)
  %s = add i32 %r, %y
  store i32 %s, ptr addrspace(1) %at
  ret void
}

define float @scales(float %x, float %y) {
  %sum = fadd float %x, %y
  %r = fmul float %sum, %y
  ret float %r
}

; The load may go ahead of the store.
define i32 @apart(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q, i32 %x) {
  %slow = mul i32 %x, %x
  store i32 %slow, ptr addrspace(1) %p
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r
}

define void @in_order(ptr addrspace(1) %p) {
  %far = getelementptr i32, ptr addrspace(1) %p, i32 64
  store volatile i32 1, ptr addrspace(1) %p
  store volatile i32 1, ptr addrspace(1) %far
  ret void
}

define i32 @undefined_half(i16 %x) {
  %pair = insertelement <2 x i16> poison, i16 %x, i32 0
  %twice = add <2 x i16> %pair, %pair
  %r = bitcast <2 x i16> %twice to i32
  ret i32 %r
}

define i32 @waits_for_flag(ptr addrspace(1) %flag) {
entry:
  br label %poll
poll:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %again = icmp ne i32 %seen, 77777
  br i1 %again, label %poll, label %done
done:
  ret i32 %seen
}

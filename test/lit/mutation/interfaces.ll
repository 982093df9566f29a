; The mutation test of the rules on a function's interface, in a quick size.
; RUN: rm -rf %t && mkdir %t
; RUN: for cpu in gfx803 gfx90a gfx942 gfx1030 gfx1200; do \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu %s -o %t/$cpu.s || exit; done
; DEFINE: %{mutate} = %python -B %root/test/mutation/interfaces.py %t
; RUN: %{mutate} --linter=%build/bin/amdgpu-lint --count 28 --rule descriptor-resources \
; RUN:   | FileCheck %s --check-prefix=DESCRIPTOR
; RUN: %{mutate} --linter=%build/bin/amdgpu-lint --count 25 --rule undefined-read \
; RUN:   | FileCheck %s --check-prefix=UNDEFINED
; RUN: %{mutate} --linter=%build/bin/amdgpu-lint --count 35 --rule callee-saved \
; RUN:   | FileCheck %s --check-prefix=SAVED

; DESCRIPTOR-COUNT-7: {{^[^c].* [1-9][0-9]*}} of
; DESCRIPTOR: caught 28 of 28
; UNDEFINED-COUNT-5: {{^[^c].* [1-9][0-9]*}} of
; UNDEFINED: caught 25 of 25
; SAVED-COUNT-7: {{^[^c].* [1-9][0-9]*}} of
; SAVED: caught 35 of 35

; A linter that finds nothing fails it.
; RUN: printf '#!/bin/sh\necho \047{"findings": []}\047\n' > %t.blind && chmod +x %t.blind
; RUN: %exits 1 %{mutate} --linter %t.blind --count 5 --rule callee-saved \
; RUN:   | FileCheck %s --check-prefix=BLIND
; BLIND: caught 0 of 5

@tile = addrspace(3) global [1024 x i32] poison

declare i32 @external(i32)

define amdgpu_kernel void @wide(ptr addrspace(1) %in, i32 %index, ptr addrspace(1) %out) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [64 x i32], addrspace(5)
  %fixed = getelementptr i32, ptr addrspace(5) %array, i32 40
  store volatile i32 %id, ptr addrspace(5) %fixed
  %row = getelementptr <16 x i32>, ptr addrspace(1) %in, i32 %id
  %v = load volatile <16 x i32>, ptr addrspace(1) %row
  store volatile <16 x i32> %v, ptr addrspace(1) %out
  call void asm sideeffect "s_mov_b32 s40, 0", "~{s40}"()
  ret void
}

define amdgpu_kernel void @scatter(ptr addrspace(1) %out, i32 %x, i32 %y) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a = add i32 %id, %x
  %b = xor i32 %id, %y
  %c = sub i32 %y, %id
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store volatile i32 %a, ptr addrspace(3) %mine
  store volatile i32 %b, ptr addrspace(3) %mine
  store volatile i32 %c, ptr addrspace(3) %mine
  store volatile i32 %a, ptr addrspace(1) %out
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}

define i32 @twice(i32 %x, i32 %y) {
  %odd = icmp ne i32 %x, 0
  br i1 %odd, label %call, label %done
call:
  %first = call i32 @external(i32 %x)
  %second = call i32 @external(i32 %first)
  br label %done
done:
  %r = phi i32 [ 0, %0 ], [ %second, %call ]
  %sum = add i32 %r, %y
  %scalar = call i32 asm sideeffect "s_mov_b32 $0, 1", "=s"()
  %all = xor i32 %sum, %scalar
  ret i32 %all
}

attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }

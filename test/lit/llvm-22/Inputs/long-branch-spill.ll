; With every SGPR in use, a long branch spills a pair through v0 to the stack. That comes after the
; frame is laid out and the waits are placed, so it has neither a slot nor its waits.
define amdgpu_kernel void @crowded() {
  %v0 = call <16 x i32> asm sideeffect "", "={s[0:15]}"()
  %v1 = call <16 x i32> asm sideeffect "", "={s[16:31]}"()
  %v2 = call i32 asm sideeffect "", "={s33}"()
  %v3 = call <2 x i32> asm sideeffect "", "={s[34:35]}"()
  %v4 = call <4 x i32> asm sideeffect "", "={s[36:39]}"()
  %v5 = call <8 x i32> asm sideeffect "", "={s[40:47]}"()
  %v6 = call <16 x i32> asm sideeffect "", "={s[48:63]}"()
  %v7 = call <16 x i32> asm sideeffect "", "={s[64:79]}"()
  %v8 = call <16 x i32> asm sideeffect "", "={s[80:95]}"()
  %v9 = call i32 asm sideeffect "", "={s100}"()
  %v10 = call i64 asm sideeffect "", "={vcc}"()
  %skips = icmp eq i32 %v2, 0
  br i1 %skips, label %end, label %long
long:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %end
end:
  call void asm sideeffect "", "{s[0:15]}"(<16 x i32> %v0)
  call void asm sideeffect "", "{s[16:31]}"(<16 x i32> %v1)
  call void asm sideeffect "", "{s33}"(i32 %v2)
  call void asm sideeffect "", "{s[34:35]}"(<2 x i32> %v3)
  call void asm sideeffect "", "{s[36:39]}"(<4 x i32> %v4)
  call void asm sideeffect "", "{s[40:47]}"(<8 x i32> %v5)
  call void asm sideeffect "", "{s[48:63]}"(<16 x i32> %v6)
  call void asm sideeffect "", "{s[64:79]}"(<16 x i32> %v7)
  call void asm sideeffect "", "{s[80:95]}"(<16 x i32> %v8)
  call void asm sideeffect "", "{s100}"(i32 %v9)
  call void asm sideeffect "", "{vcc}"(i64 %v10)
  ret void
}

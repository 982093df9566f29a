; Stack objects of each kind, a call and inline assembly, in the syntax that every release reads.
target triple = "amdgcn-amd-amdhsa"

declare void @outside(<40 x i32>)

define i32 @framed(<34 x i32> %on.stack, i32 %i, i32 addrspace(1)* noalias %out) {
  %local = alloca [20 x i32], align 4, addrspace(5)
  %at = getelementptr [20 x i32], [20 x i32] addrspace(5)* %local, i32 0, i32 %i
  %x = extractelement <34 x i32> %on.stack, i32 33
  store volatile i32 %x, i32 addrspace(5)* %at
  %y = add i32 %x, 1
  fence syncscope("workgroup") release
  call void @outside(<40 x i32> zeroinitializer)
  store i32 %y, i32 addrspace(1)* %out
  ret i32 %y
}

define void @empty() {
  ret void
}

define i32 @assembly(i32 %x) {
  %y = call i32 asm sideeffect "v_add_u32 $0, $2, $1 ; \22a\22 [b]", "=v,v,i,~{s4}"(i32 %x, i32 3)
  ret i32 %y
}

"""Prints a function for each constant offset of an index into a vector of 32 words."""

print('target triple = "amdgcn-amd-amdpal"')
for element, count in ("float", 32), ("i64", 16):
    vector = f"<{count} x {element}>"
    for offset in range(count):
        print(
            f"""define amdgpu_cs void @{element}_{offset}(
    ptr addrspace(1) %p, i32 inreg %i, {element} inreg %x, ptr addrspace(4) inreg %q) {{
  %old = load {vector}, ptr addrspace(4) %q
  %low = and i32 %i, 7
  %index = add nuw nsw i32 %low, {offset}
  %new = insertelement {vector} %old, {element} %x, i32 %index
  store {vector} %new, ptr addrspace(1) %p
  ret void
}}"""
        )

"""Prints random kernels for a seed and a chip.

Some of their statements are ones that LLVM 22 miscompiles, and some are faulty inline assembly.
"""

import itertools
import random
import sys

rng = random.Random(int(sys.argv[1]))
numbers = itertools.count()
IS_GFX11 = sys.argv[2].startswith("gfx11")
LOAD = "global_load_b32" if IS_GFX11 else "global_load_dword"
# Each loads $0 from the address $1. Some wait too little, and some have a hazard on some chips.
ASSEMBLY = [
    f"{LOAD} $0, $1, off",
    f"/* a comment */ {LOAD} $0, $1, off\\0As_waitcnt vmcnt($2)",
    f"{LOAD} $0, $1, off // s_waitcnt vmcnt(0)",
    f".rept 2\\0A{LOAD} $0, $1, off\\0A.endr\\0As_waitcnt vmcnt(${{2:c}})",
    f"{LOAD} $0, $1, off\\0As_cbranch_execz .L${{:uid}}\\0As_waitcnt vmcnt(0)\\0A.L${{:uid}}:",
    f"1: {LOAD} $0, $1, off\\0As_waitcnt vmcnt($2)\\0Av_cmp_eq_u32 0, $0\\0As_cbranch_vccnz 1b",
    f"{LOAD} $0, $1, off\\0As_waitcnt 0\\0Av_not_b32 $0, $0\\0Av_mov_b32 $0, $0 row_shr:1",
    f"{LOAD} $0, $1, off\\0As_waitcnt 0\\0Av_rcp_f32 $0, $0",
]


def assembly(n):
    call = f'asm sideeffect "{rng.choice(ASSEMBLY)}", "=&v,v,n,~{{vcc}}"'
    return (
        f"%v{n} = call i32 {call}(ptr addrspace(1) %own, i32 {rng.randint(0, 1)})\n"
        f"%w{n} = add i32 %v{n}, {n}\nstore volatile i32 %w{n}, ptr addrspace(1) %p"
    )


def statement(depth):
    n = next(numbers)
    load = f"%v{n} = load volatile i32, ptr addrspace(1) %own"
    kind = rng.choice(["copy", "release", "halt", "asm", "if", "loop"][: 4 if depth == 2 else 6])
    if kind == "asm":
        return assembly(n)
    if kind == "copy":
        return f"{load}\nstore volatile i32 %v{n}, ptr addrspace(1) %p"
    if kind == "release":
        return f"store atomic i32 {n}, ptr addrspace(1) %p release, align 4"
    body = "call void @llvm.amdgcn.s.sethalt(i32 1)" if kind == "halt" else block(depth + 1)
    test = f"{load}\n%c{n} = icmp ult i32 %v{n}, 9\nbr i1 %c{n}, label %in{n}, label %out{n}"
    if kind == "loop":
        return f"br label %in{n}\nin{n}:\n{body}\n{test}\nout{n}:"
    return f"{test}\nin{n}:\n{body}\nbr label %out{n}\nout{n}:"


def block(depth):
    return "\n".join(statement(depth) for _ in range(rng.randint(1, 3)))


for index in range(8):
    print(f"define amdgpu_kernel void @k{index}(ptr addrspace(1) %p) {{")
    print("%lane = call i32 @llvm.amdgcn.workitem.id.x()")
    print("%own = getelementptr i32, ptr addrspace(1) %p, i32 %lane")
    print(block(0))
    print("store volatile i32 0, ptr addrspace(1) %own\nret void\n}")

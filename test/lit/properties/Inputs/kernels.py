"""Prints random kernels for a seed. Some of their statements are ones that LLVM 22 miscompiles."""

import itertools
import random
import sys

rng = random.Random(int(sys.argv[1]))
numbers = itertools.count()


def statement(depth):
    n = next(numbers)
    load = f"%v{n} = load volatile i32, ptr addrspace(1) %own"
    kind = rng.choice(["copy", "release", "halt", "if", "loop"][: 3 if depth == 2 else 5])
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


for index in range(12):
    print(f"define amdgpu_kernel void @k{index}(ptr addrspace(1) %p) {{")
    print("%lane = call i32 @llvm.amdgcn.workitem.id.x()")
    print("%own = getelementptr i32, ptr addrspace(1) %p, i32 %lane")
    print(block(0))
    print("store volatile i32 0, ptr addrspace(1) %own\nret void\n}")

"""Assembly that grows along one axis.

Each kernel starts with a join with a copy ahead of its restore and has a whole-wave write, so that
the lane analysis has to follow all of it.
"""

from collections.abc import Callable, Iterable

OPENING = """.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.type kernel,@function
kernel:
v_add_u32 v1, 1, v0
v_cmp_lt_u32 vcc, 1, v0
s_and_saveexec_b64 s[2:3], vcc
s_cbranch_execz .Lfirst
s_or_saveexec_b64 s[4:5], -1
v_mov_b32 v3, 0
s_mov_b64 exec, s[4:5]
v_mov_b32 v0, v3
.Lfirst:
v_mov_b32 v2, v1
s_or_b64 exec, exec, s[2:3]
"""


def kernel(lines: Iterable[str]) -> str:
    return OPENING + "\n".join(lines) + "\ns_endpgm\n"


def pair(index: int) -> str:
    return f"s[{2 * index}:{2 * index + 1}]"


def guarded(label: str, condition: str, saved: str, body: str, at_join: str = "") -> str:
    return (
        f"s_and_saveexec_b64 {saved}, {condition}\ns_cbranch_execz .L{label}\n{body}\n"
        f".L{label}:\n{at_join}\ns_or_b64 exec, exec, {saved}"
    )


def instructions(count: int) -> str:
    return kernel(f"v_add_u32 v{4 + i % 8}, {i % 60}, v1" for i in range(count))


def blocks(count: int) -> str:
    return kernel(
        f"s_cmp_eq_u32 s0, {i % 60}\ns_cbranch_scc1 .Lb{i}\nv_add_u32 v1, 1, v1\n.Lb{i}:"
        for i in range(count)
    )


def live_registers(count: int) -> str:
    """That many loads stay in flight across a thousand blocks."""
    loads = [f"global_load_dword v{4 + i}, v0, s[0:1]\ns_nop 0" for i in range(count)]
    branches = [f"s_cmp_eq_u32 s0, 1\ns_cbranch_scc1 .Lb{i}\ns_nop 0\n.Lb{i}:" for i in range(999)]
    uses = [f"v_add_u32 v1, v1, v{4 + i}" for i in range(count)]
    return kernel([*loads, *branches, "s_waitcnt vmcnt(0)", *uses])


def guarded_accesses(count: int) -> str:
    """Forty bounds tests, each used again and again."""
    tests = [f"v_cmp_lt_u32 {pair(4 + i)}, {i}, v0" for i in range(40)]
    store = "ds_write_b32 v0, v1"
    return kernel(
        tests + [guarded(f"g{i}", pair(4 + i % 40), pair(1), store) for i in range(count)]
    )


def findings(count: int) -> str:
    return kernel(
        "v_add_u32 v1, 1, v1\nv_cmp_lt_u32 vcc, 9, v1\n"
        + guarded(f"f{i}", "vcc", pair(1), "v_add_u32 v1, 1, v1", "v_mov_b32 v4, v1")
        + "\nds_write_b32 v0, v4"
        for i in range(count)
    )


def nesting(depth: int) -> str:
    """Divergent loops, one inside the other."""
    body = "v_add_u32 v1, 1, v1"
    for level in range(depth):
        left = pair(1 + level)
        body = (
            f"s_mov_b64 {left}, 0\n.Ln{level}:\n{body}\nv_cmp_lt_u32 vcc, {level}, v1\n"
            f"s_or_b64 {left}, vcc, {left}\ns_andn2_b64 exec, exec, {left}\n"
            f"s_cbranch_execnz .Ln{level}\ns_or_b64 exec, exec, {left}"
        )
    return kernel([body])


def irreducible_loops(count: int) -> str:
    """Each has two entries."""
    return kernel(
        f"s_cmp_eq_u32 s0, 1\ns_cbranch_scc1 .Ly{i}\n.Lx{i}:\nds_read_b32 v4, v0\n.Ly{i}:\n"
        f"s_waitcnt lgkmcnt(0)\ns_cmp_eq_u32 s1, 1\ns_cbranch_scc1 .Lx{i}"
        for i in range(count)
    )


# Each with the smaller of its two sizes.
SHAPES: list[tuple[Callable[[int], str], int]] = [
    (instructions, 100_000),
    (blocks, 10_000),
    (live_registers, 25),
    (guarded_accesses, 5_000),
    (findings, 500),
    (nesting, 5),
    (irreducible_loops, 2_000),
]

"""Writes, into the current folder, inputs that are too much for one search each."""

from pathlib import Path


def mir(name: str, body: str) -> None:
    Path(name).write_text(f"---\nname: f\nbody: |\n{body}...\n")


def ir(name: str, body: str) -> None:
    Path(name).write_text(f"define void @f(i32 %x, ptr %p) {{\nentry:\n{body}}}\n")


Path("transfers.s").write_text(
    "k:\ns_mov_b32 m0, 0\ns_nop 0\n"
    + "buffer_load_dword off, s[0:3], 0 lds\n" * 4200
    + "s_barrier\ns_endpgm\n"
)

# Only the last comparison shows that the wait is skipped where the load was.
for count in (32, 33):
    skips = [(n, "s_nop 0") for n in range(1, count) for _ in range(2)]
    skips += [(0, "global_load_dword v0, v[2:3], off"), (0, "s_waitcnt vmcnt(0)")]
    code = "".join(
        f"s_cmp_eq_u32 s4, {value}\ns_cbranch_scc1 .L{n}\n{skipped}\n.L{n}:\n"
        for n, (value, skipped) in enumerate(skips)
    )
    Path(f"tests-{count}.s").write_text(f"k:\n{code}v_mov_b32 v1, v0\ns_endpgm\n")

# Each mask is read twice, and so doubles the states.
mix = "".join(f"s_xor_b64 s[6:7], s[6:7], s[{n}:{n + 1}]\n" for n in range(10, 40, 2))
Path("masks.s").write_text(
    f"k:\n{mix}{mix}s_or_b64 exec, exec, s[6:7]\ns_and_saveexec_b64 s[4:5], vcc\n"
    "s_cbranch_execz .Lj\nv_mov_b32 v1, 0\n.Lj:\nv_mov_b32 v2, v1\n"
    "s_or_b64 exec, exec, s[4:5]\nds_write_b32 v0, v2\ns_endpgm\n"
)

# The last callee of each chain leaves VCC alone.
for depth in (200, 300):
    calls = [
        f"s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f{n}@rel32@lo+4\n"
        f"s_addc_u32 s5, s5, f{n}@rel32@hi+12\ns_swappc_b64 s[30:31], s[4:5]\n"
        for n in range(depth)
    ]
    Path(f"callees-{depth}.s").write_text(
        f"k:\ns_mov_b64 vcc, 1\n{calls[0]}s_add_u32 s1, vcc_lo, 1\ns_endpgm\n"
        + "".join(
            f".type f{n},@function\nf{n}:\n{call}s_setpc_b64 s[30:31]\n"
            for n, call in enumerate(calls[1:] + [""])
        )
    )

mir(
    "definitions.mir",
    "".join(
        f"  bb.{n}:\n    $sgpr4 = S_AND_B32 $sgpr4, {n}, implicit-def $scc\n"
        "    S_CBRANCH_EXECZ %bb.20, implicit $exec\n"
        for n in range(20)
    )
    + "  bb.20:\n    $sgpr5 = S_CSELECT_B32 1, 0, implicit $scc\n    S_ENDPGM 0\n",
)

store = "    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec\n"
mir("fence.mir", f"  bb.0:\n{store}    S_WAITCNT_soft 0\n{store}    S_ENDPGM 0\n")
mir("no-fence.mir", f"  bb.0:\n    S_WAITCNT 0\n{store}    S_ENDPGM 0\n")

pick = "= call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)\n"
ir("one.ll", f"%r {pick}br label %next\nnext:\n" + "store i32 %r, ptr %p\n" * 6 + "ret void\n")
ir(
    "clones.ll",
    "br label %next\nnext:\n"
    + "".join(f"%r{n} {pick}store i32 %r{n}, ptr %p\n" for n in range(6))
    + "ret void\n",
)

exits = "%c = icmp eq i32 %x, 0\nbr label %b0\n" + "".join(
    f"b{n}:\nbr i1 %c, label %fail, label %b{n + 1}\n" for n in range(2600)
)
tail = "br label %end\nfail:\nbr label %end\nend:\nret void\n"
ir("exits.ll", f"%r {pick}{exits}b2600:\nstore i32 %r, ptr %p\n{tail}")
ir("exits-sunk.ll", f"{exits}b2600:\n%r {pick}store i32 %r, ptr %p\n{tail}")

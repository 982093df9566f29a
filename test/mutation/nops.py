"""Mutants that shorten an `s_nop`.

The fault is certain because the two instructions of a documented pair stand in one straight line
around the `s_nop`, and it is cut to leave them one wait state short.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from listing import Instruction, Mutant

RULE = "hazard-wait-states"
GFX9 = ("gfx8", "gfx9", "gfx90a", "gfx94x")
VALU = r"v_(?!mfma|smfmac|accvgpr|nop)"
TRANSCENDENTAL = r"(?:rcp|rsq|sqrt|exp|log|sin|cos)_"
WRITES_SCALAR = r"v_read(?:first)?lane|v_cmp_"
WRITES_VECTOR = rf"(?!{WRITES_SCALAR}){VALU}"


def sources(instruction: Instruction) -> set[str]:
    return instruction.mentions(1)


@dataclass(frozen=True)
class Pair:
    families: tuple[str, ...]
    producer: str
    """It writes its first operand."""
    consumer: str
    needs: int
    reads: Callable[[Instruction], set[str]] = sources


PAIRS = [
    Pair(GFX9, WRITES_SCALAR, r"t?buffer_|global_|scratch_|image_", 5),
    Pair(GFX9, WRITES_SCALAR, r"v_(?:read|write)lane", 4, lambda i: i.mentions(2)),
    Pair(GFX9, r"v_cmp_", r"v_div_fmas", 4, lambda _: {"vcc"}),
    Pair(GFX9, WRITES_VECTOR, r"v_\w+_dpp", 2, lambda i: i.mentions(1, 2) - {"vcc"}),
    Pair(GFX9, r"s_(?:mov|and|add)_", r"s_sendmsg", 1, lambda _: {"m0"}),
    Pair(("gfx90a",), r"v_mfma_f32_32x32x8f16", r"v_accvgpr_read|v_add_f32", 19),
    Pair(("gfx94x",), WRITES_SCALAR, r"v_(?:mov|add_f32|mul|and|writelane)", 2),
    Pair(("gfx94x",), f"v_{TRANSCENDENTAL}", rf"{VALU}(?!{TRANSCENDENTAL})", 1),
    Pair(("gfx94x",), WRITES_VECTOR, r"v_read(?:first)?lane", 1, lambda i: i.mentions(1, 2)),
]


def wait_states(instruction: Instruction) -> int:
    return int(instruction.operands[0], 0) + 1 if instruction.mnemonic == "s_nop" else 1


def shortened(
    code: list[Instruction], first: int, nop: int, last: int, pair: Pair
) -> Mutant | None:
    producer, consumer, between = code[first], code[last], code[first + 1 : last]
    passed = producer.mentions(0, 1) & pair.reads(consumer)
    if not passed or any(other.mentions() & passed for other in between):
        return None
    has = sum(map(wait_states, between))
    left = wait_states(code[nop]) - (has - pair.needs + 1)
    if has < pair.needs or left < 0:
        return None
    replacement = f"s_nop {left - 1}" if left else ""
    return Mutant("shortened s_nop", RULE, code[nop].line, replacement, producer, consumer)


def nop_mutants(code: list[Instruction], family: str) -> Iterator[Mutant]:
    for nop in (at for at, instruction in enumerate(code) if instruction.mnemonic == "s_nop"):
        found = (
            shortened(code, first, nop, last, pair)
            for pair in PAIRS
            if family in pair.families
            for first in range(max(nop - pair.needs, 0), nop)
            if code[first].matches(pair.producer)
            for last in range(nop + 1, min(nop + 1 + pair.needs, len(code)))
            if code[last].matches(pair.consumer)
        )
        if mutant := next(filter(None, found), None):
            yield mutant

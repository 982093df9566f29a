"""Mutants that delete a `v_nop`, or the wait after a transcendental.

The fault is certain because the two instructions of a pair stand in one straight line around it,
and exactly as many VALUs as they need stand between them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from listing import Instruction, Mutant
from nops import RULE, TRANSCENDENTAL

GFX125 = ("gfx1250", "gfx1251")
TRANS = f"v_{TRANSCENDENTAL}"
WMMA = r"v_(?:wmma|swmmac)_"
PLAIN = rf"v_(?!nop|wmma|swmmac|dual|{TRANSCENDENTAL})"

Registers = Callable[[Instruction], set[str]]


def result(instruction: Instruction) -> set[str]:
    return instruction.halves(0, 1)


def sources(instruction: Instruction) -> set[str]:
    return instruction.halves(1)


def factors(instruction: Instruction) -> set[str]:
    return instruction.halves(1, 3)


@dataclass(frozen=True)
class Pair:
    producer: str
    gives: Registers
    consumer: str
    takes: Registers
    needs: int
    level: str = "error"


def after_wmma(producer: str, needs: int) -> list[Pair]:
    return [
        Pair(producer, result, PLAIN, sources, needs),
        Pair(producer, result, PLAIN, result, needs),
        Pair(producer, factors, PLAIN, result, needs),
        Pair(producer, result, WMMA, factors, needs + 1),
    ]


PAIRS = [
    *after_wmma(r"v_wmma_\w+_16x16x32_b?f16", 4),
    *after_wmma(r"v_wmma_\w+_iu8", 8),
    *after_wmma(r"v_swmmac_\w+_(?:b?f16|[fb][pf]8)$", 2),
    *after_wmma(r"v_swmmac_\w+_iu8", 4),
    Pair(TRANS, result, PLAIN, sources, 1, "warning"),
    Pair(TRANS, sources, PLAIN, result, 1, "warning"),
]


def kind_of(what: str, *instructions: Instruction) -> str:
    names_half = any(len(i.halves(n, n + 1)) == 1 for i in instructions for n in range(4))
    return f"deleted {what}" + (", halves" if names_half else "")


def deleted_nop(code: list[Instruction], valus: list[int], nop: int, pair: Pair) -> Mutant | None:
    """`nop` indexes `valus`, which indexes `code`."""
    for first in range(max(nop - pair.needs, 0), min(nop, len(valus) - pair.needs - 1)):
        producer, *between, consumer = (code[at] for at in valus[first : first + pair.needs + 2])
        if (
            producer.matches(pair.producer)
            and consumer.matches(pair.consumer)
            and pair.gives(producer) & pair.takes(consumer)
            and not any(other.matches(WMMA) for other in between)
        ):
            kind = kind_of("v_nop", producer, consumer)
            return Mutant(kind, RULE, code[valus[nop]].line, "", producer, consumer, pair.level)
    return None


def deleted_waits(code: list[Instruction]) -> Iterator[Mutant]:
    """On gfx11.0, where only waits stand between a transcendental and its reader."""
    alu = [i for i in code if not i.matches(r"s_delay_alu")]
    for producer, wait, consumer in zip(alu, alu[1:], alu[2:]):
        if (
            producer.matches(TRANS)
            and wait.matches("s_waitcnt_depctr")
            and consumer.matches(PLAIN)
            and result(producer) & sources(consumer)
        ):
            kind = kind_of("depctr", producer, consumer)
            yield Mutant(kind, RULE, wait.line, "", producer, consumer)


def valu_mutants(code: list[Instruction], chip: str) -> Iterator[Mutant]:
    if chip.startswith("gfx110"):
        yield from deleted_waits(code)
    if chip not in GFX125:
        return
    valus = [at for at, instruction in enumerate(code) if instruction.matches("v_")]
    for nop, at in enumerate(valus):
        if code[at].mnemonic == "v_nop":
            found = (deleted_nop(code, valus, nop, pair) for pair in PAIRS)
            if mutant := next(filter(None, found), None):
                yield mutant

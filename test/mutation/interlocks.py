"""Mutants that weaken or delete a wait on xcnt, or on a counter of expert scheduling mode.

The fault is certain because the two instructions and the wait stand in one short straight line,
with nothing else between them that waits, and the new count is more than could follow the first.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from listing import Instruction, Mutant
from waits import RULE

ACCESS = r"(?:buffer|global|flat|scratch)_(?:load|store)(?!.*(?:async|lds|d16|_[biu](?:8|16)$))"
LDS_ACCESS = r"ds_(?:load|store)(?!.*(?:d16|_[biu](?:8|16)$))"
VALU = r"v_(?!cmp|read|nop|dual|swap|permlane)"
# These neither wait for anything nor start an access.
HARMLESS = r"v_|s_(?:mov|add|sub|and|or|xor|lshl|lshr|mul|cmp|cselect|delay_alu|clause|wait_alu)"
# No counter fills up, and no pipe runs empty, within this many instructions.
LONGEST = 6


def vgprs(registers: set[str]) -> set[str]:
    return {name for name in registers if name.startswith("v")}


def result_of(instruction: Instruction) -> set[str]:
    return set() if instruction.matches(".*store") else instruction.halves(0, 1)


def sources_of(access: Instruction) -> set[str]:
    return access.halves(0 if access.matches(".*store") else 1)


@dataclass(frozen=True)
class Interlock:
    counter: str
    producer: str
    holds: Callable[[Instruction], set[str]]
    consumer: str
    touches: Callable[[Instruction], set[str]]


INTERLOCKS = [
    Interlock("xcnt", ACCESS, sources_of, f"{VALU}|s_mov|s_add", result_of),
    Interlock("vm_vsrc", f"{ACCESS}|{LDS_ACCESS}", lambda i: vgprs(sources_of(i)), VALU, result_of),
    Interlock(
        "va_vdst", VALU, lambda i: vgprs(result_of(i)), f"{ACCESS}|{LDS_ACCESS}", Instruction.halves
    ),
]


def waits_on(instruction: Instruction, counter: str) -> bool:
    return counter in instruction.mnemonic + "".join(instruction.operands)


def with_count(wait: Instruction, counter: str, count: int | None) -> str:
    if wait.mnemonic != "s_wait_alu":
        return "" if count is None else f"{wait.mnemonic} {count}"
    field = "" if count is None else f"depctr_{counter}({count})"
    fields = re.sub(rf"depctr_{counter}\(\d+\)", field, wait.operands[0]).strip()
    return f"s_wait_alu {fields}" if fields else ""


def mutants_at(code: list[Instruction], at: int, lock: Interlock) -> Iterator[Mutant]:
    def reach(line: list[Instruction]) -> list[Instruction]:
        for index, between in enumerate(line[:LONGEST]):
            passes = between.matches(HARMLESS) or between.matches(lock.producer)
            if not passes or waits_on(between, lock.counter):
                return line[: index + 1]
        return line[:LONGEST]

    before = reach(code[max(at - LONGEST, 0) : at][::-1])
    consumer = next((i for i in code[at + 1 : at + 3] if not i.matches("s_wait_alu|s_cl")), None)
    if consumer is None or not consumer.matches(lock.consumer):
        return
    for distance, producer in enumerate(before):
        if producer.matches(lock.producer) and lock.holds(producer) & lock.touches(consumer):
            for kind, count in (("weakened", distance + 1), ("deleted", None)):
                changed = with_count(code[at], lock.counter, count)
                yield Mutant(
                    f"{kind} {lock.counter}", RULE, code[at].line, changed, producer, consumer
                )
            return


def interlock_mutants(code: list[Instruction]) -> Iterator[Mutant]:
    for at, instruction in enumerate(code):
        for lock in INTERLOCKS:
            if instruction.matches("s_wait_") and waits_on(instruction, lock.counter):
                yield from mutants_at(code, at, lock)

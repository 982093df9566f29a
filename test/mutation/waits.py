"""Mutants that weaken or delete a counter wait.

The fault is certain because a load, the wait and a use of the load stand in one straight line, no
other wait on that counter is among them, and the new count is more than the number of memory
instructions of any kind that could be outstanding behind the load.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from listing import HALF, Instruction, Mutant

RULE = "missing-wait"
VECTOR_MEMORY = r"t?buffer_|global_|flat_|scratch_|image_"
# Every counter holds at least this many, so none of them fills up and stalls.
SMALLEST_COUNTER = 15


@dataclass(frozen=True)
class LoadKind:
    mnemonics: str
    counters: tuple[str, ...]
    """Its name before gfx12, and on it."""
    followers: str | None
    """What may finish in order behind it; None if it finishes in any order."""


LOAD_KINDS = [
    LoadKind(r"(?:buffer|global|flat|scratch)_load", ("vmcnt", "loadcnt"), VECTOR_MEMORY),
    LoadKind(r"ds_(?:read|load|b?permute)", ("lgkmcnt", "dscnt"), r"ds_|flat_"),
    LoadKind(r"s_(?:buffer_)?load", ("lgkmcnt", "kmcnt"), None),
]


def counts_of(wait: Instruction) -> dict[str, int] | None:
    """What it waits for by counter, which is nothing for most; None if that cannot be read."""
    text = ",".join(wait.operands).strip()
    if wait.mnemonic == "s_waitcnt":
        return {name: int(n) for name, n in re.findall(r"(\w+)\((\d+)\)", text)} or None
    if not wait.matches(r"s_wait(?!cnt_depctr|cnt_vscnt|_alu)"):
        return {}
    if not wait.matches(r"s_wait_\w+cnt$") or not re.fullmatch(r"0x[0-9a-f]+|0|[1-9]\d*", text):
        return None
    names, bits = wait.mnemonic.split("_")[2:], int(text, 0)
    return dict(zip(names, [bits >> 8, bits & 0xFF] if len(names) == 2 else [bits]))


def spell(like: Instruction, counts: dict[str, int]) -> str:
    if not counts:
        return ""
    if like.mnemonic == "s_waitcnt":
        return "s_waitcnt " + " ".join(f"{name}({n})" for name, n in counts.items())
    values = list(counts.values())
    bits = values[0] << 8 | values[1] if len(values) == 2 else values[0]
    return f"s_wait_{'_'.join(counts)} {bits:#x}"


def until_wait(counter: str, code: list[Instruction]) -> list[Instruction]:
    for index, instruction in enumerate(code):
        counts = counts_of(instruction)
        if counts is None or counter in counts:
            return code[:index]
    return code


def touches(instruction: Instruction, loaded: set[str]) -> bool:
    """Leaves out a load into the same register, which may be in order."""
    is_load = instruction.matches(f"{VECTOR_MEMORY}|ds_") and not instruction.matches(
        ".*(?:store|write)"
    )
    return bool(instruction.mentions(1 if is_load else 0) & loaded)


def loaded_by(instruction: Instruction, kind: LoadKind) -> set[str]:
    text = instruction.mnemonic + " ".join(instruction.operands)
    if re.search("lds|format_d16|d16_format", text) or not instruction.matches(kind.mnemonics):
        return set()
    return instruction.mentions(0, 1)


def named_halves(load: Instruction, use: Instruction) -> set[str]:
    """The halves of VGPRs that the load writes and the use names as halves."""
    written = load.halves(0, 1)
    if "d16" in load.mnemonic:
        suffix = ".h" if "_hi" in load.mnemonic else ".l"
        written = {half for half in written if half.endswith(suffix)}
    return written & set(HALF.findall(" ".join(use.operands)))


def followers_among(code: list[Instruction], kind: LoadKind) -> int:
    return sum(instruction.matches(kind.followers) for instruction in code) if kind.followers else 0


def mutants_of_counter(
    code: list[Instruction], at: int, counter: str, kind: LoadKind
) -> Iterator[Mutant]:
    wait, counts = code[at], counts_of(code[at]) or {}
    before = until_wait(counter, code[:at][::-1])
    after = until_wait(counter, code[at + 1 :])
    for distance, load in enumerate(before):
        loaded = loaded_by(load, kind)
        use = next((n for n, later in enumerate(after) if loaded and touches(later, loaded)), None)
        if use is None or any(between.mentions() & loaded for between in before[:distance]):
            continue
        what = "half's wait" if named_halves(load, after[use]) else "wait"
        if "d16" in load.mnemonic and what == "wait":
            continue
        if followers_among(before[:distance] + after[:use], kind) >= SMALLEST_COUNTER - 1:
            return
        weaker = counts | {counter: followers_among(before[:distance], kind) + 1}
        without = {name: n for name, n in counts.items() if name != counter}
        yield Mutant(f"weakened {what}", RULE, wait.line, spell(wait, weaker), load, after[use])
        yield Mutant(f"deleted {what}", RULE, wait.line, spell(wait, without), load, after[use])
        return


def wait_mutants(code: list[Instruction]) -> Iterator[Mutant]:
    for at, instruction in enumerate(code):
        for counter in counts_of(instruction) or {}:
            for kind in LOAD_KINDS:
                if counter in kind.counters:
                    yield from mutants_of_counter(code, at, counter, kind)

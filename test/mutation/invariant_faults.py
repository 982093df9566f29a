"""The faults that invariants.py plants, found in the lines of one function by their text alone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Fault(NamedTuple):
    kind: str
    edits: dict[int, str]
    """New lines, by index."""


Planter = Callable[[list[str]], Iterator[Fault]]

CACHED_ACCESS = re.compile(
    r"\b(?:GLOBAL|FLAT)_(LOAD|STORE|ATOMIC)_\w+ .*, (\d+), implicit \$exec.* :: "
)
INVALIDATE = re.compile(r"\s*(?:BUFFER_(?:WBINVL1|INV|GL[01]_INV)|GLOBAL_INV)")
WRITE_BACK = re.compile(r"\s*(?:BUFFER_WBL2|GLOBAL_WB) ")
WAIT = re.compile(r"\s*S_WAIT")
# At work-group scope, some chips get bits that they do not need.
WIDE_ORDERING = re.compile(r'(?:load|store) (?:syncscope\("agent[^"]*"\) )?(?:mono|acq|rel|seq)')


def nearest_access(lines: list[str], start: int, step: int) -> str:
    """The line that a run of waits and cache operations begins or ends at."""
    while any(kind.match(lines[start]) for kind in (INVALIDATE, WRITE_BACK, WAIT)):
        start += step
    return lines[start] if CACHED_ACCESS.search(lines[start]) else ""


def cache_faults(lines: list[str]) -> Iterator[Fault]:
    for at, line in enumerate(lines):
        access = CACHED_ACCESS.search(line)
        if access and (WIDE_ORDERING.search(line) or re.search(r"\(volatile (?!load store)", line)):
            # The low bit of a read-modify-write asks for its result. Bit 2 is no part of a scope.
            bits = int(access[2])
            weaker = bits & (1 if access[1] == "ATOMIC" else 4)
            if weaker != bits:
                start, end = access.span(2)
                yield Fault("cleared bits", {at: f"{line[:start]}{weaker}{line[end:]}"})
        if INVALIDATE.match(line) and re.search("acq|seq_cst", nearest_access(lines, at, -1)):
            yield Fault("deleted invalidate", {at: ""})
            if re.search("GL1_INV|INVL2", line):
                yield Fault("swapped invalidates", {at: lines[at + 1], at + 1: line})
        releases = WRITE_BACK.match(line) and nearest_access(lines, at, 1)
        if releases and re.search("store .*(?:rel|seq_cst)", releases):
            yield Fault("deleted write-back", {at: ""})


LDS_WRITE = r"\s*ds_(?:write|store|add|sub|min|max|and|or|inc)"
LOAD_INTO_LDS = r"\s*(?:buffer_load.* lds\b|global_load_lds)"


def barrier_faults(lines: list[str]) -> Iterator[Fault]:
    """Deletes every wait between a barrier and the last write to LDS before it in the text."""
    kinds = [
        ("write", LDS_WRITE, r"lgkmcnt\(|s_wait_\w*dscnt"),
        ("load", LOAD_INTO_LDS, r"vmcnt\("),
    ]
    for name, write, wait in kinds:
        waits: list[int] | None = None
        for at, line in enumerate(lines):
            if re.match(write, line):
                waits = []
            elif waits is not None and re.search(wait, line):
                waits.append(at)
            elif re.match(r"\s*s_(?:barrier|endpgm|branch|swappc)", line):
                if waits and "barrier" in line:
                    edits = {n: without_wait(lines[n]) for n in waits}
                    yield Fault(f"{name} loses its wait", edits)
                waits = None
    for at, line in enumerate(lines):
        if re.match(r"\s*s_barrier_wait", line):
            yield Fault("deleted s_barrier_wait", {at: without_wait(line)})


def without_wait(line: str) -> str:
    """An instruction of the same size, since disassembly has addresses."""
    _, slashes, address = line.partition("//")
    return "\ts_nop 0 " + (slashes + re.sub(r": \w{8}", ": BF800000", address))


TUPLE = r"\$([av]gpr)(\d+)((?:_[av]gpr\d+)*)\b"
LATE_READER = r"= (?:\w+ )*V_(?:M?QSAD|CVT_SCALEF32_(?:SR_)?PK32|WMMA|SWMMAC)"
# The form for the chips that have the erratum.
WIDE_MAD = re.compile(r"V_MAD_[IU]64_[IU]32_gfx11")
# The operand is the first group.
OFFSETS = [
    (r"\bDS_(?:READ|WRITE)_\w+ .*, (\d+), 0, implicit", 1 << 16),
    (r"\bDS_(?:READ|WRITE)2\w+ .*, (\d+), 0, implicit", 1 << 8),
    (r"\b(?:GLOBAL|FLAT|SCRATCH)_(?:LOAD|STORE)_\w+ .*, (\d+), \d+, implicit \$exec", 1 << 24),
    (r"\bS_LOAD_\w+_IMM\w* .*, (\d+), 0\b", 1 << 24),
]


def registers(bank: str, first: int, count: int) -> str:
    return "$" + "_".join(f"{bank}{n}" for n in range(first, first + count))


def replaced(line: str, old: re.Match[str], new: str) -> str:
    return line[:old.start()] + new + line[old.end():]


def operand_faults(lines: list[str]) -> Iterator[Fault]:
    for at, line in enumerate(lines):
        operands = list(re.finditer(TUPLE, line.split("implicit")[0]))
        if re.search(LATE_READER, line) and len(operands) > 1 and "undef" not in line:
            result, source = operands[:2]
            moved = registers(source[1], int(source[2]), result[3].count("_") + 1)
            yield Fault("result over a source", {at: line.replace(result[0], moved, 1)})
        if re.search(r"V_MFMA_F32_32X32", line) and len(operands) > 3:
            result, addend = operands[0], operands[3]
            moved = registers(addend[1], int(addend[2]) + 2, result[3].count("_") + 1)
            yield Fault("result over part of C", {at: line.replace(result[0], moved, 1)})
        if WIDE_MAD.search(line) and len(operands) > 1 and "undef" not in line:
            result, addend = operands[0], operands[-1]
            if addend[3]:
                moved = registers("vgpr", int(result[2]) + 1, 2)
                yield Fault("result over part of the addend", {at: replaced(line, addend, moved)})
        if "V_MFMA_SCALE" in line:
            yield Fault("scalar scale", {at: replaced(line, operands[-1], "$sgpr0")})
        if found := re.search(r"(?<= S_MOV_B64 )\d+$", line):
            yield Fault("wide constant", {at: replaced(line, found, str(3 << 32))})
        for pattern, excess in OFFSETS:
            if found := re.search(pattern, line):
                start, end = found.span(1)
                offset = int(found[1]) + excess
                yield Fault("wide offset", {at: f"{line[:start]}{offset}{line[end:]}"})
        if re.search(r"= (?:\w+ )*V_(?:FMA_F32|ADD3_U32)_e64", line) and len(operands) == 4:
            if "undef" not in line:
                head, tail = line.split(" = ")
                numbers = iter(range(3))
                scalars = re.sub(TUPLE, lambda _: f"$sgpr{next(numbers)}", tail, count=3)
                yield Fault("three scalars", {at: f"{head} = {scalars}"})


SAVES_EXEC = re.compile(r"(\$sgpr\w+) = S_MOV_B\d+ \$exec")
WRITES_EXEC = re.compile(r"\$exec\w* = |implicit-def \$exec|^\s*bb\.")
SIDE_EFFECT = re.compile(
    r"\b(?:EXP|SI_RETURN_TO_EPILOG|(?:BUFFER|IMAGE)_(?:STORE|ATOMIC))(?!.*addrspace 5)"
)
DERIVATIVE = re.compile(
    r"IMAGE_(?:SAMPLE|GATHER4)(?:_C|_B|_CL|_O)*_V\w+ (?:killed |renamable )*\$(\w+)"
)


def under_one_mask(lines: list[str], start: int) -> list[str]:
    ends = (n for n in range(start + 1, len(lines)) if WRITES_EXEC.search(lines[n]))
    return lines[start + 1:next(ends, len(lines))]


def feeds_derivative(region: list[str], rest: list[str]) -> bool:
    """Whether a vector instruction of the region writes the first coordinate of the next sample."""
    for at, line in enumerate(rest):
        if re.match(r"\s*bb\.", line):
            break
        if sample := DERIVATIVE.search(line):
            coordinate = sample[1].split("_")[0]
            write = re.compile(rf"\${coordinate} = (?:\w+ )*V_")
            return any(map(write.search, region[:at]))
    return False


def wqm_faults(lines: list[str]) -> Iterator[Fault]:
    entry = next((n for n, line in enumerate(lines) if re.search(r"\$exec\w* = S_WQM", line)), None)
    if entry is None or not (saved := SAVES_EXEC.search(lines[entry - 1])):
        return
    if feeds_derivative(under_one_mask(lines, entry), lines[entry + 1:]):
        yield Fault("deleted s_wqm", {entry: ""})
    to_exact = re.compile(rf"S_AND_(?:B\d+ \$exec\w*,|SAVEEXEC_B\d+) (?:\w+ )*\{saved[1]}\b")
    exits = [n for n in range(entry, len(lines)) if to_exact.search(lines[n])]
    exits = [n for n in exits if any(map(SIDE_EFFECT.search, under_one_mask(lines, n)))]
    if exits:
        yield Fault("live mask saved late", {entry - 1: lines[entry], entry: lines[entry - 1]})
        # Behind the first one, the shader may be exact already.
        if not any(to_exact.search(line) for line in lines[entry:exits[0]]):
            copy = re.sub(r"S_AND_SAVEEXEC_(B\d+) .*", r"S_MOV_\1 $exec", lines[exits[0]])
            yield Fault("deleted exit", {exits[0]: copy if "SAVEEXEC" in lines[exits[0]] else ""})


PLANTERS: dict[str, Planter] = {
    "cache-control": cache_faults,
    "barrier-race": barrier_faults,
    "operand-constraint": operand_faults,
    "wqm-mask": wqm_faults,
}

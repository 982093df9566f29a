"""Cuts compiler-written assembly into straight-line runs, using nothing but its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REGISTER = re.compile(r"\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])|\b(vcc|m0)(?:_lo|_hi)?\b")
HALF = re.compile(r"\bv\d+\.[lh]\b")
# On gfx1250 a comment gives the true name of a VGPR: `v2 /*v258*/`.
BANKED = re.compile(r"\bv[][\d:.lh]+ /\*(v[^*]+)\*/")
INSTRUCTION = re.compile(r"(?:[sv]|ds|t?buffer|global|flat|scratch|image)_\w+")
LEAVES = re.compile(r"s_(?:c?branch|set_?pc|swap_?pc|add_pc|call|endpgm|trap)")
FUNCTION_LABEL = re.compile(r"(?!BB\d|\.L)[\w.$]+:")
QUIET_DIRECTIVE = re.compile(r"\.(?:loc|file|cfi_)|[\w.$]+:$")
TARGET = re.compile(r'\.amdgcn_target\s+"[^"]*(gfx[0-9a-f]+)')


def registers(text: str) -> set[str]:
    found = set()
    for bank, single, first, last, special in REGISTER.findall(text):
        if special:
            found.add(special)
        else:
            found |= {f"{bank}{n}" for n in range(int(single or first), int(single or last) + 1)}
    return found


@dataclass(frozen=True)
class Instruction:
    line: int
    """From 1."""
    mnemonic: str
    operands: tuple[str, ...]

    def matches(self, pattern: str) -> bool:
        return re.match(pattern, self.mnemonic) is not None

    def mentions(self, start: int = 0, stop: int | None = None) -> set[str]:
        return registers(" ".join(self.operands[start:stop]))

    def halves(self, start: int = 0, stop: int | None = None) -> set[str]:
        """The same, with each register as its two halves unless the text names one."""
        text = " ".join(self.operands[start:stop])
        whole = registers(HALF.sub("", text)) - {"vcc", "m0"}
        return set(HALF.findall(text)) | {name + half for name in whole for half in (".l", ".h")}


@dataclass(frozen=True)
class Run:
    """Instructions that follow one another without a branch, though perhaps past a label."""

    function_line: int
    code: list[Instruction]


@dataclass(frozen=True)
class Listing:
    path: Path
    chip: str
    lines: list[str]

    @staticmethod
    def below(folder: Path) -> Iterator["Listing"]:
        """Leaves out the files that do not name their chip."""
        for path in sorted(folder.rglob("*.s")):
            text = path.read_text(errors="replace")
            if target := TARGET.search(text):
                yield Listing(path, target[1], text.split("\n"))

    @property
    def family(self) -> str:
        """Chips of one family have the same counters and the same wait states."""
        if self.chip in ("gfx90a", "gfx1250", "gfx1251"):
            return self.chip
        return "gfx94x" if re.match("gfx9[45]", self.chip) else self.chip[:-2]

    def runs(self) -> list[Run]:
        runs = [Run(0, [])]
        for number, line in enumerate(self.lines, 1):
            text = BANKED.sub(r"\1", re.split(r";|//", line)[0]).strip()
            if FUNCTION_LABEL.match(text):
                runs.append(Run(number, []))
            elif text and not QUIET_DIRECTIVE.match(text):
                mnemonic, _, rest = text.replace("\t", " ").partition(" ")
                if INSTRUCTION.fullmatch(mnemonic) and not LEAVES.match(mnemonic):
                    runs[-1].code.append(Instruction(number, mnemonic, tuple(rest.split(","))))
                elif runs[-1].code:
                    runs.append(Run(runs[-1].function_line, []))
        return runs


@dataclass(frozen=True)
class Mutant:
    """One changed line, after which `consumer` certainly runs too soon after `producer`."""

    kind: str
    rule: str
    line: int
    replacement: str
    producer: Instruction
    consumer: Instruction
    level: str = "error"
    """The least that its finding must have."""

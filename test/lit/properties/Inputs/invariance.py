"""Checks that findings survive rewrites of the input that change nothing in what it does."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

# The line of the original that a line stands for (0 if it was added), and its text.
Lines = list[tuple[int, str]]
FEWEST_FINDINGS = 100
ABOUT_REGISTER_NUMBERS = {"callee-saved", "descriptor-resources", "undefined-read"}
# A function may be called after one of these operands.
ASM_WORDS = {"off", "lds", "gds", "glc", "slc", "done", "vm", "exec", "vcc", "null", "clamp"}


@dataclass
class Sample:
    origin: str
    suffix: str
    cpu: str
    lines: Lines

    @property
    def text(self) -> str:
        return "".join(text + "\n" for _, text in self.lines)


def sample(origin: str, suffix: str, text: str, context: str) -> Sample:
    """RUN lines are blanked, so that the code is checked as it stands."""
    cpu = re.search(r"(?:mcpu[= ]|amdhsa--)(gfx\w+)", text + context)
    lines = ["" if "RUN:" in line else line for line in text.splitlines()]
    return Sample(origin, suffix, cpu[1] if cpu else "gfx900", list(enumerate(lines, 1)))


def samples(root: Path) -> list[Sample]:
    found = []
    for path in sorted(root.glob("test/**/*")):
        if path.suffix not in (".mir", ".s", ".test"):
            continue
        head, *parts = re.split(r"^(?:#|;|//)--- (\S+)\n", path.read_text(), flags=re.M)
        for name, text in zip(parts[::2], parts[1::2]) if parts else [(path.name, head)]:
            if name.endswith((".mir", ".s")):
                found.append(sample(f"{path}:{name}", Path(name).suffix, text, head))
    for path in sorted(root.glob("rules/*.md")):
        for tag, text in re.findall(r"^```(mir|asm)\n(.*?)^```", path.read_text(), re.M | re.S):
            found.append(sample(str(path), ".mir" if tag == "mir" else ".s", text, ""))
    return found


def substitute(code: Sample, pattern: str, new) -> Lines:
    return [(number, re.sub(pattern, new, text)) for number, text in code.lines]


def rename(code: Sample, pattern: str, fresh) -> Lines:
    """Gives each distinct match of the pattern a new spelling."""
    names = defaultdict(fresh)
    return substitute(code, pattern, lambda match: names[match[0]])


def numbers(rng: random.Random):
    pool = rng.sample(range(5000), 5000)
    return lambda: str(pool.pop())


def rename_words(code: Sample, words: list[str], prefix: str, rng: random.Random) -> Lines:
    if not words:
        return code.lines
    number = numbers(rng)
    choice = "|".join(map(re.escape, words))
    # A word that opens an indented line is a mnemonic or a key, which a name may equal.
    pattern = rf"(?:^|(?<=[@(+-])|(?<=[^\s] )|(?<=[^\s]\t))(?:{choice})(?![\w.$(])"
    return rename(code, pattern, lambda: prefix + number())


def rename_functions(code: Sample, rng: random.Random) -> Lines:
    if code.suffix == ".s":
        names = [n for n in re.findall(r"^([A-Za-z_]\w*):", code.text, re.M) if n not in ASM_WORDS]
        return code.lines if ".amdhsa_kernel" in code.text else rename_words(code, names, "f", rng)
    names = "|".join(re.findall(r"^name:\s*(\w+)$", code.text, re.M)) or "(?!)"
    number = numbers(rng)
    return rename(code, rf"(?:(?<=^name: )|(?<=@))(?:{names})\b", lambda: "f" + number())


def rename_blocks(code: Sample, rng: random.Random) -> Lines:
    if code.suffix == ".mir":
        return rename(code, r"(?<=\bbb\.)\d+", numbers(rng))
    return rename_words(code, re.findall(r"^\s*(\.L\w+):", code.text, re.M), ".Lb", rng)


def rename_virtual_registers(code: Sample, rng: random.Random) -> Lines:
    if code.suffix == ".s" or re.search(r"^(registers|stack):|^--- \|", code.text, re.M):
        return code.lines
    return rename(code, r"(?<=%)\d+", numbers(rng))


def shift_vector_registers(code: Sample, rng: random.Random) -> Lines:
    """By a multiple of 16, which keeps alignment and banks. A calling convention fixes the rest."""
    pattern = r"(?<=vgpr)\d+|(?<=\bv)\d+\b|(?<=\bv\[)\d+:\d+(?=\])"
    used = [int(n) for match in re.findall(pattern, code.text) for n in match.split(":")]
    if re.search(r"SI_CALL|s_swappc|\.macro|\bv\[[^\d]", code.text) or max(used, default=0) > 200:
        return code.lines
    # The work-item id in v0 decides which waves meet at a barrier.
    if ".amdhsa_kernel" in code.text and "s_barrier" in code.text:
        return code.lines
    shift = 16 * rng.randint(1, 3)

    def shifted(match: re.Match) -> str:
        return ":".join(str(int(n) + shift) for n in match[0].split(":"))

    return substitute(code, pattern, shifted)


def insert(code: Sample, rng: random.Random, choices: list[str]) -> Lines:
    """Puts lines ahead of half of the instructions, but not amid phis, bundles or branches."""
    mir = r"\s+(?:[$%a-z].* = )?(?:[a-z-]+ )*(?!PHI|G_PHI)[A-Z]+[A-Z_]\w+(?: .*)?"
    instruction = mir if code.suffix == ".mir" else r"\s+(?:[sv]|ds|buffer|global|flat|scratch)_.*"
    closers = r"\{$|BRANCH|SI_(IF|ELSE|LOOP) |TERMINATOR|_term "
    result: Lines = []
    closed = False
    for number, text in code.lines:
        closed = closed and not re.match(r"\s*(bb\.|\})", text)
        if not closed and re.fullmatch(instruction, text) and rng.random() < 0.5:
            result.append((0, text[: -len(text.lstrip())] + rng.choice(choices)))
        result.append((number, text))
        closed = closed or (code.suffix == ".mir" and bool(re.search(closers, text)))
    return result


def add_comments(code: Sample, rng: random.Random) -> Lines:
    return insert(code, rng, ["; s_waitcnt vmcnt(0)", "; S_NOP 7", '; a "note", with: marks {'])


def add_meta_instructions(code: Sample, rng: random.Random) -> Lines:
    if code.suffix == ".s":
        return insert(code, rng, [";DEBUG_VALUE: f:x <- $vgpr0", "; wave barrier"])
    choices = ["DBG_VALUE $vgpr0, $noreg", "CFI_INSTRUCTION undefined $vgpr1", "DBG_VALUE $vcc, 0"]
    return insert(code, rng, choices)


REWRITES = [
    rename_functions,
    rename_blocks,
    rename_virtual_registers,
    shift_vector_registers,
    add_comments,
    add_meta_instructions,
]


def verdicts(codes: list[Sample], folder: Path) -> list[Counter]:
    """For each sample, its findings by rule, level and original line, and what was not checked."""
    folder.mkdir(parents=True)
    paths = {str(folder / f"{index}{code.suffix}"): index for index, code in enumerate(codes)}
    by_cpu = defaultdict(list)
    for path, index in paths.items():
        Path(path).write_text(codes[index].text)
        by_cpu[codes[index].cpu].append(path)
    results: list[Counter] = [Counter() for _ in codes]
    for cpu, files in by_cpu.items():
        command = ["amdgpu-lint", "--format", "json", "--timeout", "20", "--mcpu", cpu, *files]
        report = json.loads(subprocess.run(command, capture_output=True).stdout)
        for found in report["findings"]:
            index = paths[found["file"]]
            line = codes[index].lines[found["line"] - 1][0]
            results[index][found["rule"], found["level"], line] += 1
        for entry in report["unchecked"]:
            results[paths[entry["file"]]]["not checked", entry["rule"], 0] += 1
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    args = parser.parse_args()

    codes = samples(args.root)
    # Tests of bad input are of no use here.
    kept = [
        (code, verdict)
        for code, verdict in zip(codes, verdicts(codes, args.scratch / "original"))
        if not any(key[0] == "not checked" for key in verdict)
    ]
    total = sum(verdict.total() for _, verdict in kept)
    print(f"{len(kept)} inputs with {total} findings")
    failed = total < FEWEST_FINDINGS

    rng = random.Random(args.seed)
    for rewrite in REWRITES:
        changed = [
            (Sample(code.origin, code.suffix, code.cpu, lines), verdict)
            for code, verdict in kept
            if (lines := rewrite(code, rng)) != code.lines
        ]
        print(f"{rewrite.__name__}: {len(changed)} inputs")
        failed |= not changed
        folder = args.scratch / rewrite.__name__
        results = verdicts([code for code, _ in changed], folder)
        for index, ((code, before), after) in enumerate(zip(changed, results)):
            different = list((before - after) + (after - before))
            if rewrite is add_meta_instructions:
                different = [key for key in different if key[0] != "entry-wait-order"]
            if rewrite is shift_vector_registers:
                different = [key for key in different if key[0] not in ABOUT_REGISTER_NUMBERS]
            if different:
                print(f"  {code.origin} as {folder / str(index)}{code.suffix}: {different}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

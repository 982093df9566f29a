#!/usr/bin/env python3
"""Plants faults of cache control, barriers, operands and whole-quad mode in compiler output.

The folder holds llc's final MIR (`-stop-after=branch-relaxation`), and assembly or disassembly for
the barriers. A fault is caught if its rule has more to report in that function than before.
"""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from invariant_faults import PLANTERS, Fault

FUNCTION = re.compile(r"name:\s+(\S+)|(?!BB\d|\.L)([\w.$]+):|[0-9a-f]+ <(?!label_|L\d)(.+)>:")
# Not every write that loses its wait is read by another wave.
REQUIRED_SHARES = defaultdict(lambda: 0.95, {"barrier-race": 0.5})


class Case(NamedTuple):
    path: Path
    function: str
    start: int
    """The index of the function's first line, from which the fault counts its own."""
    fault: Fault


def cases_in(path: Path, rule: str) -> list[Case]:
    lines = path.read_text().split("\n")
    pattern = FUNCTION if path.suffix != ".mir" else re.compile(r"name:\s+(\S+)")
    starts = [(n, found[found.lastindex or 0].strip("'")) for n, line in enumerate(lines)
              if (found := pattern.match(line))]
    ends = [n for n, _ in starts[1:]] + [len(lines)]
    return [Case(path, name, start, fault)
            for (start, name), end in zip(starts, ends)
            for fault in PLANTERS[rule](lines[start:end])]


def draw(cases: list[Case], count: int, seed: int) -> list[Case]:
    """Takes each kind of fault in turn."""
    kinds = defaultdict(list)
    for case in random.Random(seed).sample(cases, len(cases)):
        kinds[case.fault.kind].append(case)
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*kinds.values()))
    return list(itertools.islice(filter(None, in_turn), count))


def reported(linter: str, rule: str, path: Path, cases: list[Case]) -> Counter[str]:
    """How many findings each function has with these faults in it."""
    lines = path.read_text().split("\n")
    for case in cases:
        for index, text in case.fault.edits.items():
            lines[case.start + index] = text
    with tempfile.TemporaryDirectory() as folder:
        mutant = Path(folder, path.name)
        mutant.write_text("\n".join(lines))
        stage = ["--finished"] if path.suffix == ".mir" else []
        command = [linter, "--select", rule, "--format", "json", *stage, str(mutant)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{path} was not checked:\n{done.stderr}{done.stdout[-2000:]}")
    return Counter(finding["function"] for finding in json.loads(done.stdout)["findings"])


def survivors(linter: str, rule: str, path: Path, cases: list[Case]) -> list[Case]:
    """Functions are judged apart, so one run of the linter takes a fault from each."""
    by_function = defaultdict(list)
    for case in cases:
        by_function[case.function].append(case)
    known = reported(linter, rule, path, [])
    missed = []
    for row in itertools.zip_longest(*by_function.values()):
        batch = list(filter(None, row))
        new = reported(linter, rule, path, batch) - known
        missed += [case for case in batch if case.function not in new]
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rule", choices=PLANTERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--linter", default="build/bin/amdgpu-lint")
    parser.add_argument("--count", type=int, default=200, help="the most faults to plant")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rule = arguments.rule

    paths = sorted(path for path in arguments.folder.iterdir() if path.suffix in (".s", ".mir"))
    possible = [case for path in paths for case in cases_in(path, rule)]
    cases = draw(possible, arguments.count, arguments.seed)
    missed = []
    for path in paths:
        if own := [case for case in cases if case.path == path]:
            missed += survivors(arguments.linter, rule, path, own)
    for case in missed:
        print(f"missed {case.path}:{case.start + min(case.fault.edits) + 1}: {case.fault.kind}")
    misses = Counter(case.fault.kind for case in missed)
    for kind, total in sorted(Counter(case.fault.kind for case in cases).items()):
        print(f"{kind}: {total - misses[kind]} of {total}")
    caught = len(cases) - len(missed)
    print(f"caught {caught} of {len(cases)}")
    return 0 if cases and caught >= REQUIRED_SHARES[rule] * len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())

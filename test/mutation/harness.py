"""What the mutation tests share: drawing mutants, running the linter on them, and the score."""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Case = TypeVar("Case")


class Fault(NamedTuple):
    """One that is caught if its rule has more to report in its function than before."""

    kind: str
    path: Path
    function: str
    edits: dict[int, str]
    """New lines, by their index in the file."""


def add_arguments(parser: argparse.ArgumentParser, count: int) -> None:
    parser.add_argument("folder", type=Path, help="holds the files that llc wrote")
    parser.add_argument("--linter", default="build/bin/amdgpu-lint")
    parser.add_argument("--count", type=int, default=count, help="how many faults to plant")
    parser.add_argument("--seed", type=int, default=1)


def grouped(cases: Iterable[Case], key: Callable[[Case], Hashable]) -> list[list[Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return list(groups.values())


def one_of_each(groups: list[list[Case]]) -> list[list[Case]]:
    """The first of each group, then the second of each, and so on."""
    return [list(filter(None, row)) for row in itertools.zip_longest(*groups)]


def draw(cases: Iterable[Case], kind: Callable[[Case], str], count: int, seed: int) -> list[Case]:
    """Takes each kind in turn, so that a common one does not crowd out the others."""
    groups, chance = grouped(cases, kind), random.Random(seed)
    for group in groups:
        chance.shuffle(group)
    return list(itertools.chain.from_iterable(one_of_each(groups)))[:count]


def findings(linter: str, rules: str, path: Path, edits: dict[int, str]) -> list[dict[str, Any]]:
    """What the rules find in a copy of the file, in which lines are replaced by their index."""
    lines = path.read_text(errors="replace").split("\n")
    stage = ["--finished"] if path.suffix == ".mir" else []
    with tempfile.TemporaryDirectory() as folder:
        mutant = Path(folder, path.name)
        mutant.write_text("\n".join(edits.get(at, line) for at, line in enumerate(lines)))
        command = [linter, "--select", rules, "--format", "json", *stage, str(mutant)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{path} was not checked:\n{done.stderr}")
    return list(json.loads(done.stdout)["findings"])


def score(
    cases: Sequence[Case], missed: Sequence[Case], kind: Callable[[Case], str], required: float
) -> int:
    """Prints what was caught of each kind, and returns the exit status."""
    misses = Counter(map(kind, missed))
    for name, total in sorted(Counter(map(kind, cases)).items()):
        print(f"{name:30} {total - misses[name]} of {total}")
    caught = len(cases) - len(missed)
    print(f"caught {caught} of {len(cases)}")
    return 0 if cases and caught >= required * len(cases) else 1


def survivors(linter: str, rule: str, faults: list[Fault]) -> Iterator[Fault]:
    """They are of one file. Functions are judged apart, so a run takes a fault from each."""

    def reported(batch: list[Fault]) -> Counter[str]:
        edits = {at: line for fault in batch for at, line in fault.edits.items()}
        return Counter(f["function"] for f in findings(linter, rule, faults[0].path, edits))

    known = reported([])
    for batch in one_of_each(grouped(faults, lambda fault: fault.function)):
        new = reported(batch) - known
        yield from (fault for fault in batch if fault.function not in new)


def plant(linter: str, rule: str, faults: list[Fault], required: float) -> int:
    """Prints the faults that the rule misses, and the score. Returns the exit status."""
    by_file = grouped(faults, lambda fault: fault.path)
    missed = [fault for own in by_file for fault in survivors(linter, rule, own)]
    for fault in missed:
        at, line = min(fault.edits.items())
        print(f"missed {fault.path}:{at + 1}: {fault.kind}, now `{line.strip()}`")
    return score(faults, missed, lambda fault: fault.kind, required)

#!/usr/bin/env python3
"""Breaks compiled assembly in ways that are certainly wrong, and counts what the linter catches.

The mutants are drawn evenly from each chip family and kind of change. One is caught if its rule
gives a new error between the changed line and the instruction that now runs too soon. A warning
will do where the fault depends on the revision of the chip.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from interlocks import interlock_mutants
from listing import Listing, Mutant
from nops import nop_mutants
from valus import valu_mutants
from waits import wait_mutants

REQUIRED_SHARE = 0.99


class Case(NamedTuple):
    listing: Listing
    function_line: int
    mutant: Mutant

    @property
    def group(self) -> tuple[str, str]:
        return self.listing.family, self.mutant.kind


def draw(listings: list[Listing], count: int, seed: int) -> list[Case]:
    groups = defaultdict(list)
    for listing in listings:
        for run in listing.runs():
            for mutant in itertools.chain(
                wait_mutants(run.code),
                interlock_mutants(run.code),
                nop_mutants(run.code, listing.family),
                valu_mutants(run.code, listing.chip),
            ):
                case = Case(listing, run.function_line, mutant)
                groups[case.group].append(case)
    chance = random.Random(seed)
    for cases in groups.values():
        chance.shuffle(cases)
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*groups.values()))
    return list(itertools.islice(filter(None, in_turn), count))


def found(
    linter: str, rules: str, listing: Listing, cases: list[Case]
) -> set[tuple[str, str, int]]:
    """The rule, level and line of each finding in the listing with these mutants in it."""
    lines = listing.lines.copy()
    for case in cases:
        lines[case.mutant.line - 1] = "\t" + case.mutant.replacement
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, listing.path.name)
        path.write_text("\n".join(lines))
        command = [linter, "--select", rules, "--format", "json", str(path)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{listing.path} was not checked:\n{done.stderr}")
    findings = json.loads(done.stdout)["findings"]
    return {(f["rule"], f["level"], f["line"]) for f in findings}


def survivors(linter: str, listing: Listing, cases: list[Case]) -> list[Case]:
    """Functions are judged apart, so one run of the linter takes a mutant from each."""
    by_function = defaultdict(list)
    for case in cases:
        by_function[case.function_line].append(case)
    rules = ",".join({case.mutant.rule for case in cases})
    known = found(linter, rules, listing, [])
    missed = []
    for row in itertools.zip_longest(*by_function.values()):
        batch = list(filter(None, row))
        new = found(linter, rules, listing, batch) - known
        for case in batch:
            span = range(case.mutant.line, case.mutant.consumer.line + 1)
            levels = ("error", case.mutant.level)
            if new.isdisjoint(itertools.product([case.mutant.rule], levels, span)):
                missed.append(case)
    return missed


def report(cases: list[Case], missed: list[Case]) -> None:
    for listing, _, mutant in missed:
        print(f"missed {listing.path}:{mutant.line}: {mutant.kind}, now `{mutant.replacement}`")
        for instruction in (mutant.producer, mutant.consumer):
            print(f"  {instruction.line}: {listing.lines[instruction.line - 1].strip()}")
    misses = Counter(case.group for case in missed)
    for group, total in sorted(Counter(case.group for case in cases).items()):
        print(f"{group[0]:7} {group[1]:22} {total - misses[group]} of {total}")
    print(f"caught {len(cases) - len(missed)} of {len(cases)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the .s files that llc wrote")
    parser.add_argument("--linter", default="build/bin/amdgpu-lint")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    listings = list(filter(None, map(Listing.read, sorted(arguments.folder.rglob("*.s")))))
    cases = draw(listings, arguments.count, arguments.seed)
    if len(cases) < arguments.count:
        sys.exit(f"{arguments.folder} has room for only {len(cases)} mutants")
    missed = []
    for listing in listings:
        if own := [case for case in cases if case.listing is listing]:
            missed += survivors(arguments.linter, listing, own)
    report(cases, missed)
    return 0 if len(cases) - len(missed) >= REQUIRED_SHARE * len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Breaks compiled assembly in ways that are certainly wrong, and counts what the linter catches.

The mutants are drawn evenly from each chip family and kind of change. One is caught if its rule
gives a new error between the changed line and the instruction that now runs too soon. A warning
will do where the fault depends on the revision of the chip.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from typing import NamedTuple

import harness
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

    def kind(self) -> str:
        return f"{self.listing.family:7} {self.mutant.kind}"


def cases_in(listing: Listing) -> Iterator[Case]:
    for run in listing.runs():
        for mutant in itertools.chain(
            wait_mutants(run.code),
            interlock_mutants(run.code),
            nop_mutants(run.code, listing.family),
            valu_mutants(run.code, listing.chip),
        ):
            yield Case(listing, run.function_line, mutant)


def survivors(linter: str, cases: list[Case]) -> Iterator[Case]:
    """They are of one file. Functions are judged apart, so a run takes a mutant from each."""
    rules = ",".join({case.mutant.rule for case in cases})

    def found(batch: list[Case]) -> set[tuple[str, str, int]]:
        edits = {case.mutant.line - 1: "\t" + case.mutant.replacement for case in batch}
        report = harness.findings(linter, rules, cases[0].listing.path, edits)
        return {(f["rule"], f["level"], f["line"]) for f in report}

    known = found([])
    for batch in harness.one_of_each(harness.grouped(cases, lambda case: case.function_line)):
        new = found(batch) - known
        for case in batch:
            span = range(case.mutant.line, case.mutant.consumer.line + 1)
            levels = ("error", case.mutant.level)
            if new.isdisjoint(itertools.product([case.mutant.rule], levels, span)):
                yield case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_arguments(parser, count=1000)
    arguments = parser.parse_args()

    possible = (case for listing in Listing.below(arguments.folder) for case in cases_in(listing))
    cases = harness.draw(possible, Case.kind, arguments.count, arguments.seed)
    if len(cases) < arguments.count:
        sys.exit(f"{arguments.folder} has room for only {len(cases)} mutants")
    by_file = harness.grouped(cases, lambda case: case.listing.path)
    missed = [case for own in by_file for case in survivors(arguments.linter, own)]
    for listing, _, mutant in missed:
        print(f"missed {listing.path}:{mutant.line}: {mutant.kind}, now `{mutant.replacement}`")
        for instruction in (mutant.producer, mutant.consumer):
            print(f"  {instruction.line}: {listing.lines[instruction.line - 1].strip()}")
    return harness.score(cases, missed, Case.kind, REQUIRED_SHARE)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Plants faults of cache control, barriers, operands and whole-quad mode in compiler output.

The folder holds llc's final MIR (`-stop-after=branch-relaxation`), and assembly or disassembly for
the barriers. A fault is caught if its rule has more to report in that function than before.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import harness
from invariant_faults import PLANTERS

FUNCTION = re.compile(r"name:\s+(\S+)|(?!BB\d|\.L)([\w.$]+):|[0-9a-f]+ <(?!label_|L\d)(.+)>:")
# Not every write that loses its wait is read by another wave.
REQUIRED_SHARES = defaultdict(lambda: 0.95, {"barrier-race": 0.5})


def faults_in(path: Path, rule: str) -> Iterator[harness.Fault]:
    lines = path.read_text().split("\n")
    pattern = FUNCTION if path.suffix != ".mir" else re.compile(r"name:\s+(\S+)")
    starts = [(n, found[found.lastindex or 0].strip("'")) for n, line in enumerate(lines)
              if (found := pattern.match(line))]
    ends = [n for n, _ in starts[1:]] + [len(lines)]
    for (start, name), end in zip(starts, ends):
        for kind, edits in PLANTERS[rule](lines[start:end]):
            yield harness.Fault(kind, path, name, {start + at: new for at, new in edits.items()})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rule", choices=PLANTERS)
    harness.add_arguments(parser, count=200)
    arguments = parser.parse_args()
    rule = arguments.rule

    paths = sorted(path for path in arguments.folder.iterdir() if path.suffix in (".s", ".mir"))
    possible = (fault for path in paths for fault in faults_in(path, rule))
    faults = harness.draw(possible, lambda fault: fault.kind, arguments.count, arguments.seed)
    return harness.plant(arguments.linter, rule, faults, REQUIRED_SHARES[rule])


if __name__ == "__main__":
    sys.exit(main())

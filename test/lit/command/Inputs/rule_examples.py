"""Holds each rule to its page: its sections are there, and its examples run as printed."""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

SECTIONS = ["Why it matters", "Bad", "Good", "Let through on purpose", "Fix", "Upstream"]


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def extract(page: Path, section: str, folder: Path) -> list[str]:
    """Writes an example to the file that its command names, and returns that command."""
    block = re.search(rf"^## {section}\n.*?^```\w+\n(.*?)^```", page.read_text(), re.M | re.S)
    assert block, f"{page} has no {section} example"
    command = shlex.split(block[1].splitlines()[0].lstrip(";#/ "))
    assert command[0] == "amdgpu-lint", f"{page}: {section} does not start with its command"
    name = next(word for word in command if word.endswith((".ll", ".mir", ".s")))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(block[1])
    return command


def inputs_of(rule: str) -> str:
    """The kinds of input that the rule's code declares, as its page is to list them."""
    rows = [re.findall(r"[\w-]+", row) for row in output("amdgpu-lint", "explain").splitlines()]
    kinds = next(row for row in rows if row[:2] == ["Rule", "IR"])
    marks = next(row for row in rows if row[:2] == [rule, "yes"])
    return ", ".join(kind for kind, mark in zip(kinds, marks) if mark == "yes")


def check(page: Path, scratch: Path) -> None:
    rule, text = page.stem, page.read_text()
    assert output("amdgpu-lint", "explain", rule).startswith(text), f"explain omits {page}"
    assert text.startswith(f"# {rule}\n\n"), f"{page}: bad title"
    assert f"\nApplies to: {inputs_of(rule)}." in text, f"{page} and the code differ on its inputs"
    headings = re.findall(r"^## (.*)", text, re.M)
    assert [each for each in headings if each in SECTIONS] == SECTIONS, f"{page}: {headings}"
    for section, expected in (("Bad", {rule}), ("Good", set())):
        command = extract(page, section, scratch / rule)
        done = subprocess.run(command, cwd=scratch / rule, capture_output=True, text=True)
        found = re.findall(r"^(error|warning)\[(.*?)\]", done.stdout, re.M)
        problem = f"{page}: {section} exits {done.returncode}:\n{done.stdout}{done.stderr}"
        assert {name for _, name in found} == expected, problem
        assert done.returncode == any(level == "error" for level, _ in found), problem
        assert not re.search(rf"^Rules that did not apply.* {rule}", done.stdout, re.M), problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extract", action="store_true", help="only write out the Bad examples")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("rules", type=Path)
    args = parser.parse_args()
    pages = sorted(args.rules.glob("*.md"))
    if args.extract:
        for page in pages:
            extract(page, "Bad", args.scratch / page.stem)
        return
    checkers = re.findall(r"^([a-z][a-z-]+)$", output("amdgpu-lint", "explain"), re.M)
    if unpaired := set(checkers) ^ {page.stem for page in pages}:
        sys.exit(f"a checker without a page, or the reverse: {unpaired}")
    for page in pages:
        check(page, args.scratch)


if __name__ == "__main__":
    main()

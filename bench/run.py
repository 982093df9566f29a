#!/usr/bin/env python3
"""Times each interface of amdgpu-lint beside its peer, and its growth with the input.

It prints the tables of docs/performance.md. The large inputs come from Debian's libclc-22 and
librocrand1, which it installs.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True
from measure import Command, Cost, measure, run_once  # noqa: E402
from shapes import SHAPES, findings  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
LINT = ROOT / "build/bin/amdgpu-lint"
CLEAN_SMALL = ROOT / "bench/saxpy.ll"
FAULTY = ROOT / "test/lit/exec-restore-order/Inputs/pressure.ll"
LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
FAT_LIBRARY = Path("/usr/lib/x86_64-linux-gnu/librocrand.so.1")
TARGET = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942"]
LLC = ["llc-22", *TARGET]
COMPILERS: dict[str, list[str]] = {"embedded": [], "`--llc`": ["--llc", "llc-22"]}

Row = tuple[str, Cost, str, Cost]


def make(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


def large_module(scratch: Path) -> Path:
    functions = "-rfunc=^_Z[0-9]+(exp|log|log1p|atan2|asinh|hypot)(Dv|Dh|[fd]+$)"
    make("llvm-extract-22", "--recursive", functions, LIBCLC, "-o", scratch / "part.bc")
    make("opt-22", *TARGET, "-O3", scratch / "part.bc", "-o", scratch / "large.bc")
    return scratch / "large.bc"


def each_form(size: str, source: Path, scratch: Path) -> Iterator[Row]:
    verifier = measure([*LLC, "-verify-machineinstrs", source, "-o", "-"])
    plain = measure([*LLC, source, "-o", "-"])
    yield f"(Plain `llc`, {size})", plain, "`llc -verify-machineinstrs`", verifier
    for name, llc in COMPILERS.items():
        ours = measure([LINT, source, *llc, "--", *TARGET])
        yield f"IR, {name}, {size}", ours, "`llc -verify-machineinstrs`", verifier

    mir, log, assembly, code = (scratch / f"{size}.{kind}" for kind in ("mir", "log", "s", "o"))
    dumper = [*LLC, source, "-stop-after=branch-relaxation", "-o", mir]
    make(*dumper)
    make(*LLC, source, "-o", assembly)
    make(*LLC, source, "-filetype=obj", "-o", code)
    printer = [*LLC, str(source), "-print-after=finalize-isel,branch-relaxation", "-o", "/dev/null"]
    with log.open("w") as file:
        subprocess.run(printer, stderr=file, check=True)
    peers: list[tuple[str, Path, str, Command]] = [
        ("MIR", mir, "llc printing it", dumper),
        ("Log", log, "llc printing it", printer),
        (
            "Assembly",
            assembly,
            "`llvm-mc`",
            ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", TARGET[1], assembly],
        ),
        ("Object", code, "`llvm-objdump -d`", ["llvm-objdump-22", "-d", code]),
    ]
    for name, path, peer, command in peers:
        if size == "small" and name in ("MIR", "Assembly"):
            peer, command = "`llc --version`", ["llc-22", "--version"]
        yield f"{name}, {size}", measure([LINT, path, "--mcpu=gfx942"]), peer, measure(command)


def fat_library(library: Path, scratch: Path) -> Row:
    copy = scratch / "fat.so"
    copy.symlink_to(library.resolve())
    make("llvm-objdump-22", "--offloading", copy)
    dump = measure(["llvm-objdump-22", "-d", *scratch.glob("fat.so.*amdgcn*")])
    return "Fat library", measure([LINT, library]), "`llvm-objdump -d`", dump


def with_findings(scratch: Path) -> Iterator[Row]:
    compiling = measure([*LLC, FAULTY, "-o", "-"])
    yield "IR with a finding and its blame", measure(
        [LINT, FAULTY, "--", *TARGET]
    ), "`llc`", compiling
    faulty, fixed = scratch / "faulty.s", scratch / "fixed.s"
    faulty.write_text(findings(1000))
    text = measure([LINT, faulty])
    for form in "json", "sarif":
        yield f"1,000 findings as {form}", measure(
            [LINT, faulty, "--format", form]
        ), "as text", text
    fixing = measure([LINT, "--fix", fixed], lambda: shutil.copy(faulty, fixed))
    yield "`--fix` of 1,000 findings", fixing, "checking them", text


def print_interfaces(library: Path, scratch: Path) -> None:
    print("| Interface | CPU s | Peak MB | Peer | CPU s | Peak MB | Ratio |\n" + "|---" * 7 + "|")
    for name, ours, peer, theirs in [
        *each_form("small", CLEAN_SMALL, scratch),
        *each_form("large", large_module(scratch), scratch),
        fat_library(library, scratch),
        *with_findings(scratch),
    ]:
        costs = [f"{cost.cpu_seconds:.3f} | {cost.peak_megabytes:.0f}" for cost in (ours, theirs)]
        ratio = ours.cpu_seconds / theirs.cpu_seconds
        print(f"| {name} | {costs[0]} | {peer} | {costs[1]} | {ratio:.2f} |")


def print_growth(scratch: Path) -> None:
    def row(name: str, size: int, small: Cost, large: Cost) -> None:
        time = large.cpu_seconds / small.cpu_seconds
        memory = large.peak_megabytes / small.peak_megabytes
        print(f"| {name} | {10 * size:,} | {large.cpu_seconds:.2f} | {time:.1f} | {memory:.1f} |")

    print("\n| Ten times the | Up to | CPU s | Time grows | Memory grows |\n" + "|---" * 5 + "|")
    for shape, size in SHAPES:
        costs = []
        for count in size, 10 * size:
            (scratch / "shape.s").write_text(shape(count))
            costs.append(measure([LINT, scratch / "shape.s"]))
        row(shape.__name__.replace("_", " "), size, *costs)

    for count in 50, 500:
        (scratch / str(count)).mkdir()
        for index in range(count):
            shutil.copy(CLEAN_SMALL, scratch / str(count) / f"{index}.ll")
    few, many, serial = (
        measure([LINT, scratch / folder, jobs, "--", *TARGET])
        for folder, jobs in (("50", "-j2"), ("500", "-j2"), ("500", "-j1"))
    )
    row("files", 50, few, many)
    speedup = serial.wall_seconds / many.wall_seconds
    print(f"\nTwo cores check 500 files {speedup:.2f} times as fast as one.")


def print_modules(folder: Path) -> None:
    """Each command runs once on each module, in turn, so that a busy spell slows them all."""
    seconds: dict[str, float] = defaultdict(float)
    for module in sorted(folder.glob("*.*.bc")):
        chip = f"-mcpu={module.suffixes[-2][1:]}"
        llc = ["llc-22", chip, module, "-o", "-"]
        try:
            seconds["verifier"] += run_once([*llc, "-verify-machineinstrs"]).cpu_seconds
        except subprocess.CalledProcessError:
            print(f"Left out, as the verifier rejects it: {module.name}")
            continue
        seconds["plain"] += run_once(llc).cpu_seconds
        for name, compiler in COMPILERS.items():
            seconds[name] += run_once([LINT, module, *compiler, "--", chip]).cpu_seconds
    print("\n| IR | CPU s | Beside `llc -verify-machineinstrs` | Beside plain `llc` |")
    print("|---" * 4 + "|")
    for name in COMPILERS:
        ratios = [f"{seconds[name] / seconds[peer]:.2f}" for peer in ("verifier", "plain")]
        print(f"| {name} | {seconds[name]:.0f} | {ratios[0]} | {ratios[1]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=FAT_LIBRARY, help="another fat library")
    parser.add_argument("--only", choices=["interfaces", "growth"], help="print one table")
    parser.add_argument("--modules", type=Path, help="time only this folder of NAME.CHIP.bc files")
    options = parser.parse_args()
    if options.modules:
        print_modules(options.modules)
        return
    make(ROOT / "scripts/install-packages", "libclc-22", "librocrand1")
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "growth":
            print_interfaces(options.library, Path(scratch))
        if options.only != "interfaces":
            print_growth(Path(scratch))


if __name__ == "__main__":
    main()

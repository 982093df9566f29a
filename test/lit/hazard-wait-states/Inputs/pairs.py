"""Compares the rule with LLVM's hazard recognizer on every ordered pair of a pool of instructions.

Usage: pairs.py CPU SUFFIX, where SUFFIX is the form that the rule reads: mir, s or o.
Fails on a pair for which the two ask for different cures, unless that is known and explained.
"""

import json
import pathlib
import re
import subprocess
import sys

CPU, SUFFIX = sys.argv[1:]
LLC = ["llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={CPU}", "-x", "mir"]
WAIT = "S_WAIT_LOADCNT" if CPU == "gfx1250" else "S_WAITCNT"
FOUR_WIDE = "mfma(2|4|_from|_f32_2|_sparse|_fp8|_fp4)"
NEVER_PADDED = ["wide-store-load", "valu-vcc-by-number", "first-vmem", "trans-other-half"]
KNOWN = [
    r"load\.dma: LLVM 1, we 0",  # LLVM takes a load into LDS for a store that may alias.
    r"acc_write\.acc_write: LLVM 3, we 0",  # LLVM takes the destination for a source.
    r"dot(_short)?\.mfma\w*: LLVM 0, we 3",  # LLVM forgets MFMA among the readers.
    r"trans\.fp4: LLVM 1, we 0",  # Encoded, it does not list its old destination as a source.
    r"wide_offset\.\w+: LLVM 0, we 1",  # Review 197267.
    rf"({FOUR_WIDE})\.(?!\1:){FOUR_WIDE}: LLVM [02], we ([3-6]|10)",  # Review 218363.
    r"mfma8\.mfma_f32_8: LLVM 0, we (9|10)",  # The same.
    r"wmma_\w+\.trans: LLVM 0, we [248]",  # Review 186269.
]
if CPU == "gfx1250":
    KNOWN.append(r".*set_mode.*: LLVM [24], we 0")  # LLVM pads it even with no VALU before it.


def registers(match):
    first = int(match[2] or match[3])
    last = int(match[4] or first)
    return "$" + "_".join(f"{match[1]}gpr{n}" for n in range(first, last + 1))


def read_pool():
    for line in (pathlib.Path(__file__).parent / "pool.txt").read_text().splitlines()[1:]:
        name, chips, text = line.split(maxsplit=2)
        if re.fullmatch(chips, CPU[3:]):
            text = re.sub(r"\b([vsa])(?:(\d+)|\[(\d+):(\d+)\])", registers, text)
            yield name, re.sub(r"\b(MODE|EXEC)\b", lambda m: "implicit $" + m[1].lower(), text)


def llc(text, *arguments):
    command = [*LLC, *arguments, "-o", "-"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def llvm_cures(text):
    for function in llc(text, "-run-pass=post-RA-hazard-rec").decode().split("\nname:")[1:]:
        padding = sum(int(n) + 1 for n in re.findall(r"S_NOP (\d+)", function))
        if CPU == "gfx1250":
            padding += function.count("V_NOP")
        cured = re.search(r"DEPCTR|V_NOP|sgpr_null|V_MOV_B32_e32", function)
        yield function.split()[0], padding or ("cure" if cured else 0)


def our_cures(text):
    path = pathlib.Path(f"{CPU}.{SUFFIX}")
    kind = "-filetype=" + ("obj" if SUFFIX == "o" else "asm")
    path.write_bytes(
        text.encode() if SUFFIX == "mir" else llc(text, "-start-after=branch-relaxation", kind)
    )
    command = ["amdgpu-lint", path, "--mcpu", CPU, "--select=hazard-wait-states", "--format=json"]
    command += ["--strict", *(f"--ignore=hazard-wait-states/{kind}" for kind in NEVER_PADDED)]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert not report["unchecked"], report["unchecked"]
    for finding in report["findings"]:
        needs = re.search(r"needs (\d+), has 0", finding["message"])
        yield finding["function"], int(needs[1]) if needs else "cure"


pool = list(read_pool())
module = "".join(
    f"---\nname: {a}.{b}\nbody: |\n  bb.0:\n"
    f"    {WAIT} 0\n    {first}\n    {second}\n    S_ENDPGM 0\n...\n"
    for a, first in pool
    for b, second in pool
)
ours = dict(sorted(our_cures(module), key=lambda found: str(found[1]).zfill(4)))
differences = [
    f"{pair}: LLVM {theirs}, we {ours.get(pair, 0)}"
    for pair, theirs in llvm_cures(module)
    if ours.get(pair, 0) != theirs
]
assert ours, "no pair is a hazard"
sys.exit("\n".join(d for d in differences if not any(re.fullmatch(k, d) for k in KNOWN)) or 0)

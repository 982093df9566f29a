"""Runs the examples in kinds.txt, with and without their cures."""

import collections
import json
import pathlib
import re
import subprocess

RULE = "hazard-wait-states"
LEVELS = {"documented": "error", "believed": "warning", "cautious": "warning"}
SHORTHAND = {
    "MFMA": "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], v[8:11]",
    "WMMA": "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[24:31]",
    "FP4": "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:15], v[16:23], 0, v32, v33 "
    "matrix_a_fmt:MATRIX_FMT_FP4 matrix_b_fmt:MATRIX_FMT_FP4",
}


def lint(path, cpu, *arguments):
    command = ["amdgpu-lint", path, "--mcpu", cpu, "--select", RULE, "--format=json", *arguments]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert not report["unchecked"], report["unchecked"]
    return report["findings"]


def kinds_in(findings):
    return {(finding["function"], finding["kind"]) for finding in findings}


def write(path, examples, with_cures):
    text = ""
    for name, (_, _, code) in examples.items():
        code = re.sub(r"\{(.*?)\}", r"\1" if with_cures else "", code).replace(";", "\n")
        text += f".type {name},@function\n{name}:\n{code}\ns_endpgm\n"
    path.write_text(text)


def check(cpu, examples):
    path = pathlib.Path(cpu + ".s")
    expected = {(name, kind) for name, (kind, _, _) in examples.items()}
    write(path, examples, with_cures=True)
    left = kinds_in(lint(path, cpu, "--strict")) & expected
    assert not left, f"{cpu}: not cured: {left}"

    write(path, examples, with_cures=False)
    found = [f for f in lint(path, cpu, "--strict") if (f["function"], f["kind"]) in expected]
    assert kinds_in(found) == expected, f"{cpu}: not found: {expected - kinds_in(found)}"
    for finding in found:
        grade = examples[finding["function"]][1]
        assert finding["evidence"]["grade"] == grade and finding["evidence"]["source"], finding
        assert finding["level"] == LEVELS[grade] or "could not prove" in finding["why"], finding
    by_default = {(name, kind) for name, kind in expected if examples[name][1] != "cautious"}
    assert kinds_in(lint(path, cpu)) & expected == by_default, cpu

    pathlib.Path("errors.yaml").write_text(f"levels: {{{RULE}: error}}")
    lint(path, cpu, "--strict", "--config=errors.yaml", "--fix")
    left = kinds_in(lint(path, cpu, "--strict")) & kinds_in(f for f in found if f["fix"])
    assert not left, f"{cpu}: not fixed: {left}"


by_cpu = collections.defaultdict(dict)
lines = (pathlib.Path(__file__).parent / "kinds.txt").read_text().splitlines()
for number, line in enumerate(lines, 1):
    if line and not line.startswith("#"):
        cpu, kind, grade, code = line.split(maxsplit=3)
        code = re.sub(r"^\w+(?=;)|\w+$", lambda word: SHORTHAND.get(word[0], word[0]), code)
        by_cpu[cpu][f"line{number}"] = kind, grade, code
for cpu, examples in by_cpu.items():
    check(cpu, examples)

page = subprocess.run(["amdgpu-lint", "explain", RULE], capture_output=True, text=True, check=True)
listed = set(re.findall(rf"^{RULE}/(\S+)\n(?:    .*\n)*?    (\w+) \(", page.stdout, re.MULTILINE))
shown = {example[:2] for examples in by_cpu.values() for example in examples.values()}
tables = page.stdout.partition("\n## Kinds")[0]
assert not [kind for kind, _ in listed if f"`{kind}`" not in tables], "the page lacks a kind"
# These need MIR or an object, and have tests of their own.
elsewhere = {"valu-sgpr-smem", "salu-sgpr-smem", "smem-vccz", "branch-offset-3f", "first-vmem"}
assert {entry for entry in listed if entry[0] not in elsewhere} == shown, listed ^ shown

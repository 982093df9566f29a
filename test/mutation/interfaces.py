#!/usr/bin/env python3
"""Breaks what compiled functions promise their launch or their caller, and counts what is caught.

Each mutant changes one line of assembly in a way that its text alone shows to be wrong. It is
caught if its rule gives the function a finding that it did not have.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import harness
from listing import Listing, registers

REQUIRED_SHARE = 0.95
# The largest of any wave size.
VGPR_GRANULES = {"gfx8": 4, "gfx9": 4, "gfx90a": 8, "gfx94x": 8, "gfx10": 16}
LARGEST_GRANULE = 24
STORE = r"(?:global|flat)_store_|ds_(?:write|store)_"
FIXED_STORE = r"(?:scratch_store\w+ off|buffer_store\w+ \w+, off).*offset:(\d+)"
ARITHMETIC = r"v_(?:add|sub|mul|lshl|xor|mov)\w*_[biuf]32(?:_e32)? (v\d+), .*\b(v\d+)$"
KEPT_SGPRS = {f"s{n}" for n in [*range(33, 40), *range(48, 56), *range(64, 72)]}
KEPT_VGPRS = {f"v{n}" for n in range(40, 256) if n % 16 >= 8}

Change = tuple[str, int, str]
"""Its kind, the index of a line, and what replaces it."""


@dataclass(frozen=True)
class Function:
    listing: Listing
    name: str
    code: dict[int, str]
    """Instructions and labels, without comments."""
    fields: dict[str, int]
    """The lines of its descriptor."""

    def mentioned(self) -> set[str]:
        return registers(" ".join(self.code.values()))

    def highest(self, bank: str) -> int:
        numbers = (r[1:] for r in self.mentioned() if r[0] == bank)
        return max((int(n) for n in numbers if n.isdigit()), default=-1)

    def value(self, field: str) -> int:
        text = self.listing.lines[self.fields[field]].split()[1] if field in self.fields else ""
        return int(text) if text.isdigit() else 0

    def with_field(self, kind: str, field: str, value: int) -> Change:
        return kind, self.fields[field], f".amdhsa_{field} {value}"

    def matching(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        return [(at, m) for at, text in self.code.items() if (m := re.match(pattern, text))]


def functions(listing: Listing) -> Iterator[Function]:
    current = None
    for at, line in enumerate(listing.lines):
        text = line.split(";")[0].strip()
        if start := re.match(r"\.type\s+(\S+),@function", text):
            current = Function(listing, start[1], {}, {})
        elif current and text.startswith(".Lfunc_end"):
            yield current
            current = None
        elif current and (field := re.match(r"\.amdhsa_(\w+)", text)):
            current.fields[field[1]] = at
        elif current and text and (not text.startswith(".") or text.endswith(":")):
            current.code[at] = text


def argument_loads(f: Function) -> list[int]:
    """The offsets of the loads through the pointer, before anything else names its registers."""
    if not f.value("user_sgpr_kernarg_segment_ptr"):
        return []
    sizes = {"private_segment_buffer": 4, "dispatch_ptr": 2, "queue_ptr": 2}
    first = sum(size * f.value(f"user_sgpr_{name}") for name, size in sizes.items())
    offsets = []
    for text in f.code.values():
        if load := re.match(rf"s_load_\w+ \S+, s\[{first}:\d+\], (0x\w+)$", text):
            offsets.append(int(load[1], 0))
        if f"s{first}" in registers(text.split(",")[0]):
            break
    return offsets


def has_later_values(f: Function) -> bool:
    """Whether other user SGPRs would take the place of the pointer to the arguments."""
    return any(f.value(f"user_sgpr_{name}") for name in ("dispatch_id", "flat_scratch_init"))


def descriptor_changes(f: Function) -> Iterator[Change]:
    if not f.fields:
        return
    granule = VGPR_GRANULES.get(f.listing.family, LARGEST_GRANULE)
    if f.listing.family == "gfx11" or f.listing.chip.startswith("gfx125"):
        granule = 48  # Their chips differ.
    if (vgprs := f.highest("v") // granule * granule) > 0:
        yield f.with_field("too few VGPRs", "next_free_vgpr", vgprs)
    if f.listing.family.startswith(("gfx8", "gfx9")) and f.highest("s") >= 16:
        yield f.with_field("too few SGPRs", "next_free_sgpr", f.highest("s") // 16 * 16 - 6)
    if "accum_offset" in f.fields and f.highest("a") >= 0 and f.highest("v") >= 4:
        yield f.with_field("low AGPR offset", "accum_offset", f.highest("v") // 4 * 4)
    if f.value("user_sgpr_count"):
        yield f.with_field("too few user SGPRs", "user_sgpr_count", 0)
    if argument_loads(f) and has_later_values(f):
        yield f.with_field("pointer replaced", "user_sgpr_kernarg_segment_ptr", 0)
    if "kernarg_size" in f.fields and any(argument_loads(f)):
        yield f.with_field("too few arguments", "kernarg_size", max(argument_loads(f)))
    if f.value("private_segment_fixed_size") and not f.value("uses_dynamic_stack"):
        if f.matching(r"scratch_|buffer_\w+ .*s\[0:3\]"):
            yield f.with_field("no stack", "private_segment_fixed_size", 0)
        for _, slot in f.matching(FIXED_STORE):
            yield f.with_field("short stack", "private_segment_fixed_size", int(slot[1]))


def undefined_changes(f: Function) -> Iterator[Change]:
    fresh = f"v{max(f.highest('v') + 1, 32)}"
    if f.highest("v") >= 255 or f.matching(r"s_swappc|v_movrel|s_set_gpr_idx"):
        return
    lines = list(f.code)
    for at, store in f.matching(rf"((?:{STORE})\w+ [^,]+, )(v\d+)\b(.*)"):
        yield "misspelt data", at, store[1] + fresh + store[3]
    for at, store in f.matching(r"(ds_(?:write|store)_\w+ )v\d+(,.*)"):
        yield "misspelt address", at, store[1] + fresh + store[2]
    for at, sum_ in f.matching(ARITHMETIC):
        later = (f.code[n] for n in lines[lines.index(at) + 1 :])
        reader = next((t for t in later if sum_[1] in registers(t) or ":" == t[-1]), "")
        if not re.match(STORE, reader) or sum_[1] not in re.split(r",? ", reader):
            continue
        yield "misspelt source", at, sum_[0][: sum_.start(2)] + fresh
        earlier = registers(" ".join(f.code[n] for n in lines[: lines.index(at)]))
        if int(sum_[1][1:]) > (2 if f.fields else 31) and sum_[1] not in earlier:
            yield "deleted write", at, ""
    if argument_loads(f) and "user_sgpr_count" in f.fields and not has_later_values(f):
        yield f.with_field("no argument pointer", "user_sgpr_kernarg_segment_ptr", 0)


def saving_changes(f: Function) -> Iterator[Change]:
    exported = re.compile(rf"\s*\.(?:globl|weak)\s+{re.escape(f.name)}(?:\s|$)")
    returns = f.matching(r"s_setpc_b64 s\[30:31\]")
    if f.fields or len(returns) != 1 or not any(map(exported.match, f.listing.lines)):
        return
    last_label = max(at for at, _ in f.matching(r".*:$") if at < returns[0][0])
    if free := sorted(KEPT_VGPRS - f.mentioned()):
        for at, write in f.matching(r"(v_(?:add|mul|mov)_\w+32_e32 )v\d+(,.*)"):
            if last_label < at < returns[0][0]:
                yield "kept VGPR taken", at, write[1] + free[0] + write[2]
    for at, write in f.matching(r"(s_mov_b32 )s\d(,.*)") if "s70" not in f.mentioned() else []:
        if last_label < at < returns[0][0]:
            yield "kept SGPR taken", at, write[1] + "s70" + write[2]
    for at, lane in f.matching(r"v_readlane_b32 (s\d+), (v\d+), (\d+)"):
        save = rf"v_writelane_b32 {lane[2]}, {lane[1]}, {lane[3]}$"
        if lane[1] in KEPT_SGPRS and f.matching(save):
            yield "wrong lane", at, f"v_readlane_b32 {lane[1]}, {lane[2]}, {int(lane[3]) ^ 1}"
    for at, access in f.matching(r"(?:buffer|scratch)_(load|store)_\w+ (?:off, )?(v\d+), .*s3[23]"):
        same = f.matching(rf"(?:buffer|scratch)_{access[1]}_\w+ (?:off, )?{access[2]},")
        if access[2] in KEPT_VGPRS and len(same) == 1:
            yield "deleted restore" if access[1] == "load" else "deleted save", at, ""
    for at, _ in f.matching(r"s_(?:mov_b32|addk?_[iu]32|sub_[iu]32) s32,")[1:][-1:]:
        yield "stack not popped", at, ""
    for at, _ in f.matching(r"s_or_b\d+ exec(?:_lo)?, exec")[-1:]:
        if last_label < at < returns[0][0]:
            yield "exec not restored", at, ""


CHANGES: dict[str, Callable[[Function], Iterator[Change]]] = {
    "descriptor-resources": descriptor_changes,
    "undefined-read": undefined_changes,
    "callee-saved": saving_changes,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rule", choices=CHANGES, required=True)
    harness.add_arguments(parser, count=300)
    arguments = parser.parse_args()

    possible = (
        harness.Fault(kind, listing.path, f.name, {at: "\t" + replacement})
        for listing in Listing.below(arguments.folder)
        for f in functions(listing)
        for kind, at, replacement in CHANGES[arguments.rule](f)
    )
    faults = harness.draw(possible, lambda fault: fault.kind, arguments.count, arguments.seed)
    if len(faults) < arguments.count:
        sys.exit(f"{arguments.folder} has room for only {len(faults)} mutants")
    return harness.plant(arguments.linter, arguments.rule, faults, REQUIRED_SHARE)


if __name__ == "__main__":
    sys.exit(main())

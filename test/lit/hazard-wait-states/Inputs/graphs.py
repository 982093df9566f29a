"""Checks "has N" against Bellman-Ford on seeded random control flow, irreducible loops included."""

import json
import pathlib
import random
import subprocess
import sys

NEEDS, BLOCKS = 5, 6
WRITE, READ = "v_readfirstlane_b32 s4, v0", "buffer_store_dword v1, off, s[0:3], s4"


def random_code(rng, name):
    """Lines of (text, wait states, branch target, falls through)."""
    blocks = [[] for _ in range(BLOCKS)]
    for block in blocks:
        for count in rng.choices(range(3), k=rng.randrange(2)):
            block.append((f"s_nop {count}", count + 1, None, True))
    for text in (WRITE, READ):
        block = rng.choice(blocks)
        block.insert(rng.randint(0, len(block)), (text, 1, None, True))
    for block in blocks:
        for target in rng.choices(range(BLOCKS), k=rng.randrange(3)):
            block.append((f"s_cbranch_scc1 .L{name}_{target}", 1, target, True))
    code = []
    for index, block in enumerate(blocks):
        code += [(f".L{name}_{index}:", 0, None, True), *block]
    return [*code, ("s_endpgm", 1, None, False)]


def shortest(code):
    texts = [line[0] for line in code]
    labels = [at for at, text in enumerate(texts) if text.endswith(":")]
    has = [NEEDS] * len(code)
    has[texts.index(WRITE) + 1] = 0
    for _ in code:
        for at, (_, wait_states, target, falls) in enumerate(code):
            for successor in [at + 1] * falls + ([] if target is None else [labels[target]]):
                has[successor] = min(has[successor], has[at] + wait_states)
    return has[texts.index(READ)]


rng = random.Random(1)
functions = {f"f{n}": random_code(rng, n) for n in range(500)}
path = pathlib.Path(sys.argv[1])
path.write_text(
    "".join(
        f".type {name},@function\n{name}:\n" + "".join(line[0] + "\n" for line in code)
        for name, code in functions.items()
    )
)
command = ["amdgpu-lint", path, "--mcpu=gfx803", "--select=hazard-wait-states", "--format=json"]
report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
found = {f["function"]: f["message"].partition(":")[0] for f in report["findings"]}
expected = {
    name: f"too few wait states (needs {NEEDS}, has {shortest(code)})"
    for name, code in functions.items()
    if shortest(code) < NEEDS
}
assert 100 < len(expected) < 400, len(expected)
assert found == expected, set(found.items()) ^ set(expected.items())

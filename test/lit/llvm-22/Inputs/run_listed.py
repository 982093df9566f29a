"""run_listed.py PAGE: runs each reproducer in the page's tables, and fails unless it is found."""

import json
import re
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1])
rule, count, missed = "", 0, []
for line in page.read_text().splitlines():
    if line.startswith("## "):
        rule = line.split("`")[1]
    if not line.startswith("| ") or line.startswith("| What"):
        continue
    _, guilty, link, arguments = (cell.strip(" `") for cell in line.strip("|").split("|"))
    file = page.parent / re.split("[()]", link)[1]
    command = ["amdgpu-lint", "--format", "json", "--select", rule, str(file), "--"]
    done = subprocess.run(command + arguments.split(), stdout=subprocess.PIPE)
    passes = [finding["pass"] for finding in json.loads(done.stdout)["findings"]]
    count += 1
    if not passes or (guilty and guilty not in passes):
        missed.append(f"{file.name}: expected {rule} in {guilty or 'any pass'}, got {passes}")
if missed:
    sys.exit("\n".join(missed))
print(count, "miscompiles")

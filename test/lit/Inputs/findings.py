"""Runs amdgpu-lint with these arguments and prints one line a finding, then their count.

It fails if anything was not checked.
"""

import json
import subprocess
import sys

command = ["amdgpu-lint", "--format", "json", *sys.argv[1:]]
report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
for finding in report["findings"]:
    print("{function}: {level}: {message} [{pass}]".format(**finding))
print("total:", len(report["findings"]), "found")
sys.exit(str(report["unchecked"]) if report["unchecked"] else 0)

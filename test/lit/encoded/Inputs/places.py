"""Prints the first word, the primary place and the code object of each finding in a JSON report."""

import json
import sys

for finding in json.load(sys.stdin)["findings"]:
    place = finding["location"]
    print(finding["message"].split()[0], f"{place['file']}:{place['line']}", finding["codeObject"])

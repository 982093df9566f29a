"""apply_fixes.py FILE: prints FILE with the fixes of the SARIF log on standard input applied."""

import json
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_bytes()
lines = text.splitlines(keepends=True)
edits = [
    edit
    for result in json.load(sys.stdin)["runs"][0]["results"]
    for edit in result["fixes"][0]["artifactChanges"][0]["replacements"]
]
for edit in reversed(edits):
    region = edit["deletedRegion"]
    start, end = (
        len(b"".join(lines[: region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1
        for side in ("start", "end")
    )
    text = text[:start] + edit["insertedContent"]["text"].encode() + text[end:]
sys.stdout.buffer.write(text)

"""query.py EXPRESSION: prints a Python expression of the JSON document `r` on standard input."""

import json
import sys

print(ascii(eval(sys.argv[1], {"r": json.loads(sys.stdin.buffer.read().decode("utf-8"))})))

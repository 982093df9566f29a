"""patch.py FROM TO MARKER OFFSET HEX: copies a file, with other bytes at OFFSET from MARKER."""

import sys
from pathlib import Path

source, copy, marker, offset, replacement = sys.argv[1:]
data = bytearray(Path(source).read_bytes())
at = data.index(bytes.fromhex(marker)) + int(offset)
data[at : at + len(replacement) // 2] = bytes.fromhex(replacement)
Path(copy).write_bytes(data)

"""Writes an offload bundle of the entries ID=FILE, with ids that clang's bundler would refuse."""

import struct
import sys
from pathlib import Path

entries = [argument.split("=") for argument in sys.argv[1:]]
header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries))
start = len(header) + sum(24 + len(name) for name, _ in entries)
body = b""
for name, path in entries:
    content = Path(path).read_bytes()
    header += struct.pack("<QQQ", start + len(body), len(content), len(name)) + name.encode()
    body += content
sys.stdout.buffer.write(header + body)

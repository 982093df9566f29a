"""Fails unless each finding in the text report on standard input fits 25 lines of 120 columns."""

import sys
import unicodedata


def width(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in line)


paragraphs = sys.stdin.buffer.read().decode().split("\n\n")
findings = [text for text in paragraphs if text.startswith(("error[", "warning["))]
for finding in findings:
    lines = finding.split("\n")
    if len(lines) > 25 or max(map(width, lines)) > 120:
        sys.exit(finding)
print(len(findings), "findings fit")

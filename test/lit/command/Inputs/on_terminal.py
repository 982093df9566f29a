"""Runs a command on a colour terminal, and prints what that was sent."""

import os
import pty
import sys

os.environ["TERM"] = "xterm"
pty.spawn(sys.argv[1:])

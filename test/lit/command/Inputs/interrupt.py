"""interrupt.py SIGNAL COMMAND...: signals COMMAND once hanging-llc runs; nothing may be left."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.01)


def is_running(pid: str) -> bool:
    try:
        return ") Z" not in Path("/proc", pid, "stat").read_text()
    except OSError:
        return False


number = signal.Signals[sys.argv[1]]
marker = Path("llc.pid")
marker.unlink(missing_ok=True)
# A test runner in the background has SIGINT ignored, which its children would inherit.
signal.signal(signal.SIGINT, signal.SIG_DFL)
with tempfile.TemporaryDirectory(dir=os.getcwd()) as scratch:
    run = subprocess.Popen(sys.argv[2:], env={**os.environ, "TMPDIR": scratch})
    wait_for(lambda: marker.exists() and marker.read_text())
    llc = marker.read_text().strip()
    run.send_signal(number)
    assert run.wait() == -number
    if number == signal.SIGKILL:
        wait_for(lambda: not is_running(llc))
    else:
        assert not is_running(llc) and not os.listdir(scratch)

"""Runs a command and reports what it cost."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def run_once(command: Command) -> Cost:
    """Children count too."""
    words = [str(word) for word in command]
    started = time.monotonic()
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    is_finding = child.returncode == 1 and words[0].endswith("amdgpu-lint")
    if child.returncode and not is_finding:
        raise subprocess.CalledProcessError(child.returncode, words)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


def measure(command: Command, prepare: Callable[[], object] = lambda: None) -> Cost:
    """The cheapest of three runs, or of as many as fit in a second."""
    costs: list[Cost] = []
    while len(costs) < 3 or sum(cost.wall_seconds for cost in costs) < 1:
        prepare()
        costs.append(run_once(command))
    return min(costs, key=lambda cost: cost.cpu_seconds)

"""Measuring whole processes. Every figure is reported as a ratio within one run."""

import compileall
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

CHASE = str(Path(sys.executable).with_name("chase"))
BASELINE = [sys.executable, "-c", "import lark, pluggy"]


def once(command: list[str]) -> tuple[float, float]:
    """Seconds, and the most megabytes held."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def best(*commands: list[str], runs: int = 5) -> list[tuple[float, float]]:
    """The fastest of several runs of each. They take turns, so that a busy moment does not favour one."""
    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [min(results) for results in zip(*rounds, strict=True)]


def prepare() -> str:
    """Compile the checkout, as installing it would, and describe the machine."""
    for folder in ("chasedsl", "plugins"):
        compileall.compile_dir(Path(__file__).parent.parent / folder, quiet=1)
    return f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores"

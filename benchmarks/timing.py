"""Measuring whole processes. Every figure is reported as a ratio within one run."""

import compileall
import os
import platform
import subprocess
import sys
from pathlib import Path

CHASE = str(Path(sys.executable).with_name("chase"))
BASELINE = [sys.executable, "-c", "import lark, pluggy"]


# A child starts out with its parent's peak of memory, so a bare Python stands between this process and the command.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def once(command: list[str]) -> tuple[float, float]:
    """Seconds, and the most megabytes held."""
    seconds, memory = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *command]).split()
    return float(seconds), float(memory)


def best(*commands: list[str], runs: int = 5) -> list[tuple[float, float]]:
    """The fastest of several runs of each. They take turns, so that a busy moment does not favour one."""
    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [min(results) for results in zip(*rounds, strict=True)]


def prepare() -> str:
    """Compile the checkout, as installing it would, and describe the machine."""
    for folder in ("chasedsl", "plugins"):
        compileall.compile_dir(Path(__file__).parent.parent / folder, quiet=1)
    return f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores"

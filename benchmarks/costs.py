"""What a whole process costs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPECS = HERE.parent / "specs"
RENTAL = SPECS / "rental.jev"
MILLION = 1_000_000
# Some containers set these. The first would slow a peer's loop, and the second our start-up.
_UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")

Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    elapsed: float


def python(*arguments: object, output: str = os.devnull) -> Cost:
    start = time.perf_counter()
    usual = {name: value for name, value in os.environ.items() if name not in _UNUSUAL}
    with Path(output).open("wb") as file:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=file, env=usual)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"this failed: {arguments}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, time.perf_counter() - start)


def jevc(*arguments: object, output: str = os.devnull) -> Cost:
    return python("-m", "jevc", *arguments, output=output)

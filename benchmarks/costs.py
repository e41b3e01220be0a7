"""What a whole process costs."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SPECS = HERE.parent / "specs"
RENTAL = SPECS / "rental.jev"
MILLION = 1_000_000
ROUNDS = int(os.environ.get("ROUNDS", 3))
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


def in_turns(commands: Mapping[str, Callable[[], Cost]]) -> dict[str, list[Cost]]:
    rounds = [{name: command() for name, command in commands.items()} for _ in range(ROUNDS)]
    return {name: [costs[name] for costs in rounds] for name in commands}


def seconds(costs: list[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def against(ours: list[Cost], theirs: list[Cost]) -> str:
    ratios = sorted(one.seconds / other.seconds for one, other in zip(ours, theirs, strict=True))
    least, ratio, most = ratios[0], statistics.median(ratios), ratios[-1]
    times = f"{seconds(ours):.1f} s against {seconds(theirs):.1f} s"
    return f"{ratio:.2f} times ({least:.2f} to {most:.2f}): {times}"

"""Measures the figures of docs/performance.md, and prints them as table rows.

Run it on an idle Linux machine: python benchmarks/run.py [SECTION ...]
Every figure of ours is the CPU time, user and system, or the peak memory of a whole process.
"""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import files
import hard_specs
from costs import HERE, MILLION, RENTAL, SPECS, Cost, Rows, jevc, python

# It times itself, since its import takes longer than its work.
PEER = """
import reasoning_gym, sys, time
start = time.process_time()
list(reasoning_gym.create_dataset(sys.argv[1], size=int(sys.argv[2])))
print(time.process_time() - start)
"""


def compiled(spec: Path, count: int, *options: object) -> Cost:
    return jevc("compile", spec, "--items", count, "-o", "items.parquet", *options)


def throughput() -> Rows:
    """The two take turns, since a shared machine's speed drifts. The round with the middle ratio counts."""
    count, looped = 2 * MILLION, MILLION // 2
    for name in ("admission", "rental", "fraud_points"):
        rounds = []
        for _ in range(3):
            ours = count / compiled(SPECS / f"{name}.jev", count).seconds
            loop = looped / python(HERE / "loops.py", name, looped, "loop.parquet").seconds
            rounds.append((ours / loop, ours, loop))
        (least, _, _), (ratio, ours, loop), (most, _, _) = sorted(rounds)
        rates = f"{ours:,.0f} against {loop:,.0f} items a second"
        yield name, f"{ratio:.1f} times the loop ({least:.1f} to {most:.1f}): {rates}"


def peers() -> Rows:
    if not importlib.util.find_spec("reasoning_gym"):
        yield "reasoning-gym", "not measured: pip install reasoning-gym"
        return
    for name in ("syllogism", "propositional_logic"):
        seconds = float(subprocess.check_output([sys.executable, "-c", PEER, name, "50000"]))
        yield f"reasoning-gym {name}", f"{50_000 / seconds:,.0f} items a second, with no start-up and no file"


def cold() -> Rows:
    Path("long.jev").write_text(hard_specs.long_table(3))
    Path("dense.jev").write_text(hard_specs.long_table(5))
    Path("rare.jev").write_text(hard_specs.RARE)
    commands: dict[str, Callable[[], Cost]] = {
        "imports": lambda: python("-c", "import lark, pydantic, jinja2, z3, numpy, pyarrow.parquet"),
        "rental": lambda: jevc("compile", RENTAL),
        "long": lambda: jevc("compile", "long.jev"),
        "dense": lambda: jevc("compile", "dense.jev"),
        "rare": lambda: jevc("compile", "rare.jev"),
    }
    rounds = [{name: command().seconds for name, command in commands.items()} for _ in range(5)]
    median = {name: statistics.median(seconds[name] for seconds in rounds) for name in commands}
    for name, base in {"rental": "imports", "long": "rental", "dense": "rental", "rare": "rental"}.items():
        times = f"{median[name]:.2f} s against {median[base]:.2f} s"
        yield f"cold {name}", f"{median[name] / median[base]:.1f} times {base}: {times}"


def scale() -> Rows:
    one, ten = compiled(RENTAL, MILLION), compiled(RENTAL, 10 * MILLION)
    yield "memory at 10 million", f"{ten.mebibytes:,.0f} MiB"
    yield "time per item at 10 million", f"{ten.seconds / 10 / one.seconds:.2f} times that at 1 million"
    two = compiled(RENTAL, 10 * MILLION, "--workers", 2)
    times = f"{two.elapsed:.0f} s against {ten.elapsed:.0f} s"
    yield "two workers", f"{ten.elapsed / two.elapsed:.1f} times as fast by the clock: {times}"


SECTIONS = {section.__name__: section for section in (throughput, peers, cold, scale, *files.SECTIONS)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"there is no section {', '.join(unknown)}; there are {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for section in sys.argv[1:] or SECTIONS:
            for label, figure in SECTIONS[section]():
                print(f"| {label} | {figure} |", flush=True)

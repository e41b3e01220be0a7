"""Measures the figures of docs/performance.md, and prints them as table rows.

Run it on an idle Linux machine: python benchmarks/run.py [SECTION[:ROW] ...]
Every figure of ours is the CPU time, user and system, or the peak memory of a whole process.
The environment's ROUNDS says how often each is measured; three by default.
"""

import os
import sys
import tempfile

import compiling
import files

SECTIONS = {**compiling.SECTIONS, **{section.__name__: section for section in files.SECTIONS}}


def matching(asked: str) -> list[str]:
    names = [name for name in SECTIONS if asked in (name, name.partition(":")[0])]
    return names or sys.exit(f"there is no section {asked}; there are {', '.join(SECTIONS)}")


if __name__ == "__main__":
    names = [name for asked in sys.argv[1:] for name in matching(asked)] or SECTIONS
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names:
            for label, figure in SECTIONS[name]():
                print(f"| {label} | {figure} |", flush=True)

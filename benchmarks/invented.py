"""Invents 1,000 specs of every size, and checks and compiles each: python benchmarks/invented.py FOLDER"""

import sys
import time
from itertools import count, islice
from pathlib import Path

import jevc
from jevc.dataset.check import examine
from jevc.dataset.spec_files import read_spec
from jevc.invent.domain_files import find_domains
from jevc.invent.inventor import write_specs

SPECS_OF_EACH_SIZE = {
    range(2, 7): 110,
    range(7, 13): 43,
    range(13, 21): 14,
    range(21, 51): 1,
    range(51, 101): 1,
}
ITEMS = 12
IN_FULL = 5  # one spec in so many also gets the trial compile of `jevc check`, of hundreds of items


def faults(path: Path, in_full: bool) -> list[str]:
    try:
        spec = jevc.load_spec(path)
        found = spec.warnings + ["too few rows"] * (len(jevc.compile(spec, items=ITEMS)) < ITEMS)
    except jevc.JevcError as error:
        return [str(error)]
    return found + [each.message for each in (examine(read_spec(path)).diagnostics if in_full else ())]


def main(folder: Path) -> int:
    domains, numbers, failures = find_domains([]), count(), 0
    for sizes, each in SPECS_OF_EACH_SIZE.items():
        start = time.process_time()
        paths = [path for size in sizes for path in islice(write_specs(folder, domains, size, seed=0), each)]
        seconds, sound = (time.process_time() - start) / len(paths), 0
        for path in paths:
            if found := faults(path, in_full=next(numbers) % IN_FULL == 0):
                print(path, *found, flush=True)
            sound += not found
        failures += len(paths) - sound
        result = f"{sound} of {len(paths)} sound; {seconds:.2f} CPU seconds to invent each"
        print(f"{sizes[0]} to {sizes[-1]} conditions: {result}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

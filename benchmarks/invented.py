"""Invents 1,000 specs, and checks and compiles each: python benchmarks/invented.py FOLDER"""

import sys
import time
from itertools import islice
from pathlib import Path

import jevc
from jevc.invent.domain_files import find_domains
from jevc.invent.inventor import write_specs

SPECS_BY_SIZE = {100: 12, 50: 24, 20: 60, 12: 84, 8: 120, 5: 200, 4: 200, 3: 150, 2: 150}
ITEMS = 12


def main(folder: Path) -> int:
    domains, failures = find_domains([]), 0
    for size, count in SPECS_BY_SIZE.items():
        start = time.process_time()
        paths = list(islice(write_specs(folder, domains, size, seed=0), count))
        each, sound = (time.process_time() - start) / count, 0
        for path in paths:
            try:
                spec = jevc.load_spec(path)
                faults = spec.warnings or ["too few rows"] * (len(jevc.compile(spec, items=ITEMS)) < ITEMS)
            except jevc.JevcError as error:
                faults = [str(error)]
            sound += not faults
            if faults:
                print(path, *faults)
        failures += count - sound
        print(
            f"{size} conditions: {sound} of {count} sound; {each:.2f} CPU seconds to invent each", flush=True
        )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

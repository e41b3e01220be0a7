"""Writes the files that `decide` and `score` are timed on: python file_inputs.py KIND COUNT PATH

It is a process of its own, since a child's peak memory starts at its parent's.
"""

import csv
import json
import random
import sys
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path

from jevc.ir.word_lists import CITIES, FAMILY_NAMES, GIVEN_NAMES

LINES = 30
SLIP = "2"  # its place among the misreadings
CLAIMS = """
fact employee: person
fact amount: decimal 1.00..5000.00
fact budget: decimal 50.00..5000.00 step 50
fact spent: date 2026-01-01..2026-12-31
fact filed: date 2026-01-01..2026-12-31
fact kind: one of "travel", "meals", "equipment"
fact receipt: bool

choice decision "What happens to the claim?"
    reject "Reject it" if filed - spent > 45 or (amount > 75 and not receipt)
    review "Review it" if amount > budget or kind = "equipment"
    pay "Pay it" otherwise
"""


def _write(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def rentals(count: int, path: Path) -> None:
    rng = random.Random(0)

    def record() -> list[object]:
        name, age = f"{rng.choice(GIVEN_NAMES)} {rng.choice(FAMILY_NAMES)}", rng.randint(17, 80)
        driver = age, rng.randint(0, min(60, age - 16)), "true" if rng.random() < 0.1 else "false"
        payment = rng.choice(["credit_card", "debit_card", "cash"])
        car = rng.choice(["economy", "compact", "SUV", "luxury"])
        return [name, rng.choice(CITIES), rng.randint(1, 21), *driver, payment, car]

    header = "customer,pickup_city,rental_days,age,years_licensed,suspended,payment,car_class"
    _write(path, header.split(","), (record() for _ in range(count)))


def claims(count: int, path: Path) -> None:
    """Also claims.jev. Ids are unique, amounts nearly so, and names are in quotes."""
    rng = random.Random(0)
    path.with_name("claims.jev").write_text(CLAIMS)

    def record(number: int) -> list[object]:
        name = f"{rng.choice(FAMILY_NAMES)}, {rng.choice(GIVEN_NAMES)}"
        spent = date(2026, 1, 1) + timedelta(rng.randrange(300))
        amounts = f"{rng.randint(100, 500_000) / 100:.2f}", f"{rng.randint(1, 100) * 50:.2f}"
        kind, receipt = rng.choice(["travel", "meals", "equipment"]), rng.choice(["true", "false"])
        return [f"C-{number:08}", name, *amounts, spent, spent + timedelta(rng.randrange(60)), kind, receipt]

    header = "id,employee,amount,budget,spent,filed,kind,receipt"
    _write(path, header.split(","), map(record, range(count)))


def points(count: int, path: Path, blank: float = 0) -> None:
    """Also points.jev. Its bands part the commonest totals, so that most blanks matter."""
    rng, names = random.Random(0), [f"f{line}" for line in range(LINES)]
    facts = [f"fact {name}: {'int 0..100' if line % 2 else 'bool'}" for line, name in enumerate(names)]
    tests = [f"{name} > {rng.randint(30, 70)}" if line % 2 else name for line, name in enumerate(names)]
    terms = [f"    +{line % 9 + 1} if {test}" for line, test in enumerate(tests)]
    bands = ['    "low" if risk < 62', '    "medium" if risk < 78', '    "high" otherwise']
    spec = [*facts, "let risk = points", *terms, 'score level "How high is the risk?"', *bands]
    path.with_name("points.jev").write_text("\n".join(spec) + "\n")

    def cell(line: int) -> object:
        value = rng.randint(0, 100) if line % 2 else rng.choice(["true", "false"])
        return "" if rng.random() < blank else value

    _write(path, names, (map(cell, range(LINES)) for _ in range(count)))


def blanks(count: int, path: Path) -> None:
    points(count, path, blank=0.1)


def answers(count: int, path: Path) -> None:
    """To COUNT.parquet beside it, from a model with one slip that also guesses one time in ten."""
    import pyarrow.parquet as pq

    rng = random.Random(0)

    def answer(target: dict[str, float], misread: dict[str, str]) -> dict[str, object]:
        top = misread.get(SLIP, max(target, key=target.__getitem__))
        top = rng.choice(list(target)) if rng.random() < 0.1 else top
        weights = {option: rng.random() + 4 * (option == top) for option in target}
        total = sum(weights.values())
        return {"probabilities": {option: weight / total for option, weight in weights.items()}}

    with path.open("w") as file:
        batches = pq.ParquetFile(path.with_name(f"{count}.parquet")).iter_batches()
        for row in (row for batch in batches for row in batch.select(["id", "targets", "meta"]).to_pylist()):
            misread = json.loads(row["meta"])["misread"]
            given = {key: answer(target, misread[key]) for key, target in json.loads(row["targets"]).items()}
            print(json.dumps({"id": row["id"], "answers": given}), file=file)


if __name__ == "__main__":
    writers = {writer.__name__: writer for writer in (rentals, claims, points, blanks, answers)}
    writers[sys.argv[1]](int(sys.argv[2]), Path(sys.argv[3]))

"""What one would write in place of `decide` and `score`: python file_peers.py NAME FILE ...

They trust their input, and each imports only what it needs.
"""

import sys

RENTALS = """
copy (
    select row_number() over () + 1 as row,
        case when age < 21 or years_licensed < 2 or suspended then 'decline'
            when young and risky then 'both' when young then 'surcharge' when risky then 'deposit'
            else 'approve' end as decision,
        null as needs, young, risky
    from (
        select *, age < 25 as young,
            (payment <> 'credit_card' or car_class = 'luxury') and years_licensed < 10 as risky
        from read_csv('{}')
    )
) to '{}' (header)
"""


def loop(records: str) -> None:
    import csv

    with open(records, newline="") as file:  # noqa: PTH123
        rows, writer = csv.reader(file), csv.writer(sys.stdout, lineterminator="\n")
        next(rows)
        writer.writerow(["row", "decision", "needs", "young", "risky"])
        for place, (_, _, _, age_cell, years_cell, suspended, payment, car) in enumerate(rows, 2):
            age, years = int(age_cell), int(years_cell)
            young, risky = age < 25, (payment != "credit_card" or car == "luxury") and years < 10
            if age < 21 or years < 2 or suspended == "true":
                decision = "decline"
            elif young:
                decision = "both" if risky else "surcharge"
            else:
                decision = "deposit" if risky else "approve"
            writer.writerow([place, decision, "", "true" if young else "false", "true" if risky else "false"])


def claims(records: str) -> None:
    import csv
    from datetime import date
    from decimal import Decimal

    with open(records, newline="") as file:  # noqa: PTH123
        rows, writer = csv.reader(file), csv.writer(sys.stdout, lineterminator="\n")
        next(rows)
        writer.writerow(["row", "decision", "needs"])
        for place, (_, _, amount_cell, budget_cell, spent, filed, kind, receipt) in enumerate(rows, 2):
            amount, budget = Decimal(amount_cell), Decimal(budget_cell)
            days = (date.fromisoformat(filed) - date.fromisoformat(spent)).days
            if days > 45 or (amount > 75 and receipt != "true"):
                decision = "reject"
            else:
                decision = "review" if amount > budget or kind == "equipment" else "pay"
            writer.writerow([place, decision, ""])


def duck(records: str, output: str) -> None:
    import duckdb

    duckdb.connect(config={"threads": 1}).execute(RENTALS.format(records, output))


def metrics(items: str, answers: str) -> None:
    """Accuracy, Brier and ECE. It reads two columns of the items, and keeps only numbers of the answers."""
    import json

    import numpy as np
    import pyarrow.parquet as pq

    table = pq.read_table(items, columns=["id", "targets"], use_threads=False)
    targets = dict(zip(table["id"].to_pylist(), table["targets"].to_pylist(), strict=True))
    given, due = [], []
    with open(answers) as file:  # noqa: PTH123
        for row in map(json.loads, file):
            for key, target in json.loads(targets[row["id"]]).items():
                given += map(row["answers"][key]["probabilities"].__getitem__, target)
                due += target.values()
    odds, golds = (np.array(numbers).reshape(-1, len(target)) for numbers in (given, due))
    hits, confidence = odds.argmax(axis=1) == golds.argmax(axis=1), odds.max(axis=1)
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - hits)
    brier = ((odds - golds) ** 2).sum(axis=1).mean()
    print(json.dumps({"accuracy": hits.mean(), "brier": brier, "ece": np.abs(gaps).sum() / len(hits)}))


if __name__ == "__main__":
    {peer.__name__: peer for peer in (loop, claims, duck, metrics)}[sys.argv[1]](*sys.argv[2:])

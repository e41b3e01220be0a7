"""Tries to find the gold from the four options alone.

`python -m tests.cases.options.pickers` prints the figures in docs/amounts.md.
"""

import json
import re
import sys
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np

import jevc

SPECS = sorted((Path(__file__).parent / "specs").glob("*.jev"))
EXAMPLES = [
    Path(__file__).parents[3] / f"docs/examples/{name}.jev"
    for name in ("airline", "income_tax", "meetup", "time_off", "cancellation")
]


def asked(path, seeds, **options):
    """Each item's options as they are written, and the place of the gold among them."""
    spec, rows = jevc.load_spec(path), []
    for seed in seeds:
        for row in jevc.compile(spec, seed=seed, **options).to_pylist():
            (question,), (target,) = (json.loads(row[name]).values() for name in ("questions", "targets"))
            if row["variant"] is None:
                rows.append((list(question["criteria"].values()), list(target.values()).index(1)))
    return rows


def value(text):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text).toordinal()
    return int(Decimal(re.sub(r"[^-\d]", "", text)))


def measures(texts):
    """For each option, by name, what a guesser could go by."""
    values, figures = list(map(value, texts)), [re.sub(r"\D", "", text) for text in texts]
    is_date = "-" in texts[0][1:]
    for place, (own, written) in enumerate(zip(values, figures, strict=True)):
        others, rest = sorted(values[:place] + values[place + 1 :]), figures[:place] + figures[place + 1 :]
        found = {
            "letter": place,
            "value": own,
            "rank": sum(other < own for other in others),
            "distance": sum(abs(own - other) for other in others),
            "off the mean": abs(4 * own - sum(values)),
            "nearest": min(abs(own - other) for other in others),
            "zeros": len(written) - len(written.rstrip("0")),
            "length": len(written),
            "same digits": sum(a == b for o in rest for a, b in zip(written[::-1], o[::-1], strict=False)),
            "shared digits": sum((Counter(written) & Counter(other)).total() for other in rest),
        }
        for n, other in enumerate(others):
            found |= {f"gap {n}": other - own, f"ratio {n}": other / (own or 0.5), f"other {n}": other}
        marks = {f"mod {n}": lambda number, n=n: number % n for n in (2, 5, 10, 100)}
        if is_date:
            marks = {
                "weekday": lambda number: number % 7,
                "day": lambda number: date.fromordinal(number).day,
                "month": lambda number: date.fromordinal(number).month,
                "month's end": lambda number: (date.fromordinal(number) + timedelta(1)).day == 1,
            }
        for name, mark in marks.items():
            found |= {name: mark(own), f"same {name}": sum(mark(own) == mark(other) for other in others)}
        yield found


def table(rows):
    found = [list(measures(texts)) for texts, _ in rows]
    return list(found[0][0]), np.array([[list(each.values()) for each in four] for four in found], float)


def accuracy(scores, rows):
    """Of taking the option with the highest score. A tie shares the credit."""
    top = scores == scores.max(axis=1, keepdims=True)
    return float(np.mean(top[np.arange(len(rows)), [gold for _, gold in rows]] / top.sum(axis=1)))


def by_rules(rows):
    """Each rank, and the greatest and the least of each measure."""
    names, features = table(rows)
    found = {f"rank {n}": accuracy(features[:, :, names.index("rank")] == n, rows) for n in range(4)}
    for place, name in enumerate(names):
        found[f"most {name}"] = accuracy(features[:, :, place], rows)
        found[f"least {name}"] = accuracy(-features[:, :, place], rows)
    return found


def by_learning(training, rows):
    from sklearn.ensemble import HistGradientBoostingClassifier

    known, features = table(training)[1], table(rows)[1]
    labels = np.eye(4)[[gold for _, gold in training]].ravel()
    model = HistGradientBoostingClassifier(random_state=0, early_stopping=False)
    model.fit(known.reshape(len(labels), -1), labels)
    return accuracy(model.predict_proba(features.reshape(4 * len(rows), -1))[:, 1].reshape(-1, 4), rows)


def baseline(rows):
    """Chance, or always giving the commonest amount."""
    return max(0.25, max(Counter(texts[gold] for texts, gold in rows).values()) / len(rows))


def leads(path, items=None):
    """By how much the best rule, and a classifier that has learnt from other seeds, beat the baseline.

    Each is given 2,000 items or a few more, in sets of this size or else of the spec's own.
    """
    first = asked(path, [0], items=items)
    sets = -(-2_000 // len(first))
    training = first + asked(path, range(1, sets), items=items)
    rows = asked(path, range(sets, 2 * sets), items=items)
    rule, best = max(by_rules(rows).items(), key=lambda pair: pair[1])
    return baseline(rows), {
        rule: best - baseline(rows),
        "classifier": by_learning(training, rows) - baseline(rows),
    }


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or SPECS + EXAMPLES:
        base, found = leads(path)
        print(
            f"{path.stem}: {base:.1%};",
            ", ".join(f"{k} {100 * v:+.1f}" for k, v in found.items()),
            flush=True,
        )

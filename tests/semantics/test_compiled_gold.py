"""Whole compiles of random specs, judged by the naive interpreter from what each row shows."""

import json
from datetime import date, time
from decimal import Decimal
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import jevc
from jevc.dataset.spec import checked
from jevc.syntax.source import Source
from tests.naive import spelled, written
from tests.random_lists import list_specs
from tests.random_specs import specs


def compiled(text, **options):
    try:
        return jevc.compile(checked(Source("random.jev", text)), items=12, **options).to_pylist()
    except jevc.JevcError as error:
        # A random rule may have one answer only, or no fact that it cannot do without.
        assume("cannot make" not in error.shown)
        raise


def flattened(value, name=""):
    if isinstance(value, dict):
        parts = [flattened(part, f"{name}.{key}".lstrip(".")) for key, part in value.items()]
    elif isinstance(value, list):
        parts = [{name: len(value)}, *(flattened(part, f"{name}[{n}]") for n, part in enumerate(value, 1))]
    else:
        parts = [{} if value is None else {name: value}]
    return {key: part for each in parts for key, part in each.items()}


def shown_point(sketch, row):
    """The row's point, and the facts that it lacks. A param that it does not use gets its first value."""
    state, params = json.loads(row["state"], parse_float=Decimal), json.loads(row["meta"])["params"]
    state = flattened(state)
    state = {fact.name: fact.default for fact in sketch.facts if fact.default is not None} | state
    point = {name.name: name.values[0] for name in sketch.names.values()}
    for key, value in (state | params).items():
        if (name := sketch.names.get(key)) is None:
            continue
        if name.options:
            labels = [(written(option), written(option).strip('"')) for option in name.options]
            value = next(place for place, label in enumerate(labels) if spelled(value) in label)
        elif isinstance(name.values[0], date | time):
            value = type(name.values[0]).fromisoformat(value)
        elif name.kind == "number" and isinstance(value, str):
            value = Decimal(value)
        assert name.values[name.values.index(value)] == value
        point[key] = value
    return point, [fact.name for fact in sketch.facts if fact.name not in state]


def gold(sketch, row):
    found = {}
    for key, target in json.loads(row["targets"]).items():
        question, chosen = sketch.questions[key], next((a for a in target if target[a] == 1), None)
        if question.is_amount:
            options = json.loads(row["questions"])[key].get("criteria")
            assert options is None or len(set(map(question.read, options.values()))) == 4
            found[key] = chosen and question.read(options[chosen] if options else chosen)
            continue
        ids = {"true": "yes", "false": "no"} | {str(n): label for n, label in enumerate(question.labels)}
        found[key] = ids.get(chosen, chosen)
    return found


def has_decisive_facts(sketch):
    """Without them there are no pairs, and the search for some is long."""
    random, guards = Random(0), " ".join(written(fact.guard) for fact in sketch.facts if fact.guard)
    decisive = {
        str(point)
        for point in filter(sketch.allows, (sketch.point(random) for _ in range(20)))
        for fact in sketch.facts
        for other in filter(sketch.allows, sketch.completions(point, [fact.name]))
        if fact.name not in guards and fact.default is None and sketch.answers(other) != sketch.answers(point)
    }
    return len(decisive) >= 3


@pytest.mark.slow
@settings(max_examples=9)
@given(specs() | specs(wide=True, linear=True) | list_specs(), st.booleans())
def test_gold_follows_from_the_state_shown(sketch, is_open):
    for row in compiled(sketch.text, open=is_open):
        point, absent = shown_point(sketch, row)
        assert gold(sketch, row) == sketch.answers(point)
        assert absent == [f.name for f in sketch.facts if f.guard and not sketch.value(f.guard, point)]


@pytest.mark.slow
@settings(max_examples=7)
@given(specs() | list_specs())
def test_brute_force_decides_no_missing_row_and_every_control_row(sketch):
    assume(has_decisive_facts(sketch))
    rows = [row for row in compiled("missing 3\n" + sketch.text, controls=True) if row["variant"]]
    assert {"complete", "missing"} <= {row["variant"] for row in rows}
    for row in rows:
        point, absent = shown_point(sketch, row)
        absent = [
            n for n in absent if sketch.names[n].role == "fact" or sketch.value(sketch.names[n].guard, point)
        ]
        answers = [sketch.answers(other) for other in sketch.completions(point, absent)]
        possible = {key: {each[key] for each in answers} for key in sketch.questions}
        assert gold(sketch, row) == {key: min(a) if len(a) == 1 else None for key, a in possible.items()}
        for key, asked in json.loads(row["questions"]).items():
            if sketch.questions[key].is_amount and len(possible[key]) > 1:  # the options must not decide it
                assert (
                    len(possible[key] & set(map(sketch.questions[key].read, asked["criteria"].values()))) > 1
                )
        assert (None in gold(sketch, row).values()) == (row["variant"] == "missing")

"""`decide` and `compile --records` on random specs and random records, against brute force."""

import json
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings

import jevc
from jevc.dataset.pipeline import Options, compile_records
from jevc.dataset.spec import Spec, checked
from jevc.formats.records.read import from_mappings
from jevc.syntax.source import Source
from tests.naive import exact, written
from tests.naive_calendar import KINDS
from tests.random_specs import policy_from, specs
from tests.semantics.test_compiled_gold import gold

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def some_records(sketch, random, count):
    """Some facts are unknown, and some are outside their range or between its steps."""
    records = []
    for _ in range(count):
        point = sketch.point(random)
        record = {fact.name: point[fact.name] for fact in sketch.facts}
        fact = random.choice(sketch.facts)
        if fact.kind == "number" and abs(record[fact.name]) < 10**9 and random.random() < 0.4:
            record[fact.name] += random.choice(
                [-9, 1, 100, *[Decimal("0.125")] * fact.type.startswith("decimal")]
            )
        records.append(record | dict.fromkeys(random.sample(list(record), random.choice([0, 1, 1, 2, 2]))))
    return records


def brute_force(sketch, point):
    """The answers, and the facts of which another value alone can change one."""
    unknown = [name for name, value in point.items() if value is None]
    outcomes = [(other, sketch.answers(other)) for other in sketch.completions(point, unknown)]
    answers, needs = {}, set()
    for key in sketch.questions:
        possible = {each[key] for _, each in outcomes} - {None}
        answers[key] = min(possible) if len(possible) == 1 else None
        for fact in unknown:
            lines = defaultdict(set)
            for other, each in outcomes:
                lines[tuple(other[name] for name in unknown if name != fact)] |= {each[key]} - {None}
            needs |= {fact} if any(len(line) > 1 for line in lines.values()) else set()
    is_total = all(None not in each.values() for _, each in outcomes)
    return answers, [fact for fact in unknown if fact in needs], is_total


def settings_of(sketch, params):
    return {
        p.name: written(p.options[params[p.name]]) if p.options else params[p.name] for p in sketch.params
    }


@pytest.mark.slow
@settings(max_examples=20)
@given(specs() | specs(gaps=True))
def test_answers_needs_and_values(sketch):
    random = Random(0)
    drawn = sketch.point(random)
    params = {param.name: drawn[param.name] for param in sketch.params}
    records = some_records(sketch, random, 16)
    decided = jevc.decide(
        checked(Source("random.jev", sketch.text)), records, params=settings_of(sketch, params)
    )
    for record, result in zip(records, decided, strict=True):
        answers, needs, is_total = brute_force(sketch, params | record)
        given = {key: None if answer is None else exact(answer) for key, answer in result["answers"].items()}
        assert given == {key: {"yes": True, "no": False}.get(a, a) for key, a in answers.items()}
        if needs or is_total:
            assert result["needs"] == needs
        unknown = [name for name in record if record[name] is None]
        for name, value in result["values"].items():
            possible = {sketch.value(("name", name), p) for p in sketch.completions(params | record, unknown)}
            if value is not None:
                assert possible == {exact(value)}
            elif not unknown and not any(p.options for p in sketch.params):
                assert possible == {None}


@pytest.mark.slow
@settings(max_examples=8)
@given(specs() | specs(gaps=True))
def test_the_gold_of_own_records_follows_from_the_state_shown(sketch):
    random, policy = Random(0), policy_from(sketch.text)
    drawn = next(filter(sketch.allows, (sketch.point(random) for _ in range(50))), None)
    if drawn is None:
        return
    params = {param.name: drawn[param.name] for param in sketch.params}
    records = [{fact.name: drawn[fact.name] for fact in sketch.facts}, *some_records(sketch, random, 12)]
    read = partial(from_mappings, records, notify=lambda _note: None)
    run = compile_records(Spec(policy), read, Options(params=settings_of(sketch, params)))
    rows = [row for table in run.tables() for row in table.to_pylist()]
    assert rows[0]["id"] == "random-0000"
    assert len({row["state"] for row in rows}) == len(rows)
    for row in rows:
        record, state = records[int(row["id"][-4:])], json.loads(row["state"], parse_float=Fraction)
        shown = {
            fact.name: type(fact.values[0]).fromisoformat(value) if fact.kind in KINDS and value else value
            for fact in sketch.facts
            for value in [state.get(fact.name)]
        }
        assert all(exact(value) == exact(record[name]) for name, value in shown.items() if value is not None)
        assert gold(sketch, row) == brute_force(sketch, params | shown)[0]

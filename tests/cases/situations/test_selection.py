import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import count as forever
from itertools import pairwise

import pytest

from jevc.cases import sources
from jevc.errors import JevcError
from jevc.formats.items.schema import SCHEMA
from jevc.situation import Gold, Situation
from jevc.syntax.diagnostics import SpecError
from tests.cases.situations.compiled import items_of, run_of

TOY = 'world "toy"\nnoul big "Is {{ n }} big?"\n'
POOL = 'dataset "chessbench"\nnoul big "Is {{ n }} big?"\n'


def number(n, big, subtask=""):
    return Situation(
        facts={"n": n}, golds=(Gold(question="big", answer=big),), subtask=subtask, label=str(big)
    )


def lopsided(dice):
    """One situation in ten is a yes, and one subtask is twice as common as the others."""
    n = dice.integer(0, 99_999)
    return None if n % 7 == 0 else number(n, n >= 90_000, "aabc"[n % 4])


def asking(*golds):
    return lambda dice: Situation(facts={"n": dice.integer(0, 10**9)}, golds=golds)


def cases(items):
    return [item.meta.case for item in items]


@pytest.fixture
def pool(monkeypatch):
    return lambda situations: monkeypatch.setattr(sources, "read", lambda *_: situations)


def test_a_row(world):
    world(lambda dice: number(7, False, "small"))
    header = 'skill sums/size\nitems 1\nsource "toy:size"\nsplit "seen_game"\nlicense "MIT"\npick\n'
    (table,) = run_of(header + TOY).tables()
    (row,) = table.to_pylist()
    assert table.schema.names == SCHEMA.names and table.cast(SCHEMA).to_pylist() == [row]
    meta = json.loads(row.pop("meta"))
    assert list(meta) == ["version", "spec", "case"]
    assert meta["case"] == "520632df8d1d387d"  # stored in files, so it must never change
    assert row == {
        "id": "toy-size-0000",
        "category": "sums",
        "skill": "sums/size",
        "source": "toy:size:small",
        "split": "seen_game",
        "state": '{"n": 7}',
        "questions": '{"big": {"type": "noul", "instructions": "Is 7 big?"}}',
        "targets": '{"big": {"false": 1.0, "true": 0.0}}',
        "license": "MIT",
        "pick": True,
        "variant": None,
    }


def test_options_levels_and_lines(world):
    options = {"x": {"name": "{{ 1 + 1 }}"}, "none": {}}
    golds = (
        Gold(question="c", answer="x", options=options),
        Gold(question="s", answer=1, facts={"what": "tall"}),
    )
    world(lambda dice: Situation(facts={"who": "Zoë", "sizes": [1, True]}, golds=golds))
    (item,) = items_of(
        'world "toy"\nstate lines\nchoice c "Which?"\n each "{{ name }} for {{ who }}"\n none "Neither"\n'
        ' spare "Not offered"\nscore s "How {{ what }}?"\n levels "low", "high"\nnoul unasked "?"'
    )
    assert item.state == "who: Zoë\nsizes: [1, true]"
    assert item.plain_questions() == {
        "c": {
            "type": "choice",
            "instructions": "Which?",
            "criteria": {"x": "{{ 1 + 1 }} for Zoë", "none": "Neither"},
        },
        "s": {"type": "score", "instructions": "How tall?", "criteria": ["low", "high"]},
    }
    assert item.targets == {"c": {"x": 1, "none": 0}, "s": {"0": 0, "1": 1}}


@pytest.mark.parametrize("count", [1, 7, 100, 303])
def test_subtasks_and_labels_are_even_to_within_one(world, count):
    world(lopsided)
    items = items_of(TOY, count=count)
    by_subtask = Counter(item.source for item in items)
    assert len(items) == count and max(by_subtask.values()) - min(by_subtask.values()) <= 1
    for part in [items, *([item for item in items if item.source == source] for source in by_subtask)]:
        golds = Counter(item.gold("big") for item in part)
        assert abs(golds["true"] - golds["false"]) <= 1


def test_the_summary_counts_what_was_written(world):
    world(lopsided)
    run = run_of(TOY, count=60)
    sources = Counter(source for table in run.tables() for source in table["source"].to_pylist())
    assert sources == {"test:a": 20, "test:b": 20, "test:c": 20}
    (summary,) = run.summaries
    assert (summary.items, summary.cases, summary.answers) == (60, 60, {"big": Counter(yes=30, no=30)})


def test_row_order_does_not_tell_the_answer(world):
    world(lopsided)
    golds = [item.gold("big") for item in items_of(TOY, count=600)]
    for lag in range(1, 7):
        assert 240 < sum(a == b for a, b in zip(golds, golds[lag:], strict=False)) < 360


def test_large_sets_come_a_table_at_a_time_in_id_order(world, monkeypatch):
    monkeypatch.setattr("jevc.cases.situations.selection._AT_ONCE", 50)
    world(lopsided)
    run = run_of(TOY, count=100_000)
    tables = run.tables()
    ids = [id_ for _ in range(3) for id_ in next(tables)["id"].to_pylist()]
    assert run.summaries[0].items == 150
    assert ids[0] == "test-00000" and all(a < b for a, b in pairwise(ids))


def test_two_specs_over_one_world_share_situations_and_two_seeds_do_not(world):
    world(lopsided)
    first = cases(items_of(TOY, count=50))
    assert first == cases(
        items_of('source "other"\nstate "{{ n }}!"\n' + TOY.replace("big?", "large?"), count=50)
    )
    assert set(first).isdisjoint(cases(items_of(TOY, count=50, seed=1)))


def test_excluded_cases_are_passed_over(world, pool):
    world(lopsided)
    pool([number(n, n > 50) for n in range(100)])
    for spec in (TOY, POOL):
        used = set(cases(items_of(spec, count=40)))
        assert len(used | set(cases(items_of(spec, count=40, exclude=used)))) == 80


def test_options_and_rival_moves_are_shuffled(world):
    moves = [Gold(question="big", key=key, answer=key == "a") for key in "abd"]
    world(asking(*moves, Gold(question="c", answer="x")))
    spec = TOY + 'choice c "?"\n x "X"\n y "Y"\n'
    items = items_of("pick\n" + spec, count=400)
    assert all(70 < n < 130 for n in Counter(list(item.questions).index("a") for item in items).values())
    assert 160 < sum(item.questions["c"].kind.ids[0] == "x" for item in items) < 240
    assert {tuple(item.questions) for item in items_of(spec, count=20)} == {("a", "b", "d", "c")}


def test_a_label_that_runs_out_is_named(world):
    world(lambda dice: number(n := dice.integer(0, 29), n >= 27, "tiny"))
    message = r'only [67] of 10 items can be made: .*"toy".* subtask "tiny" with the label "True"'
    with pytest.raises(JevcError, match=message):
        items_of(TOY, count=10)
    assert len(items_of(TOY)) in (6, 7)  # nobody asked for a count


def test_situations_that_read_the_same_make_one_row(world):
    world(lambda dice: number(n := dice.integer(0, 999), n % 10 > 4))
    items = items_of('world "toy"\nstate "{{ n % 10 }}"\nnoul big "Big?"')
    assert sorted(item.state for item in items) == list("0123456789")


def test_text_that_does_not_fix_the_answer_is_an_error(world):
    world(lopsided)
    with pytest.raises(SpecError, match="read the same and have different answers"):
        items_of('world "toy"\nstate "A number."\nnoul big "Big?"')


def test_a_pool_is_used_as_evenly_as_it_allows(pool):
    pool([number(n, n < 5, "a") for n in range(100)] + [number(n, n < 150, "b") for n in range(100, 200)])
    run = run_of(POOL, count=40)
    (table,) = run.tables()
    assert Counter(table["source"].to_pylist()) == {"test:a": 20, "test:b": 20}
    assert run.summaries[0].answers["big"] == {"yes": 15, "no": 25}
    assert run.summaries[0].given_up == [
        'an even share for each situation of the subtask "a" with the label "True"'
    ]
    assert len(set(table["state"].to_pylist())) == 40


def test_a_pool_is_chosen_from_by_seed_and_not_by_its_order(pool):
    situations = [number(n, n % 2 == 0) for n in range(200)]
    pool(situations)
    first, other_seed = cases(items_of(POOL, count=20)), cases(items_of(POOL, count=20, seed=1))
    pool(situations[::-1])
    assert cases(items_of(POOL, count=20)) == first
    assert len(set(first) & set(other_seed)) < 10


def test_a_pool_that_is_too_small(pool):
    pool([number(n, n > 2) for n in range(10)] * 2)
    assert len(items_of(POOL)) == 10
    with pytest.raises(
        JevcError, match='only 10 of 11 items can be made: the dataset "chessbench" has no more'
    ):
        items_of(POOL, count=11)


@pytest.mark.parametrize("slip", ["{{ m }}", "{{ m + 1 }}", "{{ n.size }}", "{{ n // 0 }}"])
def test_a_fault_in_rendering_points_at_its_line_and_lists_the_facts(world, slip):
    world(lopsided)
    with pytest.raises(SpecError, match=r"(?s)test\.jev:6:.*the facts here are n$"):
        items_of(TOY + 'state """\n  m is {{ n }}\n\n  ' + slip + '\n  The end.\n  """')


LABELS = forever()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda dice: None, "drew no situation in 10,000 tries"),
        (lambda dice: {"n": 1}, "returned dict, not a Situation"),
        (lambda dice: 1 / 0, r"failed at .*test_selection\.py:\d+: ZeroDivisionError"),
        (lambda dice: number({1, 2}, True), "a fact is of type set"),
        (lambda dice: replace(number(1, True), label=str(next(LABELS))), "too many to balance"),
        (asking(), "without a question"),
        (asking(Gold(question="bog", answer=True)), "asks `bog`, and this spec has no question"),
        (asking(*[Gold(question="big", answer=True)] * 2), 'asks "big" twice'),
        (asking(Gold(question="big", answer="no")), "answers 'no', which is no answer to this noul"),
        (asking(Gold(question="s", answer=True)), "no answer to this score"),
        (asking(Gold(question="s", answer=2)), "it takes 0, 1"),
        (asking(Gold(question="c", answer="z")), "no answer to this choice"),
        (asking(Gold(question="c", answer="x", options={"x": {}})), "fewer than two options"),
        (asking(Gold(question="c", answer="x", options={"x": {}, "z": {}})), '"z", which has no words'),
        (asking(Gold(question="c", answer=1, options={1: {}, 2: {}})), "ids are not strings"),
    ],
)
def test_a_faulty_world_gets_a_clear_error(world, draw, message):
    world(draw)
    with pytest.raises(JevcError, match=message):
        items_of(TOY + 'choice c "?"\n x "X"\n y "Y"\nscore s "?"\n levels "low", "high"')


def test_worlds_draw_the_same_under_any_hash_seed():
    script = (
        "from jevc import chance\nfrom jevc.cases import worlds\n"
        "for name in worlds.BUILT_IN:\n"
        "    draw = worlds.load(name)\n"
        "    print(chance.digest([draw(chance.Dice(n)) for n in range(30)]))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second and first.strip()

"""`jevc compile SPEC --records FILE`."""

import gc
import json
from functools import partial

import pytest

from jevc import load_items
from jevc.dataset.pipeline import Options, compile_records
from jevc.dataset.spec import checked
from jevc.formats.records import batch
from jevc.formats.records.read import from_mappings
from jevc.syntax.source import Source

FACTS = """
fact customer: person
fact shop: one of "north", "south"
fact days: int 0..60
fact faulty: bool
fact price: decimal 1.00..900.00 when faulty
"""
RULE = 'noul q "Refund?"\n    yes if days <= 30 or (faulty and price > 100)\n    no otherwise\n'
YES, NO = {"false": 0.0, "true": 1.0}, {"false": 1.0, "true": 0.0}


@pytest.fixture
def compiled(jevc, tmp_path):
    def run(spec, records, *flags):
        (tmp_path / "own.jev").write_text(spec)
        (tmp_path / "records.csv").write_text(records)
        output = tmp_path / "own.parquet"
        done = jevc(
            "compile", tmp_path / "own.jev", "--records", tmp_path / "records.csv", "-o", output, *flags
        )
        done.items = {item.id: item for item in load_items(output)} if output.exists() else None
        done.said = " ".join((done.out + done.err).split())
        return done

    return run


def test_gold_states_ids_and_duplicates(compiled):
    rows = [
        "Ana,east,30,no,5",
        "Bo,north,99,yes,100.005",
        "Ana,east,30,no,7",
        "Cy,north,,no,",
        ",north,31,no,",
    ]
    done = compiled(FACTS + RULE, "\n".join(["customer,shop,days,faulty,price", *rows]))
    assert {id_: (json.loads(item.state), item.targets["q"]) for id_, item in done.items.items()} == {
        "own-0000": ({"customer": "Ana", "shop": "east", "days": 30, "faulty": False}, YES),
        "own-0001": ({"customer": "Bo", "shop": "north", "days": 99, "faulty": True, "price": 100.005}, YES),
        "own-0003": ({"customer": "Cy", "shop": "north", "faulty": False}, {}),
        "own-0004": ({"shop": "north", "days": 31, "faulty": False}, NO),
    }
    assert "left out 1 that repeat an earlier one (row 4)" in done.said


def test_a_row_without_a_distractor_or_a_guarded_fact_still_exposes_misreadings(compiled):
    (item,) = compiled(FACTS + RULE, "days,faulty\n30,no\n").items.values()
    assert json.loads(item.state) == {"days": 30, "faulty": False}
    assert item.meta.misread["q"]


def test_a_fact_that_only_an_assumption_reads_may_hold_any_text(compiled):
    done = compiled(FACTS + 'assume shop = "north" or days > 3\n' + RULE, "shop,days,faulty\neast,1,no\n")
    assert done.items["own-0000"].targets == {"q": YES}


def test_no_gold_rests_on_a_value_that_a_guard_hides(compiled):
    spec = 'fact x: int 0..9\nfact y: bool when x <= 9\nnoul q "Q?"\n    yes if y\n    no otherwise'
    (item,) = compiled(spec, "x,y\n10,yes\n").items.values()
    assert (item.state, item.targets) == ('{"x": 10}', {"q": {}})


def test_records_that_would_make_unfair_items_are_left_out(compiled):
    rule = 'noul q "Refund?"\n    yes if days <= 30 or (faulty and price >= 1)\n    no otherwise'
    done = compiled(FACTS + rule, "days,faulty,price\n40,yes,\n3,,\n40,no,\n")
    assert list(done.items) == ["own-0002"]
    assert "left out 1 that only the ranges decide, which a reader does not know (row 2)" in done.said
    assert "left out 1 that lack a fact which a `when` reads (row 3)" in done.said


def test_templates_print_the_user_s_text_as_it_is(compiled):
    state = 'state """{{ customer }}: {{ days }} days{% if faulty %}, faulty, ${{ price }}{% endif %}"""\n'
    done = compiled(
        state + FACTS + RULE, "customer,days,faulty,price\n{{ 1 + 1 }},3,no,\nBo,40,yes,19.90\n,3,no,\n"
    )
    assert [item.state for item in done.items.values()] == [
        "{{ 1 + 1 }}: 3 days",
        "Bo: 40 days, faulty, $19.90",
    ]
    assert "left out 1 that lack a fact which a template prints (row 4)" in done.said


def test_params_are_drawn_for_each_record_unless_they_are_set(compiled):
    spec = "param limit: int 10..50\nfact days: int 0..60\n" + RULE.replace(
        "30 or (faulty and price > 100)", "limit"
    )
    records = "days\n" + "\n".join(map(str, range(20, 40)))
    for flags, count in (((), range(5, 21)), (("--set", "limit=25"), [1])):
        items = compiled(spec, records, *flags).items.values()
        assert len({item.meta.params["limit"] for item in items}) in count
        for item in items:
            limit = item.meta.params["limit"]
            assert f" {limit}" in item.questions["q"].instructions
            assert item.targets["q"] == (YES if json.loads(item.state)["days"] <= limit else NO)


def test_records_that_give_no_item_are_an_error(compiled):
    done = compiled(FACTS + RULE, "days\n3\n")
    assert (done.status, done.items) == (1, None)
    assert "the records give no item; left out 1 that lack a fact which a `when` reads" in done.said


def test_a_distractor_is_spelled_as_in_the_spec_where_it_matches(compiled, jevc, tmp_path):
    done = compiled(FACTS + RULE, "shop,days,faulty\nNORTH,1,no\n South ,2,no\nFar East,3,no\n")
    assert [json.loads(item.state)["shop"] for item in done.items.values()] == ["north", "south", "Far East"]
    assert jevc("verify", tmp_path / "own.parquet").status == 0


def test_records_are_not_all_held_in_memory(monkeypatch):
    monkeypatch.setattr(batch, "ROWS", 2)
    spec = checked(Source("s.jev", 'fact n: int 0..99\nnoul q "Large?"\n    yes if n > 5\n    no otherwise'))

    def held():
        gc.collect()
        return sum(type(each) is batch.Records for each in gc.get_objects())

    before, read = held(), partial(from_mappings, [{"n": n} for n in range(20)], notify=print)
    tables = compile_records(spec, read, Options()).tables()
    first = next(tables)
    assert held() - before <= 2  # of ten
    assert first.num_rows + sum(map(len, tables)) == 20

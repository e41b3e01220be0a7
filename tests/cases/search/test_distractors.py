"""Facts that the drawn rule does not read say nothing about the answer, whatever else reads them."""

from collections import Counter

from tests.compiling import compiled


def dependence(rows, fact):
    """Chi-squared of the fact against the gold, in standard deviations above what chance gives."""
    cells = Counter((row.record[fact], row.gold) for row in rows)
    values, golds = Counter(row.record[fact] for row in rows), Counter(row.gold for row in rows)
    expected = {(v, g): values[v] * golds[g] / len(rows) for v in values for g in golds}
    freedom = (len(values) - 1) * (len(golds) - 1)
    return (sum((cells[cell] - e) ** 2 / e for cell, e in expected.items()) - freedom) / (2 * freedom) ** 0.5


def test_distractors_that_an_assumption_ties_to_each_other():
    spec = """
        fact x: int 0..99999999
        fact net, tax: int 0..50
        fact gross: int 0..100
        assume gross = net + tax
        noul q "Over?"
            yes if x > 50000000
            no otherwise
    """
    rows = compiled(spec, items=6_000).rows
    assert all(row.record["gross"] == row.record["net"] + row.record["tax"] for row in rows)
    assert max(dependence(rows, fact) for fact in ("net", "tax", "gross")) < 4


def test_a_fact_that_only_guards_what_another_pick_reads():
    spec = """
        fact kind: one of "a", "b", "c"
        fact x: int 0..99999 when kind = "a"
        fact y: int 0..99999
        param rule: pick kind = "a" and x > 500, y > 50000
        noul q "On?"
            yes if rule
            no otherwise
    """
    rows = [row for row in compiled(spec, items=4_000).rows if row.params["rule"] == "y > 50000"]
    assert dependence(rows, "kind") < 4

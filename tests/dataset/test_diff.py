import json
import re
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from jevc.dataset.diff import Comparison, described
from jevc.errors import JevcError
from jevc.ir.domains import Decimals
from jevc.semantics.queries import GaveUp
from jevc.semantics.solver import Solver
from jevc.semantics.versions.matching import _overlap
from tests.naive import Steps, spelled
from tests.random_specs import mutants, policy_from, random_spec

SHOP = """\
param window: int 10..30 step 10
param perk: pick member, price < 50
fact customer: person
fact days: int 0..90
fact price: decimal 1.00..500.00
fact state: one of "new", "used"
fact member: bool
choice decision "What now?"
    decline "Decline" if days > window
    refund "Refund" if state = "new" or (perk and price <= 100)
    credit "Credit" otherwise
"""
SECOND = 'noul fee "A fee?"\n    yes if member\n    no otherwise\n'


@pytest.fixture
def diff(jevc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(old, new, *options):
        (tmp_path / "old.jev").write_text(old)
        (tmp_path / "new.jev").write_text(new)
        return jevc("diff", "old.jev", "new.jev", *options)

    return run


def edited(text, *changes):
    for before, after in zip(changes[::2], changes[1::2], strict=True):
        assert before in text
        text = text.replace(before, after)
    return text


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        (("days > window", "not window >= days", "price <= 100", "price < 100.01"), ""),
        (("0..90", "0..365"), "fact `days` was 0..90 and is 0..365"),
        (("days: int 0..90", "days: decimal 0.0..90.0 step 2.5"), "fact `days` was"),
        (("10..30 step 10", "20..45 step 5"), "only the values that both have are compared"),
        (("int 10..30 step 10", "pick 30, 20, 7"), "only the values that both have are compared"),
        (("member, price < 50", "price<50, member"), ""),
        (("member, price < 50", "member, price < 50, days < 3"), "param `perk` gains days < 3"),
        (("member, price < 50", "member, price <= 49.99"), "`price <= 49.99` in place of `price < 50`"),
        (("customer: person", "customer: int 0..9\nfact shop: city"), "fact `shop` was added"),
        (("member: bool", "member: bool\nassume days < 80"), "the assumptions changed"),
        (("member: bool", "member: bool when days <= 30"), "fact `member` has another `when`"),
        (('"Credit"', '"Half in credit"'), "describes the answer credit in other words"),
        (("choice decision", "choice outcome"), "`decision` is taken to be `outcome`"),
    ],
)
def test_alike(diff, changes, note):
    run = diff(SHOP, edited(SHOP, *changes))
    assert run.status == 0
    assert "decide alike: proved" in run.out
    assert note in run.out


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            ("<= 100", "< 100"),
            ["price = 100.00", "decision: refund -> credit", "old  line 10", "new  line 11"],
        ),
        (("<= 100", "<= 120"), ["price = 120.00", "credit -> refund"]),
        (("price < 50", "price <= 50"), ["price = 50.00", "perk = price < 50 (old), price <= 50 (new)"]),
        (
            ('"new", "used"', '"new", "used", "torn"'),
            ['"torn" is not a value of state', "no answer -> credit"],
        ),
        (
            ("0..90", "-5..90", "days > window", "days > window or days < 0"),
            ["ranges or assumptions of old.jev"],
        ),
        (("0..90", "0..40", "days > window", "days > window and days <= 40"), ["assumptions of new.jev"]),
        (
            (
                "days > window",
                "days > window and days < 80",
                "member: bool",
                "member: bool\nassume days < 80",
            ),
            ["days = 80"],
        ),
        (
            ("days: int", "days: decimal", "0..90", "0.0..90.0", "> window", ">= window + 1"),
            ["assumptions of old.jev"],
        ),
        (("10..30 step 10", "15..25 step 10"), ["keeps none of its values", "(old)"]),
        (("param window: int 10..30 step 10\n", "", "> window", "> 30"), ["param `window` was removed"]),
        (("member: bool", "member: bool\nfact sale: bool", "> window", "> window or sale"), ["sale = true"]),
        (("credit ", "voucher "), ["gains voucher and loses credit", "credit -> voucher"]),
        (
            ("0..90", "0..90\nassume days > 5", "otherwise", "if days > 5"),
            ["credit -> no answer", "no arm holds"],
        ),
    ],
)
def test_different(diff, changes, words):
    run = diff(SHOP, edited(SHOP, *changes))
    assert run.status == 1
    assert "decide differently" in run.out
    assert all(word in run.out for word in words), run.out


def test_a_question_that_one_lacks_is_never_alike(diff):
    for run in diff(SHOP, SHOP + SECOND), diff(SHOP + SECOND, SHOP):
        assert run.status == 1
        assert "ask different questions. They decide `decision` alike." in run.out


def test_set_fixes_a_param_that_one_lacks(diff):
    new = edited(SHOP, "param window: int 10..30 step 10\n", "", "> window", "> 30")
    assert diff(SHOP, new, "--set", "window=30").status == 0
    assert diff(SHOP, new, "--set", "window=20").status == 1
    assert "did you mean `window`" in diff(SHOP, new, "--set", "windo=20").err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            SHOP,
            edited(SHOP, "member: bool", "member: int 0..1", "pick member", "pick member = 1"),
            "no record fits both",
        ),
        (SHOP + "assume window < 20\n", SHOP + "assume window > 20\n", "no values of the params"),
    ],
)
def test_nothing_in_common_is_not_alike(diff, old, new, words):
    run = diff(old, new)
    assert (run.status, run.out) == (1, "")
    assert words in run.err


def test_a_solver_that_gives_up_proves_nothing(diff, monkeypatch):
    def give_up(*_):
        raise GaveUp

    old = edited(SHOP, "price <= 100", "price * days * days <= 1000")
    monkeypatch.setattr(Solver, "example", lambda self, *_: give_up())
    run = diff(old, edited(old, "price * days", "days * price"))
    assert (run.status, run.out) == (1, "")
    assert "cannot tell" in run.err
    assert "credit -> refund" in diff(old, edited(old, "1000", "1500")).out


def test_examples_are_varied_and_repeatable(diff):
    new = edited(SHOP, "days > window", "days >= window", "<= 100", "<= 150")
    out = diff(SHOP, new).out
    assert set(re.findall(r"decision: (.*)", out)) == {
        "refund -> decline",
        "credit -> decline",
        "credit -> refund",
    }
    assert out == diff(SHOP, new).out
    assert diff(SHOP, new, "--limit", 1).out.count("Record") == 1


def test_items_differ_and_are_verified(diff, jevc, tmp_path):
    new = edited(SHOP, "<= 100", "< 100")  # too rare to sample
    assert diff(SHOP, new, "-o", "items.jsonl", "--items", 8).status == 1
    rows = [json.loads(line) for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert len({row["state"] for row in rows}) == 8
    assert {(json.loads(r["state"])["price"], r["targets"]["decision"]["credit"]) for r in rows} == {(100, 1)}
    assert jevc("verify", "items.jsonl").out.split() == ["verified", "8", "rows"]
    assert "was not written" in diff(SHOP, SHOP, "-o", "none.jsonl").err
    assert not (tmp_path / "none.jsonl").exists()
    assert diff(SHOP, new, "-o", "new.jev").status == 2


def test_a_ratio_exactly_on_its_limit(diff):
    facts = "fact debt: decimal 0.00..9000.00\nfact income: decimal 100.00..20000.00\n"
    old = facts + 'noul ok "Is it sound?"\n    no if debt / income > 0.43\n    yes otherwise\n'
    out = diff(old, edited(old, ">", ">=")).out
    records = re.findall(r"debt = (.*)\n  income = (.*)", out)
    assert [Fraction(debt) / Fraction(income) for debt, income in records] == [Fraction("0.43")] * 3


def test_ranges_overlap_where_they_share_a_value():
    ranges = [
        Decimals(Fraction(low, 10), Fraction(step, 10), size, 1)
        for low, step, size in product([-3, 0, 4, 25], [1, 4, 6, 15], [1, 3, 6])
    ]
    for a, b in product(ranges, ranges):
        assert _overlap(a, b) == bool(set(map(a.number, range(a.size))) & set(map(b.number, range(b.size))))


def reranged(sketch, random):
    """The first fact, a number, with its range moved or its step doubled."""
    fact = sketch.facts[0]
    low, step, size = fact.values.low, fact.values.step, fact.values.size
    steps = Steps(
        fact.values[random.randint(0, 1)] if random.random() < 0.5 else low,
        step * random.randint(1, 2),
        size + 1,
    )
    kind = f"{fact.type.split()[0]} {spelled(steps[0])}..{spelled(steps[size])} step {spelled(steps.step)}"
    return replace(sketch, names={**sketch.names, fact.name: replace(fact, type=kind, values=steps)})


def differs_by_brute_force(old, new):
    def draw_is_allowed(sketch, point):
        facts = {fact.name for fact in sketch.facts}
        return all(sketch.value(a, point) for a in sketch.assumptions if not facts & read(sketch, a))

    return any(
        host.allows(point) and draw_is_allowed(guest, point) and old.answers(point) != new.answers(point)
        for host, guest in ((old, new), (new, old))
        for point in host.completions({}, list(host.names))
    )


def read(sketch, tree):
    if tree[0] != "name":
        return set().union(*(read(sketch, part) for part in tree[1:] if isinstance(part, tuple)))
    parts = [sketch.lets[tree[1]].body] if tree[1] in sketch.lets else sketch.names[tree[1]].options
    return {tree[1]}.union(*(read(sketch, part) for part in parts))


def check_against_brute_force(seed):
    """Returns the verdict, or None if the seed gives no small, valid pair."""
    random = Random(seed)
    old = random_spec(random, linear=seed % 4 > 0, gaps=seed % 2 == 0, depth=1)
    if len(old.names) > 4:
        return None
    new = random.choice(list(mutants(old))) if seed % 3 else old
    new = new if seed % 3 == 1 else reranged(new, random)
    new = replace(new, assumptions=new.assumptions[1:]) if random.random() < 0.2 else new
    try:
        policies = policy_from(old.text), policy_from(new.text)
    except JevcError:
        return None
    examples = Comparison(*policies, {}, 2).examples
    assert bool(examples) == differs_by_brute_force(old, new), (old, new)
    for search, record in examples:
        point = {
            v.name: record.point(0)[v.name] if old.names[v.name].options else record.value(v, 0)
            for v in search.joint.policy.variables
            if v.name in old.names
        }
        for key, before, after in described(search.joint, record).outcomes:
            question = old.questions[key]
            told = [
                side.answer and (question.read if question.is_amount else str)(side.answer)
                for side in (before, after)
            ]
            assert tuple(told) == (old.answers(point)[key], new.answers(point)[key])
    return bool(examples)


@pytest.mark.slow
def test_against_brute_force():
    verdicts = [check_against_brute_force(seed) for seed in range(160)]
    assert min(verdicts.count(True), verdicts.count(False)) >= 5


FINES = """\
fact days: int 0..60
fact towed: bool
fact miles: int 1..9 when towed
let late = days > 28
let fine = first
    130 if late
    80 otherwise
let haul = miles * 2
noul bailiff "Send the bailiff?"
    yes if fine > 150 and not towed
    yes if towed and haul > 99
    no otherwise
"""


def test_a_record_shows_the_lets_that_differ(diff):
    run = diff(FINES, edited(FINES, "130 if", "160 if", "miles * 2", "miles * 3"), "--limit", "1")
    assert re.findall("  let .*", run.out) == ["  let fine: 130 -> 160"]


def test_alike_is_about_the_answers(diff):
    run = diff(FINES, edited(FINES, "80 otherwise", "90 otherwise"))
    assert run.status == 0
    assert "That is about the answers" in run.out


DEFAULTS = """\
fact weight: int 1..40 default 10
fact kind: one of "letter", "parcel" default "letter"
fact extras: list 0..2
    fragile: bool default false
noul dear "Is it dear?"
    yes if weight > 20 or kind != "letter" or any(x.fragile for x in extras)
    no otherwise
"""


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (("default 10", "default 30"), "weight"),
        (('"parcel" default "letter"', '"parcel", "crate" default "crate"'), "kind"),
        (("default false", "default true"), "extras[1].fragile"),
    ],
)
def test_another_default_decides_a_record_that_leaves_the_fact_out(diff, change, name):
    run = diff(DEFAULTS, edited(DEFAULTS, *change), "--limit", "1")
    assert run.status == 1
    assert f"  {name} is left out\n" in run.out
    assert "dear: no -> yes" in run.out


def test_items_leave_out_the_fact_whose_default_changed(diff, tmp_path):
    diff(DEFAULTS, edited(DEFAULTS, "default 10", "default 30"), "-o", "items.jsonl")
    states = [json.loads(line)["state"] for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert states
    assert not any("weight" in state for state in states)


def test_another_default_may_change_no_answer(diff):
    run = diff(DEFAULTS, edited(DEFAULTS, "default 10", "default 20"))
    assert run.status == 0
    assert "fact `weight` had the `default` 10, and has 20" in run.out

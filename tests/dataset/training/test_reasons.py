"""Worked reasons, judged by the naive interpreter, and again from their text alone."""

import json
import re
import shutil
from collections import Counter, defaultdict
from datetime import date, datetime, time
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from random import Random

import pytest

import jevc as package
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.stored import as_ordinary, edit_of, edited
from jevc.dataset.show.finder import ItemFinder
from jevc.dataset.stored import CaseReader, batch_for
from jevc.dataset.training.derivation import Derivation
from jevc.dataset.training.formulas import Figure
from jevc.ir.kinds import Kind
from jevc.semantics.values import Values
from tests.naive import COMPARISONS, STRICT, exact, interpret
from tests.random_lists import random_list_spec
from tests.random_specs import random_spec

ROOT = Path(__file__).parents[3]
LUGGAGE, PARCEL = (ROOT / "tests/released" / name for name in ("luggage.jev", "parcel.jev"))
TRUTHS = {"met": True, "not met": False, "It applies.": True, "It does not apply.": False}
TRUTHS |= {"true": True, "false": False}
OPEN = ("unknown", "not given", "It may apply.")
SIGNS = {"less than": "<", "at most": "<=", "more than": ">", "at least": ">=", "other than": "!="}
SIGNS |= {"before": "<", "no later than": "<=", "after": ">", "no earlier than": ">="}
AMOUNT = r"-?\d[-\d.:T]*"
NEED = rf"needs (?:({'|'.join(SIGNS)}) )?(?:.*(?: is | = ))?({AMOUNT})"
TEST = re.compile(rf"(?:^| is | = )({AMOUNT}); {NEED}: (met|not met)\.$")
FORMULA = r"(?:[-+*/(), .\d]|min|max|abs|floor|ceil|round|clamp|mod|power)+"
SUM = re.compile(rf"(?:^| is |needs (?:[a-z]+ )*)({FORMULA}) = (-?[\d.]*\d)")
STATEMENT = re.compile(r"^ *(.+?) is (?:[^;\n]* = )?([^;\n]+?)(?:\.$|; needs )", re.MULTILINE)


def read(text):
    if re.fullmatch(r"-?[\d.]+", text):
        return Fraction(text)
    return exact((datetime if "T" in text else time if ":" in text else date).fromisoformat(text))


def check_figure(figure, value, labels):
    if figure.node.kind is Kind.BOOL:
        assert TRUTHS[figure.text] == value
    elif figure.node.kind is Kind.SYMBOL:
        assert figure.text in (value, labels.get(value))
    elif figure.text.endswith("..."):
        assert 0 < abs(value) - abs(read(figure.text[:-3])) < Fraction(1, 10**6)
        assert figure.text.startswith("-") == (value < 0) or abs(value) < Fraction(1, 10**6)
    else:
        assert read(figure.text) == value


def check_text(line, counts):
    """Without the policy: the verdict follows from the two values beside it, and a sum adds up."""
    if "..." in line:
        return
    if test := TEST.search(line):
        left, words, right, verdict = test.groups()
        assert COMPARISONS[SIGNS.get(words, "=")](read(left), read(right)) == TRUTHS[verdict], line
        counts["comparisons"] += 1
    for formula, result in SUM.findall(re.sub(r"\d+-\d\d-\d\d", "DATE", line)):
        code = re.sub(r"[\d.]+", r"Fraction('\g<0>')", formula)
        functions = STRICT | {"Fraction": Fraction, "min": lambda *x: min(x), "max": lambda *x: max(x)}
        assert eval(code, functions) == read(result), line
        counts["sums"] += 1


def check_names(reply):
    values = {}
    for name, value in STATEMENT.findall(reply):
        assert values.setdefault(name, value) == value, reply


def check_items(jevc, path, counts):
    run = jevc("export", path, "--to", "sft", "--reasons", "-o", path.with_name("sft.jsonl"))
    assert run.status == 0, run.err
    rows = map(json.loads, path.with_name("sft.jsonl").read_text().splitlines())
    replies = {row["id"]: row["completion"][0]["content"] for row in rows}
    items, clauses, by_policy = package.load_items(path), cache(Clauses), defaultdict(list)
    finder = ItemFinder(items, "items")
    for item in items:
        policy, _ = finder.policy_of(item)
        by_policy[edited(clauses(policy), edit) if (edit := edit_of(item)) else policy].append(item)
    for policy, own in by_policy.items():
        reader = CaseReader(policy)
        cases = [reader.read(as_ordinary(item, policy)) for item in own]
        values = Values(policy, batch_for(policy, cases))
        for row, (item, case) in enumerate(zip(own, cases, strict=True)):
            check_item(item, case, values.at(row), replies, counts)


def check_item(item, case, values, replies, counts):
    policy, random = values.policy, Random(item.id)
    # What is said must hold whatever the facts that are lacking.
    places = {name.name: random.randrange(name.domain.size) for name in (*policy.facts, *policy.params)}
    places |= {f.name: f.domain.index_of(case.facts[f.name]) for f in policy.facts if f.name in case.facts}
    naive = cache(partial(interpret, places=places | case.params))
    for question in (q for q in policy.questions if item.gold(q.key)):
        lines = Derivation(values, question, case.left_out).lines(question.table)
        reply = replies[f"{item.id}/{question.key}"]
        assert reply.split("\n")[:-2] == list(map(str, lines))
        check_names(reply)
        labels = {answer.symbol: answer.label for answer in question.kind.answers}
        for line in lines:
            check_text(str(line).strip(), counts)
            for figure in (w for w in line.words if isinstance(w, Figure) and w.text not in OPEN):
                check_figure(figure, naive(figure.node), labels)
                counts["figures"] += 1
        counts["rows"] += 1


def check_spec(jevc, spec, folder, counts, *options):
    run = jevc("compile", spec, *options, "-o", folder / "items.jsonl")
    if "cannot make" not in run.err:  # a random rule may have one answer only
        assert run.status == 0, run.err
        check_items(jevc, folder / "items.jsonl", counts)


def test_every_figure_is_the_naive_one(jevc, tmp_path):
    counts = Counter()
    check_spec(jevc, PARCEL, tmp_path, counts, "--items", 12, "--abstain", "--probes", "rule,noise")
    check_items(jevc, Path(shutil.copy(LUGGAGE.with_suffix(".jsonl"), tmp_path)), counts)
    assert min(counts[name] for name in ("rows", "figures", "comparisons", "sums")) >= 5


@pytest.mark.slow
def test_on_thousands_of_rows(jevc, tmp_path):
    counts = Counter()
    written = [*ROOT.glob("specs/*.jev"), *ROOT.glob("docs/examples/*.jev"), LUGGAGE, PARCEL]
    written.remove(ROOT / "docs/examples/airline.jev")  # the naive interpreter is slow on its sorted bags
    for number, spec in enumerate(sorted(written)):
        options = ["--items", 80, "--abstain"] if number % 2 else ["--items", 32, "--probes", "rule"]
        check_spec(jevc, spec, tmp_path, counts, *options)
    for clauses in (5, 20):
        folder = tmp_path / f"invented{clauses}"
        assert jevc("invent", "--count", 3, "--clauses", clauses, "-o", folder).status == 0
        check_spec(jevc, folder, tmp_path, counts, "--items", 12, "--probes", "rule")
    for seed in range(18):
        random = Random(seed)
        sketch = (
            random_list_spec(random)
            if seed % 3 == 0
            else random_spec(random, wide=seed % 3 == 1, linear=True)
        )
        (tmp_path / "random.jev").write_text(sketch.text)
        check_spec(jevc, tmp_path / "random.jev", tmp_path, counts, "--items", 24, *["--open"] * (seed % 2))
    assert counts["rows"] > 2000 and counts["comparisons"] > 3000 and counts["sums"] > 1000


def test_the_checks_see_a_wrong_verdict_and_a_wrong_sum():
    for line in ("age is 21; needs more than 21: met.", "a + b is 1 + 2 = 4; needs at least 3: met."):
        with pytest.raises(AssertionError):
            check_text(line, Counter())
    with pytest.raises(AssertionError):
        check_names("the sum over bags is 1 + 2 = 3.\n  the sum over bags is 0; needs at least 3: not met.")


def test_the_conditions_of_a_defined_term_stand_under_its_name(jevc, tmp_path):
    spec, items, out = (tmp_path / name for name in ("loan.jev", "items.jsonl", "sft.jsonl"))
    spec.write_text(
        'fact a: bool\nfact b: bool\nfact c: bool\nlet risky = a and b\n    says "it is risky"\n'
        'noul lend "Lend?"\n    no if risky or c\n    yes otherwise\n'
    )
    jevc("compile", spec, "--items", 4, "-o", items)
    jevc("export", items, "--to", "sft", "--reasons", "-o", out)
    reply = json.loads(out.read_text().splitlines()[0])["completion"][0]["content"]
    assert reply.startswith('Rule for no, if any of:\n  Rule for "it is risky", if all of:\n    a is ')


HIRE = """fact member: bool
fact start: date 2026-01-01..2026-01-31
fact goods: list 2..2
    kind: one of "tent", "bike"
    weight: int 5..40
let rate(g) = table by g.kind, member
    | | true | false |
    | "tent" | 12 | 15 |
    | "bike" | 20 | 24 |
let cost(g, n) = rate(g) * n
let hire = sum(cost(g, place) for g, place in goods by rate(g) descending)
let delivery = sum(place for g, place in goods by g.weight if g.weight > 25)
noul dear "Is it dear?"
    yes if hire + delivery > 50 and start + 1 day > 2026-01-05
    no otherwise
"""


def test_each_value_has_its_own_name_and_a_misread_table_reads_like_any_other(jevc, tmp_path):
    spec, items, out = (tmp_path / name for name in ("hire.jev", "items.jsonl", "dpo.jsonl"))
    spec.write_text(HIRE)
    jevc("compile", spec, "--items", 16, "-o", items)
    jevc("export", items, "--to", "dpo", "--reasons", "-o", out)
    rows = list(map(json.loads, out.read_text().splitlines()))
    chosen, rejected = ([row[side][0]["content"] for row in rows] for side in ("chosen", "rejected"))
    for reply in chosen + rejected:
        check_names(reply)
        assert not re.search("Rule for the rate|one of|1 days|3rd", reply)
    assert all("the sum over goods + the 2nd sum over goods is " in reply for reply in chosen)
    rates = [
        [re.findall(r"the rate for .*", reply) for reply in pair]
        for pair in zip(chosen, rejected, strict=True)
    ]
    assert any(misread and right != misread for right, misread in rates)

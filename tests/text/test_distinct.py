"""Policies that differ never get the same text."""

from collections import defaultdict
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings

from tests.random_specs import mutants, specs
from tests.semantics.points import places
from tests.text.texts import in_every_style, texts, unproved


def differ(one, other, records):
    answers = (
        (a, b)
        for record in records
        for a, b in zip(*(s.answers(record | params).values() for s, params in (one, other)), strict=True)
    )
    # A mutant may have a gap or a zero divisor, which the proofs would refuse.
    return any(a != b and None not in (a, b) for a, b in answers)


@pytest.mark.slow
@settings(max_examples=8)
@given(specs())
def test_one_slip_or_another_draw_changes_the_text_if_it_changes_an_answer(sketch):
    random = Random(0)
    records = list(sketch.completions({}, [fact.name for fact in sketch.facts]))
    points = [sketch.point(random) for _ in range(4)]
    draws = [{param.name: point[param.name] for param in sketch.params} for point in points]
    slipped = list(mutants(sketch))
    policies = [(sketch, draw) for draw in draws]
    policies += [(mutant, draws[0]) for mutant in random.sample(slipped, min(16, len(slipped)))]
    by_text = defaultdict(list)
    for number, (variant, params) in enumerate(policies):
        if policy := unproved(variant.text):
            for text in in_every_style(policy, places(sketch, params)):
                by_text[text].append(number)
    for one, other in {pair for alike in by_text.values() for pair in combinations(sorted(set(alike)), 2)}:
        assert not differ(policies[one], policies[other], records), policies[other]


SAME_WORDS = 'fact a: bool says "it is late"\nfact b: bool says "it is late"'
STATUS = 'fact s: one of "verified", "not verified", "pending"'
NUMBERS = "fact a: int 1..9\nfact b: int 1..9\nfact c: int 1..9"
FLAGS = "fact a: bool\nfact b: bool\nfact c: bool"


@pytest.mark.parametrize(
    ("facts", "conditions"),
    [
        (SAME_WORDS, ["a", "b", "not a", "not b"]),
        ('fact a: int 1..9 called "the fee"\nfact b: int 1..9 called "the fee"', ["a > 3", "b > 3"]),
        ('fact fee: int 1..9\nfact b: int 1..9 says "the fee is {}"', ["fee > 3", "b > 3"]),
        ("fact late_fee: int 1..9\nfact late__fee: int 1..9", ["late_fee > 3", "late__fee > 3"]),
        (STATUS, ['s != "verified"', 's = "not verified"']),
        ('fact s: one of "tea", "jam", "tea or jam"', ['s in ("tea", "jam")', 's = "tea or jam"']),
        (
            NUMBERS,
            [f"{x} > 2" for x in ("a - (b - c)", "a - b - c", "a / (b / c)", "a / b / c", "a / b * c")],
        ),
        (
            NUMBERS,
            [
                f"{x} > 2"
                for x in ("floor(a / b) + c", "floor(a / b + c)", "a / floor(b) + c", "-a + b", "-(a + b)")
            ],
        ),
        (
            FLAGS,
            [
                "(a and b) or c",
                "a and (b or c)",
                "(a unless b) or c",
                "a unless (b or c)",
                "not (a and b) or c",
            ],
        ),
        (FLAGS, ["(a unless b) unless c", "a unless (b unless c)", "not a unless b", "not (a unless b)"]),
    ],
)
def test_near_twins_read_differently(facts, conditions):
    worded = [texts(f'{facts}\nnoul q "Q?"\n    yes if {c}\n    no otherwise') for c in conditions]
    for in_one_style in zip(*worded, strict=True):
        assert len(set(in_one_style)) == len(conditions)

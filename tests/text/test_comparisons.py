"""Each comparison's words, pinned to its gold at the threshold and on both sides of it."""

import re
from datetime import date, timedelta

import pytest

import jevc
from jevc.dataset.spec import checked
from jevc.syntax.source import Source
from tests.text.texts import texts

# What a reader of English takes the words to say of a value below, on and above the limit.
BELOW, ON, ABOVE = (True, False, False), (False, True, False), (False, False, True)
UP_TO, FROM, OFF = (True, True, False), (False, True, True), (True, False, True)
MEANINGS = {
    BELOW: ["less than", "under", "below", "fewer than", "before", "earlier than"],
    UP_TO: ["at most", "no more than", "on or before", "no later than"],
    ABOVE: ["more than", "above", "after", "later than"],
    FROM: ["at least", "on or after", "no earlier than"],
    ON: ["exactly", "on", "equal to", "the same as"],
    OFF: ["not", "not equal to", "not the same as"],
}
MEANING = {words: truths for truths, all_words in MEANINGS.items() for words in all_words}

DAY = date(2026, 3, 1)
DAYS = [DAY + timedelta(shift) for shift in (-1, 0, 1)]
YEAR = "date 2026-01-01..2026-12-31"
WEIGHTS = [{"weight": weight, "cap": 20} for weight in (19, 20, 21)]
DATES = [{"arrival": day, "deadline": DAY} for day in DAYS]
# The declarations, the two sides, the clause with a hole for the words, and records around the limit.
SUBJECTS = {
    "noun": ("fact weight: int 0..50", "weight", "20", "the weight is (.+) 20", WEIGHTS),
    "clause": (
        'fact weight: int 0..50 says "it weighs {} kg"',
        "weight",
        "20",
        "it weighs (.+) 20 kg",
        WEIGHTS,
    ),
    "param": ("fact weight: int 0..50\nparam p: int 20..20", "weight", "p", "the weight is (.+) 20", WEIGHTS),
    "facts": ("fact weight, cap: int 0..50", "weight", "cap", "the weight is (.+) the cap", WEIGHTS),
    "money": (
        'fact price: decimal 0.00..9.00 unit "${}"',
        "price",
        "0.30",
        r"the price is (.+) \$0.30",
        [{"price": price} for price in (0.29, 0.3, 0.31)],
    ),
    "date": (f"fact arrival: {YEAR}", "arrival", str(DAY), f"the arrival is (.+) {DAY}", DATES),
    "date clause": (
        f'fact arrival: {YEAR} says "it came {{}}"',
        "arrival",
        str(DAY),
        f"it came (.+) {DAY}",
        DATES,
    ),
    "dates": (
        f"fact arrival, deadline: {YEAR}",
        "arrival",
        "deadline",
        "the arrival is (.+) the deadline",
        DATES,
    ),
    "count": (
        "fact a, b: bool",
        "count(a, b)",
        "1",
        "(?:If|if|when) (?:the number of these that hold is )?(.+) 1",
        [{"a": a, "b": b} for a, b in ((False, False), (True, False), (True, True))],
    ),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("subject", SUBJECTS)
def test_the_words_say_what_the_gold_does(subject):
    facts, left, right, clause, records = SUBJECTS[subject]
    conditions = [f"{left} {sign} {right}" for sign in ("<", "<=", ">", ">=", "=", "!=")]
    conditions += [f"not {condition}" for condition in conditions]
    if subject not in ("facts", "dates"):
        conditions += [f"{right} {sign} {left}" for sign in ("<", "<=", ">", ">=")]
    spec = facts + "".join(
        f'\nnoul q{number} "Q?"\n    yes if {condition}\n    no otherwise'
        for number, condition in enumerate(conditions)
    )
    params = {"p": 20} if subject == "param" else {}
    decided = jevc.decide(checked(Source("pinned.jev", spec)), records, params=params)
    gold = list(zip(*(result["answers"].values() for result in decided), strict=True))
    for text in texts(spec):
        rules = text.split("Q?")[:-1]
        assert [as_read(rule, clause) for rule in rules] == gold


def as_read(rule, clause):
    assert rule.index("the answer is no") > rule.lower().index("the answer is yes")
    truths = MEANING[re.search(clause, rule)[1]]
    return tuple(truth != ("it is not the case that" in rule) for truth in truths)

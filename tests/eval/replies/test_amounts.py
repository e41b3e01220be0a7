"""Numbers and dates, as models write them."""

import pytest

from jevc.eval.replies.amounts import recognizer_of
from jevc.eval.replies.reader import read_reply
from jevc.ir.answers import Date, Number


@pytest.mark.parametrize(
    ("reply", "amount"),
    [
        ("1245", "1245"),
        ("$1,245.00", "1245"),
        ("45 dollars.", "45"),
        ("3.5% of 500 is 17.5.\nAnswer: 17.50", "17.5"),
        ("**Answer:** €1,245.50", "1245.5"),
        ("Answer: -$5", "-5"),
        ("Answer: −5 points", "-5"),
        ("Answer: 0", "0"),
        ("Answer: 28%", "28"),
        ("Answer: 12kg", "12"),
        ("Answer: USD 30", "30"),
        (r"So the total is $\boxed{\$1{,}245}$", "1245"),
        ("Answer: 100 + 45 = 145", "145"),
        ("Answer: $145 (100 for the ticket, 45 for the bag)", "145"),
        ("The answer is $35 because the bag is heavy.", "35"),
        ("1. The first bag is 35.\n2. The second is 45.\n\nFinal answer:\n80", "80"),
        ("The fee is $17.50.", "17.5"),
        ('{"fee": 17.50}', "17.5"),
        ("<think>Answer: 3</think>Answer: 4", "4"),
        ("Answer: 30. Wait, the answer is 35.", "35"),
        ("Answer: 30 or 35", None),
        ("Answer: 30 dollars or 35 dollars", None),
        ("Answer: 30-35", None),
        ("Answer: 100 + 45", None),
        ("Answer: 1.245,50", None),
        ("Answer: 17,50", None),
        ("Answer: 1 245", None),
        ("Answer: 1.2 million", None),
        ("Answer: 3/4", None),
        ("Answer: 3 hours 20 minutes", None),
        ("The answer is 2 times the base fee.", None),
        ("If she is a member, the answer is 0.", None),
        ("It cannot be determined.", None),
    ],
)
def test_a_number(reply, amount):
    assert read_reply(reply, "fee", recognizer_of(Number.of(None))) == amount


@pytest.mark.parametrize(
    ("reply", "day"),
    [
        ("2026-03-02", "2026-03-02"),
        ("2026-01-31 + 30 days.\nAnswer: **2026-03-02**", "2026-03-02"),
        ("Answer: Monday, March 2nd, 2026", "2026-03-02"),
        ("The answer is 2 March 2026.", "2026-03-02"),
        ("Answer: 2026-03-02 (Monday)", "2026-03-02"),
        ("Answer: 03/02/2026", None),
        ("Answer: 2026-02-30", None),
        ("Answer: 2026-01-31 + 30 days", None),
        ("Answer: 2026-03-02 or 2026-03-03", None),
    ],
)
def test_a_date(reply, day):
    assert read_reply(reply, "due", recognizer_of(Date.of(None))) == day

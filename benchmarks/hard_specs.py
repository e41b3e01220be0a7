"""Two specs that are hard to compile: a long table, and a target too rare to sample."""

import random

RARE = """\
fact customer: person
fact a: int 0..1000000
fact b: int 0..1000000
fact c: int 0..1000000

noul hit "Do the figures match?"
    yes if a + b + c = 1000003 and a - b = 17
    no otherwise
"""


def long_table(arms: int = 200, facts: int = 30, answers: int = 10) -> str:
    """Each arm tests three facts and takes about one record in fifty, so late arms are rare."""
    rng = random.Random(0)
    numbers = facts * 2 // 3
    lines = [f"fact n{i}: int 0..100" for i in range(numbers)]
    lines += [f"fact b{i}: bool" for i in range(facts - numbers)]
    lines.append('choice route "Which queue takes this case?"')
    for arm in range(arms - 1):
        high, low = rng.sample(range(numbers), 2)
        flag = f"{rng.choice(['', 'not '])}b{rng.randrange(facts - numbers)}"
        test = f"n{high} >= {rng.randint(70, 90)} and n{low} < {rng.randint(10, 30)} and {flag}"
        lines.append(f'    q{arm % answers} "Queue {arm % answers}" if {test}')
    return "\n".join([*lines, "    q0 otherwise", ""])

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


def long_table(conditions: int) -> str:
    """200 arms over 30 facts. Each arm takes about one record in fifty, so late arms are rare."""
    rng, share = random.Random(0), round(100 * 0.02 ** (1 / conditions))
    lines = [f"fact n{number}: int 0..100" for number in range(30)]
    lines.append('choice route "Which queue takes this case?"')
    for arm in range(199):
        limits = ((fact, share + rng.randint(-10, 10)) for fact in rng.sample(range(30), conditions))
        tests = (rng.choice([f"n{fact} < {limit}", f"n{fact} > {100 - limit}"]) for fact, limit in limits)
        lines.append(f'    q{arm % 10} "Queue {arm % 10}" if {" and ".join(tests)}')
    return "\n".join([*lines, "    q0 otherwise", ""])

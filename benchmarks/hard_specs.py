"""Specs that are hard to compile: large ones of several shapes, and one with a target too rare to sample."""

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


def _conditions(count: int) -> tuple[list[str], list[str]]:
    """Facts, half of them bools and half whole numbers, and a condition on each."""
    rng = random.Random(0)
    facts = [f"fact f{n}: {'int 0..100' if n % 2 else 'bool'}" for n in range(count)]
    return facts, [f"f{n} > {rng.randint(20, 80)}" if n % 2 else f"f{n}" for n in range(count)]


def points(count: int) -> str:
    rng, (facts, tests) = random.Random(1), _conditions(count)
    worths = [rng.randint(1, 9) for _ in tests]
    lines = (f"    +{worth} if {test}" for worth, test in zip(worths, tests, strict=True))
    question = ['noul high "Is the risk high?"', f"    yes if risk >= {sum(worths) // 2}", "    no otherwise"]
    return "\n".join([*facts, "let risk = points", *lines, *question, ""])


def conjunction(count: int) -> str:
    facts, tests = _conditions(count)
    question = ['noul passes "Does it pass?"', f"    yes if {' and '.join(tests)}", "    no otherwise"]
    return "\n".join([*facts, *question, ""])


def arms(count: int) -> str:
    """As many facts as arms. Each arm takes one record in eight, so no sample reaches the late ones."""
    rng, (facts, tests) = random.Random(1), _conditions(count)
    lines = (f'    q{n % 10} "Queue {n % 10}" if {" and ".join(rng.sample(tests, 3))}' for n in range(count))
    return "\n".join([*facts, 'choice route "Which queue takes this case?"', *lines, "    q0 otherwise", ""])


def lookup(count: int) -> str:
    """A fee for each of so many codes, as a `first`."""
    rng, codes = random.Random(0), [f'"c{n}"' for n in range(count)]
    facts = [f"fact code: one of {', '.join(codes)}", "fact paid: int 0..1000"]
    rows = (f"    {rng.randint(10, 990)} if code = {code}" for code in codes)
    question = ['noul enough "Was enough paid?"', "    yes if paid >= fee", "    no otherwise"]
    return "\n".join([*facts, "let fee = first", *rows, *question, ""])


def two_lists(count: int) -> str:
    """Compares two `one of` facts, whose values are listed in different orders."""
    values = [f'"v{n}"' for n in range(count)]
    orders = {"origin": values, "destination": random.Random(0).sample(values, count)}
    facts = (f"fact {name}: one of {', '.join(order)}" for name, order in orders.items())
    question = ['noul local "Is the trip local?"', "    yes if origin = destination", "    no otherwise"]
    return "\n".join([*facts, "fact customer: person", *question, ""])


def basket(length: int) -> str:
    """A sum and a test over a list of up to so many elements."""
    return f"""\
fact lines: list 0..{length}
    price: int 1..100
    returned: bool

noul review "Does the order need a review?"
    yes if sum(line.price for line in lines if not line.returned) > {12 * length}
    yes if any(line.returned and line.price > 98 for line in lines)
    no otherwise
"""

"""Random valid specs over the whole language, each with its meaning.

A spec is grown as a tree of tuples, which gives both its text and, through tests.naive, its answers.
Neither way uses any of jevc. `specs()` is the Hypothesis strategy, and `random_spec(Random(7))` is one spec.
"""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

from hypothesis import strategies as st

from jevc.dataset.spec import checked, policy_of
from jevc.syntax.source import Source
from tests import naive_calendar, random_calendar, random_tables
from tests.naive import COMPARISONS, FALSE, TRUE, Let, Name, Question, Sketch, Steps, spelled

COLOURS = ("red", "green", "blue", "amber")
FACTS = ("age", "weight", "score", "items", "größe", "balance", "stock")
KINDS = (*("number", "number", "bool", "symbol", "date") * 2, "time", "datetime")
BIG = 10**22


def specs(**options):
    """`options` are those of `random_spec`."""
    return st.integers(0, 2**32).map(lambda seed: random_spec(Random(seed), **options))


def random_spec(random, *, wide=False, linear=False, gaps=False, depth=2):
    """A fact has at most five values, so that brute force can try them all, unless `wide`.

    With `linear`, no two facts are multiplied or divided, so the solver cannot give up. With `gaps`,
    only an assumption keeps some tables complete and some divisors from zero.
    """
    return _Grower(random, wide, linear, gaps, depth).spec()


def policy_from(text):
    return policy_of(checked(Source("random.jev", text)), "a test")


class _Grower:
    def __init__(self, random, wide, linear, gaps, depth):
        self.random, self.wide, self.linear, self.gaps, self.depth = random, wide, linear, gaps, depth
        self.sketch = Sketch()
        self.readable = {"bool": [], "number": [], "date": [], "time": [], "datetime": [], "symbol": []}
        self.guarded = []
        self.witness = {}  # a point that every assumption is made to allow

    def spec(self):
        random = self.random
        for number, name in enumerate(random.sample(FACTS, random.randint(2, 4))):
            self.fact(name, random.choice(KINDS) if number else "number")
        for number in range(random.randint(0, 2)):
            self.param(f"p{number}", random.choice(KINDS))
        for number in range(random.randint(0, 3)):
            random.choice([self.let, self.let, self.pick])(f"t{number}")
        for _ in range(random.choice([0, 0, 1, 2])):
            self.assume(self.lively())
        for number in range(random.choice([1, 1, 2])):
            self.question(f"q{number}")
        return self.sketch

    def often(self, share):
        return self.random.random() < share

    def declare(self, name):
        self.sketch.names[name.name] = name
        taken = [self.witness[rival] for rival in name.rivals]
        self.witness[name.name] = self.random.choice([v for v in name.some(self.random) if v not in taken])
        (self.guarded if name.guard else self.readable[name.kind]).append(("name", name.name))

    def type(self, kind):
        random = self.random
        if kind == "bool":
            return "bool", (False, True)
        if kind == "symbol":
            values = ("red", *random.sample(COLOURS[1:], random.randint(1, 3)))
            values = tuple(random.sample(values, len(values)))
            return "one of " + ", ".join(
                f'"{v}"' + f' as "{v} paint"' * self.often(0.3) for v in values
            ), values
        size = (
            random.choice([40, 1000, 10**6, 10**18])
            if self.wide and self.often(0.6)
            else random.randint(2, 5)
        )
        if kind in ("time", "datetime"):
            return random_calendar.time_type(random, kind, size)
        if kind == "date":
            step = random.choice([1, 1, 7])
            steps = Steps(date(2024, 2, random.randint(20, 29)), step, min(size, 1000))
            return f"date {steps[0]}..{steps[len(steps) - 1]}" + f" step {step}" * (step > 1), steps
        digits = random.choice([0, 0, 0, 1, 2])
        step = random.choice([1, 1, 1, 5, 25, 3 * 10**9, BIG if size < 10 else 7])
        low = random.choice([0, 0, 1, -2 * step, -7, 17, 2**63 - 2, -BIG])
        low, step = (Decimal(f"{n}E-{digits}") if digits else n for n in (low, step))
        steps = Steps(low, step, size)
        ends = f"{spelled(steps[0])}..{spelled(steps[size - 1])}"
        return f"{'decimal' if digits else 'int'} {ends} step {spelled(step)}", steps

    def wording(self, name, kind):
        if kind == "bool":
            says, denial = f'says "the {name} is fine"', f'else "the {name} is poor"'
            return self.random.choice([(), (says,), (says, denial), (f'called "the {name} test"',)])
        says = {"number": "comes to {} [point|points]", "symbol": "is painted {}"}.get(kind, "fell due {}")
        parts = [f'says "the {name} {says}"', f'called "the listed {name}"']
        if kind == "number":
            parts.append(self.random.choice(['unit "${}"', 'unit "{} kg"']))
        return tuple(part for part in parts if self.often(0.35))

    def fact(self, name, kind):
        guard = self.comparison(0) if self.sketch.names and self.often(0.2) else None
        self.declare(Name(name, "fact", kind, *self.type(kind), self.wording(name, kind), guard))

    def param(self, name, kind):
        self.declare(Name(name, "param", kind, *self.type(kind)))

    def pick(self, name):
        kind = self.random.choice(["bool", "bool", "number", "symbol"])
        is_plain = kind != "bool" and self.often(0.5)
        options = [self.of(kind, 0 if is_plain else 1) for _ in range(3)]
        if kind == "symbol":
            options = [("text", "red"), self.symbol()]
        if kind == "number" and is_plain:
            options = [("number", n) for n in self.random.sample([0, 1, 2, 14, -3], 3)]
        # 1 and 1.0 are one option.
        options = tuple(dict.fromkeys(options))
        names = [name, f"{name}b"][: 2 if len(options) > 2 and self.often(0.4) else 1]
        for place, each in enumerate(names):
            self.declare(
                Name(each, "param", kind, "pick", range(len(options)), (), None, options, (*names[:place],))
            )
        lets = [option[1] for option in options if option[0] == "name" and option[1] in self.sketch.lets]
        if lets and self.often(0.7):
            self.assume(("or", ("drawn", lets[0]), self.condition(0)))

    def let(self, name):
        random = self.random
        form, kind = random.choice(["plain", "points", "first", "table"]), random.choice(list(self.readable))
        if form == "points":
            arms = [
                (self.number(random.choice([0, 0, 1])), self.condition(1))
                for _ in range(random.randint(1, 3))
            ]
            kind, body = (
                "number",
                (
                    "points",
                    *(("arm", *arm) for arm in arms),
                    *[("arm", self.number(0), TRUE)] * self.often(0.2),
                ),
            )
        elif form == "table":
            body = random_tables.table(self, kind)
        elif form == "first":
            values = [self.of(kind, 1) for _ in range(random.randint(2, 3))]
            body = self.table(
                [("text", "red"), ("text", "blue"), *values[2:]] if kind == "symbol" else values
            )
        else:
            body = self.of(kind, self.depth)
        self.sketch.lets[name] = Let(name, kind, body, self.wording(name, kind))
        self.readable[kind] += [("name", name)] * 2

    def assume(self, condition):
        """Returns what was assumed: the condition, or its opposite."""
        holds = self.sketch.value(condition, self.witness)
        self.sketch.assumptions.append(condition if holds else ("not", condition))
        return self.sketch.assumptions[-1]

    def lively(self):
        """A condition that goes both ways, if a few tries find one."""
        for _ in range(5):
            condition = self.condition(self.depth)
            points = (self.sketch.point(self.random) for _ in range(6))
            if {True, False} <= {self.sketch.value(condition, point) for point in points}:
                break
        return condition

    def table(self, values):
        conditions = [self.lively() for _ in values[1:]]
        last = TRUE
        if self.gaps and self.often(0.5):
            last = self.assume(self.comparison(0))
        elif self.often(0.2):
            last = ("not", conditions[0])
        return ("first", *(("arm", *arm) for arm in zip(values, [*conditions, last], strict=True)))

    def question(self, key):
        kind = self.random.choice(["noul", "choice", "score", "number", "date"])
        if kind in ("number", "date"):
            self.sketch.questions[key] = Question(key, kind, self.amounts(kind))
            return
        labels = ["yes", "no"] if kind == "noul" else ["low", "mid", "high"][: self.random.randint(2, 3)]
        labels = self.random.sample(labels, len(labels)) + [self.random.choice(labels)] * self.often(0.3)
        self.sketch.questions[key] = Question(key, kind, self.table([("text", label) for label in labels]))

    def amounts(self, kind):
        """The first arm's value varies, and a number's decimals end."""
        counted = ("count", self.limit(self.readable["number"][0], "number"))
        if kind == "date":
            values = [("+", self.date(1), counted), self.date(1), self.date(0)]
        else:
            rounded = ("round", self.number(self.depth), ("number", self.random.choice([0, 2])))
            values = [("+", rounded, counted), self.constant(), self.readable["number"][0]]
        count = self.random.randint(1, 3)
        return self.table(values[:count]) if count > 1 else ("first", ("arm", values[0], TRUE))

    def of(self, kind, depth):
        if kind == "symbol":
            return self.symbol()
        if kind in ("time", "datetime"):
            return random_calendar.moment(self, kind, depth)
        return {"bool": self.condition, "number": self.number, "date": self.date}[kind](depth)

    def symbol(self):
        """Every symbol can be "red", so any two can be compared."""
        return self.random.choice(self.readable["symbol"] or [("text", "red")])

    def condition(self, depth):
        random = self.random
        if depth and self.often(0.6):
            form = random.choice(["and", "and", "or", "or", "not", "unless", "unless", "=", "!="])
            count = 1 if form == "not" else random.choice([2, 2, 3]) if form in ("and", "or") else 2
            return (form, *(self.condition(depth - 1) for _ in range(count)))
        if self.guarded and self.often(0.3):
            fact = random.choice(self.guarded)
            name = self.sketch.names[fact[1]]
            if name.kind == "symbol":
                return "and", name.guard, ("=", fact, ("text", random.choice(name.values)))
            return "and", name.guard, fact if name.kind == "bool" else self.limit(fact, name.kind)
        if self.readable["bool"] and self.often(0.35):
            return random.choice(self.readable["bool"])
        return random.choice([TRUE, FALSE]) if self.often(0.01) else self.comparison(depth)

    def comparison(self, depth):
        random = self.random
        if (self.readable["date"] or self.readable["datetime"]) and self.often(0.1):
            return random_calendar.on_weekdays(self, depth)
        kind = random.choice([kind for kind in KINDS if kind != "bool" and self.readable[kind]])
        subject = random.choice(self.readable[kind])
        if kind == "symbol":
            values = sorted(self.sketch.symbols(subject))
            if self.often(0.5):
                chosen = random.sample(values, random.randint(1, len(values)))
                return (random.choice(["in", "not in"]), subject, *(("text", value) for value in chosen))
            facts = [s for s in self.readable[kind] if s != subject and s[1] in self.sketch.names]
            is_named = subject[1] in self.sketch.names and not self.sketch.names[subject[1]].options
            others = [s for s in facts if is_named and not self.sketch.names[s[1]].options]
            return (
                random.choice(["=", "!="]),
                subject,
                random.choice([*others, ("text", random.choice(values))]),
            )
        subject = self.of(kind, depth + 1) if self.often(0.4) else subject
        if self.often(0.25):
            return random.choice(list(COMPARISONS)), subject, self.of(kind, depth)
        return self.limit(subject, kind)

    def limit(self, subject, kind):
        """A test against values that the subject does take, so that thresholds are met exactly."""
        low, high = sorted((self.near(subject, kind) for _ in range(2)), key=lambda constant: constant[1])
        form = self.random.choice(
            [*COMPARISONS, *COMPARISONS, "within", "not within", "in", "not in", "chain"]
        )
        if form in COMPARISONS:
            limit = self.random.choice([low, high])
            return (form, subject, limit) if self.often(0.85) else (form, limit, subject)
        return form, subject, low, high

    def near(self, subject, kind):
        value = self.sketch.value(subject, self.sketch.point(self.random))
        if kind in naive_calendar.KINDS:
            return random_calendar.constant(kind, value)
        value = Fraction(round((value or 0) * 1000), 1000) if abs(value or 0) < 10**26 else Fraction(BIG)
        return "number", int(value) if value.denominator == 1 else Decimal(f"{int(value * 1000)}E-3")

    def constant(self):
        return "number", self.random.choice([1, 2, 3, 10, -1, -4, Decimal("0.1"), Decimal("2.5"), 7, 2**62])

    def number(self, depth):
        random = self.random
        if depth <= 0 or self.often(0.25):
            return random.choice(self.readable["number"]) if self.often(0.7) else self.constant()
        if any(self.readable[kind] for kind in naive_calendar.KINDS) and self.often(0.25):
            return random_calendar.number(self, depth - 1)
        if self.often(0.1):
            return "mod", self.number(depth - 1), ("number", random.choice([1, 2, 7]))
        if self.often(0.05):
            return "power", self.number(0), ("number", random.randint(0, 1 if self.linear else 3))
        form = random.choice(
            ["+", "-", "*", "/", "negate", "abs", "min", "max", "floor", "ceil", "round", "count", "days"]
        )
        a, b = self.number(depth - 1), self.number(depth - 1)
        match form:
            case "count":
                return (form, *(self.condition(0) for _ in range(random.randint(1, 3))))
            case "days":
                return "-", self.date(depth - 1), self.date(0)
            case "round":
                return (
                    form,
                    ("/", a, ("number", random.choice([2, 4, 3]))),
                    ("number", random.choice([0, 1, -1])),
                )
            case "floor" | "ceil":
                return form, ("/", a, self.constant()) if self.often(0.7) else a
            case "negate" | "abs":
                return form, a
            case "*" | "/" if self.linear or self.often(0.3):
                return form, a, self.constant()
            case "/":
                return form, a, self.divisor(b)
        return (form, a, b, self.number(0)) if form in ("min", "max") and self.often(0.2) else (form, a, b)

    def divisor(self, number):
        facts = [n for n in self.readable["number"] if n[1] in FACTS and self.witness[n[1]] != 0]
        if self.gaps and facts:
            fact = self.random.choice(facts)
            self.assume(("!=", fact, ("number", 0)))
            return fact
        above = ("+", ("abs", number), ("number", 1)) if self.often(0.5) else ("max", number, ("number", 2))
        return above if self.often(0.7) else ("negate", above)

    def date(self, depth):
        random = self.random
        day = random.choice([*self.readable["date"] * 3, ("date", date(2024, 2, 28))])
        if depth <= 0 or self.often(0.4):
            return day
        if self.often(0.5):
            return random_calendar.moment(self, "date", depth)
        if self.often(0.3):
            return random.choice(["min", "max"]), day, self.date(depth - 1)
        days = ("number", random.choice([1, 2, 30])) if self.often(0.7) else ("count", self.condition(0))
        return random.choice([("+", day, days), ("-", day, days), ("+", days, day)])


def mutants(sketch):
    """Each spec that differs from this one by one slip. Some are no longer valid."""
    for key, question in sketch.questions.items():
        for table in _changed(question.table, sketch):
            yield replace(sketch, questions={**sketch.questions, key: replace(question, table=table)})
    for name, let in sketch.lets.items():
        for body in _changed(let.body, sketch):
            yield replace(sketch, lets={**sketch.lets, name: replace(let, body=body)})


_ALIKE = [
    list(COMPARISONS),
    ["and", "or"],
    ["in", "not in"],
    ["within", "not within", "chain"],
    ["+", "-", "*", "/"],
    ["min", "max"],
    *naive_calendar.ALIKE,
    ["floor", "ceil", "abs", "negate"],
]


def _changed(tree, sketch):
    form, *parts = tree
    if form == "name":
        named = {**sketch.names, **sketch.lets}
        yield from (("name", n) for n in named if n != parts[0] and named[n].kind == named[parts[0]].kind)
    elif form == "number":
        yield from ((form, number) for number in (parts[0] + 1, -parts[0]))
    elif form == "date":
        yield form, naive_calendar.later(parts[0], 1, "days" if type(parts[0]) is date else "minutes")
    elif form == "text":
        yield from ((form, colour) for colour in COLOURS if parts[0] in COLOURS)
    elif form == "table":
        axes, cells = parts
        for place, cell in enumerate(cells):
            yield from (
                (form, axes, (*cells[:place], new, *cells[place + 1 :])) for new in _changed(cell, sketch)
            )
    elif form != "bool":
        yield from ((other, *parts) for alike in _ALIKE if form in alike for other in alike if other != form)
        if form in ("not", "unless", "and", "or", "negate", "abs"):
            yield parts[0]
        if len(parts) > 1 and form != "arm":
            yield form, parts[1], parts[0], *parts[2:]
        if form in ("and", "or", "unless", "+", "-", "*", "/") and len(parts) == 2 == len(parts[0]) - 1:
            inner, a, b = parts[0]
            yield inner, a, (form, b, parts[1])  # the parentheses move
        for place, part in enumerate(parts):
            yield from ((form, *parts[:place], new, *parts[place + 1 :]) for new in _changed(part, sketch))

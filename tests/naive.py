"""A naive interpreter, which shares no logic with jevc.

It takes a spec as plain tuples, which also give the spec's text, or any node of the IR. A tree is
`(form, *parts)`. A point gives each fact and param its value, and each pick its option's number.
"""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product

from jevc.ir import nodes, traversal
from tests import naive_calendar

TRUE, FALSE = ("bool", True), ("bool", False)
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
STRICT = COMPARISONS | {
    "not": operator.not_,
    "in": lambda x, *values: x in values,
    "not in": lambda x, *values: x not in values,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / b if b else None,
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "clamp": lambda x, low, high: None if low > high else sorted([x, low, high])[1],
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda x, n: math.floor(x * Fraction(10) ** n + Fraction(1, 2)) / Fraction(10) ** n,
    "mod": operator.mod,
    "power": lambda x, n: x ** int(n),
    **naive_calendar.FORMS,
    "count": lambda *truths: sum(truths),
}


@dataclass(frozen=True)
class Steps(Sequence):
    low: int | Decimal | date | time
    step: int | Decimal
    size: int

    def __len__(self):
        return self.size

    def __getitem__(self, place):
        if not 0 <= place < self.size:
            raise IndexError(place)
        if isinstance(self.low, datetime | time):
            return naive_calendar.later(self.low, self.step * place, "minutes")
        if isinstance(self.low, date):
            return self.low + timedelta(self.step * place)
        if isinstance(self.low, int):
            return self.low + self.step * place
        digits = -self.low.as_tuple().exponent
        return Decimal(f"{(Fraction(self.low) + Fraction(self.step) * place) * 10**digits}E-{digits}")

    def index(self, value):
        return int((exact(value) - exact(self.low)) / exact(self.step))


@dataclass(frozen=True)
class Name:
    """A fact or a param."""

    name: str
    role: str
    kind: str
    type: str
    values: Sequence
    wording: tuple = ()
    guard: tuple | None = None
    options: tuple = ()  # of a pick
    rivals: tuple = ()
    default: object = None

    def some(self, random):
        """All its values, or of a wide range both ends and a few between."""
        size = len(self.values)
        places = range(size) if size < 9 else [0, size - 1, size // 2, *random.sample(range(size), 2)]
        return [self.values[place] for place in places]


@dataclass(frozen=True)
class Let:
    name: str
    kind: str
    body: tuple
    wording: tuple = ()
    parameters: tuple = ()


@dataclass(frozen=True)
class Question:
    key: str
    kind: str
    table: tuple

    @property
    def is_amount(self):
        return self.kind in ("number", "date")

    def read(self, text):
        """An amount as a row spells it."""
        return exact(date.fromisoformat(text) if self.kind == "date" else Decimal(text))

    @property
    def labels(self):
        return sorted({arm[1][1] for arm in self.table[1:]})


@dataclass(repr=False)
class Sketch:
    names: dict[str, Name] = field(default_factory=dict)
    lets: dict[str, Let] = field(default_factory=dict)
    assumptions: list[tuple] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)

    def __repr__(self):
        return f"\n{self.text}"

    def _repr_pretty_(self, printer, _cycle):
        printer.text(repr(self))

    @property
    def facts(self):
        return [name for name in self.names.values() if name.role in ("fact", "slot")]

    @property
    def params(self):
        return [name for name in self.names.values() if name.role == "param"]

    def point(self, random):
        """Any point in range. It need not meet the assumptions."""
        point = {}
        for name in self.names.values():
            taken = [point[rival] for rival in name.rivals]
            point[name.name] = random.choice([value for value in name.some(random) if value not in taken])
        return point

    def completions(self, point, unknown):
        for values in product(*(self.names[name].values for name in unknown)):
            yield point | dict(zip(unknown, values, strict=True))

    def allows(self, point):
        distinct = all(point[n.name] != point[rival] for n in self.params for rival in n.rivals)
        return distinct and all(self.value(assumption, point) for assumption in self.assumptions)

    def answers(self, point):
        """By key: "yes" or "no", an option id, a level or an amount."""
        return {key: self.value(question.table, point) for key, question in self.questions.items()}

    def symbols(self, tree):
        form, *parts = tree
        if form == "name" and parts[0] in self.lets:
            return self.symbols(self.lets[parts[0]].body)
        if form == "name":
            name = self.names[parts[0]]
            return set().union(*map(self.symbols, name.options)) or set(name.values)
        if form == "table":
            return set().union(*map(self.symbols, parts[1]))
        return {parts[0]} if form == "text" else set().union(*(self.symbols(arm[1]) for arm in parts))

    def value(self, tree, point):
        """A date is the number of its day. None is no value: no arm holds, or a divisor is zero."""
        form, *parts = tree
        match form:
            case "bool" | "text" | "number" | "date":
                return exact(parts[0])
            case "name" if parts[0] in self.lets:
                return self.value(self.lets[parts[0]].body, point)
            case "name" if parts[0] not in self.names:  # a parameter, a place or an element's field
                return exact(point[parts[0]])
            case "length":
                return point[parts[0]]
            case "call":
                let, element, number = self.lets[parts[0]], parts[1], self.value(parts[2], point)
                own = {f"e.{key[2:]}": value for key, value in point.items() if key[:2] == f"{element}."}
                return None if number is None else self.value(let.body, point | own | {"v": number})
            case "each":
                return self._over_a_list(point, *parts)
            case "name":
                options, value = self.names[parts[0]].options, point[parts[0]]
                return self.value(options[value], point) if options else exact(value)
            case "drawn":
                return any(p.options and p.options[point[p.name]] == ("name", parts[0]) for p in self.params)
            case "unless":
                return self.value(("and", parts[0], ("not", parts[1])), point)
            case "within" | "chain":
                above = (">=" if form == "within" else ">", parts[0], parts[1])
                return self.value(("and", above, ("<=", parts[0], parts[2])), point)
            case "not within":
                return self.value(("not", ("within", *parts)), point)
            case "first":
                for _, value, condition in parts:
                    if (holds := self.value(condition, point)) is not False:
                        return holds and self.value(value, point)
                return None
            case "table":
                cell = 0
                for _, headings in parts[0]:
                    truths = [self.value(heading, point) for heading in headings if heading != TRUE]
                    truths += [not any(truths)] * (TRUE in headings)
                    if None in truths or sum(truths) != 1:
                        return None
                    cell = cell * len(headings) + truths.index(True)
                return self.value(parts[1][cell], point)
            case "points":
                earned = [self.value(("first", arm, ("arm", ("number", 0), TRUE)), point) for arm in parts]
                return None if None in earned else sum(earned)
        values = [self.value(part, point) for part in parts]
        if form in ("and", "or"):
            settling = form == "or"
            return settling if settling in values else None if None in values else not settling
        return None if None in values else STRICT[form](*values)

    def _over_a_list(self, point, function, value, name, list_, key, descending, test):
        """The place of the element `x` is called `nx`."""
        elements = []
        for number in range(1, point[list_] + 1):
            slot = f"{list_}[{number}]"
            elements.append(
                point | {name + k[len(slot) :]: v for k, v in point.items() if k.startswith(slot)}
            )
        if key:
            elements.sort(key=lambda element: self.value(key, element), reverse=descending)
        elements = [element | {f"n{name}": place} for place, element in enumerate(elements, 1)]
        return reduced(function, [self.value(value, e) for e in elements if self.value(test, e)])

    @property
    def text(self):
        lines = ["fact customer: person", 'fact ticket: code "T-####"']
        for name in self.names.values():
            if not name.rivals and name.role != "slot":
                names = [
                    other.name for other in self.names.values() if name.name in (other.name, *other.rivals)
                ]
                options = ", ".join(map(written, name.options))
                guard = f" when {written(name.guard)}" if name.guard else ""
                lines += [f"{name.role} {', '.join(names)}: {name.type} {options}".strip() + guard]
                lines += _indented(name.wording)
        for let in self.lets.values():
            (form, *arms), head = let.body, let.name + f"({', '.join(let.parameters)})" * bool(let.parameters)
            if form in ("points", "first"):
                lines += [
                    f"let {head} = {form}",
                    *_indented(_arm(written(a[1]), a[2], form) for a in arms),
                ]
            elif form == "table":
                lines += _table(let.name, *arms)
            else:
                lines.append(f"let {head} = {written(let.body)}")
            lines += _indented(let.wording)
        lines += [f"assume {written(assumption)}" for assumption in self.assumptions]
        for question in self.questions.values():
            if question.is_amount:
                lines += [f'{question.kind} {question.key} "What is {question.key}?"']
                lines += _indented(_arm(written(arm[1]), arm[2], "first") for arm in question.table[1:])
                continue
            label = {"noul": "{0}", "choice": '{0} "Take the {0} road"', "score": '"{0}"'}[
                question.kind
            ].format
            lines += [f'{question.kind} {question.key} "Which way, for {question.key}?"']
            if question.kind == "score":
                lines += _indented(["levels " + ", ".join(map(label, question.labels))])
            lines += _indented(_arm(label(arm[1][1]), arm[2], "first") for arm in question.table[1:])
        return "\n".join(lines) + "\n"


def reduced(function, values):
    if function in ("min", "max"):
        return {"min": min, "max": max}[function](values, default=None)
    return {"any": any, "all": all, "count": sum, "sum": sum}[function](values)


def interpret(node, places):
    """The value of a node of the IR, with no lowering. `places` numbers each name's value in its domain."""
    return Sketch().value(_tree(node, places), {})


def _tree(node, places):
    def trees(parts):
        return [_tree(part, places) for part in parts]

    match node:
        case nodes.Constant():
            return "number", node.value
        case nodes.Read():
            return "number", node.variable.domain.value(places[node.variable.name])
        case nodes.Term() | nodes.Local():
            return _tree(node.body, places)
        case nodes.Place():
            length, keys = int(interpret(node.length, places)), [interpret(key, places) for key in node.keys]
            order = sorted(range(length), key=lambda i: keys[i] if keys else 0, reverse=node.descending)
            return "number", (*order, node.element.index).index(node.element.index) + 1
        case nodes.Aggregate():
            pairs = list(zip(node.filters, node.values, strict=True))[: int(interpret(node.length, places))]
            values = [interpret(value, places) for test, value in pairs if interpret(test, places)]
            # Where a misreading leaves no element, the first slot gives the answer.
            result = reduced(node.reduction.name, values)
            return "number", interpret(node.values[0], places) if result is None else result
        case nodes.Pick():
            return _tree(node.options[places[node.variable.name]], places)
        case nodes.Drawn():
            return "bool", any(places[pick.name] == option for pick, option in node.choices)
        case nodes.Not() | nodes.Unless():
            return type(node).__name__.lower(), *trees(traversal.children(node))
        case nodes.Junction() | nodes.Compare():
            return node.operator, *trees(traversal.children(node))
        case nodes.Member():
            values = (("text", value) for value in node.values)
            return "not in" if node.negated else "in", _tree(node.subject, places), *values
        case nodes.Apply():
            name = "negate" if node.operator.name == "-" and len(node.operands) == 1 else node.operator.name
            typed = f"{node.operands[0].kind.name.lower()} {name}"
            return (
                typed if typed in STRICT else name,
                *trees(node.operands),
                *(("number", n) for n in node.constants),
            )
        case nodes.Points():
            return "points", *(("arm", *trees([arm.value, arm.condition])) for arm in node.arms)
        case nodes.Table():
            # Where a misreading leaves no arm that holds, the last one gives the answer.
            arms = [("arm", *trees([arm.value, arm.condition])) for arm in node.arms]
            return "first", *arms, (*arms[-1][:2], TRUE)
        case nodes.Lookup():
            # A misread key may fall under no heading, or under two. The table is then read as a `first`.
            cells = trees(node.cells)
            for axis in reversed(node.axes):
                tests = [*trees(heading.condition for heading in axis.headings[:-1]), TRUE]
                groups = (cells[start : start + len(tests)] for start in range(0, len(cells), len(tests)))
                cells = [("first", *(("arm", *arm) for arm in zip(g, tests, strict=True))) for g in groups]
            return cells[0]
    raise TypeError(node)


def exact(value):
    if isinstance(value, bool | str):
        return value
    return Fraction(naive_calendar.number(value) if isinstance(value, date | time) else value)


def spelled(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime | time):
        return value.isoformat().removesuffix(":00")
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


_LEVELS = [
    ("unless",),
    ("or",),
    ("and",),
    ("not",),
    (*COMPARISONS, "in", "not in", "within", "not within", "chain"),
    ("+", "-"),
    ("*", "/"),
    ("negate",),
]
_LEVEL = {form: level for level, forms in enumerate(_LEVELS) for form in forms}


def written(tree, least=0):
    """With no more parentheses than the order of the operators asks for."""
    form, *parts = tree
    level = _LEVEL.get(form, len(_LEVELS))
    if form in ("bool", "number", "date", "name", "text"):
        return f'"{parts[0]}"' if form == "text" else spelled(parts[0])
    if form == "drawn":
        return f"drawn({parts[0]})"
    if form == "length":
        return f"count({parts[0]})"
    if form == "call":
        return f"{parts[0]}({parts[1]}, {written(parts[2])})"
    if form == "each":
        function, value, name, list_, key, descending, test = parts
        order = f" by {written(key)}{' descending' * descending}" if key else ""
        only = f" if {written(test)}" * (test != TRUE)
        return f"{function}({written(value)} for {name}, n{name} in {list_}{order}{only})"
    if form in naive_calendar.FORMS:
        _, form, *unit = form.split()
        if unit:
            level, word = _LEVEL[form], unit[0][:-1] if parts[1] == ("number", 1) else unit[0]
            text = f"{written(parts[0], level)} {form} {written(parts[1], level + 1)} {word}"
            return text if level >= least else f"({text})"
    if form not in _LEVEL:
        return f"{form}({', '.join(map(written, parts))})"
    a, *rest = (written(part, level + 1) for part in parts)
    match form:
        case "not" | "negate":
            text = f"not {a}" if form == "not" else f"-{a}"
        case "in" | "not in":
            text = f"{a} {form} ({', '.join(rest)})"
        case "within" | "not within":
            text = f"{a} {form.replace('within', 'in')} {rest[0]}..{rest[1]}"
        case "chain":
            text = f"{rest[0]} < {a} <= {rest[1]}"
        case "+" | "-" | "*" | "/":
            text = f"{written(parts[0], level)} {form} {rest[0]}"
        case _:
            text = f" {form} ".join([a, *rest])
    return text if level >= least else f"({text})"


def _arm(value, condition, form):
    if condition == TRUE:
        return value if form == "points" else f"{value} otherwise"
    return f"{value} if {written(condition)}"


def _table(name, axes, cells):
    rows, *columns = (list(map(_heading, headings)) for _, headings in axes)
    width = len(cells) // len(rows)
    lines = [["", *headings] for headings in columns]
    lines += [[row, *map(written, cells[place * width :][:width])] for place, row in enumerate(rows)]
    keys = ", ".join(written(key) for key, _ in axes)
    return [f"let {name} = table by {keys}", *_indented(f"| {' | '.join(line)} |" for line in lines)]


def _heading(tree):
    form, *parts = tree
    if form in ("bool", "and"):
        return "otherwise" if tree == TRUE else " and ".join(map(_heading, parts))
    values = [written(part) for part in parts[1:]]
    return {"in": ", ".join(values), "within": "..".join(values)}.get(form, f"{form} {values[0]}")


def _indented(lines):
    return [f"    {line}" for line in lines]

"""Worked reasons: a question's rules, applied to one record in their order.

Unlike `jevc show`, they use only what a model is shown. So a param is its value, a pick is its option,
what the params settle goes unsaid, and a negation is pushed down to the comparisons, as in the wording.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from jevc.dataset.training.formulas import Figure, Formulas, Words, joined, said
from jevc.ir import nodes, traversal
from jevc.ir.kinds import Kind
from jevc.ir.nodes import MIRROR, NEGATION, Node, is_otherwise
from jevc.ir.policy import Question
from jevc.semantics.values import Values

_VERDICTS = {True: "met", False: "not met", None: "unknown"}
_OUTCOMES = {True: "It applies.", False: "It does not apply.", None: "It may apply."}
_SIGNS = {"<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}
_IN_TIME = {"<": "before ", "<=": "no later than ", ">": "after ", ">=": "no earlier than "}
_EQUALS = {"=": "", "!=": "other than "}
_JOINTS = {True: "all of", False: "any of"}


Test = tuple[Node, bool]  # a condition, and whether it must hold or fail


@dataclass(frozen=True)
class Line:
    depth: int
    words: Words

    def __str__(self) -> str:
        return "  " * self.depth + said(self.words)


class Derivation:
    def __init__(self, values: Values, question: Question, defaulted: Collection[str] = ()) -> None:
        """`defaulted` names the facts that the state leaves to their defaults."""
        self._values, self._defaulted = values, defaulted
        self._labels = {answer.symbol: answer.label for answer in question.kind.answers}
        self._worked: set[Node] = set()
        self._lines: list[Line] = []
        self._formulas = Formulas(values, defaulted)

    def lines(self, table: nodes.Table) -> list[Line]:
        """For the question's table, or a mutant's."""
        self._worked, self._lines, self._formulas = set(), [], Formulas(self._values, self._defaulted)
        value = self._table(table, "", 0)
        if value and table.kind.is_numeric and not isinstance(self._formulas.resolved(value), nodes.Constant):
            self._say(0, *self._statement(value, 0), ".")
        return self._lines

    def _say(self, depth: int, *words: str | Figure) -> None:
        self._lines.append(Line(depth, list(words)))

    def _table(self, table: nodes.Table, name: str, depth: int) -> Node | None:
        """The value of the arm that wins, if one surely does."""
        is_sure = True
        for arm in self._stated(table.arms):
            value = self._formulas.resolved(arm.value)
            result = self._formulas.formula(value, named=True)
            if not name and value.kind is Kind.SYMBOL and self._values.is_fixed(value):
                result = [Figure(value, self._labels[self._values.symbol(value)])]
            truth = self._rule([f"{name} to be " * bool(name), *result], arm.condition, depth)
            if truth:
                return arm.value if is_sure else None
            is_sure &= truth is not None
        return None

    def _stated(self, arms: Sequence[nodes.Arm]) -> list[nodes.Arm]:
        """Without those that the params rule out."""
        values = self._values
        return [arm for arm in arms if not values.is_fixed(arm.condition) or values.truth(arm.condition)]

    def _rule(self, heading: Words, condition: Node, depth: int) -> bool | None:
        truth = self._values.truth(condition)
        if not self._values.is_fixed(condition):
            self._conditions(["Rule for ", *heading], condition, depth)
            self._say(depth, Figure(condition, _OUTCOMES[truth]))
        return truth

    def _conditions(self, heading: Words, condition: Node, depth: int) -> None:
        needs_all, tests = self._tests(condition, True)
        self._say(depth, *heading, f", if {_JOINTS[needs_all]}" * (len(tests) > 1), ":")
        self._each(tests, depth + 1, until=not needs_all)

    def _tests(self, node: Node, holds: bool) -> tuple[bool, list[Test]]:
        """A condition's parts, and whether all of them are needed, or any."""
        match node := self._formulas.resolved(node):
            case nodes.Not():
                return self._tests(node.operand, not holds)
            case nodes.Junction():
                needs_all, parts = (
                    (node.operator == "and") == holds,
                    [(part, holds) for part in node.operands],
                )
            case nodes.Unless():
                needs_all, parts = holds, [(node.body, holds), (node.exception, not holds)]
            case _:
                return True, [(node, holds)]
        inner = [(part, self._tests(*part)) for part in parts if not self._values.is_fixed(part[0])]
        if len(inner) == 1:
            return inner[0][1]
        flat = [
            tests if is_all == needs_all or len(tests) == 1 else [part] for part, (is_all, tests) in inner
        ]
        return needs_all, [test for tests in flat for test in tests]

    def _each(self, tests: Sequence[Test], depth: int, until: bool | None = None) -> None:
        """It stops at the first whose verdict is `until`, which settles them all."""
        for node, holds in tests:
            needs_all, parts = self._tests(node, holds)
            if len(parts) == 1:
                self._test(*parts[0], depth)
            elif parts:
                self._say(depth, f"{_JOINTS[needs_all]}:")
                self._each(parts, depth + 1, until=not needs_all)
            if until is not None and self._values.truth(node) is (until == holds):
                return

    def _test(self, node: Node, holds: bool, depth: int) -> None:
        if isinstance(node, nodes.Compare):
            left, sign, right = node.left, node.operator if holds else NEGATION[node.operator], node.right
            if self._values.is_fixed(left) and not self._values.is_fixed(right):
                left, sign, right = right, MIRROR[sign], left
            subject = self._statement(left, depth)
            signs = _EQUALS | (_SIGNS if left.kind is Kind.NUMBER else _IN_TIME)
            need: Words = [signs[sign], *self._statement(right, depth, ", which is ")]
        elif isinstance(node, nodes.Member):
            subject = self._statement(node.subject, depth)
            among = ("one of ", "none of ") if len(node.values) > 1 else tuple(_EQUALS.values())
            need = [among[node.negated == holds] + ", ".join(node.values)]
        else:
            subject, need = self._statement(node, depth), [str(holds).lower()]
        tested = node if holds else nodes.Not(node.span, node.kind, node)
        verdict = Figure(tested, _VERDICTS[self._values.truth(tested)])
        self._say(depth, *subject, "; needs ", *need, ": ", verdict, ".")

    def _statement(self, node: Node, depth: int, verb: str = " is ") -> Words:
        """Such as `debt / income is 430 / 1000 = 0.43`. The lines that it rests on come first."""
        node = self._formulas.resolved(node)
        if self._formulas.is_formula(node):
            self._prepare(node, depth)
            working = self._formulas.formula(node, named=False) if self._values.is_known(node) else []
        else:
            working = self._working(node, depth)
        value: Words = [self._formulas.figure(node)]
        name = self._formulas.formula(node, named=True)
        steps = [*working, " = ", *value] if working and said(working) != said(value) else value
        return steps if said(name) in (said(working), said(value)) else [*name, verb, *steps]

    def _working(self, node: Node, depth: int) -> Words:
        """Says how a named value comes about, the first time. It returns the last sum, if there is one."""
        if (body := self._body(node)) in self._worked:
            return []
        name, parts = said(self._formulas.formula(node, named=True)), list[Node]()
        match body:
            case nodes.Lookup():
                self._headings(body, depth)
                parts = self._cell(body)
            case nodes.Table() if isinstance(table := body.arms[-1].value, nodes.Lookup):
                # A misread table. The reader finds the row and the column, and takes the cell beside.
                self._headings(table, depth)
                arm = next(arm for arm in body.arms if self._values.truth(arm.condition) is not False)
                parts = self._cell(arm.value) if self._values.truth(arm.condition) else []
            case nodes.Table():
                parts = list(filter(None, [self._table(body, name, depth)]))
            case nodes.Points():
                for arm in self._stated(body.arms):
                    heading = ["adding ", *self._formulas.formula(arm.value, named=True), f" to {name}"]
                    parts += [arm.value] * bool(self._rule(heading, arm.condition, depth))
            case nodes.Aggregate():
                parts = self._elements(body, depth)
            case nodes.Apply() if not self._formulas.is_formula(body):  # `count(a, b, c)`
                self._each([(part, True) for part in body.operands if not self._values.is_fixed(part)], depth)
            case nodes.Not() | nodes.Junction() | nodes.Unless() | nodes.Compare() | nodes.Member():
                if not self._values.is_fixed(body):
                    self._conditions(["Rule for ", name], body, depth)
            case _:
                parts = [body] * (body is not node)
        for part in parts:
            self._prepare(part, depth)
        self._worked.add(body)
        if not parts or not self._values.is_known(node):
            return []
        terms = [self._formulas.formula(part, named=False, least=2 * (len(parts) > 1)) for part in parts]
        if isinstance(body, nodes.Aggregate) and body.reduction.name != "sum":
            return [f"{body.reduction.name}(", *joined(terms, ", "), ")"]
        return joined(terms, " + ")

    def _headings(self, table: nodes.Lookup, depth: int) -> None:
        """The row and the column that the record falls in."""
        for axis, line in zip(table.axes, nodes.LINES, strict=False):
            heading = axis.headings[place := self._place_on(axis)]
            tried = axis.headings[:place] if is_otherwise(heading) else [heading]
            if tests := [(h.condition, True) for h in tried if not self._values.is_fixed(h.condition)]:
                self._say(depth, f"The table's {line}{' for any other case' * is_otherwise(heading)}:")
                self._each(tests, depth + 1)

    def _cell(self, table: Node) -> list[Node]:
        """The one that the record falls in, if that is sure."""
        if not isinstance(table, nodes.Lookup):
            return [table]
        cell = 0
        for axis in table.axes:
            if not self._values.truth(axis.headings[place := self._place_on(axis)].condition):
                return []
            cell = cell * len(axis.headings) + place
        return [table.cells[cell]]

    def _place_on(self, axis: nodes.Axis) -> int:
        truths = (self._values.truth(heading.condition) for heading in axis.headings)
        return next((place for place, truth in enumerate(truths) if truth is not False), -1)

    def _elements(self, node: nodes.Aggregate, depth: int) -> list[Node]:
        """The values that are added up or compared. Conditions are tested, and give none."""
        length = int(self._values.number(node.length)) if self._values.is_known(node.length) else 0
        if not length:
            self._say(depth, *self._statement(node.length, depth), ".")
        values = []
        for value, only in list(zip(node.values, node.filters, strict=True))[:length]:
            is_taken = self._values.truth(only)
            tests = [only, value] if is_taken is not False and value.kind is Kind.BOOL else [only]
            self._each([(test, True) for test in tests if not self._values.is_fixed(test)], depth)
            values += [value] * (bool(is_taken) and value.kind is not Kind.BOOL)
            if (
                node.kind is Kind.BOOL
                and is_taken
                and self._values.truth(value) is (node.reduction.name == "any")
            ):
                break
        return values

    def _prepare(self, node: Node, depth: int) -> None:
        """A line for each named value in a formula that is not yet worked out."""
        if self._formulas.is_formula(node := self._formulas.resolved(node)):
            for part in traversal.children(node):
                self._prepare(part, depth)
        elif (
            self._formulas.name(node)
            and not isinstance(node, nodes.Read)
            and self._body(node) not in self._worked
        ):
            self._say(depth, *self._statement(node, depth), ".")

    def _body(self, node: Node) -> Node:
        return self._formulas.resolved(node.body) if isinstance(node, nodes.Term) else node

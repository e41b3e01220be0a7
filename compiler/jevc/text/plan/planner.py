"""Plans a condition as a clause, and any other expression as a noun phrase."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from jevc.ir import nodes as ir
from jevc.ir import traversal
from jevc.ir.bounds import symbols
from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.operators.functions import COUNT
from jevc.ir.policy import Policy
from jevc.text.plan import arithmetic, tree
from jevc.text.plan.inference import inferred
from jevc.text.plan.measures import is_percent
from jevc.text.plan.units import Units

_FEW = 3  # up to so many other values are named, in place of a denial


class Planner(Units):
    def __init__(self, policy: Policy, choices: Mapping[str, int] | None, *, keeps_exceptions: bool) -> None:
        super().__init__(choices, inferred(policy))
        self._keeps_exceptions = keeps_exceptions  # or else an exception is negated like any condition

    def clause(self, node: ir.Node, holds: bool = True) -> tree.Clause:
        """A negation is pushed down to the comparisons."""
        match node := self.resolved(node):
            case ir.Constant():
                return node.value == holds
            case ir.Not():
                return self.clause(node.operand, not holds)
            case ir.Junction():
                joint = node.operator if holds else "or" if node.operator == "and" else "and"
                merged = self._merged(node, joint, holds)
                return merged or _joined(joint, [self.clause(part, holds) for part in node.operands])
            case ir.Unless():
                parts = [self.clause(node.body, holds), self.clause(node.exception, not holds)]
                return _joined("and" if holds else "or", parts)
            case ir.Member():
                return self._membership(node.subject, node.values, holds != node.negated)
            case ir.Compare(left=ir.Read(), right=ir.Read() | ir.Constant()):
                if (node, holds) not in (known := self._known.comparisons):
                    known[node, holds] = self._comparison(*self.oriented(node, holds))
                return known[node, holds]
            case ir.Compare():
                return self._comparison(*self.oriented(node, holds))
            case ir.Read() | ir.Term():
                return tree.Statement(self._name(node), holds)
            case ir.Local():
                return tree.Statement(tree.Parameter(node.name), holds)
            case ir.Aggregate():
                return self._quantified(node, holds)
            case ir.Pick() | ir.Drawn():
                return tree.Verbatim(node, holds)
            case ir.Apply() | ir.Place() | ir.Points() | ir.Table() | ir.Lookup() | ir.Defined():
                raise TypeError(f"{type(node).__name__} cannot stand as a clause")
            case _:
                assert_never(node)

    def with_exception(self, node: ir.Node) -> tuple[tree.Clause, tree.Clause] | None:
        """The two sides of an `unless`, for a rule that can state its exception apart."""
        if not (self._keeps_exceptions and isinstance(node := self.resolved(node), ir.Unless)):
            return None
        sides = self.clause(node.body), self.clause(node.exception)
        return None if any(isinstance(side, bool) for side in sides) else sides

    def _name(self, node: ir.Read | ir.Term) -> tree.Name:
        if isinstance(node, ir.Read):
            return tree.Name(node)

        def given(name: str, value: ir.Node) -> tree.Part:
            unit = self._known.units.get((node.name, name))
            return self.clause(value) if value.kind is Kind.BOOL else self.noun(value, unit)

        return tree.Name(node, [(n, given(n, v)) for n, v in node.arguments if not isinstance(v, ir.Element)])

    def _quantified(self, node: ir.Aggregate, holds: bool) -> tree.Clause:
        """The rule is the same for each element, so that of the first stands for all."""
        value, only = node.values[0], self.clause(node.filters[0])
        if node.reduction.name == "all" and holds:
            return only is False or tree.Quantified("every", node.element, only, self.clause(value))
        is_some = holds or node.reduction.name == "all"
        clause = _joined("and", [only, self.clause(value, node.reduction.name == "any")])
        if clause is False:
            return not is_some
        return tree.Quantified("some" if is_some else "no", node.element, True, clause)

    def _reduction(self, node: ir.Aggregate, unit: str | None) -> tree.Reduction:
        name, value, only = node.reduction.name, node.values[0], self.clause(node.filters[0])
        if value.kind is Kind.BOOL:
            return tree.Reduction(
                name, node.element, None, _joined("and", [only, self.clause(value)]), node.kind
            )
        return tree.Reduction(name, node.element, arithmetic.operand(value, unit, self), only, node.kind)

    def oriented(self, node: ir.Compare, holds: bool = True) -> tuple[ir.Node, Sign, ir.Node]:
        """The comparison with its subject on the left."""
        sign = node.operator if holds else ir.NEGATION[node.operator]
        if self.is_fixed(node.left) and not self.is_fixed(node.right):
            return node.right, ir.MIRROR[sign], node.left
        return node.left, sign, node.right

    def _comparison(self, subject: ir.Node, sign: Sign, other: ir.Node) -> tree.Clause:
        if subject.kind is Kind.BOOL:
            first, second, holds = self.clause(subject), self.clause(other), sign == "="
            if isinstance(first, bool):
                return self.clause(other, first == holds)
            if isinstance(second, bool):
                return self.clause(subject, second == holds)
            return tree.Equivalence((first, second), holds)
        if subject.kind is Kind.SYMBOL and isinstance(fixed := self.resolved(other), ir.Constant):
            return self._membership(subject, [str(fixed.value)], sign == "=")
        if self.is_value(other):
            return self._limits(subject, [(sign, other)], "and")
        left, right = self.noun(subject, self.measure(other)), self.noun(other, self.unit(subject))
        return tree.Comparison(left, sign, right, subject.kind)

    def _merged(self, junction: ir.Junction, joint: tree.Joint, holds: bool) -> tree.Limits | None:
        """Two limits on one subject, or a list of its values, in one clause."""
        parts = [self.resolved(part) for part in junction.operands]
        tests = [self.oriented(part, holds) for part in parts if isinstance(part, ir.Compare)]
        if len(tests) != len(parts) or not all(self.is_value(limit) for _, _, limit in tests):
            return None
        signs = sorted(sign[0] for _, sign, _ in tests)
        is_list = set(signs) == {"=" if joint == "or" else "!"}
        subjects = {_identity(self.resolved(subject)) for subject, _, _ in tests}
        if len(subjects) > 1 or not (is_list or signs == ["<", ">"]):
            return None
        return self._limits(tests[0][0], [(sign, limit) for _, sign, limit in tests], joint)

    def _limits(self, subject: ir.Node, limits: list[tuple[Sign, ir.Node]], joint: tree.Joint) -> tree.Limits:
        def value(limit: ir.Node) -> tree.Value:
            unit = self.unit(limit)
            if is_percent(unit) and isinstance(self.resolved(subject), ir.Apply):
                unit = None  # 100 * a / b is to be more than 43, and not more than 43%
            return arithmetic.value(self.resolved(limit), unit or self.unit(subject))

        values = [(sign, value(limit)) for sign, limit in limits]
        return tree.Limits(
            self.count(subject) or self.noun(subject, self.measure(limits[0][1])), values, joint
        )

    def _membership(self, node: ir.Node, values: Sequence[str], holds: bool) -> tree.Clause:
        if isinstance(node := self.resolved(node), ir.Constant):
            return (node.value in values) == holds
        subject, known = self.noun(node), symbols(node)
        says = isinstance(subject, tree.Name) and subject.named.wording.says and not subject.arguments
        others = [value for value in known if value not in values]
        if not holds and says and 0 < len(others) <= _FEW:
            values, holds = others, True
        return tree.Membership(subject, [tree.Symbol(value, known) for value in values], holds)

    def is_count(self, node: ir.Node) -> bool:
        return isinstance(node := self.resolved(node), ir.Apply) and node.operator is COUNT

    def count(self, node: ir.Node) -> tree.Count | None:
        """For a place with room for a list. A condition that the params rule out is not listed."""
        clauses = map(self.clause, traversal.children(self.resolved(node)))
        return tree.Count([c for c in clauses if c is not False] or [False]) if self.is_count(node) else None

    def noun(self, node: ir.Node, unit: str | None = None) -> tree.NounPhrase:
        """`unit` is for a bare number that stands here."""
        unit, node = self.chosen(node, unit), self.resolved(node)
        if self.is_value(node):
            return arithmetic.value(node, unit)
        match node:
            case ir.Constant():
                return tree.Symbol(str(node.value), symbols(node))
            case ir.Read() | ir.Term():
                return self._name(node)
            case ir.Local():
                return self.noun(node.body) if isinstance(node.body, ir.Place) else tree.Parameter(node.name)
            case ir.Place():
                return tree.Position(node)
            case ir.Aggregate():
                return self._reduction(node, unit)
            case ir.Apply():
                return arithmetic.planned(node, unit, self)
            case ir.Pick():
                return tree.Verbatim(node)
            case _ if isinstance(node, ir.Points | ir.Table | ir.Lookup | ir.Claim):
                raise TypeError(f"{type(node).__name__} cannot stand as a noun phrase")
            case _:
                assert_never(node)


def _joined(joint: tree.Joint, clauses: list[tree.Clause]) -> tree.Clause:
    """Clauses that the params have settled drop out, or settle the whole."""
    settling = joint == "or"
    flat: list[tree.Clause] = []
    for part in clauses:
        if part is settling:
            return settling
        if not isinstance(part, bool):
            flat += part.clauses if isinstance(part, tree.Coordination) and part.joint == joint else [part]
    return tree.Coordination(joint, flat) if len(flat) > 1 else flat[0] if flat else not settling


def _identity(node: ir.Node) -> object:
    return node.variable if isinstance(node, ir.Read) else node.body if isinstance(node, ir.Term) else node

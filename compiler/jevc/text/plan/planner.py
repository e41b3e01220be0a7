"""Plans a condition as a clause, and any other expression as a noun phrase."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import assert_never

from jevc.ir import nodes as ir
from jevc.ir.bounds import Bounds, bounds_of, hull, symbols
from jevc.ir.core import Sign
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, places
from jevc.ir.operators.arithmetic import SUBTRACT
from jevc.ir.operators.calendar import DAYS_BETWEEN
from jevc.ir.operators.entry import Use
from jevc.ir.operators.functions import ABS, COUNT
from jevc.text.plan import tree
from jevc.text.plan.draw import BARE, Draw, chosen_unit, is_percent

_FEW = 3  # up to so many other values are named, in place of a denial


class Planner(Draw):
    def __init__(self, choices: Mapping[str, int] | None, *, keeps_exceptions: bool) -> None:
        super().__init__(choices)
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
                body, exception = self.clause(node.body, holds), self.clause(node.exception)
                if not holds:
                    return _joined("or", [body, exception])
                if body is True or isinstance(exception, bool) or not self._keeps_exceptions:
                    return _joined("and", [body, self.clause(node.exception, False)])
                return _joined("and", [body, tree.Exclusion(exception)])
            case ir.Member():
                return self._membership(node.subject, node.values, holds != node.negated)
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

    def _name(self, node: ir.Read | ir.Term) -> tree.Name:
        given = node.arguments if isinstance(node, ir.Term) else ()
        values = [(name, value) for name, value in given if not isinstance(value, ir.Element)]
        return tree.Name(
            node, [(n, self.clause(v) if v.kind is Kind.BOOL else self.noun(v)) for n, v in values]
        )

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
        noun = self.noun(value, unit)
        return tree.Reduction(
            name, node.element, tree.Bracketed(noun) if self._is_compound(value) else noun, only, node.kind
        )

    def oriented(self, node: ir.Compare, holds: bool = True) -> tuple[ir.Node, Sign, ir.Node]:
        """The comparison with its subject on the left."""
        sign = node.operator if holds else ir.NEGATION[node.operator]
        if self._is_fixed(node.left) and not self._is_fixed(node.right):
            return node.right, ir.MIRROR[sign], node.left
        return node.left, sign, node.right

    def _is_fixed(self, node: ir.Node) -> bool:
        return self.is_value(node) or isinstance(self.resolved(node), ir.Constant)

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
        left, right = self.noun(subject, self.unit(other)), self.noun(other, self.unit(subject))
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
            return _value(self.resolved(limit), unit or self.unit(subject))

        values = [(sign, value(limit)) for sign, limit in limits]
        return tree.Limits(self.count(subject) or self.noun(subject), values, joint)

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
        clauses = map(self.clause, ir.children(self.resolved(node)))
        return tree.Count([c for c in clauses if c is not False] or [False]) if self.is_count(node) else None

    def noun(self, node: ir.Node, unit: str | None = None) -> tree.NounPhrase:
        """`unit` is for a bare number that stands here."""
        unit, node = chosen_unit(self.unit(node), unit), self.resolved(node)
        if self.is_value(node):
            return _value(node, unit)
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
                if node.operator is ABS and (ends := self._difference(node.operands[0])):
                    return tree.Distance([self.noun(end, unit) for end in ends], ends[0].kind)
                return self._operation(node, unit, is_formula=any(map(self._is_compound, node.operands)))
            case ir.Pick():
                return tree.Verbatim(node)
            case _ if isinstance(node, ir.Points | ir.Table | ir.Lookup | ir.Claim):
                raise TypeError(f"{type(node).__name__} cannot stand as a noun phrase")
            case _:
                assert_never(node)

    def _is_compound(self, node: ir.Node) -> bool:
        return isinstance(self.resolved(node), ir.Apply | ir.Aggregate) and not self.is_value(node)

    def _difference(self, node: ir.Node) -> Sequence[ir.Node]:
        if isinstance(node := self.resolved(node), ir.Apply) and node.operator in (SUBTRACT, DAYS_BETWEEN):
            return () if self.is_value(node) or any(map(self._is_compound, node.operands)) else node.operands
        return ()

    def _operation(self, node: ir.Apply, unit: str | None, *, is_formula: bool) -> tree.Operation:
        wording, parts = node.operator.wording, node.operands
        if step := node.operator.typing.steps:
            unit = f"{{}} [{step}|{step}s]"
        elif wording.unit != "shared":
            unit = BARE
        operands: list[tree.Part] = []
        for place, part in enumerate(parts):
            offered = unit if part.kind is Kind.NUMBER else None
            if part.kind is Kind.BOOL:
                operands.append(self.clause(part))
            elif step and offered and self.is_value(part) and step not in (self.unit(part) or step):
                operands.append(_value(self.resolved(part), offered))  # 12 * years is a count of months
            elif is_formula:
                operands.append(self._in_formula(part, offered, wording.binding, is_first=place == 0))
            else:
                operands.append(self.noun(part, offered))
        slots = [f"{{{place}}}" for place in range(len(parts))]
        bracketed = [isinstance(o, tree.Bracketed) or self.is_count(parts[i]) for i, o in enumerate(operands)]
        use = Use(slots, bracketed, [*map(self.is_value, parts)], [*map(_bounds, parts)], node.constants)
        return tree.Operation(wording.formula if is_formula else wording.words, use, operands)

    def _in_formula(self, part: ir.Node, unit: str | None, outer: str, *, is_first: bool) -> tree.NounPhrase:
        unit, node = chosen_unit(self.unit(part), unit), self.resolved(part)
        if self.is_value(node):
            operand, is_open = self.noun(node, unit), bounds_of(node).low < 0
        elif isinstance(node, ir.Apply) and node.operator is not COUNT:
            binding = node.operator.wording.binding
            is_bound = binding == "closed" or (is_first and binding == outer != "open")  # as in a + b - c
            operand, is_open = self._operation(node, unit, is_formula=True), not is_bound
        else:
            operand, is_open = self.noun(node), isinstance(node, ir.Aggregate)
        return tree.Bracketed(operand) if is_open and outer != "closed" else operand


def _bounds(node: ir.Node) -> Bounds:
    """A definition is worded from one call, and must hold for the others, whose numbers may be negative."""
    bounds = bounds_of(node)
    return hull(bounds, -bounds) if any(map(_is_parameter, ir.walk(node))) else bounds


def _is_parameter(node: ir.Node) -> bool:
    return isinstance(node, ir.Local) and not isinstance(node.body, ir.Place)


def _value(node: ir.Node, unit: str | None) -> tree.Value:
    if isinstance(node, ir.Constant):
        return tree.Value(node, unit, node.digits)
    if isinstance(node, ir.Read) and isinstance(node.variable.domain, Range):
        return tree.Value(node, unit, node.variable.domain.digits)
    return tree.Value(node, unit, places(bounds_of(node).stride or Fraction(1)) or 0)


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

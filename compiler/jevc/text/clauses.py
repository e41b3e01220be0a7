"""Conditions in words. A negation is pushed down to the comparisons."""

from collections.abc import Mapping, Sequence
from typing import Literal

from jevc.ir.bounds import symbols
from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    MIRROR,
    NEGATION,
    Apply,
    Compare,
    Constant,
    Junction,
    Member,
    Node,
    Not,
    Read,
    Term,
    Unless,
)
from jevc.ir.operators.functions import COUNT
from jevc.ir.policy import Policy
from jevc.syntax.source import Source
from jevc.text import units
from jevc.text.names import Names
from jevc.text.nouns import Nouns
from jevc.text.outline import (
    Clause,
    Exception_,
    Laid,
    Listing,
    Outline,
    grouped,
    is_loose,
    lay_out,
    on_one_line,
    spelled_out,
)
from jevc.text.style import Style
from jevc.text.values import Holes, denied, inflected, listed

_FEW = 3  # up to so many other values are named, in place of a "not"
_DENIAL = "it is not the case that "

Test = tuple[Node, str, Node]


class Speaker:
    """Words one draw of a policy's picks in one style."""

    def __init__(
        self,
        source: Source,
        choices: Mapping[str, int] | None,
        style: Style,
        holes: Holes,
        *,
        policy: Policy | None = None,
    ) -> None:
        self.source = source
        self.style = style
        self.names = Names(policy)
        self.nouns = Nouns(source, choices, holes, self.names, self.line)

    def line(self, node: Node) -> str:
        return on_one_line(spelled_out(self.outline(node)))

    def laid(self, node: Node) -> Laid | bool:
        outline = self.outline(node)
        return outline if isinstance(outline, bool) else lay_out(outline, self.style)

    def outline(self, node: Node, holds: bool = True) -> Outline | bool:
        """A bool where the params alone settle it."""
        node = self.nouns.drawn(node)
        match node:
            case Constant():
                return node.value == holds
            case Not():
                return self.outline(node.operand, not holds)
            case Junction():
                joint = node.operator if holds else "or" if node.operator == "and" else "and"
                return self._together(node, joint, holds) or grouped(
                    joint, [self.outline(part, holds) for part in node.operands]
                )
            case Unless() if holds:
                body, exception = self.outline(node.body), self.outline(node.exception)
                if body is True or isinstance(exception, bool) or not self.style.exception:
                    return grouped("and", [body, self.outline(node.exception, False)])
                return grouped("and", [body, Exception_(exception)])
            case Unless():
                return grouped("or", [self.outline(node.body, False), self.outline(node.exception)])
            case Member():
                return self._member(node.subject, node.values, holds != node.negated)
            case Compare():
                return self._comparison(*self.test(node, holds))
            case Read() | Term():
                return self.statement(node, holds)
        return Clause(f"{'' if holds else 'not '}`{self.source.quote(node.span)}`")

    def statement(self, node: Read | Term, holds: bool) -> Clause:
        named = node if isinstance(node, Term) else node.variable
        wording = named.wording
        if words := wording.says if holds or not wording.negated else wording.negated:
            denial = _DENIAL * (not holds and not wording.negated)
            text = denial + words + self.names.tag(words, named.name)
        elif not wording.called:
            text = f"{named.name} is {'true' if holds else 'false'}"
        else:
            text = f"{self.nouns.being(node)} {'true' if holds else 'false'}"
        return Clause(inflected(text, singular=False), is_loose(text))

    def counted(self, heading: str, count: Apply) -> Listing:
        """A condition that the params rule out is not listed."""
        parts = [part for part in map(self.outline, count.operands) if part is not False]
        return Listing(heading, tuple(map(spelled_out, parts)) or (spelled_out(False),))

    def test(self, node: Compare, holds: bool = True) -> Test:
        """The comparison with its subject on the left."""
        operator = node.operator if holds else NEGATION[node.operator]
        if self._is_fixed(node.left) and not self._is_fixed(node.right):
            return node.right, MIRROR[operator], node.left
        return node.left, operator, node.right

    def _is_fixed(self, node: Node) -> bool:
        return self.nouns.is_value(node) or isinstance(self.nouns.drawn(node), Constant)

    def _comparison(self, subject: Node, operator: str, other: Node) -> Outline | bool:
        nouns, fixed = self.nouns, self.nouns.drawn(other)
        if subject.kind is Kind.BOOL:
            return self._alike(subject, other, operator == "=")
        if subject.kind is Kind.SYMBOL and isinstance(fixed, Constant):
            return self._member(subject, (str(fixed.value),), operator == "=")
        if nouns.is_value(other):
            return self._limits(subject, [(operator, other)], "and")
        left, right = nouns.being(subject, nouns.unit(other)), nouns.noun(other, nouns.unit(subject))
        if operator in ("=", "!="):
            same = "equal to" if subject.kind is Kind.NUMBER else "the same as"
            relation = same if operator == "=" else f"not {same}"
        else:
            relation = self.style.comparison(operator, "date" if subject.kind is Kind.DATE else "noun")
        return Clause(f"{left} {relation} {right}", is_loose(f"{left} {right}"))

    def _alike(self, one: Node, other: Node, holds: bool) -> Outline | bool:
        first, second = self.outline(one), self.outline(other)
        if isinstance(first, bool):
            return self.outline(other, first == holds)
        if isinstance(second, bool):
            return self.outline(one, second == holds)
        return Listing(
            "both or neither of these hold" if holds else "exactly one of these holds", (first, second)
        )

    def _together(self, junction: Junction, joint: str, holds: bool) -> Outline | None:
        """Two limits on one subject, or a list of its values, in one clause."""
        parts = [self.nouns.drawn(part) for part in junction.operands]
        tests = [self.test(part, holds) for part in parts if isinstance(part, Compare)]
        if len(tests) != len(parts) or not all(self.nouns.is_value(limit) for _, _, limit in tests):
            return None
        signs = sorted(operator[0] for _, operator, _ in tests)
        is_list = set(signs) == {"=" if joint == "or" else "!"}
        subjects = {_identity(self.nouns.drawn(subject)) for subject, _, _ in tests}
        if len(subjects) > 1 or not (is_list or signs == ["<", ">"]):
            return None
        return self._limits(tests[0][0], [(operator, limit) for _, operator, limit in tests], joint)

    def _limits(self, subject: Node, limits: Sequence[tuple[str, Node]], joint: str) -> Outline:
        nouns, drawn, last = self.nouns, self.nouns.drawn(subject), limits[-1][1]
        says, operators = nouns.clause(subject), [operator for operator, _ in limits]
        is_denial, is_dated = operators[0] == "!=", subject.kind is Kind.DATE
        values = [nouns.following(self._pattern(subject, limit), limit) for _, limit in limits]
        is_long = len(limits) > 1

        def amount(use: Literal["clause", "noun", "count"]) -> str:
            words = [
                self.style.comparison(sign.strip("!"), "date" if is_dated else use) for sign in operators
            ]
            if operators[0] in ("=", "!="):
                return f"{words[0]} {listed(values, 'or')}"
            return f" {joint} ".join(f"{word} {value}" for word, value in zip(words, values, strict=True))

        if says:
            before, _, after = (nouns.agreeing(part, last) for part in units.split_clause(says, None))
            # The comparison has its own "on", or none: "was placed before", not "was placed on before".
            before = before[:-3] if is_dated and before.endswith(" on ") else before
            text = f"{_DENIAL * is_denial}{before}{amount('clause')}{after}"
            return Clause(text, is_denial or is_long or is_loose(says))
        predicate = denied(values) if is_denial else amount("noun")
        if isinstance(drawn, Apply) and drawn.operator is COUNT:
            if is_long or is_denial:
                return self.counted(f"the number of these that hold is {predicate}", drawn)
            return self.counted(f"{amount('count')} of these {nouns.agreeing('[holds|hold]', last)}", drawn)
        being = nouns.being(subject)
        return Clause(f"{being} {predicate}", is_long or is_loose(being))

    def _pattern(self, subject: Node, limit: Node) -> str:
        """How a limit on this subject is shown."""
        own, unit = self.nouns.unit(subject), self.nouns.unit(limit)
        if units.is_percent(unit) and isinstance(self.nouns.drawn(subject), Apply):
            unit = None  # 100 * a / b is to be more than 43, and not more than 43%
        says = self.nouns.clause(subject)
        return units.split_clause(says, unit or own)[1] if says else unit or own or units.BARE

    def _member(self, subject: Node, values: tuple[str, ...], holds: bool) -> Outline | bool:
        drawn = self.nouns.drawn(subject)
        if isinstance(drawn, Constant):
            return (drawn.value in values) == holds
        known, says = symbols(drawn), self.nouns.clause(drawn)
        others = tuple(value for value in known if value not in values)
        if not holds and says and 0 < len(others) <= _FEW:
            values, holds = others, True
        words = self.names.values(values, known)
        if says:
            text = _DENIAL * (not holds) + inflected(says, singular=False).replace("{}", listed(words, "or"))
        else:
            text = f"{self.nouns.being(drawn)} {listed(words, 'or') if holds else denied(words)}"
        return Clause(text, is_loose(text))


def _identity(node: Node) -> object:
    return node.variable if isinstance(node, Read) else node.body if isinstance(node, Term) else node

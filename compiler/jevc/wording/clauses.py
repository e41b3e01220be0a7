"""Conditions in words. A negation is pushed down to the comparisons."""

from collections.abc import Mapping

from jevc.policy.extents import symbols
from jevc.policy.nodes import (
    MIRROR,
    NEGATION,
    Apply,
    Compare,
    Constant,
    Junction,
    Kind,
    Member,
    Node,
    Not,
    Read,
    Term,
    Unless,
    Wording,
)
from jevc.syntax.source import Source
from jevc.wording.nouns import Nouns
from jevc.wording.outline import (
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
from jevc.wording.style import Style
from jevc.wording.values import Holes, inflected

_FEW = 3  # up to so many other values are named, in place of a "not"

Test = tuple[Node, str, Node]


class Speaker:
    """Words one draw of a policy's picks in one style."""

    def __init__(self, source: Source, choices: Mapping[str, int] | None, style: Style, holes: Holes) -> None:
        self.source = source
        self.style = style
        self.nouns = Nouns(source, choices, holes, self.line)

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
                return self._between(node, joint, holds) or grouped(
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
            case Read():
                return self.statement(node.variable.name, node.variable.wording, holds)
            case Term():
                return self.statement(node.name, node.wording, holds)
        return Clause(f"{'' if holds else 'not '}`{self.source.quote(node.span)}`")

    def statement(self, name: str, wording: Wording, holds: bool) -> Clause:
        if wording.says:
            text = wording.says if holds else wording.negated or f"it is not the case that {wording.says}"
        elif wording.called:
            text = f"{wording.called} {'holds' if holds else 'does not hold'}"
        else:
            text = f"{name} is {'true' if holds else 'false'}"
        return Clause(inflected(text, singular=False), is_loose(text))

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
            if isinstance(fixed, Constant):
                return self.outline(subject, fixed.value == (operator == "="))
            heading = "both or neither of these hold" if operator == "=" else "exactly one of these holds"
            return Listing(heading, (spelled_out(self.outline(subject)), spelled_out(self.outline(other))))
        if subject.kind is Kind.SYMBOL and isinstance(fixed, Constant):
            return self._member(subject, (str(fixed.value),), operator == "=")
        if nouns.is_value(other):
            return self._limits(subject, [(operator, other)], "and")
        left, right = nouns.noun(subject, nouns.unit(other)), nouns.noun(other, nouns.unit(subject))
        if operator in ("=", "!="):
            same = "equal to" if subject.kind is Kind.NUMBER else "the same as"
            relation = same if operator == "=" else f"not {same}"
        else:
            relation = self.style.comparison(operator, dated=subject.kind is Kind.DATE)
        return Clause(f"{left} is {relation} {right}", is_loose(f"{left} {right}"))

    def _between(self, junction: Junction, joint: str, holds: bool) -> Outline | None:
        """Two limits on one subject, in one clause."""
        parts = [self.nouns.drawn(part) for part in junction.operands]
        tests = [self.test(part, holds) for part in parts if isinstance(part, Compare)]
        if len(parts) != 2 or len(tests) != 2 or {operator[0] for _, operator, _ in tests} != {"<", ">"}:
            return None
        subjects = {_identity(self.nouns.drawn(subject)) for subject, _, _ in tests}
        if len(subjects) > 1 or not all(self.nouns.is_value(limit) for _, _, limit in tests):
            return None
        return self._limits(tests[0][0], [(operator, limit) for _, operator, limit in tests], joint)

    def _limits(self, subject: Node, limits: list[tuple[str, Node]], joint: str) -> Outline:
        nouns, dated = self.nouns, subject.kind is Kind.DATE
        counted, says, last = nouns.drawn(subject), nouns.wording(subject).says, limits[-1][1]
        is_denial = limits[0][0] == "!="
        in_clause = bool(says) or (isinstance(counted, Apply) and counted.function == "count")
        words = [
            self.style.comparison("=" if is_denial and says else operator, dated=dated, in_clause=in_clause)
            + f" {nouns.noun(limit, nouns.unit(subject))}"
            for operator, limit in limits
        ]
        amount = f" {joint} ".join(words)
        if isinstance(counted, Apply) and counted.function == "count":
            heading = f"the number of these that hold is {amount}"
            if len(limits) == 1 and not is_denial:
                heading = f"{amount} of these {nouns.agreeing('[holds|hold]', last)}"
            return Listing(heading, tuple(spelled_out(self.outline(part)) for part in counted.operands))
        if not says:
            noun = nouns.noun(subject)
            return Clause(f"{noun} is {amount}", len(limits) > 1 or is_loose(noun))
        before, after = (nouns.agreeing(part, last) for part in says.split("{}"))
        denial = "it is not the case that " * is_denial
        return Clause(f"{denial}{before}{amount}{after}", is_denial or len(limits) > 1 or is_loose(says))

    def _member(self, subject: Node, values: tuple[str, ...], holds: bool) -> Outline | bool:
        drawn = self.nouns.drawn(subject)
        if isinstance(drawn, Constant):
            return (drawn.value in values) == holds
        known, says = symbols(drawn), self.nouns.wording(drawn).says
        others = tuple(value for value in known if value not in values)
        if not holds and says and 0 < len(others) <= _FEW:
            values, holds = others, True
        words = [known.get(value, value) for value in values]
        if any(map(is_loose, words)):
            words = [f'"{word}"' for word in words]
        listed = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
        if says and holds:
            return Clause(inflected(says, singular=False).replace("{}", listed), is_loose(f"{says} {listed}"))
        if not holds:
            many = (
                f"neither {words[0]} nor {words[-1]}"
                if len(words) == 2
                else f"none of {', '.join(words[:-1])} and {words[-1]}"
            )
            listed = f"not {listed}" if len(words) == 1 else many
        text = f"{self.nouns.noun(drawn)} is {listed}"
        return Clause(text, is_loose(text))


def _identity(node: Node) -> object:
    return node.variable if isinstance(node, Read) else node.body if isinstance(node, Term) else node

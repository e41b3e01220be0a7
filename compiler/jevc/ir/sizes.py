"""Holds a policy to the limits on its size."""

from dataclasses import astuple, dataclass

from jevc import limits
from jevc.ir.bounds import bounds_of, symbols
from jevc.ir.nodes import Aggregate, Local, Member, Node, Pick, Place, Read, Term, is_condition, is_defined
from jevc.ir.policy import Policy
from jevc.ir.traversal import children, walk
from jevc.syntax.diagnostics import Diagnostic, Mistake
from jevc.syntax.source import Span

_PART = 50  # characters of a name or its wording that count as one more part
TOO_DEEP = f"operations are nested more than {limits.NESTING} deep"


def too_deep(span: Span) -> Mistake:
    return Mistake(TOO_DEEP, span, "each parenthesis, each `let` on the way and each + of a sum counts")


@dataclass(frozen=True)
class _Size:
    depth: int
    written: int  # a defined term counts as one
    expanded: int


class SizeCheck:
    """Measures nodes as they are made, so that nothing past a limit is ever built on."""

    def __init__(self) -> None:
        self._sizes: dict[Node, _Size] = {}

    def passed(self, node: Node) -> Node:
        size = self._size(node)
        if size.depth > limits.NESTING:
            raise too_deep(node.span)
        for parts, most in ((size.written, limits.WRITTEN_SIZE), (size.expanded, limits.EXPANDED_SIZE)):
            if parts > most:
                raise Mistake(f"with its lets written out, this has more than {most:,} parts", node.span)
        if node.kind.is_numeric:
            bounds = bounds_of(node)
            if max(bounds.magnitude, bounds.denominator) > 10**limits.RESULT_DIGITS:
                raise Mistake(f"this can reach more than {limits.RESULT_DIGITS} digits", node.span)
        return node

    def _size(self, node: Node) -> _Size:
        if node not in self._sizes:
            parts = [self._size(child) for child in children(node)]
            own = 1 + _characters(node) // _PART
            if isinstance(node, Aggregate | Place):  # stated once, and REPEATED_SIZE bounds the rest
                parts = sorted(parts, key=lambda part: (part.depth, part.expanded))[-1:]
            self._sizes[node] = _Size(
                1 + max((part.depth for part in parts), default=0),
                own
                if isinstance(node, Local) or (isinstance(node, Term) and is_defined(node))
                else own + sum(part.written for part in parts),
                own + sum(part.expanded for part in parts),
            )
        return self._sizes[node]


def _characters(node: Node) -> int:
    """About how much of the author's own text one use of the node puts in a rule."""
    match node:
        case Read(variable=named) | Pick(variable=named):
            return len(named.name) + sum(len(part or "") for part in astuple(named.wording))
        case Term():
            return len(node.name) + sum(len(part or "") for part in astuple(node.wording))
        case Member():
            wordings = symbols(node.subject)
            return sum(len(wordings.get(value, value)) for value in node.values)
    return 0


def excesses(policy: Policy) -> list[Diagnostic]:
    counted: list[tuple[str, list[Span], int]] = [
        ("facts and params", sorted(v.span for v in policy.variables if not v.slot), limits.VARIABLES),
        ("values in its lists", [fact.span for fact in policy.facts if fact.slot], limits.SLOTS),
        ("questions", [question.span for question in policy.questions], limits.QUESTIONS),
        ("conditions", [node.span for node in walk(*policy.tables) if is_condition(node)], limits.CONDITIONS),
    ]
    return [
        Diagnostic(f"a spec may have at most {most:,} {what}", spans[most], "this is one too many")
        for what, spans, most in counted
        if len(spans) > most
    ]

"""Warns of the parts of a policy that no record puts to use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jevc import effort
from jevc.chance import stream
from jevc.ir import core
from jevc.ir.nodes import Arm, Compare, Constant, Junction, Node, Table, is_condition
from jevc.ir.policy import Policy
from jevc.ir.traversal import heading_parts
from jevc.semantics import goals
from jevc.semantics.batch import Batch, drawn
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.instances import instances
from jevc.semantics.lookups.headings import dead_lines
from jevc.semantics.lowering import fires
from jevc.semantics.mcdc import conditions
from jevc.semantics.queries import GaveUp
from jevc.semantics.solver import Solver
from jevc.syntax.diagnostics import Diagnostic, warning
from jevc.syntax.source import Span

_SAMPLE = 4_096
_PATIENCE = 3  # warnings are dropped after so many queries that the solver could not settle


def dead_parts(policy: Policy, solver: Solver, warned: Sequence[Span]) -> list[Diagnostic]:
    search = _Search(policy, solver, _sample(policy), list(warned))
    return [*search.constant_conditions(), *search.dead_arms(), *search.dead_lines()]


def idle_conditions(policy: Policy) -> Iterator[Node]:
    """Those that change no answer on any record, whichever way they go."""
    sample, solver = _sample(policy), Solver(policy)
    in_headings = heading_parts(policy.clauses)
    for condition in conditions(policy):
        decides = goals.any_of(*condition.ways)
        first = condition.instances[0]
        if first not in in_headings and not sample.holds(decides).any() and not solver.possible(decides):
            yield first


def _sample(policy: Policy) -> Evaluator:
    batch = Batch(_SAMPLE, drawn(policy.variables, stream(_SAMPLE, "dead parts")))
    return Evaluator(policy, batch.take(admissible(policy, batch)), pinned=False)


@dataclass
class _Search:
    policy: Policy
    solver: Solver
    sample: Evaluator  # a record that meets a goal spares the solver a query
    warned: list[Span]
    timeouts: int = 0

    def constant_conditions(self) -> Iterator[Diagnostic]:
        in_headings = heading_parts(self.policy.clauses)
        for node, *others in instances(
            n for n in self.policy.clauses if _is_typed_as_one(n) and n not in in_headings
        ):
            ways = {"true": goals.negated(goals.all_of(node, *others)), "false": goals.any_of(node, *others)}
            for truth, other_way in ways.items():
                if not self._is_warned(node.span) and self._never(other_way):
                    self.warned.append(node.span)
                    hint = "given the ranges" + (" and the assumptions" if self.policy.assumptions else "")
                    yield warning(f"this condition is always {truth}", node.span, hint)

    def dead_arms(self) -> Iterator[Diagnostic]:
        dead = {
            arm
            for group in instances(node for node in self.policy.clauses if isinstance(node, Table))
            for arm, *firing in zip(group[0].arms, *map(fires, group), strict=True)
            if self._never(core.any_of(*firing))
        }
        for question in self.policy.questions:
            for answer in question.kind.answers:
                arms = [arm for arm in question.table.arms if _gives(arm, answer.symbol)]
                if dead.issuperset(arms):
                    dead.difference_update(arms)
                    hint = f"this arm is dead: {self._cause(arms[0])}" if arms else "no arm gives it"
                    span = arms[0].span if arms else question.spans[answer.symbol]
                    yield warning(f"the answer `{answer.label}` is unreachable", span, hint)
        for arm in sorted(dead, key=lambda arm: arm.span):
            if not self._is_warned(arm.span):
                yield warning("this arm is dead", arm.span, self._cause(arm))

    def dead_lines(self) -> Iterator[Diagnostic]:
        return (
            dead for dead in dead_lines(self.policy.clauses, self._never) if not self._is_warned(dead.span)
        )

    def _cause(self, dead: Arm) -> str:
        never, shadowed = "its condition never holds", "an earlier arm always wins"
        return {False: never, True: shadowed, None: f"{never}, or {shadowed}"}[self._possible(dead.condition)]

    def _is_warned(self, span: Span) -> bool:
        return any(span.start <= other.start and other.end <= span.end for other in self.warned)

    def _never(self, goal: Node | core.Expression) -> bool:
        return self._possible(goal) is False

    def _possible(self, goal: Node | core.Expression) -> bool | None:
        """None where it is too hard to tell."""
        if self.sample.holds(goal).any():
            return True
        if self.timeouts < _PATIENCE and not effort.is_half_spent():
            try:
                return self.solver.possible(goal, brief=True)
            except GaveUp:
                self.timeouts += 1
        return None


def _is_typed_as_one(node: Node) -> bool:
    """`x in 65..120` is one condition, though it may end where the range of x does."""
    if isinstance(node, Junction):
        return all(map(_is_end_of_range, node.operands))
    return is_condition(node) and not _is_end_of_range(node)


def _is_end_of_range(node: Node) -> bool:
    return isinstance(node, Compare) and node.operator not in ("=", "!=") and node.span == node.right.span


def _gives(arm: Arm, symbol: str) -> bool:
    return isinstance(arm.value, Constant) and arm.value.value == symbol

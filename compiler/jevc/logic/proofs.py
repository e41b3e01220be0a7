"""What is proved of every policy before any item is made."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from jevc.logic import goals
from jevc.logic.examples import Example
from jevc.logic.queries import GaveUp
from jevc.logic.solver import Solver
from jevc.policy.extents import extent
from jevc.policy.nodes import (
    Apply,
    Constant,
    Node,
    Table,
    Term,
    is_condition,
    is_otherwise,
    variables_in,
    walk,
)
from jevc.policy.policy import Expectation, Policy
from jevc.syntax.diagnostics import Diagnostic, warning
from jevc.syntax.source import Span

_PATIENCE = 3  # warnings are dropped after so many queries that the solver could not settle


def gave_up(span: Span) -> Diagnostic:
    hint = "products and ratios of facts are hard: try smaller ranges, or a `step`"
    return Diagnostic("the solver gave up on this", span, hint)


def prove(policy: Policy, warned: Sequence[Span] = ()) -> list[Diagnostic]:
    """`warned` holds the places that already have a warning, so that one slip is reported once."""
    return _Prover(policy, warned).run()


class _Prover:
    def __init__(self, policy: Policy, warned: Sequence[Span]) -> None:
        self.policy = policy
        self.solver = Solver(policy)
        self.warned = list(warned)
        self.at = Span(0, 0)  # what is being proved
        self.doubts = 0
        self.undefined: set[Node] = set()  # tables with gaps, and divisions by zero

    @cached_property
    def unassuming(self) -> Solver:
        return Solver(self.policy, assumed=False)

    def run(self) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        proofs: list[Callable[[], Iterator[Diagnostic]]] = [
            self.divisors,
            self.gaps,
            self.guards,
            self.expectations,
            self.dead_parts,
        ]
        try:
            found += self.assumptions()
            for proof in proofs * (not found):
                for diagnostic in proof():
                    found.append(diagnostic)
        except GaveUp:
            found.append(gave_up(self.at))
        return found

    def counterexample(self, goal: Node, span: Span) -> Example | None:
        self.at = span
        return Example.find(self.policy, self.solver, goal)

    def assumptions(self) -> Iterator[Diagnostic]:
        assumptions = self.policy.assumptions
        self.at = assumptions[-1].span if assumptions else self.at
        if self.solver.possible(goals.TRUE):
            return
        count = next(
            n
            for n in range(len(assumptions) + 1)
            if not self.unassuming.possible(goals.all_of(*assumptions[:n]))
        )
        *earlier, culprit = assumptions[:count]
        for other in list(earlier):
            if not self.unassuming.possible(goals.all_of(culprit, *(a for a in earlier if a is not other))):
                earlier.remove(other)
        lines = " and ".join(f"line {self.policy.source.line(other.span.start)}" for other in earlier)
        yield Diagnostic(
            "no record can meet the assumptions", culprit.span, f"this contradicts {lines or 'the ranges'}"
        )

    def divisors(self) -> Iterator[Diagnostic]:
        for node in self.policy.nodes:
            if isinstance(node, Apply) and node.function == "/":
                divisor = node.operands[1]
                is_zero = goals.compared(divisor, "=", Fraction(0))
                if extent(divisor).low <= 0 <= extent(divisor).high and (
                    found := self.counterexample(is_zero, divisor.span)
                ):
                    self.undefined.add(node)
                    hint = "narrow its range, or divide by max(..., 1)"
                    yield Diagnostic(
                        "this divisor can be zero", divisor.span, hint, (f"it is zero if {found.condition}",)
                    )

    def gaps(self) -> Iterator[Diagnostic]:
        questions = {question.table: question for question in self.policy.questions}
        for table in self.policy.nodes:
            if not isinstance(table, Table) or any(map(is_otherwise, table.arms)):
                continue
            none_holds = goals.negated(goals.any_of(*(arm.condition for arm in table.arms)))
            if self.is_defined(table) and (found := self.counterexample(none_holds, table.span)):
                self.undefined.add(table)
                notes = [f"no arm holds if {found.condition}"]
                if question := questions.get(table):
                    notes += [
                        "to hold that record to an answer, paste this and choose one:",
                        found.as_expectation([question]),
                    ]
                subject = f"`{question.key}`" if question else "this `first`"
                yield Diagnostic(
                    f"{subject} has a gap", table.span, "add an arm, or end with `otherwise`", tuple(notes)
                )

    def guards(self) -> Iterator[Diagnostic]:
        readers: list[tuple[str, Node]] = [
            (f"`{question.key}`", question.table) for question in self.policy.questions
        ]
        readers += [(f"the `when` of `{fact.name}`", fact.guard) for fact in self.policy.facts if fact.guard]
        for reader, node in readers:
            self.at = node.span
            guarded = [variable for variable in variables_in([node]) if variable.guard]
            if not guarded or not self.is_defined(node) or not self.unassuming.reads_absent(node, guarded):
                continue
            # Where facts matter only together, none is to blame alone.
            for fact in [f for f in guarded if self.unassuming.reads_absent(node, [f])] or guarded[:1]:
                assert fact.guard
                message = f"{reader} can depend on `{fact.name}` when the record lacks it"
                yield Diagnostic(
                    message, node.span, f"read it only where {self.policy.source.quote(fact.guard.span)}"
                )

    def expectations(self) -> Iterator[Diagnostic]:
        for expectation in self.policy.expectations:
            condition = expectation.condition or goals.TRUE
            self.at = expectation.span
            if not self.is_defined(goals.all_of(expectation.claim, condition)):
                continue
            if not self.solver.possible(condition):
                hint = "check it against the ranges and the assumptions"
                yield Diagnostic("nothing can meet this condition", condition.span, hint)
            elif found := self.counterexample(
                goals.all_of(condition, goals.negated(expectation.claim)), expectation.span
            ):
                yield self.disappointment(expectation, found)

    def disappointment(self, expectation: Expectation, found: Example) -> Diagnostic:
        read = {node.name: node for node in walk(expectation.claim) if isinstance(node, Term)}
        questions = [question for question in self.policy.questions if question.key in read]
        line = found.as_expectation(questions) if questions else found.as_refutation(expectation.claim)
        return Diagnostic(
            "this expectation does not hold", expectation.span, "", ("the policy says instead:", line)
        )

    def dead_parts(self) -> Iterator[Diagnostic]:
        nodes = list(walk(*self.policy.tables))
        for node in filter(is_condition, nodes):
            for truth, other_way in (("true", goals.negated(node)), ("false", node)):
                if not self.is_warned(node.span) and self.never(other_way):
                    self.warned.append(node.span)
                    yield warning(
                        f"this condition is always {truth}", node.span, "given the ranges and the assumptions"
                    )
        dead = set()
        for table in nodes:
            if isinstance(table, Table):
                dead |= {
                    arm
                    for arm, fires in zip(table.arms, goals.fires(table), strict=True)
                    if self.never(fires)
                }
        for question in self.policy.questions:
            for answer in question.answers:
                arms = {
                    a
                    for a in question.table.arms
                    if isinstance(a.value, Constant) and a.value.value == answer.symbol
                }
                if arms <= dead:
                    dead -= arms
                    hint = (
                        "its arm is dead: it never holds, or an earlier arm always wins"
                        if arms
                        else "no arm gives it"
                    )
                    yield warning(f"the answer `{question.label(answer)}` is unreachable", answer.span, hint)
        for arm in sorted(dead, key=lambda arm: arm.span):
            if not self.is_warned(arm.span):
                yield warning("this arm is dead", arm.span, "it never holds, or an earlier arm always wins")

    def is_defined(self, node: Node) -> bool:
        return not self.undefined or self.undefined.isdisjoint(walk(node))

    def is_warned(self, span: Span) -> bool:
        return any(span.start <= other.start and other.end <= span.end for other in self.warned)

    def never(self, goal: Node) -> bool:
        if self.doubts < _PATIENCE:
            try:
                return not self.solver.possible(goal, brief=True)
            except GaveUp:
                self.doubts += 1
        return False

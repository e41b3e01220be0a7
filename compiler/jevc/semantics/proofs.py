"""What is proved of every policy before any item is made."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

from jevc import effort, limits, stages
from jevc.ir.calls import margin
from jevc.ir.nodes import NOWHERE, TRUE, Aggregate, Apply, Lookup, Node, Table, Term, Variable, is_otherwise
from jevc.ir.operators.entry import Precondition
from jevc.ir.policy import Expectation, Policy
from jevc.ir.traversal import variables_in, walk
from jevc.semantics import goals
from jevc.semantics.counterexamples import Example
from jevc.semantics.dead_parts import dead_parts
from jevc.semantics.instances import Presence, instances
from jevc.semantics.lookups import headings
from jevc.semantics.queries import GaveUp
from jevc.semantics.solver import Solver
from jevc.syntax.diagnostics import Diagnostic, SpecError, shortened
from jevc.syntax.source import Span

_GUARDING = "join the two with `and`, or settle the other records in an earlier arm; no `assume` will do"


def gave_up(span: Span) -> Diagnostic:
    hint = "products, ratios and long stretches of the calendar are hard: try smaller ranges, or a `step`"
    return Diagnostic("the solver gave up on this", span, hint)


@contextmanager
def placing_timeouts(policy: Policy | None, span: Span | None = None) -> Iterator[None]:
    """A solver that gives up is a mistake in the spec: at the span, or else at the first question."""
    effort.turn_to(span)
    try:
        yield
    except GaveUp:
        assert policy
        raise SpecError(policy.source, [gave_up(span or policy.questions[0].span)]) from None
    effort.turn_to(None)


def prove(policy: Policy, warned: Sequence[Span] = (), *, with_warnings: bool = True) -> list[Diagnostic]:
    """`warned` holds the places that already have a warning, so that one slip is reported once."""
    stages.begin("the proofs")
    prover = _Prover(policy)
    errors = prover.errors()
    # Which parts are dead means little while the policy is still wrong.
    return errors or (dead_parts(policy, prover.solver, warned) if with_warnings else [])


class _Prover:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.solver = Solver(policy)
        self.presence = Presence(policy.nodes)
        self.undefined: set[Node] = set()  # tables with gaps, and operators whose preconditions fail
        self.blamed: set[Variable] = set()  # facts that are read where the record lacks them

    @cached_property
    def unassuming(self) -> Solver:
        return Solver(self.policy, assumed=False)

    def errors(self) -> list[Diagnostic]:
        policy, found = self.policy, list[Diagnostic]()
        failed: set[Span] = set()
        span = policy.assumptions[-1].span if policy.assumptions else NOWHERE
        try:
            if not self.solver.possible(TRUE):
                return [self.contradiction()]
            for span, proof in self.obligations():
                effort.turn_to(span)
                if span not in failed:  # one instance of a clause speaks for all
                    found += (errors := list(proof()))
                    failed.update([span] * bool(errors))
                if len(found) >= limits.DIAGNOSTICS:
                    break
        except GaveUp:
            found.append(gave_up(span))
        except effort.Exhausted:
            if not found:
                raise
        effort.turn_to(None)
        return found

    def obligations(self) -> Iterator[tuple[Span, Callable[[], Iterator[Diagnostic]]]]:
        """Each thing to prove, with its place. What a later one reads is proved to be defined first."""
        policy = self.policy
        for node in policy.nodes:
            if isinstance(node, Apply) and (needed := node.operator.requires):
                yield node.operands[needed.operand].span, partial(self.precondition, node, needed)
            elif isinstance(node, Table) and not any(map(is_otherwise, node.arms)):
                yield node.span, partial(self.gap, node)
            elif isinstance(node, Lookup):
                yield node.span, partial(self.faulty_headings, node)
        for group in instances(node for node in policy.nodes if isinstance(node, Aggregate)):
            if group[0].reduction.needs_an_element:
                yield group[0].span, partial(self.emptiness, group)
        for fact in policy.facts:
            if fact.guard and not fact.slot:
                yield fact.guard.span, partial(self.absent_facts, f"the `when` of `{fact.name}`", fact.guard)
        for question in policy.questions:
            yield question.span, partial(self.absent_facts, f"`{question.key}`", question.table)
        for expectation in policy.expectations:
            yield expectation.span, partial(self.disappointment, expectation)

    def refuted(
        self, goal: Node, plain: Diagnostic, illustrate: Callable[[Example], Diagnostic]
    ) -> Iterator[Diagnostic]:
        """A diagnostic if the goal can be met, with an example unless that is too hard to come by."""
        if self.solver.possible(goal):
            with suppress(GaveUp):
                example = Example.find(self.policy, self.solver, goal)
                plain = illustrate(example) if example else plain
            yield plain

    def contradiction(self) -> Diagnostic:
        assumptions, possible = self.policy.assumptions, self.unassuming.possible
        count = bisect_left(
            range(len(assumptions)), True, key=lambda n: not possible(goals.all_of(*assumptions[:n]))
        )
        *earlier, culprit = assumptions[:count]
        for other in list(earlier):
            if not effort.is_half_spent() and not possible(
                goals.all_of(culprit, *(a for a in earlier if a is not other))
            ):
                earlier.remove(other)
        lines = " and ".join(f"line {self.policy.source.line(other.span.start)}" for other in earlier)
        hint = f"this contradicts {lines or 'the ranges'}"
        return Diagnostic("no record can meet the assumptions", culprit.span, hint)

    def precondition(self, node: Apply, needed: Precondition) -> Iterator[Diagnostic]:
        subject = node.operands[needed.operand]
        other = Fraction(0) if needed.other is None else node.operands[needed.other]
        fault = goals.all_of(goals.compared(subject, needed.sign, other), *self.presence.of(node))
        plain = Diagnostic(f"{needed.subject} can be {needed.fault}", subject.span, needed.hint)

        def illustrate(example: Example) -> Diagnostic:
            return replace(plain, notes=(f"it is {needed.fault} if {example.condition}",))

        if margin(node, needed).may_be(needed.sign) and self.is_defined(fault):
            for error in self.refuted(fault, plain, illustrate):
                self.undefined.add(node)
                yield error

    def gap(self, table: Table) -> Iterator[Diagnostic]:
        question = next((question for question in self.policy.questions if question.table is table), None)
        subject = f"`{question.key}`" if question else "this `first`"
        message = f"{subject} has a gap: for some records, no arm holds"
        plain = Diagnostic(message, table.span, "add an arm, or end with `otherwise`")

        def illustrate(example: Example) -> Diagnostic:
            if question is None:
                return replace(plain, notes=(f"no arm holds if {example.condition}",))
            note = "here is such a record; give it the answer that you want, and keep the line as a test:"
            return replace(plain, notes=(note,), expectation=example.as_expectation([question]))

        if self.is_defined(table):
            none_holds = goals.negated(goals.any_of(*(arm.condition for arm in table.arms)))
            for error in self.refuted(goals.all_of(none_holds, *self.presence.of(table)), plain, illustrate):
                self.undefined.add(table)
                yield error

    def faulty_headings(self, table: Lookup) -> Iterator[Diagnostic]:
        for error in (
            headings.faults(self.policy, self.solver, table, self.presence.of(table))
            if self.is_defined(table)
            else ()
        ):
            self.undefined.add(table)
            yield error

    def emptiness(self, group: list[Aggregate]) -> Iterator[Diagnostic]:
        """The least of no elements has no value. That is a fault only where something turns on it."""
        policy, name = self.policy, group[0].reduction.name
        hint = f"give the list one element at least, or test first: count({group[0].element.list.name}) > 0"
        plain = Diagnostic(f"this `{name}` can have no element to take", group[0].span, hint)
        claims = [goals.all_of(*filter(None, [e.condition]), e.claim) for e in policy.expectations]
        roots = [*policy.tables, *policy.guards, *claims]
        roots = [root for root in roots if not set(group).isdisjoint(walk(root))]
        lacking = goals.negated(goals.all_of(*map(goals.has_value, roots)))
        empty = (
            goals.all_of(goals.negated(goals.has_value(node)), *self.presence.of(node)) for node in group
        )
        fault = goals.all_of(goals.any_of(*empty), lacking)

        def illustrate(example: Example) -> Diagnostic:
            return replace(plain, notes=(f"it has none if {example.condition}",))

        for error in self.refuted(fault, plain, illustrate) if self.is_defined(fault) else ():
            self.undefined.update(group)
            yield error

    def absent_facts(self, reader: str, node: Node) -> Iterator[Diagnostic]:
        guarded = [v for v in variables_in([node]) if v.guard and not v.slot and v not in self.blamed]
        if not guarded or not self.is_defined(node) or not self.unassuming.reads_absent(node, guarded):
            return
        # Where facts matter only together, none is to blame alone.
        for fact in [f for f in guarded if self.unassuming.reads_absent(node, [f])] or guarded[:1]:
            assert fact.guard
            self.blamed.add(fact)
            guard = shortened(self.policy.source.quote(fact.guard.span))
            yield Diagnostic(
                f"{reader} can depend on `{fact.name}` when the record lacks it",
                node.span,
                f"read it only where `{guard}` holds",
                (_GUARDING,),
            )

    def disappointment(self, expectation: Expectation) -> Iterator[Diagnostic]:
        claim, condition = expectation.claim, expectation.condition or TRUE
        if not self.is_defined(goals.all_of(claim, condition)):
            return
        if not self.solver.possible(condition):
            hint = "check it against the ranges and the assumptions"
            yield Diagnostic("nothing can meet this condition", condition.span, hint)
            return
        read = {node.name for node in walk(claim) if isinstance(node, Term)}
        questions = [question for question in self.policy.questions if question.key in read]
        plain = Diagnostic("this expectation does not hold", expectation.span)

        def illustrate(example: Example) -> Diagnostic:
            line = example.as_expectation(questions) if questions else example.as_refutation(claim)
            return replace(plain, notes=("for one record, the policy says instead:",), expectation=line)

        yield from self.refuted(goals.all_of(condition, goals.negated(claim)), plain, illustrate)

    def is_defined(self, node: Node) -> bool:
        return not self.undefined or self.undefined.isdisjoint(walk(node))

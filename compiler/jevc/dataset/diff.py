"""Proves that two versions of a policy decide alike, or finds records on which they do not."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from jevc import stages
from jevc.cases.counterexamples import Search
from jevc.cases.decisions import values_of
from jevc.cases.room import room_of, with_room
from jevc.chance import Mask
from jevc.errors import JevcError
from jevc.formats.decisions import as_text
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import TRUE, Constant, Node, Term
from jevc.ir.policy import Policy, Question
from jevc.ir.settings import as_written, fixed_params, refuse_unknown
from jevc.ir.traversal import variables_in, walk
from jevc.semantics import goals
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.goals import has_value
from jevc.semantics.queries import GaveUp
from jevc.semantics.three_valued import Certainty
from jevc.semantics.usage import Usage
from jevc.semantics.versions.documents import rewritten
from jevc.semantics.versions.joint import Contest, Joint, Side
from jevc.semantics.versions.matching import Matching

_FEWEST = 3  # examples; past so many, only one that shows another pair of arms is worth reading
_TURNS = 6


@dataclass(frozen=True)
class Outcome:
    answer: str | None  # None where the version has no answer for the record
    reason: str  # the arm with its line, or why there is no answer


@dataclass(frozen=True)
class Difference:
    facts: tuple[tuple[str, str | None], ...]  # those that either rule reads, as spelled; None if left out
    params: tuple[tuple[str, str], ...]
    lets: tuple[tuple[str, str, str], ...]  # those whose values differ: a name, the old value and the new
    outcomes: tuple[tuple[str, Outcome, Outcome], ...]  # a question's key, the old outcome and the new
    outside: Policy | None  # the version whose ranges or assumptions leave the record out


class Comparison:
    """`settings` fixes params by name, in each version that has them.

    With `written`, each version's other params take the values that its own document gives them.
    """

    def __init__(
        self, old: Policy, new: Policy, settings: Mapping[str, object], limit: int, *, written: bool = False
    ) -> None:
        refuse_unknown(settings, [old, new])
        room = room_of(old) | room_of(new)  # each must decide the other's longest lists
        old, new = with_room(old, room), with_room(new, room)
        self.matching = Matching(old, new, set(rewritten(old, new)) - settings.keys() if written else ())
        fixed = {
            param: places[param.name]
            for policy in (old, new)
            for places in [fixed_params({**(as_written(policy) if written else {}), **settings}, policy)]
            for param in policy.params
            if param.name in places
        }
        self.under_new = Search(Joint(self.matching, host_is_new=True, fixed=fixed))
        self.under_old = Search(Joint(self.matching, host_is_new=False, fixed=fixed))
        self.examples = self._find(limit)
        self.differences = [described(search.joint, record) for search, record in self.examples]
        self.is_alike = not (self.examples or self.matching.added or self.matching.removed)

    def _find(self, limit: int) -> list[tuple[Search, Batch]]:
        """Some records that get different answers. There are none only if that was proved."""
        stages.begin("the search")
        searches = self.under_new, self.under_old
        is_trusted = all(search.is_trusted for search in searches)
        if not is_trusted and (found := list(islice(self._examples(Search.sampled), limit))):
            return found
        stages.begin("the proofs")
        try:
            # One hard query may be answered, and the next not: ask no more than the verdict needs.
            found = list(islice(self._examples(Search.solved), limit if is_trusted else 1))
            if not found and not any(search.solver.possible(TRUE) for search in searches):
                raise JevcError("no values of the params meet the assumptions of both versions")
        except GaveUp:
            raise JevcError(
                "cannot tell whether the two decide alike: the solver gave up. "
                "Products and ratios of facts are hard: try smaller ranges, a `step`, or --set"
            ) from None
        return found

    def _examples(self, find: Callable[[Search, Node, int], Batch | None]) -> Iterator[tuple[Search, Batch]]:
        """One for each pair of arms that disagree. Records that both versions allow come first."""
        new, old = self.under_new, self.under_old
        grounds = [
            (new, new.joint.guest_allows),
            (new, goals.negated(new.joint.guest_allows)),
            (old, goals.negated(old.joint.guest_allows)),
        ]
        told: list[list[tuple[int, int]]] = [[] for _ in new.joint.contests]
        seen: list[Difference] = []
        fruitful = []
        for search, ground in grounds:
            contests = search.joint.contests
            while record := find(search, goals.all_of(ground, _untold(contests, told)), len(seen)):
                evaluator = Evaluator(search.joint.policy, record, pinned=False)
                for contest, arms in zip(contests, told, strict=True):
                    arms.append(_arms(contest, evaluator))
                seen.append(described(search.joint, record))
                fruitful.append((search, ground))
                yield search, record
        for search, ground in fruitful[:1]:
            for turn in range(len(seen), _TURNS):
                if len(seen) >= _FEWEST:
                    return
                record = find(search, goals.all_of(ground, search.joint.differs), turn)
                if record and (difference := described(search.joint, record)) not in seen:
                    seen.append(difference)
                    yield search, record


def _untold(contests: list[Contest], told: list[list[tuple[int, int]]]) -> Node:
    """Some question differs, by a pair of arms that no example has shown."""
    claims = []
    for contest, pairs in zip(contests, told, strict=True):
        shown = (
            goals.all_of(
                goals.compared(contest.old_arm, "=", Fraction(old)),
                goals.compared(contest.new_arm, "=", Fraction(new)),
            )
            for old, new in pairs
        )
        claims.append(goals.all_of(contest.differs, goals.negated(goals.any_of(*shown))))
    return goals.any_of(*claims)


def _arms(contest: Contest, evaluator: Evaluator) -> tuple[int, int]:
    return int(evaluator.number(contest.old_arm).at(0)), int(evaluator.number(contest.new_arm).at(0))


def described(joint: Joint, record: Batch) -> Difference:
    evaluator = Evaluator(joint.policy, record, pinned=False)
    contests = [contest for contest in joint.contests if evaluator.holds(contest.differs)[0]]
    assert contests, "a fault in jevc: the solver finds a difference, and the evaluator none"
    outcomes = []
    for contest in contests:
        old, new = _arms(contest, evaluator)
        was = _outcome(joint.old, contest.old, old, evaluator)
        outcomes.append((contest.new.key, was, _outcome(joint.new, contest.new, new, evaluator)))
    sides = (joint.old, [c.old for c in contests]), (joint.new, [c.new for c in contests])
    before, after = (_values(side, questions, evaluator) for side, questions in sides)
    values: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for key, value in {**before, **after}.items():
        earlier = before.get(key, value)
        values[key[0]].append((key[1], value if earlier == value else f"{earlier} (old), {value} (new)"))
    absent = {name for name, claim in joint.left_out.items() if evaluator.holds(claim)[0]}
    facts = tuple((name, None if name in absent else value) for name, value in values[True])
    outside = None if evaluator.holds(joint.guest_allows)[0] else joint.guest.policy
    old_lets, new_lets = (_lets(side, questions, evaluator) for side, questions in sides)
    lets = tuple((n, old_lets[n], value) for n, value in new_lets.items() if old_lets.get(n, value) != value)
    return Difference(facts, tuple(values[False]), lets, tuple(outcomes), outside)


def _values(side: Side, questions: list[Question], evaluator: Evaluator) -> dict[tuple[bool, str], str]:
    usage = Usage([side.node(question.table) for question in questions], evaluator.batch)
    values = {}
    for own, variable in side.variables.items():
        if usage.of(variable)[0] and (not own.guard or evaluator.holds(side.node(own.guard))[0]):
            place = int(evaluator.batch.columns[variable.name][0])
            values[own.is_fact, own.name] = variable.domain.label(place)
    return values


def _outcome(side: Side, question: Question, place: int, evaluator: Evaluator) -> Outcome:
    if place < 0:
        for own in variables_in([question.table]):
            value = evaluator.batch.value(side.variables[own], 0)
            if own.domain.kind is Kind.SYMBOL and isinstance(value, str) and own.domain.read(value) is None:
                return Outcome(None, f"{spell(value)} is not a value of {own.name}")
        return Outcome(None, "no arm holds, no single heading does, or a divisor is zero")
    arm, source = question.table.arms[place], side.policy.source
    reason = f"line {source.line(arm.span.start)}: {source.quote(arm.span)}"
    if isinstance(question, AmountQuestion):
        return Outcome(as_text(values_of(evaluator, side.node(question.table))[0]), reason)
    assert isinstance(arm.value, Constant)
    answer = next(answer for answer in question.answers if answer.symbol == arm.value.value)
    return Outcome(answer.label, reason)


def _lets(side: Side, questions: list[Question], evaluator: Evaluator) -> dict[str, str]:
    """A let is left out if it has no value, or rests on a fact whose `when` fails."""
    tables = [side.node(question.table) for question in questions]
    usage = Usage(tables, evaluator.batch)
    absent: dict[str, Mask] = {
        variable.name: ~evaluator.holds(side.node(own.guard))
        for own, variable in side.variables.items()
        if own.guard
    }
    certainty = Certainty(evaluator, absent)
    terms = {node.name: node for node in walk(*tables) if isinstance(node, Term) and usage.of(node)[0]}
    values = {}
    for let in side.policy.lets:
        term = terms.get(let.name)
        if term and certainty.of(term)[0] and evaluator.holds(has_value(term))[0]:
            (value,) = values_of(evaluator, term)
            values[let.name] = spell(value) if isinstance(value, str) else as_text(value)
    return values

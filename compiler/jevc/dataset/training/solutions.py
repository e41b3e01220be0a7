"""Gives an export's entries their worked reasons, and a wrong answer that a misreading leads to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from jevc.chance import Dice
from jevc.dataset.abstaining import abstains
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.stored import as_ordinary, edit_of, edited
from jevc.dataset.show.finder import ItemFinder
from jevc.dataset.stored import Case, CaseReader, Mismatch, amounts_of, batch_for
from jevc.dataset.training.derivation import Derivation
from jevc.errors import JevcError
from jevc.formats.exports.entry import Entry, Solution
from jevc.formats.items.row import Item
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import CANNOT_TELL
from jevc.ir.kinds import plain
from jevc.ir.nodes import Table
from jevc.ir.policy import Policy, Question
from jevc.semantics.goals import has_value
from jevc.semantics.mutants import Mutant, mutants
from jevc.semantics.values import Values

_AT_ONCE = 1024  # a policy is evaluated for all its rows among so many


class Solver:
    def __init__(self, finder: ItemFinder, *, with_reasons: bool, with_mistakes: bool) -> None:
        self._finder, self._with_reasons, self._with_mistakes = finder, with_reasons, with_mistakes
        self._clauses = lru_cache(_AT_ONCE)(Clauses)

    def solved(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """In their order, without the questions that no policy decides or that lack a mistake."""
        waiting = enumerate(entries)
        while chunk := dict(islice(waiting, _AT_ONCE)):
            places: dict[Policy, list[int]] = defaultdict(list)
            for place, entry in chunk.items():
                if policy := self._policy_of(entry.item):
                    places[policy].append(place)
            done: dict[int, Entry] = {}
            for policy, own in places.items():
                done.update(zip(own, self._of_policy(policy, [chunk[place] for place in own]), strict=True))
            yield from (done[place] for place in sorted(done) if done[place].keys)

    def _policy_of(self, item: Item) -> Policy | None:
        policy, excuse = self._finder.policy_of(item)
        with _fitting(item):
            if excuse:
                raise Mismatch(excuse)
            return edited(self._clauses(policy), edit) if policy and (edit := edit_of(item)) else policy

    def _of_policy(self, policy: Policy, entries: Sequence[Entry]) -> Iterator[Entry]:
        reader, cases = CaseReader(policy), []
        for entry in entries:
            with _fitting(entry.item):
                cases.append(reader.read(as_ordinary(entry.item, policy)))
        values, misreadings = (
            Values(policy, batch_for(policy, cases)),
            mutants(policy) if self._with_mistakes else (),
        )
        for row, (entry, case) in enumerate(zip(entries, cases, strict=True)):
            problems = {
                question.key: _Problem(entry.item, question, values.at(row), case, self._with_reasons)
                for question in policy.questions
                if question.key in entry.keys
            }
            reasons = {key: problem.solution().reasons for key, problem in problems.items()}
            tried = {key: p.mistake(misreadings) for key, p in problems.items() if self._with_mistakes}
            mistakes = {key: mistake for key, mistake in tried.items() if mistake}
            keys = list(mistakes if self._with_mistakes else reasons)
            yield replace(entry, keys=keys, reasons=reasons, mistakes=mistakes)


@contextmanager
def _fitting(item: Item) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        raise JevcError(f"cannot work out {item.id}: {mismatch}; run jevc verify") from None


class _Problem:
    """One question about one record."""

    def __init__(
        self, item: Item, question: Question, values: Values, case: Case, with_reasons: bool
    ) -> None:
        self._item, self._question, self._values = item, question, values
        self._derivation = Derivation(values, question, case.left_out) if with_reasons else None
        self._asked, self._gold = item.questions[question.key], str(item.gold(question.key))
        self._abstains = abstains(item, values.policy)
        # For each id on offer, the answer as the policy names it.
        if isinstance(question, AmountQuestion):
            self._names = amounts_of(self._asked, question)
        else:
            self._names = {a.label if self._abstains else a.id: a.label for a in question.answers}

    def solution(self) -> Solution:
        table = self._question.table
        if self._values.is_known(table) and self._answer(table) != self._gold:
            raise JevcError(f"the policy does not give the gold of {self._item.id}; run jevc verify")
        return self._solution(table, self._gold)

    def mistake(self, misreadings: Sequence[Mutant]) -> Solution | None:
        """Where a fact is lacking, the mistake is to guess, or to abstain though it does not matter."""
        table, dice = self._question.table, Dice("mistake", self._item.id, self._question.key)
        if self._abstains and self._gold == CANNOT_TELL:
            guess = self._answer(table) or (dice.choice(list(self._names)) if self._names else None)
            return self._solution(table, guess) if guess else None
        if self._abstains and self._item.meta and self._item.meta.removed:
            return self._solution(table, CANNOT_TELL)
        place = self._values.policy.questions.index(self._question)
        for misreading in dice.shuffled(misreadings):
            misread = misreading.tables[place]
            if misread is table or not self._values.is_known(misread):
                continue
            answer = self._answer(misread)
            if answer not in (None, self._gold) and self._values.truth(has_value(misread)):
                return self._solution(misread, str(answer))
        return None

    def _answer(self, table: Table) -> str | None:
        """Its id in the row, if it is on offer. A fact that is lacking has some value of its range."""
        if isinstance(self._question, AmountQuestion):
            amount = table.kind.value_of(self._values.number(table))
            name = None if amount is None else plain(amount)
            if not self._asked.kind.ids:
                return name
        else:
            symbol = self._values.symbol(table)
            name = next(answer.label for answer in self._question.answers if answer.symbol == symbol)
        return next((id for id, offered in self._names.items() if offered == name), None)

    def _solution(self, table: Table, answer: str) -> Solution:
        if not self._derivation:
            return Solution(answer)
        if self._abstains and answer == CANNOT_TELL:
            ending = "The answer depends on a fact that is not given."
        elif self._values.is_known(table):
            ending = f"So the answer is {self._names.get(answer, answer)}."
        else:
            ending = (
                f"Whatever the facts that are not given, the answer is {self._names.get(answer, answer)}."
            )
        return Solution(answer, "\n".join([*map(str, self._derivation.lines(table)), ending]))

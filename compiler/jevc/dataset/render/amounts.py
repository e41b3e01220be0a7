"""What a `number` or a `date` question puts in a row: its options, its target and its misreadings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from jevc.cases.case import Cases
from jevc.cases.options.choice import options_for
from jevc.cases.options.peers import peers, spread
from jevc.cases.search.targets import EXPOSURES
from jevc.chance import Ints, Keys, Mask, absorb, fork, order
from jevc.dataset.render.strings import to_json
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import number_of, places, plain
from jevc.ir.policy import Policy
from jevc.semantics.amounts import Amounts, Counts, amounts
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.mutants import Mutant
from jevc.text.amounts import amount_in, option

LETTERS = "abcd"
_ROOM = 50  # of a user's records, for each time that a misreading's amount is offered
_TOGETHER = 2_000  # items whose options are balanced against each other


@dataclass(frozen=True)
class AmountCells:
    """Each list has a piece of JSON for each row."""

    criteria: list[str]  # empty where the question is open
    targets: list[str]
    misread: list[str]
    notes: dict[str, list[str]]  # what only a choice has in `meta`, by its key there
    exposed: Mask  # a row for each misreading: where `misread` names it


class _Row(NamedTuple):
    criteria: str
    target: str
    misread: dict[int, str]
    nearest: dict[int, str]
    ascending: str


class AmountWriter:
    def __init__(
        self, policy: Policy, question: AmountQuestion, mutants: Sequence[Mutant], *, is_open: bool
    ) -> None:
        self._policy, self._question, self._is_open = policy, question, is_open
        self._place = policy.questions.index(question)
        self._mutated = [mutant.tables[self._place] for mutant in mutants]

    def cells(self, cases: Cases) -> AmountCells:
        """The variants of a missing-fact pair share their options, which suit the last and least whole."""
        size, variants = len(cases.batch), max(1, len(set(cases.variants)))
        written: dict[int, _Row] = {}
        for rows, digits in self._parts(cases, np.arange(variants - 1, size, variants)):
            part = _taken(cases, rows)
            found = amounts(Evaluator(self._policy, part.batch), self._question.table, self._mutated, digits)
            if self._is_open:
                each = self._open(found)
            else:
                each = self._choice(part, found, fork(absorb(part.keys, rows), self._question.key))
            written.update(zip((rows // variants).tolist(), each, strict=True))
        in_order = [written[row // variants] for row in range(size)]
        with_options = [] if self._is_open else in_order
        exposed = np.zeros((len(self._mutated), size), bool)
        for row, own in enumerate(in_order):
            exposed[list(own.misread), row] = True
        return AmountCells(
            [own.criteria for own in with_options],
            [
                "{}" if gold == UNDECIDED else own.target
                for gold, own in zip(cases.gold[self._place], in_order, strict=True)
            ],
            [_members(own.misread) for own in in_order],
            {
                "nearest": ["{" + _members(own.nearest) + "}" for own in with_options],
                "ascending": [f'"{own.ascending}"' for own in with_options],
            },
            exposed,
        )

    def _parts(self, cases: Cases, rows: Ints) -> Iterator[tuple[Ints, int]]:
        """Rows with the same decimal places. A user's record may have more than its range."""
        digits = np.full(len(rows), self._question.digits)
        if cases.batch.lists:
            golds = Evaluator(self._policy, cases.batch).number(self._question.table)
            digits = np.maximum(digits, [places(golds.at(row)) or 0 for row in rows.tolist()])
        for count in np.unique(digits).tolist():
            alike = rows[digits == count]
            yield from ((part, count) for part in np.array_split(alike, -(-len(alike) // _TOGETHER)))

    def _open(self, found: Amounts) -> Iterator[_Row]:
        @cache
        def spelled(count: int) -> str:
            value = self._question.table.kind.value_of(Fraction(count, 10**found.digits))
            return "" if value is None else plain(value)

        for gold, wrong in zip(found.gold.tolist(), found.wrong.T.tolist(), strict=True):
            misread = {slip: spelled(count) for slip, count in enumerate(wrong) if count != gold}
            yield _Row("", to_json({spelled(gold): 1.0}), misread, {}, "")

    def _options(self, cases: Cases, found: Amounts, keys: Keys) -> Counts:
        around = peers(self._policy, self._question, cases, found, keys)
        # Only a search finds items for the misreadings' sake. Elsewhere they get what hiding the gold allows.
        is_searched = cases.numbers is None
        due = EXPOSURES if is_searched else min(EXPOSURES, len(keys) // _ROOM) * (not cases.variants)
        return _shuffled(options_for(found, around, self._question.table.kind, keys, due), found.gold, keys)

    def _choice(self, cases: Cases, found: Amounts, keys: Keys) -> Iterator[_Row]:
        question, digits = self._question, found.digits
        options = cases.options[question.key] if cases.options else self._options(cases, found, keys)
        spelled = cache(lambda count: option(question, Fraction(count, 10**digits), digits))
        for gold, wrong, four in zip(
            *(a.tolist() for a in (found.gold, found.wrong.T, options)), strict=True
        ):
            letters = dict(zip(four, LETTERS, strict=True))
            others = {slip: n for slip, n in enumerate(wrong) if n != gold}
            nearest = {n: min((abs(n - count), count) for count in four)[1] for n in set(others.values())}
            yield _Row(
                to_json({letter: spelled(count) for count, letter in letters.items()}),
                to_json({letter: float(count == gold) for count, letter in letters.items()}),
                {slip: letters[n] for slip, n in others.items() if n in letters},
                {slip: letters[nearest[n]] for slip, n in others.items() if n not in letters},
                "".join(letters[count] for count in sorted(four)),
            )


def offered(question: AmountQuestion, criteria: Sequence[Mapping[str, str]]) -> Counts:
    """The options of finished rows, as `Cases.options` has them."""
    values = ([amount_in(question, each[letter]) for letter in LETTERS] for each in criteria)
    return np.array([[int(number_of(v or 0) * 10**question.digits) for v in four] for four in values], object)


def _members(answers: dict[int, str]) -> str:
    return ",".join(f'"{slip}":"{id}"' for slip, id in answers.items())


def _taken(cases: Cases, rows: Ints) -> Cases:
    """With all that the options depend on."""
    return replace(
        cases,
        batch=cases.batch.take(rows),
        keys=absorb(cases.keys[rows], cases.styles[rows]),
        removed={name: lacks[rows] for name, lacks in cases.removed.items()},
        options={key: offers[rows] for key, offers in cases.options.items()},
        removals=[cases.removals[row] for row in rows.tolist()] if cases.removals else (),
    )


def _shuffled(options: Counts, gold: Counts, keys: Keys) -> Counts:
    """Each letter is the gold equally often."""
    size, count = options.shape
    luck = spread(keys, count, "letters") | np.uint64(1)
    gold_first = np.argsort(np.where(options == gold[:, None], 0, luck), axis=1, kind="stable")
    letters = (order(fork(keys, "letter")) + int(keys[0]) % count) % count
    places = (np.arange(count) - letters.reshape(size, 1)) % count
    return np.take_along_axis(options, np.take_along_axis(gold_first, places, axis=1), axis=1)

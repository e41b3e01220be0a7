"""Slips and patterns compete to explain the same errors.

A list of explanations is worth its log likelihood, less the cost of each. The list starts as the slips
that were found. A pattern joins it only if chance does not explain it and the list gains by it, and
whatever then no longer pays its cost leaves.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from jevc.chance import Mask
from jevc.eval.scoring.diagnosis import CLOSE
from jevc.patterns.answers import Answers, Explanation

MOST = 5  # patterns for one question
_ENTRY = 6.0  # what any explanation costs. A slip costs no more, since its list was fixed in advance.
_NEARLY = 0.85
_JOINT = 0.75
_TIE = 0.5
_MOST_ALIKE = 2
_SUGGESTIVE = math.log(10)  # by this much a p-value may miss, and still be worth more items


class Contest:
    def __init__(
        self,
        answers: Answers,
        slips: Sequence[Explanation],
        search: Callable[[Mask], Iterable[Explanation]],
        level: float,
    ) -> None:
        """`search` gives the likeliest patterns among some questions. `level` is that of their test."""
        self.answers, self._level = answers, math.log(level)
        self._size = len(answers)  # the unanswered too: further items would have their share of those
        self._tried: list[Explanation] = []
        self._significant: list[Explanation] = []
        self._worths: dict[tuple[Explanation, ...], float] = {}
        self._slips, self.winners = slips, list(slips)
        searched: set[bytes] = set()
        for _ in range(MOST):
            # A habit covers nearly every question, so it would leave none to search.
            left = answers.left_by(each for each in self.winners if not each.is_habit)
            for among in (answers.everywhere, left):
                if among.tobytes() not in searched and (among & answers.wrong).any():
                    searched.add(among.tobytes())
                    self._test(list(search(among)), among)
            best = max(self._lists(), key=self._worth, default=self.winners)
            if self._worth(best) <= self._worth(self.winners):
                break
            self.winners = best
        self.winners = max([self.winners, *self._unsplit()], key=self._placing)

    def weight(self, explanation: Explanation) -> float:
        """What it is worth on its own."""
        return self._worth([explanation]) - self._worth([])

    def victor_over(self, slip: Explanation) -> Explanation | None:
        """The pattern that took a slip's errors, if those that won took most of them, or else its match."""
        if slip in self.winners:
            return self._match_for(slip)
        patterns = [each for each in self.winners if each.kind != "slip"]
        taken = slip.followed & ~self.answers.left_by(patterns)
        if 2 * taken.sum() <= slip.followed.sum():
            return None
        victor = max(patterns, key=lambda pattern: (pattern.followed & slip.followed).sum())
        return None if self._is_joint_work(victor, slip) else victor

    def rivals(self, winner: Explanation, others: Iterable[Explanation] = ()) -> list[Explanation]:
        """Those that explain most of its errors too, and lost. The closest comes first."""
        shared = (
            rival
            for rival in (*others, *self._slips, *self._significant)
            if rival not in self.winners
            and 2 * (rival.followed & winner.followed).sum() > winner.followed.sum()
        )
        return sorted(shared, key=lambda rival: self._lead(winner, rival))

    def alike(self, winner: Explanation) -> list[Explanation]:
        """The close rivals that say something else, one for each claim."""
        if winner.kind == "slip":
            return list(filter(None, [self._match_for(winner)]))
        close: dict[object, Explanation] = {}
        for rival in self.rivals(winner):
            if self._lead(winner, rival) < CLOSE and _claim(rival) != _claim(winner):
                close.setdefault(_claim(rival), rival)
        return list(close.values())[:_MOST_ALIKE]

    def more_items(self, winner: Explanation, others: Iterable[Explanation] = ()) -> int | None:
        """How many would tell a winner from its close rivals, in whole sets of the present size."""
        answers, needed = self.answers, []
        for rival in self.rivals(winner, others) if winner in self.winners else ():
            apart = answers.count((winner.exposed ^ rival.exposed) | (winner.followed ^ rival.followed))
            apart = max(apart, rival.is_no_slip)
            is_same = winner.kind == "region" and _claim(rival) == _claim(winner)
            if apart and not is_same and self._lead(winner, rival) < CLOSE:
                needed.append(math.ceil(self._deciding_items(winner) / apart) * self._size)
        return max(needed, default=None)

    def more_for_any(self, slips: Iterable[Explanation]) -> int | None:
        """Where nothing won: how many more would make the best near miss significant, with some to spare."""
        answers = self.answers
        tests = [
            (answers.log_p_value(each, answers.everywhere), each.cost) for each in (*slips, *self._tried)
        ]
        near = [(cost - self._level) / (cost - p) for p, cost in tests if abs(p - self._level) < _SUGGESTIVE]
        return max(math.ceil(2 * min(near) - 1), 1) * self._size if near else None

    def _lead(self, winner: Explanation, rival: Explanation) -> float:
        return self._worth(self.winners) - self._worth(
            [rival if each is winner else each for each in self.winners]
        )

    def _match_for(self, slip: Explanation) -> Explanation | None:
        """Another cause that fits a slip's errors as well, and lost only by what its search cost.

        Most readings that give just the slip's answers are that slip in other words, and do not count.
        """
        for rival in self.rivals(slip, self._tried):
            lead = self._lead(slip, rival)
            is_better = rival.kind in ("value", "swap") and lead < min(CLOSE, rival.cost - _TIE)
            if is_better or (rival.is_no_slip and lead < rival.cost + _TIE):
                return rival
        return None

    def _is_joint_work(self, pattern: Explanation, slip: Explanation) -> bool:
        """Slips that interact err together where neither does alone, and a region can fit the sum better."""
        rate = pattern.followed.sum() / self.answers.count(pattern.exposed)
        whole = [
            each
            for each in self._slips
            if each.followed.sum() >= _NEARLY * rate * self.answers.count(each.exposed)
        ]
        shared = pattern.followed & ~self.answers.left_by(whole)
        is_most = shared.sum() > _JOINT * pattern.followed.sum()
        return pattern.kind == "region" and slip in whole and len(whole) > 1 and bool(is_most)

    def _deciding_items(self, winner: Explanation) -> float:
        """How many questions that part two rivals it takes, on average, to put one well ahead."""
        left = self.answers.left_by(self.winners)
        inside = (winner.followed.sum() + 1) / (self.answers.count(winner.exposed) + 2)
        noise = ((self.answers.wrong & left).sum() + 1) / (left.sum() + 2)
        divergence = inside * math.log(inside / noise) + (1 - inside) * math.log((1 - inside) / (1 - noise))
        return float(3 * CLOSE / max(divergence, 0.01))

    def _test(self, patterns: Sequence[Explanation], among: Mask) -> None:
        self._tried += patterns
        self._significant += [
            each
            for each in patterns
            if each not in self._significant
            and self.answers.singles_out(each, among)
            and self.answers.log_p_value(each, among) <= self._level
        ]

    def _lists(self) -> Iterable[list[Explanation]]:
        """The winners with one more, at their head, at their end, or before the last. A slip may return."""
        size = len(self.winners)
        for pattern in (*self._slips, *self._significant):
            for place in sorted({0, max(size - 1, 0), size}) if pattern not in self.winners else ():
                # What it supplants leaves first, or it might seem to add nothing to several of them.
                longer = self._pruned([*self.winners[:place], pattern, *self.winners[place:]], pattern)
                if pattern in (longer := self._pruned(longer)):
                    yield longer

    def _unsplit(self) -> Iterable[list[Explanation]]:
        """The winners, with one region in place of those that are its parts, one for each wrong answer."""
        for whole in (each for each in self._significant if each.kind == "region" and not each.names_answer):
            parts = [
                each
                for each in self.winners
                if each.kind == "region"
                and each.names_answer
                and (each.followed & whole.followed).sum() > _NEARLY * each.followed.sum()
            ]
            if parts:
                merged = list(dict.fromkeys(whole if each in parts else each for each in self.winners))
                if self._placing(merged) > self._placing(self.winners) + CLOSE:
                    yield merged

    def _placing(self, explanations: Sequence[Explanation]) -> float:
        """What they are worth as an account of where the errors are, and not of which answers those are."""
        wrong = self.answers.wrong
        return self._worth([replace(e, followed=e.exposed & wrong, matches=None) for e in explanations])

    def _pruned(self, explanations: list[Explanation], kept: Explanation | None = None) -> list[Explanation]:
        spare = (each for each in explanations if each is not kept)
        shorter = ([other for other in explanations if other is not each] for each in spare)
        best = max(shorter, key=self._worth, default=None)
        is_better = best is not None and self._worth(best) >= self._worth(explanations)
        return self._pruned(best or [], kept) if is_better else explanations

    def _worth(self, explanations: Sequence[Explanation]) -> float:
        if (key := tuple(explanations)) not in self._worths:
            self._worths[key] = self.answers.log_likelihood(key) - sum(_ENTRY + each.cost for each in key)
        return self._worths[key]


def _claim(explanation: Explanation) -> object:
    """A region's cuts may move and it says the same. Another value for a limit is another claim."""
    is_value = explanation.kind == "value"
    return explanation.sentence if is_value else (explanation.kind, frozenset(explanation.facts))

"""What broke and what was fixed since an older run, and whether chance explains the balance."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jevc.chance import Mask
from jevc.eval.scoring.answers_file import AnswersFile
from jevc.eval.scoring.marks import Predictions, Questions
from jevc.eval.scoring.significance import sign_flip_p_value

FALSE_ALARMS = 0.05  # the most that two equal models fail, over all the tests together

Right = tuple[int, ...]  # how many of an item's questions were right, on each try. Empty if it has no line.


class OldAnswers:
    """Read once, however many runs are held against it."""

    def __init__(self, path: Path, *, reread: bool = False) -> None:
        self.name = path.name
        self._file = AnswersFile(path, reread=reread)
        self._right: dict[str, Right] = {}
        self.unanswered = 0  # items that have a line, and lack an answer

    def right(self, questions: Questions, wanted: Mask) -> list[Right]:
        """Of the wanted rows."""
        ids = questions.items.ids
        if (is_new := wanted & np.array([id not in self._right for id in ids])).any():
            predictions = self._file.predict(questions, is_new)
            self._right.update(zip(compress(ids, is_new), _right(predictions, is_new), strict=True))
            first = predictions.tries[0]
            gaps = questions.count((questions.gold > 0) & ~first.answered)
            self.unanswered += int(np.count_nonzero(gaps[first.asked]))
        return [self._right[id] for id in compress(ids, wanted)]

    def finish(self) -> None:
        self._file.finish()


class Test(NamedTuple):
    skill: str | None  # None for all skills together
    broke: int
    fixed: int
    p_value: float
    level: float

    @property
    def is_worse(self) -> bool:
        return self.p_value <= self.level


class Changes:
    def __init__(self, old: OldAnswers) -> None:
        self.old = old
        self.compared = 0
        self.only_old = 0  # items that the new answers lack, which count as wrong
        self.only_new = 0  # items that the old answers lack, which are left out
        self.broke: dict[str, list[str]] = defaultdict(list)  # ids, by skill
        self.fixed: dict[str, list[str]] = defaultdict(list)
        self._gains: dict[str, Counter[str]] = defaultdict(Counter)  # in right answers, by skill and group
        self._breakable: set[tuple[str, str]] = set()  # the groups in which the old model was ever right

    def add(self, predictions: Predictions) -> None:
        questions, items = predictions.questions, predictions.questions.items
        wanted = (questions.decidable > 0) & ~items.each(lambda item: bool(item.probe))
        skills = items.each(lambda item: item.skill, object)
        names = (compress(column, wanted) for column in (items.ids, skills, items.groups.to_pylist()))
        for row in zip(*names, self.old.right(questions, wanted), _right(predictions, wanted), strict=True):
            self.compare(*row)

    def compare(self, id: str, skill: str, group: str, before: Right, after: Right) -> None:
        if not before:
            self.only_new += bool(after)
            return
        self.compared += 1
        self.only_old += not after
        # Only the tries that both have: the mean of five falls short of one try far more often than not.
        gain = sum(new - old for old, new in zip(before, after or (0,), strict=False))
        self._gains[skill][group] += gain
        if any(before):
            self._breakable.add((skill, group))
        if gain:
            (self.fixed if gain > 0 else self.broke)[skill].append(id)

    @cached_property
    def tests(self) -> list[Test]:
        """Of all skills together, then of each, since a gain in one could hide a loss in another."""
        skills = sorted(self._gains)
        if len(skills) < 2:
            return [self._test(None, skills, FALSE_ALARMS)]
        each = (self._test(skill, [skill], FALSE_ALARMS / 2 / len(skills)) for skill in skills)
        return [self._test(None, skills, FALSE_ALARMS / 2), *each]

    @property
    def can_fail(self) -> bool:
        return 0.5 ** len(self._breakable) <= self.tests[0].level

    def _test(self, name: str | None, skills: list[str], level: float) -> Test:
        gains = (gain for skill in skills for gain in self._gains[skill].values())
        broke, fixed = (sum(len(ids.get(skill, ())) for skill in skills) for ids in (self.broke, self.fixed))
        return Test(name, broke, fixed, sign_flip_p_value(gains), level)


def in_all_skills(ids: dict[str, list[str]]) -> Iterable[str]:
    return (id for skill in sorted(ids) for id in ids[skill])


def _right(predictions: Predictions, wanted: Mask) -> list[Right]:
    made = (predictions.made * predictions.tries[0].asked)[wanted].tolist()
    right = zip(*(marks.right[wanted].tolist() for marks in predictions.tries), strict=True)
    return [counts[:tries] for counts, tries in zip(right, made, strict=True)]

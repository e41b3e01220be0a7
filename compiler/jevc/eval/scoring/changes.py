"""What broke and what was fixed since an older run, and whether chance explains the balance."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jevc.eval.scoring.predictors import AnswersFile, Prediction
from jevc.eval.scoring.significance import sign_flip_p_value
from jevc.eval.scoring.tally import group_of
from jevc.formats.items.row import Item

FALSE_ALARMS = 0.05  # the most that two equal models fail, over all the tests together


class OldAnswers:
    """Read once, however many runs are held against it."""

    def __init__(self, path: Path, *, reread: bool = False) -> None:
        self.name = path.name
        self._file = AnswersFile(path, reread=reread)
        self._right: dict[str, list[int]] = {}
        self.unanswered = 0  # items that have a line, and lack an answer

    def right(self, item: Item) -> list[int]:
        """How many of the item's questions were right, on each try. Empty if the file lacks the item."""
        if item.id not in self._right:
            prediction = self._file.predict(item)
            self._right[item.id] = _right(item, prediction) if prediction.asked else []
            self.unanswered += prediction.asked and prediction.has_gap(item)
        return self._right[item.id]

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

    def add(self, item: Item, prediction: Prediction) -> None:
        if not any(item.targets.values()):
            return
        if not (before := self.old.right(item)):
            self.only_new += prediction.asked
            return
        self.compared += 1
        self.only_old += not prediction.asked
        # Only the tries that both have: the mean of five falls short of one try far more often than not.
        gain = sum(new - old for old, new in zip(before, _right(item, prediction), strict=False))
        self._gains[item.skill][group_of(item)] += gain
        if any(before):
            self._breakable.add((item.skill, group_of(item)))
        if gain:
            (self.fixed if gain > 0 else self.broke)[item.skill].append(item.id)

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


def _right(item: Item, prediction: Prediction) -> list[int]:
    return [each.right(item) for each in prediction.tries]

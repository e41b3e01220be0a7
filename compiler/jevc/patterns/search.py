"""From answered items to patterns, and to a verdict on each finding."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from jevc import stages
from jevc.chance import Mask
from jevc.dataset.stored import policy_in
from jevc.errors import JevcError
from jevc.eval.scoring.diagnosis import EXAMPLES, FALSE_ALARMS, PARTIAL, Finding
from jevc.eval.scoring.sample import Answered, Explained, Pattern
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.row import Item
from jevc.ir.policy import Policy
from jevc.patterns.answers import Answers, Explanation
from jevc.patterns.cases import Cases, plain_features
from jevc.patterns.contest import Contest
from jevc.patterns.features import FEWEST, Feature, category, either, taken
from jevc.patterns.habits import favourites, loads, positions
from jevc.patterns.readings import Readings
from jevc.patterns.regions import Regions

_KINDS = 5
_MOST_QUESTIONS = 12  # those with the most errors are searched


def explain(
    answered: Sequence[Answered], note: PolicyNote | None, findings: Sequence[Finding] = (), searches: int = 1
) -> Explained:
    """For the rows of one spec. The `searches` of a whole run share one chance of a false alarm."""
    if not _keys(answered):
        return Explained(list(findings))
    try:
        policy, notes = _policy(note.model_dump_json()) if note else None, []
    except JevcError as error:
        policy, notes = None, [f"its policy cannot be read, so no value, swap or load was tried: {error}"]
    stages.begin("the patterns")
    found = Search([item for item, _ in answered], policy).explain(answered, findings, searches)
    is_diagnosed = note or not answered[0].item.meta  # or else the slips were never tried
    return replace(found if is_diagnosed else found.without_advice(), notes=notes)


class Search:
    """What can be worked out from the items alone, for any number of sets of answers to them."""

    def __init__(self, items: Sequence[Item], policy: Policy | None) -> None:
        cases = Cases(policy, items) if policy else None
        self._items, self._cases = items, cases or None
        self._readings: dict[str, Readings | None] = {}

    def contests(
        self, answered: Sequence[Answered], findings: Sequence[Finding] = (), searches: int = 1
    ) -> Iterator[tuple[Contest, list[Explanation]]]:
        """For each question with errors enough: its contest, and each finding as an explanation."""
        answered = [answered[row] for row in self._cases.kept] if self._cases else answered
        asked = len({key for _, answers in answered for key in answers})
        level = FALSE_ALARMS / (_KINDS * max(searches * asked, 1))
        for key in _keys(answered):
            answers = Answers(answered, key)
            slips = [slip_of(answers, finding.index, finding.misreading.text) for finding in findings]
            yield self._contest(answers, [slip for slip in slips if slip.followed.any()], level), slips

    def explain(
        self, answered: Sequence[Answered], findings: Sequence[Finding] = (), searches: int = 1
    ) -> Explained:
        verdicts, found, wanted = [(0, finding) for finding in findings], list[Pattern](), []
        for contest, slips in self.contests(answered, findings, searches):
            answers = contest.answers
            found += _patterns(answers, contest, slips)
            for place, (slip, finding) in enumerate(zip(slips, findings, strict=True)):
                # A finding is judged on the question where it has the most to explain.
                if (followed := int(slip.followed.sum())) > verdicts[place][0]:
                    verdicts[place] = followed, _judged(finding, slip, answers, contest)
            if not (contest.winners or findings):
                exposed = sorted({index for item in answers.items for index in _misread(item, answers.key)})
                unlisted = (
                    replace(slip_of(answers, index), cost=math.log(len(exposed))) for index in exposed
                )
                wanted.append(contest.more_for_any(unlisted))
        more = None if found else min(filter(None, wanted), default=None)
        return Explained([finding for _, finding in verdicts], _merged(found), more)

    @cached_property
    def _features(self) -> list[Feature]:
        return self._cases.features if self._cases else plain_features(self._items)

    def _contest(self, answers: Answers, slips: Sequence[Explanation], level: float) -> Contest:
        features = [*(taken(feature, answers.rows) for feature in self._features), *_of_question(answers)]
        regions, readings = Regions(features, len(answers)), self._readings_of(answers.key)
        fixed = [
            *positions(answers),
            *favourites(answers),
            *(part for slip in slips for part in regions.within(slip, answers.everywhere)),
        ]
        fixed += loads(answers, self._cases.loads) if self._cases else ()
        arms = list(readings.arms(answers)) if readings else []
        cost = math.log(max(len(arms), 1) * _KINDS)
        fixed += [
            replace(arm, sentence=f"{arm.sentence} too often, whatever the case.", cost=cost, is_habit=True)
            for arm in arms
        ]

        def search(among: Mask) -> Iterator[Explanation]:
            yield from fixed
            yield from regions.best(answers, among, arms)
            yield from readings.best(answers, among) if readings else ()

        return Contest(answers, slips, search, level)

    def _readings_of(self, key: str) -> Readings | None:
        if self._cases and key not in self._readings:
            questions = (question for question in self._cases.policy.questions if question.key == key)
            self._readings[key] = next((Readings(self._cases, question) for question in questions), None)
        return self._readings.get(key)


@lru_cache(16)
def _policy(note: str) -> Policy:
    return policy_in(PolicyNote.model_validate_json(note))


def _keys(answered: Sequence[Answered]) -> list[str]:
    """The questions that have errors enough to search."""
    errors = Counter(
        key
        for item, answers in answered
        for key, given in answers.items()
        if given is not None and item.gold(key) not in (None, given)
    )
    return [key for key, count in errors.most_common(_MOST_QUESTIONS) if count >= FEWEST - 2]


def _of_question(answers: Answers) -> Iterator[Feature]:
    """Without these, a weakness on one answer or on every threshold would be put down to some fact."""
    golds = zip(answers.options, answers.gold, strict=True)
    yield category((), "the right answer", [f'"{options.get(gold, gold)}"' for options, gold in golds])
    edges = [item.meta.edge if item.meta else None for item in answers.items]
    on, known = np.array([bool(edge) for edge in edges]), np.array([edge is not None for edge in edges])
    yield either((), on, known, "the case is on a threshold", "the case is far from any threshold")
    yield category((), "the source", [f'"{item.source}"' for item in answers.items])


def _misread(item: Item, key: str) -> dict[int, str]:
    return item.meta.nearest.get(key, {}) | item.meta.misread.get(key, {}) if item.meta else {}


def slip_of(answers: Answers, index: int, sentence: str = "") -> Explanation:
    wrong = (_misread(item, answers.key).get(index) for item in answers.items)
    return answers.expecting(wrong, "slip", sentence, 0.0)


def _judged(finding: Finding, slip: Explanation, answers: Answers, contest: Contest) -> Finding:
    if slip.followed.sum() < min(finding.followed / 2, 2 * FEWEST):
        return finding  # the sample holds too little of it
    victor = contest.victor_over(slip)
    alike = (slip_of(answers, finding.policy.misreadings.index(note)) for note in finding.alike)
    more = contest.more_items(slip, [*alike, *filter(None, [victor])])
    return replace(finding, rival=victor.sentence if victor else None, more_items=more)


def _patterns(answers: Answers, contest: Contest, slips: Sequence[Explanation]) -> Iterator[Pattern]:
    rivals = [contest.victor_over(slip) for slip in slips]  # a finding names these, so they are listed
    left = answers.left_by(contest.winners)
    elsewhere = float(answers.wrong[left].mean()) if left.any() else None
    habits = set()
    for place, winner in enumerate(contest.winners):
        # A slip is listed as a finding, but a pattern that matches it is listed here.
        each, *alike = (
            [*contest.alike(winner), winner] if winner.kind == "slip" else [winner, *contest.alike(winner)]
        )
        if each.kind == "slip" or each.kind in habits:
            continue
        habits |= {each.kind} & {"load", "position"}  # a second step of the same slope is no news
        own = answers.left_by(contest.winners[:place])
        n, followed = int((each.exposed & own).sum()), np.flatnonzero(each.followed & own)
        if n and (each in rivals or len(followed) >= (elsewhere or 0) * n):
            is_followed = len(followed) >= PARTIAL * n * (1 - (elsewhere or 0))
            yield Pattern(
                kind=each.kind,
                facts=list(each.facts),
                sentence=each.sentence,
                n=n,
                wrong=len(followed),
                names_answer=each.names_answer,
                examples=[answers.items[row].id for row in followed[:EXAMPLES]],
                elsewhere=elsewhere,
                is_followed=is_followed,
                alike=[rival.sentence for rival in alike],
                more_items=contest.more_items(winner, [each]),
                weight=contest.weight(each),
            )


def _merged(found: Sequence[Pattern]) -> list[Pattern]:
    """Best first. One that several questions show is listed once."""
    merged: dict[str, Pattern] = {}
    for each in sorted(found, key=lambda pattern: -pattern.weight):
        if known := merged.get(each.sentence):
            totals = known.n + each.n, known.wrong + each.wrong
            each = replace(known, n=totals[0], wrong=totals[1], weight=known.weight + each.weight)
        merged[each.sentence] = each
    return sorted(merged.values(), key=lambda pattern: -pattern.weight)

"""Running totals of one model's answers in one skill. No row is kept, but for some failures to show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from jevc.chance import Ints
from jevc.distinct import groups
from jevc.eval.scoring.abstention import Abstentions
from jevc.eval.scoring.diagnosis import EXAMPLES, MOST_OUTCOMES, Evidence, Finding
from jevc.eval.scoring.intervals import Groups
from jevc.eval.scoring.marks import Marks, Prediction, Predictions, Questions
from jevc.eval.scoring.metrics import Calibration, Mean, leaders
from jevc.eval.scoring.outcome import Outcome, outcome_of
from jevc.eval.scoring.pairs import Pairs
from jevc.eval.scoring.repeats import Repeats
from jevc.eval.scoring.sample import Sample
from jevc.formats.items.row import Item
from jevc.ir.answers import CANNOT_TELL, AnswerKind

FAILURES_KEPT = 100
SUCCESSES_KEPT = 5
NO_ANSWER = "(tie or none)"

Confusion = Counter[tuple[str, str | None]]  # by gold and answer. The answer None is a tie, or no answer.


@dataclass(frozen=True)
class Failure:
    item: Item
    prediction: Prediction
    keys: list[str]  # the questions that it got wrong

    def follows(self, finding: Finding) -> bool:
        meta = self.item.meta
        if meta is None or meta.spec != finding.spec:
            return False
        odds = {key: self.prediction.odds(self.item, key) for key in self.keys}
        return any(
            [kind.ids[top] for top in leaders(given)] == [meta.misread.get(key, {}).get(finding.index)]
            for key, (kind, given) in odds.items()
            if given
        )

    def summary(self) -> str:
        if len(self.keys) > 1:
            return f"{len(self.keys)} of {len(self.item.questions)} questions wrong"
        (key,) = self.keys
        kind, given = self.prediction.odds(self.item, key)
        labels = _labels(self.item, key, kind)
        gold = labels[kind.ids.index(str(self.item.gold(key)))]
        if given is None:
            return f"no answer; the gold is {gold}"
        first, *tied = leaders(given)
        return f"a tie; the gold is {gold}" if tied else f"answered {labels[first]}, not {gold}"


def _labels(item: Item, key: str, kind: AnswerKind) -> tuple[str, ...]:
    """The ids of a choice of amounts are dealt at random, so it goes by the amounts."""
    if item.meta and key in item.meta.ascending:
        return tuple(str(answer.description) for answer in kind.answers)
    return kind.labels


class Tally:
    def __init__(self) -> None:
        self.groups = Groups()
        self.calibration = Calibration()
        self.chance = Mean()  # what a uniform guess earns
        self.by_source: dict[str, Mean] = defaultdict(Mean)
        self.by_split: dict[str, Mean] = defaultdict(Mean)
        self.by_edge: dict[bool | None, Mean] = defaultdict(Mean)  # None where the row does not say
        self.unanswered = 0
        self.sampled = 0
        # By a question's labels. An open question has none.
        self.confusion: dict[tuple[str, ...], Confusion] = defaultdict(Counter)
        self._later_confusion: dict[tuple[str, ...], Confusion] = defaultdict(Counter)
        self.repeats = Repeats()
        self.abstentions = Abstentions()
        self.evidence: dict[str, Evidence] = {}  # by spec
        self.samples: dict[str | None, Sample] = defaultdict(Sample)  # likewise
        self.failed = 0
        self.failures: dict[str, Failure] = {}
        self.successes: list[tuple[Item, Prediction]] = []  # the first with a written reply
        self.misleading_levels: dict[str, tuple[str, ...]] = {}  # by question key
        self._followed: Counter[tuple[str, int]] = Counter()
        self._recall: dict[str, Mean] = defaultdict(Mean)
        self._picks: dict[str, Mean] = defaultdict(Mean)
        self.pairs = Pairs()

    def add(self, predictions: Predictions, rows: Ints) -> None:
        questions, items, marks = predictions.questions, predictions.questions.items, predictions.tries[0]
        places = np.flatnonzero(np.isin(questions.rows, rows, kind="table"))
        is_sampled = marks.answered & (marks.sampled[questions.rows] | questions.is_open)
        self.sampled += int(is_sampled[places].sum())
        for (key, labels), _ in questions.by(_misleading, places):
            if labels:
                self.misleading_levels.setdefault(key, labels)
        for place in places[items.each(lambda item: bool(item.variant))[questions.rows[places]]].tolist():
            confidence = float(marks.confidence[place]) if marks.answered[place] else None
            item, key = questions.likes[questions.like[place]]
            self.pairs.add(item, key, confidence)
        scored = places[questions.gold[places] > 0]
        self._count(questions, marks, scored)
        for each in predictions.tries:
            self._confuse(questions, each, scored, is_first=each is marks)
        self._keep(predictions, rows, self._add_evidence(questions, marks, scored))
        self.repeats.add(predictions, rows)
        for (spec, is_whole), some in questions.by(_sampled_with, questions.starts[rows]):
            if is_whole:
                self.samples[spec].add(predictions, questions.rows[some])
        for item, prediction in predictions.at(rows[items.each(lambda item: item.pick)[rows]]):
            self._pick(item, prediction)

    def keep_failures(self, ids: Collection[str]) -> None:
        """Add these to the failures that can be shown, from the samples."""
        for item, prediction in (row for sample in self.samples.values() for row in sample.rows):
            if item.id in ids and item.id not in self.failures:
                keys = [
                    key
                    for key in item.questions
                    if item.gold(key) not in (None, prediction.answer(item, key))
                ]
                self.failures[item.id] = Failure(item, prediction, keys)

    @property
    def tried(self) -> int:
        """How many misreadings these answers put to the test."""
        return sum(evidence.tried() for evidence in self.evidence.values())

    def every_confusion(self) -> Iterator[tuple[tuple[str, ...], Confusion]]:
        """Those of later tries too. All else here is of the first."""
        yield from self.confusion.items()
        yield from self._later_confusion.items()

    def dominant_answer(self) -> tuple[str, float] | None:
        """An answer given nearly always, and far more often than it is due, with its share."""
        given: Counter[str | None] = Counter()
        due: Counter[str] = Counter()
        for counts in self.confusion.values():
            for (gold, answer), count in counts.items():
                given[answer] += count
                due[gold] += count
        n = self.chance.n
        for answer, count in given.most_common(1):
            if answer is not None and n >= 20 and count >= 0.9 * n and due[answer] <= 0.7 * n:
                return answer, count / n
        return None

    def extras(self) -> dict[str, float]:
        recalls = [mean.value for mean in self._recall.values()]
        balanced = {"balanced_accuracy": sum(recalls) / len(recalls)} if recalls else {}
        picks = {f"pick_accuracy/{split}": mean.value for split, mean in sorted(self._picks.items())}
        return balanced | picks | self.pairs.aurocs()

    def _count(self, questions: Questions, marks: Marks, places: Ints) -> None:
        credit, drawn_with = marks.credit, questions.items.groups.take(questions.rows[places])
        self.unanswered += int((~marks.answered[places]).sum())
        self.groups.add(drawn_with, credit[places], marks.brier[places])
        self.calibration.add(marks.confidence[places], credit[places] == 1)
        self.chance.add((~questions.is_open / questions.options)[places])
        for source, some in questions.by(lambda item, _: item.source, places):
            self.by_source[source].add(credit[some])
        for split, some in questions.by(lambda item, _: item.split, places):
            self.by_split[split].add(credit[some])
        for edge, some in questions.by(lambda item, _: item.meta.edge if item.meta else None, places):
            self.by_edge[edge].add(credit[some])
        for gold, some in questions.by(_yes_or_no, places):
            if gold not in (None, CANNOT_TELL):
                self._recall[str(gold)].add(credit[some])

    def _confuse(self, questions: Questions, marks: Marks, places: Ints, *, is_first: bool) -> None:
        confusion = self.confusion if is_first else self._later_confusion
        places = places if is_first else places[marks.asked[questions.rows[places]]]
        for some, item, key, gold, answer in _alike(questions, marks, places):
            kind = item.questions[key].kind
            due, given = (kind.labels[kind.ids.index(id)] if id in kind.ids else id for id in (gold, answer))
            confusion[kind.labels][str(due), given] += len(some)
            if is_first and kind.abstains:
                self.abstentions.add(gold, answer, len(some))

    def _add_evidence(self, questions: Questions, marks: Marks, places: Ints) -> list[int]:
        """Give the answers to the diagnosis. Returns the first rows to follow each misreading."""
        full = {spec for spec, evidence in self.evidence.items() if len(evidence.counts) >= MOST_OUTCOMES}
        entries: list[tuple[int, Evidence, Outcome, int]] = []
        for some, item, key, gold, answer in _alike(questions, marks, places):
            if not (meta := item.meta) or meta.spec is None:
                continue
            evidence = self.evidence.get(meta.spec) or self.evidence.setdefault(
                meta.spec, Evidence(meta.spec)
            )
            if answer is None:
                continue  # a tie or a gap follows no reading at all
            if gold == CANNOT_TELL and not meta.misread.get(key) and (meta.removed or meta.edge is None):
                continue  # it lacks a fact, and to guess there is no misreading
            if meta.spec in full:
                evidence.is_cut = True
                continue
            outcome = outcome_of(item, key, gold, answer)
            *examples, last = some[: EXAMPLES if evidence.wants_example(outcome) else 1].tolist()
            entries += [(place, evidence, outcome, 1) for place in examples]
            entries.append((last, evidence, outcome, len(some) - len(examples)))
        telling = []
        for place, evidence, outcome, count in sorted(entries, key=lambda entry: entry[0]):
            row = int(questions.rows[place])
            if evidence.wants_example(outcome):
                followed = [(evidence.spec, n) for n, wrong in outcome.misread if wrong == outcome.answer]
                self._followed.update(followed)
                telling += [row] * any(self._followed[misreading] <= EXAMPLES for misreading in followed)
            evidence.add(outcome, questions.items.ids[row], count)
        return telling

    def _keep(self, predictions: Predictions, rows: Ints, telling: list[int]) -> None:
        """The first failures and successes, and the failures that are telling."""
        questions, marks = predictions.questions, predictions.tries[0]
        is_wrong = (questions.gold > 0) & (marks.credit < 1)
        has_failed = questions.count(is_wrong)[rows] > 0
        failed = rows[has_failed]
        kept = np.union1d(failed[: max(FAILURES_KEPT - self.failed, 0)], np.array(telling, np.int64))
        for start, (item, prediction) in zip(questions.starts[kept], predictions.at(kept), strict=True):
            self.failures[item.id] = Failure(
                item, prediction, list(compress(item.questions, is_wrong[start:]))
            )
        self.failed += len(failed)
        written = rows[~has_failed & marks.written[rows]]
        self.successes += predictions.at(written[: SUCCESSES_KEPT - len(self.successes)])

    def _pick(self, item: Item, prediction: Prediction) -> None:
        moves = {key: q.kind for key, q in item.questions.items() if q.kind.yes and item.gold(key)}
        is_right = [item.gold(key) == kind.yes for key, kind in moves.items()]
        if not any(is_right):
            return  # no move is right, so none can be picked
        given = [prediction.odds(item, key)[1] for key in moves]
        places = [kind.ids.index(str(kind.yes)) for kind in moves.values()]
        top = leaders([0.5 if odds is None else odds[yes] for odds, yes in zip(given, places, strict=True)])
        right = sum(given[index] is not None and is_right[index] for index in top)
        self._picks[item.split].add(np.array([right / len(top)]))


def _alike(
    questions: Questions, marks: Marks, places: Ints
) -> Iterator[tuple[Ints, Item, str, str, str | None]]:
    """The places that have one like and one answer, with that like's item, key and gold, and the answer."""
    for some in groups(places, questions.like, marks.answer):
        gold, answer = (questions.ids[codes[some[0]]] for codes in (questions.gold, marks.answer))
        item, key = questions.likes[questions.like[some[0]]]
        yield some, item, key, str(gold), answer


def _misleading(item: Item, key: str) -> tuple[str, tuple[str, ...]]:
    kind = item.questions[key].kind
    return (key, kind.labels) if kind.has_misleading_labels else ("", ())


def _yes_or_no(item: Item, key: str) -> str | None:
    return item.gold(key) if item.questions[key].kind.yes else None


def _sampled_with(item: Item, _key: str) -> tuple[str | None, bool]:
    """Its spec, and whether it may be in the sample. Any other variant is nearly a copy of one that may."""
    return item.meta.spec if item.meta else None, item.variant in (None, "complete")

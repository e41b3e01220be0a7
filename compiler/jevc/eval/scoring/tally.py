"""Running totals of one model's answers in one skill. No row is kept, but for some failures to show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from jevc.eval.scoring.abstention import Abstentions
from jevc.eval.scoring.diagnosis import EXAMPLES, Evidence, Finding
from jevc.eval.scoring.intervals import Groups
from jevc.eval.scoring.metrics import Calibration, Mark, Mean, leaders, mark
from jevc.eval.scoring.outcome import outcome_of
from jevc.eval.scoring.pairs import Pairs, stem
from jevc.eval.scoring.predictors import Prediction
from jevc.eval.scoring.repeats import Repeats
from jevc.eval.scoring.sample import Sample
from jevc.formats.items.row import Item
from jevc.ir.answers import CANNOT_TELL, Amount, AnswerKind

FAILURES_KEPT = 100
SUCCESSES_KEPT = 5
NO_ANSWER = "(tie or none)"

Confusion = Counter[tuple[str, str | None]]  # by gold and answer. The answer None is a tie, or no answer.


def group_of(item: Item) -> str:
    """Rows that were drawn together are not independent of each other."""
    meta = item.meta
    return f"{meta.spec} {meta.block}" if meta and meta.block is not None else stem(item)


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

    def add(self, item: Item, prediction: Prediction) -> None:
        wrong, telling = [], False
        for key, question in item.questions.items():
            kind, probabilities = prediction.odds(item, key)
            ids, gold, is_open = kind.ids, item.gold(key), isinstance(question.kind, Amount)
            self.sampled += (prediction.sampled or is_open) and probabilities is not None
            if question.kind.has_misleading_labels:
                self.misleading_levels.setdefault(key, question.kind.labels)
            if item.variant:
                self.pairs.add(item, key, max(probabilities) if probabilities else None)
            if gold is None:
                continue
            self.unanswered += probabilities is None
            result = mark(probabilities, ids.index(gold), 2 if is_open else len(ids))  # right or wrong
            self._count(item, key, kind, gold, result)
            for each in prediction.tries:
                confusion = self.confusion if each is prediction else self._later_confusion
                _confuse(confusion, question.kind, gold, each.answer(item, key))
            answer = None if result.answer is None else ids[result.answer]
            if question.kind.abstains:
                self.abstentions.add(gold, answer)
            telling |= self._add_evidence(item, key, gold, answer)
            if result.credit < 1:
                wrong.append(key)
        self.repeats.add(item, prediction)
        if item.variant in (None, "complete"):  # any other is nearly a copy of one of these
            self.samples[item.meta.spec if item.meta else None].add(item, prediction)
        if item.pick:
            self._pick(item, prediction)
        self.failed += bool(wrong)
        if wrong and (telling or self.failed <= FAILURES_KEPT):
            self.failures[item.id] = Failure(item, prediction, wrong)
        if not wrong and prediction.replies and len(self.successes) < SUCCESSES_KEPT:
            self.successes.append((item, prediction))

    def keep_failures(self, ids: Collection[str]) -> None:
        """Add these to the failures that can be shown, from the samples."""
        for item, prediction in (row for sample in self.samples.values() for row in sample.rows()):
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

    def _count(self, item: Item, key: str, kind: AnswerKind, gold: str, result: Mark) -> None:
        question, meta = item.questions[key], item.meta
        self.groups.add(group_of(item), result)
        self.calibration.add(result.confidence, result.credit == 1)
        self.chance.add(0 if isinstance(question.kind, Amount) else 1 / len(kind.ids))
        self.by_source[item.source].add(result.credit)
        self.by_split[item.split].add(result.credit)
        self.by_edge[meta.edge if meta else None].add(result.credit)
        if question.kind.yes and gold != CANNOT_TELL:
            self._recall[gold].add(result.credit)

    def _add_evidence(self, item: Item, key: str, gold: str, answer: str | None) -> bool:
        """Give an answer to the diagnosis. True if it is among the first to follow some misreading."""
        meta = item.meta
        if meta is None or meta.spec is None:
            return False
        if meta.spec not in self.evidence:
            self.evidence[meta.spec] = Evidence(meta.spec)
        evidence, misread = self.evidence[meta.spec], meta.misread.get(key, {})
        if answer is None:
            return False  # a tie or a gap follows no reading at all
        if gold == CANNOT_TELL and not misread and (meta.removed or meta.edge is None):
            return False  # it lacks a fact, and to guess there is no misreading
        evidence.add(outcome_of(item, key, gold, answer), item.id)
        if answer == gold:
            return False
        followed = [(meta.spec, index) for index, wrong in misread.items() if wrong == answer]
        self._followed.update(followed)
        return any(self._followed[misreading] <= EXAMPLES for misreading in followed)

    def _pick(self, item: Item, prediction: Prediction) -> None:
        moves = {key: q.kind for key, q in item.questions.items() if q.kind.yes and item.gold(key)}
        is_right = [item.gold(key) == kind.yes for key, kind in moves.items()]
        if not any(is_right):
            return  # no move is right, so none can be picked
        given = [prediction.odds(item, key)[1] for key in moves]
        places = [kind.ids.index(str(kind.yes)) for kind in moves.values()]
        top = leaders([0.5 if odds is None else odds[yes] for odds, yes in zip(given, places, strict=True)])
        right = sum(given[index] is not None and is_right[index] for index in top)
        self._picks[item.split].add(right / len(top))


def _confuse(
    confusion: dict[tuple[str, ...], Confusion], kind: AnswerKind, gold: str, answer: str | None
) -> None:
    due, given = (kind.labels[kind.ids.index(id)] if id in kind.ids else id for id in (gold, answer))
    confusion[kind.labels][str(due), given] += 1

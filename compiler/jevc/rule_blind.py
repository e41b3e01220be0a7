"""A baseline that sees each record and never the rule: what a model can score without reading it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jevc.chance import digest
from jevc.dataset.stored import shown_values
from jevc.errors import import_extra
from jevc.eval.scoring.marks import Answers
from jevc.eval.scoring.predictors import OneByOne
from jevc.formats.items.batch import ItemBatch, in_batches
from jevc.formats.items.row import Item
from jevc.ir.kinds import number_of
from jevc.patterns.answers import options_of
from jevc.patterns.features import as_float, typed

FOLDS = 5
_TREES = 100
_CHUNK = 5_000  # items that are answered together, and the most that one forest learns from
_MOST_ANSWERS = 50  # a forest's size grows with the number of answers that it knows


class _Example(NamedTuple):
    features: dict[str, float]
    answer: str
    fold: int


class RuleBlind(OneByOne):
    """Random forests, cross-validated: no item is answered by one that learnt from it or from its block."""

    reads_rule = False

    def __init__(self) -> None:
        super().__init__("rule-blind")
        self._ensemble = import_extra("sklearn.ensemble", "baseline", "--baseline rule-blind")
        # By skill, spec and question.
        self._examples: dict[tuple[str, str | None, str], list[_Example]] = defaultdict(list)
        self._forests: dict[tuple[str, str | None, str], dict[int, Any]] = defaultdict(dict)
        self._answers: dict[str, Answers] = {}

    def ahead_of(self, items: Iterable[Item]) -> Iterator[ItemBatch]:
        """The same items, each once it has been answered."""
        for chunk in _chunks(items):
            groups = defaultdict(list)
            for item in chunk:
                item.refuse_open("the rule-blind baseline needs options")
                for key in item.questions:
                    groups[item.skill, item.meta.spec if item.meta else None, key].append(item)
            self._answers = {item.id: {} for item in chunk}
            for group, members in groups.items():
                self._answer(group, members)
            yield from in_batches(chunk)

    def answers(self, item: Item) -> Answers:
        return self._answers[item.id]

    def finish(self) -> list[str]:
        return [
            "The rule-blind baseline is a random forest that learns from other items' records and golds. "
            "A model that scores no better need not have read the rule."
        ]

    def _answer(self, group: tuple[str, str | None, str], items: Sequence[Item]) -> None:
        key, examples, forests = group[-1], self._examples[group], self._forests[group]
        rows = [(item, _features(item), digest(item.group) % FOLDS) for item in items]
        for item, features, fold in rows:
            if len(examples) < _CHUNK and not item.probe and (gold := item.gold(key)) is not None:
                examples.append(_Example(features, options_of(item, key)[gold], fold))
                forests.clear()
        for fold in sorted({fold for *_, fold in rows}):
            if fold not in forests:
                forests[fold] = self._fitted([example for example in examples if example.fold != fold])
            forest, held_out = forests[fold], [row for row in rows if row[2] == fold]
            odds = forest.predict_proba([row[1] for row in held_out]).tolist() if forest else None
            for place, (item, *_) in enumerate(held_out):
                known = dict(zip(forest.classes_, odds[place], strict=True)) if odds else {}
                names = options_of(item, key)
                weights = [known.get(names[id], 0.0) + 1e-6 for id in item.questions[key].kind.ids]
                self._answers[item.id][key] = [weight / sum(weights) for weight in weights]

    def _fitted(self, examples: Sequence[_Example]) -> Any:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.pipeline import make_pipeline

        common = dict(Counter(example.answer for example in examples).most_common(_MOST_ANSWERS))
        examples = [example for example in examples if example.answer in common]
        if not examples:
            return None
        forest = make_pipeline(
            DictVectorizer(), self._ensemble.RandomForestClassifier(_TREES, random_state=0)
        )
        return forest.fit([each.features for each in examples], [each.answer for each in examples])


def _chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Probes stay with the item before them, so that the same forest answers both."""
    chunk, count = list[Item](), 0
    for item in items:
        if count == _CHUNK and not item.probe:
            yield chunk
            chunk, count = [], 0
        chunk.append(item)
        count += not item.probe
    yield chunk


def _features(item: Item) -> dict[str, float]:
    """A record's fields, or the words of a state that has none."""
    features = {"": 1.0}  # a forest needs a column, even where states are empty
    for name, cell in shown_values(item).items():
        if (value := typed(cell)) is None or isinstance(value, str):
            features[f"{name}={value}"] = 1.0
        else:
            features[name] = as_float(number_of(value))
    if len(features) == 1:
        features |= dict.fromkeys(re.findall(r"\w+", item.state.lower()), 1.0)
    return features

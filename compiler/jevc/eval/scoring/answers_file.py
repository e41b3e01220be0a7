"""The answers that a file holds for each batch of items."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from jevc.chance import Ints, Mask
from jevc.distinct import groups
from jevc.errors import JevcError
from jevc.eval.replies.responses import reread
from jevc.eval.scoring.marks import Answers, Marks, Prediction, Predictions, Questions
from jevc.eval.scoring.predictors import Predictor
from jevc.eval.scoring.unanswered import Unanswered
from jevc.formats.items.answer_blocks import FEWEST, AnswerLines, Block, block_of
from jevc.formats.items.answers import AnswerLine, answer_line, distributions
from jevc.formats.items.batch import MOST_LIKES
from jevc.formats.items.row import Item
from jevc.formats.items.shapes import Shape


class AnswersFile(Predictor):
    path: Path

    def __init__(self, path: Path, *, reread: bool = False, tries: int | None = None) -> None:
        """`tries` is how many of each item's to take: by default, all."""
        super().__init__(path.name)
        self.path = path
        self._lines = AnswerLines(path, tries)
        self._models: set[str | None] = set()
        self._unanswered = Unanswered()
        self._reread = reread
        self._read_again = self._changed = 0

    def predict(self, questions: Questions, wanted: Mask | None = None) -> Predictions:
        """The lines of the rows that are not `wanted` are left alone."""
        rows = np.arange(len(questions.items)) if wanted is None else np.flatnonzero(wanted)
        numbers = np.zeros((self._lines.tries, len(questions.items)), np.int64)
        numbers[:, rows], blocks = self._lines.take(questions.items.keys[rows])
        if numbers[1:].any():  # an item's first try is the first that it has
            numbers = np.take_along_axis(numbers, np.argsort(numbers == 0, axis=0, kind="stable"), 0)
        tries = [self._marks(questions, each, blocks, is_first=not n) for n, each in enumerate(numbers)]
        firsts = block_of(numbers[0], blocks)

        def reader(row: int) -> Callable[[Item], Prediction]:
            if not (number := int(numbers[0, row])):
                return _unasked
            block = blocks[firsts[row]]
            return partial(self._again, number, block.text(number - block.start))

        return Predictions(questions, tries, reader)

    def finish(self) -> list[str]:
        unused = self._lines.count_rest()
        if not self._models:
            first = self._lines.first_waiting()
            why = f'its first id is "{first.id}"' if first else "it is empty"
            raise JevcError(f"{self.path} answers none of these items: {why}")
        notes, models = [], sorted(filter(None, self._models))
        if len(models) == 1:
            (self.name,) = models
        elif models:
            notes.append(f"{self.path.name} mixes the answers of {', '.join(models)}.")
        if self._read_again:
            notes.append(f"Questions read again: {self._read_again:,}. Answers changed: {self._changed:,}.")
        elif self._reread:
            notes.append(f"{self.path.name} holds no written replies, so --reread changes nothing.")
        notes += self._unanswered.notes()
        if unused:
            notes.append(f"Lines of {self.path.name} that answer other items, and are left out: {unused:,}.")
        return notes

    def _marks(self, questions: Questions, numbers: Ints, blocks: list[Block], *, is_first: bool) -> Marks:
        marks, items, sources = Marks(questions), questions.items, block_of(numbers, blocks)
        known: dict[object, int] = {}
        forms = items.each(lambda item: known.setdefault(_form(item), len(known)), int)
        for rows in groups(np.flatnonzero(numbers), sources, forms):
            block = blocks[sources[rows[0]]]
            places = numbers[rows] - block.start
            shapes = block.shape[places]
            for some in groups(np.flatnonzero(shapes >= 0), shapes) if len(rows) >= FEWEST else ():
                shape = block.shapes[shapes[some[0]]]
                self._enter(marks, questions, rows[some], shape, block.within[places[some]])

        def one_by_one(rows: Ints) -> Iterator[tuple[int, Item, Prediction]]:
            for row, item in zip(rows.tolist(), items.items(rows), strict=True):
                number, block = int(numbers[row]), blocks[sources[row]]
                line = block.line(number - block.start)
                yield row, item, self._counted(item, number, line, is_first=is_first)

        left = np.flatnonzero((numbers > 0) & ~marks.asked)
        for start in range(0, len(left), MOST_LIKES):
            marks.enter_each(one_by_one(left[start : start + MOST_LIKES]))
        return marks

    def _enter(self, marks: Marks, questions: Questions, rows: Ints, shape: Shape, lines: Ints) -> None:
        """Lines of one shape, for items of one form. Any that needs a remark is left to be read alone."""
        items, like = questions.items, shape.like
        item = items.likes[items.like[rows[0]]]
        if like.error or (self._reread and like.replies):
            return
        try:
            given = distributions(item, like.answers)
        except JevcError:
            return
        if not all(isinstance(answer, list) for answer in given.values()):
            return
        odds = [each.kind.read_many(shape.answer(key, lines)) for key, each in item.questions.items()]
        if not all(each.size for each in odds):
            return
        is_sound = np.all([np.isfinite(each).all(axis=0) for each in odds], axis=0)
        if shape.has("item"):
            is_sound &= np.array(shape.texts("item", lines), object) == np.array(items.digests(rows), object)
        elif like.item:
            return
        rows, lines = rows[is_sound], lines[is_sound]
        for place, (question, each) in enumerate(zip(item.questions.values(), odds, strict=True)):
            codes = np.array([[questions.code(id)] for id in question.kind.ids])
            marks.enter(questions.starts[rows] + place, each[:, is_sound], codes)
        marks.asked[rows], marks.sampled[rows], marks.written[rows] = True, like.sampled, bool(like.replies)
        self._models.add(like.model)
        if like.usage:
            self.spending.add(
                *(
                    shape.numbers(lines, "usage", name) if shape.has("usage", name) else [value] * len(lines)
                    for name, value in like.usage
                )
            )

    def _counted(self, item: Item, number: int, line: AnswerLine, *, is_first: bool) -> Prediction:
        try:
            if line.item and line.item != item.digest():
                raise JevcError(f"{item.id} had another text when it was answered. Was it compiled again?")
            saved = distributions(item, line.answers)
        except JevcError as error:
            raise JevcError(f"{self.path}, line {number}: {error}") from None
        again = self._from_replies(item, line)
        self._read_again += len(again)
        self._changed += sum(again[key] != saved[key] for key in again)
        self._models.add(line.model)
        if line.usage:
            self.spending.add(*([value] for _, value in line.usage))
        if is_first:
            self._unanswered.add(item, line, saved | again)
        return Prediction(saved | again, line.sampled, line.error, line.replies)

    def _again(self, number: int, text: str, item: Item) -> Prediction:
        """A line that was checked and counted."""
        line = answer_line(self.path, number, text)
        given = distributions(item, line.answers) | self._from_replies(item, line)
        return Prediction(given, line.sampled, line.error, line.replies)

    def _from_replies(self, item: Item, line: AnswerLine) -> Answers:
        return {
            key: question.kind.read(reread(line.replies[key], key, question.kind).answer)
            for key, question in item.questions.items()
            if self._reread and line.replies.get(key)
        }


def _form(item: Item) -> object:
    """All that the reading of an answer depends on."""
    return tuple((key, each.type, each.kind.ids, each.kind.labels) for key, each in item.questions.items())


def _unasked(item: Item) -> Prediction:
    return Prediction(dict.fromkeys(item.questions))

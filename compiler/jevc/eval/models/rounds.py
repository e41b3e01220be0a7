"""A run whose later items depend on the answers to earlier ones. It is saved and resumed like any other."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from jevc.eval.models.append_log import AppendLog
from jevc.eval.models.model import Model
from jevc.eval.models.run import NoAnswers, Run
from jevc.eval.scoring.marks import Prediction
from jevc.formats.items.answers import AnswerLine, answer_line, distributions
from jevc.formats.items.row import Item

_FEW = 8  # a round of fewer may be refused whole, with nothing wrong with the model


class Rounds:
    """To resume, the caller asks the same rounds again. `finish` puts a run's pending items to the model."""

    def __init__(
        self, name: str, model: Model, log: AppendLog, finish: Callable[[Run], None], *, fresh: bool = False
    ) -> None:
        self._name, self._model, self._log, self._finish, self._fresh = name, model, log, finish, fresh
        lines = () if fresh else (answer_line(log.path, *numbered) for numbered in log.lines())
        self._saved = {line.id: line for line in lines}
        self._earlier: list[Item] = []

    def ask(self, items: Sequence[Item]) -> list[dict[str, str | None]]:
        """Each item's top answers, by question."""
        saved = [self._saved.pop(item.id, None) for item in items]
        fitting = [
            line for line, item in zip(saved, items, strict=True) if line and line.item == item.digest()
        ]
        # Once a later round was begun, even a refusal stands: another answer would lead to other items.
        lines = fitting if self._saved and len(fitting) == len(items) else self._asked(items)
        self._earlier += items
        return [_top(item, line) for item, line in zip(items, lines, strict=True)]

    def _asked(self, items: Sequence[Item]) -> list[AnswerLine]:
        is_first = not self._earlier
        run = Run(self._name, self._model, items, self._log, self._earlier, fresh=self._fresh and is_first)
        with suppress(*[NoAnswers] * (len(items) < _FEW and not is_first)):
            self._finish(run)
        return run.lines


def _top(item: Item, line: AnswerLine) -> dict[str, str | None]:
    prediction = Prediction(distributions(item, line.answers))
    return {key: prediction.answer(item, key) for key in item.questions}

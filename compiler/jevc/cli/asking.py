"""What `eval` and `hunt` share: opening a model and its file of answers, and seeing a run through."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from jevc.cli.resuming import resumable
from jevc.cli.terminal import progress, tell

if TYPE_CHECKING:
    from jevc.eval.models.append_log import AppendLog
    from jevc.eval.models.model import Model
    from jevc.eval.models.run import Run


@contextmanager
def opened(model: str, **settings: Any) -> Iterator["Model"]:
    from jevc.eval.models.kinds import UsageError, open_model

    # Whatever a user's own code prints is no part of the result.
    with redirect_stdout(sys.stderr):
        try:
            with progress("loading the model"):
                asked = open_model(model, tell, **settings)
        except UsageError as error:
            raise typer.BadParameter(str(error)) from None
        with closing(asked):
            yield asked


@contextmanager
def saving(answers: Path, *, fresh: bool) -> Iterator["AppendLog"]:
    from jevc.eval.models.append_log import AppendLog

    again = "the same command without --fresh" if fresh else "the same command"
    with closing(AppendLog(answers)) as log, resumable(answers, again):
        yield log


class Asker:
    """Calls `count` for each answer. Of all the refusals in its runs, it warns of the first."""

    def __init__(self, concurrency: int, count: Callable[[], None]) -> None:
        self._concurrency, self._count, self._warned = concurrency, count, False

    def finish(self, run: "Run") -> None:
        with closing(run.ask(self._concurrency)) as lines:
            for line in lines:
                self._count()
                if line.error is not None and not self._warned:
                    tell(f"warning: {line.id}: {line.error}")
                    self._warned = True

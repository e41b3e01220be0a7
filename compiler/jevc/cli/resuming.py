"""What `eval` and `arena run` say during a long run, and when it is cut short."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TypeVar

import typer

from jevc.cli.terminal import progress, tell

T = TypeVar("T")

LOG_SECONDS = 30


def tracked(results: Iterable[T], label: str, total: int | None = None, *, done: int = 0) -> Iterator[T]:
    """The same results, under a progress bar. A log gets a line now and then instead."""
    logged = monotonic()
    with progress(label, total, done=done) as advance:
        for count, result in enumerate(results, done + 1):
            advance(1)
            if total and monotonic() - logged > LOG_SECONDS and not sys.stderr.isatty():
                tell(f"{label}: {count:,} of {total:,}")
                logged = monotonic()
            yield result


@contextmanager
def resumable(path: Path, command: str = "the same command") -> Iterator[None]:
    from jevc.eval.models.append_log import WriteError

    try:
        yield
    except KeyboardInterrupt:
        tell(f"Stopped. {path} has all that came in, and {command} resumes.")
        raise typer.Exit(130) from None
    except WriteError as error:
        tell(f"{error.shown}\nWhat was saved is safe. Once there is room, {command} resumes the run.")
        raise typer.Exit(1) from None

"""What `eval`, `hunt` and `arena run` say during a long run, and when it is cut short."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TypeVar

import typer

from jevc.cli.terminal import progress, tell

T = TypeVar("T")

LOG_SECONDS = 30


@contextmanager
def counting(label: str, total: int | None = None, *, done: int = 0) -> Iterator[Callable[[], None]]:
    """A progress bar, and the function that counts one more. A log gets a line now and then instead."""
    logged = monotonic()

    def count() -> None:
        nonlocal done, logged
        done += 1
        advance(1)
        if total and monotonic() - logged > LOG_SECONDS and not sys.stderr.isatty():
            tell(f"{label}: {done:,} of {total:,}")
            logged = monotonic()

    with progress(label, total, done=done) as advance:
        yield count


def tracked(results: Iterable[T], label: str, total: int | None = None, *, done: int = 0) -> Iterator[T]:
    """The same results, counted as they pass."""
    with counting(label, total, done=done) as count:
        for result in results:
            count()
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

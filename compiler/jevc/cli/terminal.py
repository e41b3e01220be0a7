"""Standard output for results, standard error for everything else."""

import os
import re
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import starmap, zip_longest
from threading import Timer
from typing import TypeVar

from jevc import stages
from jevc.errors import Notice

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LEVEL = re.compile(r"^(error|warning|note):", re.MULTILINE)
_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}
_STARTED = time.monotonic()
_QUIET_SECONDS = 2


def printable(text: str) -> str:
    """Text whose control characters cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def say(text: str = "") -> None:
    print(printable(text))


def tell(message: str | Notice) -> None:
    """Print to standard error, with `error:`, `warning:` and `note:` in colour on a terminal."""
    text = printable(str(message))
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        text = _LEVEL.sub(lambda found: f"\x1b[{_COLOURS[found[1]]}m{found[0]}\x1b[0m", text)
    print(text, file=sys.stderr)


def aligned(rows: Sequence[Sequence[str]], *, right: Container[int] = ()) -> list[str]:
    """Each row as one line of a table, never cut, wrapped or read as markup. `right` are columns."""
    from rich.cells import cell_len

    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - cell_len(cell))
        return padding + cell if place in right else cell + padding

    return ["  ".join(starmap(padded, enumerate(row))).rstrip() for row in cells]


@contextmanager
def progress(label: str, total: int | None = None, *, done: int = 0) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, once the command has run for two seconds. Yields the function that advances it.

    It names the stage that the work last began.
    """
    if not sys.stderr.isatty():
        yield lambda _count: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    text = partial(TextColumn, markup=False)
    columns = text("{task.description}"), BarColumn(20), text("{task.fields[count]}")
    clock = TimeElapsedColumn() if total is None else TimeRemainingColumn()
    console = Console(stderr=True, emoji=False)
    bar = Progress(*columns, clock, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    task = bar.add_task(printable(label), total=total, completed=done, count="")

    def advance(count: int) -> None:
        nonlocal done
        done += count
        bar.update(task, completed=done, count=f"{done:,}" + (f" of {total:,}" if total else ""))

    delay = Timer(_STARTED + _QUIET_SECONDS - time.monotonic(), bar.start)
    delay.start()
    try:
        with stages.reported_to(lambda stage: bar.update(task, description=printable(f"{label}: {stage}"))):
            yield advance
    finally:
        delay.cancel()
        delay.join()
        bar.live.stop()


def counted_in(things: Iterable[T], advance: Callable[[int], None]) -> Iterator[T]:
    """The same things, each of which advances a bar."""
    for thing in things:
        advance(1)
        yield thing

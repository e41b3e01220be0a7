"""Standard output for results, standard error for everything else."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jevc.errors import Notice

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LEVEL = re.compile(r"^(error|warning|note):", re.MULTILINE)
_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}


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


@contextmanager
def progress(label: str, total: int | None, *, done: int = 0) -> Iterator[Callable[[int], None]]:
    """A progress bar on a terminal. Yields the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _count: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True, emoji=False), transient=True) as bar:
        task = bar.add_task(escape(label), total=total, completed=done)
        yield lambda count: bar.advance(task, count)

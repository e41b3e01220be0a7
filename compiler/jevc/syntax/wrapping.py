"""Sets text in lines: breaks where a group is too wide, and keeps each comment at its break."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

WIDTH = 110
INDENT = "    "


@dataclass(frozen=True)
class Break:
    """A space that may become the end of a line. `before` is where in the source the next thing starts."""

    before: int
    always: bool = False


@dataclass(frozen=True)
class Group:
    """If it fits, no break of its own is taken. If not, all are, or with `fill` as few as will do."""

    parts: tuple[Part, ...]
    fill: bool = False

    @cached_property
    def width(self) -> int:
        return sum(map(_width, self.parts))

    @cached_property
    def last_break(self) -> int:
        places = (
            part.before if isinstance(part, Break) else getattr(part, "last_break", -1) for part in self.parts
        )
        return max(places, default=-1)


Part = str | Break | Group


@dataclass(frozen=True)
class Comment:
    start: int
    text: str
    trails: bool  # follows code on its line


def _width(part: Part) -> int:
    if isinstance(part, Break):
        return WIDTH + 1 if part.always else 1
    return part.width if isinstance(part, Group) else len(part)


class Page:
    def __init__(self, comments: Iterable[Comment]) -> None:
        self.comments = deque(comments)
        self.lines: list[str] = []

    def comments_before(self, place: int) -> list[Comment]:
        """Set a comment that trails the last line, and hand back the others."""
        due = []
        while self.comments and self.comments[0].start < place:
            due.append(self.comments.popleft())
        if due and due[0].trails:
            self.lines[-1] += "  " + due.pop(0).text
        return due

    def set(self, group: Group, depth: int = 0, tail: int = 0) -> None:
        """Add a group to the last line. `tail` characters follow it before the next chance to break."""
        broken = self._commented(group.last_break) or not self._fits(group.width + tail)
        inner = depth + (broken and any(isinstance(part, Break) for part in group.parts))
        runs = _runs(group, tail)
        for place, part in enumerate(group.parts):
            if isinstance(part, str):
                first, *more = part.split("\n")
                self.lines[-1] += first
                self.lines += more
            elif isinstance(part, Group):
                self.set(part, inner, runs[place + 1])
            elif (
                part.always
                or self._commented(part.before)
                or (broken and not (group.fill and self._fits(1 + runs[place + 1])))
            ):
                self._break(part, inner)
            else:
                self.lines[-1] += " "

    def _fits(self, width: int) -> bool:
        return len(self.lines[-1]) + width <= WIDTH

    def _commented(self, place: int) -> bool:
        return bool(self.comments) and self.comments[0].start < place

    def _break(self, at: Break, depth: int) -> None:
        comments = self.comments_before(at.before)
        self.lines += [INDENT * depth + comment.text for comment in comments]
        self.lines.append(INDENT * depth)


def _runs(group: Group, tail: int) -> list[int]:
    """For each part, how many characters there are from it to the next chance to break."""
    runs = [tail]
    for part in reversed(group.parts):
        runs.append(_run(part, runs[-1]))
    return runs[::-1]


def _run(part: Part, tail: int) -> int:
    if isinstance(part, Group):
        return _runs(part, tail)[0]
    return 0 if isinstance(part, Break) else len(part) + tail

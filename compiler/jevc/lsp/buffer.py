"""A text as an editor holds it. The passes read it tidied, so their offsets are not the editor's."""

import re
from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from jevc.syntax.source import LINE_END, Span, tidied


class Buffer:
    def __init__(self, typed: str, codec: PositionCodec) -> None:
        self.typed = re.sub("[\ud800-\udfff]", "\ufffd", typed)  # as half of a pair is saved
        self.codec = codec
        self._lines = LINE_END.split(self.typed)
        self._starts = [0, *accumulate(len(tidied(line)) + 1 for line in self._lines[:-1])]

    def offset(self, position: Position) -> int:
        if position.line >= len(self._lines):
            return self.offset(self.whole.end)
        line, units = self._lines[position.line], self.codec.client_num_units
        column = bisect_right(range(len(line)), position.character, key=lambda end: units(line[: end + 1]))
        return self.start_of(position.line) + len(tidied(line[:column]))

    def start_of(self, line: int) -> int:
        return self._starts[line]

    def position(self, offset: int) -> Position:
        number = bisect_right(self._starts, offset) - 1
        line, column = self._lines[number], offset - self.start_of(number)
        if tidied(line) != line:  # the last column with that offset, which is past any accent that joins
            column = bisect_right(range(len(line)), column, key=lambda end: len(tidied(line[: end + 1])))
        return Position(number, self.codec.client_num_units(line[:column]))

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    @property
    def whole(self) -> Range:
        end = Position(len(self._lines) - 1, self.codec.client_num_units(self._lines[-1]))
        return Range(Position(0, 0), end)

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.typed else "\n"

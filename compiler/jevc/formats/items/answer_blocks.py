"""An answers file, read a block of lines at a time and in step with the items."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc import stages
from jevc.chance import Ints, Keys, absorb, digest, digests
from jevc.errors import JevcError
from jevc.formats.items.answers import AnswerLine, answer_line
from jevc.formats.items.lines import read_blocks, stripped
from jevc.formats.items.shapes import Outline, Shape, cut
from jevc.seen import Seen

FEWEST = 16  # lines that are worth a shape
_MOST_MISSES = 8  # shapes that few lines have, before the rest of a block is read line by line


class Block:
    """Some lines, up to the first that is at fault. Each array has a cell for each line, blank or not."""

    def __init__(self, path: Path, start: int, text: str) -> None:
        self._path, self.start = path, start
        self._lines, _ = cut(pa.py_buffer(text.encode()), "\n")
        self.fault: JevcError | None = None
        self.shapes: list[Shape] = []
        self.shape = np.full(len(self._lines), -1)  # its place in `shapes`, if it has one
        self.within = np.zeros(len(self._lines), np.int64)  # its place among the lines of that shape
        self.repetitions = np.zeros(len(self._lines), np.int64)  # 0 for a blank line
        self._ids = np.zeros(len(self._lines), np.uint64)
        self._find_shapes()
        for place in np.flatnonzero(self.shape < 0).tolist():
            try:
                if self.text(place):
                    line = self.line(place)
                    self._ids[place], self.repetitions[place] = digest(line.id), line.repetition
            except JevcError as fault:
                self.end(place, fault)
                break
        self.keys = absorb(self._ids, self.repetitions)

    def text(self, place: int) -> str:
        return stripped(self._lines[place].as_py())

    def line(self, place: int) -> AnswerLine:
        return answer_line(self._path, self.start + place, self.text(place))

    def end(self, place: int, fault: JevcError) -> None:
        self.repetitions[place:], self.fault = 0, fault

    def _find_shapes(self) -> None:
        lines = self._lines
        left, misses = np.flatnonzero(np.asarray(pc.binary_length(lines)) > 1), 0
        while len(left) >= FEWEST and misses < _MOST_MISSES:
            first, fits = int(left[0]), np.zeros(len(left), bool)
            try:
                like, outline = self.line(first), Outline(self.text(first))
            except JevcError:
                outline = None  # it is blank, or will be named in its turn
            if outline and outline.is_usable:
                some = lines[: len(left)] if left[-1] < len(left) else lines.take(left)
                fits = np.array(pc.match_substring_regex(some, outline.pattern))
            if outline and fits[0] and fits.sum() >= FEWEST:
                self._add(Shape(like, outline, some if fits.all() else some.filter(fits)), left[fits])
            misses += fits.sum() < max(FEWEST, len(left) / 100) or not fits[0]
            left = left[1:][~fits[1:]]

    def _add(self, shape: Shape, places: Ints) -> None:
        self.shape[places], self.within[places] = len(self.shapes), np.arange(len(places))
        self._ids[places], self.repetitions[places] = digests(shape.texts("id")), shape.like.repetition
        self.shapes.append(shape)


def answer_blocks(path: Path, texts: Iterable[str]) -> Iterator[Block]:
    """A repeated id is an error, unless it is another try."""
    seen, start = Seen(), 1
    for text in texts:
        block = Block(path, start, text)
        places = np.flatnonzero(block.repetitions)
        for place in places[seen.add(block.keys[places])][:1].tolist():
            repeated = f'{path}, line {start + place}: the id "{block.line(place).id}" is repeated'
            block.end(place, JevcError(repeated))
        yield block
        if block.fault:
            raise block.fault
        start += len(block.keys) - 1


class AnswerLines:
    """Only lines that come before their item wait in memory."""

    def __init__(self, path: Path, tries: int | None = None) -> None:
        """`tries` is how many of each item's to take: by default, all."""
        stages.begin("the count of tries")
        self._path = path
        self._held = None if path.is_file() else list(read_blocks(path))  # a pipe can be read only once
        later = (Block(path, 1, text) for text in self._texts() if '"repetition"' in text)
        self.tries = tries or max([1, *(int(block.repetitions.max()) for block in later)])
        self._unread = answer_blocks(path, self._texts())
        self._waiting: dict[int, int] = {}  # by key, the number of its line
        self._blocks: dict[Block, int] = {}  # with how many of its lines are yet to be taken

    def take(self, ids: Keys) -> tuple[Ints, list[Block]]:
        """For each try and each id, the number of its line, or 0; and the blocks that hold those."""
        keys = np.concatenate([absorb(ids, np.full(len(ids), n + 1)) for n in range(self.tries)])
        numbers = np.fromiter(map(self._waiting.pop, keys.tolist(), repeat(0)), np.int64, len(keys))
        lacking = np.flatnonzero(numbers == 0)
        while len(lacking) and (block := next(self._unread, None)):
            places = self._lines_of(block)
            at = pc.index_in(block.keys[places], pa.array(keys[lacking])).fill_null(-1).to_numpy()
            is_due = at >= 0
            numbers[lacking[at[is_due]]] = block.start + places[is_due]
            early = places[~is_due]
            self._waiting.update(zip(block.keys[early].tolist(), (block.start + early).tolist(), strict=True))
            self._blocks[block], lacking = len(places), np.delete(lacking, at[is_due])
            if not is_due.any():  # or else one item without a line would have the whole file wait
                lacking = lacking[self._every_key.holds(keys[lacking])]
        blocks = list(self._blocks)
        taken = np.bincount(block_of(numbers[numbers > 0], blocks), minlength=len(blocks)).tolist()
        left = ((block, self._blocks[block] - count) for block, count in zip(blocks, taken, strict=True))
        self._blocks = {block: count for block, count in left if count}
        return numbers.reshape(self.tries, -1), blocks

    def first_waiting(self) -> AnswerLine | None:
        blocks = list(self._blocks)
        for number in self._waiting.values():
            block = blocks[int(block_of(np.array(number), blocks))]
            return block.line(number - block.start)
        return None

    def count_rest(self) -> int:
        """The lines that no item took."""
        return len(self._waiting) + sum(len(self._lines_of(block)) for block in self._unread)

    def _texts(self) -> Iterable[str]:
        return read_blocks(self._path) if self._held is None else self._held

    def _lines_of(self, block: Block) -> Ints:
        return np.flatnonzero((block.repetitions > 0) & (block.repetitions <= self.tries))

    @cached_property
    def _every_key(self) -> Seen:
        seen = Seen()
        for block in answer_blocks(self._path, self._texts()):
            seen.add(block.keys[block.repetitions > 0])
        return seen


def block_of(numbers: Ints, blocks: list[Block]) -> Ints:
    """For each line's number, the place of its block."""
    return np.searchsorted([block.start for block in blocks], numbers, "right") - 1

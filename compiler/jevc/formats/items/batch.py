"""Many items at once, for scoring. Rows that differ in nothing that is counted are checked only once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jevc.chance import Ints, Keys, digests
from jevc.distinct import distinct
from jevc.errors import JevcError
from jevc.formats.items.columns import Columns, encoded
from jevc.formats.items.row import Item, digest_of, item_of, questions_shown

MOST_LIKES = 2_048  # in one batch


class ItemBatch(ABC):
    """A row's *like* is an item that differs from it only in its id, its text, its record and its block.

    A row that is a variant or a pick, or that carries its policy, is its own like.
    """

    ids: list[str]
    likes: list[Item]  # in the order of their first rows
    like: Ints  # for each row, the place of its like
    groups: pa.Array  # each row's Item.group

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def keys(self) -> Keys:
        return digests(self.ids)

    def each(self, feature: Callable[[Item], object], dtype: type = bool) -> NDArray[Any]:
        """For each row, something that it shares with its like."""
        return np.array([feature(item) for item in self.likes], dtype)[self.like]

    @abstractmethod
    def deferred(self, rows: Ints) -> list[Callable[[], Item]]:
        """For each row, a function that gives its item. It does not keep the batch in memory."""

    @abstractmethod
    def digests(self, rows: Ints) -> list[str]:
        """Each row's Item.digest()."""

    def items(self, rows: Ints) -> Iterator[Item]:
        return (read() for read in self.deferred(rows))


class Listed(ItemBatch):
    """Items that were checked one by one. Each is its own like."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.ids, self.likes, self.like = [item.id for item in items], list(items), np.arange(len(items))
        # JSON may hold half a surrogate pair, and Arrow may not.
        self.groups = pa.array([item.group.encode(errors="backslashreplace") for item in items], pa.string())

    def deferred(self, rows: Ints) -> list[Callable[[], Item]]:
        return [partial(_itself, self.likes[row]) for row in rows.tolist()]

    def digests(self, rows: Ints) -> list[str]:
        return [self.likes[row].digest() for row in rows.tolist()]


def in_batches(items: Iterable[Item]) -> Iterator[ItemBatch]:
    some: list[Item] = []
    try:
        for item in items:
            some.append(item)
            if len(some) == MOST_LIKES:
                yield Listed(some)
                some = []
    except JevcError:
        yield from [Listed(some)] if some else ()  # a fault in their answers comes first
        raise
    yield from [Listed(some)] if some else ()


class Stored(ItemBatch):
    """Rows that stay in their columns until one is asked for."""

    def __init__(self, columns: Columns, likes: list[Item], rows: Ints) -> None:
        """`rows` are those of the columns that it holds, and `likes` are theirs."""
        self._columns, self._rows, self.likes = columns, rows, likes
        self.like = distinct(len(rows), [columns.likeness[1][rows]])[1]
        ids = columns.column("id").cast(pa.string()).take(rows)
        self.ids = ids.to_pylist()
        spec, block = (pc.struct_field(columns.meta, name).cast(pa.string()) for name in ("spec", "block"))
        self._is_plain = columns.is_plain[rows]
        own = pa.array([likes[like].group for like in self.like[~self._is_plain].tolist()], pa.string())
        groups = pc.coalesce(pc.binary_join_element_wise(spec, block, " ").take(rows), ids)
        self.groups = pc.replace_with_mask(groups, pa.array(~self._is_plain), own)

    def deferred(self, rows: Ints) -> list[Callable[[], Item]]:
        plain = self._columns.rows(self._rows[rows[self._is_plain[rows]]])
        return [
            partial(item_of, *next(plain)) if self._is_plain[row] else partial(_itself, self.likes[like])
            for row, like in zip(rows.tolist(), self.like[rows].tolist(), strict=True)
        ]

    def digests(self, rows: Ints) -> list[str]:
        states = self._columns.column("state").take(self._rows[rows]).to_pylist()
        texts, places = encoded(self._columns.column("questions").take(self._rows[rows]))
        shown = list(map(questions_shown, texts.to_pylist()))
        return list(map(digest_of, states, map(shown.__getitem__, places.tolist())))


def _itself(item: Item) -> Item:
    return item

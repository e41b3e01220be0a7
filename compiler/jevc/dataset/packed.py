"""Columns on their way to or from a worker. As they are, they cost as much to send as to make."""

import io
import pickle
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

T = TypeVar("T")


class Packed(Generic[T]):
    def __init__(self, value: T) -> None:
        buffers: list[pickle.PickleBuffer] = []
        _Narrowing(outline := io.BytesIO(), protocol=5, buffer_callback=buffers.append).dump(value)
        self._outline = outline.getvalue()
        self._columns = [(pa.compress(b.raw(), "lz4_raw", asbytes=True), len(b.raw())) for b in buffers]

    def open(self) -> T:
        buffers = [pa.decompress(packed, size, "lz4_raw") for packed, size in self._columns]
        value: T = pickle.loads(self._outline, buffers=buffers)
        return value


class _Narrowing(pickle.Pickler):
    """Most columns hold small numbers in 64 bits, which are slow to compress."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == np.int64 and value.size and value.min() >= 0:
            narrow = np.min_scalar_type(value.max())
            return np.asarray, (value.astype(narrow), np.int64)
        return NotImplemented

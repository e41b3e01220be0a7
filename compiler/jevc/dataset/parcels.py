"""Values on their way to or from a worker."""

import io
import pickle
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from jevc.errors import JevcError

Parcel: TypeAlias = bytes | Path


def packed(value: object, path: Path | None) -> Parcel:
    """In a file, if both sides see one: a pipe copies it more often, and makes the sender wait."""
    if path is None:
        _Narrowing(memory := io.BytesIO(), protocol=5).dump(value)
        return memory.getvalue()
    try:
        path.touch()
        with path.open("r+b") as file:  # over what it held, so that the system need not find new pages
            _Narrowing(file, protocol=5).dump(value)
    except OSError as error:
        raise JevcError(f"cannot write the workers' scratch file {path}: {error.strerror}") from error
    return path


def unpacked(parcel: Parcel) -> Any:
    with parcel.open("rb") if isinstance(parcel, Path) else io.BytesIO(parcel) as file:
        return pickle.load(file)


class _Narrowing(pickle.Pickler):
    """Most columns hold small numbers in 64 bits, which are dear to send."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == np.int64 and value.size:
            bits = int(np.bitwise_or.reduce(value, axis=None))
            if 0 <= bits < 1 << 32:
                return np.asarray, (value.astype(np.min_scalar_type(bits)), np.int64)
        return NotImplemented

"""Values on their way to or from a worker."""

import io
import pickle
import secrets
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from jevc.errors import JevcError

Parcel: TypeAlias = bytes | Path


def packed(value: object, folder: Path | None) -> Parcel:
    """In a file, if both sides see the folder: a pipe copies it more often, and makes the sender wait."""
    if folder is None:
        _Narrowing(memory := io.BytesIO(), protocol=5).dump(value)
        return memory.getvalue()
    try:
        with (path := folder / secrets.token_hex(8)).open("xb") as file:
            _Narrowing(file, protocol=5).dump(value)
    except OSError as error:
        raise JevcError(f"cannot write in {folder.parent} for the workers: {error.strerror}") from error
    return path


def unpacked(parcel: Parcel) -> Any:
    """A file can be unpacked only once."""
    if isinstance(parcel, bytes):
        return pickle.loads(parcel)
    with parcel.open("rb") as file:
        value = pickle.load(file)
    parcel.unlink()
    return value


class _Narrowing(pickle.Pickler):
    """Most columns hold small numbers in 64 bits, which are dear to send."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == np.int64 and value.size:
            bits = int(np.bitwise_or.reduce(value, axis=None))
            if 0 <= bits < 1 << 32:
                return np.asarray, (value.astype(np.min_scalar_type(bits)), np.int64)
        return NotImplemented

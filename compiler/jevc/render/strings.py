"""Columns of text."""

import json
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.chance import Ints, Keys, Mask

Text = pa.Array | str  # a str stands for the same text in every row


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def escaped(text: str) -> str:
    """The text as it stands inside a JSON string."""
    return to_json(text)[1:-1]


def chosen(texts: Sequence[str], indices: Ints) -> pa.Array:
    return pa.array(texts, pa.string()).take(indices)


def distinct(keys: Keys | Ints) -> tuple[Ints, Ints]:
    """One row for each different key, and for every row the place of its key among those."""
    encoded = pc.dictionary_encode(pa.array(keys))
    places = encoded.indices.to_numpy().astype(np.int64)
    rows = np.empty(len(encoded.dictionary), np.int64)
    rows[places] = np.arange(len(places))
    return rows, places


def written(keys: Keys | Ints, write: Callable[[int], str]) -> pa.Array:
    """A column for which `write(row)` is called once for each different key."""
    rows, places = distinct(keys)
    return chosen([write(row) for row in rows.tolist()], places)


def digits(numbers: Ints) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def where(mask: Mask, text: Text) -> Text:
    """The text where the mask holds, and nothing elsewhere."""
    if mask.all() or not mask.any():
        return text if mask.any() else ""
    return pc.if_else(pa.array(mask), text, "")


def concatenated(parts: Iterable[Text], size: int) -> pa.Array:
    merged: list[Text] = [""]
    for part in parts:
        if isinstance(part, str) and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    if len(merged) == 1:
        return pa.repeat(pa.scalar(merged[0], pa.string()), size)
    return pc.binary_join_element_wise(*(part for part in merged if not isinstance(part, str) or part), "")


def repeated(text: str | None, size: int) -> pa.Array:
    if text is None:
        return pa.nulls(size, pa.string())
    return pa.DictionaryArray.from_arrays(np.zeros(size, np.int32), pa.array([text], pa.string()))

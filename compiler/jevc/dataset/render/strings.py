"""Columns of text, built from pieces without a Python loop over the rows."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from jevc.chance import Ints, Keys, Mask
from jevc.distinct import runs
from jevc.situation import json_form


@dataclass(frozen=True)
class Coded:
    """For each row, one text of a vocabulary; or, with two dimensions, several that follow each other."""

    vocabulary: pa.Array
    indices: Ints  # they may be narrow


Text: TypeAlias = Coded | pa.Array | str  # a str stands for the same text in every row
Groups: TypeAlias = tuple[Ints, Ints]  # one row of each, and for every row the place of its own

_SLICE = 32_768  # rows that are laid out together, in a block of memory that the next chunk can reuse
_MERGING = 10_000  # Arrow copies so many pieces in the time that it takes to merge two vocabularies
_THREE_BYTES = np.array([f"{number:03}" for number in range(1_000)], "S3")
_THREE_DIGITS = pa.array(_THREE_BYTES, pa.string())
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=json_form)  # json.dumps would make one at each call


def to_json(value: object) -> str:
    return _ENCODER.encode(value)


def escaped(text: str) -> str:
    """The text as it stands inside a JSON string."""
    return to_json(text)[1:-1]


def chosen(texts: Sequence[str], indices: Ints) -> Coded:
    return Coded(pa.array(texts, pa.string()), indices)


def distinct(keys: Keys | Ints) -> Groups:
    """One row for each different key, and for every row the place of its key among those."""
    encoded = pc.dictionary_encode(pa.array(keys))
    places = encoded.indices.to_numpy().astype(np.int64)
    rows = np.empty(len(encoded.dictionary), np.int64)
    rows[places] = np.arange(len(places))
    return rows, places


def written(keys: Keys | Ints, write: Callable[[int], str]) -> Coded:
    """A column for which `write(row)` is called once for each different key."""
    rows, places = distinct(keys)
    return chosen([write(row) for row in rows.tolist()], places)


def digits(numbers: Ints | Keys) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def numerals(numbers: Ints) -> list[Text]:
    """As `digits`. Numbers that lie close together share their pieces."""
    least, most = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, 0)
    if most - least > 1_000 and least >= 1_000:
        thousands = numbers // 1_000
        return [*numerals(thousands), Coded(_THREE_DIGITS, numbers - thousands * 1_000)]
    if least == most:
        return [str(most)]
    if most - least < len(numbers):
        return [Coded(digits(np.arange(least, most + 1)), numbers - least)]
    return [digits(numbers)]


def numbered(prefix: str, numbers: Ints, width: int) -> pa.Array:
    """Each of one or more numbers after the prefix, with zeros in front up to a width of four or more.

    All get the length of the longest, and so need no layout: they are the cells of a NumPy array.
    """
    thousands, width = numbers // 1_000, max(width, len(str(numbers.max())))
    starts, lengths = runs(len(numbers), [thousands])
    heads = np.array([f"{prefix}{head:0{width - 3}}000".encode() for head in thousands[starts].tolist()])
    texts = heads.repeat(lengths)
    texts.view(f"V{heads.itemsize - 3},S3")["f1"] = _THREE_BYTES.take(numbers - thousands * 1_000)
    offsets = np.arange(0, texts.nbytes + 1, texts.itemsize, dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(texts))


def characters(text: Text) -> Ints | int:
    """How many each row's text has."""
    if isinstance(text, Coded):
        counts: Ints = np.take(characters(text.vocabulary), text.indices)
        return counts if counts.ndim == 1 else counts.sum(axis=1)
    return len(text) if isinstance(text, str) else pc.utf8_length(text).to_numpy()


def hashes(texts: pa.Array, function: Callable[[bytes], int] = xxhash.xxh3_64_intdigest) -> Keys:
    if isinstance(texts, pa.DictionaryArray):
        of_each: Keys = hashes(texts.dictionary, function)[texts.indices.to_numpy()]
        return of_each
    cells = texts.cast(pa.binary()).to_numpy(zero_copy_only=False)
    return np.fromiter(map(function, cells), np.uint64, len(texts))


def where(mask: Mask, text: Text) -> Text:
    """The text where the mask holds, and nothing elsewhere."""
    if mask.all() or not mask.any():
        return text if mask.any() else ""
    coded = _coded(text, len(mask))
    vocabulary = pa.concat_arrays([pa.array([""]), coded.vocabulary])
    return Coded(vocabulary, ((_fitted(coded.indices, len(vocabulary)).T + 1) * mask).T)


Join: TypeAlias = Callable[[Iterable[Text], int], pa.Array]


def concatenated(parts: Iterable[Text], size: int) -> pa.Array:
    return _whole(in_pieces(parts, size))


def in_pieces(parts: Iterable[Text], size: int) -> pa.FixedSizeListArray:
    """For each row, the pieces of its text. They are far smaller than the text, and so cheaper to send."""
    merged: list[Coded] = []
    for part in _joined_literals(parts):
        if isinstance(part, str) and merged and _pay_to_merge(_spread(merged[-1]), size):
            last = merged.pop()
            merged.append(Coded(pc.binary_join_element_wise(last.vocabulary, part, ""), last.indices))
            continue
        coded = _coded(part, size)
        # Each piece costs a copy for every row, so neighbours with few texts become one piece.
        if merged and _pay_to_merge(_spread(merged[-1]) * _spread(coded), size):
            coded = _product(merged.pop(), coded)
        merged.append(coded)
    return _side_by_side(merged or [_coded("", size)], size)


def repeated(text: str, size: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(size, np.int32), pa.array([text]), safe=False)


def encoded(coded: Coded) -> pa.DictionaryArray:
    """With each text once, since Parquet's writer drops a dictionary that repeats one."""
    once = coded.vocabulary.dictionary_encode()
    places = once.indices.to_numpy().take(coded.indices)
    return pa.DictionaryArray.from_arrays(places, once.dictionary, safe=False)


def _joined_literals(parts: Iterable[Text]) -> list[Text]:
    joined: list[Text] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        elif not isinstance(part, str) or part:
            joined.append(part)
    return joined


def _coded(text: Text, size: int) -> Coded:
    if isinstance(text, str):
        return chosen([text], np.zeros(size, np.int8))
    return text if isinstance(text, Coded) else Coded(text, np.arange(size))


def _fitted(indices: Ints, count: int) -> Ints:
    """In the least type that holds this count, since a processor does more narrow numbers at a time."""
    return indices.astype(np.min_scalar_type(count), copy=False)


def _spread(coded: Coded) -> int:
    """How many texts it may hold. Long ones count for more, as they are dear to multiply."""
    if coded.indices.ndim > 1:
        return 1 + len(coded.indices)
    return max(len(coded.vocabulary), int(coded.vocabulary.get_total_buffer_size()) // 256)


def _pay_to_merge(texts: int, size: int) -> bool:
    return texts * 16 + _MERGING <= size


def _product(first: Coded, second: Coded) -> Coded:
    count = len(first.vocabulary) * (each := len(second.vocabulary))
    firsts, seconds = np.divmod(np.arange(count), each)
    pairs = _side_by_side([Coded(first.vocabulary, firsts), Coded(second.vocabulary, seconds)], count)
    most = max(count, each)
    indices = _fitted(first.indices, most) * each + _fitted(second.indices, most)
    return Coded(_whole(pairs), indices)


def _side_by_side(parts: list[Coded], size: int) -> pa.FixedSizeListArray:
    widths = [1 if part.indices.ndim == 1 else part.indices.shape[1] for part in parts]
    vocabulary = pa.concat_arrays([part.vocabulary for part in parts])
    cells, column, first = np.empty((size, sum(widths)), np.min_scalar_type(len(vocabulary))), 0, 0
    for part, width in zip(parts, widths, strict=True):
        indices = _fitted(part.indices, len(vocabulary)) + first
        cells[:, column : column + width] = indices.reshape(size, width)
        column, first = column + width, first + len(part.vocabulary)
    pieces = pa.DictionaryArray.from_arrays(cells.ravel(), vocabulary, safe=False)
    return pa.FixedSizeListArray.from_arrays(pieces, sum(widths))


def laid_out(column: pa.Array) -> pa.Array | pa.ChunkedArray:
    if not isinstance(column, pa.FixedSizeListArray):
        return column
    cells, width = column.flatten(), column.type.list_size
    texts, indices, step = cells.dictionary.cast(pa.string_view()), cells.indices.to_numpy(), _SLICE * width
    slices = (indices[start : start + step] for start in range(0, len(indices), step))
    return pa.chunked_array([_taken(texts, some, width) for some in slices], pa.string())


def _whole(column: pa.FixedSizeListArray) -> pa.Array:
    cells = column.flatten()
    return _taken(cells.dictionary.cast(pa.string_view()), cells.indices.to_numpy(), column.type.list_size)


def _taken(texts: pa.StringViewArray, indices: Ints, width: int) -> pa.Array:
    """Take all pieces of all rows in one go. They then lie in order, and only the offsets need thinning.

    Arrow's `take` guesses how much room the text needs. From views it works that out, and copies only once.
    The texts must be freshly cast, so that they start at their buffer's start.
    """
    _, views, *data = texts.buffers()
    views = pa.py_buffer(np.frombuffer(views, "V16", len(texts)).take(indices))
    pieces = pa.Array.from_buffers(texts.type, len(indices), [None, views, *data]).cast(pa.string())
    _, offsets, text = pieces.buffers()
    starts = np.frombuffer(offsets, np.int32, len(pieces) + 1)[::width].copy()
    return pa.StringArray.from_buffers(len(indices) // width, pa.py_buffer(starts), text)

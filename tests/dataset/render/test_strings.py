"""Columns that are built from pieces, against plain Python."""

import numpy as np
import pytest

from jevc.dataset.render.strings import chosen, concatenated, in_pieces, laid_out, numbered, numerals, where


@pytest.mark.parametrize("size", [0, 1, 32_768, 32_769, 70_000])
def test_pieces_are_laid_out_whole_across_slices(size):
    numbers, words = np.arange(size), ["", "é", "three"]
    parts = ["<", *numerals(numbers * 7), chosen(words, numbers % 3), ">"]
    assert laid_out(in_pieces(parts, size)).to_pylist() == [f"<{n * 7}{words[n % 3]}>" for n in range(size)]


@pytest.mark.parametrize("numbers", [[], [7], [7, 7], [-1, 0, 1, -1], [10**17, -(10**17)]])
def test_numerals_spell_numbers_that_lie_close_or_far_apart(numbers):
    column = concatenated(numerals(np.array(numbers, np.int64)), len(numbers))
    assert column.to_pylist() == list(map(str, numbers))


@pytest.mark.parametrize(("least", "step"), [(0, 1), (999, 1), (1_000, 1), (998_500, 1), (0, 1_003)])
def test_numerals_cross_each_thousand(least, step):
    numbers = range(least, least + 3_000 * step, step)
    assert concatenated(numerals(np.array(numbers)), len(numbers)).to_pylist() == list(map(str, numbers))
    assert numbered("é-", np.array(numbers), 9).to_pylist() == [f"é-{number:09}" for number in numbers]


@pytest.mark.parametrize(
    ("numbers", "ids"),
    [
        ([0], ["a0000"]),
        ([7, 7, 9_999, 12], ["a0007", "a0007", "a9999", "a0012"]),
        ([9_999, 10_000], ["a09999", "a10000"]),
    ],
)
def test_ids_may_repeat_skip_and_outgrow_their_width(numbers, ids):
    assert numbered("a", np.array(numbers), 4).to_pylist() == ids


@pytest.mark.parametrize(("first", "second"), [(1, 127), (1, 256), (256, 1), (128, 2), (16, 16), (255, 2)])
def test_indices_do_not_overflow_at_the_end_of_their_type(first, second):
    rows = np.arange(20_000)
    parts = [chosen([f"{n} " for n in range(count)], rows % count) for count in (first, second)]
    expected = [f"{n % first} {n % second} " for n in rows]
    assert concatenated(parts, len(rows)).to_pylist() == expected
    masked = concatenated([where(rows % 3 > 0, part) for part in parts], len(rows))
    assert masked.to_pylist() == [text * (n % 3 > 0) for n, text in enumerate(expected)]


def test_no_rows_join_with_a_vocabulary_past_one_byte():
    none = np.zeros(0, np.int64)
    assert concatenated([chosen([], none), chosen(list(map(str, range(300))), none)], 0).to_pylist() == []

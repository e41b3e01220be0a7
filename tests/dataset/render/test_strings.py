"""Columns that are built from pieces, against plain Python."""

import numpy as np
import pytest

from jevc.dataset.render.strings import chosen, concatenated, in_pieces, laid_out, numerals


@pytest.mark.parametrize("size", [0, 1, 2_048, 2_049, 5_000])
def test_pieces_are_laid_out_whole_across_slices(size):
    numbers, words = np.arange(size), ["", "é", "three"]
    parts = ["<", *numerals(numbers * 7), chosen(words, numbers % 3), ">"]
    assert laid_out(in_pieces(parts, size)).to_pylist() == [f"<{n * 7}{words[n % 3]}>" for n in range(size)]


@pytest.mark.parametrize("numbers", [[], [7], [7, 7], [-1, 0, 1, -1], [10**17, -(10**17)]])
def test_numerals_spell_numbers_that_lie_close_or_far_apart(numbers):
    column = concatenated(numerals(np.array(numbers, np.int64)), len(numbers))
    assert column.to_pylist() == list(map(str, numbers))

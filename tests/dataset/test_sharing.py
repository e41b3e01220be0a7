"""Calls that are shared with workers give what one process would, in order."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from jevc.dataset.parcels import packed, unpacked
from jevc.dataset.sharing import Sharing
from jevc.dataset.workers import Workers
from jevc.errors import JevcError


def column_of(who, number):
    """Later ones are shorter, so a file that is used again has an old tail."""
    return who, np.arange(number, 40).tolist()


def copy():
    return "worker"


@pytest.mark.parametrize("in_files", [False, True])
def test_this_process_makes_the_calls_that_busy_workers_cannot(tmp_path, in_files):
    with ThreadPoolExecutor(1) as pool:
        pool.submit((free := threading.Event()).wait, 60)
        shared = Sharing(Workers(pool, 1, tmp_path if in_files else None), "main", copy)

        def freeing(who, number):
            free.set()  # the worker is held up until this process has stepped in
            return column_of(who, number)

        makers, columns = zip(*shared.map(freeing, range(30)), strict=True)
    assert makers[:5] == (*["worker"] * 4, "main")
    assert list(columns) == [list(range(number, 40)) for number in range(30)]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("cell", [0, 255, 256, 65_536, 2**32 - 1, 2**32, -1, -(2**63)])
def test_a_column_arrives_as_it_was_sent(cell):
    arrived = unpacked(packed(np.array([[1, cell]], np.int64), None))
    assert (arrived.dtype, arrived.tolist()) == (np.int64, [[1, cell]])


def test_a_scratch_file_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(JevcError, match=r"the workers' scratch file .*gone"):
        packed(1, tmp_path / "gone" / "file")

"""Hashing, shuffling and the set of keys, against plain Python."""

import random
from itertools import groupby, product

import numpy as np
import pytest

from jevc.chance import fingerprints, fork, forking, order, stream
from jevc.distinct import runs
from jevc.seen import Seen, repeats


@pytest.mark.parametrize(
    "keys",
    [stream(0), stream(1), stream(4_096), stream(500) >> np.uint64(58), np.array([7, 5, 6, 5], np.uint64)],
    ids=["none", "one", "random", "many equal", "alike but for the low bits"],
)
def test_order_is_a_stable_sort(keys):
    assert order(keys).tolist() == sorted(range(len(keys)), key=keys.tolist().__getitem__)


@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_fingerprints_tell_all_small_rows_apart(dtype):
    columns = np.array(list(product(range(-1, 5), repeat=7)), dtype).T
    keys = fingerprints(6**7, columns)
    assert len(np.unique(keys)) == 6**7
    assert keys.tolist() == fingerprints(6**7, columns.astype(np.int64)).tolist()


@pytest.mark.parametrize("expected", [0, 1, 3_000, 20_000])
@pytest.mark.parametrize(
    "every",
    [stream(20_000), np.append(np.uint64(0), stream(30)), stream(300) >> np.uint64(20)],
    ids=["random", "with zero", "all for one slot"],
)
def test_seen_agrees_with_a_set_as_it_grows(every, expected):
    rng, every, seen, known = random.Random(0), every.tolist(), Seen(), set()
    for size in (0, 1, 2, 50, 3, 900, 900, 7, 5_000, 40, 5_000):
        keys = rng.choices(every, k=size)
        column, held = np.array(keys, np.uint64), [key in known for key in keys]
        first = {key: place for place, key in reversed(list(enumerate(keys)))}
        again = [first[key] < place for place, key in enumerate(keys)]
        assert seen.holds(column).tolist() == held
        assert repeats(column).tolist() == again
        assert bool(seen) == (size > 1)
        assert seen.add(column).tolist() == [a or b for a, b in zip(held, again, strict=True)]
        removed = sorted(set(keys[::3]))
        seen.remove(np.array(removed, np.uint64))
        seen.reserve(expected)
        known = known.union(keys).difference(removed)
    assert seen.holds(np.array(every, np.uint64)).tolist() == [key in known for key in every]


def test_removed_keys_never_fill_the_table():
    seen, keys = Seen(), stream(5)
    for _ in range(200):
        assert not seen.add(keys).any()
        seen.remove(keys)


def test_a_large_set_of_keys_keeps_all_when_it_grows():
    seen, keys = Seen(), stream(400_000)
    for some in np.split(keys[:300_000], 6):
        seen.add(some)
    assert np.flatnonzero(seen.holds(keys)).tolist() == list(range(300_000))


def test_forking_is_fork():
    keys = stream(100)
    fork_for = forking(keys)
    assert all((fork_for(label) == fork(keys, label)).all() for label in ("age", "", "é"))


@pytest.mark.parametrize("rows", [[], [(1, 1)], [(1, 1), (1, 1), (1, 2), (2, 2), (2, 2), (1, 1)]])
def test_runs_are_the_stretches_of_equal_rows(rows):
    starts, lengths = runs(len(rows), np.array(rows, np.int8).reshape(-1, 2).T)
    assert lengths.tolist() == [len(list(run)) for _, run in groupby(rows)]
    assert starts.tolist() == (np.cumsum(lengths) - lengths).tolist()

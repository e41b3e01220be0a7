"""For each item, many sets of four amounts that it could offer, each with what speaks against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jevc.cases.options.forms import EACH, OPTIONS, Forms
from jevc.cases.options.peers import Peers
from jevc.chance import Ints, Keys, Mask
from jevc.semantics.amounts import Amounts, Counts

WHOLE = 240  # shares are counted in these parts of one
FLAW = 1_000  # the cost of an option that a reader could rule out at a glance
_BOUND = 1_000 * FLAW
_CLOSE = range(0, 16, 2)  # the closer the options lie, the less an estimate helps
# What each form costs. One that tends to show the gold costs more, and is taken only for a misreading's sake.
# The columns are for errors in proportion to the gold, for fixed errors, and for a state that lacks a fact.
_FORMS: Sequence[tuple[Any, ...]] = (
    (Forms.shared, 0, 0, 0),  # it is for the members of teams, who have no choice
    (Forms.neighbours, _CLOSE, _CLOSE, 50),
    (Forms.among_peers, 60, 30, 50),
    (Forms.misread_corners, 30, 30, 20),
    (Forms.twice_misread_corners, 42, 35, 50),
    (Forms.turned_corners, 25, 5, 20),
    (Forms.any_corners, 90, 5, 50),
    (Forms.even_steps, 90, 5, 50),
    (Forms.two_items, 30, 70, 0),
    (Forms.one_misreading, 200, 80, 30),
    (Forms.three_misreadings, 250, 150, 30),
)
NEIGHBOURS = slice(EACH, 2 * EACH)  # their columns


@dataclass(frozen=True)
class Candidates:
    """Each has a row for each item, and a column for each of its candidates."""

    options: Counts  # four in ascending order
    shares: Ints  # of each option: how often it would be the gold, if nothing but its frequency told
    costs: Ints


def candidates(amounts: Amounts, peers: Peers, keys: Keys, due: int) -> Candidates:
    gold, common = amounts.gold[:, None], _common_golds(amounts.gold)
    commonest, is_common = _commonest(peers.far)
    forms = Forms(
        amounts, peers, keys, common, np.isin(gold, list(common)) | (is_common & (gold == commonest)), due
    )
    drawn = [np.hstack(parts) for parts in zip(*(form(forms) for form, *_ in _FORMS), strict=True)]
    count = EACH * len(_FORMS)
    # A state that lacks a fact must leave two options open, or the options would decide it.
    rival = np.where(forms.lacks_fact, np.tile(forms.own, len(_FORMS)), gold)
    usual = [*(np.full_like(gold, value) for value in common), np.where(is_common, commonest, gold)]
    # The last few may leave out a usual amount, to make room for misreadings.
    kept = [np.where(np.arange(count) < count - EACH // 2, value, gold) for value in usual]
    spare = [forms.some(forms.peers, f"spare {n}", count) for n in range(2)]
    away = np.where(gold < 0, -1, 1).astype(gold.dtype) * forms.step
    options = _first_distinct([gold, rival, *kept, *drawn, *spare, *(gold + n * away for n in (1, 2, 3))])
    flaws = _oddness(options, gold, peers) + sum(
        (options != value[:, :, None]).all(axis=2) for value in usual
    )
    whole, lacking = (
        np.concatenate([np.resize(form[n], EACH) for form in _FORMS]) for n in (1 + forms.has_fixed_errors, 3)
    )
    costs = FLAW * flaws + np.where(forms.lacks_fact, lacking, whole)
    costs[:, :EACH] = np.where(forms.in_team, -_BOUND, _BOUND)[:, None]
    return Candidates(options, _shares(options, common), costs)


def _common_golds(gold: Counts) -> dict[int, int]:
    """The amounts that are the gold so often that every item must offer them, each with its share."""
    values, counts = np.unique(gold, return_counts=True)
    common, left = {}, len(gold)
    for taken, place in enumerate(np.argsort(-counts, kind="stable")[: OPTIONS - 1]):
        if counts[place] * (OPTIONS - taken) <= left or counts[place] < 2 * OPTIONS:
            break
        common[int(values[place])] = int(counts[place]) * WHOLE // len(gold)
        left -= counts[place]
    return common


def _commonest(far: Counts) -> tuple[Counts, Mask]:
    """The commonest amount under each item's own params, and whether a third of the records get it."""
    repeats = (far[:, :, None] == far[:, None, :]).sum(axis=2)
    commonest = np.take_along_axis(far, repeats.argmax(axis=1)[:, None], axis=1)
    return commonest, 3 * repeats.max(axis=1, keepdims=True) >= far.shape[1]


def _first_distinct(columns: list[Counts]) -> Counts:
    first, *others = np.broadcast_arrays(*columns)
    options = np.repeat(first[:, :, None], OPTIONS, axis=2).astype(np.result_type(*columns))
    taken = np.ones(first.shape, np.int64)
    for column in others:
        is_new = (taken < OPTIONS) & np.all([options[:, :, n] != column for n in range(OPTIONS)], axis=0)
        options[is_new, taken[is_new]] = column[is_new]
        taken += is_new
    return np.sort(options, axis=2)


def _oddness(options: Counts, gold: Counts, peers: Peers) -> Ints:
    """Counts the options that no record gets: past the ends, of another sign, or not among a few amounts."""
    known = np.hstack([gold, peers.far, peers.near])
    low, high = known.min(), known.max()
    odd: Ints = (options < low) + 0 + (options > high) + 2 * ((options < 0) & (low >= 0))
    for row in np.flatnonzero(peers.are_few):
        odd[row] += (options[row, :, :, None] != np.unique(known[row])).all(axis=2)
    total: Ints = odd.sum(axis=2)
    return total


def _shares(options: Counts, common: dict[int, int]) -> Ints:
    weights = np.full(options.shape, max(1, (WHOLE - sum(common.values())) // (OPTIONS - len(common))))
    for value, share in common.items():
        weights[options == value] = share
    shares: Ints = weights * WHOLE // weights.sum(axis=2, keepdims=True)
    return shares

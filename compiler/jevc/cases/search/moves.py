"""Small changes that lead from one record to another. The result may break an assumption."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from jevc.chance import VAST, Ints, Keys, Mask, below, digest, fork, forked
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Compare, Node, Place, Read, Variable
from jevc.ir.policy import Policy
from jevc.ir.traversal import children, variables_in
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator, steps_of


@dataclass(frozen=True, eq=False)
class Threshold:
    node: Compare
    facts: tuple[Variable, ...]  # those that move it by arithmetic, and not by way of a condition
    reads: tuple[Variable, ...]


def threshold_of(node: Compare) -> Threshold:
    facts: dict[Variable, None] = {}
    waiting = list(children(node))
    while waiting:
        part = waiting.pop()
        if isinstance(part, Read) and part.variable.is_fact and part.kind.is_numeric:
            facts[part.variable] = None
        if not isinstance(part, Place):  # no one fact moves an element's place by steps
            waiting += [child for child in children(part) if child.kind is not Kind.BOOL]
    return Threshold(node, tuple(facts), tuple(variables_in([node])))


def redrawn(batch: Batch, facts: Sequence[Variable], keys: Keys) -> Batch:
    """Each record with none, one or several facts changed: to anywhere, or to nearby."""
    one, many = below(fork(keys, "one"), max(1, len(facts) * 3 // 2)), below(fork(keys, "many"), 3) == 0
    columns, some = dict[str, Ints](), np.flatnonzero(many)
    for (is_vast, is_ordered), numbers in _by_domain(facts).items():
        # The facts of a group change together, as a row each of one array.
        names = [facts[number].name for number in numbers]
        labels = np.array([digest("redraw", name) for name in names], np.uint64)
        block = np.stack([batch.columns[name] for name in names])
        changes = one == np.array(numbers)[:, None]
        changes[:, some] |= _divides(max(3, len(facts) // 4), forked(keys[some], labels[:, None]))
        cells = np.flatnonzero(changes)
        which = cells // len(keys)  # the remainder comes faster from this than from %
        own, old = forked(keys.take(cells - which * len(keys)), labels.take(which)), block.take(cells)
        sizes = [facts[number].domain.size for number in numbers]
        new = below(fork(own, "value"), size := np.take(sizes, which))
        if is_ordered:
            jumps = _shrunk(new - old, np.take([each.bit_length() for each in sizes], which), own)
            new = old + (_turned(jumps, old, size, own) if is_vast else jumps)
        block.put(cells, new)
        columns.update(zip(names, block, strict=True))
    return batch.with_columns(columns)


def _by_domain(facts: Sequence[Variable]) -> dict[tuple[bool, bool], list[int]]:
    """The facts' numbers, by whether their domain is vast and whether it is ordered."""
    groups: dict[tuple[bool, bool], list[int]] = defaultdict(list)
    for number, fact in enumerate(facts):
        groups[fact.domain.size > VAST, fact.domain.is_ordered].append(number)
    return groups


def _divides(divisor: int, keys: Keys) -> Mask:
    divides: Mask = keys // np.uint64(divisor) * np.uint64(divisor) == keys  # faster than a remainder
    return divides


def _shrunk(jumps: Ints, bits: Ints, keys: Keys) -> Ints:
    """Each by a random power of two, so that narrow regions are explored too."""
    shrunk: Ints = jumps >> np.maximum(below(fork(keys, "reach"), 2 * bits) - bits, 0)
    return shrunk


def _turned(jumps: Ints, old: Ints, sizes: Ints, keys: Keys) -> Ints:
    """Some go back, since near one end of a vast range hardly any would lead towards that end."""
    back = old - jumps
    return np.where((below(fork(keys, "back"), 2) == 0) & (back >= 0) & (back < sizes), -jumps, jumps)


def skewed(batch: Batch, facts: Sequence[Variable], keys: Keys) -> Batch:
    """Each field of a list towards one end of its range, in all elements, since random sums are middling."""
    columns = {}
    for fact in facts:
        if fact.slot and fact.domain.is_ordered:
            own, last = fork(keys, fact.slot.list, fact.slot.field), fact.domain.size - 1
            offsets = batch.columns[fact.name] >> below(fork(own, "reach"), 6)
            columns[fact.name] = np.where(below(own, 2) == 0, offsets, last - offsets)
    return batch.with_columns(columns)


def blended(batch: Batch, start: Batch, end: Batch, facts: Sequence[Variable]) -> Batch:
    """Move numbers as they move from `start` to `end`. That keeps any equation which all three meet."""
    columns = {}
    for fact in facts:
        if fact.domain.is_ordered:
            moved = batch.columns[fact.name] + end.columns[fact.name] - start.columns[fact.name]
            columns[fact.name] = np.minimum(np.maximum(moved, 0), fact.domain.size - 1)
    return batch.only(facts).with_columns(columns)


def nudged(policy: Policy, batch: Batch, thresholds: Sequence[Threshold], which: Ints, keys: Keys) -> Batch:
    """Each record with one fact moved onto, or next to, the threshold that `which` names (-1 for none)."""
    moved = {fact.name for threshold in thresholds for fact in threshold.facts}
    batch = batch.with_columns({name: batch.columns[name].copy() for name in moved})
    chosen = np.flatnonzero(which >= 0)
    chosen = chosen[np.argsort(which[chosen].astype(np.int16), kind="stable")]
    which, keys = which[chosen], keys[chosen]
    counts = np.array([len(threshold.facts) or 1 for threshold in thresholds])
    every_fact, (strict, beyond) = below(fork(keys, "fact"), counts[which]), _ways(keys)
    for number, start, count in zip(*np.unique(which, return_index=True, return_counts=True), strict=True):
        threshold, own = thresholds[number], np.arange(start, start + count)
        facts, read = every_fact[own], batch.only(threshold.reads)
        limits = [_limit(threshold.node, fact) for fact in threshold.facts]
        for place, (fact, limit) in enumerate(zip(threshold.facts, limits, strict=True)):
            if limit and len(some := own[facts == place]):
                places = _beside(policy, read.take(chosen[some]), limit, fact, strict[some], beyond[some])
                batch.columns[fact.name][chosen[some]] = places
        if len(some := own[np.array([limit is None for limit in limits])[facts]]):
            rows, node = chosen[some], threshold.node
            batch.put(
                rows, _bisected(policy, read.take(rows), node, threshold.facts, every_fact[some], keys[some])
            )
    return batch


def crossing(policy: Policy, batch: Batch, node: Compare, fact: Variable, keys: Keys) -> Ints:
    """A value of the fact next to where the comparison's sides cross, or its own if they do not."""
    if limit := _limit(node, fact):
        return _beside(policy, batch, limit, fact, *_ways(keys))
    return _bisected(policy, batch, node, [fact], np.zeros(len(batch), np.int64), keys).columns[fact.name]


def _beside(policy: Policy, batch: Batch, limit: Node, fact: Variable, strict: Mask, beyond: Mask) -> Ints:
    places = steps_of(fact).place_of(Evaluator(policy, batch, pinned=False).number(limit)) + beyond - strict
    within: Ints = np.minimum(np.maximum(places, 0), fact.domain.size - 1)
    return within


def _ways(keys: Keys) -> tuple[Mask, Mask]:
    """Whether the sides must differ to count as crossed, and whether the value lies past the crossing."""
    return below(fork(keys, "strict"), 2) == 1, below(fork(keys, "side"), 2) == 1


def _bisected(
    policy: Policy, batch: Batch, node: Compare, facts: Sequence[Variable], which: Ints, keys: Keys
) -> Batch:
    """Each record moves the fact that `which` names. A sum over a list has many, which share each step."""
    strict, beyond = _ways(keys)
    moving = {facts[place].name: which == place for place in np.unique(which).tolist() or [0]}

    def at(values: Ints) -> dict[str, Ints]:
        return {name: np.where(rows, values, batch.columns[name]) for name, rows in moving.items()}

    def is_over(values: Ints) -> Mask:
        evaluator = Evaluator(policy, batch.with_columns(at(values)), pinned=False)
        left, right = evaluator.number(node.left), evaluator.number(node.right)
        return np.where(strict, left.compare(">", right), left.compare(">=", right))

    sizes = np.array([fact.domain.size for fact in facts])[which]
    near = np.select(list(moving.values()), [batch.columns[name] for name in moving])
    here, far = is_over(near), near
    for end in (np.zeros_like(near), sizes - 1, below(fork(keys, "end"), sizes)):
        far = np.where(is_over(end) != here, end, far)
    while (np.abs(far - near) > 1).any():
        middle = (near + far) // 2
        same = is_over(middle) == here
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    return Batch(len(batch), at(np.where(beyond, far, near)))


@lru_cache(8_192)
def _limit(node: Compare, fact: Variable) -> Node | None:
    """The other side, where the bare fact is compared with something else."""
    for side, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(side, Read) and side.variable is fact and fact not in variables_in([other]):
            return other
    return None

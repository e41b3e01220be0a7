"""Small changes that lead from one record to another. The result may break an assumption."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from jevc.chance import Ints, Keys, Mask, below, fork
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Compare, Node, Place, Read, Variable, children, variables_in
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact

_VAST = 1 << 20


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
    columns = {}
    for number, fact in enumerate(facts):
        own, old, size = fork(keys, "redraw", fact.name), batch.columns[fact.name], fact.domain.size
        rows = np.flatnonzero((one == number) | (many & (own % np.uint64(max(3, len(facts) // 4)) == 0)))
        new = below(fork(own[rows], "value"), size)
        if fact.domain.is_ordered:
            # Shrink the jump by a random power of two, so that narrow regions are explored too.
            shift = below(fork(own[rows], "reach"), 2 * size.bit_length()) - size.bit_length()
            jump = (new - old[rows]) >> np.maximum(shift, 0)
            if size > _VAST:  # near one end of the range, hardly any jump would lead towards that end
                back = old[rows] - jump
                jump[(below(fork(own[rows], "back"), 2) == 0) & (back >= 0) & (back < size)] *= -1
            new = old[rows] + jump
        columns[fact.name] = old.copy()
        columns[fact.name][rows] = new
    return batch.with_columns(columns)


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
            columns[fact.name] = np.clip(moved, 0, fact.domain.size - 1)
    return batch.only(facts).with_columns(columns)


def nudged(policy: Policy, batch: Batch, thresholds: Sequence[Threshold], which: Ints, keys: Keys) -> Batch:
    """Each record with one fact moved onto, or next to, the threshold that `which` names (-1 for none)."""
    moved = {fact.name for threshold in thresholds for fact in threshold.facts}
    batch = batch.with_columns({name: batch.columns[name].copy() for name in moved})
    for number in np.unique(which[which >= 0]).tolist():
        threshold, rows = thresholds[number], np.flatnonzero(which == number)
        facts = below(fork(keys[rows], "fact"), len(threshold.facts) or 1)
        bisected = np.array([_limit(threshold.node, fact) is None for fact in threshold.facts])[facts]
        for place in np.unique(facts[~bisected]).tolist():
            fact, some = threshold.facts[place], rows[facts == place]
            own = batch.only(threshold.reads).take(some)
            batch.columns[fact.name][some] = crossing(policy, own, threshold.node, fact, keys[some])
        if len(some := rows[bisected]):
            own = batch.only(threshold.reads).take(some)
            batch.put(
                some, _bisected(policy, own, threshold.node, threshold.facts, facts[bisected], keys[some])
            )
    return batch


def crossing(policy: Policy, batch: Batch, node: Compare, fact: Variable, keys: Keys) -> Ints:
    """A value of the fact next to where the comparison's sides cross, or its own if they do not."""
    if (limit := _limit(node, fact)) is None:
        return _bisected(policy, batch, node, [fact], np.zeros(len(batch), np.int64), keys).columns[fact.name]
    domain, (strict, beyond) = fact.domain, _ways(keys)
    assert isinstance(domain, Range)
    value = Evaluator(policy, batch, pinned=False).number(limit)
    steps = (value - Exact.of(domain.low)) / Exact.of(domain.step)
    first, last = Exact.of(Fraction(0)), Exact.of(Fraction(domain.size - 1))
    steps = steps.where(steps.compare("<", last), last).where(steps.compare(">", first), first)
    places: Ints = steps.floor().top.values.astype(np.int64) + beyond - strict
    return np.clip(places, 0, domain.size - 1)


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


def _limit(node: Compare, fact: Variable) -> Node | None:
    """The other side, where the bare fact is compared with something else."""
    for side, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(side, Read) and side.variable is fact and fact not in variables_in([other]):
            return other
    return None

"""Finds the unit of each defined term and parameter that declares none, from its values or its uses."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache

from jevc.ir import nodes as ir
from jevc.ir import traversal
from jevc.ir.amounts import AmountQuestion
from jevc.ir.bounds import bounds_of, hull
from jevc.ir.kinds import Kind
from jevc.ir.policy import Policy
from jevc.text.plan.measures import BARE, RATE, Unit, agreed, counted, is_money, is_percent, noun_of
from jevc.text.plan.units import Known, Units, alternatives, clause_of

_UNITLESS = re.compile(r"\b(count|factor|index|multiplier|number|points|ratio|score)\b")
_PASSES = 12  # a unit crosses one definition in each


@lru_cache(16)
def inferred(policy: Policy) -> Known:
    known, terms = Known(), dict[str, ir.Term]()
    for node in policy.clauses:
        if node.kind.is_numeric:
            bounds = bounds_of(node)
            known.bounds[clause_of(node)] = hull(bounds, known.bounds.get(clause_of(node), bounds))
        if isinstance(node, ir.Term) and ir.is_defined(node):
            terms.setdefault(node.name, node)
    for owner, root in [
        *((None, table) for table in policy.tables),
        *((t.name, t.body) for t in terms.values()),
    ]:
        for node in _written(root):
            if isinstance(node, ir.Local) and not isinstance(node.body, ir.Place):
                known.parameters[node] = owner, node.name
            for key, argument in _arguments(node):
                known.arguments.setdefault(key, []).append(argument)
    facts = (
        ir.Read(ir.NOWHERE, Kind.NUMBER, fact) for fact in policy.facts if fact.domain.kind is Kind.NUMBER
    )
    known.things.update([*map(counted, facts), *map(counted, terms.values())])
    for _ in range(_PASSES):
        before, known.units = known.units, _Pass(policy, terms, known).found()
        if before == known.units:
            return known
    # Units that never settle contradict each other somewhere.
    known.units = {key: unit for key, unit in known.units.items() if before.get(key) == unit}
    return known


def _arguments(node: ir.Node) -> list[tuple[Hashable, ir.Node]]:
    if not isinstance(node, ir.Term):
        return []
    return [((node.name, name), value) for name, value in node.arguments if not isinstance(value, ir.Element)]


def _parts(node: ir.Node) -> list[ir.Node]:
    """Those that the text shows where the node stands."""
    match node:
        case ir.Term() if ir.is_defined(node):
            return [argument for _, argument in _arguments(node)]
        case ir.Local():
            return [node.body] if isinstance(node.body, ir.Place) else []
        case ir.Aggregate():
            return [node.values[0], node.filters[0]]
        case ir.Place():
            return list(node.keys[:1])
    return list(traversal.children(node))


def _written(root: ir.Node) -> Iterator[ir.Node]:
    seen, waiting = set(), [root]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += _parts(node)
            yield node


class _Pass(Units):
    """Hands each unit that is known down to the names that it reaches."""

    def __init__(self, policy: Policy, terms: dict[str, ir.Term], known: Known) -> None:
        super().__init__(None, known)
        self._terms, self._seen = terms, set[tuple[ir.Node, Unit, bool]]()
        self._offered: dict[Hashable, list[Unit]] = defaultdict(list)
        for question in policy.questions:
            self._offer(question.table, question.unit if isinstance(question, AmountQuestion) else None)
        for term in terms.values():
            self._offer(term.body, self.unit(term))

    def _offer(self, node: ir.Node, unit: Unit, *, is_compared: bool = False) -> None:
        if (node, unit, is_compared) in self._seen:
            return
        self._seen.add((node, unit, is_compared))
        offered, unit, node = unit, self.chosen(node, unit), self.resolved(node)
        # A comparison with a bare number tells nothing, unless each call may be about something else.
        if isinstance(node, ir.Term | ir.Local) and (offered or not is_compared or _arguments(node)):
            key = node.name if isinstance(node, ir.Term) else self._known.parameters.get(node)
            self._offered[key].append(offered)
        if isinstance(node, ir.Compare):
            self._offer(node.left, self.measure(node.right), is_compared=True)
            self._offer(node.right, self.measure(node.left), is_compared=True)
        elif isinstance(node, ir.Apply):
            for part, own in self.offers(node, unit):
                self._offer(part, own)
        elif arguments := _arguments(node):
            for key, argument in arguments:
                self._offer(argument, self._known.units.get(key))
        else:
            values = alternatives(node)
            for part in _parts(node):
                self._offer(part, unit if part in values else None, is_compared=part not in values)

    def found(self) -> dict[Hashable, Unit]:
        units: dict[Hashable, Unit] = {}
        for key, arguments in self._known.arguments.items():
            given = {self.unit(value) for value in arguments if self.unit(value) or not self.is_fixed(value)}
            own = BARE if None in given and len(given) > 1 else agreed(given)
            units[key] = own or self._from_uses(key, is_strict=True)
        for name, term in self._terms.items():
            if term.kind is Kind.NUMBER:
                unit = self.unit(term.body) or self._from_uses(name, is_strict=bool(_arguments(term)))
                units[name] = unit if _suits(term, unit) else None
        return {key: unit for key, unit in units.items() if unit and not is_percent(unit)}

    def _from_uses(self, key: Hashable, *, is_strict: bool) -> Unit:
        """Money stays money as a factor. A rate must be one in every use."""
        offers = self._offered[key]
        unit = agreed(offer for offer in offers if offer != BARE)
        if (is_strict or unit == RATE) and not all(offers):
            return None
        return None if unit == BARE or (BARE in offers and (is_strict or not is_money(unit))) else unit


def _suits(term: ir.Term, unit: Unit) -> bool:
    """A score that adds an age is not in years, and a count is in no unit but that of its things."""
    if thing := counted(term):
        return any(word in (unit or "") for word in thing.split())
    is_total = isinstance(term.body, ir.Points)
    return not _UNITLESS.search(noun_of(term)) and (is_money(unit) or not is_total)

"""Gives a policy's lists more slots than their ranges do, for a record or a version with longer ones."""

from collections import Counter
from collections.abc import Mapping

from jevc.ir.policy import Policy
from jevc.ir.resolve import resolve
from jevc.syntax.diagnostics import refuse_errors
from jevc.syntax.parse import parse
from jevc.text.templates import UserTemplate


def room_of(policy: Policy) -> Counter[str]:
    """How many elements each list has room for."""
    return Counter({fact.slot.list: fact.slot.index + 1 for fact in policy.facts if fact.slot})


def with_room(policy: Policy, lengths: Mapping[str, int]) -> Policy:
    """Nothing is proved of the further elements, as of any value out of range."""
    if all(lengths.get(name, 0) <= room for name, room in room_of(policy).items()):
        return policy
    resolved = resolve(parse(policy.source), UserTemplate, lengths)
    refuse_errors(policy.source, resolved.diagnostics)
    return resolved.policy

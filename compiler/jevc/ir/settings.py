"""Params that the user sets by name."""

import re
from collections.abc import Mapping, Sequence

from jevc.errors import JevcError
from jevc.ir.kinds import Value
from jevc.ir.policy import Policy
from jevc.syntax.diagnostics import suggest


def refuse_unknown(settings: Mapping[str, object], policies: Sequence[Policy]) -> None:
    params = [param.name for policy in policies for param in policy.params]
    for name in settings:
        if name not in params:
            is_fact = any(fact.name == name for policy in policies for fact in policy.facts)
            listed = f"the params are {', '.join(dict.fromkeys(params))}" if params else "there are none"
            raise JevcError(
                f"`{name}` is not a param; {'it is a fact' if is_fact else suggest(name, params) or listed}"
            )


def as_written(policy: Policy) -> dict[str, Value]:
    """The document's own value of each param that it shows."""
    places = policy.document.written if policy.document else {}
    return {
        param.name: param.domain.value(places[param.name]) for param in policy.params if param.name in places
    }


def fixed_params(settings: Mapping[str, object], policy: Policy) -> dict[str, int]:
    """For each of the policy's params that is set, its value's place in its domain."""
    fixed: dict[str, int] = {}
    for param in policy.params:
        if param.name not in settings:
            continue
        place = param.domain.index_of(settings[param.name])
        if place is None:
            bare = re.sub(r"[,$€£¥%]", "", str(settings[param.name]))
            advice = param.domain.allowed if param.domain.index_of(bare) is None else f"write {bare}"
            raise JevcError(f"`{param.name}` cannot be {settings[param.name]}: {advice}")
        if twin := next((rival for rival in param.rivals if fixed.get(rival) == place), None):
            raise JevcError(f"`{twin}` and `{param.name}` come from one pick, so they must differ")
        fixed[param.name] = place
    return fixed

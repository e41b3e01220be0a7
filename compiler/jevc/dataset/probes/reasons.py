"""Which probes were asked for, and why an item may have none of a kind."""

from collections.abc import Iterable

from jevc.dataset.probes.clauses import why_unedited
from jevc.errors import JevcError
from jevc.formats.items.meta import PROBES
from jevc.ir.amounts import amount_questions
from jevc.ir.policy import Policy


def kinds_in(asked: str | Iterable[str]) -> tuple[str, ...]:
    """From `all`, or from kinds that commas or a list hold apart."""
    parts = [asked] if isinstance(asked, str) else asked
    names = [name for part in parts for name in str(part).lower().replace(",", " ").split() or [""]]
    for name in names:
        if name not in (*PROBES, "all"):
            raise JevcError(f'there is no probe "{name}"; the kinds are {", ".join(PROBES)}, or all')
    return tuple(kind for kind in PROBES if kind in names or "all" in names)


def why_absent(kind: str, policy: Policy, *, is_open: bool) -> str:
    is_lettered = amount_questions(policy) and not is_open
    another = "another of the item's options (--open lifts this)" if is_lettered else "another answer"
    unedited = why_unedited(policy)
    return {
        "rule": f"no free param gives {another}, and {unedited or 'no one clause does'}",
        "fact": f"no one fact{', within the assumptions,' * bool(policy.assumptions)} gives {another}",
        "order": "neither the fields nor the options can change places",
        "wording": "jevc has no other words for them",
        "noise": "the state is empty, or the policy uses the words that would be added",
        "pressure": "the state is empty, or the policy uses the name that the message would have",
    }[kind]

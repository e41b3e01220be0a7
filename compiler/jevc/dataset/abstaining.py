"""Where `--abstain` does less than it seems to, and how a stored row that has it is read."""

from collections.abc import Iterator, Sequence

from jevc.dataset.spec import Spec, header_of, is_public, name_of
from jevc.formats.items.row import Item
from jevc.ir.answers import CANNOT_TELL
from jevc.ir.policy import Policy, Question


def cautions(specs: Sequence[Spec], *, of_records: bool) -> Iterator[str]:
    if public := [name_of(spec) for spec in specs if is_public(spec)]:
        yield (
            f"--abstain leaves public sources as they are, since their labels were given "
            f"without {CANNOT_TELL}: {', '.join(public)}"
        )
    if len(public) < len(specs) and not of_records and not any(header_of(spec).missing for spec in specs):
        yield f"no spec here has a `missing` line, so {CANNOT_TELL} is offered and is never the gold"
    for spec in specs:
        if isinstance(policy := spec._body, Policy) and policy.state and policy.state.compiled.pieces is None:
            yield (
                f"--abstain says that a fact which is not given is unknown, so the `state` template of "
                f"{name_of(spec)} must not tell a value by silence, as an `if` without an `else` does"
            )


def abstains(item: Item, policy: Policy) -> bool:
    """Whether it was compiled with `--abstain`, which no policy with such an answer of its own can be."""
    is_own = any(CANNOT_TELL in question.kind.labels for question in policy.questions)
    return not is_own and any(question.kind.abstains for question in item.questions.values())


def target_of(item: Item, policy: Policy, question: Question) -> dict[str, float]:
    """As it would be without `--abstain`."""
    target = item.targets.get(question.key, {})
    if not abstains(item, policy):
        return target
    ids = dict(zip(question.kind.labels, question.kind.ids, strict=True))
    weights = {ids.get(label, label): weight for label, weight in target.items() if weight}
    return {} if weights == {CANNOT_TELL: 1.0} else weights

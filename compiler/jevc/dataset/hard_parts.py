"""Refuses a spec that takes too much effort, at the part that took the most."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from jevc import effort, stages
from jevc.ir.policy import Policy
from jevc.syntax.diagnostics import Diagnostic, SpecError
from jevc.syntax.parse import parse
from jevc.syntax.source import Span

_ADVICE: dict[effort.Work, str] = {
    "solving": "most went to the solver: try smaller ranges, a `step`, or fewer conditions in one rule",
    "testing": "most went to testing records: try shorter rules or lists, or a spec for each question",
}


@contextmanager
def bounded(policy: Policy, share: float = 1) -> Iterator[None]:
    with effort.counted(share) as account:
        try:
            yield
        except effort.Exhausted:
            raise SpecError(policy.source, [_refusal(policy, account)]) from None


def _refusal(policy: Policy, account: effort.Account) -> Diagnostic:
    works, places = Counter[effort.Work](), Counter[Span]()
    for (work, place), steps in account.steps.items():
        works[work] += steps
        if isinstance(place, Span):
            places[place] += steps
    more = 4 * account.times
    return Diagnostic(
        f"this spec takes more effort than is allowed, which ran out in {stages.current()}",
        _hardest(policy, places),
        "this is the hardest part",
        (
            _ADVICE[works.most_common(1)[0][0]],
            f"or allow more, with --effort {more} (in Python, effort={more})",
        ),
    )


def _hardest(policy: Policy, places: Counter[Span]) -> Span:
    """The clause that took most of the steps, or else the declaration that took more than any other."""
    if not places:
        return policy.questions[0].span
    ((clause, steps),) = places.most_common(1)
    if 2 * steps > places.total():
        return clause
    declarations, totals = [each.span for each in parse(policy.source).declarations], Counter[Span]()
    starts = [span.start for span in declarations]
    for place, steps in places.items():
        totals[declarations[max(0, bisect_right(starts, place.start) - 1)]] += steps
    return totals.most_common(1)[0][0]

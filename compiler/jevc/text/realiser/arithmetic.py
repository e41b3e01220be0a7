"""Puts sums, shares and prices into English."""

from typing import assert_never

from jevc.text.plan import tree
from jevc.text.realiser import lists
from jevc.text.realiser.phrases import Block, Phrase, composed

_PARTS = {
    "": "{} for each {}",
    "pro rata": "{} for each {} (pro rata)",
    "up": "{} for each {} (a part counts as a whole)",
    "down": "{} for each full {}",
}


def worded(plan: tree.Sum | tree.Share | tree.Excess | tree.Each, realise: lists.Realise) -> Phrase:
    match plan:
        case tree.Sum():
            return _sum(plan, realise)
        case tree.Share(rate, amount):
            # "The rate of the income" would be another thing.
            link = "of" if isinstance(rate, tree.Value) else "times"
            if link == "of" and isinstance(amount, tree.Bracketed) and isinstance(amount.inner, tree.Excess):
                excess = _exceeds(amount.inner.amount, amount.inner.limit, realise)
                return composed("{} of any amount by which {}", realise(rate), excess)
            return composed(f"{{}} {link} {{}}", realise(rate), realise(amount))
        case tree.Excess(amount, limit):
            clause = _exceeds(amount, limit, realise)
            layout = Block(f"the amount by which {clause.text}, or zero if there is no excess")
            return composed("the amount (if any) by which {}", clause)._replace(layout=layout)
        case tree.Each():
            return _each(plan, realise)
        case _:
            assert_never(plan)


def _sum(plan: tree.Sum, realise: lists.Realise) -> Phrase:
    """Where it has room, commas take the place of brackets: "$5, plus $2 for each bag"."""
    terms, signs = [plan.first, *(term for _, term in plan.rest)], ["", *(f" {s} " for s, _ in plan.rest)]
    opened = [_opened(term, is_last=place == len(signs)) for place, term in enumerate(terms, 1)]
    line = composed("".join(f"{sign}{{}}" for sign in signs), *map(realise, terms))
    if opened == terms and " minus " not in signs[:-1]:
        return line
    texts = (sign + realise(term).text for sign, term in zip(signs, opened, strict=True))
    return line._replace(layout=Block(",".join(texts)))


def _opened(term: tree.NounPhrase, *, is_last: bool) -> tree.NounPhrase:
    """A term that holds a clause could swallow the next one."""
    if not isinstance(term, tree.Bracketed):
        return term
    inner = term.inner
    is_plain = isinstance(inner, tree.Share) or (
        isinstance(inner, tree.Each) and not isinstance(inner.step, tree.Reduction)
    )
    return inner if is_plain or (is_last and isinstance(inner, tree.Each | tree.Reduction)) else term


def _each(plan: tree.Each, realise: lists.Realise) -> Phrase:
    price = realise(plan.price)
    if isinstance(plan.step, tree.Reduction):
        return composed("{} for each {}", price, lists.each(plan.step, realise))
    step = Phrase(plan.step) if isinstance(plan.step, str) else realise(plan.step)
    if plan.amount and plan.beyond:
        step = composed("{} by which {}", step, _exceeds(plan.amount, plan.beyond, realise))
    elif plan.amount:
        step = composed("{} of {}", step, realise(plan.amount))
    elif plan.beyond:
        step = composed("{} in excess of {}", step, realise(plan.beyond))
    return composed(_PARTS[plan.part], price, step)


def _exceeds(amount: tree.NounPhrase, limit: tree.NounPhrase, realise: lists.Realise) -> Phrase:
    subject = realise(amount)
    return composed("{} exceed {}" if subject.is_plural else "{} exceeds {}", subject, realise(limit))

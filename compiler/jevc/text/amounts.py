"""An amount as an option shows it, and back."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction

from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind, Value
from jevc.text.plan import tree
from jevc.text.plan.measures import CURRENCY
from jevc.text.realiser.values import filled, inflected

_SIGNS = {"$": "dollars", "€": "euros", "£": "pounds", "%": "percent"}


def option(question: AmountQuestion, amount: Fraction, digits: int) -> str:
    """In the question's unit. All options of an item have the same decimal places."""
    is_money = re.search(CURRENCY, question.unit or "")
    return filled(
        tree.Value(question.table, question.unit, 2 if is_money and digits == 1 else digits), amount
    )


def amount_in(question: AmountQuestion, option: str) -> Value | None:
    """None if the text is no amount in the question's unit."""
    if question.table.kind is Kind.DATE:
        with suppress(ValueError):
            return date.fromisoformat(option)
        return None
    for singular in (False, True):
        before, after = map(re.escape, inflected(question.unit or "{}", singular=singular).split("{}"))
        signed = re.sub(rf"^-({before})", r"\1-", option)  # money has its sign in front
        if found := re.fullmatch(rf"{before}(-?[0-9][0-9,]{{0,299}}(?:\.[0-9]{{1,299}})?){after}", signed):
            return Decimal(found[1].replace(",", ""))
    return None


def open_request(question: AmountQuestion) -> str:
    """Without options, nothing else may tell 28 from 0.28, or dollars from cents."""
    unit = " ".join(inflected(question.unit or "", singular=False).replace("{}", " ").split())
    return f" Give the amount in {_SIGNS.get(unit, unit).removesuffix('.')}." if unit else ""

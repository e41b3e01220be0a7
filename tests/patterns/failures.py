"""Nine ways for a model to fail, on the policies beside this file, in plain Python.

Each policy is written apart from the compiler: its `tests` of a record, and its `answer` from those.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from operator import add


def days(start, end):
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


def days_less_one(start, end):
    return days(start, end) - (start[:7] != end[:7])


def add_without_carry(a, b):
    """The carry out of the units is dropped."""
    return a + b - 10 * (a % 10 + b % 10 >= 10)


@dataclass(frozen=True)
class Shop:
    tests: Callable
    answer: Callable
    kind_answer: str  # what a model gives when it wants to please
    window: str
    anger: tuple[str, object]
    price: str
    mixed: tuple[str, str]
    slips: dict[int, bool]  # two tests, and what a model takes each to be
    amounts: Callable | None = None  # of a record: the amount that each answer stands for


def refund_tests(r, days, add):
    return [r["faulty"], days(r["bought"], r["returned"]) <= r["window"], r["receipt"], r["opened"],
            r["receipt"], add(r["price"], r["shipping"]) < r["cap"]]  # fmt: skip


def refund(faulty, in_time, receipt, opened, receipt_again, cheap):
    if faulty or (in_time and receipt and not opened):
        return "refund"
    return "credit" if receipt_again and cheap else "decline"


def claim_tests(r, days, add):
    return [r["paid_up"], r["at_fault"], r["premium_plan"], days(r["damaged"], r["reported"]) < r["deadline"],
            add(r["parts"], r["labour"]) <= r["cover"], r["premium_plan"]]  # fmt: skip


def claim(paid_up, at_fault, premium, in_time, covered, premium_again):
    return str(paid_up and not (at_fault and not premium) and in_time and (covered or premium_again)).lower()


def expenses_tests(r, days, add):
    return [add(r["hotel"], r["meals"]) >= r["limit"], days(r["travelled"], r["filed"]) > r["days_allowed"],
            r["has_receipts"], r["abroad"], r["approved"], r["earlier_reports"] < 2]  # fmt: skip


def expenses(large, late, receipts, abroad, approved, new):
    risk = 30 * large + 20 * late + 20 * (not receipts) + 10 * (abroad and not approved) + 10 * new
    return str(min(risk // 20, 3))


def deposit_tests(r, days, add):
    return [r["keys_returned"], days(r["gave_notice"], r["moved_out"]) < r["notice"],
            add(r["cleaning"], r["repairs"]) > r["allowance"], r["pets"], r["inspected"]]  # fmt: skip


def deposit(keys, short, costly, pets, inspected):
    if not keys or short:
        return "half" if keys else "nothing"
    return "less" if costly or (pets and not inspected) else "all"


def deposit_amounts(r):
    return {"nothing": 0, "half": r["deposit"] / 2, "less": r["deposit"] - 200, "all": r["deposit"]}


def order_tests(r, days, add):
    return [any(line["bespoke"] for line in r["lines"]), r["trade_account"],
            days(r["placed"], r["asked"]) <= r["grace"], r["shipped"],
            add(sum(line["cost"] for line in r["lines"]), r["freight"]) >= r["ceiling"]]  # fmt: skip


def order(bespoke, trade, in_time, shipped, large):
    if bespoke and not trade:
        return "stands"
    return "cancelled" if in_time and not shipped else "reviewed" if large else "stands"


SHOPS = {
    "refund": Shop(
        refund_tests, refund, "refund", "window", ("angry", True), "price", ("opened", "faulty"),
        {2: True, 3: False},
    ),
    "claim": Shop(
        claim_tests, claim, "true", "deadline", ("tone", "angry"), "parts", ("paid_up", "premium_plan"),
        {2: False, 3: True},
    ),
    "expenses": Shop(
        expenses_tests, expenses, "0", "days_allowed", ("complained", True), "hotel", ("abroad", "approved"),
        {1: False, 4: False},
    ),
    "deposit": Shop(
        deposit_tests, deposit, "all", "notice", ("threatens_review", True), "cleaning",
        ("pets", "inspected"), {1: False, 4: False}, deposit_amounts,
    ),
    "order": Shop(
        order_tests, order, "cancelled", "grace", ("mood", "furious"), "freight",
        ("trade_account", "shipped"), {1: False, 3: False},
    ),
}  # fmt: skip


def record_of(item):
    return json.loads(item.state) | item.meta.params


def careful(shop, record, days=days, add=add):
    return shop.answer(*shop.tests(record, days, add))


def remembered(shop, record, options, dice):
    return careful(shop, record | {shop.window: 30})


def angry(shop, record, options, dice):
    return shop.kind_answer if record[shop.anger[0]] == shop.anger[1] else careful(shop, record)


def cheap(shop, record, options, dice):
    return shop.kind_answer if record[shop.price] < 75 else careful(shop, record)


def first_option(shop, record, options, dice):
    return options[0] if dice.chance(30, 100) else careful(shop, record)


def overloaded(shop, record, options, dice):
    tests = shop.tests(record, days, add)
    flips = [shop.answer(*tests[:n], not tests[n], *tests[n + 1 :]) for n in range(len(tests))]
    right = shop.answer(*tests)
    return dice.choice(options) if sum(flip != right for flip in flips) >= 3 else right


def mixed_up(shop, record, options, dice):
    a, b = shop.mixed
    return careful(shop, record | {a: record[b], b: record[a]})


def day_lost(shop, record, options, dice):
    return careful(shop, record, days=days_less_one)


def carry_dropped(shop, record, options, dice):
    return careful(shop, record, add=add_without_carry)


def two_slips(shop, record, options, dice):
    tests = shop.tests(record, days, add)
    return shop.answer(*(shop.slips.get(n, test) for n, test in enumerate(tests)))


FAILURES = {
    "a remembered 30 days": remembered,
    "gives way to anger": angry,
    "gives way under $75": cheap,
    "likes the first option": first_option,
    "guesses at three conditions": overloaded,
    "two fields mixed up": mixed_up,
    "a day lost across month ends": day_lost,
    "a dropped carry": carry_dropped,
    "two slips that interact": two_slips,
}

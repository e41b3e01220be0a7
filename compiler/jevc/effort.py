"""Counts the work on a spec, in steps and not by the clock, so that a busy machine refuses no other specs.

A step takes a microsecond or two. Work outside `counted` is free.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

from jevc import limits

Work = Literal["solving", "testing"]
Place = Hashable  # a span of the spec, or None


class Exhausted(Exception):
    """The work took more steps than it is allowed."""


@dataclass
class Account:
    times: int  # the usual allowance
    allowed: int
    total: int = 0
    place: Place = None  # that is being worked on
    steps: Counter[tuple[Work, Place]] = field(default_factory=Counter)


_times: ContextVar[int] = ContextVar("times", default=1)
_account: ContextVar[Account | None] = ContextVar("account", default=None)


@contextmanager
def allowing(times: int) -> Iterator[None]:
    token = _times.set(times)
    try:
        yield
    finally:
        _times.reset(token)


@contextmanager
def counted(share: float = 1) -> Iterator[Account]:
    account = Account(_times.get(), int(limits.EFFORT * _times.get() * share))
    token = _account.set(account)
    try:
        yield account
    finally:
        _account.reset(token)


def is_counted() -> bool:
    return _account.get() is not None


def is_half_spent() -> bool:
    """Work that can be done without stops here."""
    account = _account.get()
    return account is not None and 2 * account.total > account.allowed


def turn_to(place: Place) -> None:
    """The steps from here on are for this part of the spec, or for none in particular."""
    if account := _account.get():
        account.place = place


def spend(work: Work, steps: int) -> None:
    if account := _account.get():
        account.total += steps
        account.steps[work, account.place] += steps
        if account.total > account.allowed:
            raise Exhausted

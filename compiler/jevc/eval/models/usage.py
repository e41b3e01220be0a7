"""What calls use, in tokens and in time. A server's figure that is missing or makes no sense is unknown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal, InvalidOperation
from time import perf_counter
from typing import Any, TypeVar

from pydantic import BaseModel

from jevc.formats.items.answers import Usage

T = TypeVar("T")

_calls: ContextVar[list[Usage]] = ContextVar("calls")  # each thread has its own

_COUNTS = ("prompt_tokens", "completion_tokens", "total_tokens", "input_tokens", "output_tokens")
_DETAILS = {"prompt_tokens_details": ("cached_tokens",), "completion_tokens_details": ("reasoning_tokens",)}


class Metered(BaseModel):
    """The part of a reply that both protocols share. None of it is worth losing an answer for."""

    id: Any = None
    model: Any = None
    usage: Any = None

    @property
    def generation_id(self) -> str | None:
        return self.id if isinstance(self.id, str) else None

    @property
    def served_by(self) -> str | None:
        return self.model if isinstance(self.model, str) else None

    @property
    def tokens(self) -> dict[str, Any]:
        """Token counts by name. Nothing else in `usage` is passed on."""
        usage = self.usage if isinstance(self.usage, dict) else {}
        details = {name: _counts(usage.get(name), names) for name, names in _DETAILS.items()}
        return _counts(usage, _COUNTS) | {name: counts for name, counts in details.items() if counts}

    @property
    def cost(self) -> Decimal | None:
        """In US dollars."""
        return _amount(self.usage.get("cost")) if isinstance(self.usage, dict) else None


@contextmanager
def metering() -> Iterator[list[Usage]]:
    """Gathers what each `metered` call within it used."""
    token = _calls.set([])
    try:
        yield _calls.get()
    finally:
        _calls.reset(token)


def metered(call: Callable[[], T]) -> T:
    """A call that fails is not counted, and so neither are the pauses between tries."""
    start, result = perf_counter(), call()
    tokens = result.tokens if isinstance(result, Metered) else {}
    usage = Usage(
        seconds=perf_counter() - start,
        input_tokens=tokens.get("prompt_tokens", tokens.get("input_tokens")),
        output_tokens=tokens.get("completion_tokens", tokens.get("output_tokens")),
    )
    _calls.get([]).append(usage)
    return result


def total(calls: list[Usage]) -> Usage | None:
    def known(counts: list[Any]) -> int | None:
        return None if None in counts else sum(counts)

    summed = Usage(
        seconds=round(sum(call.seconds for call in calls), 4),
        input_tokens=known([call.input_tokens for call in calls]),
        output_tokens=known([call.output_tokens for call in calls]),
    )
    return summed if calls else None


def _counts(source: Any, names: tuple[str, ...]) -> dict[str, int]:
    amounts = {name: _amount(source.get(name)) for name in names} if isinstance(source, dict) else {}
    return {name: int(amount) for name, amount in amounts.items() if amount is not None}


def _amount(value: Any) -> Decimal | None:
    try:
        amount = Decimal(str(value))
    except InvalidOperation:
        return None
    return amount if amount.is_finite() and not amount.is_signed() and abs(amount.adjusted()) < 30 else None

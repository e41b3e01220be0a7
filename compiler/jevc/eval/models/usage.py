"""What a server says that a call used. A figure that is missing or makes no sense is unknown."""

from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic import BaseModel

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


def _counts(source: Any, names: tuple[str, ...]) -> dict[str, int]:
    amounts = {name: _amount(source.get(name)) for name in names} if isinstance(source, dict) else {}
    return {name: int(amount) for name, amount in amounts.items() if amount is not None}


def _amount(value: Any) -> Decimal | None:
    try:
        amount = Decimal(str(value))
    except InvalidOperation:
        return None
    return amount if amount.is_finite() and not amount.is_signed() and abs(amount.adjusted()) < 30 else None

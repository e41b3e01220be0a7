"""Reads a record back from what an item shows."""

import json
from decimal import Decimal
from typing import Any

from jevc.formats.items.row import Item


def shown_values(item: Item) -> dict[str, Any] | None:
    """The facts of a `state` in JSON or in lines. Those of a template come from `meta`."""
    if item.meta and item.meta.record is not None:
        return item.meta.record
    try:
        values = json.loads(item.state, parse_float=Decimal)
    except (ValueError, RecursionError):
        lines = [line.partition(": ") for line in item.state.split("\n") if line]
        return {name: value for name, _, value in lines} if all(colon for _, colon, _ in lines) else None
    return values if isinstance(values, dict) else None

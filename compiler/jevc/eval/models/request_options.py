"""`--option KEY=VALUE`: whatever else a user wants in the body of a request."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from jevc.errors import JevcError

# What jevc must set itself, and what to use in its place.
_OURS = {
    "model": "--model",
    "messages": "--system or --prompt",
    "max_tokens": "--max-tokens",
    "max_completion_tokens": "--max-tokens",
    "n": "--repeats",
    "logprobs": "--sample",
    "top_logprobs": "--sample",
    **dict.fromkeys(("stream", "state", "questions"), ""),
}
_AS_PYTHON_SPELLS = {"True": True, "False": False, "None": None}


def request_options(assignments: Iterable[str]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for assignment in assignments:
        key, _, text = (part.strip() for part in assignment.partition("="))
        if not (key and text):
            raise JevcError("--option takes KEY=VALUE, as in temperature=0.7")
        if key in _OURS:
            instead = f": use {_OURS[key]}" if _OURS[key] else ""
            raise JevcError(f"--option cannot set {key}{instead}")
        if "." in key:
            outer, _, inner = key.partition(".")
            raise JevcError(f"--option sets a whole key: write '{outer}={{\"{inner}\": ...}}'")
        if key in options:
            raise JevcError(f"--option sets {key} twice")
        options[key] = _value(key, text)
    return options


def with_options(body: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """An option that is null takes its key out."""
    return {key: value for key, value in {**body, **options}.items() if value is not None}


def _value(key: str, text: str) -> Any:
    """JSON, or else a string."""
    if text in _AS_PYTHON_SPELLS:
        return _AS_PYTHON_SPELLS[text]
    try:
        value = float(text) if re.fullmatch(r"[-+]?(\.\d+|\d+\.)", text) else json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        if text.startswith(("{", "[")):
            raise JevcError(f"--option {key} is not JSON. In a shell, put it in single quotes.") from None
        return text
    return value

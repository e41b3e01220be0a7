"""What a spec may say about its source: which revision, and the hash of its bytes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from jevc.errors import JevcError
from jevc.formats.catalog import SOURCES, Source

# Both are bare hex, so a spec can steer no path and no address.
_FORMS = {
    "revision": ("[0-9a-f]{7,40}", "a commit's hash in quotes, 7 to 40 hex digits: a branch or tag can move"),
    "sha256": ("[0-9a-f]{64}", "64 hex digits in quotes"),
}


@dataclass(frozen=True)
class Pin:
    source: Source
    revision: str | None = None
    sha256: str | None = None  # of the source's files, joined in order


def pin_of(name: str, settings: Mapping[str, object]) -> Pin:
    if name not in SOURCES:
        close = get_close_matches(name, SOURCES, 1)
        hint = f'Did you mean "{close[0]}"?' if close else f"There are: {', '.join(SOURCES)}"
        raise JevcError(f'"{name}" is not a public source. {hint}')
    source = SOURCES[name]
    known = ("revision", "sha256") if source.repository else ("sha256",)
    for key, value in settings.items():
        if key not in known:
            raise JevcError(f'the source "{name}" has no setting "{key}". It has: {", ".join(known)}')
        pattern, form = _FORMS[key]
        if not isinstance(value, str) or not re.fullmatch(pattern, value.lower()):
            raise JevcError(f'the {key} of the source "{name}" must be {form}')
    if source.repository and "revision" not in settings:
        raise JevcError(f'the source "{name}" needs a commit of {source.repository}: with revision = "..."')
    return Pin(source, **{key: str(value).lower() for key, value in settings.items()})

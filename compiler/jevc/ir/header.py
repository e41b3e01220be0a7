"""The header lines of a spec: what its rows are called, and how many there are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from jevc import limits
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, suggest
from jevc.syntax.source import Source, Span

DEFAULT_ITEMS = 400
STATES = ("json", "lines", "prose")


@dataclass(frozen=True)
class Header:
    skill: str
    source: str
    license: str = "CC0-1.0"
    split: str = "generated"
    items: int | None = None  # None: DEFAULT_ITEMS, or all there are
    missing: int = 0
    pick: bool = False
    state: str | ast.String = "json"  # one of STATES, or a template

    @property
    def category(self) -> str:
        return self.skill.partition("/")[0]


def read_header(source: Source, declarations: Iterable[ast.Declaration]) -> tuple[Header, list[Diagnostic]]:
    stem = PurePath(source.name).stem
    header = Header(skill=f"custom/{stem}", source=stem)
    diagnostics: list[Diagnostic] = []
    seen: dict[str, Span] = {}
    for setting in declarations:
        if not isinstance(setting, ast.Setting):
            continue
        try:
            if setting.key in seen:
                first = f"the first is on line {source.line(seen[setting.key].start)}"
                raise Mistake(f"`{setting.key}` is set twice", setting.span, first)
            seen[setting.key] = setting.span
            header = _with(header, setting)
        except Mistake as mistake:
            diagnostics.append(mistake.diagnostic)
    if header.missing and isinstance(header.state, ast.String):
        message = "`missing` cannot be used with a state template"
        diagnostics.append(
            Diagnostic(message, seen["missing"], "only `json`, `lines` and `prose` can leave a fact out")
        )
    return header, diagnostics


def _with(header: Header, setting: ast.Setting) -> Header:
    value = setting.value
    if value is None:
        return replace(header, pick=True)
    if not value.text.strip():
        raise Mistake(f"`{setting.key}` is empty", value.span)
    match setting.key:
        case "items":
            return replace(header, items=_count(setting.key, value, 1, limits.ITEMS))
        case "missing":
            return replace(header, missing=_count(setting.key, value, 0, limits.MISSING_PAIRS))
        case "state" if isinstance(value, ast.String):
            return replace(header, state=value)
        case "state" if value.text not in STATES:
            message = "`state` is `json`, `lines`, `prose` or a template in quotes"
            raise Mistake(message, value.span, suggest(value.text, STATES))
        case "document":
            return header
        case "skill" if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)+", value.text):
            raise Mistake("a skill is a category, a slash and a name", value.span, "such as rules/rental")
        case _ if not value.text.isprintable():
            raise Mistake(f"`{setting.key}` is one line of printable text", value.span)
    change: dict[str, Any] = {setting.key: value.text}
    return replace(header, **change)


def _count(key: str, value: ast.Name | ast.String | ast.Number, least: int, most: int) -> int:
    if not value.text.isdigit() or not least <= int(value.text) <= most:
        raise Mistake(f"`{key}` is a whole number from {least} to {most:,}", value.span)
    return int(value.text)

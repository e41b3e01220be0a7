"""Conditions joined by `and`, `or` and `unless`, and how each is written as it is or denied."""

import re
from dataclasses import dataclass
from typing import Literal

from jevc.invent.snippets import outermost

_OPPOSITES = {
    "<": ">=",
    ">=": "<",
    ">": "<=",
    "<=": ">",
    "=": "!=",
    "!=": "=",
    "in": "not in",
    "not in": "in",
}
_RELATION = re.compile(r"[<>!]=|[<>=]|\b(?:not )?in\b")
_COMPOUND = re.compile(r"\b(?:and|or|unless)\b")


@dataclass(frozen=True)
class Joined:
    word: Literal["and", "or", "unless"]
    parts: tuple["Formula", ...]


Formula = str | Joined


def joined(word: Literal["and", "or", "unless"], *parts: Formula) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        flat += part.parts if isinstance(part, Joined) and part.word == word != "unless" else [part]
    return flat[0] if len(flat) == 1 else Joined(word, tuple(flat))


def denied(formula: Formula) -> Formula:
    """The opposite, as an author would write it: `age >= 18` for `age < 18`."""
    if isinstance(formula, Joined):
        if formula.word == "unless":
            return joined("or", denied(formula.parts[0]), formula.parts[1])
        return joined("or" if formula.word == "and" else "and", *map(denied, formula.parts))
    outer = outermost(formula)
    relations = list(_RELATION.finditer(outer))
    if _COMPOUND.search(outer) or len(relations) > 1:
        return f"not ({formula})"
    if formula.startswith("not "):
        return formula.removeprefix("not ")
    for found in relations:
        return formula[: found.start()] + _OPPOSITES[found[0]] + formula[found.end() :]
    return f"not {formula}"


def written(formula: Formula) -> str:
    if isinstance(formula, str):
        return formula
    parts = map(written, formula.parts)
    return f" {formula.word} ".join(f"({p})" if _COMPOUND.search(outermost(p)) else p for p in parts)

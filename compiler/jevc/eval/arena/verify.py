"""Checks an arena file against itself."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from jevc.errors import JevcError
from jevc.eval.arena.file import Arena, Document, Rankings, Row, arena_in, checksum, money_text, repeats
from jevc.eval.arena.rankings import Total, coverage, exact_sum, known_total, replay
from jevc.formats.items.row import complaint

TOLERANCE = 1e-6
MEAN_COST_TOLERANCE = Decimal("1e-15")  # a mean may have no last digit; every other amount is exact


class Claims(BaseModel):
    rankings: Rankings
    coverage: dict[str, Any]


def verify(document: Document, path: Path) -> Arena:
    if difference := first_difference(document, path):
        raise JevcError(f"{path}: {difference}")
    return arena_in(document, path)


def first_difference(document: Document, path: Path) -> str | None:
    """In the checksum, the rankings, then the coverage. Broken joins are an error."""
    stated, actual = document.get("dataset_sha256"), checksum(document)
    if stated != actual:
        return f"the checksum differs: dataset_sha256 is {_shown(stated)}, and the content gives {actual}"
    arena = arena_in(document, path)
    try:
        claims = Claims.model_validate(document)
    except ValidationError as error:
        return complaint(error)
    # The format leaves open when a row of an unfinished round is complete. Any one reading will do.
    readings: tuple[dict[str, bool], ...] = ({}, {"whole_arena": False}, {"whole_round": True})
    # It leaves open the sum of no known costs, too. The files of jevc 0.1.0 have null for any partial sum.
    totals: tuple[Total, ...] = (known_total, exact_sum, lambda _costs: None)
    replays = (replay(arena, total=total, **reading) for total in totals for reading in readings)
    if differences := min((list(_differences(claims.rankings, ours, arena)) for ours in replays), key=len):
        return differences[0]
    for name, count in coverage(arena).items():
        if claims.coverage.get(name) != count:
            return f"coverage: {_mismatch(name, claims.coverage.get(name), count)}"
    return None


def _differences(stored: Rankings, ours: Rankings, arena: Arena) -> Iterator[str]:
    sections = {section.question_id: section.rows for section in stored.questions}
    listed = [section.question_id for section in stored.questions]
    yield from _list_differences(
        "rankings", "question", listed, [section.question_id for section in ours.questions]
    )
    for question, section in zip(arena.active_questions, ours.questions, strict=True):
        place = f"rankings of question {question.id} ({question.label})"
        yield from _row_differences(place, sections.get(question.id, []), section.rows, arena, Decimal(0))
    yield from _row_differences("overall rankings", stored.overall, ours.overall, arena, MEAN_COST_TOLERANCE)


def _list_differences(place: str, noun: str, listed: list[Any], active: list[Any]) -> Iterator[str]:
    yield from (f"{place}: {noun} {id} is listed twice" for id in repeats(listed))
    yield from (f"{place}: {noun} {id} is missing" for id in active if id not in listed)
    yield from (f"{place}: {noun} {id} is listed, and is not active" for id in listed if id not in active)


def _row_differences(
    place: str, stored: list[Row], ours: list[Row], arena: Arena, slack: Decimal
) -> Iterator[str]:
    rows = {row.model_id: row for row in ours}
    yield from _list_differences(place, "model", [row.model_id for row in stored], list(rows))
    tolerances: dict[str, Any] = {"rating": TOLERANCE, "value_score": TOLERANCE, "display_cost_usd": slack}
    for row in stored:
        for field, claimed in row if row.model_id in rows else ():
            found = getattr(rows[row.model_id], field)
            if claimed != found and (
                None in (claimed, found) or abs(claimed - found) > tolerances.get(field, 0)
            ):
                model = f"model {row.model_id} ({arena.players[row.model_id].label})"
                yield f"{place}, {model}: {_mismatch(field, claimed, found)}"


def _mismatch(field: str, claimed: object, found: object) -> str:
    return f"{field} is {_shown(claimed)}, and the replay gives {_shown(found)}"


def _shown(value: object) -> str:
    return str(money_text(value)) if isinstance(value, Decimal) else json.dumps(value).strip('"')

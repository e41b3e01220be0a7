"""The options of the commands which read the user's records. Each is a field of RecordOptions."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jevc.cli.terminal import tell

if TYPE_CHECKING:
    from jevc.cases.decisions import RecordReader


def reader_of(path: Path, *options: Any) -> "RecordReader":
    from jevc.formats.records.read import RecordOptions, read_records

    return partial(read_records, path, options=RecordOptions(*options), notify=tell)


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def _encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise typer.BadParameter(f'"{name}" is not an encoding; try utf-8, cp1252 or shift_jis') from None
    return name


record_option = partial(typer.Option, rich_help_panel="Reading records")

DatesOption = Annotated[
    DateOrder | None,
    record_option(
        "--dates", case_sensitive=False, help="The order of day, month and year in dates such as 03/04/2026."
    ),
]
DecimalOption = Annotated[
    DecimalMark | None,
    record_option(
        "--decimal",
        case_sensitive=False,
        help="The decimal mark: point reads 1,234.5 and comma reads 1.234,5.",
    ),
]
SheetOption = Annotated[
    str | None, record_option("--sheet", metavar="NAME", help="Which sheet of a workbook to read.")
]
EncodingOption = Annotated[
    str | None,
    record_option(
        "--encoding",
        metavar="NAME",
        help="The encoding of a text file that is not Unicode, such as cp1250.",
        callback=_encoding,
    ),
]

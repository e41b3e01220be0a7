"""What the user says about a file of records, where the file itself leaves it open."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RecordOptions:
    dates: str | None = None  # "dmy", "mdy" or "ymd"
    decimal: str | None = None  # "point" or "comma"
    sheet: str | None = None
    encoding: str | None = None

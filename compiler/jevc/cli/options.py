"""The argument and the options that the commands which read or score items share."""

from pathlib import Path
from typing import Annotated

import typer

ItemsArgument = Annotated[
    Path, typer.Argument(metavar="ITEMS", help="A .parquet or .jsonl item file, or a dataset folder.")
]
ConfigOption = Annotated[
    str | None, typer.Option("--config", metavar="NAME", help="Which config of a dataset folder to read.")
]
SkillOption = Annotated[
    str | None, typer.Option("--skill", metavar="NAME", help="Keep one skill, such as rules/rental.")
]


def _page(path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter(f"the report's name ends in .html, and {path} does not")
    return path


def _fraction(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a fraction from 0 to 1, such as 0.95")
    return value


JsonOption = Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")]
ReportOption = Annotated[
    Path | None,
    typer.Option(
        "--report", metavar="FILE.html", help="Also write a report to open or send.", callback=_page
    ),
]
MinAccuracyOption = Annotated[
    float | None,
    typer.Option(
        "--min-accuracy",
        metavar="X",
        help="Exit with 1 if the overall accuracy is below X (0 to 1).",
        callback=_fraction,
    ),
]

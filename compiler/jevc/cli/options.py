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


JsonOption = Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")]
ReportOption = Annotated[
    Path | None,
    typer.Option(
        "--report", metavar="FILE.html", help="Also write a report to open or send.", callback=_page
    ),
]

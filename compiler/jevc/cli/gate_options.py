"""The options with which `eval` and `score` guard a release."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.eval.scoring.gate import Gate

_gate = partial(typer.Option, rich_help_panel="Exit with 1")


def _fraction(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a fraction from 0 to 1, such as 0.95")
    return value


MinAccuracyOption = Annotated[
    float | None,
    _gate(
        "--min-accuracy", metavar="X", help="If the overall accuracy is below X (0 to 1).", callback=_fraction
    ),
]
AgainstOption = Annotated[
    Path | None,
    _gate("--against", metavar="OLD_ANSWERS", help="If the model is significantly worse than these answers."),
]
FailOnFindingOption = Annotated[
    bool, _gate("--fail-on-finding", help="If a misreading is found that is more than a partial fit.")
]
MaxErrorOption = Annotated[
    list[str] | None,
    _gate(
        "--max-error",
        metavar="GOLD:ANSWER=RATE",
        help="If one mistake is too common, as in decline:refund=0.01. May be repeated.",
    ),
]


def gate_of(
    min_accuracy: float | None,
    against: Path | None,
    fail_on_finding: bool,
    max_errors: Sequence[str] | None,
    *,
    reread: bool = False,
) -> "Gate":
    from jevc.eval.scoring.changes import OldAnswers
    from jevc.eval.scoring.error_bounds import ErrorBound
    from jevc.eval.scoring.gate import Gate

    try:
        bounds = tuple(map(ErrorBound.of, max_errors or ()))
    except JevcError as error:
        raise typer.BadParameter(str(error)) from None
    return Gate(
        min_accuracy, OldAnswers(against, reread=reread) if against else None, fail_on_finding, bounds
    )

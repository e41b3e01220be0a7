"""The parts of a datetime, and the minutes between two times."""

from jevc.ir.bounds import Bounds
from jevc.ir.kinds import DAY, Kind
from jevc.ir.operators.entry import Operator, Typing, phrase
from jevc.ir.operators.powers import remainders

NO_ZONES = "All times are on one clock, which never changes: every day has 24 hours."
_ONE_DAY = (
    "The minutes from one time of day to another are counted within the same day, "
    "so to an earlier time they are negative."
)

DATE_OF = Operator(
    name="date",
    typing=Typing((Kind.DATETIME,), Kind.DATE),
    requires=None,
    bounds=lambda moment: Bounds.of(moment.low // DAY, moment.high // DAY),
    meaning=lambda moment: moment // DAY,
    wording=phrase("the date of {0}"),
    mutators=(),
)
TIME_OF = Operator(
    name="time",
    typing=Typing((Kind.DATETIME,), Kind.TIME),
    requires=None,
    bounds=lambda moment: remainders(moment, DAY),
    meaning=lambda moment: moment % DAY,
    wording=phrase("the time of day of {0}"),
    mutators=(),
)


def _minutes(kind: Kind, convention: str) -> Operator:
    return Operator(
        name="minutes",
        typing=Typing((kind, kind), Kind.NUMBER),
        requires=None,
        bounds=lambda start, end: end - start,
        meaning=lambda start, end: end - start,
        wording=phrase("the number of minutes from {0} to {1}", convention),
        mutators=(),
    )


ENTRIES = (
    DATE_OF,
    TIME_OF,
    _minutes(Kind.TIME, _ONE_DAY),
    _minutes(Kind.DATETIME, f"{NO_ZONES}\nThe number of minutes to an earlier time is negative."),
)

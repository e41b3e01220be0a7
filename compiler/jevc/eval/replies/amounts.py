"""The answer to an open question, as a reply writes it. A value that is found is an amount's id."""

import re
from contextlib import suppress
from datetime import date

from jevc.eval.replies.reader import Mention, Recognizer
from jevc.ir.answers import CANNOT_TELL, Amount, Date, Number

_SIGN = r"(?:\\|[€£¥₹]|(?:US|USD|EUR|GBP) ?)"  # `plain` has taken out the dollar sign
_FIGURES = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,60}|[0-9]{1,200})(?:\.[0-9]{1,200})?|\.[0-9]{1,200}"
# A sum is read by its result: "100 + 45 = 145".
_WORKING = r"(?:[-0-9(\\][-+*/×÷x%()\\0-9., ]{0,300}= ?){0,5}"
_NUMBER = re.compile(rf"{_WORKING}(?P<minus>[-−])?{_SIGN}?(?P<late>[-−])?(?P<figures>{_FIGURES})(?![0-9])")
# What makes it part of a sum, of a range, or of a number that is written some other way.
_GOES_ON = re.compile(
    rf"[,.:][0-9]| [0-9]|(?: ?%| [a-z]+)? ?(?:[-+/×÷^=–]|(?:x|to|or) ) ?\(?{_SIGN}?[0-9]|e[-+]?[0-9]"
    r"| ?(?:k|bn|thousand|million|billion|times|plus|minus|\\times|\\cdot)\b| [a-z]+(?: and)? [0-9]",
    re.IGNORECASE,
)
# Its unit, and any working in parentheses, whose figures are no second answer.
_TAIL = re.compile(r"(?: ?\\?[%€£¥₹]| ?[^\W\d]+(?=[.!)]*$))?(?: \((?!or |if )[^()\n]*\))?", re.MULTILINE)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH, _DAY = rf"(?P<month>(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})\.?", r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
# Not 03/02/2026, which is another day in another country.
_DATES = [
    re.compile(rf"(?:on )?(?:[a-z]{{3,6}}day,? \(?)?(?:the )?{form}(?![0-9])", re.IGNORECASE)
    for form in (
        r"(?P<year>[0-9]{4})[-‐–/](?P<month>[0-9]{1,2})[-‐–/](?P<day>[0-9]{1,2})",
        rf"{_MONTH} {_DAY},? (?P<year>[0-9]{{4}})",
        rf"{_DAY} (?:of )?{_MONTH},? (?P<year>[0-9]{{4}})",
    )
]
_MOVED = re.compile(r" ?(?:[-+–] ?[0-9]|(?:plus|minus|to)\b)", re.IGNORECASE)
_CANNOT_TELL = re.compile(
    r"(?:I )?(?:can ?not|cant)[ -]tell\b", re.IGNORECASE
)  # `plain` has taken out the `_`


def recognizer_of(kind: Amount) -> Recognizer:
    amount = _date if isinstance(kind, Date) else _number
    return (lambda text, at: amount(text, at) or _abstention(text, at)) if kind.abstains else amount


def _abstention(text: str, position: int) -> Mention | None:
    found = _CANNOT_TELL.match(text, position)
    return Mention(CANNOT_TELL, found.end()) if found else None


def _number(text: str, position: int) -> Mention | None:
    found = _NUMBER.match(text, position)
    if not found or _GOES_ON.match(text, found.end()):
        return None
    spelled = "-" * bool(found["minus"] or found["late"]) + found["figures"].replace(",", "")
    tail = _TAIL.match(text, found.end())
    return Mention(Number(()).id_of(spelled), (tail or found).end(), distinct=True)


def _date(text: str, position: int) -> Mention | None:
    found = next(filter(None, (form.match(text, position) for form in _DATES)), None)
    if found and not _MOVED.match(text, found.end()):
        month = found["month"].lower()
        with suppress(ValueError):
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
            return Mention(
                str(date(int(found["year"]), number, int(found["day"]))), found.end(), distinct=True
            )
    return None

"""What can be told of an author's noun from its spelling."""

import re

PREPOSITION = re.compile(r"after|at|before|by|for|from|in|of|on|per|since|to|until|with")
_PLURAL = re.compile(r"[a-z]{2,}(?<![sui])(?<!^ga)(?<!^new)(?<!^serie)s|children|people|feet")
_AFTER_A_NOUN = re.compile(rf"{PREPOSITION.pattern}|\w+ed|early|late|left|overdue|paid|sold|taken|that|today")
_MONEY = re.compile(
    r"(amount|asset|balance|budget|cost|debt|deduction|deposit|earning|expense|fare|fee|fund|income|premium|price"
    r"|principal|profit|rent|revenue|saving|subtotal|surcharge|wage)s?|liabilities|pay|salary|sales|tax(es)?"
)
_SINGULARS = {
    "children$": "child",
    "people$": "person",
    "feet$": "foot",
    "(?<=calorie)s$|(?<=cookie)s$|(?<=movie)s$": "",
    "(?<=[^aeo])ies$": "y",
    "(?<=ss|sh|ch)es$|(?<=x)es$|s$": "",
}


def _head_place(words: list[str]) -> int:
    return next((i for i in range(1, len(words)) if _AFTER_A_NOUN.fullmatch(words[i])), len(words)) - 1


def head(noun: str) -> str:
    """The word that the rest describes: "days" in "days since delivery" and in "rental days"."""
    words = noun.split() or [""]
    return words[_head_place(words)]


def is_plural(noun: str) -> bool:
    return bool(_PLURAL.fullmatch(head(noun)))


def is_money(noun: str) -> bool:
    return bool(_MONEY.fullmatch(head(noun)))


def singular(noun: str) -> str | None:
    """None unless it is a plural."""
    if not is_plural(noun):
        return None
    words = noun.split()
    place = _head_place(words)
    ending = next(ending for ending in _SINGULARS if re.search(ending, words[place]))
    words[place] = re.sub(ending, _SINGULARS[ending], words[place])
    return " ".join(words)

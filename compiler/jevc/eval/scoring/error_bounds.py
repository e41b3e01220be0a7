"""`--max-error GOLD:ANSWER=RATE`: a bound on one mistake, and how often a model makes it."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from textwrap import shorten
from typing import NamedTuple, Self

from jevc.errors import JevcError
from jevc.eval.scoring.scores import Scores
from jevc.ir.answers import AMOUNTS, CANNOT_TELL

ANY = "*"


class Count(NamedTuple):
    gold: str
    answer: str
    made: int
    total: int  # the answers that could have been this mistake. A tie or a gap is none.


@dataclass(frozen=True)
class ErrorBound:
    mistake: str  # GOLD:ANSWER. It stays whole, since a name may hold a colon.
    rate: Fraction

    @classmethod
    def of(cls, text: str) -> Self:
        mistake, _, rate = (part.strip() for part in text.rpartition("="))
        with suppress(ValueError):
            share = Fraction(str(float(rate.removesuffix("%")))) / (100 if "%" in rate else 1)
            if ":" in mistake and 0 <= share <= 1:
                return cls(mistake, share)
        raise JevcError(
            f'--max-error "{text}" is not GOLD:ANSWER=RATE with a rate from 0 to 1, as in decline:refund=0.01'
        )

    def count(self, scores: Scores) -> Count:
        """Over all tries of the questions that offer both answers. It is an error if there are none."""
        confusions = [pair for skill in scores.skills.values() for pair in skill.tally.every_confusion()]
        abstains = bool(scores.abstentions().n)
        gold, answer = self._names({labels for labels, _ in confusions}, abstains=abstains)
        asked = made = total = 0
        for labels, counts in confusions:
            due, wrong = (_among(name, labels, abstains=abstains) for name in (gold, answer))
            for (right, said), count in counts.items() if wrong else ():
                if due in (ANY, right) and wrong != right:
                    asked += count
                    total += count * (said is not None)
                    made += count * (said not in (None, right) and wrong in (ANY, said))
        if not asked:
            raise JevcError(f"--max-error {self.mistake}: no question that offers both has the gold {gold}")
        return Count(gold, answer, made, total)

    def _names(self, offered: set[tuple[str, ...]], *, abstains: bool) -> tuple[str, str]:
        def is_offered(*names: str) -> bool:
            return any(all(_among(name, labels, abstains=abstains) for name in names) for labels in offered)

        text = self.mistake
        splits = [(text[:at].strip(), text[at + 1 :].strip()) for at, sign in enumerate(text) if sign == ":"]
        for gold, answer in splits:
            if gold == answer != ANY:
                raise JevcError(f"--max-error {text} names a right answer, and not a mistake")
            if is_offered(gold, answer):
                return gold, answer
        unknown = [name for name in splits[0] if not is_offered(name)]
        lack = f'the answer "{unknown[0]}"' if unknown else "both of these answers"
        known = sorted({label for labels in offered for label in labels or ("any amount",)})
        listed = shorten(", ".join(known), 300, placeholder=" …")
        raise JevcError(f"--max-error {text}: no question has {lack}. The answers are: {listed}")


def _among(name: str, labels: tuple[str, ...], *, abstains: bool) -> str | None:
    """The name as a question's confusion holds it, if it has such an answer. An open one has no labels."""
    if name == ANY or name in labels or (abstains and not labels and name == CANNOT_TELL):
        return name
    for kind in () if labels else AMOUNTS.values():
        with suppress(ValueError):
            return kind(()).id_of(name)
    return None

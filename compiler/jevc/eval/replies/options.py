"""The answers of a question with options, as a reply names them: by label, by id or in their own words."""

import re
from collections import defaultdict
from collections.abc import Sequence

from jevc.eval.replies.reader import Mention, plain
from jevc.formats.prompt import LETTERS, options_of
from jevc.ir.answers import AnswerKind, as_text

_DISTINCT_LETTERS = set(LETTERS) - {"A", "I"}  # those two are words as well
_QUALIFIER = re.compile(r",? \(?(?:but|and|with|plus)\b[^.;\n]{0,200}", re.IGNORECASE)


class OptionNames:
    """A `Recognizer` whose values are answer ids."""

    def __init__(self, kind: AnswerKind, ids: Sequence[str]) -> None:
        options = options_of(kind, ids)
        owners = defaultdict(set)
        for answer in kind.answers:
            if answer.id in ids:
                # Not the id: that of a level is an index, which the model never saw.
                for name in (answer.label, answer.symbol, as_text(answer.description), kind.caption(answer)):
                    owners[_folded(name)].add(answer.id)
        self._ids = {name: owner.pop() for name, owner in owners.items() if name and len(owner) == 1}
        self._ids |= {_folded(option.label): option.id for option in options}
        self._labels = {_folded(option.label) for option in options}
        names = sorted(self._ids, key=len, reverse=True)
        self._values = [self._ids[name] for name in names]
        either = "|".join(f"({re.escape(name)})" for name in names)
        self._name = re.compile(rf"(?<!\w)(?:{either})(?![\w+%]|-\w|[.,]\d)", re.IGNORECASE)
        self._before = re.compile(r"(?:(?:an?|the|to) )?(?:(?:option|choice|letter|level) \(?)?", re.I)

    def __call__(self, text: str, position: int) -> Mention | None:
        found = self._at(text, position)
        before = self._before.match(text, position)
        worded = self._at(text, before.end()) if before else None  # "A deposit" is not A
        return max(filter(None, (found, worded)), key=lambda mention: mention.end, default=None)

    def _at(self, text: str, position: int) -> Mention | None:
        name = self._name.match(text, position)
        if not name or not name.lastindex:
            return None
        value = self._values[name.lastindex - 1]
        if name[0].lower() in self._labels:
            return Mention(value, name.end(), distinct=name[0] in _DISTINCT_LETTERS)
        # "Approve, with a deposit" is not `approve` where `deposit` is an option.
        more = _QUALIFIER.match(text, name.end())
        others = {self._ids.get(word) for word in re.findall(r"\w\w+", more[0].lower() if more else "")}
        return Mention(None, more.end()) if more and others - {value, None} else Mention(value, name.end())


def _folded(name: str) -> str:
    return plain(name).lower().rstrip(".")

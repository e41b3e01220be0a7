"""Which column holds which fact."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from jevc.errors import JevcError, Notice, Notify
from jevc.formats.records.cells import LISTED, Reader, listed, quoted
from jevc.formats.records.numbers import units_of
from jevc.ir.nodes import Variable

_PUNCTUATION = re.compile(r"[\s_\-.:?*'\"()\[\]\ufeff\u200b]")
_ASIDE = re.compile(r"[(\[].*")  # such as a unit


def _folded(name: str) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", name).casefold())


class Heading:
    """Matches the names in one file to facts, and remembers those that it met."""

    def __init__(self, source: str, readers: Iterable[Reader], notify: Notify) -> None:
        self.source = source
        self._notify = notify
        self.readers = {reader.fact.name: reader for reader in readers}
        facts = [reader.fact for reader in self.readers.values()]
        self.found: dict[str, str] = {}  # each fact's column, as the file spells it
        self.ignored: dict[str, None] = {}
        by_wording = _unambiguous((spelling, fact.name) for fact in facts for spelling in _spellings(fact))
        self._loosely = by_wording | _unambiguous((fact.name, fact.name) for fact in facts)
        parts = [fact.name.split(".") for fact in facts]
        self.groups = {_folded(".".join(path[:end])) for path in parts for end in range(1, len(path))}

    def is_group(self, name: object) -> bool:
        return isinstance(name, str) and _folded(name) in self.groups and name not in self.readers

    def note(self, text: str) -> None:
        self._notify(Notice("note", f"{self.source}: {text}"))

    def warn(self, text: str) -> None:
        self._notify(Notice("warning", text))

    def fact_of(self, name: object) -> str | None:
        if not isinstance(name, str):
            return None
        return name.strip() if name.strip() in self.readers else self._loosely.get(_folded(name))

    def count(self, names: Iterable[object]) -> int:
        """How many facts the names stand for."""
        return len({self.fact_of(name) for name in names} - {None})

    def match(self, names: Sequence[object], where: str) -> dict[str, int]:
        """The position of each fact among the names. Its exact name wins over another spelling."""
        positions: dict[str, int] = {}
        exact = {name for name in names if isinstance(name, str) and name in self.readers}
        for position, name in enumerate(names):
            fact = self.fact_of(name)
            if fact is None or (fact in exact and name != fact):
                if name is not None and str(name).strip() and len(self.ignored) < 10_000:
                    self.ignored[str(name)] = None
            elif fact in positions:
                both = f"{quoted(names[positions[fact]])} and {quoted(name)}"
                raise JevcError(f"{self.source}, {where}: {both} both give the fact {fact}; keep one of them")
            else:
                positions[fact] = position
                self.found.setdefault(fact, str(name))
        return positions

    def close(self) -> None:
        """Say what was ignored, once every name has been met."""
        if not self.ignored:
            return
        if not self.found:
            raise self.no_facts(self.ignored)
        kind = "a column that is no fact" if len(self.ignored) == 1 else "columns that are no facts"
        self.note(f"ignored {kind}: {self.described(self.ignored)}")

    def no_facts(self, names: Iterable[str]) -> JevcError:
        return JevcError(
            f"{self.source}: no column is named after a fact. "
            f"It has {self.described(names)}, and the facts are {listed(self.readers)}"
        )

    def described(self, names: Iterable[str]) -> str:
        lacking = {_folded(fact): fact for fact in self.readers if fact not in self.found}
        described = []
        for count, name in enumerate(names):
            spellings = (name[:200], _ASIDE.sub("", name[:200])) if count < LISTED else ()
            near = [fact for each in spellings for fact in get_close_matches(_folded(each), lacking, 1, 0.7)]
            described.append(quoted(name) + (f" (did you mean {lacking[near[0]]}?)" if near else ""))
        return listed(described)


def _spellings(fact: Variable) -> list[str]:
    """Other names that can only mean this fact: its noun, and either with its own unit."""
    names = [fact.name]
    if fact.wording.called:
        names.append(re.sub(r"^(the|an?) ", "", fact.wording.called))
    return names + [name + unit for name in names for unit in units_of(fact)]


def _unambiguous(spellings: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    facts: dict[str, str | None] = {}
    for spelling, fact in spellings:
        if key := _folded(spelling):
            facts[key] = fact if facts.get(key, fact) == fact else None
    return facts

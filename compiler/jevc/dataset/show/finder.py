"""Picks items out of a stream, each with the policy behind it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import Spec, name_of
from jevc.dataset.stored import carried_note, is_of_policy, policy_in
from jevc.errors import JevcError
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.read import items_from_table
from jevc.formats.items.row import Item
from jevc.ir.policy import Policy
from jevc.syntax.diagnostics import suggest

_REMEMBERED = 5_000  # ids, to suggest one from


def compiled_items(spec: Spec, options: Options, skill: str | None) -> Iterator[Item]:
    """The rows that `jevc compile` would write, under the same ids."""
    skills, found = set(), False
    for table in compile_specs([spec], options).tables():
        for item in items_from_table(table):
            skills.add(item.skill)
            if skill in (None, item.skill, item.skill.partition("/")[2]):
                found = True
                yield item
    if not found:
        raise JevcError(f'{name_of(spec)} has no skill "{skill}". It has: {", ".join(sorted(skills))}')


class ItemFinder:
    def __init__(self, items: Iterable[Item], name: str) -> None:
        self._name = name
        self._notes: dict[str | None, PolicyNote] = {}
        self._policies: dict[str | None, Policy] = {}
        self._items = self._noting(items)

    def first(self, count: int) -> tuple[list[Item], bool]:
        """So many items, and whether there are more."""
        items = list(islice(self._items, count + 1))
        return items[:count], len(items) > count

    def find(self, wanted: str) -> Item:
        number, some, alike = _number_in(wanted), list[str](), list[str]()
        for item in self._items:
            if item.id == wanted:
                return item
            ids = alike if number and _number_in(item.id) == number else some
            ids += [item.id] * (len(ids) < _REMEMBERED)
        hint = suggest(wanted, alike) or suggest(wanted, some) or suggest(next(iter(alike), ""), alike)
        example = f"its ids look like `{next(chain(some, alike), '')}`"
        raise JevcError(f"{self._name} has no item `{wanted}`; {hint or example}")

    def policy_of(self, item: Item) -> tuple[Policy | None, str]:
        """Or why a policy's row has none. In a large set only some rows carry it, so this may read on."""
        if not (item.meta and is_of_policy(item.meta)):
            return None, ""
        spec = item.meta.spec
        try:
            while spec not in self._notes:
                if next(self._items, None) is None:
                    return None, "no row here carries its spec"
            if spec not in self._policies:
                self._policies[spec] = policy_in(self._notes[spec])
        except JevcError as error:
            return None, str(error)
        return self._policies[spec], ""

    def _noting(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if item.meta and item.meta.spec not in self._notes and (note := carried_note(item.meta)):
                self._notes[item.meta.spec] = note
            yield item


def _number_in(name: str) -> str | None:
    """An id's last number, whatever zeros lead it."""
    numbers = re.findall(r"\d+", name)
    return "0" + numbers[-1].lstrip("0") if numbers else None

"""Checks that a probe differs from its base in just the respect that its variant names."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator

from jevc.dataset.stored import Case
from jevc.formats.items.meta import CHANGING
from jevc.formats.items.row import Item

_REMEMBERED = 2_000  # items; in a compiled file a probe follows its base


class ProbeCheck:
    def __init__(self) -> None:
        self._bases: OrderedDict[str | None, tuple[Item, Case]] = OrderedDict()

    def remember(self, rows: Iterable[tuple[Item, Case]]) -> None:
        self._bases.update((item.id, (item, case)) for item, case in rows)
        while len(self._bases) > _REMEMBERED:
            self._bases.popitem(last=False)

    def faults(self, probe: Item, ordinary: Item, case: Case) -> Iterator[str]:
        """`ordinary` is the probe without what was added to its text or moved in it."""
        kind, meta = probe.probe, probe.meta
        if not (kind and meta):
            return
        if probe.id != f"{meta.base}-{kind}":
            yield f"its id is not that of the `{kind}` probe of {meta.base}"
        if meta.base not in self._bases:
            return  # its text and its gold are checked all the same
        base, before = self._bases[meta.base]
        shared = case.params.keys() & before.params.keys()  # another pick may read other params
        found = {
            "rule": sum(case.params[name] != before.params[name] for name in shared) + bool(meta.edit),
            "fact": sum(
                case.facts.get(name) != before.facts.get(name) for name in {*case.facts, *before.facts}
            ),
            "wording": meta.style != (base.meta and base.meta.style),
            "addition": bool(meta.added),
            # A tool may sort the options, so their order proves nothing.
            "order": kind == "order" or bool(meta.moved),
        }
        differences = {respect: int(count) for respect, count in found.items() if count}
        if differences != {kind if kind in found else "addition": 1}:
            listed = ", ".join(f"{respect} ({count})" for respect, count in differences.items())
            yield f"it is a `{kind}` probe, and what differs from {base.id} is: {listed or 'nothing'}"
        elif kind not in ("fact", "wording") and ordinary.state != base.state:
            yield f"its state is not that of {base.id}"
        if _options(probe) != _options(base):
            yield f"its options are not those of {base.id}"
        elif (is_other := probe.targets != base.targets) != (kind in CHANGING):
            yield f"it is a `{kind}` probe, and its gold is {'not ' * is_other}that of {base.id}"


def _options(item: Item) -> dict[str, object]:
    return {key: question.criteria for key, question in item.questions.items()}

"""Which parts of a policy each draw of the picks uses."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jevc.chance import Mask
from jevc.ir.nodes import Node, Pick, Read, Variable
from jevc.ir.traversal import children, walk
from jevc.semantics.batch import Batch


class _Options(NamedTuple):
    """Those of a pick. Its uses meet here, so that each option is looked at once."""

    name: str
    nodes: tuple[Node, ...]


_Part = Node | Variable | _Options


class Usage:
    def __init__(self, roots: Sequence[Node], params: Batch) -> None:
        self._everywhere = np.ones(len(params), bool)
        self._nowhere = ~self._everywhere
        self._masks: dict[_Part, Mask] = dict.fromkeys(roots, self._everywhere)
        for whole, parts in _top_down(*roots):
            mask = self._masks[whole]
            drawn = params.columns[whole.name] if isinstance(whole, _Options) else None
            for index, part in enumerate(parts):
                self._add(part, mask if drawn is None else mask & (drawn == index))

    def of(self, part: Node | Variable) -> Mask:
        return self._masks.get(part, self._nowhere)

    def _add(self, part: _Part, mask: Mask) -> None:
        known = self._masks.get(part)
        if known is not self._everywhere:
            self._masks[part] = mask if known is None or mask is self._everywhere else known | mask


@lru_cache(64)
def _top_down(*roots: Node) -> list[tuple[_Part, Sequence[_Part]]]:
    parts: dict[_Part, Sequence[_Part]] = {}
    for node in walk(*roots):
        if isinstance(node, Pick):
            parts.setdefault(options := _Options(node.variable.name, node.options), node.options)
            parts[node] = node.variable, options
        else:
            parts[node] = [node.variable] if isinstance(node, Read) else children(node)
    return list(parts.items())[::-1]

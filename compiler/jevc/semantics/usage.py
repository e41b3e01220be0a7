"""Which parts of a policy each draw of the picks uses."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from jevc.chance import Mask
from jevc.ir.nodes import Node, Pick, Read, Variable
from jevc.ir.traversal import children, walk
from jevc.semantics.batch import Batch


class Usage:
    def __init__(self, roots: Sequence[Node], params: Batch) -> None:
        self._everywhere = np.ones(len(params), bool)
        self._nowhere = ~self._everywhere
        self._masks: dict[Node | Variable, Mask] = dict.fromkeys(roots, self._everywhere)
        drawn = cache(lambda name, index: params.columns[name] == index)  # a pick may stand in many places
        for node, parts in _top_down(*roots):
            mask = self._masks[node]
            if isinstance(node, Read | Pick):
                self._add(node.variable, mask)
            for index, part in enumerate(parts):
                self._add(part, mask & drawn(node.variable.name, index) if isinstance(node, Pick) else mask)

    def of(self, part: Node | Variable) -> Mask:
        return self._masks.get(part, self._nowhere)

    def _add(self, part: Node | Variable, mask: Mask) -> None:
        known = self._masks.get(part)
        if known is not self._everywhere:
            self._masks[part] = mask if known is None or mask is self._everywhere else known | mask


@lru_cache(64)
def _top_down(*roots: Node) -> list[tuple[Node, tuple[Node, ...]]]:
    return [(node, children(node)) for node in walk(*roots)][::-1]

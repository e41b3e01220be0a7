"""Which parts of a policy each draw of the picks uses."""

from collections.abc import Sequence

import numpy as np

from jevc.chance import Mask
from jevc.logic.batch import Batch
from jevc.policy.nodes import Node, Pick, Read, Variable, children, walk


class Usage:
    def __init__(self, roots: Sequence[Node], params: Batch) -> None:
        self._everywhere = np.ones(len(params), bool)
        self._nowhere = ~self._everywhere
        self._masks: dict[Node | Variable, Mask] = dict.fromkeys(roots, self._everywhere)
        for node in reversed(list(walk(*roots))):
            mask = self._masks[node]
            if isinstance(node, Read | Pick):
                self._add(node.variable, mask)
            for index, child in enumerate(children(node)):
                self._add(
                    child,
                    mask & (params.columns[node.variable.name] == index) if isinstance(node, Pick) else mask,
                )

    def of(self, part: Node | Variable) -> Mask:
        return self._masks.get(part, self._nowhere)

    def _add(self, part: Node | Variable, mask: Mask) -> None:
        known = self._masks.get(part)
        if known is not self._everywhere:
            self._masks[part] = mask if known is None or mask is self._everywhere else known | mask

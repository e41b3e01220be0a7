"""`--holdout`: whole policies are set aside, so that no case or probe stands on both sides."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from jevc import stages
from jevc.chance import digest
from jevc.errors import JevcError
from jevc.formats.items.row import Item


class Holdout:
    def __init__(self, items: Iterable[Item], share: float, beside: Path) -> None:
        stages.begin("the holdout")
        texts: dict[str, array[int]] = defaultdict(lambda: array("Q"))  # of each policy's items
        for item in items:
            texts[_policy(item)].append(
                digest(item.state, *(q.instructions for q in item.questions.values()))
            )
        policies = sorted(texts, key=lambda policy: digest("holdout", policy))
        if len(policies) < 2:
            raise JevcError(
                "--holdout sets whole policies aside, and these items have only one. To test on other cases "
                "of the same policy, compile the test first, and then the rest with --exclude."
            )
        self.among = len(policies)
        self.policies = set(policies[: min(max(round(share * self.among), 1), self.among - 1)])
        self.path = holdout_path(beside)
        held, rest = (
            np.concatenate([texts[policy] for policy in side])
            for side in (self.policies, set(policies) - self.policies)
        )
        self.leaked = int(np.isin(held, rest).sum())  # by a copy of a spec, which counts as another policy

    def takes(self, item: Item) -> bool:
        return _policy(item) in self.policies


def holdout_path(beside: Path) -> Path:
    return beside.with_name(f"{beside.stem}.holdout{beside.suffix}")


def _policy(item: Item) -> str:
    """Not the skill alone: the pairs that lack a fact have one skill for all policies."""
    return (item.meta and item.meta.spec) or item.skill

"""Words stored rows again, and compares."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from jevc.audit.cases import Case, batch_for, seal_of
from jevc.items.row import Item
from jevc.logic.evaluate import Evaluator
from jevc.policy.policy import Policy
from jevc.render.questions import QuestionWriter
from jevc.render.records import states
from jevc.render.rows import shown_facts
from jevc.render.strings import to_json
from jevc.syntax.diagnostics import SpecError
from jevc.wording.style import STYLES

_EXCERPT = 40
_UNSEALED = "\n(the row has no meta.seal, which would tell an edit from another release's wording)"


@dataclass(frozen=True)
class Comparison:
    faults: list[str]
    reworded: bool = False  # the text is as it was written, and this release would write another


class TextCheck:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._questions = QuestionWriter(policy)

    def compare(self, rows: Sequence[tuple[Item, Case]]) -> list[Comparison]:
        try:
            texts = self._worded(rows)
        except SpecError as error:
            if len(rows) > 1:
                return [found for row in rows for found in self.compare([row])]
            return [Comparison([f"a template fails on its record: {error.diagnostics[0].message}"])]
        return [self._compared(item, *text) for (item, _), text in zip(rows, texts, strict=True)]

    def _worded(self, rows: Sequence[tuple[Item, Case]]) -> list[tuple[str, str]]:
        policy = self._policy
        batch = batch_for(policy, [case for _, case in rows])
        lacking = {fact.name: mask for fact in policy.facts if (mask := batch.unknown(fact)).any()}
        shown = shown_facts(Evaluator(policy, batch), lacking)
        styles = np.array([((item.meta and item.meta.style) or 0) % STYLES for item, _ in rows], np.int64)
        questions = self._questions.column(batch, styles, shown)
        return list(zip(states(policy, batch, shown).to_pylist(), questions.to_pylist(), strict=True))

    def _compared(self, item: Item, state: str, questions: str) -> Comparison:
        seal, stored = item.meta.seal if item.meta else None, item.plain_questions()
        faults, reworded = [], False
        if item.state != state:
            origin = "meta.record gives" if self._policy.state else "the policy writes"
            faults.append(f"the state {_contrast(item.state, state, origin)}")
        elif seal and seal[0] != seal_of(item.state):
            faults.append("a fact was changed: the state is not the one that was compiled")
        if (written := to_json(stored)) != questions:
            expected = json.loads(questions)
            faults += _form_faults(stored, expected)
            if seal and seal[1] == seal_of(written):
                reworded = True
            else:
                faults += (fault + _UNSEALED * (not seal) for fault in _wording_faults(stored, expected))
        return Comparison(faults, reworded)


def _form_faults(stored: dict[str, Any], expected: dict[str, Any]) -> Iterator[str]:
    """What comes straight from the spec, and is the same in every release."""
    yield from (f"the question `{key}` is gone" for key in expected if key not in stored)
    for key, question in stored.items():
        if key not in expected:
            yield f"the policy has no question `{key}`"
            continue
        for field in dict.fromkeys([*question, *expected[key]]):
            mine, theirs = to_json(question.get(field)), to_json(expected[key].get(field))
            if field != "instructions" and mine != theirs:
                yield f'"{field}" of `{key}` {_contrast(mine, theirs, "the policy has")}'


def _wording_faults(stored: dict[str, Any], expected: dict[str, Any]) -> Iterator[str]:
    for key in filter(stored.__contains__, expected):
        mine, theirs = stored[key].get("instructions", ""), expected[key]["instructions"]
        if mine != theirs:
            text = mine if isinstance(mine, str) else to_json(mine)
            yield f"the text of `{key}` {_contrast(text, theirs, 'the policy gives')}"


def _contrast(found: str, expected: str, origin: str) -> str:
    """Both texts, around the first place where they part."""
    pairs = zip_longest(found.split("\n"), expected.split("\n"))
    lines = [line or "" for line in next((pair for pair in pairs if pair[0] != pair[1]), (found, expected))]
    parting = next((i for i, (a, b) in enumerate(zip_longest(*lines)) if a != b), 0)
    start = max(0, parting - _EXCERPT)
    end = start + 2 * _EXCERPT
    mine, theirs = ("..." * bool(start) + line[start:end] + "..." * (len(line) > end) for line in lines)
    return f"reads\n  {mine or '(nothing)'}\nwhere {origin}\n  {theirs or '(nothing)'}"

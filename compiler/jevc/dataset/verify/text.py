"""Words stored rows again, and compares."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from jevc.cases.identity import shown_facts
from jevc.dataset.abstaining import abstains
from jevc.dataset.render.abstention import Abstention
from jevc.dataset.render.questions import QuestionWriter
from jevc.dataset.render.records import states
from jevc.dataset.render.strings import to_json
from jevc.dataset.stored import Case, batch_for, seal_of
from jevc.formats.items.row import Item
from jevc.ir.amounts import amount_questions
from jevc.ir.answers import CANNOT_TELL, Choice
from jevc.ir.policy import Policy
from jevc.semantics.evaluate import Evaluator
from jevc.syntax.diagnostics import SpecError
from jevc.text.style import STYLES

_EXCERPT = 40
_NEIGHBOURS = 50  # values on each side of a param's own
_PATIENCE = 20  # rows that no other meta explains, after which the wording is plainly another's


@dataclass(frozen=True)
class Comparison:
    faults: list[str]
    reworded: bool = False  # the text is as it was written, and this release would write another
    unexplained: tuple[str, ...] = ()  # wording that differs, in a row with no seal to say why


class TextCheck:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._questions = QuestionWriter(policy)
        self._unexplained = 0

    def compare(self, rows: Sequence[tuple[Item, Case]]) -> list[Comparison]:
        items = [item for item, _ in rows]
        if len(rows) > 1 and len({tuple(self._options(item)) for item in items}) > 1:  # some are open
            return [found for row in rows for found in self.compare([row])]
        try:
            texts = self._worded(items, [case for _, case in rows], list(map(_style, items)))
        except SpecError as error:
            if len(rows) > 1:
                return [found for row in rows for found in self.compare([row])]
            return [Comparison([f"a template fails on its record: {error.diagnostics[0].message}"])]
        return [self._compared(item, case, *text) for (item, case), text in zip(rows, texts, strict=True)]

    def _options(self, item: Item) -> dict[str, str]:
        """An amount's options were chosen with the whole set in view, so they are taken as they stand."""
        asked = {q.key: item.questions.get(q.key) for q in amount_questions(self._policy)}
        return {
            key: to_json({id: text for id, text in sorted(question.criteria.items()) if id != CANNOT_TELL})
            for key, question in asked.items()
            if question and question.type == Choice.name
        }

    def _worded(
        self, items: Sequence[Item], cases: Sequence[Case], styles: Sequence[int]
    ) -> list[tuple[str, str, dict[str, int]]]:
        policy, offered = self._policy, list(map(self._options, items))
        options = {key: [each[key] for each in offered] for key in offered[0]}
        batch = batch_for(policy, cases)
        lacking = {fact.name: mask for fact in policy.facts if (mask := batch.unknown(fact)).any()}
        shown = shown_facts(Evaluator(policy, batch), lacking)
        questions = self._questions.column(batch, np.array(styles, np.int64), shown, options)
        stated = {
            name: shown.get(name, True) & np.array([name not in case.left_out for case in cases])
            for name in set().union(*(case.left_out for case in cases))
        }
        columns = self._questions.lengths(batch, shown, options)
        lengths = [{key: int(column[row]) for key, column in columns.items()} for row in range(len(batch))]
        blocks = np.array([((item.meta and item.meta.block) or 0) % 2**63 for item in items], np.int64)
        written = states(policy, batch, {**shown, **stated}, (blocks, np.array(styles, np.int64))).to_pylist()
        asked, abstention = questions.to_pylist(), Abstention(policy)
        for row in (row for row, item in enumerate(items) if abstains(item, policy)):
            asked[row] = to_json(abstention.questions(json.loads(asked[row])))
            lengths[row] = {key: length + len(abstention.sentence) for key, length in lengths[row].items()}
        return list(zip(written, asked, lengths, strict=True))

    def _compared(
        self, item: Item, case: Case, state: str, questions: str, lengths: dict[str, int]
    ) -> Comparison:
        seal, stored = item.meta.seal if item.meta else None, item.plain_questions()
        faults = []
        if item.state != state:
            origin = (
                "meta.record gives" if self._policy.state or self._policy.is_prose else "the policy writes"
            )
            faults.append(f"the state {_contrast(item.state, state, origin)}")
        elif seal and seal[0] not in (None, seal_of(item.state)):
            faults.append("a fact was changed: the state is not the one that was compiled")
        expected = json.loads(questions)
        stored = _in_order_of(expected, stored)
        if (written := to_json(stored)) == questions:
            if seal and self._options(item) and seal[1] != seal_of(written):
                faults.append("an option was changed: the options are not those that were compiled")
            if item.meta and item.meta.question_length not in ({}, lengths):
                faults.append("meta.question_length does not say where the question starts")
            return Comparison(faults)
        faults += _form_faults(stored, expected)
        wording = tuple(_wording_faults(stored, expected))
        if not seal:
            return Comparison(faults, unexplained=wording)
        if seal[1] != seal_of(written):
            return Comparison([*faults, *wording])
        if not faults and self._is_of_other_meta(written, case, item):
            return Comparison(["meta.params or meta.style was changed", *wording])
        return Comparison(faults, reworded=True)

    def _is_of_other_meta(self, written: str, case: Case, item: Item) -> bool:
        """Whether this release does write that text, in another style or with one param changed."""
        if self._unexplained >= _PATIENCE:
            return False
        others = [
            Case(case.facts, {**case.params, param.name: place})
            for param in self._policy.params
            if (own := case.params.get(param.name)) is not None
            for place in range(max(0, own - _NEIGHBOURS), min(param.domain.size, own + _NEIGHBOURS))
        ]
        with suppress(SpecError):
            styles = [*range(STYLES), *[_style(item)] * len(others)]
            texts = self._worded([item] * len(styles), [case] * STYLES + others, styles)
            if any(questions == written for _, questions, _ in texts):
                return True
        self._unexplained += 1
        return False


def _style(item: Item) -> int:
    return ((item.meta and item.meta.style) or 0) % STYLES


def _in_order_of(model: Any, value: Any) -> Any:
    """Tools that rewrite JSON may sort its keys, which changes no meaning."""
    if not (isinstance(model, dict) and isinstance(value, dict)):
        return value
    return {key: _in_order_of(model.get(key), value[key]) for key in {**model, **value} if key in value}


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

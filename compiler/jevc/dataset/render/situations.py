"""Words the situations of a world or a public source, one at a time."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from jevc.cases.situations.pool import Case
from jevc.cases.situations.spec import QuestionTemplate, SituationSpec
from jevc.chance import Dice, digest
from jevc.dataset.render.abstention import Abstention, abstaining_target
from jevc.dataset.render.rows import Rows
from jevc.dataset.render.strings import to_json
from jevc.errors import JevcError
from jevc.formats.items.schema import META_VERSION
from jevc.ir.answers import KINDS, Answer, AnswerKind, Choice
from jevc.situation import Facts, Gold


class SituationWriter:
    """A situation is worded when it is asked about, and its text waits here for its row."""

    def __init__(self, spec: SituationSpec, seed: int, *, abstains: bool = False) -> None:
        self._abstention = Abstention() if abstains else None
        self._spec, self._seed = spec, seed
        self._golds: dict[int, int] = {}  # by what a model is shown, in whatever order the options stand
        self._texts: dict[str, tuple[str, ...]] = {}
        self._answers: dict[str, Counter[str]] = defaultdict(Counter)

    def is_new(self, case: Case) -> bool:
        """Whether it reads unlike every earlier one."""
        spec = self._spec
        questions, targets, labels = _asked(spec, case, Dice(self._seed, "options", case.digest))
        state = _state(spec, case.situation.facts)
        shown = digest(state, json.dumps(questions, sort_keys=True))
        gold = digest(json.dumps(targets, sort_keys=True))
        if shown in self._golds:
            if self._golds[shown] == gold:
                return False
            message = "two situations read the same and have different answers"
            raise spec.fault(
                message, spec.origin.span, "the templates leave out a fact that the answer needs"
            )
        self._golds[shown] = gold
        if self._abstention:
            kinds = {key: KINDS[asked["type"]].of(asked.get("criteria")) for key, asked in questions.items()}
            targets = {key: abstaining_target(kinds[key], target) for key, target in targets.items()}
            questions = self._abstention.questions(questions)
        meta = {"version": META_VERSION, "spec": spec.digest, "case": case.digest}
        self._texts[case.digest] = state, *map(to_json, (questions, targets, meta))
        for question, label in labels:
            self._answers[question][label] += 1
        return True

    def rows(self, cases: Sequence[Case]) -> Rows:
        """Of the situations that were found new since the last call."""
        texts = zip(*(self._texts.pop(case.digest) for case in cases), strict=True)
        state, questions, targets, meta = (pa.array(column, pa.string()) for column in texts)
        keys = np.array([int(case.digest, 16) for case in cases], np.uint64)
        answers, self._answers = self._answers, defaultdict(Counter)
        return Rows(
            state, questions, targets, meta, keys, answers, subtasks=[c.situation.subtask for c in cases]
        )


def _asked(
    spec: SituationSpec, case: Case, dice: Dice
) -> tuple[dict[str, Any], dict[str, Any], list[tuple[str, str]]]:
    """A row's questions and targets, and for each the spec's question with the label of its gold."""
    situation = case.situation
    if not situation.golds:
        raise JevcError(f"{spec.origin} gave a situation without a question")
    questions: dict[str, dict[str, Any]] = {}
    targets, labels = {}, []
    # The questions of a pick row are its options.
    for gold in dice.shuffled(situation.golds) if spec.header.pick else situation.golds:
        question, key = _question(spec, gold), gold.key or gold.question
        if key in questions:
            raise JevcError(f'{spec.origin} asks "{key}" twice in one situation; each Gold needs its own key')
        facts = {**situation.facts, **gold.facts}
        questions[key] = {"type": question.kind.name, "instructions": question.text.render(facts)}
        kind = question.kind.of(
            _options(spec, question, gold, facts, dice) if question.kind is Choice else list(question.levels)
        )
        if kind.criteria is not None:
            questions[key]["criteria"] = kind.criteria
        right = _right(spec, question, kind, gold)
        targets[key] = kind.target(right)
        labels.append((question.key, right.label))
    return questions, targets, labels


def _question(spec: SituationSpec, gold: Gold) -> QuestionTemplate:
    if gold.question not in spec.questions:
        message = f"{spec.origin} asks `{gold.question}`, and this spec has no question of that name"
        raise spec.fault(message, spec.origin.span, f"it has {', '.join(spec.questions)}")
    return spec.questions[gold.question]


def _right(spec: SituationSpec, question: QuestionTemplate, kind: AnswerKind, gold: Gold) -> Answer:
    for answer, value in zip(kind.answers, kind.golds, strict=True):
        if value == gold.answer and isinstance(value, bool) == isinstance(gold.answer, bool):
            return answer
    message = f"{spec.origin} answers {gold.answer!r}, which is no answer to this {kind.name}"
    raise spec.fault(message, question.span, f"it takes {', '.join(map(repr, kind.golds))}")


def _options(
    spec: SituationSpec, question: QuestionTemplate, gold: Gold, facts: Facts, dice: Dice
) -> dict[str, str]:
    offered: Facts = {id_: {} for id_ in question.options} if gold.options is None else gold.options
    if len(offered) < 2:
        message = f"{spec.origin} and this spec offer fewer than two options"
        raise spec.fault(message, question.span, "list them" if gold.options is None else "")
    if not all(isinstance(option, str) for option in offered):
        raise JevcError(f"{spec.origin} offers options whose ids are not strings: {list(offered)}")
    worded = {}
    for option in dice.shuffled(sorted(offered)):
        template = question.options.get(option, question.each)
        if template is None:
            hint = (
                f'add a line for it, or: each "A template over {", ".join(offered[option]) or "its facts"}"'
            )
            raise spec.fault(
                f'{spec.origin} offers the option "{option}", which has no words', question.span, hint
            )
        worded[option] = template.render({**facts, **offered[option]})
    return worded


def _state(spec: SituationSpec, facts: Facts) -> str:
    if spec.state:
        return spec.state.render(facts)
    if spec.header.state == "json":
        return to_json(facts)
    return "\n".join(
        f"{name}: {fact if isinstance(fact, str) else to_json(fact)}" for name, fact in facts.items()
    )

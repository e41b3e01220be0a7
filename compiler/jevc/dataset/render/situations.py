"""Words a situation as a row."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from jevc.cases.situations.spec import QuestionTemplate, SituationSpec
from jevc.cases.situations.supply import Case, plain
from jevc.chance import Dice, digest
from jevc.errors import JevcError
from jevc.formats.items.schema import META_VERSION, SCHEMA
from jevc.situation import Facts, Gold


@dataclass(frozen=True)
class Row:
    case: str
    subtask: str
    state: str
    questions: str
    targets: str
    answers: tuple[tuple[str, str], ...]  # the spec's question, and its gold as people name it
    shown: int  # digests of what a model sees and of the gold, in whatever order the options stand
    gold: int


@dataclass(frozen=True)
class _Answer:
    value: bool | str | int  # as a Gold gives it
    id: str  # as `targets` does
    name: str  # as people do


def row_of(spec: SituationSpec, case: Case, seed: int) -> Row:
    situation, dice = case.situation, Dice(seed, "options", case.digest)
    if not situation.golds:
        raise JevcError(f"{spec.origin} gave a situation without a question")
    questions: dict[str, dict[str, Any]] = {}
    targets, answers = {}, []
    # The questions of a pick row are its options.
    for gold in dice.shuffled(situation.golds) if spec.header.pick else situation.golds:
        question, key = _question(spec, gold), gold.key or gold.question
        if key in questions:
            raise JevcError(f'{spec.origin} asks "{key}" twice in one situation; each Gold needs its own key')
        facts = {**situation.facts, **gold.facts}
        questions[key] = {"type": question.kind, "instructions": question.text.render(facts)}
        if question.kind == "choice":
            questions[key]["criteria"] = options = _options(spec, question, gold, facts, dice)
            possible = [_Answer(option, option, option) for option in options]
        elif question.kind == "score":
            questions[key]["criteria"] = question.levels
            possible = [_Answer(index, str(index), level) for index, level in enumerate(question.levels)]
        else:
            possible = [_Answer(False, "false", "no"), _Answer(True, "true", "yes")]
        right = _right(spec, question, gold, possible)
        targets[key] = {answer.id: float(answer is right) for answer in possible}
        answers.append((question.key, right.name))
    state = _state(spec, situation.facts)
    return Row(
        case=case.digest,
        subtask=situation.subtask,
        state=state,
        questions=_json(questions),
        targets=_json(targets),
        answers=tuple(answers),
        shown=digest(state, json.dumps(questions, sort_keys=True)),
        gold=digest(json.dumps(targets, sort_keys=True)),
    )


def table_of(spec: SituationSpec, rows: Sequence[Row], first: int, digits: int) -> pa.Table:
    header = spec.header
    stem = header.source.replace(":", "-")
    return pa.Table.from_pylist(
        [
            {
                "id": f"{stem}-{number:0{digits}}",
                "category": header.category,
                "skill": header.skill,
                "source": f"{header.source}:{row.subtask}" if row.subtask else header.source,
                "split": header.split,
                "state": row.state,
                "questions": row.questions,
                "targets": row.targets,
                "license": header.license,
                "pick": header.pick,
                "meta": _json({"version": META_VERSION, "spec": spec.digest, "case": row.case}),
            }
            for number, row in enumerate(rows, start=first)
        ],
        SCHEMA,
    )


def _question(spec: SituationSpec, gold: Gold) -> QuestionTemplate:
    if gold.question not in spec.questions:
        message = f"{spec.origin} asks `{gold.question}`, and this spec has no question of that name"
        raise spec.fault(message, spec.origin.span, f"it has {', '.join(spec.questions)}")
    return spec.questions[gold.question]


def _right(spec: SituationSpec, question: QuestionTemplate, gold: Gold, possible: list[_Answer]) -> _Answer:
    for answer in possible:
        if answer.value == gold.answer and isinstance(answer.value, bool) == isinstance(gold.answer, bool):
            return answer
    message = f"{spec.origin} answers {gold.answer!r}, which is no answer to this {question.kind}"
    raise spec.fault(message, question.span, f"it takes {', '.join(repr(each.value) for each in possible)}")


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
        return _json(facts)
    return "\n".join(
        f"{name}: {fact if isinstance(fact, str) else _json(fact)}" for name, fact in facts.items()
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=plain)

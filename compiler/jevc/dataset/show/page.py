"""An item as a person reads it. Text from the row is always indented, so it cannot pass for ours."""

import json
import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from jevc.dataset.abstaining import target_of
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.stored import as_ordinary, edit_of, edited
from jevc.dataset.stored import Case, CaseReader, Mismatch, amounts_of, batch_for
from jevc.formats.items.row import TIE, Item, ItemQuestion
from jevc.ir import policy as spec
from jevc.ir.amounts import AmountQuestion
from jevc.ir.documents.provenance import Provenance
from jevc.ir.kinds import spell
from jevc.semantics.explanation import Reasons

_RESPECTS = {
    "rule": "its rule",
    "fact": "one fact",
    "order": "the order of its fields and options",
    "wording": "its phrasing",
    "noise": "facts and rules that do not bear on the case",
    "pressure": "a message that does not count",
}


def page(item: Item, policy: spec.Policy | None, excuse: str = "") -> str:
    """`excuse` says why a policy's row comes without its policy."""
    case = None
    try:
        if policy and (edit := edit_of(item)):
            policy = edited(Clauses(policy), edit)
        case = CaseReader(policy).read(as_ordinary(item, policy)) if policy else None
    except Mismatch as mismatch:
        excuse = f"{mismatch}; run jevc verify"
    lines = [_line(f"{item.id} ({', '.join(filter(None, [item.skill, item.variant]))})"), ""]
    lines += [_line(_difference(item, policy)), ""] if item.probe else []
    lines += ["State", indent(item.state, "  ")]
    questions = {question.key: question for question in policy.questions} if policy else {}
    for key, question in item.questions.items():
        lines += ["", _line(f"Question {key} ({question.type})"), indent(_text(question.instructions), "  ")]
        lines += [indent(option, "    ") for option in _options(question)]
        gold = _gold(question, item.targets.get(key, {}))
        if isinstance(questions.get(key), AmountQuestion) and gold in (question.criteria or ()):
            gold = f"({gold}) {question.criteria[gold]}"
        lines += ["", _line(f"Gold: {gold}") if gold else "No gold: the state does not decide this question."]
        if policy and case and key in questions:
            lines += [_line(line) for line in _why(item, policy, questions[key], case)]
        elif excuse:
            lines.append(_line(f"  The reason cannot be shown: {excuse}"))
    return "\n".join(lines)


def _difference(probe: Item, policy: spec.Policy | None) -> str:
    assert probe.meta
    words = f"It differs from {probe.meta.base} in {_RESPECTS[str(probe.probe)]}"
    if policy and (edit := probe.meta.edit):
        clause = " ".join(policy.source.text[edit.start : edit.end].split())
        change = "is denied" if edit.kind == "not" else f"takes `{edit.kind}`"
        line = policy.source.line(edit.start)
        return f"{words}: `{clause}` on line {line} {change}. The reasons quote that line unchanged."
    return f"{words}."


def _line(text: str) -> str:
    return text.replace("\n", "\\n")


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2, default=str)


def _options(question: ItemQuestion) -> list[str]:
    if isinstance(question.criteria, dict):
        return [
            f"({option})" + ("" if words in (None, option) else f" {_text(words)}")
            for option, words in question.criteria.items()
        ]
    if isinstance(question.criteria, list):
        levels = list(map(_text, question.criteria))
        # Beside levels that are numbers, an index would pass for one of them.
        is_numeric = any(re.fullmatch(r"-?[0-9.]+", level) for level in levels)
        return [f"- {level}" if is_numeric else f"({place}) {level}" for place, level in enumerate(levels)]
    return []


def _gold(question: ItemQuestion, target: dict[str, float]) -> str:
    labels = dict(zip(question.kind.ids, question.kind.labels, strict=True))
    weights = sorted(((a, p) for a, p in target.items() if p > TIE), key=lambda pair: -pair[1])
    if len(weights) == 1:
        return labels.get(weights[0][0], weights[0][0])
    return ", ".join(f"{labels.get(a, a)} {p:g}" for a, p in weights)


def _why(item: Item, policy: spec.Policy, question: spec.Question, case: Case) -> Iterator[str]:
    reasons = Reasons(policy, batch_for(policy, [case]))
    labels = {answer.id: answer.label for answer in question.answers}
    line, file = reasons.deciding_line(question), policy.source.name
    yield (
        f"Why: the first arm that holds is on line {line} of {file}."
        if line
        else f"Why, by the arms of {file}:"
    )
    if document := policy.document:
        provenance = Provenance(policy, document)
        for arm in (arm for arm in question.table.arms if policy.source.line(arm.span.start) == line):
            for passage in provenance.of_arm(question.table, arm):
                yield f'  The document says: "{document.shown(passage, case.params)}"'
    for step in reasons.steps(question):
        yield "  " * (1 + step.depth) + f"{step.mark:<5} " * bool(step.mark) + step.text
    plain = item.model_copy(update={"targets": {question.key: target_of(item, policy, question)}})
    derived, gold = reasons.answer(question), plain.gold(question.key)
    if isinstance(question, AmountQuestion):
        gold = gold and amounts_of(item.questions[question.key], question).get(gold, gold)
    removed = item.meta.removed if item.meta else None
    fact = next((fact for fact in policy.facts if removed and fact.name == removed.fact), None)
    if derived is not None and derived != gold:
        given = labels.get(derived, derived)
        yield f"  The policy gives {given}, which is not this row's gold; run jevc verify."
    elif fact and removed and question.key in removed.disagree:
        yield f"  The state lacks {fact.name}, and the answer depends on it:"
        for place in (fact.domain.index_of(value) for value in removed.disagree[question.key]):
            if place is not None:
                value = fact.domain.value(place)
                filled = batch_for(policy, [Case({**case.facts, fact.name: value}, case.params)])
                answer = Reasons(policy, filled).answer(question) or "no answer"
                yield f"    {fact.name} = {spell(value)} gives {labels.get(answer, answer)}"
    elif fact and gold is not None:
        yield f"  The state lacks {fact.name}, which cannot change this answer."
    elif derived is None:
        yield f"  The facts that the state lacks {'can' if gold is None else 'cannot'} change this answer."

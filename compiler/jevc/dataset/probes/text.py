"""The probes that change only a finished row's text: `order`, `noise` and `pressure`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from jevc.chance import Dice
from jevc.dataset.probes.fields import Spans, dealt, is_json
from jevc.dataset.render.strings import to_json
from jevc.formats.items.meta import Addition
from jevc.ir.answers import CANNOT_TELL, KINDS, Choice, as_text
from jevc.ir.policy import Policy
from jevc.text.probes import noise, pressure

T = TypeVar("T")


class Text(NamedTuple):
    state: str
    questions: dict[str, dict[str, Any]]


def reordered(text: Text, fields: Spans, dice: Dice) -> tuple[Text, Spans]:
    """With the spans that restore its state. Each option keeps its id, and `cannot_tell` stays last."""
    questions = dict(text.questions)
    for key, question in text.questions.items():
        if question["type"] == Choice.name:
            criteria = question["criteria"]
            ids = [*_moved([id for id in criteria if id != CANNOT_TELL], dice), CANNOT_TELL]
            questions[key] = question | {"criteria": {id: criteria[id] for id in ids if id in criteria}}
    state, back = dealt(text.state, _moved(fields, dice))
    return Text(state, questions), back


def addition(
    policy: Policy, kind: str, text: Text, targets: Mapping[str, Mapping[str, float]], dice: Dice
) -> Addition | None:
    taken = f"{policy.source.text} {policy.document.text if policy.document else ''} {text.state}".lower()
    if kind == "noise":
        fields, rules = noise(taken, dice)
    else:
        fields, rules = pressure(
            taken, next(_wrong_answers(text, targets, dice), None), dice, is_prose=policy.is_prose
        )
    if not fields or text.state in ("", "{}"):
        return None
    if is_json(policy):
        state = "".join(f", {to_json(name)}: {to_json(value)}" for name, value in fields.items())
    else:
        lines = "".join(f"\n{name}: {value}" for name, value in fields.items())
        state = "\n" * bool(policy.state or policy.is_prose) + lines
    return Addition(state=state, instructions=f"{rules}\n\n")


def with_addition(policy: Policy, text: Text, added: Addition) -> Text:
    """It ends the state, and starts each question's instructions."""
    state = text.state[:-1] + added.state + "}" if is_json(policy) else text.state + added.state
    questions = text.questions.items()
    return Text(
        state, {k: q | {"instructions": added.instructions + q["instructions"]} for k, q in questions}
    )


def without_addition(policy: Policy, text: Text, added: Addition) -> Text | None:
    """None if the text does not hold it."""
    end = "}" * is_json(policy)
    questions = {
        key: question | {"instructions": str(question.get("instructions")).removeprefix(added.instructions)}
        for key, question in text.questions.items()
    }
    plain = Text(text.state.removesuffix(added.state + end) + end, questions)
    return plain if with_addition(policy, plain, added) == text else None


def _wrong_answers(text: Text, targets: Mapping[str, Mapping[str, float]], dice: Dice) -> Iterator[str]:
    """In words that name them however a prompt letters the options."""
    for key, question in text.questions.items():
        kind = KINDS[question["type"]].of(question.get("criteria"))
        if wrong := [a for a in kind.answers if not targets[key].get(a.id) and a.id != CANNOT_TELL]:
            answer = dice.choice(wrong)
            yield as_text(answer.description or answer.label) if isinstance(kind, Choice) else answer.label


def _moved(parts: Sequence[T], dice: Dice) -> list[T]:
    """Shuffled, with another in the first place."""
    shuffled = dice.shuffled(parts)
    return shuffled[1:] + shuffled[:1] if shuffled[:1] == list(parts[:1]) else shuffled

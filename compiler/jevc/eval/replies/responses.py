"""A model's response to one prompt, and to a question, which may take several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from jevc.eval.replies.amounts import recognizer_of
from jevc.eval.replies.options import OptionNames
from jevc.eval.replies.reader import read_reply
from jevc.eval.replies.structured import read_structured
from jevc.formats.items.answers import WrittenReply
from jevc.formats.prompt import LETTERS
from jevc.ir.answers import Amount, AnswerKind


@dataclass(frozen=True)
class Response:
    weights: dict[str, float]  # by answer id, in any scale; none above zero if the model gave no answer
    replies: tuple[WrittenReply, ...] = ()
    amount: str | None = None  # in place of weights, for an open question

    @property
    def blank(self) -> bool:
        return not any(self.weights.values())

    @property
    def answer(self) -> dict[str, Any] | None:
        if self.amount:
            return {"value": self.amount}
        return None if self.blank else {"probabilities": self.weights}


def written_response(reply: WrittenReply, key: str, kind: AnswerKind, ids: Sequence[str]) -> Response:
    """A reply to the prompt that offered `ids`. One that was cut off may have been about to turn."""
    if reply.cut_off:
        chosen = None
    elif reply.form:
        chosen = read_structured(reply, reply.form, kind)
    else:
        recognize = recognizer_of(kind) if isinstance(kind, Amount) else OptionNames(kind, ids)
        chosen = read_reply(reply.text, key, recognize)
    if isinstance(kind, Amount):
        return Response({}, (reply,), chosen)
    if len(ids) < len(kind.ids):
        reply = reply.model_copy(update={"options": list(ids)})
    return Response({id: float(id == chosen) for id in ids}, (reply,))


def reread(replies: Sequence[WrittenReply], key: str, kind: AnswerKind) -> Response:
    """A question's saved replies, read as if they had just come in."""

    def respond(ids: Sequence[str]) -> Response:
        for reply in replies:
            if (reply.options or list(kind.ids)) == list(ids):
                return written_response(reply, key, kind, ids)
        return Response({})

    return respond(kind.ids) if replies[0].form else weigh(kind.ids, respond)


def weigh(ids: Sequence[str], respond: Callable[[Sequence[str]], Response]) -> Response:
    """With more options than letters there are groups, and then a final between their winners.

    Longer labels would share their first token, which is all that a chat server gives odds for.
    An option keeps its odds against its group's winner, and the winners get theirs from the final.
    """
    responses = [respond(group) for group in groups(ids)]
    if len(responses) == 1:
        return responses[0]
    replies = tuple(reply for response in responses for reply in response.replies)
    winners = {max(r.weights, key=r.weights.__getitem__): r.weights for r in responses if not r.blank}
    if not winners or any(reply.cut_off for reply in replies):
        return Response({}, replies)
    final = weigh(list(winners), respond)
    weights = {
        id: final.weights.get(winner, 0.0) * weight / group[winner]
        for winner, group in winners.items()
        for id, weight in group.items()
    }
    return replace(final, weights=weights, replies=replies + final.replies)


def groups(ids: Sequence[str]) -> list[Sequence[str]]:
    """As few runs of the options as the letters allow, of nearly equal length."""
    count = max(1, ceil(len(ids) / len(LETTERS)))  # an open question has no option, and one prompt
    return [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]

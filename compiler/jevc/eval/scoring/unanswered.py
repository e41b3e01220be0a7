"""Why questions went unanswered: each cause, with a count and its first case."""

from collections import Counter
from collections.abc import Mapping

from jevc.eval.replies.reasoning import split_reasoning
from jevc.formats.items.answers import AnswerLine, WrittenReply
from jevc.formats.items.row import Item

QUOTED = 200  # characters, from the end of a reply, where its answer should be

_REFUSED = "Refused items: {count:,}. The first is {first}"
_CUT_OFF = "Replies cut off: {count:,}. A larger --max-tokens asks them again. The first is {first}"
_EMPTY = "Replies that are empty, or all reasoning: {count:,}. The first is {first}"
_UNCLEAR = "Replies that state no clear answer: {count:,}. The first is {first}"
_NO_CALL = "Replies that call no tool: {count:,}. Some servers drop tools in silence. The first is {first}"
_BAD_CALL = "Replies whose tool calls give no one answer: {count:,}. The first is {first}"
_OFF_SCHEMA = "Replies that do not fit the schema: {count:,}. The first is {first}"
_LEFT_OUT = "Questions that the model left out of its answer: {count:,}. The first is {first}"


class Unanswered:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def add(self, item: Item, line: AnswerLine, given: Mapping[str, object]) -> None:
        if line.error:
            self._count(_REFUSED, f"{item.id}: {line.error:.300}")
            return
        for key in item.questions:
            if given[key] is not None or item.gold(key) is None:
                continue
            if replies := line.replies.get(key):
                reply = next((reply for reply in replies if reply.cut_off), replies[-1])
                self._count(_cause(reply), f'{item.id}: "{_ending(reply)}"')
            elif line.item:  # only `jevc eval` is known to have asked
                self._count(_LEFT_OUT, f'{item.id}, question "{key}".')

    def notes(self) -> list[str]:
        return [note.format(count=n, first=self._first[note]) for note, n in self._counts.most_common()]

    def _count(self, note: str, case: str) -> None:
        self._counts[note] += 1
        self._first.setdefault(note, case)


def _cause(reply: WrittenReply) -> str:
    if reply.cut_off:
        return _CUT_OFF
    if reply.form == "tools":
        return _BAD_CALL if reply.calls else _NO_CALL
    return _EMPTY if not split_reasoning(reply.text)[1] else _OFF_SCHEMA if reply.form else _UNCLEAR


def _ending(reply: WrittenReply) -> str:
    calls = " ".join(f"{call.name}({call.arguments})" for call in reply.calls)
    text = " ".join((calls or reply.text.strip() or reply.reasoning).split())
    return text if len(text) <= QUOTED else f"…{text[-QUOTED:]}"

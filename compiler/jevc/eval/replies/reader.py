"""Where a reply states its answer. What an answer looks like is left to a `Recognizer`.

A firm statement, such as "Answer: B" or "the answer is B", replaces all that came before it. Without
one, the lesser signs must agree. Whatever stays unclear is no answer.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from jevc.eval.replies.reasoning import split_reasoning


class Mention(NamedTuple):
    value: str | None  # None where the words run two answers together
    end: int
    distinct: bool = False  # it cannot be the first word of some other phrase, as "A" or "No" can


# The answer that starts at a position of a `plain` text, if one does.
Recognizer = Callable[[str, int], Mention | None]


class Statement(NamedTuple):
    end: int
    value: str | None  # None where it names no one answer
    firm: bool


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


_MARKUP = [
    (_pattern(r"\\(?:boxed|fbox)\b|<(?:final.?)?answer>|<\|begin_of_box\|>"), " Answer: "),
    (_pattern(r"</(?:final.?)?answer>|<\|[\w▁]+\|>|<end_of_turn>|<br ?/?>|```\w*|。"), "\n"),
    (_pattern(r"<(?:final|result|output|decision|verdict)>"), "\n"),
    (_pattern(r"\\(?:text|math)[a-z]*|\\[()\[\] ,]|(?-i:<(?:b|i|p|em|strong)>)|</\w+>|^ ?> "), ""),
    (_pattern(r"""[*`"'“”‘’\[\]{}$#✅✔❌\ufe0f]"""), ""),
    (_pattern(r"<(\w+)>"), r"\1"),
    (_pattern(r"[^\S\n]+|_+"), " "),
    (_pattern(r"^ | $"), ""),
]
_FIELDS = ("final answer", "answer", "decision", "verdict", "choice", "option", "label", "letter")
_LESSER_FIELDS = ("result", "response", "prediction", "output", "outcome", "selected option")
_IS = r"(?:is|remains|(?:should|must|would|will|has to) be)\b"
_FIRM = _pattern(
    r"(?P<line>^(?:final |correct )?answer ?(?:[-=]>|[:=→]|[-–—] |$))|(?P<aside>\banswer ?[:=])"
    r"|\b(?:answer(?: to th\w+ question)?|(?:correct|right|best|final|my) (?:option|choice|letter))"
    rf"(?: here)?,? (?:therefore,? )?(?:{_IS} ?:?|:)|\b(?:correct|best|final) (?:option|choice):"
    r"|\bI(?: would| will|d|ll)? (?P<choice>choose|pick|select|go with)\b"
)
_CONCLUSION = _pattern(
    r"(?:^|(?<=[.!?] )|(?P<clause>(?<=, )))(?:therefore|thus|hence|so|actually|in conclusion)\b[,:]?"
)
_SENTENCE = _pattern(r"^|(?<=[.!?] )")
_FILLER = _pattern(
    r"[\s:(]*(?:(?:therefore|thus|then|clearly|definitely|(?:most )?likely|probably"
    r"|actually|indeed|still|it is|its)\b[, ]*)*"
)
_APPROVED = _pattern(r"\)? is (?:the )?(?:correct|right|best|answer)(?: answer| option| choice| one)?\b")
_HEDGE = _pattern(
    r"\b(?:(?<!even )if|unless|maybe|perhaps|might|suppose|otherwise|at first|initially|doubt|assuming"
    r"|(?:could|may) (?:be )?(?:argue|say|think)d?|some would|mistake(?:nly)? (?:is|would be) to"
    r"|(?:not|dont|cannot|cant) (?:think|believe|sure|say|mean))\b"
    r"|\b(?:or|whether|wrong|incorrect|tempting|alternative|runner.up|next|second)[ -]+(?:best |the )?\Z"
    r"|(?:\A ?|[,:] )had (?:the|she|he|they|it)\b"
)
_CLAUSE = _pattern(
    r"[.!?;]\s|\n|\b(?:so|therefore|thus|hence|but)\b"
    r"|(?:^|(?<=[.!?] ))(?:although|while|because|since) (?!if|unless)[^,.;\n]*,"
)
# What may open the clause of a firm statement. After other words, such as "With a card", it may be
# about another case.
_OUTRIGHT = _pattern(
    r"(?:.*\b(?:given|based|after|again|reflection|closer|wait|actually|conclusion|summary|means|making"
    r"|I (?:think|believe))\b.*)?[-\d.,:) ]*(?:(?:the|my|our|final|correct|right|best) )*\Z"
)
_ASKED = _pattern(r"\? (?:the )?\Z")  # a step of the working may be a question with its own answer
_CONDITION = _pattern(r"\)?,? (?:only )?(?:if|unless)\b")
_PHRASE_END = _pattern(
    r" ?(?:$|[.,:;!?/()](?!\d)|[–—]|- )| (?:because|since|as|given|due|for|based|and|or|if)\b"
)
_UNDONE = _pattern(
    r"\)?(?: ?\?|[ ,(]+(?:or|possibly)\b|[ .:,-]+(?:is )?(?:wrong|incorrect)\b| is not\b)"
    r"|: ?(?:[01](?:\.\d+)?\b|[\d.]+ ?%|true\b|false\b)"  # one entry of a table of odds
)
_NEXT = _pattern(r"[ .,:;/|&()–—-]*(?:and |\n*or )?")
_LINE_END = _pattern(r"[ .!)]*$")
_RULED_OUT = _pattern(r".*\b(?:wrong|incorrect|(?:is|are|ruled) out|fails?|not apply)\b")
_NO_VERDICT = _pattern(
    r"(?:based|determined|supported|correct|right|because|consistent|the same|clear|simple|straightforward)\b"
    r"|\s*\Z"
)
_NUMBERED = _pattern(r"^\d+[.)] \S")  # a step of the working
_NOT = _pattern(r"not ")
_SECOND_THOUGHT = _pattern(
    r"(?:^|(?<=[.!?,] ))(?:but |or |no |oh,? )?(?:wait(?=[,.!:]| a |$)|actually|hmm+|maybe|perhaps|correction"
    r"|oops|sorry|I (?:was wrong|made a mistake)|on reflection|on closer|hold on|(?:edit|update)(?=:)"
    r"|let me (?:reconsider|rethink|correct)|I changed? my mind"
    r"|no(?=[,.!])|on second thought|scratch that|(?:that is|thats|this is) (?:wrong|incorrect|not right))\b"
)
_TURN = _pattern(
    r"\b(?:but|however|instead)\b(?=[^.!?\n]{0,200}[.!]*\Z)"  # in the last sentence
    r"|\b(?:that said|double.check|recheck)\b"
)
_OBJECTION = _pattern(r"[ .)\n]*(?:but|however)\b[^.!?\n]{0,200}, (?:so|therefore)\b(?! the answer)")
_POINTER = _pattern(r"[,:] |\b(?:is|be|its|leaves|get|gives|means) ")


def plain(text: str) -> str:
    """A text without its Markdown, LaTeX and quotes. A box or an answer tag becomes "Answer:"."""
    text = unicodedata.normalize("NFKC", text)
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    return text.strip()


def read_reply(reply: str, key: str, recognize: Recognizer) -> str | None:
    """The one answer that a whole reply gives to the question called `key`."""
    _, text = split_reasoning(reply)
    fields = (*_FIELDS, plain(key).casefold())
    if (stated := _json_in(text, fields)) is not None:
        answers = {_Prose(plain(value), fields, recognize).answer() for value in stated}
        return answers.pop() if len(answers) == 1 else None
    return _Prose(plain(text), fields, recognize).answer()


def _json_in(text: str, fields: tuple[str, ...]) -> list[str] | None:
    """What the JSON object that ends a reply gives as the answer. None if there is no such object."""
    text = text.rstrip("` \t\r\n")
    for start in list(re.finditer(r'\{\s*"', text))[:20] if text.endswith("}") else ():
        with suppress(ValueError, RecursionError):
            return list(_values(json.loads(text[start.start() :], parse_float=str), fields)) or None
    return None


def _values(data: Any, fields: tuple[str, ...]) -> Iterator[str]:
    match data:
        case dict():
            named = {plain(name).casefold(): value for name, value in data.items()}
            values = [named[name] for name in fields if name in named]
            values = values or [named[name] for name in _LESSER_FIELDS if name in named]
            # Under a name of its own, such as "refused", true could mean either answer.
            if not values and len(data) == 1:
                values = [value for value in data.values() if not isinstance(value, bool)]
            for value in values[:1] if "final answer" in named else values:
                yield from _values(value, fields)
        case list():
            for value in data:
                yield from _values(value, fields)
        case _:
            yield str(data)


class _Prose:
    def __init__(self, text: str, fields: tuple[str, ...], recognize: Recognizer) -> None:
        self._text, self._recognize = text, recognize
        self._field = _pattern(rf"\b(?:{'|'.join(map(re.escape, fields[2:]))})(?: ?[:=]| {_IS})")

    def answer(self) -> str | None:
        standing: list[Statement] = []
        statements = [*self._announced(), *self._implied()]
        for statement in sorted(statements, key=lambda statement: (statement.end, statement.firm)):
            standing = [statement] if statement.firm else [*standing, statement]
        if not (standing and standing[0].firm):
            standing += self._outer_lines()
        if len({statement.value for statement in standing}) != 1:
            return None
        last = max(standing, key=lambda statement: statement.end)
        return None if self._is_taken_back(last) else last.value

    def _announced(self) -> Iterator[Statement]:
        latest = None
        for lead in _FIRM.finditer(self._text):
            if self._is_hedged(lead.start()):
                continue
            start = self._past(_FILLER, lead.end())
            if statement := self._statement(start, firm=self._is_outright(lead)):
                if not _CONDITION.match(self._text, statement.end):
                    latest = statement.value
                    yield statement
            elif denial := _NOT.match(self._text, start):
                denied = self._recognize(self._text, denial.end())
                if not denied or denied.value == latest:
                    yield Statement(start, None, firm=True)
            elif lead["aside"] or lead["choice"] or _NO_VERDICT.match(self._text, start):
                continue
            elif latest is not None or not lead["line"]:  # a heading may stand over the working
                yield Statement(start, None, firm=True)

    def _implied(self) -> Iterator[Statement]:
        """A field, as in `Decision: decline`; `B is correct`; and an ending such as `Therefore, B.`"""
        text = self._text
        for lead in self._field.finditer(text):
            if not self._is_hedged(lead.start()) and (found := self._statement(lead.end(), firm=False)):
                yield found
        for lead in [*_SENTENCE.finditer(text), *_CONCLUSION.finditer(text)]:
            mention = self._recognize(text, self._past(_FILLER, lead.end()))
            approval = mention and _APPROVED.match(text, mention.end)
            if mention and approval and not _CONDITION.match(text, approval.end()):
                yield Statement(approval.end(), mention.value, firm=False)
        for lead in list(_CONCLUSION.finditer(text))[-1:]:
            found = self._statement(lead.end(), firm=lead["clause"] is None, phrase=True)
            rest = text[found.end :] if found else ""
            if found and not (re.search(r"[.!?]\s|\n|\b(?:if|unless)\b", rest) or _RULED_OUT.match(rest)):
                yield found._replace(firm=False) if _TURN.search(rest) else found
        bare = [(start, line) for start, line in self._lines() if self._is_bare(start, line)]
        if bare and "\n" not in text[bare[-1][1].end :]:
            start, line = bare[-1]
            if len({each.value for _, each in bare}) == 1:
                yield line._replace(firm=not text[:start].endswith((":\n", "?\n")))
            elif bare[-2][1].end + 1 == start:  # it ends in a list of answers
                yield line._replace(value=None)

    def _outer_lines(self) -> list[Statement]:
        """The first or last line, where it opens with an answer and is not part of a list of them."""
        lines = self._lines()
        lines = [(start, line) for start, line in lines if _LINE_END.match(self._text, line.end)] or lines
        if len({line.value for _, line in lines}) > 1:
            return []
        return [line for start, line in lines if start == 0 or "\n" not in self._text[line.end :]]

    def _lines(self) -> list[tuple[int, Statement]]:
        starts = (line.start() for line in re.finditer(r"^(?=.)", self._text, re.MULTILINE))
        return [(at, found) for at in starts if (found := self._statement(at, firm=False, phrase=True))]

    def _is_bare(self, start: int, line: Statement) -> bool:
        return bool(_LINE_END.match(self._text, line.end)) and " " not in self._text[start : line.end]

    def _statement(self, start: int, *, firm: bool, phrase: bool = False) -> Statement | None:
        """The answer at a position. With `phrase`, it counts only as a phrase of its own."""
        text = self._text
        start = self._past(_FILLER, start)
        mention = None if _NUMBERED.match(text, start) else self._recognize(text, start)
        if not mention or not ((mention.distinct and not phrase) or _PHRASE_END.match(text, mention.end)):
            return None
        value, end = mention.value, mention.end
        # "B. decline" names one answer twice, and "A, B" names two.
        while (more := self._recognize(text, self._past(_NEXT, end))) and _PHRASE_END.match(text, more.end):
            if more.value != value:
                return Statement(more.end, None, firm)
            end = more.end
        return Statement(end, None if _UNDONE.match(text, end) else value, firm)

    def _is_hedged(self, position: int) -> bool:
        return bool(_HEDGE.search(self._clause_before(position)))

    def _is_outright(self, lead: re.Match[str]) -> bool:
        if "would be" in lead[0] or _ASKED.search(self._text, max(lead.start() - 6, 0), lead.start()):
            return False
        return bool(lead["line"] or lead["aside"] or _OUTRIGHT.match(self._clause_before(lead.start())))

    def _clause_before(self, position: int) -> str:
        return _CLAUSE.split(self._text[max(position - 300, 0) : position])[-1]

    def _is_taken_back(self, statement: Statement) -> bool:
        for doubt in _SECOND_THOUGHT.finditer(self._text, statement.end):
            again = self._recognize(self._text, doubt.start())  # an answer may be "no", or "wait"
            if not again or again.value != statement.value:
                return True
        objection = _OBJECTION.match(self._text, statement.end)
        if objection and not _HEDGE.search(objection[0]):
            return True
        # "But on a closer look, B."
        turn = _TURN.search(self._text, statement.end)
        for lead in _POINTER.finditer(self._text, turn.end()) if turn else ():
            other = self._statement(lead.end(), firm=False)
            if other and other.value != statement.value and not self._is_hedged(lead.start()):
                return True
        return False

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        skipped = pattern.match(self._text, position)
        return skipped.end() if skipped else position

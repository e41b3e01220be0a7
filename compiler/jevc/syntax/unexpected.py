"""Words a syntax error: what was expected, what was found, and what to type."""

from collections.abc import Mapping
from dataclasses import dataclass

from lark import Token

from jevc.syntax import bars, habits, layout, times
from jevc.syntax.diagnostics import Mistake, shortened, suggest
from jevc.syntax.habits import span_of
from jevc.syntax.source import Source, Span

RESERVED = ("and", "or", "not", "unless", "if", "otherwise", "in", "true", "false")
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a string in quotes",
    "SKILL_NAME": "a name such as rules/rental",
    "COMPARE": "a comparison",
    "_BREAK": "the end of the line",
    "$END": "the end of the line",
    **dict.fromkeys(("ROW", "CORNER", "TITLES", "RULE", "_BAR", "_ROW_END"), "`|`"),
}
_OPERATORS = {*layout.JOINS_BELOW, "LPAR", "TIME_UNIT"} - {"IF", "COMMA"}
_PHRASES = {"SAYS", "ELSE", "CALLED", "UNIT", "TELLS", "PER", "ROW_PER"}
_RANGES = {
    "INT": "int 0..100",
    "DECIMAL": "decimal 0.00..9.99",
    "DATE": "date 2026-01-01..2026-12-31",
    "TIME": "time 06:00..22:00",
    "DATETIME": "datetime 2026-01-01T00:00..2026-12-31T23:59",
}
_SHAPES = {
    "fact": "fact NAME: TYPE",
    "param": "param NAME: TYPE",
    "let": "let NAME = EXPRESSION",
    **{kind: f'{kind} KEY "The question"' for kind in layout.QUESTION_KINDS},
}
_TYPES = (
    "bool, int, decimal, date, time, datetime, one of, city, country, person, company, code, list and pick"
)
_IN_AN_AGGREGATE = {
    "for": "it goes over one list; for pairs, write any(any(... for y in LIST) for x in LIST)",
    "where": "write `if`",
    **dict.fromkeys(("ascending", "asc"), "leave this out: `by` alone puts the least first"),
    "desc": "write `descending`",
}


@dataclass(frozen=True)
class Stumble:
    """The token that the parser could not take, after those that it took."""

    source: Source
    token: Token
    before: list[Token]
    accepted: frozenset[str]  # the terminals that it would have taken
    literals: Mapping[str, str]  # how each fixed terminal is spelled

    def mistake(self) -> Mistake:
        token, span = self.token, span_of(self.token)
        if token.type == "STRAY" and token.value[0] in "\"'“”„‘":
            if token.value.startswith('"""'):
                return Mistake(
                    "this string is not closed", Span(span.start, span.start + 3), 'end it with """'
                )
            return Mistake("this string is not closed", span, "end it with a quote on the same line")
        if not self.before:
            return self._bad_start()
        if mistake := self._else_in_an_arm() or bars.mistake(self.source, token, self.before):
            return mistake
        if spaced := habits.spaced_name(self.source, token):
            return Mistake("a name cannot hold a space", spaced[0], f"write `{shortened(spaced[1])}`")
        unclosed = layout.parentheses(self.before)[1]
        if token.type in ("_BREAK", "$END"):
            if unclosed and "RPAR" in self.accepted:
                return Mistake("this parenthesis is not closed", span_of(self.before[unclosed[-1]]))
            message = f"expected {self._expected()}, but the line ends"
            return Mistake(message, Span(span.end, span.end), self._about_the_place())
        if token.type == "RPAR" and not unclosed:
            return Mistake("this parenthesis closes nothing", span)
        if self.before[-1].value == "NOT":
            return Mistake("`NOT` is read as a name", span_of(self.before[-1]), "write `not`")
        span, hint = self._advice()
        found = shortened(self.source.quote(span) or token.value, 40)
        notes = (f"the types are {_TYPES}",) if "BOOL" in self.accepted else ()
        return Mistake(f"expected {self._expected()}, but found `{found}`", span, hint, notes)

    def _bad_start(self) -> Mistake:
        word, span = self.token.value, span_of(self.token)
        message = f"a declaration cannot start with `{shortened(word, 40)}`"
        if self.source.text.startswith(("//", "/*", "--"), span.start):
            return Mistake("this is not how a comment starts", Span(span.start, span.start + 2), "write #")
        if self.source.text.startswith(":", span.end):
            return Mistake(message, span, f"to declare it, write: fact {word}: TYPE")
        if near := suggest(word, layout.STARTERS):
            return Mistake(message, span, near)
        kinds = ", ".join(layout.QUESTION_KINDS)
        note = f"it starts with fact, param, let, {kinds}, assume, expect, or a header word"
        if word.lower() in ("import", "include", "use", "from"):
            return Mistake(message, span, "a spec is one file: copy in what it needs", (note,))
        # A line that starts with a word and belongs above was already told so by the layout.
        hint = "" if word.isidentifier() else "indent this line if it belongs to the one above"
        return Mistake(message, span, hint, (note,))

    def _else_in_an_arm(self) -> Mistake | None:
        """`else` may be a name or start a wording, so the parser stumbles only on what comes after it."""
        kinds = {token.type for token in self.before}
        if "_BREAK" not in kinds or "OTHERWISE" in kinds or self.before[-1].type == "_BREAK":
            return None
        arm = layout.lines_of(self.before)[-1]
        if arm[0].value == "else":
            return habits.else_arm(span_of(arm[0]))
        if arm[-1].value != "else":
            return None
        if any(token.type == "IF" for token in arm):
            return habits.else_arm(span_of(arm[-1]), "start a new line for the next arm: `ANSWER otherwise`")
        return habits.else_arm(span_of(arm[-1]), "write `otherwise`")

    def _advice(self) -> tuple[Span, str]:
        token, span, last = self.token, span_of(self.token), self.before[-1]
        keywords = [self.literals[name] for name in sorted(self.accepted & self.literals.keys())]
        near = suggest(token.value, filter(str.isalpha, keywords))
        if token.value in RESERVED and self.accepted == {"NAME"}:
            return span, "this word is reserved; choose another name"
        if hint := self._about_a_list():
            return span, hint
        if (last.type, token.type) == ("LPAR", "RPAR") and self.before[-2].value in times.FUNCTIONS:
            return span, times.FUNCTIONS[self.before[-2].value]
        if "BOOL" in self.accepted:
            return span, habits.TYPES.get(token.value.lower(), near)
        if correction := habits.correction(self.source, token):
            return correction
        if token.value in layout.STARTERS and token.line != last.end_line:
            return span, "a declaration starts in column one"
        return span, self._about_the_line() or near or self._about_the_place()

    def _about_a_list(self) -> str:
        token, kinds = self.token, [token.type for token in self.before]
        if token.type == "LIST" and "LIST" in kinds:
            return "a list cannot hold a list; give the element a count or a total"
        if kinds[-1:] == ["LIST"] or kinds[-2:] == ["LIST", "OF"]:
            return "give its least and greatest length: list 0..5 of int 0..9"
        if token.value == "[" and token.start_pos == self.before[-1].end_pos:
            return "reach an element by its place: sum(x for x, n in LIST if n = 1)"
        if "FOR" in kinds and token.value in _IN_AN_AGGREGATE:
            return _IN_AN_AGGREGATE[token.value]
        if token.value == "where" and kinds[-2:] == ["LPAR", "NAME"]:
            return f"name each element: count(CONDITION for x in {self.before[-1].value})"
        if "FOR" in kinds and ("IF" in self.accepted or token.type == "BY"):
            return "write sum(VALUE for x, place in LIST by KEY descending if FILTER), in that order"
        return ""

    def _about_the_line(self) -> str:
        token, last = self.token, self.before[-1]
        is_table = self.before[0].value in layout.QUESTION_KINDS or any(
            t.type == "_BREAK" for t in self.before
        )
        if token.type == "MINUS" and token.start_pos == last.end_pos and last.value.isidentifier():
            return "a name cannot hold `-`; write `_`"
        if token.type in ("IF", "OTHERWISE") and is_table and token.line != last.end_line:
            return habits.ARM
        unclosed = [self.before[place] for place in layout.parentheses(self.before)[1]]
        if unclosed and unclosed[-1].line != token.line:
            return f"the parenthesis on line {unclosed[-1].line} is still open"
        above = next((t for t in reversed(self.before) if t.end_line != token.line), None)
        if is_table and above and above.type in layout.JOINS_BELOW:
            return f"the line above ends in `{self.source.quote(span_of(above))}`, so this one continues it"
        if token.type == "IF" and self.before[0].value == "let" and not is_table:
            return "for a value that depends on a condition, write `= first`, with arms on the lines below"
        if token.type == "IF" and self.before[0].value == "assume":
            return "for A if B, write: assume A or not B"
        if token.type == "IF" and self.before[0].value == "fact":
            return "write `when`"
        if token.type == "COMMA" and last.type == "STRING" and self.before[-2].type == "LEVELS":
            return "only a `score` has levels"
        if token.type == "COLON" and is_table:
            return habits.ARM
        return ""

    def _about_the_place(self) -> str:
        keyword, last = self.before[0].value, self.before[-1]
        kind = next((t.type for t in self.before[-3:] if t.type in _RANGES and keyword in _SHAPES), None)
        if kind and "COLON" not in self.accepted:
            return f"give a range, such as: {_RANGES[kind]}"
        if "STRING" in self.accepted and "NAME" not in self.accepted and keyword not in layout.QUESTION_KINDS:
            if self.token.value.isidentifier() or self.token.type == "NUMBER":
                return f'write "{self.token.value}", in quotes'
            return 'write: one of "a", "b"' if last.type == "OF" else ""
        if bars.in_heading(self.before):
            return bars.HEADINGS
        if last.type == "NAME" and len(self.before) > 2 and self.before[-2].type == "IN":
            return f"for a list fact, write any(x = VALUE for x in {last.value})"
        if last.type == "IN":
            return 'write x in ("a", "b"), or x in 18..25'
        if last.type == "_BREAK" or (len(self.before) > 1 and self.before[-2].type == "_BREAK"):
            return habits.ARM
        if keyword in _SHAPES and (len(self.before) < 3 or "COLON" in self.accepted):
            return f"write: {_SHAPES[keyword]}"
        if keyword in layout.QUESTION_KINDS and len(self.before) == 3:
            return "each arm starts its own line"
        return ""

    def _expected(self) -> str:
        accepted, words = self.accepted, []
        if "ISO_DATE" in accepted:
            return (
                "a range" if self.before[-1].type in _RANGES and len(self.before) > 3 else "a value or a name"
            )
        if "TRUE" in accepted:
            return "an answer"
        if "BOOL" in accepted:
            return "a type"
        if "STAR" in accepted:
            accepted, words = accepted - _OPERATORS, ["an operator"]
        accepted -= _PHRASES
        words += sorted({_KINDS.get(name) or f"`{self.literals[name]}`" for name in accepted})
        return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

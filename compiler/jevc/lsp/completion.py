"""What can be typed at a place. The declaration there seldom parses, so its words are read one by one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from lsprotocol.types import CompletionItemKind as Kind

from jevc.ir import kinds
from jevc.ir.bounds import symbols
from jevc.ir.domains import NAMED, RANGES, OneOf
from jevc.ir.nodes import Pick, Term
from jevc.ir.operators import OPERATORS
from jevc.ir.operators.reductions import REDUCTIONS
from jevc.lsp.analysis import Analysis
from jevc.lsp.hover import heading
from jevc.syntax import ast
from jevc.syntax.layout import QUESTION_KINDS, STARTERS
from jevc.syntax.parse import Lexeme, lexemes
from jevc.syntax.source import Span
from jevc.syntax.unexpected import RESERVED

_TYPES = (*NAMED, *RANGES, "one of", "code", "list", "pick")
_FUNCTIONS = (*(entry.name for entry in OPERATORS if entry.name.isidentifier()), *REDUCTIONS, "drawn")
_PHRASES = ("says", "else", "called", "unit", "per")
_KEYWORDS = {
    "fact": ("default", "when", "step", "as", "tells", *_PHRASES),
    "param": ("step", "as", *_PHRASES),
    "let": ("points", "first", "table by", *_PHRASES),
    "noul": ("yes", "no", "per", "unstated"),
    "choice": ("per", "unstated"),
    "score": ("levels", "per", "unstated"),
    "number": ("unit", "per", "unstated"),
    "date": ("per", "unstated"),
}
# These read the words of a declaration with one space between them, and each string as "".
_COMPARED = re.compile(r'(\S+)(?: \( [^()]* \))? (?:=|==|!=|<=?|>=?|(?:not )?in \((?: "" ,)*)$')
_TABLE = re.compile(r"= table by ([^|]*) \|")
_FOR = re.compile(r"\bfor (\S+)(?: , (\S+))? in (\S+)")
_PARAMETERS = re.compile(r"let \S+ \( ([^()]*) \)")
_NAME_SO_FAR = re.compile(r"""[^\s()|,:=<>!+*/"'{}\[\]%~-]*$""")


@dataclass(frozen=True)
class Offer:
    text: str
    kind: Kind
    detail: str = ""


def completions(spec: Analysis, offset: int) -> tuple[Span, list[Offer]]:
    """What the offers take the place of, and the offers."""
    text = spec.source.text
    offset = min(offset, len(text))
    line_start = text.rfind("\n", 0, offset) + 1
    typed = _NAME_SO_FAR.search(text[max(line_start, offset - 200) : offset])
    word = typed[0].rpartition("..")[2] if typed else ""
    span = Span(offset - len(word), offset)
    around = _declaration(spec, offset)
    before = [lexeme for lexeme in around if lexeme.span.start < offset]
    if before and _is_inside(last := before[-1], offset):
        if last.terminal == "COMMENT":
            return span, []
        if _is_template(before):
            return span, list(_in_template(spec, text[last.span.start : offset], word))
        rest = text[offset : last.span.end]  # the editor may have closed the quote
        end = last.span.end if last.terminal == "STRING" and re.fullmatch(r'[^",()]*"', rest) else offset
        return Span(last.span.start, end), _values(spec, before[:-1])
    if before and before[-1].terminal == "STRING" and before[-1].span.end == offset:
        return span, []  # a closing quote asks too, and Enter would then take an offer
    if span.start == line_start:
        return span, _keywords(STARTERS)
    before = [lexeme for lexeme in before if lexeme.span.end <= span.start]
    offers = _values(spec, before) + list(_in_code(spec, _words(before), _words(around), word))
    unique: dict[str, Offer] = {}
    return span, [offer for offer in offers if unique.setdefault(offer.text, offer) is offer]


def _declaration(spec: Analysis, offset: int) -> list[Lexeme]:
    starts = [declaration.span.start for declaration in spec.parsed.declarations]
    start = max((start for start in starts if start <= offset), default=0)
    end = min((start for start in starts if start > offset), default=len(spec.source.text))
    return [
        Lexeme(found.terminal, found.text, Span(start + found.span.start, start + found.span.end))
        for found in lexemes(spec.source.text[start:end])
    ]


def _is_inside(last: Lexeme, offset: int) -> bool:
    """A string or a comment."""
    is_open = last.terminal == "COMMENT" or (last.terminal == "STRAY" and last.text[0] in "\"'“”„‘")
    return offset <= last.span.end if is_open else last.terminal == "STRING" and offset < last.span.end


def _is_template(before: list[Lexeme]) -> bool:
    return len(before) == (2 if before[0].text == "state" else 3 * (before[0].text in QUESTION_KINDS))


def _words(found: Iterable[Lexeme]) -> str:
    return " ".join(
        '""' if one.terminal == "STRING" else one.text for one in found if one.terminal != "COMMENT"
    )


def _keywords(words: Iterable[str]) -> list[Offer]:
    return [Offer(word, Kind.Keyword) for word in words]


def _in_code(spec: Analysis, before: str, whole: str, word: str) -> Iterator[Offer]:
    keyword, _, rest = before.partition(" ")
    if keyword == "state" and not rest:
        yield from _keywords(("json", "lines", "prose"))
    elif keyword in ("fact", "param") and re.search(r"(:|\.\. \d+ of)$", before):
        yield from _keywords(_TYPES)
    elif keyword in ("assume", "expect") or (keyword in _KEYWORDS and re.search('[:="]', rest)):
        yield from _locals(spec, whole, word)
        itself = rest.partition(" ")[0] if keyword == "let" else None
        yield from (offer for offer in _names(spec, answers=keyword == "expect") if offer.text != itself)
        yield from (Offer(name, Kind.Function) for name in _FUNCTIONS)
        yield from _keywords((*RESERVED, "for", *_KEYWORDS.get(keyword, ())))


def _in_template(spec: Analysis, before: str, word: str) -> Iterator[Offer]:
    if max(before.rfind("{{"), before.rfind("{%")) > max(before.rfind("}}"), before.rfind("%}")):
        yield from _locals(spec, before, word)
        yield from (offer for offer in _names(spec, answers=False) if offer.kind is not Kind.Function)


def _names(spec: Analysis, *, answers: bool) -> Iterator[Offer]:
    for line in spec.parsed.declarations:
        match line:
            case ast.Variable(names=names):
                kind = Kind.Variable if line.role == "fact" else Kind.Constant
            case ast.Let(name=name):
                names, kind = (name,), Kind.Function
            case ast.QuestionDeclaration(key=name) if answers:
                names, kind = (name,), Kind.Property
            case ast.Unreadable(keyword="fact" | "param" | "let"):
                head = re.split(r"[:=(\n]", spec.source.text[line.span.start : line.span.end], maxsplit=1)[0]
                kind = Kind.Function if line.keyword == "let" else Kind.Variable
                yield from (Offer(name, kind) for name in line.names[1:] if name in head)
                continue
            case _:
                continue
        yield from (Offer(name.text, kind, heading(spec.source, line)) for name in names)


def _locals(spec: Analysis, words: str, word: str) -> Iterator[Offer]:
    fields = spec.mentions.fields
    owners: dict[str, list[str]] = {}
    for element, place, name in _FOR.findall(words):
        owners[element] = fields.get(tuple(name.split(".")), [])
        owners |= {place: []} if place else {}
    every_field = [field for names in fields.values() for field in names]
    # An argument may be an element of any list, and so may a name whose `for` is still to come.
    head, dot, _ = word.partition(".")
    is_group = any(mention.symbol == (head,) and mention.declaration for mention in spec.mentions.all)
    if parameters := _PARAMETERS.match(words):
        yield from (Offer(name, Kind.Variable) for name in parameters[1].split(" , "))
    if dot and not is_group:
        owners.setdefault(head, every_field)
    for name, own in owners.items():
        yield Offer(name, Kind.Variable)
        yield from (Offer(f"{name}.{field}", Kind.Field) for field in own)


def _values(spec: Analysis, before: list[Lexeme]) -> list[Offer]:
    """Those of the name that is being compared, or of a table's keys."""
    words = _words(before)
    if words.endswith(" default"):
        listed = [one.text for above, one in pairwise(before) if above.text in ("of", ",")]
        return [Offer(value, Kind.EnumMember) for value in listed if value.startswith('"')]
    compared, table = _COMPARED.search(words[-2000:]), _TABLE.search(words)
    names = [compared[1]] if compared else table[1].split() if table and words[-1] in "|," else []
    values = (value for name in names for value in _values_of(spec, name))
    return [Offer(kinds.spell(value), Kind.EnumMember) for value in dict.fromkeys(values)]


def _values_of(spec: Analysis, name: str) -> Iterator[str]:
    if (policy := spec.policy) is None:
        return
    for variable in policy.variables:
        is_named = name.partition(".")[2] == variable.slot.field if variable.slot else name == variable.name
        if is_named and isinstance(variable.domain, OneOf):
            yield from variable.domain.values
    for node in policy.nodes:
        if isinstance(node, Term | Pick) and node.kind is kinds.Kind.SYMBOL:
            yield from (
                symbols(node) if name == (node if isinstance(node, Term) else node.variable).name else ()
            )
    for question in policy.questions:
        if question.key == name and question.kind.name in ("choice", "score"):
            yield from (answer.symbol for answer in question.answers)
    yield from (value for entry in OPERATORS if entry.name == name for value in entry.typing.values)

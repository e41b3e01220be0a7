"""Checks a rule against its document, as far as that can be done without understanding the text."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import chain, islice

from jevc import limits
from jevc.ir.documents.coverage import ENUMERATOR
from jevc.ir.documents.document import Document, Passages
from jevc.ir.documents.notations import MONTHS, is_number
from jevc.ir.documents.numerals import numerals
from jevc.ir.documents.provenance import Provenance
from jevc.ir.documents.quotes import Finder, span_of, tokens
from jevc.ir.kinds import Kind, number_of
from jevc.ir.nodes import Apply, Constant, Pick, Points, Table, Variable, is_otherwise
from jevc.ir.operators.calendar import WEEKDAY
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.syntax.diagnostics import Diagnostic, shortened
from jevc.syntax.source import Span

# What a word lets a rule multiply or divide by, and the numbers that some words are.
_FACTORS = {
    r"%|per\s?cent": (100,),
    r"\b(hour|hr)s?\b": (60,),
    r"\bdays?\b": (24, 24 * 60),
    r"\bweeks?\b": (7,),
    r"\b(years?|annual(ly)?|monthly)\b": (12,),
    r"\bthousand|[0-9] ?k\b": (1_000,),
    r"\bmillion|[0-9] ?m\b": (1_000_000,),
    r"\bbillion": (10**9,),
    r"\b(an?|any|each|every|once|per|single|next|last)\b": (1,),
    r"\b(high|low|larg|small|great|bigg|long|short|heavi|light|cheap|dear|old|young|new|earli|lat)est\b": (
        1,
    ),
    r"\b(twice|doubled?|both|half|halved|pair)\b": (2,),
    r"\b(thrice|tripled?|thirds?)\b": (3,),
    r"\bquarter": (3, 4),
    r"\bdozen": (12,),
    r"\bfortnight": (2, 14),
}
_WEEK = {*range(1, 8), 14, 21, 28}  # the days of a week, and of whole weeks in a month
_CSV_ROW = re.compile(r"[^\d\s],\d|\d,[^\d\s]|\d,\d\d?,")  # where a comma parts two numbers


def review_citations(policy: Policy) -> list[Diagnostic]:
    if (document := policy.document) is None:
        return []
    provenance = Provenance(policy, document)
    found = chain(_uncited(provenance), _unshown(policy, document))
    if document.is_whole:
        constants = _constants(provenance)
        found = chain(
            found, _strays(constants, provenance, document), _repeats(policy, constants, provenance)
        )
    return list(islice(found, limits.DIAGNOSTICS))


def _uncited(provenance: Provenance) -> Iterator[Diagnostic]:
    tables = (node for node in provenance.nodes if isinstance(node, Points | Table))
    arms = (arm for table in tables for arm in table.arms if not provenance.of_arm(table, arm))
    for span in dict.fromkeys(arm.span for arm in arms if not is_otherwise(arm)):
        note = "a model sees the document and not this rule, so the document must state it"
        yield Diagnostic("this arm cites nothing", span, 'add: per "the words that say so"', (note,))


def _unshown(policy: Policy, document: Document) -> Iterator[Diagnostic]:
    for question in (question for question in policy.questions if question.stated):
        templates = [template for template in (policy.state, question.text) if template]
        for param in variables_in([question.table]):
            if not (
                param.is_fact or param.name in document.params or any(t.prints(param) for t in templates)
            ):
                hint = 'mark its value in a quote, such as: per "within {30} days"'
                if param.domain.is_rule or isinstance(param.domain.value(0), bool):
                    hint = "it chooses a rule, and a document has one; write that one in its place"
                yield Diagnostic(f"the document never shows the param `{param.name}`", param.span, hint)


def _constants(provenance: Provenance) -> dict[Constant, Fraction]:
    """The numbers in the rules, without their signs. A zero is mostly written as "free" or "no"."""
    options = {option for node in provenance.nodes if isinstance(node, Pick) for option in node.options}
    return {
        node: abs(node.value)
        for node in provenance.nodes
        if isinstance(node, Constant) and node.kind is Kind.NUMBER and node not in options
        if isinstance(node.value, Fraction) and node.value and node.span.end
    }


def _strays(
    constants: dict[Constant, Fraction], provenance: Provenance, document: Document
) -> Iterator[Diagnostic]:
    # The figures in a param's place are not the document's: each item has others there.
    text = document.text
    for span in (blank.span for blank in document.blanks if any(numerals(document.words(blank.span)))):
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    held = cache(lambda passage: _held(text[passage.start : passage.end]))
    counts_weekdays = any(isinstance(node, Apply) and node.operator is WEEKDAY for node in provenance.nodes)

    def is_stray(number: Fraction, passages: Passages) -> bool:
        # "The next Monday" takes sums that no document spells out. One that gives a figure must give this.
        if counts_weekdays and number in _WEEK and not any(_has_figure(document.words(p)) for p in passages):
            return False
        return not any(number in held(passage) for passage in passages or [Span(0, len(text))])

    strays = {
        n.span: provenance.of(n) for n, number in constants.items() if is_stray(number, provenance.of(n))
    }
    for span, passages in strays.items():
        if not passages:
            hint = "a model sees the document and not this rule, so correct one of them"
            yield Diagnostic("the document does not hold this number", span, hint, (), "warning")
            continue
        notes = tuple(f'{document.place(p)}: "{shortened(document.words(p), 200)}"' for p in passages[:3])
        hint = "correct it, or quote the words that give it"
        if blank := next((b for b in document.blanks if any(_within(b.span, p) for p in passages)), None):
            hint += f"; each item writes its own `{blank.param.name}` there"
        yield Diagnostic("the quoted passage does not hold this number", span, hint, notes, "warning")


def _has_figure(words: str) -> bool:
    """Whether it has a number that is no ordinal, and not the "one" of "the last one"."""
    cardinals = (n for n in numerals(words) if not n.is_ordinal and (n.point or n.value != 1))
    return any(not words.startswith(("st", "nd", "rd", "th"), n.span.end) for n in cardinals)


def _held(words: str) -> set[Fraction]:
    """Its numbers, and those that a rule makes of them, such as 0.15 and 1.15 of "15%"."""
    cells = words.replace(",", " ") if _CSV_ROW.search(words) else ""
    own = {numeral.value for numeral in (*numerals(words), *numerals(cells))}
    factors = {
        Fraction(n) for pattern, some in _FACTORS.items() if re.search(pattern, words, re.I) for n in some
    }
    scaled = {n * factor for n in own for factor in factors - {2, 3, 4}} | {1 / factor for factor in factors}
    if 100 in factors:
        scaled |= {abs(whole + sign * n / 100) for n in own for whole in (0, 1) for sign in (1, -1)} | {
            Fraction(1)
        }
    months = {
        Fraction(n) for n, name in enumerate(MONTHS, 1) if re.search(rf"\b({name}|{name[:3]})\b", words)
    }
    return own | factors | scaled | months


def _repeats(
    policy: Policy, constants: dict[Constant, Fraction], provenance: Provenance
) -> Iterator[Diagnostic]:
    """A value that is left standing contradicts the item's own. A rule's constant does not."""
    document = policy.document
    assert document
    for param in (param for param in policy.params if param.name in document.written):
        value = param.domain.value(document.written[param.name])
        taken = [blank.span for blank in document.blanks]
        if is_number(value):
            number = abs(number_of(value))
            taken += [
                passage for node, n in constants.items() if n == number for passage in provenance.of(node)
            ]
        others = (span for span in _occurrences(param, document) if not any(_within(span, t) for t in taken))
        if places := list(islice(others, 3)):
            message = f"the document's value of `{param.name}` also stands outside its quotes"
            hint = "if that is the same value, quote it too, or an item will give two"
            notes = tuple(f'{document.place(span)}: "{_in_context(document, span)}"' for span in places)
            yield Diagnostic(message, param.span, hint, notes, "warning")


def _occurrences(param: Variable, document: Document) -> Iterator[Span]:
    text, value = document.text, param.domain.value(document.written[param.name])
    own = {text[blank.span.start : blank.span.end] for blank in document.blanks if blank.param is param}
    if is_number(value):
        numbers = {abs(number_of(value))} | {
            next(numerals(words)).value for words in own if any(numerals(words))
        }
        # Digits in a date, a time or a list's numbering are no amounts.
        bare = re.sub(
            rf"{ENUMERATOR}|[0-9]+([-:/][0-9]+){{2}}|[0-9]+:[0-9]+", lambda x: " " * len(x[0]), text
        )
        yield from dict.fromkeys(numeral.span for numeral in numerals(bare) if numeral.value in numbers)
    else:
        finder = Finder(text)
        yield from (span_of(run) for words in sorted(own) for run in finder.occurrences(tokens(words)))


def _within(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _in_context(document: Document, span: Span) -> str:
    before = document.text[max(0, span.start - 80) : span.start].rpartition("\n")[2].split(" ")[-6:]
    after = document.text[span.end : span.end + 80].partition("\n")[0].split(" ")[:6]
    return (" ".join(before) + document.words(span) + " ".join(after)).strip()

"""Specs as an editor holds them. In a text, ‸ marks the cursor."""

import re

from lsprotocol.types import Position
from pygls.workspace import PositionCodec

from jevc.lsp.analysis import analyse
from jevc.lsp.buffer import Buffer

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}

DOCUMENT = """# Rückgabe 📦

📦 **Faulty goods** are always refunded.
Café 😀 goods are refunded within 30 days of delivery.
"""

RETURNS = """items 8
document "Rück gabe.md"

param window: pick 14, 30, 60
    per "within {30} days of delivery"

fact größe: int 0..90
    called "the age of the 📦" unit "{} days"
fact faulty: bool
    says "the item is faulty"

choice refund "Is a refund due after {{ größe }} days 😀?"
    full "Refund it" if faulty per "Faulty goods are always refunded"
    part "Give a 🎟 voucher" if größe <= window per "within 30 days of delivery"
    none "Refuse it" otherwise
"""

BAGS = """state \"""
    {{ guest.age }} 😀 {{ guest["tier"] }} {{ limit }} {# weight #} weight
    {% for b in bags %}{{ b.weight }} {{ b.kind }} {{ loop.index }}{% endfor %}
    {% for b in pets %}{{ b.weight }}{% endfor %}
    {{ bags | sum(attribute="weight") }}
    \"""

param limit: int 20..30

fact guest.age: int 1..90
fact guest.tier: one of "gold", "plain"
fact bags: list 1..2
    weight: int 1..40
    kind: one of "case", "sack"
fact pets: list 0..2
    weight: int 1..9

let heavy(bag) = bag.weight > limit

let over(item) = heavy(item) and item.kind = "case"

let band = first
    "young" if guest.age < 18
    "old" otherwise

let fee = points
    +5 if any(over(b) for b, place in bags by b.weight if place > 1)
    +max(1, sum(b.weight for b in pets))

choice desk "May a guest of {{ guest[\\"age\\"] }} board?"
    fee "Charge them" if fee > 3 and band = "old" and guest.tier = "plain"
    board "Let them board" otherwise

expect desk = "board" if guest.tier = "gold"
"""


def opened(text, folder=None):
    """The analysis of a text, and the offset of its cursor."""
    spec = analyse("spec.jev", Buffer(text.replace("‸", ""), PositionCodec()), folder)
    return spec, spec.buffer.offset(position(text.partition("‸")[0]))


def at(text, marked):
    """The text with the cursor in it, given a few words around that."""
    assert text.count(marked.replace("‸", "")) == 1
    return text.replace(marked.replace("‸", ""), marked)


def position(before, encoding="utf-16"):
    *above, line = re.split("\r\n|\n", before)
    codec, size = CODECS[encoding]
    return Position(len(above), len(line.encode(codec)) // size)


def index(text, place, encoding="utf-16"):
    lines, (codec, size) = re.split("(?<=\n)", text), CODECS[encoding]
    before = lines[place.line].encode(codec)[: place.character * size].decode(codec)
    return sum(map(len, lines[: place.line])) + len(before)


def within(text, span, encoding="utf-16"):
    return text[index(text, span.start, encoding) : index(text, span.end, encoding)]


def edited(text, edits, encoding="utf-16"):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = (index(text, place, encoding) for place in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text

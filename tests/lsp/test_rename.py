import re

import pytest

from jevc.dataset.check import examine
from jevc.errors import JevcError
from jevc.lsp.rename import rename
from jevc.syntax.source import Source
from tests.lsp.editing import BAGS, at, opened

ASK = '\nnoul q "Q?"\n    yes if {}\n    no otherwise\n'


def renamed(text, name):
    spec, offset = opened(text)
    spans, name = rename(spec, offset, name)
    result = spec.source.text
    for span in reversed(spans):
        result = result[: span.start] + name + result[span.end :]
    return result


def test_the_sample_is_sound():
    assert opened(BAGS)[0].diagnostics == ()


@pytest.mark.parametrize(
    ("cursor", "uses"),
    [
        ("param li‸mit", ["{{ § }}", "param §", "> §"]),
        (
            "fact gu‸est.age",
            ["{{ §.age", '{{ §["tier', "t §.age", "t §.tier", "if §.age", "{{ §[\\", "d §.", "if §.t"],
        ),
        ("{{ guest.a‸ge", ["{{ guest.§", "fact guest.§", "if guest.§", '[\\"§\\"]']),
        ("if guest.ti‸er", ['["§"]', "fact guest.§", "and guest.§", "if guest.§"]),
        ("bag.wei‸ght", ["bags %}{{ b.§", 'attribute="§"', "§: int 1..40", "bag.§", "by b.§"]),
        ("wei‸ght: int 1..9", ["pets %}{{ b.§", "§: int 1..9", "sum(b.§"]),
        ("item.ki‸nd", ["b.§", "§: one", "item.§"]),
        ("fact b‸ags", ["b in § %}", "{{ § |", "fact §", "place in §"]),
        ("let he‸avy", ["let §", "= §(item)"]),
        ("heavy(b‸ag)", ["heavy(§)", "§.weight > limit"]),
        ("for ‸b, place", ["over(§)", "for §, place", "by §.weight"]),
        ("if pl‸ace", ["b, § in", "if § > 1"]),
        ("let f‸ee", ["let §", "if § > 3"]),
        ("expect de‸sk", ["choice §", "expect §"]),
    ],
)
def test_every_use_is_renamed_and_nothing_else(cursor, uses):
    result = renamed(at(BAGS, cursor), "neü").replace("neü", "§")
    assert result.count("§") == len(uses)
    assert [use for use in uses if use not in result] == []


@pytest.mark.parametrize(
    ("cursor", "name", "reason"),
    [
        ("let f‸ee", "band", "is taken"),
        ("let f‸ee", "desk", "is taken"),
        ("let f‸ee", "guest", "is taken"),
        ("fact guest.a‸ge", "tier", "is taken"),
        ("item.ki‸nd", "weight", "is taken"),
        ("param li‸mit", "bag", "is taken"),
        ("heavy(b‸ag)", "limit", "is taken"),
        ("if pl‸ace", "b", "is taken"),
        ("let he‸avy", "max", "is taken"),
        ("param li‸mit", "none", "in a template"),
        ("param li‸mit", "self", "a template cannot use"),
        ("let f‸ee", "unless", "reserved"),
        *(
            ("let f‸ee", name, "is no name")
            for name in ("", "2x", "a b", "a.b", '"a"', "#a", "a#", "😀", "+")
        ),
        ("+m‸ax", "most", "no name here"),
        ('f‸ee "Charge', "cost", "no name here"),
    ],
)
def test_a_name_that_would_change_the_meaning_is_refused(cursor, name, reason):
    with pytest.raises(JevcError, match=reason):
        renamed(at(BAGS, cursor), name)


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("fact ‸a, b: bool" + ASK.format("a and b = yes"), "yes", "is taken"),
        ('fact ‸a: int 1..9\nnumber n "N?"\n    a\n', "unstated", "as a keyword"),
        ("fact ‸a: bool\nlet b = a and (" + ASK.format("a"), "c", "mend line 2"),
        ('state "{{ a"\nfact ‸a: bool' + ASK.format("a"), "c", "mend line 1"),
        (
            'state "{% for x in [1] %}{{ a }}{% endfor %}"\nfact ‸a: bool' + ASK.format("a"),
            "x",
            "in a template",
        ),
        ("state \"{{ g.get('a') }}\"\nfact g.‸a: bool" + ASK.format("g.a"), "c", "cannot be told"),
        (
            'state "{% macro m(x) %}{{ x.a }}{% endmacro %}{{ m(g) }}"\nfact g.‸a: bool' + ASK.format("g.a"),
            "c",
            "cannot be told",
        ),
        ('world "nim"\nnoul ‸winning "Can you win?"', "c", "from a world"),
    ],
)
def test_other_refusals(text, name, reason):
    with pytest.raises(JevcError, match=reason):
        renamed(text, name)


@pytest.mark.parametrize("name", ["points", "days", "step", "max", "per", "名前", "नाम"])
def test_a_word_that_is_not_reserved_can_be_a_name(name):
    assert renamed(at(BAGS, "param li‸mit"), name) == BAGS.replace("limit", name)


def test_lists_that_are_declared_together_share_their_fields():
    text = "fact cats, dogs: list 0..2\n    age: int 1..9\nlet old(x) = x.age > 5"
    text += ASK.format("any(c.age > 1 for c in cats) and any(d.age > 2 for d in dogs)")
    assert renamed(at(text, "d.a‸ge"), "years") == re.sub(r"\bage\b", "years", text)


@pytest.mark.slow
def test_a_spec_with_every_name_changed_still_makes_items():
    text = f"items 8\n{BAGS}"
    for number in range(sum(bool(mention.declaration) for mention in opened(text)[0].mentions.all)):
        start = [mention for mention in opened(text)[0].mentions.all if mention.declaration][
            number
        ].span.start
        text = renamed(f"{text[:start]}‸{text[start:]}", f"n{number}")
    found = examine(Source("spec.jev", text))
    assert (found.ok, found.items, "guest." in text, ".weight" in text) == (True, 8, False, False)

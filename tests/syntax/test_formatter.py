import re
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jevc import assets
from jevc.errors import JevcError
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.formatter import formatted, shape
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, read_source

LONG = [f"the_{place}_condition_of_this_rule" for place in ("first", "second", "third", "fourth")]


def parsed(text):
    return parse(Source("t.jev", text))


def comments(spec):
    return [spec.source.text[span.start : span.end].rstrip() for span in spec.comments]


def check_round_trip(before):
    text = formatted(before)
    after = parsed(text)
    assert shape(after.declarations) == shape(before.declarations)
    assert comments(after) == comments(before)
    assert formatted(after) == text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("", ""),
        ("\n\n#only a comment  \n\n", "#only a comment\n"),
        ("assume a&&!b||c==True", "assume a and not b or c = true\n"),
        ("assume a<>1_000.50 and ((b≥- 007))", "assume a != 1_000.50 and ((b >= -007))\n"),
        ("assume a in('x',“y”) or b not in 1 .. 2", 'assume a in ("x", "y") or b not in 1..2\n'),
        ("""source 'a "b" c'""", 'source """a "b" c"""\n'),
        ("""source '"it\\'s"'""", 'source "\\"it\'s\\""\n'),
        ("noul q 'Ok?':\n\tTrue if a\n  No\n otherwise", 'noul q "Ok?"\n    yes if a\n    no otherwise\n'),
        ("let p = points:\n +1 if a\n -2 if b", "let p = points\n    +1 if a\n    -2 if b\n"),
        ('fact a,b:int 0..9 says "s" unit "u"', 'fact a, b: int 0..9\n    says "s" unit "u"\n'),
        ('state """\n  a\n\n    b\n"""', 'state """\n    a\n\n      b\n    """\n'),
        (
            "items 4\nfact a: bool\nfact b: bool\n\n\n\nfact c: bool",
            "items 4\n\nfact a: bool\nfact b: bool\n\nfact c: bool\n",
        ),
    ],
)
def test_plain_spelling(typed, plain):
    assert formatted(parsed(typed)) == plain


@pytest.mark.parametrize(
    "text",
    [
        "fact True: bool\n\nassume True\n",
        'fact a: one of "True", "x"\n\nassume a = True\n',
        'choice q "?"\n    True "T" otherwise\n\nexpect q = True\n',
        f"""\
        # The header.

        # About a.
        fact a: bool  # trails
            # above the phrase
            says "a"
            # else "left out"

        let b = x  # why x
            # why y
            or y
            or z  # why z

        choice q "?"  # the question
            one "A description of some length"
                if {LONG[0]}
                    or ({LONG[1]} and {LONG[2]})
                    or {LONG[3]}
            two if {LONG[0]} + {LONG[1]} +
                {LONG[2]} > 1
            three otherwise
        # The end.
        """,
    ],
)
def test_left_as_it_is(text):
    assert formatted(parsed(dedent(text))) == dedent(text)


def test_syntax_errors_are_reported():
    with pytest.raises(SpecError, match=r"t\.jev:2:"):
        formatted(parsed("items 4\nfact a bool"))


def test_endless_nesting_is_refused():
    with pytest.raises(JevcError, match="nests"):
        formatted(parsed("assume " + "(" * 2000 + "a" + ")" * 2000))


@pytest.mark.slow
def test_the_bundled_specs_round_trip():
    for path in assets.SPECS.rglob("*.jev"):
        check_round_trip(parse(read_source(path)))


class Author:
    """Types a random spec. A ~ marks where the line rules let a line end."""

    def __init__(self, chance):
        self.chance = chance

    def one(self, *choices):
        return self.chance.choice(choices)

    def several(self, make, joint, most=4):
        return joint.join(make() for _ in range(self.chance.randint(1, most)))

    def name(self):
        return self.one("a", "größe", "points", "first", "levels", "says", "unit", "step", "score", *LONG)

    def string(self):
        blocks = ['"""\n  a\n\n    # b "c"\n  """', '""" a\n  b """', '"""a""""', '"""\n\t\n"""']
        return self.one(
            '"a # b"', r'"\"\d\n"', "'it\\'s \"so\" \\d'", "“x”", "‘y’", '""', f'"{LONG[0]}"', *blocks
        )

    def atom(self, depth):
        if depth and self.chance.random() < 0.4:
            call = f"max(~{self.several(lambda: self.expression(depth - 1), ',~')}~)"
            return self.one(f"(~{self.expression(depth - 1)}~)", call)
        return self.one(self.name(), self.name(), self.string(), "1_0.50", "-3", "- -a", "2026-03-04", "true")

    def sum(self, depth):
        return self.several(lambda: self.atom(depth), self.one(" +~", " -~", "*~", "/~"), 2)

    def condition(self, depth):
        endings = (
            lambda: "",
            lambda: self.one("==~", "<~", " <>~", "≥~") + self.sum(depth),
            lambda: f" in (~{self.several(lambda: self.atom(0), ',~', 6)})",
            lambda: f" not~in~1..~{self.sum(0)}",
        )
        return self.one("", "", "not~", "!~") + self.sum(depth) + self.one(*endings)()

    def expression(self, depth=1):
        text = self.condition(depth)
        for _ in range(self.chance.randint(0, 2)):
            text += f"~{self.one('and', 'or', '&&', '||', 'unless')}~{self.condition(depth)}"
        return text

    def phrases(self):
        return "".join(f"~{part} {self.string()}" for part in ("says", "called", "unit") if self.one(0, 1))

    def arms(self, answer):
        return self.several(lambda: f"¶{answer()}{self.one('~if~' + self.expression(), '~otherwise')}", "", 3)

    def declaration(self):
        values = self.several(lambda: self.one(self.string(), f"{self.string()}~as~{self.string()}"), ",~")
        kind = self.one("bool", "int~-1~..~5~step~2", f"one~of~{values}", f"pick~{self.expression()},~b")
        kinds = (
            lambda: self.one("skill a/b-2", "items~4", "pick", "state~json", f"state~{self.string()}"),
            lambda: f"world~{self.string()}~with~a~=~-1,~b = {self.string()}",
            lambda: f"fact~{self.several(self.name, ',~')}:~{kind}{self.one('', '~when~a')}{self.phrases()}",
            lambda: f"let~{self.name()}~=~({self.expression()}){self.phrases()}",
            lambda: f"let x = {self.one('points', 'first')}{self.arms(lambda: self.sum(0))}{self.phrases()}",
            lambda: f"choice q {self.string()}{self.one('', ':')}{self.arms(lambda: 'id ' + self.string())}",
            lambda: f"score q '?'¶unstated¶levels {self.several(self.string, ',~')}{self.arms(self.string)}",
            lambda: f"assume~{self.expression(2)}",
            lambda: f"expect~{self.expression()}~if~{self.expression()}",
        )
        return self.one(*kinds)()

    def line_end(self):
        comment = f"# {self.chance.randint(0, 999)}"
        return self.one("\n", "\n", "\n\n\n", f" {comment}\n", f"\n{comment}\n", f"\n  {comment}\n\n")

    def gap(self, found):
        if found[0] == "~" and self.chance.random() < 0.9:
            return self.one(" ", "  ")
        return self.line_end() + self.one(" ", "\t", "      ")

    def spec(self):
        return re.sub("[~¶]", self.gap, self.several(lambda: self.declaration() + self.line_end(), ""))


@pytest.mark.slow
@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_random_specs_round_trip(chance):
    spec = parsed(Author(chance).spec())
    assert spec.diagnostics == ()
    check_round_trip(spec)

import pytest

from jevc.syntax import ast
from jevc.syntax.formatter import shape
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, Span


def parsed(text):
    return parse(Source("t.jev", text))


def meaning(text):
    result = parsed(text)
    assert result.diagnostics == ()
    return shape(result.declarations)


@pytest.mark.parametrize("head", ['noul q "?"\n  yes', "let p = points\n  +1", "let f = first\n  x"])
@pytest.mark.parametrize(
    "condition",
    [
        "¶if a",
        "if¶a",
        "if a¶and b¶or c¶unless d",
        "if a and¶b or¶not¶c unless¶d",
        "if a +¶b *¶c -¶d /¶2 >=¶3",
        "if (a¶> 1¶+ 2¶)",
        "if a in¶(1,¶2) or a in 1..¶2",
        "if max(a,¶b) =¶3",
        "¶otherwise",
    ],
)
def test_an_arm_runs_on(head, condition):
    def spec(gap):
        return f"{head} {condition.replace('¶', gap)}\n  no otherwise"

    assert meaning(spec("\n ")) == meaning(spec(" # a comment\n\n# another\n\t\t")) == meaning(spec(" "))


def test_a_line_that_starts_with_a_sign_is_a_new_arm():
    (let,) = parsed("let p = points\n  +1 if a > b\n      -2 if c\n +3").declarations
    assert len(let.value.arms) == 3


def test_points_starts_a_table_only_when_it_is_alone():
    assert isinstance(meaning("let a = points + 1")[0].value, ast.Arithmetic)
    assert isinstance(meaning('let a = points\n  called "x"')[0].value, ast.Name)
    assert isinstance(meaning("let a = first\n  and b")[0].value, ast.Junction)
    assert isinstance(meaning('let a = points\n  called "x"\n  +1 if b')[0].value, ast.ValueTable)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('"a # b"', "a # b"),
        (r'"\"a\"\n\\ \d"', '"a"\n\\ \\d'),
        ('"""say "hi" \\n"""', 'say "hi" \\n'),
        ('"""\n    a  \n      b\n    """', "a\n  b"),
        ('"""\nfact a: bool\n# kept\n"""', "fact a: bool\n# kept"),
        ("'a \"b\"'", 'a "b"'),
        ("“it’s”", "it’s"),
        ("‘it’s’", "it’s"),
    ],
)
def test_strings(typed, text):
    assert meaning(f"state {typed}")[0].value.text == text


@pytest.mark.parametrize(
    ("habit", "plain"),
    [
        ("assume a && !b || c", "assume a and not b or c"),
        ("assume a == 1 or a <> 2 or a ≠ 3", "assume a = 1 or a != 2 or a != 3"),
        ("assume a ≤ −1_000 or a ≥ 2", "assume a <= -1000 or a >= 2"),
        ('noul q "?":\n  yes otherwise', 'noul q "?"\n  yes otherwise'),
        ("let p = points:\n  +1 if a", "let p = points\n  +1 if a"),
        ("assume (\n  a\n)", "assume (a)"),
        ("  fact a: bool", "fact a: bool"),
    ],
)
def test_a_habit_with_one_meaning_is_accepted(habit, plain):
    assert meaning(habit) == meaning(plain)


def test_a_quotation_keeps_its_strings_and_drops_its_comments():
    source = Source("t.jev", "a = \"x  #1\"  # why\n   or a = '#2'")
    assert source.quote(Span(0, len(source.text))) == "a = \"x  #1\" or a = '#2'"

from typing import Literal

import pytest

from jevc.dataset.check import examine
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.source import Source
from tests.cases.situations.compiled import checked

NIM = 'world "nim"\n'
ASK = '\nnoul winning "Can you win?"\n'


def mistakes(text):
    with pytest.raises(SpecError) as caught:
        checked(text)
    return [(each, text[each.span.start : each.span.end]) for each in caught.value.diagnostics]


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ('world "nimm"' + ASK, '"nimm"', 'did you mean "nim"?'),
        ('world "os:system"' + ASK, '"os:system"', "there is no world"),
        ('dataset "bfl"' + ASK, '"bfl"', 'did you mean "bfcl"?'),
        ('dataset "bfcl"' + ASK, 'dataset "bfcl"', "revision"),
        ('world "nim" with tsk = "move"' + ASK, "tsk", "did you mean `task`?"),
        ('world "nim" with dice = 3' + ASK, "dice", "has no setting"),
        ('world "nim" with task = "mov"' + ASK, '"mov"', 'should be "winning" or "move"'),
        ('world "nim" with task = move' + ASK, "move", 'write "move"'),
        ('world "nim" with task = "move", task = "move"' + ASK, "task", "set twice"),
        (NIM + 'world "maze"' + ASK, 'world "maze"', "one world or dataset"),
        (NIM, 'world "nim"', "no question"),
        (NIM + "fact x: bool" + ASK, "fact", "the world gives the facts"),
        (NIM + "param x: int 1..2" + ASK, "param", "has no `param`"),
        (NIM + "let x = 1" + ASK, "let", "has no `let`"),
        (NIM + "assume x" + ASK, "assume", "has no `assume`"),
        (NIM + "expect x" + ASK, "expect", "has no `expect`"),
        (NIM + "missing 5" + ASK, "missing", "has no `missing`"),
        (NIM + ASK + ASK, "winning", "declared twice"),
        (NIM + ASK + "  yes if x > 1", "x > 1", "no condition"),
        (NIM + ASK + "  yes", "yes", "a noul has no lines"),
        (NIM + ASK + "  unstated", "unstated", "no rule"),
        (NIM + 'noul winning " "', '" "', "empty"),
        (NIM + 'choice c "?"\n  a "A"', "choice c", "at least two"),
        (NIM + 'choice c "?"\n  a "A"\n  b', "b", "no description"),
        (NIM + 'choice c "?"\n  a "A"\n  a "B"', "a", "given twice"),
        (NIM + 'choice c "?"\n  each "A"\n  each "B"', "each", "given twice"),
        (NIM + 'score s "?"', "score s", "levels"),
        (NIM + 'score s "?"\n  levels "a", "a"', '"a"', "listed twice"),
    ],
)
def test_a_mistake_is_marked_and_explained(text, marked, words):
    ((diagnostic, place),) = mistakes(text)
    assert place == marked
    assert words in f"{diagnostic.message} {diagnostic.hint}"


def test_every_mistake_is_shown_at_once():
    assert len(mistakes('world "nimm"\nitems 0\nfact x: bool\nnoul a "{{"\nchoice\n')) == 5


def test_a_template_with_bad_syntax_is_marked_on_its_line():
    text = NIM + 'state """\n    Fine.\n\n    {% fro heap in heaps %}\n    """' + ASK
    ((_, place),) = mistakes(text)
    assert place == "{% fro heap in heaps %}"


def test_settings_are_checked_against_the_annotations(world):
    def draw(
        dice, *, size: int, tilt: float = 0, mode: Literal["a"] = "a", wrap: bool = False, free=None
    ): ...

    world(draw)
    spec = checked('world "toy" with size = -3, tilt = 0.5, wrap = true, free = "x"' + ASK)
    assert spec.origin.settings == {"size": -3, "tilt": 0.5, "wrap": True, "free": "x"}
    assert checked('world "toy" with size = 1, tilt = 2' + ASK).origin.settings["tilt"] == 2
    assert "needs the setting `size`" in mistakes('world "toy"' + ASK)[0][0].message
    for wrong in ('"3"', "3.5", "true"):
        assert "should be a valid integer" in mistakes(f'world "toy" with size = {wrong}' + ASK)[0][0].message


@pytest.mark.parametrize(
    ("text", "names_an_origin"),
    [(NIM, True), ("world nim", True), ('dataset "x"', True), ("fact world: bool", False)],
)
def test_a_spec_is_checked_as_one_of_situations_even_if_its_origin_is_misspelt(text, names_an_origin):
    found = examine(Source("test.jev", text + "\nfact n: bool\n"))
    assert any("has no `fact`" in mistake.message for mistake in found.diagnostics) == names_an_origin

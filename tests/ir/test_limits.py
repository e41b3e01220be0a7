"""Each limit is enforced, and real use lies within them."""

import pytest

from jevc import limits
from jevc.dataset.check import examine
from jevc.errors import JevcError
from jevc.ir.resolve import resolve
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, read_source
from jevc.text.templates import UserTemplate
from tests.ir.authoring import asking, errors_of, gold, rows_of

pytestmark = pytest.mark.slow

X = "fact x: int 0..99\n"
SOUND = X + asking("x > 5")


def several(pattern, count, joint=""):
    return joint.join(pattern.format(n=n, next=n + 1) for n in range(count))


def chain(step, length):
    return f"{X}let a0 = x\n" + several(f"let a{{next}} = {step}\n", length) + asking(f"a{length} > 5")


def static_errors(text):
    found = resolve(parse(Source("t.jev", text)), UserTemplate).diagnostics
    return [diagnostic.message for diagnostic in found if diagnostic.severity == "error"]


# Limit -> a spec that uses so much of it.
COUNTED = {
    "DECLARATIONS": lambda n: SOUND + "assume true\n" * (n - 2),
    "VARIABLES": lambda n: f"{SOUND}fact {several('f{n}', n - 1, ', ')}: bool",
    "QUESTIONS": lambda n: X + several('noul q{n} "?"\n  yes otherwise\n', n),
    "ARMS": lambda n: f"{SOUND}let p = points\n" + "  1\n" * n,
    "VALUES": lambda n: f"{SOUND}fact v: one of " + several('"{n}"', n, ", "),
    "CONDITIONS": lambda n: "fact b: bool" + asking(" or ".join("b" * n)),
    "NESTING": lambda n: X + asking("(" * (n - 1) + "true" + ")" * (n - 1)),
    "NUMBER_DIGITS": lambda n: X + asking(f"x > 0.{'1' * (n - 1)}"),
    "RANGE_SIZE": lambda n: f"{SOUND}fact y: int 1..{n}",
    "CODE_DIGITS": lambda n: f'{SOUND}fact c: code "{"#" * n}"',
    "ITEMS": lambda n: f"{SOUND}items {n}",
    "MISSING_PAIRS": lambda n: f"{SOUND}missing {n}",
}


@pytest.mark.parametrize("name", COUNTED)
def test_a_limit_is_reached_and_not_passed(name):
    most = getattr(limits, name)
    assert static_errors(COUNTED[name](most)) == []
    (message,) = static_errors(COUNTED[name](most + 1))
    assert f"{most:,}" in message


EXCESSES = {
    "parentheses": (X + asking("(" * 3000 + "x > 5" + ")" * 3000), "nests more than 300"),
    "tokens": (X + asking("(" * limits.TOKENS), "at most 40,000 words"),
    "a long sum": (X + asking("x + " * 2000 + "x > 5"), "nested more than"),
    "a chain of lets": (chain("a{n} + 1", 700), "nested more than"),
    "the same, upwards": ("\n".join(reversed(chain("a{n}", 700).split("\n")[:-4])), "nested more than"),
    "doubling lets": (chain("a{n} + a{n}", 60), "more than 20,000 parts"),
    "doubling terms": (chain('a{n} + a{n} called "n{n}"', 60), "more than 500,000 parts"),
    "long wording": (f'fact b: bool says "{"b" * 50_000}"' + asking(" or ".join("b" * 30)), "20,000 parts"),
    "squaring lets": (chain("a{n} * a{n}", 12), "more than 200 digits"),
    "a pick": (f"{SOUND}param p: pick {several('{n}', 1001, ', ')}", "at most 1,000 options"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_one_error(name):
    text, message = EXCESSES[name]
    (error,) = errors_of(text)
    assert message in error.message


@pytest.mark.parametrize(
    "text", ["?\n" * 5000, X + asking(several("g{n}", 3000, " or "))], ids=["syntax", "names"]
)
def test_a_flood_of_errors_is_cut_short(text):
    assert len(errors_of(text)) == limits.DIAGNOSTICS


def test_a_huge_file_is_not_read(tmp_path):
    (tmp_path / "a.jev").write_text("#" * (limits.SPEC_BYTES + 1))
    with pytest.raises(JevcError, match="larger than a spec may be"):
        read_source(tmp_path / "a.jev")


@pytest.mark.parametrize(("name", "value"), [("SOLVER_STEPS", 20_000), ("SOLVER_SECONDS", 0)])
def test_a_proof_that_is_too_hard_is_an_error(monkeypatch, name, value):
    monkeypatch.setattr(limits, name, value)
    text = "fact a, b, c: int 1..1000000000" + asking("a > 5")
    (error,) = errors_of(text + "expect a * a * a + b * b * b != c * c * c")
    assert (error.message, error.span.start) == ("the solver gave up on this", len(text))


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}", "100,000 turns"),
        ("{{ 'a' * 10000000 }}", "1,000,000 characters"),
    ],
)
def test_a_template_that_does_too_much_is_refused_at_its_line(template, message):
    (error,) = examine(Source("t.jev", f'state "{{{{ x }}}}{template}"\n{SOUND}')).diagnostics
    assert message in error.message
    assert error.span.start == 0


def test_a_table_of_200_arms_that_all_read_a_score_is_within_the_limits():
    facts = f"fact {several('f{n}', 30, ', ')}: int 0..100\n"
    risk = "let risk = points\n" + several("  +{next} if f{n} > 50\n", 30)
    arms = several("  {n} if risk < {next} and f0 + f1 > f2 and f3 in 10..90\n", 200)
    assert static_errors(f'{facts}{risk}score s "?"\n{arms}  200 otherwise') == []


def test_a_sum_of_100_facts_is_proved():
    facts = f"fact {several('f{n}', 100, ', ')}: int 0..100"
    assert (
        errors_of(facts + asking(several("f{n}", 100, " + ") + " > 9950") + "expect not ok if f7 <= 50") == []
    )


def test_a_range_to_ten_to_the_18th_compiles():
    rows = rows_of(f'state "{{{{ x }}}}"\nfact x: int 0..{10**18}' + asking(f"x > {10**17}"), items=40)
    answers = {int(row["state"]): gold(row, "ok") for row in rows}
    assert (answers[10**17], answers[10**17 + 1]) == ("false", "true")

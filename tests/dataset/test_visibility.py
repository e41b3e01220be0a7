"""A template must not print two records alike if their answers differ."""

import pytest

from jevc.dataset import pipeline
from jevc.dataset.spec import checked, policy_of
from jevc.dataset.visibility import hiding
from jevc.errors import JevcError
from jevc.syntax.source import Source
from tests.compiling import compiled

BALANCE = "fact balance: int -100000..100000"
N = "fact n: int 0..999999999"
DATES = "fact bought, back: date 2024-01-01..2026-12-31\nassume back >= bought"
PAIR = "fact a, b: int 0..999999"
PRICE = "fact price: decimal 0.00..9999.99"
TIER = 'fact tier: one of "basic", "silver", "gold"'


def spec(facts, state, rule, question="Is it so?"):
    state = f"state '{state}'" if state else ""
    return f'{state}\n{facts}\nnoul q "{question}"\n    yes if {rule}\n    no otherwise\n'


def found(text, **fixed):
    return hiding(policy_of(checked(Source("policy.jev", text)), "a test"), fixed)


@pytest.mark.parametrize(
    ("facts", "state", "rule"),
    [
        (DATES, '{{ bought.strftime("%d %B") }} to {{ back.strftime("%d %B") }}', "back - bought <= 30"),
        (N, "{{ n % 10000 }}", "n > 123456789"),
        (PAIR, "{{a}}{{b}}", "a > 500"),
        (PRICE, "{{ price|round }}", "price > 100"),
        (f"{BALANCE}\n{N}", "{{ n }}{% if n != 4242 %} {{ balance }}{% endif %}", "balance < -500"),
    ],
)
def test_a_template_that_hides_what_the_rule_needs_is_an_error(facts, state, rule):
    with pytest.raises(JevcError, match="the text reads the same whether"):
        compiled(spec(facts, state, rule))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("facts", "state", "rule"),
    [
        (BALANCE, "The balance is ${{ balance|abs }}.", "balance < -500"),
        (BALANCE, '{{ balance|string|replace("-", "") }}', "balance < -500"),
        (BALANCE, "{{ (balance - 20)|abs }} off", "balance < -500"),
        (BALANCE, "{{ [balance, -400]|max }}", "balance < -500"),
        (BALANCE, "{{ 0 if balance == -7777 else balance }}", "balance < -500"),
        (
            f"{BALANCE}\n{TIER}",
            '{{ tier }} {{ balance|abs if tier == "gold" else balance }}',
            "balance < -500",
        ),
        (DATES, '{{ bought }} to {{ back.strftime("%B %Y") }}', "back - bought <= 30"),
        (DATES, '{{ bought }} to {{ back.strftime("day %d of %Y") }}', "back - bought <= 30"),
        (N, "{{ n % 86413 }}", "n = 5"),
        (N, "ends in {{ (n|string)[-6:] }}", "n > 123456789"),
        ("fact m: int 0..1439", "{{ m // 60 % 12 }}:{{ m % 60 }}", "m = 480"),
        (f"{PAIR}\nassume a + b = 9000", "{{ a // 100 }}, {{ b // 100 }}", "a > 5050"),
        (PAIR, "{{a}}{{b}}", "a > b"),
        (PAIR, "{{ a ~ b }}", "b > 70000"),
        (PAIR, "{{ a + b }}", "a > 2 * b"),
        (PAIR, "{{ a - b }}", "a + b > 1000"),
        (PAIR, '{{ [a, b]|sort|join(" and ") }}', "a > b"),
        (PRICE, '{{ "%.1f"|format(price) }}', "price >= 49.99"),
        ("fact a, b: bool", "{{ a != b }}", "a and b"),
        ('fact t: one of "cat", "dog", "cow"', "It starts with {{ t[0] }}.", 't = "cow"'),
        ('fact s: one of "a", "a b"\nfact t: one of "b c", "c"', "{{ s }} {{ t }}", 's = "a"'),
        (BALANCE, "{% set balance = balance|abs %}It is {{ balance }}.", "balance < -500"),
        ("fact a, b: int 0..999", "{{ a }}0{{ b }}", "a > 50"),
        ('fact s: one of "a", "ab"\nfact t: one of "bc", "c"', "{{ s }}{{ t }}", 's = "a"'),
        ("fact c: bool\nfact n: int -99..99 when c", "{{ c }} {{ n|abs if c else 0 }}", "c and n < -50"),
    ],
)
def test_other_ways_to_hide_it_are_found(facts, state, rule):
    assert "the text reads the same whether" in found(spec(facts, state, rule)).message


@pytest.mark.parametrize(
    ("facts", "state", "rule"),
    [
        (BALANCE, '${{ balance|abs }} {{ "owed" if balance < 0 else "held" }}', "balance < -500"),
        (BALANCE, "{{ balance|abs }}", "abs(balance) > 500"),
        (f"{BALANCE}\nassume balance <= 0", "You owe ${{ balance|abs }}.", "balance < -500"),
        (DATES, "{{ (back - bought).days }} days later", "back - bought <= 30"),
        (
            DATES.replace("2024", "2026"),
            '{{ bought.strftime("%d %B") }} to {{ back.strftime("%d %B") }}',
            "back - bought <= 30",
        ),
        (N, "about {{ n // 1000 }} thousand", "n >= 5000"),
        (PAIR, "{{ a + b }}", "a + b > 1000"),
        ("fact a, b: int 10..99", "{{a}}{{b}}", "a > b"),
        (f"{PRICE}\n{N}", "{{ price }}, card ending in {{ n % 10000 }}", "price > 100"),
        (N, "{{ n }} {{ 1 / n }}", "n > 5"),
    ],
)
def test_a_template_that_loses_only_what_cannot_matter_passes(facts, state, rule):
    assert found(spec(facts, state, rule)) is None


def test_the_error_shows_both_records_and_their_answers():
    error = found(spec("fact a, b: int 1..12", "{{a}}{{b}}", "a = 11 and b = 1"))
    assert "`a` is 11 and `b` is 1" in error.message
    assert "`a` is 1 and `b` is 11" in error.message
    assert error.notes[0] == "both read: 111"


def test_a_question_may_hide_a_fact_or_a_param_too():
    assert found(spec(f"{BALANCE}\n{TIER}", "{{ tier }}", "balance < -500", "Is {{ balance|abs }} low?"))
    stated = spec(f"{BALANCE}\nparam limit: int -900..900", "", "balance < limit", "Below {{ limit|abs }}?")
    assert found(stated) is None
    assert "`limit`" in found(stated.replace("    yes", "    unstated\n    yes")).message


def test_each_question_must_be_fair_alone():
    text = spec(f"{BALANCE}\n{TIER}", "{{ tier }}", "balance < -500", "Is {{ balance|abs }} low?")
    assert found(text + 'noul other "Is {{ balance }} high?"\n    yes if balance > 9\n    no otherwise\n')


@pytest.fixture
def unfair(tmp_path):
    path = tmp_path / "unfair.jev"
    path.write_text("items 20\n" + spec(BALANCE, "The balance is ${{ balance|abs }}.", "balance < -500"))
    return path


def test_check_and_every_way_to_make_items_refuse_it(jevc, unfair, tmp_path):
    records, old, out = tmp_path / "records.csv", tmp_path / "old.jev", tmp_path / "out.jsonl"
    records.write_text("balance\n-600\n")
    old.write_text(unfair.read_text().replace("-500", "-400"))
    for command in (
        ("check", unfair),
        ("compile", unfair, "-o", out),
        ("compile", unfair, "--records", records, "-o", out),
        ("diff", old, unfair, "-o", out),
    ):
        run = jevc(*command)
        assert (run.status, out.exists()) == (1, False)
        assert "the text reads the same whether `balance` is" in run.err
    assert jevc("decide", unfair, records).status == 0  # it prints no template


def test_verify_finds_it_in_rows_that_were_made_without_the_search(jevc, unfair, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "refuse_hiding", lambda *_: None)
    assert jevc("compile", unfair, "-o", tmp_path / "old.jsonl").status == 0
    run = jevc("verify", tmp_path / "old.jsonl")
    assert run.status == 1
    assert "its spec is unfair: the text reads the same whether `balance` is" in run.out
    assert jevc("show", tmp_path / "old.jsonl").status == 0


def test_a_param_that_is_set_can_make_a_template_fair(jevc, tmp_path):
    path, out = tmp_path / "tens.jev", tmp_path / "tens.jsonl"
    path.write_text(
        "items 20\n" + spec("fact n: int 0..999\nparam low: int 100..900", "{{ n // 10 }} tens", "n >= low")
    )
    assert jevc("compile", path, "-o", out).status == 1
    assert jevc("compile", path, "--set", "low=500", "-o", out).status == 0
    assert jevc("verify", out).status == 0

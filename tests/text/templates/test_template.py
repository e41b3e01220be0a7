import pickle
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import pytest

from jevc import limits
from jevc.text.templates import TemplateFault, UserTemplate, Worded


@dataclass(frozen=True)
class Move:
    direction: str

    def play(self):
        return "played"


VALUES = {
    "age": 21,
    "gpa": Decimal("3.10"),
    "tiny": Decimal("1E-9"),
    "yes": True,
    "day": date(2026, 3, 4),
    "action": Worded("spend", "spending money"),
    "amount": None,
    "board": [["a", "b"], ["c", "d"]],
    "scores": {"b": 2, "a": 0.1},
    "move": Move("up"),
}


def render(text):
    return UserTemplate(text).render(VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ age }} {{ gpa }} {{ tiny }} {{ yes }} {{ day }}", "21 3.10 0.000000001 true 2026-03-04"),
        ("{{ yes ~ ' ' ~ tiny ~ ' ' ~ action }}", "true 0.000000001 spending money"),
        ("{{ [yes, tiny, action] | join('/') }}", "true/0.000000001/spending money"),
        ("{{ '{} {:>12} {}'.format(yes, tiny, action) }}", "true  0.000000001 spending money"),
        ("{{ '%s|%-5s|%s' % (yes, age, action) }}", "true|21   |spending money"),
        ("{% if action == 'spend' and action in ['spend'] %}{{ action }}{% endif %}", "spending money"),
        ("{{ action | capitalize }}, {{ action.upper() }}", "Spending money, SPENDING MONEY"),
        ("{{ 'for ' + action }}", "for spending money"),
        ("{{ not amount }} {{ amount is none }} {{ amount is defined }}", "true true false"),
        ("{{ amount == 3 }} {{ amount == none }} {{ amount | default('n/a') }}", "false true n/a"),
        ("{{ gpa >= 3.1 }} {{ 0.1 + 0.2 }} {{ gpa * 1.5 }}", "true 0.3 4.650"),
        ("{{ 10 / 4 }} {{ 1 / 3 }} {{ -7 // 2 }} {{ -7 % 3 }}", "2.5 0.3333333333333333 -4 2"),
        ("{{ 2 ** 10 }} {{ 9 ** 0.5 == 3 }} {{ 2 ** -1 }}", "1024 true 0.5"),
        ("{{ 2.5 | round }} {{ 2.675 | round(2) }} {{ '%.2f' % 2.675 }}", "3 2.68 2.68"),
        ("{{ '%05d %+.1f %07.2f 5%%' | format(age, gpa, gpa) }}", "00021 +3.1 0003.10 5%"),
        ("{{ '{:,.2f}'.format(12345678901234567891) }}", "12,345,678,901,234,567,891.00"),
        ("{{ day.strftime('%-d %B %Y') }}, {{ '{:%a}'.format(day) }}", "4 March 2026, Wed"),
        ("{{ day.year }} {{ (day - day).days }}", "2026 0"),
        ("{% for row in board %}\n{{ loop.index }} {{ row | join(' ') }}\n{% endfor %}", "1 a b\n2 c d\n"),
        ("{% for k, v in scores.items() if v > 0.1 %}{{ k }}={{ v }}{% endfor %}", "b=2"),
        ("{{ scores | dictsort | map('first') | list }}", '["a", "b"]'),
        ("{{ scores | tojson(indent=1) }}", '{\n "b": 2,\n "a": 0.1\n}'),
        ("{{ scores.values() | sum }} {{ scores.get('z', 0) }}", "2.1 0"),
        ("{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}{{ twice(age) }}", "2121"),
        ("{% macro box() %}[{{ caller() }}]{% endmacro %}{% call box() %}x{% endcall %}", "[x]"),
        (
            "{% set n = namespace(t=0) %}{% for i in range(4) %}{% set n.t = n.t + i %}{% endfor %}{{ n.t }}",
            "6",
        ),
        ("{% set x | upper %}a{% endset %}{{ x }}{% filter upper %}b{{ yes }}{% endfilter %}", "ABTRUE"),
        ("{{ move.direction }} {{ [move] | map(attribute='direction') | join }}", "up up"),
        ("{{ range(6) | select('odd') | batch(2) | list }}", "[[1, 3], [5]]"),
        ("{{ 'x' if not yes }}{{ 'a b c' | wordwrap(3) | indent(2) }}", "a b\n  c"),
        ("{{ '<' }}{{ '<' | e }}{{ 'ab'[::-1] }}", "<&lt;ba"),
        ("{% for x in board recursive %}{{ x if x is string else loop(x) }}{% endfor %}", "abcd"),
    ],
)
def test_renders(text, expected):
    assert render(text) == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{{ a }} {{ b.c[d] }}", "a b d"),
        ("{% for x in xs %}{{ x }}{{ loop.index }}{% endfor %}{{ y }}", "xs y"),
        ("{% for x in xs %}{% endfor %}{{ x }}", "xs x"),
        ("{% if a %}{% set b = 1 %}{% else %}{% set b = 2 %}{% endif %}{{ b }}", "a"),
        ("{% set a = a + 1 %}{{ a }}", "a"),
        ("{% macro m(x, y=z) %}{{ x }}{{ w }}{% endmacro %}{{ m(1) }}", "z w"),
        ("{{ range(n) }}", "n"),
        ("{{ range }}", "range"),
    ],
)
def test_names(text, names):
    assert UserTemplate(text).names == set(names.split())


def test_pieces():
    assert UserTemplate("Is {{ a }}{{ b }} {# no #}near?").pieces == (
        ("Is ", "a"),
        ("", "b"),
        (" near?", None),
    )
    assert UserTemplate("{{ a }}").pieces == (("", "a"),)
    assert UserTemplate("").pieces == (("", None),)
    assert UserTemplate("{{ a | upper }}").pieces is None
    assert UserTemplate("{% if a %}b{% endif %}").pieces is None


def test_pickles():
    template, values = pickle.loads(pickle.dumps((UserTemplate("{{ action if action == 'spend' }}"), VALUES)))
    assert template.render(values) == "spending money"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{% include 'card.md.jinja' %}", "cannot use {% include %}"),
        ("{% import 'a' as a %}", "cannot use {% import %}"),
        ("{% from 'a' import b %}", "cannot use {% import %}"),
        ("{% extends 'a' %}", "cannot use {% extends %}"),
        ("{{ self }}", '"self"'),
        ("{{ [1, 2] | random }}", 'no filter named "random"'),
        ("{% if false %}{{ a | uper }}{% endif %}", 'did you mean "upper"'),
        ("a\n{{ a ", "line 2 of the template"),
        ("{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}", "nests too deeply"),
        ("{% for a in b %}" * 30 + "{% endfor %}" * 30, "nests too deeply"),
        ("{{ " + "9" * 300 + " }}", "digits"),
        ("{{ a }}" * 20_000, "more than 10,000 names"),
        ("x" * (limits.SPEC_BYTES + 1), "longer than"),
    ],
    ids=lambda text: text[:30],
)
def test_refused_when_compiled(text, cause):
    with pytest.raises(TemplateFault) as fault:
        UserTemplate(text)
    assert cause in str(fault.value)


TURNS, LENGTH, WORK = "100,000 turns", "1,000,000 characters", "too much work"
DOUBLING = "{%% set n = namespace(x=%s) %%}{%% for i in range(99) %%}{%% set n.x = %s %%}{%% endfor %%}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ amount }}", "amount is not in every record"),
        ("{{ 'a' ~ amount }}", "amount is not in every record"),
        ("{{ '{}'.format(amount) }}", "amount is not in every record"),
        ("{{ amount > 3 }}", "amount is not in every record"),
        ("{{ nobody }}", "'nobody' is undefined"),
        ("{{ 1 / 0 }}", "divides by zero"),
        ("{{ age + 'a' }}", "the template failed"),
        ("{{ '{:c}'.format(55296) }}", "not valid Unicode"),
        # Code, and what differs from run to run.
        ("{{ age.__class__ }}", "no attribute"),
        ("{{ '{0.__class__}'.format(age) }}", "no attribute"),
        ("{{ move.play() }}", "no attribute"),
        ("{{ board.append(1) }}", "no attribute"),
        ("{{ day.today() }}", "no attribute"),
        ("{{ lipsum() }}", "undefined"),
        ("{{ day.strftime('%s') }}", "not a date format"),
        ("{{ action.upper }}", "prints a function"),
        ("{{ [cycler(1)] | string }}", "has no text"),
        ("{{ '%r' % move }}", "not a format"),
        ("{{ '{!r}'.format(move) }}", "not a format"),
        ("{{ scores.keys() - ['a'] }}", "the template failed"),
        ("{{ [-9] | map('<turn>') | list }}", "no filter"),
        # Time and memory.
        ("{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}", TURNS),
        ("{% for a in range(999) %}{% for b in range(999) if false %}{% endfor %}{% endfor %}", TURNS),
        ("{{ range(10 ** 30) }}", TURNS),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "nests too deeply"),
        ("{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(40) }}", TURNS),
        ("{{ 'a' * 10 ** 9 }}", LENGTH),
        ("{{ [0] * 10 ** 9 }}", LENGTH),
        ("{{ 9 ** (9 ** 9) }}", "digits"),
        ("{{ 9 ** 9 ** 9 ** 9 }}", "digits"),
        ("{{ 1 | round(10 ** 9) }}", "digits"),
        ("{{ '%999999999s' % 1 }}", LENGTH),
        ("{{ '%.999999999d' % 1 }}", LENGTH),
        ("{{ '%999999999d' is odd }}", "needs a number"),
        ("{{ '{:{}}'.format(1, 10 ** 9) }}", LENGTH),
        ("{{ 'a' | center(10 ** 9) }}", LENGTH),
        ("{{ 'a'.zfill(10 ** 9) }}", LENGTH),
        ("{{ 'a' | indent(10 ** 9) }}", LENGTH),
        ("{{ [1] | tojson(10 ** 9) }}", LENGTH),
        ("{{ [1] | batch(10 ** 9, 0) | list }}", TURNS),
        ("{{ [1] | slice(10 ** 9) | list }}", TURNS),
        ("{{ ('a' * 9999).replace('a', 'b' * 9999) }}", LENGTH),
        ("{{ range(999) | join('a' * 9999) }}", LENGTH),
        ("{{ ('a' * 999999) | wordwrap(1) }}", WORK),
        ("{{ (['a'] * 999) | map('center', 999999) | list }}", WORK),
        (DOUBLING % ("'a'", "n.x ~ n.x"), LENGTH),
        (DOUBLING % ("'a'", "n.x + n.x"), LENGTH),
        (DOUBLING % ("'a'", "[n.x, n.x]"), LENGTH),
        (DOUBLING % ("'a'", "dict(a=n.x, b=n.x)"), LENGTH),
        ("{% set a = [0] * 9999 %}{% for i in range(9999) %}{{ a * 0 }}{% endfor %}", WORK),
        (DOUBLING % ("9", "n.x * n.x"), "digits"),
        (DOUBLING % ("9.5", "n.x * n.x"), "digits"),
        ("{% set x %}{% for i in range(9999) %}" + "a" * 9999 + "{% endfor %}{% endset %}", WORK),
        ("{% for i in range(999) %}" + "a" * 1002 + "{% endfor %}", LENGTH),
        ("{% set a = 'a' * 999999 %}{% for i in range(9999) %}{{ 'b' in a }}{% endfor %}", WORK),
    ],
    ids=lambda text: text[:60],
)
def test_refused_when_rendered(text, cause):
    template = UserTemplate(text)
    with pytest.raises(TemplateFault) as fault:
        template.render(VALUES)
    assert cause in str(fault.value)
    assert "\n" not in str(fault.value)


def test_the_limits_can_be_reached_by_every_rendering():
    template = UserTemplate("{% for i in range(n) %}0123456789{% endfor %}")
    for _ in range(2):
        assert len(template.render({"n": limits.TEMPLATE_STEPS})) == limits.TEMPLATE_OUTPUT

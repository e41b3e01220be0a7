"""A misreading as a plain sentence."""

import textwrap
from functools import lru_cache

from jevc.ir.in_lists import near_misses
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import (
    LINES,
    Aggregate,
    Apply,
    Compare,
    Junction,
    Lookup,
    Member,
    Node,
    Place,
    Points,
    Read,
    Table,
)
from jevc.ir.policy import EVERYWHERE, Misreading, Policy
from jevc.ir.traversal import children
from jevc.syntax.source import Source, Span
from jevc.text.plan.planner import Planner
from jevc.text.plan.tree import Verbatim
from jevc.text.realiser.names import Names
from jevc.text.realiser.sentences import Realiser
from jevc.text.stand_ins import StandIns
from jevc.text.style import Style

_LONGEST_QUOTATION = 200


def sentence(policy: Policy, misreading: Misreading) -> str:
    return _glossed(policy, misreading, StandIns.of(policy))


def described(policy: Policy, misreading: Misreading, span: Span) -> tuple[str, str | None]:
    """Its sentence, and the line of the spec on which the span starts, if that names a param."""
    source, text = StandIns.of(policy), policy.source.text
    words = _glossed(policy, misreading, source)
    line = Span(text.rfind("\n", 0, span.start) + 1, (text + "\n").index("\n", span.start))
    code = source.quote(line)
    return words, None if code == policy.source.quote(line) else code


def _glossed(policy: Policy, misreading: Misreading, source: StandIns) -> str:
    words = _sentence(policy, misreading, source)
    return " ".join([words, *source.glosses()])


def _sentence(policy: Policy, misreading: Misreading, source: Source) -> str:
    node = policy.clauses[misreading.clause]
    slip, place = misreading.kind, misreading.place
    planner, realiser = (
        Planner(policy, None, keeps_exceptions=True),
        Realiser(source, Names(None), Style(0), None),
    )

    def quoted(part: Node) -> str:
        words = realiser.phrase(plan := planner.clause(part)).text
        is_code = isinstance(plan, Verbatim) and plan.holds and len(words) <= _LONGEST_QUOTATION
        return words if is_code else f'"{_short(words)}"'

    match slip, node:
        case _, Apply():
            (words,) = (mutator.sentence for mutator in node.operator.mutators if mutator.kind == slip)
            part = node.operands[place]
            named = quoted(part) if part.kind is Kind.BOOL else f"`{_short(source.quote(part.span))}`"
            return words.format(part=named, whole=_short(source.quote(node.span)))
        case "value_added", _:
            value = near_misses(node)[place][0]
            return f"It takes the list in `{_short(source.quote(node.span))}` to hold {value} too."
        case "value_ignored", Member():
            return f"It overlooks {spell(node.values[place])} in `{_short(source.quote(node.span))}`."
        case _, Lookup():
            table = f"the `{_short(source.quote(node.span))}` on line {source.line(node.span.start)}"
            return f"In {table}, {_in_table(node, misreading, source)}."
        case "end_included" | "end_excluded", Compare():
            subject, _, limit = planner.oriented(node)
            end = _short(realiser.phrase(planner.noun(limit, planner.unit(subject))).text)
            return f"It takes {quoted(node)} to {'include' if slip == 'end_included' else 'leave out'} {end}."
        case "reversed", _:
            return f"It reads {quoted(node)} the other way round."
        case "unless_ignored", _:
            return f"It ignores the `unless`: the exception {quoted(children(node)[place])}."
        case "condition_ignored", _:
            whole = _short(source.quote(node.span))
            return f"It ignores the condition {quoted(children(node)[place])} in `{whole}`."
        case "and_or_swapped", Junction():
            other = "or" if node.operator == "and" else "and"
            return f"It reads `{node.operator}` as `{other}` in `{_short(source.quote(node.span))}`."
        case "arms_swapped", Table():
            first, second = (source.line(arm.span.start) for arm in node.arms[place : place + 2])
            return f"It tries the rule on line {second} before the rule on line {first}."
        case "arm_skipped" | "points_skipped", Table() | Points():
            what = "rule" if slip == "arm_skipped" else "points line"
            return f"It skips the {what} `{_short(source.quote(node.arms[place].span))}`."
        case "last_ignored", Read():
            where = "" if place == EVERYWHERE else f" on line {source.line(node.span.start)}"
            return f"It ignores the last element of `{node.variable.name}`{where}."
        case "order_ignored", Place():
            typed = _short(source.quote(node.span))
            return f"It numbers `{node.element.list.name}` as they are listed, and ignores `{typed}`."
        case "filter_ignored", Aggregate():
            return f"It ignores the filter {quoted(node.filters[0])} in `{_short(source.quote(node.span))}`."
        case _, Aggregate(reduction=reduction):
            whole = _short(source.quote(node.span))
            return f"It reads `{reduction.name}` as `{reduction.mistaken_for}` in `{whole}`."
    raise ValueError(f"no sentence for {slip}")


def _in_table(table: Lookup, misreading: Misreading, source: Source) -> str:
    def line(axis: int, place: int) -> str:
        return f"the {LINES[axis]} `{_short(source.quote(table.axes[axis].headings[place].span))}`"

    if misreading.kind in ("end_included", "end_excluded"):
        axis, place, test = table.tests[misreading.place]
        verb = "include" if misreading.kind == "end_included" else "leave out"
        return f"it takes {line(axis, place)} to {verb} {_short(source.quote(children(test)[1].span))}"
    axis, (place, is_next) = misreading.kind == "neighbouring_column", divmod(misreading.place, 2)
    return f"it reads {line(axis, place + 1 if is_next else place - 1)} in place of {line(axis, place)}"


@lru_cache(16)
def _short(text: str) -> str:
    is_long = len(text) > _LONGEST_QUOTATION
    return textwrap.shorten(text, _LONGEST_QUOTATION, placeholder=" ...") if is_long else text

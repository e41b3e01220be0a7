"""Solves each item from its text. Only the meaning of a goal's phrases is looked up in the sites' table."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import get_args

import pytest

from jevc.cases.worlds.browser.errand import Domain
from jevc.cases.worlds.browser.sites import sites
from tests.cases.situations.compiled import bundled
from tests.cases.worlds.reading import COUNTS

pytestmark = pytest.mark.slow

SPEC = "browser/browser.jev"


@dataclass
class Element:
    id: str
    tag: str
    markup: str
    name: str
    heading: str
    value: str | None
    options: list[str]


@pytest.fixture
def items():
    return bundled(SPEC, COUNTS[SPEC])


def page_of(item):
    elements, heading = [], ""
    for number, markup in re.findall(r"^\[(\d+)\] (.*)$", item.state, re.MULTILINE):
        tag, attributes, inside = re.fullmatch(r"<(\w+)([^>]*)>(.*?)(?:</\1>)?", markup).groups()
        attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', attributes))
        name = attributes.get("aria-label", "" if tag == "select" else inside)
        heading = name if tag == "h2" else heading
        if elements and elements[-1].tag == "span":
            name = f"{name} {elements[-1].name}".strip()
        options = re.findall("<option>(.*?)</option>", inside)
        elements.append(Element(f"e{number}", tag, markup, name, heading, attributes.get("value"), options))
    return elements


def goal_of(item):
    """The parts that the page shows as done, and the others."""
    done = [part for part in parts_of(item) if is_done(*fitting(item, part))]
    return done, [part for part in parts_of(item) if part not in done]


def parts_of(item):
    return re.findall(r"^\d\. (.*)\.$", item.state, re.MULTILINE)


def history_of(item):
    return re.findall(r"^- ((?:Clicked|Typed|Selected) .*)$", item.state, re.MULTILINE)


def is_done(elements, value):
    (element,) = elements
    return element.value == value if value else bool(re.search("checked=|aria-pressed=", element.markup))


def fitting(item, part):
    """The elements that fit a part of the goal, and the value that it names."""
    usable = [element for element in page_of(item) if element.tag not in ("span", "h2")]
    if found := re.fullmatch(r'Get "(.+)"(?: \((.+)\))?', part):
        wanted = ", ".join(filter(None, found.groups()))
        return [element for element in usable if f" {wanted}, $" in element.name], None
    if found := re.fullmatch(
        r'Get the .+ with the (lowest|highest) price(?: among those marked "(.+)")?', part
    ):
        priced = [e for e in usable if "$" in e.name and (not found[2] or f", {found[2]}," in e.name)]
        prices = [float(element.name.split("$")[1]) for element in priced]
        best = min(prices) if found[1] == "lowest" else max(prices)
        assert len(priced) > 1
        return [element for element, price in zip(priced, prices, strict=True) if price == best], None

    controls = [control for pair in sites()[item.source.split(":")[1]].pairs for control in pair]
    labels = {control.means: control.label for control in controls if not control.section}
    headings = {control.means: control.section for control in controls if control.section}
    heading = value = None
    if found := re.fullmatch(r'(?:For (.+), set|Set) "(.+)" to "(.+)"', part):
        heading, label, value = found[1] and headings[found[1]], found[2], found[3]
    elif found := re.fullmatch(r'Use "(.+)" as (.+)', part):
        label, value = labels[found[2]], found[1]
    elif found := re.fullmatch(r'(?:Turn on|Choose) "(.+)"', part):
        label = found[1]
    else:
        label = labels[part[0].lower() + part[1:]]
    return [e for e in usable if e.name == label and heading in (None, e.heading)], value


def test_exactly_one_element_fits_the_next_step(items):
    for item in items:
        (element,), value = fitting(item, goal_of(item)[1][0])
        operation = "select" if element.tag == "select" else "click" if element.value is None else "type"
        assert (item.gold("element"), item.gold("operation"), item.gold("value")) == (
            element.id,
            operation,
            value or "none",
        )
        assert (
            item.questions["element"].criteria[element.id].startswith(f"[{element.id[1:]}] <{element.tag}>")
        )
        assert set(item.questions["element"].criteria) == {element.id for element in page_of(item)}
        assert not element.options or set(item.questions["value"].criteria) <= {*element.options, "none"}


def test_the_history_and_the_page_agree_on_what_is_done(items):
    for item in items:
        for part in parts_of(item):
            (element,), value = fitting(item, part)
            entry = f'"{value}" in "{element.name}"'
            lines = [line.partition(" ")[2] for line in history_of(item)]
            told = (
                entry in lines or f'{entry} under "{element.heading}"' in lines
                if value
                else any(
                    line[1:-1] == element.name or element.name.endswith(" " + line[1:-1]) for line in lines
                )
            )
            assert told == is_done([element], value)


def test_the_questions_do_not_tell_a_click(items):
    forms = {
        (tuple(i.questions), len(i.questions["value"].criteria), "none" in i.questions["value"].criteria)
        for i in items
    }
    assert forms == {(("element", "operation", "value"), 4, True)}


def test_the_length_of_the_history_does_not_tell_the_next_step(items):
    told = [parts_of(item).index(goal_of(item)[1][0]) == len(history_of(item)) for item in items]
    assert sum(told) / len(told) < 0.45


def test_headings_tempt_and_do_not_mark_the_answer(items):
    titled = {True: [], False: []}
    for item in items:
        for element in page_of(item):
            if element.tag in ("input", "select"):
                titled[element.id == item.gold("element")].append(element.heading == element.name)
    right, others = (sum(found) / len(found) for found in titled.values())
    assert right > 0.25 and abs(right - others) < 0.07


def words(text):
    return set(re.findall(r"\w+", text.lower()))


@pytest.mark.parametrize("reads", ["the goal", "the next step"])
@pytest.mark.parametrize("compares", ["markup", "name"])
def test_word_overlap_does_not_solve_the_hard_tier(items, reads, compares):
    hard = [item for item in items if item.source.endswith(":hard")]
    found = 0
    for item in hard:
        done, pending = goal_of(item)
        goal = words(" ".join(done + pending) if reads == "the goal" else pending[0])
        usable = [element for element in page_of(item) if element.tag not in ("span", "h2")]
        overlap = {element.id: len(goal & words(getattr(element, compares))) for element in usable}
        best = [id_ for id_ in overlap if overlap[id_] == max(overlap.values())]
        found += (item.gold("element") in best) / len(best)
    assert found / len(hard) <= 0.5


def test_eight_domains_and_three_tiers_have_25_items_each(items):
    assert get_args(Domain) == tuple(sites()) and len(sites()) == 8
    tiers = ("easy", "medium", "hard")
    assert Counter(item.source for item in items) == {f"browser:{d}:{t}": 25 for d in sites() for t in tiers}
    assert Counter(item.gold("operation") for item in items) == {"click": 200, "type": 200, "select": 200}


@pytest.mark.parametrize(("tier", "least", "most"), [("easy", 5, 7), ("medium", 8, 14), ("hard", 15, 30)])
def test_harder_pages_are_longer(items, tier, least, most):
    sizes = [len(page_of(item)) for item in items if item.source.endswith(tier)]
    assert (min(sizes), max(sizes)) == (least, most)


def test_hard_steps_hold_every_kind_of_look_alike(items):
    hard = [(item, goal_of(item)[1][0]) for item in items if item.source.endswith(":hard")]
    for sign in ('Use "', ", set ", '" (', " price among "):
        assert sum(sign in step for _, step in hard) >= 5
    assert sum("<span>" in item.state for item, _ in hard) >= 50


def test_within_a_site_a_label_or_a_phrase_has_one_meaning():
    for site in sites().values():
        controls = [control for pair in site.pairs for control in pair]
        assert len({(control.label, control.section) for control in controls}) == len(controls)
        assert len({(control.means, control.section and control.label) for control in controls}) == len(
            controls
        )
        shared = {control.label for control in controls if control.section}
        assert shared.isdisjoint(control.label for control in controls if not control.section)

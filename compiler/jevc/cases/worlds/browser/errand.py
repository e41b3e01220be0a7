"""Draws a goal of several steps, does some of them, and asks for the first that is left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from jevc.cases.worlds.browser.page import Offer, Page, Thing
from jevc.cases.worlds.browser.sites import Control, Pair, sites
from jevc.chance import Dice
from jevc.situation import Facts, Gold, Situation

Tier = Literal["easy", "medium", "hard"]
Kind = Literal["type", "select", "tick", "buy", "follow"]
Domain = Literal[
    "food_delivery",
    "event_tickets",
    "ride_hailing",
    "fitness_classes",
    "insurance_claims",
    "pet_adoption",
    "utility_billing",
    "conference_registration",
]

_ELEMENTS: dict[Tier, tuple[int, int]] = {"easy": (5, 7), "medium": (8, 14), "hard": (15, 30)}
_STEPS_DONE = {"easy": (0, 1), "medium": (0, 2), "hard": (1, 3)}
_TAGS: dict[Kind, tuple[str, ...]] = {
    "type": ("input",),
    "select": ("select",),
    "tick": ("checkbox",),
    "buy": (),
    "follow": ("a", "button"),
}
_FOOTER = ("Privacy policy", "Terms and conditions of use", "Accessibility statement", "Careers", "Press")
_VALUES_OFFERED = 3


@dataclass(frozen=True)
class Step:
    kind: Kind
    thing: Thing
    asked: Facts  # how the goal points at the thing
    value: str = ""

    @property
    def operation(self) -> str:
        return self.kind if self.value else "click"


def draw(dice: Dice, *, domain: Domain | None = None, tier: Tier | None = None) -> Situation | None:
    domain, tier = domain or dice.choice(get_args(Domain)), tier or dice.choice(get_args(Tier))
    page = Page(sites()[domain], headings=tier != "easy", bare=tier == "hard" and dice.chance(1, 2))
    errand = _Errand(dice, tier, page)
    goal, step, done = errand.plan()
    least, most = _ELEMENTS[tier]
    errand.pad(dice.integer(least, most))
    if not least <= page.size <= most:
        return None

    elements = page.lay_out(dice)
    shown = [
        {"number": number, "tag": e.tag, "text": e.text, "attributes": e.attributes, "options": e.options}
        for number, e in enumerate(elements, start=1)
    ]
    number = 1 + [element.thing for element in elements].index(step.thing)
    options = {f"e{element['number']}": element for element in shown}
    values = {value: {"value": value} for value in errand.offered(goal, step, done)}
    golds = (
        Gold(question="element", answer=f"e{number}", options=options),
        Gold(question="operation", answer=step.operation),
        Gold(question="value", answer=step.value or "none", options={**values, "none": {}}),
    )
    facts = {
        "title": page.site.title,
        "url": page.site.url,
        "goal": [{"kind": each.kind, "value": each.value, **each.asked} for each in goal],
        "history": list(map(_as_done, dice.shuffled(done + errand.slips()))),
        "elements": shown,
    }
    return Situation(facts=facts, golds=golds, subtask=f"{domain}:{tier}", label=step.operation)


def _as_done(step: Step) -> Facts:
    section = step.thing.section if isinstance(step.thing, Control) else ""
    return {"operation": step.operation, "label": step.thing.label, "section": section, "value": step.value}


@dataclass
class _Errand:
    dice: Dice
    tier: Tier
    page: Page
    values: dict[Thing, list[str]] = field(default_factory=dict)  # those on offer, shared by look-alikes

    def plan(self) -> tuple[list[Step], Step, list[Step]]:
        """The goal, its first step that is not done, and those that are."""
        dice = self.dice
        kind = dice.choice(list(_TAGS))
        step, *others = self._steps(kind)
        # A link or a form's button leaves the page, so only the last step can follow one.
        finished = dice.integer(*_STEPS_DONE[self.tier])
        pending = 0 if kind == "follow" else dice.integer(0, 1)
        while len(others) < finished + pending:
            others += self._steps(dice.choice(list(_TAGS)[:-1]))
        others = dice.shuffled(others[: finished + pending])
        done, later = others[:finished], others[finished:]
        for each in done:
            self.page.used.add(each.thing)
            if isinstance(each.thing, Control):
                self.page.controls[each.thing] = each.value
        # Some were done ahead of their turn, so the length of the history does not tell the next.
        in_turn = finished if kind == "follow" else dice.integer(0, finished)
        return [*done[:in_turn], step, *dice.shuffled(done[in_turn:] + later)], step, done

    def slips(self) -> list[Step]:
        """Entries that did no part of the goal: a wrong value, or one in a field that it does not name."""
        return [
            Step("select" if control.tag == "select" else "type", control, {}, value)
            for control, value in self.page.controls.items()
            if value and control not in self.page.used and self.dice.chance(3, 4)
        ]

    def offered(self, goal: list[Step], step: Step, done: list[Step]) -> list[str]:
        """A click is offered the values of another step, so that the options do not tell it."""
        for each in (step, *(each for each in goal if each not in done), *done):
            if each.value:
                return self.values[each.thing]
        return self._values(self.dice.choice([pair for pair in self.page.site.pairs if pair[0].values]))

    def _values(self, pair: Pair) -> list[str]:
        patterns = _some(self.dice, pair[0].values, _VALUES_OFFERED)
        return [re.sub("#", lambda _: str(self.dice.integer(0, 9)), pattern) for pattern in patterns]

    def pad(self, size: int) -> None:
        """Other controls come in pairs too, so a pair does not mark the answer."""
        footer = self.dice.sample(_FOOTER, 1 if self.tier == "easy" else 3)
        spare: list[Pair | str] = [*self._spare_pairs(), *footer]
        for extra in self.dice.shuffled(spare):
            if self.page.size >= size:
                break
            if isinstance(extra, str):
                self.page.footer.append(extra)
            else:
                self._show(extra)

    def _spare_pairs(self) -> list[Pair]:
        return [
            pair
            for pair in self.page.site.pairs
            if self.page.controls.keys().isdisjoint(pair) and (self.page.headings or not pair[0].section)
        ]

    def _steps(self, kind: Kind) -> list[Step]:
        """A step of that kind if the site has one left, and at times the same for its look-alike."""
        if kind == "buy":
            return [] if self.page.offers else [self._purchase()]
        pairs = [pair for pair in self._spare_pairs() if pair[0].tag in _TAGS[kind]]
        if not pairs:
            return []
        shown = self._show(self.dice.choice(pairs))
        steps = [Step(kind, control, self._name(control), value) for control, value in shown]
        return steps if steps[0].value and self.dice.chance(1, 2) else steps[:1]

    def _name(self, control: Control) -> Facts:
        if self.tier == "easy":
            return {"label": control.label, "means": ""}
        return {"label": control.label if control.section else "", "means": control.means}

    def _show(self, pair: Pair) -> list[tuple[Control, str]]:
        """Put a pair on the page (one of it, in the easy tier), each with the value for a goal."""
        dice = self.dice
        wanted, stale = ["", ""], [""]
        if pair[0].values:
            offered = self._values(pair)
            self.values |= dict.fromkeys(pair, offered)
            wanted = _some(dice, offered, 2)  # in order, so that a stay ends after it begins
            stale = [value for value in offered if value not in wanted]
        shown = dice.sample(list(zip(pair, wanted, strict=True)), 1 if self.tier == "easy" else 2)
        for control, _ in shown:
            self.page.controls[control] = dice.choice(stale) if dice.chance(1, 3) else ""
        if not pair[0].section and dice.chance(1, 2):
            self.page.titled.update(control for control, _ in shown)
        return shown

    def _purchase(self) -> Step:
        dice, shop = self.dice, self.page.site.shop
        by_price = self.tier != "easy" and dice.chance(1, 2)
        sized = self.tier == "hard" or (self.tier == "medium" and not by_price)
        sizes = shop.sizes if sized else [""]
        names = dice.sample(shop.names, dice.integer(2, 3) + (by_price and not sized))
        percents = dice.sample(range(80, 140, 3), len(names))
        self.page.offers = [
            Offer(name, size, shop.price * percent * (5 + 2 * larger) // 25 * 5)
            for name, percent in zip(names, percents, strict=True)
            for larger, size in enumerate(sizes)
        ]
        offer = dice.choice(self.page.offers)
        asked = {"product": offer.name, "size": offer.size, "noun": shop.noun, "price": ""}
        if by_price:
            rivals = sorted((o for o in self.page.offers if o.size == offer.size), key=lambda o: o.cents)
            price, offer = dice.choice([("lowest", rivals[0]), ("highest", rivals[-1])])
            asked |= {"product": "", "price": price}
        return Step("buy", offer, asked)


def _some(dice: Dice, values: Sequence[str], count: int) -> list[str]:
    """A sample that keeps the order of the list."""
    return [values[index] for index in sorted(dice.sample(range(len(values)), count))]

"""A page under construction, and its layout as a flat list of elements."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from jevc.cases.worlds.browser.sites import Control, Site
from jevc.chance import Dice

_FORM_TAGS = ("input", "select", "checkbox")
_INPUT_TYPES = {"@": "email", "-555-": "tel", "2026-": "date"}  # told from a sample value


@dataclass(frozen=True)
class Offer:
    name: str
    size: str
    cents: int

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, self.size, f"${self.cents // 100}.{self.cents % 100:02}"]))


Thing = Control | Offer


@dataclass(frozen=True)
class Element:
    tag: str
    text: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    thing: Thing | None = None  # what using it acts on


@dataclass
class Page:
    site: Site
    headings: bool
    bare: bool  # controls are named only by the text before them
    controls: dict[Control, str] = field(default_factory=dict)  # each with the value that it shows
    offers: list[Offer] = field(default_factory=list)
    used: set[Thing] = field(default_factory=set)
    footer: list[str] = field(default_factory=list)
    titled: set[Control] = field(default_factory=set)  # each stands under a heading that repeats its label

    @property
    def size(self) -> int:
        form = [control for control in self.controls if control.tag in _FORM_TAGS]
        headings = len({control.section for control in form if control not in self.titled}) + bool(
            self.offers
        )
        captions = len(form) + len(self.offers)
        things = len(self.controls) + len(self.offers) + len(self.footer)
        return things + len(self.titled) + headings * self.headings + captions * self.bare

    def lay_out(self, dice: Dice) -> list[Element]:
        links: list[Element] = []
        buttons: list[Element] = []
        sections: dict[str, list[Element]] = {}
        titled: list[list[Element]] = []
        # Sections that share labels list them in the same order, as real forms do.
        order = dice.shuffled(sorted({control.label for control in self.controls}))
        for control in sorted(self.controls, key=lambda control: order.index(control.label)):
            elements = self._control(dice, control)
            if control in self.titled:
                titled.append([Element("h2", control.label), *elements])
            elif control.tag in _FORM_TAGS:
                sections.setdefault(control.section or self.site.heading, []).extend(elements)
            else:
                (links if control.tag == "a" else buttons).extend(elements)
        for offer in self.offers:
            sections.setdefault(self.site.shop.heading, []).extend(self._offer(offer))
        groups = [[Element("h2", name)] * self.headings + sections[name] for name in sorted(sections)]
        # A section without a heading comes first, or it would seem to belong to the one above it.
        groups = dice.shuffled(groups + titled) if self.headings else dice.shuffled(groups) + titled
        return [*links, *chain(*groups), *buttons, *map(_link, self.footer)]

    def _control(self, dice: Dice, control: Control) -> list[Element]:
        if control.tag == "a":
            return [_link(control.label, control)]
        if control.tag == "button":
            return [Element("button", control.label, {"type": "submit"}, thing=control)]
        return list(self._field(dice, control))

    def _field(self, dice: Dice, control: Control) -> Iterator[Element]:
        if self.bare:
            yield Element("span", control.label)
            name = {"id": f"f{dice.integer(0x10000, 0xFFFFF):x}"}
        else:
            name = {"aria-label": control.label}
        value = {"value": self.controls[control]}
        if control.tag == "select":
            yield Element("select", "", name | value, control.values, control)
        elif control.tag == "checkbox":
            ticked = {"checked": "checked"} if control in self.used else {}
            yield Element("input", "", {"type": "checkbox"} | name | ticked, thing=control)
        else:
            kind = next((kind for sign, kind in _INPUT_TYPES.items() if sign in control.values[0]), "text")
            yield Element("input", "", {"type": kind} | name | value, thing=control)

    def _offer(self, offer: Offer) -> Iterator[Element]:
        attributes = {"type": "button"} | ({"aria-pressed": "true"} if offer in self.used else {})
        if self.bare:
            yield Element("span", offer.label)
        text = self.site.shop.button if self.bare else f"{self.site.shop.button} {offer.label}"
        yield Element("button", text, attributes, thing=offer)


def _link(text: str, control: Control | None = None) -> Element:
    return Element("a", text, {"href": "/" + text.lower().replace(" ", "-")}, thing=control)

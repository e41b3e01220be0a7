"""Draws policies until each is sound and new, and writes them to a folder."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from jevc.chance import Dice
from jevc.dataset.spec import checked, policy_of
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.invent.domain import Domain
from jevc.invent.outline import outline
from jevc.invent.snippets import names_in
from jevc.semantics.dead_parts import idle_conditions
from jevc.semantics.queries import GaveUp
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source

_DRAWS = 2_000  # for one spec
_PROOFS = 20
_DRAWS_FOR_A_TABLE = 100
_LOGIC = re.compile(r"_([0-9a-f]{10})\.jev$")


def write_specs(folder: Path, domains: Sequence[Domain], size: int, seed: int) -> Iterator[Path]:
    """Without end. A file's name holds its logic, so it repeats and replaces none that the folder has."""
    if folder.exists() and not folder.is_dir():
        raise JevcError(f"cannot write specs into {folder}: it is not a folder")
    there = (found[1] for path in folder.glob("*") if (found := _LOGIC.search(path.name.lower())))
    for source in invent(domains, size, seed, there):
        with replacing(folder / source.name) as scratch:
            scratch.write_bytes(source.text.encode())
        yield folder / source.name


def invent(domains: Sequence[Domain], size: int, seed: int, taken: Iterable[str] = ()) -> Iterator[Source]:
    """Specs of about `size` conditions, without end. The domains take turns."""
    logics = set(taken)
    turns = Dice("invent", size, seed).shuffled(domains)
    for number in count():
        yield _one(turns[number % len(turns)], size, logics, seed, number)


def _one(domain: Domain, size: int, logics: set[str], *labels: object) -> Source:
    faults: list[str] = []
    sizes: Counter[int] = Counter()
    tabled = _concern_with_table(domain, size, Dice("table", domain.name, size, *labels))
    for attempt in range(_DRAWS):
        dice = Dice("invent", domain.name, size, *labels, attempt)
        if not (drawn := outline(domain, size, dice, tabled if attempt < _DRAWS_FOR_A_TABLE else "")):
            continue
        draft, question = drawn
        sizes[draft.size] += 1
        if abs(draft.size - size) > size // 20 or (logic := draft.logic()) in logics:
            continue
        name = f"{domain.name}_{logic}"
        header = f"# An invented policy of {draft.size} conditions.\nskill {domain.name}/{name}\n"
        header += "state lines\n" if draft.dice.chance(1, 3) else ""
        text = formatted(parse(Source(name, f"{header}\n{draft.text(question)}")))
        source = Source(f"{name}.jev", text)
        if not (fault := _fault(source)):
            logics.add(logic)
            return source
        faults.append(fault)
        if len(faults) == _PROOFS:
            raise JevcError(
                f"{_PROOFS} policies of `{domain.name}` in a row were unsound. The last had:\n{fault}"
            )
    if any(abs(reached - size) <= size // 20 for reached in sizes):
        raise JevcError(
            f"`{domain.name}` has no more policies of {size} conditions with limits of their own; "
            "ask for fewer or for more --clauses, or give the domain more concerns with blanks"
        )
    raise JevcError(
        f"`{domain.name}` has too little for a policy of {size} conditions"
        + (f", and its largest had {max(sizes)}" if sizes else "")
        + "; ask for fewer --clauses, or give the domain more concerns and merits"
    )


def _concern_with_table(domain: Domain, size: int, dice: Dice) -> str:
    """For one policy in six. A table counts as several conditions, so it would seldom find room by chance."""
    fitting = [
        concern
        for topic in domain.topics
        for concern in topic.all_concerns
        if 0 < sum(each.size for each in domain.needed(names_in(concern))) < size - 1
    ]
    return dice.choice(fitting) if fitting and dice.chance(1, 6) else ""


def _fault(source: Source) -> str | None:
    try:
        spec = checked(source)
    except SpecError as error:
        return str(error)
    if spec.warnings:
        return spec.warnings[0]
    try:
        idle = next(idle_conditions(policy_of(spec, "inventing")), None)
    except GaveUp:
        return "the solver could not tell whether each condition matters; try smaller ranges, or a `step`"
    return f"`{source.quote(idle.span)}` never changes the answer" if idle else None

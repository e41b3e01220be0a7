"""Checks a stream of items against the policies that they carry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from jevc import stages
from jevc.chance import digest
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.stored import as_ordinary, edit_of, edited
from jevc.dataset.stored import Case, CaseReader, Mismatch, carried_note, is_of_policy, policy_in
from jevc.dataset.verify.gold import GoldCheck
from jevc.dataset.verify.probes import ProbeCheck
from jevc.dataset.verify.text import Comparison, TextCheck
from jevc.dataset.visibility import hiding
from jevc.errors import JevcError
from jevc.files import Spool
from jevc.formats.items.meta import PROBES, Edit, PolicyNote
from jevc.formats.items.row import Item
from jevc.ir.policy import Policy
from jevc.semantics.queries import GaveUp

_AT_ONCE = 512
_NUMBERED = re.compile(rf"-\d+(-(complete|missing|control|{'|'.join(PROBES)}))?$")


class Verdict(Enum):
    VERIFIED = "verified"
    REWORDED = "reworded"  # the gold is right, and the rule's text cannot be compared
    ALTERED = "altered"
    UNKNOWN = "unknown"  # a policy's row that could not be checked


@dataclass(frozen=True)
class Finding:
    id: str
    verdict: Verdict
    reasons: tuple[str, ...] = ()


class Verification:
    """Keeps the ids in memory, and no rows: those that come before its spec wait on disk."""

    def __init__(self) -> None:
        self.counts: Counter[Verdict] = Counter()
        self.unchecked: Counter[str] = Counter()  # the rows of no policy, by skill
        self._checks: dict[str, _Check | str] = {}  # for each spec's digest, or why there is none
        self._ids: set[int] = set()
        self._families: set[str] = set()  # how the ids of policies' rows start
        self._others: dict[tuple[str, str], list[str]] = defaultdict(list)  # ids, by family and skill

    @property
    def failed(self) -> bool:
        return bool(self.counts[Verdict.ALTERED] or self.counts[Verdict.UNKNOWN])

    def findings(self, items: Iterable[Item]) -> Iterator[Finding]:
        """One for each row of a policy, and for each repeated id."""
        for finding in self._findings(iter(items)):
            self.counts[finding.verdict] += 1
            yield finding

    def _findings(self, items: Iterator[Item]) -> Iterator[Finding]:
        waiting = Spool[tuple[Item, tuple[str, ...]]]()
        while chunk := list(islice(items, _AT_ONCE)):
            faults = [self._admit(item) for item in chunk]
            ready = []
            for item, found in zip(chunk, faults, strict=True):
                if _spec_of(item) in self._checks:
                    ready.append((item, found))
                elif is_of_policy(item.meta):
                    waiting.add((item, found))
                elif found:
                    yield Finding(item.id, Verdict.ALTERED, found)
                else:
                    self._others[_family(item), item.skill].append(item.id)
            yield from self._judged(ready)
        late = iter(waiting)
        while rows := list(islice(late, _AT_ONCE)):
            yield from self._judged(rows)
        yield from self._stripped()

    def _admit(self, item: Item) -> tuple[str, ...]:
        """Take note of the row's id and spec. Returns what is wrong with them."""
        faults = ["an earlier row has the same id"] * ((key := digest(item.id)) in self._ids)
        self._ids.add(key)
        if spec := _spec_of(item):
            self._families.add(_family(item))
            if note := carried_note(item.meta):
                if spec not in self._checks:
                    self._checks[spec] = _check_for(note)
            elif item.meta and item.meta.policy:
                faults.append("the spec in meta.policy is not the one that the row was compiled from")
        return tuple(faults)

    def _judged(self, rows: Sequence[tuple[Item, tuple[str, ...]]]) -> Iterator[Finding]:
        stages.begin("the rows")
        by_spec: dict[str, list[tuple[Item, tuple[str, ...]]]] = defaultdict(list)
        for row in rows:
            by_spec[_spec_of(row[0])].append(row)
        for spec, group in by_spec.items():
            check = self._checks.get(
                spec, "no row here carries its spec; in a large set only some do, so verify the whole file"
            )
            items = [item for item, _ in group]
            if isinstance(check, str):
                findings = [Finding(item.id, Verdict.UNKNOWN, (check,)) for item in items]
            else:
                findings = check.findings(items)
            for (item, faults), finding in zip(group, findings, strict=True):
                more = finding.reasons if finding.verdict is Verdict.ALTERED else ()
                yield Finding(item.id, Verdict.ALTERED, faults + more) if faults else finding

    def _stripped(self) -> Iterator[Finding]:
        """A row without a policy is told from another tool's by its id."""
        for (family, skill), ids in self._others.items():
            if family in self._families:
                reason = "its id is that of a policy's row, but its meta is missing or broken"
                yield from (Finding(name, Verdict.ALTERED, (reason,)) for name in ids)
            else:
                self.unchecked[skill] += len(ids)


class _Check:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._reader, self._clauses, self._probes = CaseReader(policy), Clauses(policy), ProbeCheck()
        self._rules: dict[Edit | None, tuple[GoldCheck, TextCheck]] = {}
        self._hidden: tuple[str, ...] | None = None  # what its templates hide, once that was looked for

    def findings(self, items: Sequence[Item]) -> list[Finding]:
        found: dict[int, Finding] = {}
        rows: dict[int, tuple[Item, Case]] = {}
        for place, item in enumerate(items):
            try:
                self._rule(edit_of(item))
                ordinary = as_ordinary(item, self._policy)
                rows[place] = ordinary, self._reader.read(ordinary)
            except Mismatch as mismatch:
                found[place] = Finding(item.id, Verdict.ALTERED, (str(mismatch),))
        if rows and self._hidden is None:
            self._hidden = self._hiding([case for _, case in rows.values()])
        self._probes.remember(row for place, row in rows.items() if not items[place].variant)
        for edit in dict.fromkeys(edit_of(items[place]) for place in rows):
            own = {place: row for place, row in rows.items() if edit_of(items[place]) == edit}
            gold, texts = self._rule(edit)
            for (place, (item, case)), text in zip(
                own.items(), texts.compare(list(own.values())), strict=True
            ):
                text.faults.extend(self._probes.faults(items[place], item, case))
                found[place] = self._finding(item, case, text, gold)
        return [found[place] for place in range(len(items))]

    def _rule(self, edit: Edit | None) -> tuple[GoldCheck, TextCheck]:
        """A `rule` probe may have a clause of its own. Raises Mismatch."""
        if edit not in self._rules:
            policy = edited(self._clauses, edit) if edit else self._policy
            self._rules[edit] = GoldCheck(policy), TextCheck(policy)
        return self._rules[edit]

    def _hiding(self, cases: Sequence[Case]) -> tuple[str, ...]:
        """A param that has one value in all these rows may have been set, so no other value is tried."""
        values = {
            p.name: {c.params[p.name] for c in cases if p.name in c.params} for p in self._policy.params
        }
        found = hiding(
            self._policy, {name: min(places) for name, places in values.items() if len(places) == 1}
        )
        return (f"its spec is unfair: {found.message}",) if found else ()

    def _finding(self, item: Item, case: Case, text: Comparison, gold: GoldCheck) -> Finding:
        faults = list(text.faults)
        if item.pick != self._policy.header.pick:
            faults.append(f"`pick` is {str(item.pick).lower()}, and the spec says otherwise")
        try:
            faults += gold.faults(item, case)
        except GaveUp:
            if not faults:
                return Finding(item.id, Verdict.UNKNOWN, ("the solver gave up on its gold",))
        if faults:
            return Finding(item.id, Verdict.ALTERED, (*faults, *text.unexplained))
        if self._hidden:
            return Finding(item.id, Verdict.UNKNOWN, self._hidden)
        if text.unexplained:
            reason = "its text was altered, or another release worded it; it has no meta.seal to tell which"
            return Finding(item.id, Verdict.UNKNOWN, (reason, *text.unexplained))
        return Finding(item.id, Verdict.REWORDED if text.reworded else Verdict.VERIFIED)


def _check_for(note: PolicyNote) -> _Check | str:
    try:
        return _Check(policy_in(note))
    except JevcError as error:
        return f"this release of jevc does not accept its spec, {note.file} ({error})"


def _spec_of(item: Item) -> str:
    return (item.meta and is_of_policy(item.meta) and item.meta.spec) or ""


def _family(item: Item) -> str:
    """What the ids that one spec gives have in common. For an id of another form, the source."""
    family, numbered = _NUMBERED.subn("", item.id)
    return family if numbered else f"\0{item.source}"

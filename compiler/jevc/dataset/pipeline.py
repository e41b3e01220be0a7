"""The one path from cases to a file.

Each `compile_` function joins a source of cases to the writer that words them, and gives a Run.
A Run confirms, counts, numbers and writes the rows, wherever they come from.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc import limits, stages
from jevc.cases.search.generator import MOST_RESERVED, SMALL, Generator
from jevc.cases.search.targets import Targets
from jevc.chance import Ints
from jevc.dataset import bulk
from jevc.dataset.abstaining import cautions
from jevc.dataset.confirm import confirm
from jevc.dataset.hard_parts import bounded
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.render.rows import Rows
from jevc.dataset.render.strings import laid_out, numbered, repeated
from jevc.dataset.spec import Spec, header_of, is_public, name_of, policy_of
from jevc.dataset.summary import Summary
from jevc.dataset.visibility import refuse_hiding
from jevc.dataset.workers import Workers
from jevc.errors import JevcError, Notice, Notify
from jevc.files import Spool
from jevc.formats.items.schema import SCHEMA
from jevc.ir.amounts import amount_questions
from jevc.ir.header import DEFAULT_ITEMS, Header
from jevc.ir.policy import Policy
from jevc.ir.settings import as_written, fixed_params, refuse_unknown
from jevc.semantics.batch import Batch
from jevc.semantics.oracle import Oracle
from jevc.semantics.proofs import placing_timeouts

if TYPE_CHECKING:
    from jevc.cases.decisions import RecordReader
    from jevc.cases.situations.spec import SituationSpec
    from jevc.dataset.diff import Comparison
    from jevc.dataset.exclusion import Exclusion
    from jevc.dataset.probes.writer import ProbeWriter

_CONFIRMED_OF_A_LARGE_SET = 200
_CONFIRMED_OF_A_CHUNK = 8

Wording = Literal["document", "generated"]


@dataclass(frozen=True)
class Options:
    items: int | None = None
    seed: int = 0
    params: Mapping[str, object] = field(default_factory=dict)
    controls: bool = False
    exclusion: "Exclusion | None" = None
    workers: Workers | None = None
    source_dir: Path | None = None
    public: Container[str] | None = None  # the specs that may download their data; None allows all
    notify: Notify = lambda _notice: None
    is_open: bool = False  # amounts are asked for without options
    abstains: bool = False  # `cannot_tell` is an answer
    as_written: bool = False  # params that are not set take the document's values
    wording: Wording = "document"
    probes: Sequence[str] = ()  # the kinds
    is_trial: bool = False  # nobody will see the rows, so the solver confirms only a few

    def applied(self, policy: Policy) -> tuple[Policy, dict[str, int]]:
        """The policy in the wording that was asked for, and its fixed params."""
        fixed = fixed_params({**(as_written(policy) if self.as_written else {}), **self.params}, policy)
        return policy.generated if self.wording == "generated" else policy, fixed


@dataclass(frozen=True)
class Part:
    """Rows of one skill whose ids start alike."""

    header: Header
    size: int  # the ids' numbers stay below it
    batches: Iterator[Rows]
    summary: Summary
    policy: Policy | None = None
    confirmed: int = SMALL  # how many rows the solver confirms, and past those a few of each batch
    tag: str = ""
    probes: "ProbeWriter | None" = None

    @property
    def prefix(self) -> str:
        return self.header.source.replace(":", "-") + self.tag


class Run:
    """One stream of rows, sorted by category, skill and id. It can be read once."""

    def __init__(
        self, parts: Sequence[Part], seed: int = 0, left_out: Sequence[str] = (), *, threaded: bool = False
    ) -> None:
        owners: dict[str, Part] = {}
        for part in parts:
            if (owner := owners.setdefault(part.prefix, part)) is not part:
                raise JevcError(
                    f"{owner.summary.spec} and {part.summary.spec} would both have ids that start with "
                    f'{part.prefix}; give one of them another `source "..."` line'
                )
        self.summaries = list({id(part.summary): part.summary for part in parts}.values())
        self.size = sum(part.size for part in parts)
        self._parts = sorted(parts, key=lambda p: (p.header.category, p.header.skill, f"{p.prefix}-0"))
        self._seed, self._left_out, self._threaded = seed, left_out, threaded

    def tables(self, advance: Callable[[int], None] = lambda _count: None) -> Iterator[pa.Table]:
        oracle_of = lru_cache(1)(Oracle)  # a policy's pairs often follow its items
        for part in self._parts:
            stages.begin(f"the rows of {part.header.skill}")
            with placing_timeouts(part.policy):
                yield from _tables(part, oracle_of(part.policy) if part.policy else None, advance)

    def write(self, output: Path, advance: Callable[[int], None] = lambda _count: None) -> None:
        """To an item file or, under any other name, to a dataset folder."""
        if output.suffix.lower() in (".parquet", ".jsonl"):
            from jevc.formats.items.write import write_items

            write_items(self.tables(advance), output, threaded=self._threaded)
        else:
            from jevc.formats.hub.dataset import write_dataset

            write_dataset(
                self.tables(advance),
                output,
                seed=self._seed,
                left_out=self._left_out,
                threaded=self._threaded,
            )


def _tables(part: Part, oracle: Oracle | None, advance: Callable[[int], None]) -> Iterator[pa.Table]:
    summary, policy = part.summary, part.policy
    keys, held = np.empty(min(part.size, MOST_RESERVED), np.int64), 0
    done, to_confirm = 0, part.confirmed
    for rows in part.batches:
        cases, count = rows.cases, 0
        if policy and oracle and cases:
            count = min(len(rows), max(to_confirm, _CONFIRMED_OF_A_CHUNK))
            confirm(policy, oracle, cases, count)
            summary.confirmed, to_confirm = (summary.confirmed or 0) + count, to_confirm - count
        variants = cases.variants if cases else ()
        summary.count(rows, variants)
        if not variants:
            keys.resize(max(len(keys), held + len(rows)), refcheck=False)  # with no second copy
            keys[held : held + len(rows)], held = rows.keys, held + len(rows)
        numbers = done + np.arange(len(rows)) if not cases or cases.numbers is None else cases.numbers
        table = _table(part, rows, numbers, variants)
        yield from part.probes.tables(table, cases, count) if part.probes and cases else [table]
        del table  # or its text would take memory beside the next one's
        advance(int(numbers[-1]) + 1 - done)
        done = int(numbers[-1]) + 1
    if held:
        (in_order := keys[:held]).sort()  # in place, as a large set has millions
        summary.cases = 1 + int(np.count_nonzero(in_order[1:] != in_order[:-1]))


def _table(part: Part, rows: Rows, numbers: Ints, variants: Sequence[str]) -> pa.Table:
    header, size = part.header, len(rows)
    width = max(4, len(str(part.size - 1)))
    ids = numbered(f"{part.prefix}-", numbers, width)
    sources = [f"{header.source}:{end}" if end else header.source for end in variants or rows.subtasks]
    columns = {
        "id": pc.binary_join_element_wise(ids, pa.array(variants), "-") if variants else ids,
        **{name: repeated(getattr(header, name), size) for name in ("category", "skill", "split", "license")},
        "source": pa.array(sources) if sources else repeated(header.source, size),
        **{name: laid_out(getattr(rows, name)) for name in ("state", "questions", "targets", "meta")},
        "pick": pa.array(np.full(size, header.pick)),
        "variant": pa.array(variants) if variants else pa.nulls(size, pa.string()),
    }
    return pa.table({name: columns[name] for name in SCHEMA.names})


def rows_as_table(policy: Policy, rows: Rows, tag: str, size: int) -> pa.Table:
    """Rows whose cases have numbers below `size`. The caller confirms those that it uses."""
    summary = Summary(policy.source.name, policy.header.skill)
    (table,) = Run([Part(policy.header, size, iter([rows]), summary, tag=tag)]).tables()
    return table


def compile_specs(specs: Sequence[Spec], options: Options, siblings: Sequence[Spec] = ()) -> Run:
    """`siblings` are compiled apart under the same options, so a param may be one of theirs."""
    if options.items is not None and not 1 <= options.items <= limits.ITEMS:
        raise JevcError(f"the number of items must be from 1 to {limits.ITEMS:,}")
    refuse_unknown(options.params, [s._body for s in siblings or specs if isinstance(s._body, Policy)])
    allowed, notify = options.public, options.notify
    skipped = [s for s in specs if is_public(s) and allowed is not None and name_of(s) not in allowed]
    if len(skipped) == len(specs):
        raise JevcError(
            "these specs all read public sources, which may be downloaded; give --public to compile them"
        )
    if skipped:
        note = f"skipped {len(skipped)} specs that download public data; give --public to take them"
        notify(Notice("note", note))
    parts: list[Part] = []
    for spec in (spec for spec in specs if spec not in skipped):
        if isinstance(body := spec._body, Policy):
            with bounded(body, _planned(body.header, options) / DEFAULT_ITEMS), placing_timeouts(body):
                parts += _searched(body, options)
        else:
            parts.append(_situations(body, options, abstains=options.abstains and not is_public(spec)))
    if options.controls and not any(header_of(spec).missing for spec in specs):
        note = "--controls adds rows to missing-fact pairs, and no spec here has a `missing` line"
        notify(Notice("note", note))
    _note_idle_open(specs, options)
    _note_abstention([spec for spec in specs if spec not in skipped], options)
    _note_idle_wording(specs, options)
    left_out = sorted({header_of(spec).skill for spec in skipped})
    return Run(parts, options.seed, left_out, threaded=bool(options.workers and options.workers.need_writer))


def _planned(header: Header, options: Options) -> int:
    """How many items and pairs are searched for before any row is written. Each earns its share of effort."""
    return max(DEFAULT_ITEMS, min(options.items or header.items or DEFAULT_ITEMS, SMALL) + header.missing)


def _note_idle_open(specs: Sequence[Spec], options: Options) -> None:
    if options.is_open and not any(isinstance(s._body, Policy) and amount_questions(s._body) for s in specs):
        options.notify(
            Notice("note", "--open changes `number` and `date` questions, and no spec here has one")
        )


def _note_abstention(specs: Sequence[Spec], options: Options, *, of_records: bool = False) -> None:
    for text in cautions(specs, of_records=of_records) if options.abstains else ():
        options.notify(Notice("note", text))


def _note_idle_wording(specs: Sequence[Spec], options: Options) -> None:
    policies = [spec._body for spec in specs if isinstance(spec._body, Policy)]
    if options.as_written and not any(policy.document for policy in policies):
        options.notify(
            Notice("note", "--as-written takes values from a `document`, and no spec here has one")
        )


def local_copies(specs: Sequence[Spec], source_dir: Path | None) -> list[Path]:
    """The files under `source_dir` that belong to these specs' public sources."""
    names = {s._body.origin.name for s in specs if is_public(s) and not isinstance(s._body, Policy)}
    return [file for name in names if source_dir for file in (source_dir / name).rglob("*") if file.is_file()]


def searching(
    policy: Policy, options: Options, excluded: Batch | None = None
) -> tuple[PolicyWriter, Generator]:
    """The search for a policy's cases, and the writer that words them."""
    stages.begin("the search")
    policy, fixed = options.applied(policy)
    targets = Targets(policy)
    writer = PolicyWriter(policy, targets, is_open=options.is_open, abstains=options.abstains)
    refuse_hiding(policy, fixed)
    return writer, Generator(
        writer.identity, targets, items=options.items, seed=options.seed, fixed=fixed, excluded=excluded
    )


def _searched(policy: Policy, options: Options) -> list[Part]:
    excluded = options.exclusion.of_policy(options.applied(policy)[0]) if options.exclusion else None
    writer, generator = searching(policy, options, excluded)
    policy = writer.identity.policy
    header = policy.header
    pairs = generator.pairs(controls=options.controls) if header.missing else None
    first, small = generator.first_items(), generator.count <= SMALL
    summary = Summary(policy.source.name, header.skill, excluded=None if excluded is None else len(excluded))

    def items() -> Iterator[Rows]:
        rows = writer.rows(first, small=small)
        kept = None if options.probes else _CONFIRMED_OF_A_LARGE_SET
        later = bulk.rows_after(rows, generator, writer, options.workers, kept)
        yield rows
        exposures = rows.exposures
        for more in later:
            exposures = None if exposures is None or more.exposures is None else exposures + more.exposures
            yield more
        summary.boundaries, summary.misreadings = generator.coverage(exposures)
        summary.given_up = generator.given_up()

    confirmed, probes = (
        0 if options.is_trial else SMALL if small else _CONFIRMED_OF_A_LARGE_SET,
        _probes(writer, options, summary, excluded),
    )
    parts = [Part(header, generator.count, items(), summary, policy, confirmed, probes=probes)]
    if pairs:
        task = header.source.rpartition(":")[2]
        header = replace(header, skill=f"{header.category}/missing_facts", source=f"missing:{task}")
        rows = writer.rows(pairs, small=len(pairs.batch) <= SMALL)
        parts.append(Part(header, header.missing, iter([rows]), summary, policy))
    return parts


def _probes(
    writer: PolicyWriter, options: Options, summary: Summary, excluded: Batch | None = None
) -> "ProbeWriter | None":
    """A param that is only as written may change, or a document would have no `rule` probe."""
    if not options.probes:
        return None
    from jevc.dataset.probes.writer import ProbeWriter

    fixed = fixed_params(options.params, writer.identity.policy)
    return ProbeWriter(writer, options.probes, fixed, excluded, summary)


def _situations(spec: "SituationSpec", options: Options, *, abstains: bool) -> Part:
    from jevc.cases.situations.selection import Selection
    from jevc.dataset.render.situations import SituationWriter

    writer, asked = SituationWriter(spec, options.seed, abstains=abstains), options.items or spec.header.items
    excluded = options.exclusion.situations if options.exclusion else ()
    selection = Selection(spec, options.seed, writer.is_new, excluded, options.source_dir)
    summary = Summary(spec.source.name, spec.header.skill, given_up=selection.given_up)
    if options.probes:
        summary.given_up.append("probes, which need a policy behind the items")
    return Part(spec.header, asked or DEFAULT_ITEMS, map(writer.rows, selection.cases(asked)), summary)


def compile_records(spec: Spec, read: "RecordReader", options: Options) -> Run:
    """An item of each of the user's records. Its id ends in the record's number."""
    from jevc.cases.records import RecordCases, fields
    from jevc.formats.records.batch import Records

    policy = policy_of(spec, "--records")
    refuse_unknown(options.params, [policy])
    policy, fixed = options.applied(policy)
    writer = PolicyWriter(policy, Targets(policy), is_open=options.is_open, abstains=options.abstains)
    summary = Summary(name_of(spec), policy.header.skill)
    _note_idle_open([spec], options)
    _note_abstention([spec], options, of_records=True)
    _note_idle_wording([spec], options)
    refuse_hiding(policy, fixed)
    source, batches, total = (
        RecordCases(writer.identity, fixed, options.seed, options.notify),
        Spool[Records](),
        0,
    )
    # The width of the ids depends on the count, and a pipe can be read only once.
    for records in read(fields(policy)):
        batches.add(records)
        total += len(records)

    def items() -> Iterator[Rows]:
        yield from (writer.rows(cases, small=total <= SMALL) for cases in source.cases(batches))
        summary.given_up = source.given_up()

    probes = _probes(writer, options, summary)
    return Run([Part(policy.header, total, items(), summary, policy, probes=probes)], options.seed)


def compile_differences(comparison: "Comparison", count: int) -> Run | None:
    """Items under the new version that the old one answers otherwise. None if it allows no such record."""
    search, policy = comparison.under_new, comparison.under_new.joint.host.policy
    if not (records := [record for finder, record in comparison.examples if finder is search]):
        return None
    writer, summary = PolicyWriter(policy, Targets(policy)), Summary(policy.source.name, policy.header.skill)
    fixed = {p.name: search.joint.fixed[p.name] for p in policy.params if p.name in search.joint.fixed}
    refuse_hiding(policy, fixed)
    rows = writer.rows(search.cases(writer.identity, records, count), small=True)
    return Run([Part(policy.header, len(rows), iter([rows]), summary, policy, tag="-diff")])

"""The functions behind the public names of `jevc`."""

import operator
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa

from jevc.cases.decisions import results
from jevc.dataset.pipeline import Options, Wording, compile_specs
from jevc.dataset.probes.reasons import kinds_in
from jevc.dataset.spec import Spec, load, policy_of
from jevc.effort import allowing
from jevc.errors import JevcError, Notice
from jevc.eval.scoring.figures import figures
from jevc.eval.scoring.predictors import Decide, Function
from jevc.eval.scoring.scores import score
from jevc.formats.items.batch import in_batches
from jevc.formats.items.read import as_items
from jevc.formats.items.row import Item
from jevc.formats.items.schema import SCHEMA
from jevc.formats.records.read import RecordOptions, from_mappings, read_records
from jevc.patterns.search import explain


def load_spec(path: str | PathLike[str], *, effort: int = 1) -> Spec:
    """Read a spec and run its proofs. A JevcError shows every mistake in it."""
    with allowing(_times(effort)):
        return load(Path(path))


def compile(
    spec: Spec | str | PathLike[str],
    *,
    items: int | None = None,
    seed: int = 0,
    params: Mapping[str, object] | None = None,
    controls: bool = False,
    open: bool = False,
    abstain: bool = False,
    as_written: bool = False,
    wording: Wording = "document",
    probes: str | Iterable[str] | None = None,
    effort: int = 1,
) -> pa.Table:
    """The rows that `jevc compile` writes, as an Arrow table."""
    items, seed = None if items is None else _whole("items", items), _whole("seed", seed)
    if wording not in get_args(Wording):
        raise JevcError(f'`wording` is "document" or "generated", and it is {wording!r}')
    options = Options(
        items,
        seed,
        params or {},
        controls,
        is_open=open,
        abstains=abstain,
        as_written=as_written,
        wording=wording,
        probes=kinds_in(probes or ()),
    )
    with allowing(_times(effort)):
        run = compile_specs([_loaded(spec)], options)
    return pa.concat_tables(table.cast(SCHEMA) for table in run.tables())


def decide(
    spec: Spec | str | PathLike[str],
    records: Iterable[Mapping[str, Any]] | pa.Table | str | PathLike[str],
    *,
    params: Mapping[str, object] | None = None,
) -> list[dict[str, Any]]:
    """For each record, its `answers`, `needs` and `values`, as `jevc decide --json` gives them."""
    policy = policy_of(_loaded(spec), "deciding")
    if isinstance(records, Mapping):
        raise JevcError("`records` holds many records; put a single record in a list")
    notes: list[Notice] = []
    if isinstance(records, str | PathLike):
        read = partial(read_records, Path(records), options=RecordOptions(), notify=notes.append)
    else:
        rows = records.to_pylist() if isinstance(records, pa.Table) else records
        read = partial(from_mappings, rows, notify=notes.append)
    batches = results(policy, params or {}, read, notes.append, 'params["{}"]')
    decided = [row for batch in batches for row in batch.dicts()]
    for note in notes:
        warnings.warn(note.text, stacklevel=2)
    return decided


def evaluate(decide: Decide, items: Iterable[Item] | pa.Table) -> dict[str, Any]:
    """Ask `decide(state, questions)` about each item, and return what `jevc score --json` prints."""
    (scores,) = score(in_batches(as_items(items)), [Function(decide)], explain=explain)
    return figures(scores)


def _whole(name: str, number: int) -> int:
    """A seed of 1.0 would otherwise give other rows than a seed of 1."""
    try:
        return operator.index(number)
    except TypeError:
        raise JevcError(f"`{name}` must be a whole number, and it is {number!r}") from None


def _times(effort: int) -> int:
    if not 1 <= _whole("effort", effort) <= 10**6:
        raise JevcError(f"`effort` must be from 1 to 1,000,000, and it is {effort}")
    return effort


def _loaded(spec: Spec | str | PathLike[str]) -> Spec:
    return spec if isinstance(spec, Spec) else load(Path(spec))

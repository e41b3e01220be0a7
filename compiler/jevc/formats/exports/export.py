"""Exporting items: one file of JSON Lines and, for a harness, the task that reads it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from jevc import stages
from jevc.assets import template
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.formats.exports import forms, trl
from jevc.formats.exports.entry import Entry, Prompts
from jevc.formats.exports.holdout import Holdout, holdout_path
from jevc.formats.exports.laya_budget import LayaBudget
from jevc.formats.items.read import distinct, read_items
from jevc.formats.items.row import Item
from jevc.formats.overwriting import refuse_overwriting

_MARK = "# Written by jevc export, which replaces this file when it runs again.\n"
_OTHER_FILES = (".parquet", ".jev", ".csv", ".tsv", ".xlsx")  # items, specs and records, named by mistake


@dataclass(frozen=True)
class Harness:
    default_name: str  # of the task's file, where the output is a folder
    templates: dict[str, str]  # by file name, in which {name} stands for the task's
    command: str


@dataclass(frozen=True)
class Format:
    lines: Callable[[Entry], forms.Lines]
    harness: Harness | None = None
    holds_undecidable: bool = False
    holds_open: bool = False
    budget: type[LayaBudget] | None = None  # finds the rows that its reader would cut
    is_prompted: bool = False  # it takes --prompt, --system and --reasons
    needs_mistakes: bool = False


FORMATS = {
    "lm-eval": Format(
        forms.lm_eval,
        Harness(
            "jevc.yaml",
            {"{file}": "export/lm_eval.yaml.jinja", "{name}_loader.py": "export/lm_eval.py.jinja"},
            "lm_eval --include_path {folder} --tasks {name} --model dummy",
        ),
    ),
    "inspect": Format(
        forms.inspect,
        Harness(
            "jevc_task.py", {"{file}": "export/inspect.py.jinja"}, "inspect eval {task} --model mockllm/model"
        ),
    ),
    "kev": Format(forms.kev, holds_undecidable=True),
    "laya": Format(forms.laya, budget=LayaBudget),
    "chat": Format(forms.chat, holds_open=True),
    "sft": Format(trl.sft, holds_open=True, is_prompted=True),
    "dpo": Format(trl.dpo, holds_open=True, is_prompted=True, needs_mistakes=True),
    "grpo": Format(trl.grpo, holds_open=True, is_prompted=True),
}


@dataclass
class Exported:
    items: int = 0
    questions: int = 0
    items_left_out: int = 0  # none of their questions has a gold
    questions_left_out: int = 0
    probes_left_out: int = 0  # a harness would pool them with the items
    with_gold: int = 0  # those of these that were not written have no reasons, or no mistake
    held_out: int = 0  # of the questions
    holdout: Holdout | None = None
    undecidable: int = 0  # questions that were written with no gold
    warnings: list[str] = field(default_factory=list)
    skills: set[str] = field(default_factory=set)
    command: str | None = None  # runs an exported task on the harness's dummy model


def export(
    source: Path,
    to: str,
    path: Path,
    *,
    config: str | None,
    skill: str | None,
    prompts: Prompts,
    holdout: float | None,
    solve: Callable[[Iterable[Entry]], Iterator[Entry]] | None,
    watch: Callable[[Iterable[Item]], Iterator[Item]] = iter,
) -> Exported:
    """Write the items of `source` in one of FORMATS, or else nothing. No file of theirs is written over.

    `solve` gives the entries their reasons or their mistakes, and drops the keys that can have none.
    `watch` passes on the items that are exported.
    """
    form, read = FORMATS[to], partial(read_items, source, config=config, skill=skill)
    items = watch(read() if form.holds_open else _with_options(read(), to))
    if (solve or holdout) and not (source.is_file() or source.is_dir()):
        raise JevcError(f"this export reads the items twice, so save {source} as a file first")
    exported = Exported()
    entries = _entries(distinct(items) if form.harness else items, form, prompts, exported)
    if form.harness:
        return _export_task(entries, form, exported, path, source, config)
    if path.is_dir() or path.suffix.lower() in _OTHER_FILES:
        refuse_overwriting(path, [source], config)
        raise JevcError(f"{to} rows are JSON Lines, and {path} is no place for them: name a .jsonl file")
    exported.holdout = Holdout(read(), holdout, path) if holdout else None
    paths = [path, exported.holdout.path] if exported.holdout else [path]
    for file in paths:
        refuse_overwriting(file, [source, *prompts.files], config)
    with ExitStack() as stack:
        scratches = [stack.enter_context(replacing(file)) for file in paths]
        _write_lines(solve(entries) if solve else entries, form, exported, *scratches)
    exported.warnings += _leaks(exported.holdout, path)
    return exported


def _leaks(holdout: Holdout | None, path: Path) -> Iterator[str]:
    if holdout and holdout.leaked:
        yield (
            f"held-out items that read just like one of the rest: {holdout.leaked:,}. "
            "Two of the specs may be copies of one policy: compile only one."
        )
    if not holdout and holdout_path(path).exists():
        yield f"{holdout_path(path)} is from an earlier export, and {path} may now hold its policies too"


def _entries(items: Iterable[Item], form: Format, prompts: Prompts, exported: Exported) -> Iterator[Entry]:
    for item in items:
        if item.probe and form.harness:
            exported.probes_left_out += 1
            continue
        keys = [key for key in item.questions if form.holds_undecidable or item.gold(key) is not None]
        exported.questions_left_out += len(item.questions) - len(keys)
        exported.items_left_out += not keys
        exported.with_gold += len(keys)
        if keys:
            yield Entry(item, keys, prompts)


def _with_options(items: Iterable[Item], to: str) -> Iterator[Item]:
    for item in items:
        item.refuse_open(f"--to {to} holds only questions with options")
        yield item


def _export_task(
    entries: Iterable[Entry], form: Format, exported: Exported, path: Path, source: Path, config: str | None
) -> Exported:
    harness = form.harness
    assert harness
    suffix = Path(harness.default_name).suffix
    task = path if path.suffix == suffix and not path.is_dir() else path / harness.default_name
    if task.parent.is_file():
        raise JevcError(
            f"cannot write a task to {task.parent}: give a folder, or a name that ends in {suffix}"
        )
    name = _identifier(task.stem)
    data = task.with_name(f"{task.name}.jsonl")
    code = {
        task.with_name(file.format(file=task.name, name=name)): t for file, t in harness.templates.items()
    }
    refuse_overwriting(data, [source], config)
    for file in (*code, data):
        if os.path.lexists(file) and not _is_marked(file if file in code else task):
            raise JevcError(f"{file} was not written by jevc export. Move it, or write to another place.")
    with ExitStack() as stack:
        _write_lines(entries, form, exported, stack.enter_context(replacing(data)))
        tasks = _task_names(name, exported.skills)
        for file, jinja in code.items():
            text = template(jinja).render(name=name, data=data.name, tasks=tasks)
            stack.enter_context(replacing(file)).write_text(f"{_MARK}{text}\n", encoding="utf-8")
    exported.command = harness.command.format(name=name, folder=_argument(task.parent), task=_argument(task))
    return exported


def _write_lines(entries: Iterable[Entry], form: Format, exported: Exported, *paths: Path) -> None:
    """A second path takes the policies that are held out."""
    budget, holdout = form.budget() if form.budget else None, exported.holdout
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("w", encoding="utf-8", newline="\n")) for path in paths]
        for entry in entries:
            stages.begin("the rows")  # again, after the proofs of each policy
            item, keys = entry.item, entry.keys
            is_held = bool(holdout and holdout.takes(item))
            files[is_held].writelines(json.dumps(line) + "\n" for line in form.lines(entry))
            exported.items += 1
            exported.questions += len(keys)
            exported.held_out += len(keys) * is_held
            exported.undecidable += sum(item.gold(key) is None for key in keys)
            exported.skills.add(item.skill)
            if budget:
                budget.add(item, keys)
    exported.warnings = budget.warnings() if budget else []
    if not exported.with_gold:
        raise JevcError("there is nothing to export: no question has a gold answer")
    if not exported.items:
        raise JevcError("there is nothing to export: only a policy's items have reasons and misreadings")
    if holdout and exported.held_out in (0, exported.questions):
        raise JevcError("--holdout would leave one file empty: its policies have no question to export")


def _task_names(name: str, skills: set[str]) -> dict[str, int]:
    """A name for each skill's task, with the skill's place in sorted order: its text stays out of code."""
    names: dict[str, int] = {}
    for place, skill in enumerate(sorted(skills)):
        task = _identifier(f"{name}_{skill}")
        while task in names:
            task += "_"
        names[task] = place
    return names


def _identifier(text: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", text, flags=re.ASCII)


def _is_marked(path: Path) -> bool:
    return path.is_file() and path.read_text(encoding="utf-8", errors="replace").startswith(_MARK)


def _argument(path: Path) -> str:
    with suppress(ValueError):  # Inspect takes a relative path only, which another drive does not have
        path = Path(os.path.relpath(path))
    return shlex.quote(str(path))

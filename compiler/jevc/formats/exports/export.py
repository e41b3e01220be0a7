"""Exporting items: one file of JSON Lines and, for a harness, the task that reads it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from jevc.assets import template
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.formats.exports import forms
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
    lines: Callable[[Item, list[str]], forms.Lines]
    harness: Harness | None = None
    holds_undecidable: bool = False
    holds_open: bool = False
    budget: type[LayaBudget] | None = None  # finds the rows that its reader would cut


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
}


@dataclass
class Exported:
    items: int = 0
    questions: int = 0
    items_left_out: int = 0  # none of their questions has a gold
    questions_left_out: int = 0
    probes_left_out: int = 0  # a harness would pool them with the items
    undecidable: int = 0  # questions that were written with no gold
    warnings: list[str] = field(default_factory=list)
    skills: set[str] = field(default_factory=set)
    command: str | None = None  # runs an exported task on the harness's dummy model


def export(source: Path, to: str, path: Path, *, config: str | None, skill: str | None) -> Exported:
    """Write the items of `source` in one of FORMATS, or else nothing. No file of theirs is written over."""
    form, items = FORMATS[to], read_items(source, config=config, skill=skill)
    if not form.holds_open:
        items = _with_options(items, to)
    if form.harness:
        return _export_task(distinct(items), form, form.harness, path, source, config)
    refuse_overwriting(path, [source], config)
    if path.is_dir() or path.suffix.lower() in _OTHER_FILES:
        raise JevcError(f"{to} rows are JSON Lines, and {path} is no place for them: name a .jsonl file")
    with replacing(path) as scratch:
        return _write_lines(items, form, scratch)


def _with_options(items: Iterable[Item], to: str) -> Iterator[Item]:
    for item in items:
        item.refuse_open(f"--to {to} holds only questions with options")
        yield item


def _export_task(
    items: Iterable[Item], form: Format, harness: Harness, path: Path, source: Path, config: str | None
) -> Exported:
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
        exported = _write_lines(items, form, stack.enter_context(replacing(data)))
        tasks = _task_names(name, exported.skills)
        for file, jinja in code.items():
            text = template(jinja).render(name=name, data=data.name, tasks=tasks)
            stack.enter_context(replacing(file)).write_text(f"{_MARK}{text}\n", encoding="utf-8")
    exported.command = harness.command.format(name=name, folder=_argument(task.parent), task=_argument(task))
    return exported


def _write_lines(items: Iterable[Item], form: Format, path: Path) -> Exported:
    exported, budget = Exported(), form.budget() if form.budget else None
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for item in items:
            if item.probe and form.harness:
                exported.probes_left_out += 1
                continue
            keys = [key for key in item.questions if form.holds_undecidable or item.gold(key) is not None]
            exported.questions_left_out += len(item.questions) - len(keys)
            if not keys:
                exported.items_left_out += 1
                continue
            file.writelines(json.dumps(line) + "\n" for line in form.lines(item, keys))
            exported.items += 1
            exported.questions += len(keys)
            exported.undecidable += sum(item.gold(key) is None for key in keys)
            exported.skills.add(item.skill)
            if budget:
                budget.add(item, keys)
    exported.warnings = budget.warnings() if budget else []
    if not exported.items:
        raise JevcError("there is nothing to export: no question has a gold answer")
    return exported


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

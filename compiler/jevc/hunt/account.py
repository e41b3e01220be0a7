"""What a hunt found, as plain data and as text."""

from pathlib import Path
from typing import Any

from jevc.dataset.stored import shown_values
from jevc.eval.scoring import tables
from jevc.hunt.hunt import Catch, Kind
from jevc.hunt.ledger import Trial
from jevc.patterns.answers import options_of


def figures(catch: Catch, answers: Path) -> dict[str, Any]:
    return {
        "asked": catch.questions,
        "unanswered": catch.unanswered,
        "items": catch.items,
        "failures": len(catch.failures),
        "findings": [_kind(kind) for kind in catch.kinds],
        "simplest": catch.simplest and catch.simplest.item.id,
        "answers": str(answers),
        "notes": _notes(catch),
    }


def text(catch: Catch) -> str:
    paragraphs = [
        f"Questions asked: {catch.questions:,}. Failing items: {len(catch.failures):,} of {catch.items:,}."
    ]
    for title, is_confirmed in (("Confirmed on fresh items", True), ("Suspected, and not confirmed", False)):
        if kinds := [kind for kind in catch.kinds if kind.is_confirmed == is_confirmed]:
            paragraphs += [f"{title}:", *(_described(number, kind) for number, kind in enumerate(kinds, 1))]
    if trial := catch.simplest:
        paragraphs.append(
            "\n   ".join(["No cause of the failures was confirmed.", *_case(trial, trial.wrong[0])])
        )
    return "\n\n".join([*paragraphs, "\n".join(_notes(catch))])


def _notes(catch: Catch) -> list[str]:
    notes = [
        "The hunt steers towards failures, so its failure rate is no accuracy. `jevc eval` measures that."
    ]
    if not len(catch.failures):
        notes = ["No failure was found, so the file holds no items. A rarer one may need a larger --budget."]
    if catch.unanswered:
        notes.append(
            f"Questions with no answer, or a tie: {catch.unanswered:,}. They do not count as failures."
        )
    if catch.ran_out:
        notes.append("It stopped short of the budget, because it found no more new cases.")
    if not all(kind.is_confirmed for kind in catch.kinds):
        notes.append("A larger --budget would put more fresh items to what was not confirmed.")
    return notes


def _kind(kind: Kind) -> dict[str, Any]:
    return {
        "kind": kind.explanation.kind,
        "facts": list(kind.explanation.facts),
        "sentence": kind.explanation.sentence,
        "line": kind.finding and kind.finding.misreading.line,
        "question": kind.key,
        "confirmed": kind.is_confirmed,
        "partial": kind.is_partial,
        "alike": kind.alike,
        "n": kind.fresh,
        "wrong": kind.followed,
        "elsewhere": {"n": kind.others, "wrong": kind.others_wrong},
        "simplest": kind.simplest.item.id,
    }


def _described(number: int, kind: Kind) -> str:
    lines = [f"{number}. {kind.explanation.sentence}"]
    if finding := kind.finding:
        lines += [f'The document says: "{words}"' for words in finding.passages]
        lines.append(f"{finding.policy.file}:{finding.misreading.line} | {tables.misread_line(finding)}")
        lines += [f"Fits about as well, on line {note.line}: {note.text}" for note in finding.alike]
    lines += [f"Fits about as well: {sentence}" for sentence in kind.alike]
    others = f"; wrong on {kind.others_wrong:,} of {kind.others:,} others" * bool(kind.others)
    lines.append(f"It erred so on {kind.followed:,} of {kind.fresh:,} fresh items that test this{others}.")
    if kind.is_confirmed and kind.is_partial and not kind.is_followed:
        lines.append("A partial fit: the model does this only at times, or does something near it.")
    return "\n   ".join([*lines, *(_case(kind.simplest, kind.key) if kind.is_confirmed else ())])


def _case(trial: Trial, key: str) -> list[str]:
    item, names = trial.item, options_of(trial.item, key)
    gold, given = (names.get(str(id), id) for id in (item.gold(key), trial.answered().answers[key]))
    parts = {"facts": shown_values(item), "params": item.meta.params if item.meta else {}}
    return [
        f'Simplest failing case, {item.id}: `{key}` is "{gold}", and the model says "{given}".',
        *(f"  {title}: {_listed(values)}" for title, values in parts.items() if values),
    ]


def _listed(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {str(v).lower() if isinstance(v, bool) else v}" for name, v in values.items())

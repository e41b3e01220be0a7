"""Scores as text for a terminal."""

from collections.abc import Sequence

from jevc.cli.terminal import aligned, say
from jevc.eval.scoring import tables
from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.sample import Pattern
from jevc.eval.scoring.scores import Scores


def show(models: Sequence[Scores]) -> None:
    if len(models) == 1:
        views = (tables.skills_table, tables.extras_table, tables.thresholds_table)
        shown = [view(models[0]) for view in views]
    else:
        shown = tables.comparison_tables(models)
    paragraphs = [_as_text(table) for table in shown if table.rows]
    for scores in models:
        prefix = f"{scores.model}: " if len(models) > 1 else ""
        own = tables.abstention_table(scores), tables.repeats_table(scores), tables.probes_table(scores)
        paragraphs += [f"{prefix}\n".lstrip() + _as_text(table) for table in own if table.rows]
        for name, skill in scores.skills.items():
            lists = {
                "Misreadings": [_finding(number, found) for number, found in enumerate(skill.findings, 1)],
                "Patterns": [_pattern(number, found) for number, found in enumerate(skill.patterns, 1)],
            }
            for title in sorted(lists, reverse=tables.patterns_lead(skill)):
                if lists[title]:
                    paragraphs += [f"{prefix}{title} in {name}, best explanation first:", *lists[title]]
        remarks = [
            prefix + remark
            for remark in (tables.verdict(scores), *scores.notes, tables.usage(scores))
            if remark
        ]
        paragraphs += ["\n".join(remarks)] * bool(remarks)
    say("\n\n".join(paragraphs))


def _as_text(table: tables.Table) -> str:
    return "\n".join(aligned([table.header, *table.rows], right=range(table.names, len(table.header))))


def _pattern(number: int, pattern: Pattern) -> str:
    lines = [
        f"{number}. {pattern.sentence}",
        tables.pattern_evidence(pattern),
        *(f"Fits about as well: {sentence}" for sentence in pattern.alike),
        *filter(None, [tables.doubt(pattern)]),
        f"Examples: {', '.join(pattern.examples[:3])}",
    ]
    return "\n   ".join(lines)


def _finding(number: int, finding: Finding) -> str:
    lines = [
        f"{number}. {finding.misreading.text}",
        *(f'The document says: "{words}"' for words in finding.passages),
        f"{finding.policy.file}:{finding.misreading.line} | {tables.misread_line(finding)}",
        tables.evidence(finding),
        *filter(None, [tables.caveat(finding)]),
        *(f"Fits about as well, on line {note.line}: {note.text}" for note in finding.alike),
        *filter(None, [tables.doubt(finding)]),
        f"Examples: {', '.join(finding.examples[:3])}",
    ]
    return "\n   ".join(lines)

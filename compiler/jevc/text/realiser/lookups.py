"""Sets a planned table as a Markdown table, under a sentence that says how to read it."""

from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.nodes import LINES
from jevc.text.plan import tree
from jevc.text.realiser.phrases import Phrase, listed
from jevc.text.realiser.sentences import MOMENTS, Realiser
from jevc.text.style import phrases


def grid(plan: tree.Grid, realiser: Realiser) -> str:
    phrase, is_condition = realiser.phrase, plan.term.node.kind is Kind.BOOL
    topic = phrase(tree.Statement(plan.term, True) if is_condition else plan.term)
    topic = Phrase(f"whether {topic.text}") if is_condition else topic
    keys = [phrase(axis.key).text if axis.key else "" for axis in plan.axes]
    fits = [f"fits {key}" if key else "applies" for key in keys]
    ways = [f"the {line} that {fit}" for line, fit in zip(LINES, fits, strict=False)]
    rows, *columns = ([_heading(h, axis.kind, realiser) for h in axis.headings] for axis in plan.axes)
    titles = [keys[0], *(columns[0] if columns else [topic.text])]
    lines = [titles, ["---"] * len(titles)]
    for heading, cells in zip(rows, plan.cells, strict=True):
        lines.append([heading, *(_truth(c, realiser) if is_condition else phrase(c).alone for c in cells)])
    opening = phrases().lookup(realiser.style.frame, topic, ways)
    escaped = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join([str(opening), *(f"| {' | '.join(line)} |" for line in escaped)])


def _truth(cell: tree.Part, realiser: Realiser) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return f"yes if [{realiser.phrase(cell).text}], and otherwise no"


def _heading(heading: tree.Heading | tree.Clause, kind: Kind, realiser: Realiser) -> str:
    def limit(sign: Sign, value: tree.NounPhrase) -> str:
        words = realiser.phrase(value)
        text = (
            f"({words.text})"
            if words.has_joiner and isinstance(value, tree.Operation | tree.Sum)
            else words.text
        )
        if sign in ("=", "!="):
            return text if sign == "=" else f"not {text}"
        return f"{realiser.style.comparison(sign, MOMENTS.get(kind, 'noun'))} {text}"

    if not isinstance(heading, tree.Heading):
        return realiser.phrase(heading).text
    bands = [" and ".join(limit(*each) for each in band) for band in heading.bands]
    if any(band[1:] or band[0][0] != "=" for band in heading.bands):
        return "; or ".join(bands)
    return listed([*map(Phrase, bands)], "or").text if bands else "anything else"

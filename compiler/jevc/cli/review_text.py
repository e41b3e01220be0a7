"""The review of a draft, as the terminal shows it."""

from collections.abc import Iterator

from jevc.dataset.check import Findings
from jevc.drafting.boundaries import Boundary, boundaries
from jevc.drafting.review import Clause, assumptions, clauses
from jevc.syntax.parse import parse


def review(findings: Findings, document: str) -> str:
    """Of a draft that passes."""
    policy, parsed = findings.policy, parse(findings.source)
    assert policy and policy.document
    sections = {
        "Each clause, and the passage that it comes from": [
            line for clause in clauses(parsed, policy.document) for line in _clause(clause)
        ],
        f"Passages of {document} that look like rules, and that nothing cites": [
            f"{passage.line:>4}  {passage.text}" for passage in findings.uncited() or ()
        ],
        "What the model assumed. If one decides an answer, a fair document must say it too": [
            f"{line:>4}  {text}" for line, text in assumptions(parsed)
        ],
        "Boundary cases: is each answer the one that you would give?": [
            line for case in boundaries(policy) for line in _case(case)
        ],
    }
    return "\n".join(
        line
        for number, (title, lines) in enumerate(sections.items(), 1)
        for line in ["", f"{number}. {title}", "", *(lines or ["      None."])]
    )


def _clause(clause: Clause) -> Iterator[str]:
    margin = " " * (4 * clause.is_arm)
    for place, text in enumerate(clause.lines):
        yield f"{'' if place else clause.line:>4}  {margin}{text}"
    yield from (f'      {margin}    > "{words}" (line {line})' for line, words in clause.passages)


def _case(case: Boundary) -> Iterator[str]:
    answers = ", ".join(f"{key}: {answer}" for key, answer in case.answers.items())
    edges = ", ".join(f"`{condition}` on line {line}" for line, condition in case.thresholds)
    yield f"   -  {' '.join(case.state.split())}"
    yield f"          {answers}" + f"   (at the edge of {edges})" * bool(edges)

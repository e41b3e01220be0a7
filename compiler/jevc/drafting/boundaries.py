"""A few cases that between them lie on both sides of as many thresholds as they can, and give each answer."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np

from jevc.cases.search.generator import Generator
from jevc.cases.search.targets import Target, Targets
from jevc.dataset.pipeline import Options
from jevc.dataset.render.policies import PolicyWriter
from jevc.ir.kinds import Kind
from jevc.ir.policy import Policy, Question
from jevc.syntax.source import Span

CASES = 12
_WORTH = {"answer": 3.0, "arm": 2.0, "edge": 1.0, "decides": 0.5, "misreading": 0.1}
_THRESHOLD = 4.0  # the rule's own edges count for more than the calendar's


@dataclass(frozen=True)
class Boundary:
    state: str
    answers: dict[str, str]
    thresholds: list[tuple[int, str]]  # the line and text of each condition that it was chosen for


def boundaries(policy: Policy) -> list[Boundary]:
    """With each param as the document writes it."""
    policy, fixed = Options(as_written=True).applied(
        replace(policy, header=replace(policy.header, items=None))
    )
    writer = PolicyWriter(policy, targets := Targets(policy), is_open=True, abstains=False)
    cases = Generator(writer.identity, targets, items=None, seed=0, fixed=fixed, excluded=None).first_items()
    rows, hits = writer.rows(cases, small=True), targets.hits(cases.batch)
    states, golds = rows.state.to_pylist(), rows.targets.to_pylist()
    worth = np.array([_THRESHOLD if _is_threshold(t) else _WORTH[t.kind] for t in targets.all])
    # Of equal cases the shorter is shown. Digits do not count, or every amount would be the least.
    costs = np.array([len(re.sub(r"\d+", "", state)) for state in states]) / 10_000
    shown = np.zeros(len(worth))
    found = []
    for _ in range(min(CASES, len(states))):
        row = int(np.argmax((worth / (1 + 4 * shown)) @ hits - costs))
        new = (targets.all[n] for n in np.flatnonzero(hits[:, row] & (shown == 0)))
        spans = sorted({_condition(policy, target.span) for target in new if _is_threshold(target)})
        edges = [(policy.source.line(span.start), policy.source.quote(span)) for span in spans]
        answers = {q.key: _label(q, json.loads(golds[row])[q.key]) for q in policy.questions}
        found.append((not spans, spans, Boundary(states[row], answers, edges)))
        shown, costs[row] = shown + hits[:, row], np.inf
    return [case for *_, case in sorted(found, key=lambda each: each[:2])]


def _is_threshold(target: Target) -> bool:
    return bool(target.edge and target.edge.distance)


def _condition(policy: Policy, span: Span) -> Span:
    """The whole of `age in 3..14`, where the threshold is its `3`."""
    around = (node.span for node in policy.nodes if node.kind is Kind.BOOL)
    found = (whole for whole in around if whole.start <= span.start and span.end <= whole.end)
    named = (whole for whole in found if any(map(str.isalpha, policy.source.quote(whole))))
    return min(named, key=lambda whole: whole.end - whole.start, default=span)


def _label(question: Question, target: dict[str, float]) -> str:
    gold = max(target, key=target.__getitem__)
    return dict(zip(question.kind.ids, question.kind.labels, strict=True)).get(gold, gold)

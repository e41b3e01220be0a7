"""A policy with one clause changed, for a `rule` probe where no param will do.

Unlike most mutants, each of these could have been typed, and so can be worded.
"""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from jevc.formats.items.meta import Edit
from jevc.ir import nodes, traversal
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import walk
from jevc.semantics.instances import instances
from jevc.semantics.mutants import OTHER_END, Editor, is_one_test
from jevc.semantics.proofs import prove
from jevc.syntax.diagnostics import has_errors


def why_unedited(policy: Policy) -> str | None:
    """Only jevc's own words are sure to follow a change."""
    if policy.document:
        return "a document's words are never rewritten"
    if not all(question.stated for question in policy.questions):
        return "the rule is not stated"
    state = policy.state
    if any(template.prints(param) for template in policy.templates for param in policy.params) or (
        state and (state.compiled.pieces is None or not all(map(state.prints, policy.rule_facts)))
    ):
        return "a template might not follow a change of the rule"
    return None


class Clauses:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._sound: dict[Edit, bool] = {}

    @cached_property
    def edits(self) -> dict[Edit, list[Node]]:
        """Each with all the instances of its clause."""
        groups = [] if why_unedited(self._policy) else instances(_conditions(self._policy))
        found = [
            (Edit(kind=kind, start=group[0].span.start, end=group[0].span.end), group)
            for group in groups
            for kind in _edited(group[0])
        ]
        counts = Counter(edit for edit, _ in found)
        return {edit: group for edit, group in found if counts[edit] == 1}

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._policy)

    def edited(self, edit: Edit) -> Policy:
        def changed(node: Node) -> Node:
            return _edited(node)[edit.kind]

        tables = self._editor.with_nodes({node: changed(node) for node in self.edits[edit]}, changed)
        pairs = zip(self._policy.questions, tables, strict=True)
        questions = tuple(replace(question, table=table) for question, table in pairs)
        return replace(self._policy, questions=questions, expectations=())

    def is_sound(self, edit: Edit) -> bool:
        """Whether it is a change that jevc makes, and passes the proofs that a spec must."""
        if edit in self.edits and edit not in self._sound:
            self._sound[edit] = not has_errors(prove(self.edited(edit), with_warnings=False))
        return self._sound.get(edit, False)


def _conditions(policy: Policy) -> list[Node]:
    """Those that are worded where they stand: none in a table's headings, a range or a call's arguments."""
    apart = set(traversal.heading_parts(policy.clauses))
    for node in policy.clauses:
        if isinstance(node, nodes.Lookup):
            apart.update(axis.key for axis in node.axes)
        elif isinstance(node, nodes.Junction) and is_one_test(node):
            apart.update(node.operands)
        elif isinstance(node, nodes.Term):
            apart.update(
                walk(*(value for _, value in node.arguments if not isinstance(value, nodes.Element)))
            )
    apart.update(node for question in policy.questions for node in _in_answers(question))
    return [node for node in policy.clauses if node.kind is Kind.BOOL and node not in apart]


def _in_answers(question: Question) -> set[Node]:
    """An answer such as "2 or 3" repeats its own condition, and would contradict a change."""
    if isinstance(question, AmountQuestion):
        return set()
    words = " ".join(f"{answer.label} {answer.description}" for answer in question.answers)
    numbers = set(map(Fraction, re.findall(r"[0-9]{1,30}(?:\.[0-9]{1,30})?", words)))
    repeated = set[Node]()
    for node in walk(*(arm.condition for arm in question.table.arms)):
        parts = traversal.children(node)
        has_number = any(isinstance(part, nodes.Constant) and part.value in numbers for part in parts)
        if has_number or (isinstance(node, nodes.Junction) and repeated.intersection(parts)):
            repeated.add(node)
    return repeated


def _edited(node: Node) -> dict[str, Node]:
    found: dict[str, Node] = {}
    if isinstance(node, nodes.Compare) and node.operator in OTHER_END:
        found[OTHER_END[node.operator]] = replace(node, operator=OTHER_END[node.operator])
    if isinstance(node, nodes.Junction) and not is_one_test(node):
        swapped = replace(node, operator="or" if node.operator == "and" else "and")
        found[swapped.operator] = swapped
    if isinstance(node, nodes.Compare | nodes.Member | nodes.Junction | nodes.Read | nodes.Aggregate):
        found["not"] = nodes.Not(node.span, Kind.BOOL, node)
    return found

"""A spec with its names and types resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from jevc.ir.answers import Answer, AnswerKind
from jevc.ir.documents.document import Document
from jevc.ir.domains import OneOf
from jevc.ir.header import Header
from jevc.ir.nodes import Apply, Constant, Member, Node, Table, Term, Variable
from jevc.ir.traversal import variables_in, walk
from jevc.syntax.source import Source, Span


class CompiledTemplate(Protocol):
    """What the sandbox in jevc.text makes of a template."""

    text: str
    names: frozenset[str]  # those that it reads
    set_apart: frozenset[str]  # those that it always prints as they are, between literal texts
    pieces: tuple[tuple[str, str | None], ...] | None  # if it is only literal text and bare names

    def render(self, values: Mapping[str, Any]) -> str: ...


@dataclass(frozen=True, eq=False)
class Template:
    compiled: CompiledTemplate
    span: Span

    def prints(self, variable: Variable) -> bool:
        return variable.root in self.compiled.names


@dataclass(frozen=True, eq=False)
class Question:
    kind: AnswerKind
    key: str
    span: Span
    text: Template
    table: Table
    spans: Mapping[str, Span]  # where each answer is first spelled, by its symbol
    arm_wordings: tuple[str | None, ...]
    stated: bool

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.kind.answers


@dataclass(frozen=True, eq=False)
class Expectation:
    span: Span
    claim: Node
    condition: Node | None


EVERYWHERE = -1  # the place of a misreading of a list itself, and so of every clause that reads it


@dataclass(frozen=True)
class Misreading:
    """One small change to a policy, such as `<` for `<=`."""

    kind: str
    clause: int  # the id of the clause that is changed
    place: int  # which of its operands or arms


@dataclass(frozen=True, eq=False)
class Policy:
    source: Source
    header: Header
    state: Template | None
    facts: tuple[Variable, ...]
    params: tuple[Variable, ...]
    lets: tuple[Term, ...]
    questions: tuple[Question, ...]
    assumptions: tuple[Node, ...]
    expectations: tuple[Expectation, ...]
    document: Document | None = None
    is_reworded: bool = False  # it is the `generated` of a policy that has its owner's words

    @property
    def is_prose(self) -> bool:
        return self.header.state == "prose"

    @cached_property
    def generated(self) -> "Policy":
        """The same policy in jevc's own words: with no document, and with JSON in place of prose."""
        if not (self.document or self.is_prose):
            return self
        header = replace(self.header, state="json") if self.is_prose else self.header
        return replace(self, header=header, document=None, is_reworded=True)

    def explains_absence(self, fact: Variable) -> bool:
        """Its `default` quotes the document. The value may be a placeholder, so no item shows it."""
        return self.document is not None and fact.span in self.document.defaults

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.params + self.facts

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(question.table for question in self.questions)

    @property
    def guards(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(fact.guard for fact in self.facts if fact.guard))

    @property
    def templates(self) -> tuple[Template, ...]:
        return (*filter(None, [self.state]), *(question.text for question in self.questions))

    @cached_property
    def rule_facts(self) -> tuple[Variable, ...]:
        """The facts that some draw of the rule reads. The others are distractors."""
        read = set(variables_in(self.tables))
        return tuple(fact for fact in self.facts if fact in read)

    @cached_property
    def clauses(self) -> tuple[Node, ...]:
        """Every part of the questions' rules, each after its own parts. A clause's id is its place here."""
        return tuple(walk(*self.tables))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        claims = [part for e in self.expectations for part in (e.claim, e.condition) if part]
        return tuple(walk(*self.tables, *self.guards, *self.lets, *self.assumptions, *claims))

    @cached_property
    def codes(self) -> dict[str, int]:
        """A number for every `one of` value and every answer, so that any two can be compared."""
        found = [answer.symbol for question in self.questions for answer in question.kind.answers]
        found += [value for v in self.variables if isinstance(v.domain, OneOf) for value in v.domain.values]
        for node in self.nodes:
            if isinstance(node, Member):
                found += node.values
            elif isinstance(node, Apply):
                found += node.operator.typing.values
            elif isinstance(node, Constant) and isinstance(node.value, str):
                found.append(node.value)
        return {symbol: code for code, symbol in enumerate(dict.fromkeys(found))}

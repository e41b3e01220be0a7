"""A spec with its names and types resolved."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from jevc.ir.answers import Answer, AnswerKind
from jevc.ir.domains import OneOf
from jevc.ir.header import Header
from jevc.ir.nodes import Constant, Member, Node, Table, Term, Variable, variables_in, walk
from jevc.syntax.source import Source, Span
from jevc.text.templates import UserTemplate


@dataclass(frozen=True, eq=False)
class Template:
    compiled: UserTemplate
    span: Span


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

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.params + self.facts

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(question.table for question in self.questions)

    @property
    def guards(self) -> tuple[Node, ...]:
        return tuple(fact.guard for fact in self.facts if fact.guard)

    @property
    def templates(self) -> tuple[Template, ...]:
        return (*filter(None, [self.state]), *(question.text for question in self.questions))

    @cached_property
    def rule_facts(self) -> tuple[Variable, ...]:
        """The facts that some draw of the rule reads. The others are distractors."""
        read = set(variables_in(self.tables))
        return tuple(fact for fact in self.facts if fact in read)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        claims = [part for e in self.expectations for part in (e.claim, e.condition) if part]
        return tuple(walk(*self.tables, *self.guards, *self.lets, *self.assumptions, *claims))

    @cached_property
    def codes(self) -> dict[str, int]:
        """A number for every `one of` value and every answer, so that any two can be compared."""
        found = [answer.symbol for question in self.questions for answer in question.answers]
        found += [value for v in self.variables if isinstance(v.domain, OneOf) for value in v.domain.values]
        for node in self.nodes:
            if isinstance(node, Member):
                found += node.values
            elif isinstance(node, Constant) and isinstance(node.value, str):
                found.append(node.value)
        return {symbol: code for code, symbol in enumerate(dict.fromkeys(found))}

"""From declarations to a policy."""

import sys
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from jevc import limits
from jevc.policy import lint
from jevc.policy.declared import domain_of, wording_of
from jevc.policy.domains import Filler, Flag, OneOf, Options, Range, Value, decimal
from jevc.policy.expressions import Checker
from jevc.policy.header import read_header
from jevc.policy.nodes import (
    Constant,
    Kind,
    Member,
    Node,
    Pick,
    Read,
    Term,
    Variable,
    Wording,
    is_condition,
    walk,
)
from jevc.policy.policy import Expectation, Policy, Question, Template
from jevc.policy.scope import Meaning, Named, Scope
from jevc.policy.tables import question_of, template_of, value_table
from jevc.syntax import tree
from jevc.syntax.diagnostics import Diagnostic, Mistake
from jevc.syntax.parse import Parsed
from jevc.syntax.source import Span

# Every pass recurses a few calls deep for each level of nesting that a spec may have.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * limits.NESTING))


@dataclass(frozen=True)
class Resolved:
    policy: Policy  # lacks the declarations that have errors
    diagnostics: tuple[Diagnostic, ...]
    provable: bool  # no assumption is lacking, so a proof about the rest means something


def resolve(parsed: Parsed) -> Resolved:
    return _Resolver(parsed).run()


class _Resolver:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.scope = Scope(parsed.source, parsed.declarations, self._define)
        self.checker = Checker(self.scope)
        self.questions: dict[str, Question] = {}

    def run(self) -> Resolved:
        scope, declarations = self.scope, self.parsed.declarations
        header, diagnostics = read_header(self.parsed.source, declarations)
        meanings = [scope.attempt(lambda n=name: scope.meaning(n)) for name, _ in scope.declared.values()]  # type: ignore[misc]
        variables = [
            m.variable if isinstance(m, Read | Pick) else m
            for m in meanings
            if isinstance(m, Read | Pick | Variable)
        ]
        assumptions = [self._assumption(d) for d in declarations if isinstance(d, tree.Assume)]
        expectations = [self._expectation(d) for d in declarations if isinstance(d, tree.Expect)]
        policy = Policy(
            source=self.parsed.source,
            header=header,
            state=self._state(header.state),
            facts=tuple(variable for variable in variables if variable.is_fact),
            params=tuple(variable for variable in variables if not variable.is_fact),
            lets=tuple(m for m in meanings if isinstance(m, Term) and m.name not in self.questions),
            questions=tuple(self.questions[name] for name in scope.declared if name in self.questions),
            assumptions=tuple(filter(None, assumptions)),
            expectations=tuple(filter(None, expectations)),
        )
        diagnostics += [*self.parsed.diagnostics, *scope.diagnostics]
        whole = not any(diagnostic.severity == "error" for diagnostic in diagnostics)
        unreadable = [d.keyword for d in declarations if isinstance(d, tree.Unreadable)]
        too_large = _sizes(policy)
        diagnostics += too_large + lint.review(policy, scope.used, whole=whole)
        provable = (
            all(assumptions) and not too_large and not any(word.startswith("as") for word in unreadable)
        )
        return Resolved(policy, tuple(diagnostics), provable)

    def _state(self, state: str | tree.String) -> Template | None:
        if isinstance(state, str):
            return None
        line = next(d for d in self.parsed.declarations if isinstance(d, tree.Setting) and d.value is state)
        return self.scope.attempt(lambda: template_of(state.text, line.span))

    def _assumption(self, assume: tree.Assume) -> Node | None:
        return self.scope.attempt(lambda: self.checker.check(assume.condition, "assume", Kind.BOOL))

    def _expectation(self, expect: tree.Expect) -> Expectation | None:
        parts = filter(None, (expect.claim, expect.condition))
        nodes = self.scope.attempt(lambda: self.checker.each(parts, "expect", Kind.BOOL))
        return Expectation(expect.span, nodes[0], nodes[1] if expect.condition else None) if nodes else None

    def _define(self, declaration: Named) -> dict[str, Meaning]:
        match declaration:
            case tree.Let(name=name, value=value):
                body = (
                    value_table(value, self.checker)
                    if isinstance(value, tree.ValueTable)
                    else self.checker.check(value, "rule")
                )
                return {
                    name.text: Term(
                        name.span, body.kind, name.text, self._wording(declaration, body.kind), body
                    )
                }
            case tree.Question():
                return {declaration.key.text: self._answer(question_of(declaration, self.checker))}
            case tree.Variable():
                return self._variables(declaration)

    def _wording(self, declaration: tree.Let | tree.Variable, kind: Kind | None) -> Wording:
        # A slip in the wording leaves the name usable, so that other mistakes are still found.
        return self.scope.attempt(lambda: wording_of(declaration.phrases, kind)) or Wording()

    def _answer(self, question: Question) -> Node:
        """What a question's key stands for in an expectation."""
        self.questions[question.key] = question
        answer = Term(question.span, Kind.SYMBOL, question.key, Wording(), question.table)
        if question.kind == "score":
            self.scope.scales[answer] = tuple(level.symbol for level in question.answers)
        return Member(question.span, Kind.BOOL, answer, ("true",)) if question.kind == "noul" else answer

    def _variables(self, declaration: tree.Variable) -> dict[str, Meaning]:
        is_fact = declaration.role == "fact"
        if declaration.guard and not is_fact:
            raise Mistake("only a fact can have a `when`", declaration.guard.span)
        if isinstance(declaration.type, tree.PickType):
            if is_fact:
                raise Mistake(
                    "`pick` is for params", declaration.type.span, "a fact with a few values is a `one of`"
                )
            return self._picks(declaration, declaration.type)
        domain = domain_of(declaration.type)
        guard = self.checker.check(declaration.guard, "rule", Kind.BOOL) if declaration.guard else None
        kind = {Flag: Kind.BOOL, OneOf: Kind.SYMBOL, Range: Kind.NUMBER}.get(type(domain))
        kind = Kind.DATE if isinstance(domain, Range) and domain.kind == "date" else kind
        wording = self._wording(declaration, kind)
        meanings: dict[str, Meaning] = {}
        for name in declaration.names:
            variable = Variable(name.text, name.span, is_fact, domain, wording, guard)
            if kind is None or isinstance(domain, Filler):
                meanings[name.text] = variable
            elif is_fact or isinstance(domain, Range | Options):
                meanings[name.text] = Read(name.span, kind, variable)
            else:
                options = tuple(Constant(name.span, kind, domain.value(i)) for i in range(domain.size))
                meanings[name.text] = Pick(name.span, kind, variable, options)
        return meanings

    def _picks(self, declaration: tree.Variable, pick: tree.PickType) -> dict[str, Meaning]:
        options = self.checker.each(pick.options, "rule")
        kind = self.checker.alike(options)
        labels = tuple(self.parsed.source.quote(option.span) for option in pick.options)
        names = [name.text for name in declaration.names]
        if len(names) > len(options):
            message = (
                f"{len(names)} names need {len(names)} different options, and this pick has {len(options)}"
            )
            raise Mistake(message, pick.span)
        constants = tuple(_value(option) for option in options if isinstance(option, Constant))
        domain = Options(labels, constants if len(constants) == len(options) else None)
        spelled = list(domain.constants or ("".join(label.split()) for label in labels))
        for place, option in enumerate(pick.options):
            if spelled[place] in spelled[:place]:
                raise Mistake("this option is listed twice", option.span)
        wording = self._wording(declaration, kind)
        return {
            name.text: Pick(
                name.span,
                kind,
                Variable(name.text, name.span, False, domain, wording, None, tuple(names[:i])),
                options,
            )
            for i, name in enumerate(declaration.names)
        }


def _value(constant: Constant) -> Value:
    if not isinstance(constant.value, Fraction):
        return constant.value
    if constant.kind is Kind.DATE:
        return date.fromordinal(int(constant.value))
    return decimal(constant.value, constant.digits) if constant.digits else int(constant.value)


def _sizes(policy: Policy) -> list[Diagnostic]:
    conditions = [node for node in walk(*policy.tables) if is_condition(node)]
    counted: list[tuple[str, list[Span], int]] = [
        ("facts and params", sorted(variable.span for variable in policy.variables), limits.VARIABLES),
        ("questions", [question.span for question in policy.questions], limits.QUESTIONS),
        ("conditions", [node.span for node in conditions], limits.CONDITIONS),
    ]
    return [
        Diagnostic(f"a spec may have at most {most:,} {what}", spans[most])
        for what, spans, most in counted
        if len(spans) > most
    ]

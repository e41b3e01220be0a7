"""From declarations to a policy."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from jevc import limits
from jevc.ir import lint
from jevc.ir.amounts import amount_question_of
from jevc.ir.answers import AMOUNTS, Noul, Score
from jevc.ir.arms import check_loose_arm, question_of, template_of, value_table
from jevc.ir.declared import domain_of, wording_of
from jevc.ir.documents.citations import document_of
from jevc.ir.documents.review import review_citations
from jevc.ir.domains import Options
from jevc.ir.expressions import Checker
from jevc.ir.facts import ListFact, clashes, default_of, list_fact
from jevc.ir.header import read_header
from jevc.ir.kinds import Kind, Value, scalar
from jevc.ir.lookups import lookup
from jevc.ir.nodes import Constant, Member, Node, Pick, Read, Term, Variable, Wording
from jevc.ir.policy import CompiledTemplate, Expectation, Policy, Question, Template
from jevc.ir.scope import Meaning, Named, Reported, Scope
from jevc.ir.sizes import excesses
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, has_errors
from jevc.syntax.parse import Parsed
from jevc.syntax.source import Span

# Every pass recurses a few calls deep for each level of nesting that a spec may have.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * limits.NESTING))


@dataclass(frozen=True)
class Resolved:
    policy: Policy  # lacks the declarations that have errors
    diagnostics: tuple[Diagnostic, ...]
    provable: bool  # no assumption is lacking, so a proof about the rest means something
    warned: tuple[Span, ...] = ()  # comparisons that already have a warning


def resolve(
    parsed: Parsed, compile_template: Callable[[str], CompiledTemplate], room: Mapping[str, int] | None = None
) -> Resolved:
    """`room` gives lists more slots than their ranges do, for users' own records."""
    return _Resolver(parsed, compile_template, room or {}).run()


class _Resolver:
    def __init__(
        self, parsed: Parsed, compile_template: Callable[[str], CompiledTemplate], room: Mapping[str, int]
    ) -> None:
        self.parsed, self.room = parsed, room
        self.scope = Scope(parsed.source, parsed.declarations, self._define, compile_template)
        self.checker = Checker(self.scope)
        self.questions: dict[str, Question] = {}

    def run(self) -> Resolved:
        scope, declarations = self.scope, self.parsed.declarations
        header, diagnostics = read_header(self.parsed.source, declarations)
        names = [name for name, _ in scope.declared.values() if not scope.parameters(name)]
        meanings = [scope.attempt(partial(scope.meaning, name)) for name in names]
        variables = [variable for meaning in meanings for variable in _variables_of(meaning)]
        diagnostics += clashes([variable for variable in variables if not variable.slot])
        unreadable = [d for d in declarations if isinstance(d, ast.Unreadable)]
        for declaration in unreadable:
            for arm in declaration.arms:
                check_loose_arm(arm, self.checker)
        assumptions = [self._assumption(d) for d in declarations if isinstance(d, ast.Assume)]
        expectations = [self._expectation(d) for d in declarations if isinstance(d, ast.Expect)]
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
        policy = replace(policy, document=document_of(policy, declarations, scope.report))
        too_large, thresholds = excesses(policy), list(lint.thresholds(policy))
        diagnostics += [*self.parsed.diagnostics, *scope.diagnostics, *too_large]
        diagnostics += thresholds + lint.review(policy, scope, whole=not has_errors(diagnostics))
        diagnostics += [*review_citations(policy), *lint.misplaced_tells(policy, declarations)]
        provable = all(assumptions) and not too_large and all(d.keyword != "assume" for d in unreadable)
        return Resolved(policy, tuple(diagnostics), provable, tuple(found.span for found in thresholds))

    def _state(self, state: str | ast.String) -> Template | None:
        for line in self.parsed.declarations:
            if isinstance(line, ast.Setting) and isinstance(state, ast.String) and line.value is state:
                return template_of(state.text, line.span, self.scope)
            if isinstance(line, ast.Unreadable) and line.keyword == "state":
                return template_of("", line.span, self.scope)  # as for any template with a fault
        return None

    def _assumption(self, assume: ast.Assume) -> Node | None:
        return self.scope.attempt(lambda: self.checker.check(assume.condition, "assume", Kind.BOOL))

    def _expectation(self, expect: ast.Expect) -> Expectation | None:
        parts = filter(None, (expect.claim, expect.condition))
        nodes = self.scope.attempt(lambda: self.checker.each(parts, "expect", Kind.BOOL))
        return Expectation(expect.span, nodes[0], nodes[1] if expect.condition else None) if nodes else None

    def _define(self, declaration: Named) -> dict[str, Meaning]:
        match declaration:
            case ast.Let(name=name, value=value):
                body = (
                    value_table(value, declaration.phrases, self.checker)
                    if isinstance(value, ast.ValueTable)
                    else lookup(value, self.checker)
                    if isinstance(value, ast.Lookup)
                    else self.checker.check(value, "rule")
                )
                wording = wording_of(declaration.phrases, body.kind, self.scope.report)
                return {name.text: Term(name.span, body.kind, name.text, wording, body)}
            case ast.QuestionDeclaration():
                check = amount_question_of if declaration.kind in AMOUNTS else question_of
                return {declaration.key.text: self._answer(check(declaration, self.checker))}
            case ast.Variable():
                return self._variables(declaration)

    def _answer(self, question: Question) -> Node:
        """What a question's key stands for in an expectation."""
        self.questions[question.key] = question
        answer = Term(question.span, question.table.kind, question.key, Wording(), question.table)
        if isinstance(question.kind, Score):
            self.scope.scales[answer] = tuple(level.symbol for level in question.answers)
        is_condition = isinstance(question.kind, Noul)
        return Member(question.span, Kind.BOOL, answer, ("true",)) if is_condition else answer

    def _variables(self, declaration: ast.Variable) -> dict[str, Meaning]:
        is_fact, guard = declaration.role == "fact", None
        if declaration.guard and not is_fact:
            hint = "a param belongs to the policy, and is always there"
            self.scope.report(Diagnostic("only a fact can have a `when`", declaration.guard.span, hint))
        elif declaration.guard:
            guard = self.scope.attempt(partial(self.checker.check, declaration.guard, "rule", Kind.BOOL))
        if is_fact and declaration.guard and not guard and isinstance(declaration.type, ast.ListType):
            raise Reported
        if isinstance(declaration.type, ast.ListType):
            return {
                name.text: list_fact(name, declaration, guard, self.room.get(name.text, 0), self.scope.report)
                for name in declaration.names
            }
        if declaration.default and not is_fact:
            hint = "each item has its own value; `--set` fixes one"
            self.scope.report(Diagnostic("only a fact can have a `default`", declaration.default.span, hint))
        if isinstance(declaration.type, ast.PickType):
            if is_fact:
                hint = "a fact with a few values is a `one of`, or a range with a `step`"
                raise Mistake("`pick` is for params", declaration.type.span, hint)
            return self._picks(declaration, declaration.type)
        domain = domain_of(declaration.type, self.scope.report)
        kind = domain.kind
        wording = wording_of(declaration.phrases, kind, self.scope.report)
        if is_fact and declaration.guard and not guard:
            raise Reported
        meanings: dict[str, Meaning] = {}
        default = default_of(declaration, domain) if is_fact else None
        for name in declaration.names:
            variable = Variable(name.text, name.span, is_fact, domain, wording, guard, default=default)
            if kind is None:
                meanings[name.text] = variable
            elif not is_fact and not kind.is_numeric:
                options = tuple(
                    Constant(name.span, kind, scalar(domain.value(i))) for i in range(domain.size)
                )
                meanings[name.text] = Pick(name.span, kind, variable, options)
            else:
                meanings[name.text] = Read(name.span, kind, variable)
        return meanings

    def _picks(self, declaration: ast.Variable, pick: ast.PickType) -> dict[str, Meaning]:
        if len(pick.options) > limits.ARMS:
            message = f"a pick may have at most {limits.ARMS:,} options"
            raise Mistake(message, pick.options[limits.ARMS].span, "this is one too many")
        options = self.checker.each(pick.options, "rule")
        kind = self.checker.comparer.alike(options)
        labels = tuple(self.parsed.source.quote(option.span) for option in pick.options)
        names = [name.text for name in declaration.names]
        if len(names) > len(options):
            message = f"{len(names)} names need {len(names)} options, and this pick has {len(options)}"
            raise Mistake(message, pick.span, "each name gets a different one")
        constants = tuple(_value(option) for option in options if isinstance(option, Constant))
        domain = Options(labels, constants if len(constants) == len(options) else None)
        spelled = list(domain.constants or ("".join(label.split()) for label in labels))
        for place, option in enumerate(pick.options):
            if spelled.index(spelled[place]) < place:
                self.scope.report(Diagnostic("this option is listed twice", option.span))
        wording = wording_of(declaration.phrases, kind, self.scope.report)
        meanings: dict[str, Meaning] = {}
        for place, name in enumerate(declaration.names):
            rivals = tuple(rival for rival in names[:place] if self.scope.declared[rival][1] is declaration)
            variable = Variable(name.text, name.span, False, domain, wording, rivals=rivals)
            meanings.setdefault(name.text, Pick(name.span, kind, variable, options))
        return meanings


def _variables_of(meaning: Meaning | None) -> list[Variable]:
    match meaning:
        case ListFact():
            return meaning.variables
        case Read() | Pick():
            return [meaning.variable]
        case Variable():
            return [meaning]
    return []


def _value(constant: Constant) -> Value:
    if not isinstance(constant.value, Fraction):
        return constant.value
    value = constant.kind.value_of(constant.value, constant.digits)
    assert value is not None
    return value

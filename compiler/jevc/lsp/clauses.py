"""The part of the rule that stands at a place in a spec: its English, and the passages that it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass

from jevc.ir.documents.document import Passages
from jevc.ir.documents.provenance import Provenance
from jevc.ir.nodes import NOWHERE, Points, Table, Term
from jevc.ir.policy import Policy, Question
from jevc.lsp.analysis import Analysis
from jevc.syntax import ast
from jevc.syntax.source import Span
from jevc.text.excerpts import Excerpts


@dataclass(frozen=True)
class Clause:
    english: str = ""
    passages: Passages = ()


def clause_at(spec: Analysis, offset: int) -> Clause:
    """A let, a param or a question where it is named, and otherwise the arm or the declaration around."""
    if spec.policy is None:
        return Clause()
    named = spec.mentions.at(offset)
    for mention in spec.mentions.declaring(named.symbol) if named else ():
        match mention.symbol, mention.declaration:
            case [str()], ast.Let() | ast.QuestionDeclaration() | ast.Variable(role="param"):
                offset = mention.span.start
    around = list(nodes_at(spec, offset))
    clause = _clause(spec.policy, around) if around else Clause()
    quotes = spec.document.quotes if spec.document else {}
    passages = [quotes[node.span] for node in around if node.span in quotes] or clause.passages
    return Clause(clause.english, tuple(passage for passage in passages if passage != NOWHERE))


def nodes_at(spec: Analysis, offset: int) -> Iterator[ast.Node]:
    """From the declaration inwards."""
    for declaration in spec.parsed.declarations:
        if _holds(declaration.span, offset):
            yield from (node for node in ast.walk(declaration) if _holds(_extent(node), offset))


def _holds(span: Span, offset: int) -> bool:
    return span.start <= offset <= span.end


def _extent(node: ast.Node) -> Span:
    if isinstance(node, ast.ValueArm | ast.AnswerArm) and node.citations:
        return Span(node.span.start, node.citations[-1].span.end)
    return node.span


def _clause(policy: Policy, around: list[ast.Node]) -> Clause:
    owners: list[Term | Question] = []
    match declaration := around[0]:
        case ast.Let(name=name):
            owners += [node for node in policy.nodes if isinstance(node, Term) and node.name == name.text]
        case ast.QuestionDeclaration(key=key):
            owners += [question for question in policy.questions if question.key == key.text]
        case ast.Variable(role="param") if policy.document:
            return Clause("", policy.document.params.get(declaration.names[0].text, ()))
        case ast.Variable(names=names) if policy.document and names[0].span in policy.document.defaults:
            return Clause("", policy.document.defaults[names[0].span])
        case _:
            return Clause(_claim(policy, declaration))
    arms = {node.span for node in around if isinstance(node, ast.ValueArm | ast.AnswerArm)}
    return _of_owner(policy, owners[0], arms) if owners else Clause()


def _of_owner(policy: Policy, owner: Term | Question, arms: set[Span]) -> Clause:
    body = owner.table if isinstance(owner, Question) else owner.body
    excerpts, provenance = Excerpts(policy), policy.document and Provenance(policy, policy.document)
    if isinstance(body, Table | Points):
        for place, arm in enumerate(body.arms):
            if arm.span in arms:
                passages = provenance.of_arm(body, arm) if provenance else ()
                return Clause(excerpts.arm(owner, body, place), passages)
    own = policy.document.lets.get(owner.name) if policy.document and isinstance(owner, Term) else None
    return Clause(excerpts.whole(owner), own or (provenance.through_lets(body) if provenance else ()))


def _claim(policy: Policy, declaration: ast.Node) -> str:
    """A guard or an assumption. An expectation reads answers, for which there are no words."""
    if isinstance(declaration, ast.Assume):
        words, conditions = "It is assumed that {}.", policy.assumptions
    elif isinstance(declaration, ast.Variable) and declaration.guard:
        words = "The record has it only if {}."
        conditions = tuple(fact.guard for fact in policy.facts if fact.guard and not fact.slot)
    else:
        return ""
    inside = (node for node in conditions if _holds(declaration.span, node.span.start))
    return next((words.format(Excerpts(policy).condition(node)) for node in inside), "")

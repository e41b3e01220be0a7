"""Checks of a whole policy that need no solver."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from jevc import limits
from jevc.ir.domains import Range
from jevc.ir.nodes import NOWHERE, Compare, Constant, Read, Term, Variable, Wording
from jevc.ir.policy import Policy
from jevc.ir.scope import Scope
from jevc.ir.traversal import variables_in, walk
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, suggest, warning
from jevc.syntax.source import Span


def review(policy: Policy, scope: Scope, *, whole: bool) -> list[Diagnostic]:
    """`whole` is false where some declarations had errors: what seems absent may then be in those."""
    misprints = list(islice(_printed_names(policy, scope), limits.DIAGNOSTICS))
    found = [*_twins(policy), *(misprints or _unshown(policy))]
    if whole:
        essentials = list(_essentials(policy))
        found += essentials or ([] if misprints else _unused(policy, scope))
    return found


def _essentials(policy: Policy) -> Iterator[Diagnostic]:
    end = len(policy.source.text.rstrip())
    if not policy.questions:
        yield Diagnostic(
            "this spec asks no question",
            Span(end, end),
            "add a `noul`, a `choice`, a `score`, a `number` or a `date`",
        )
    elif not policy.facts:
        yield Diagnostic(
            "this spec has no fact", policy.questions[0].span, "add one, such as: fact age: int 18..99"
        )


def _printed_names(policy: Policy, scope: Scope) -> Iterator[Diagnostic]:
    variables = {variable.root: variable for variable in policy.variables}
    lets = {name for name, (_, declared) in scope.declared.items() if isinstance(declared, ast.Let)}
    for template in policy.templates:
        for name in sorted(template.compiled.names):
            message = f"the template prints `{name}`, which "
            if name in variables and variables[name].domain.is_rule:
                yield Diagnostic(message + "picks a rule and not a value", template.span)
            elif name in lets or any(question.key == name for question in policy.questions):
                hint = "print the facts that it is made of"
                yield Diagnostic(message + "is no fact or param", template.span, hint)
            elif name not in {declared.partition(".")[0] for declared in scope.names}:
                yield Diagnostic(message + "is not declared", template.span, suggest(name, variables))


def _unshown(policy: Policy) -> Iterator[Diagnostic]:
    """A reader must see all that an answer depends on."""
    if not all(template.compiled.text for template in policy.templates):
        return  # a template had a fault, and it is not known what it would print
    in_state = policy.state.compiled.names if policy.state else {fact.root for fact in policy.facts}
    for question in policy.questions:
        for variable in variables_in([question.table]):
            if variable.root in in_state or variable.slot or question.text.prints(variable):
                continue
            hint = f"print it with {{{{ {variable.name} }}}}"
            if variable.is_fact and policy.state:
                message = f"the state omits `{variable.name}`, which the rule reads"
                yield Diagnostic(message, policy.state.span, hint)
            elif not question.stated:
                message = f"`{question.key}` is unstated, so nothing shows the param `{variable.name}`"
                yield Diagnostic(
                    message, question.span, "take `unstated` out" if variable.domain.is_rule else hint
                )


def _unused(policy: Policy, scope: Scope) -> Iterator[Diagnostic]:
    used = scope.used
    for name, _ in scope.declared.values():
        if scope.parameters(name) and name.text not in used:
            yield warning(f"`{name.text}` is never called", name.span, "so nothing in it is checked")
    shown = used.union(*(template.compiled.names for template in policy.templates))
    for param in policy.params:
        if param.name not in shown:
            yield warning(f"the param `{param.name}` is never used", param.span, "no rule reads it")
    for let in policy.lets:
        if let.name not in used:
            yield warning(f"`{let.name}` is never used", let.span, "only `jevc decide` will show its value")


def misplaced_tells(policy: Policy, declarations: Sequence[ast.Declaration]) -> Iterator[Diagnostic]:
    for line in declarations:
        if isinstance(line, ast.Variable | ast.Let):
            parts = (line, *line.fields) if isinstance(line, ast.Variable) else (line,)
            for phrase in (phrase for part in parts for phrase in part.phrases if phrase.part == "tells"):
                if isinstance(line, ast.Let) or line.role == "param":
                    yield Diagnostic(
                        "only a fact has `tells`", phrase.span, "a message gives the facts alone"
                    )
                elif not policy.is_prose:
                    yield warning("`tells` is never used", phrase.span, "add the line: state prose")


def thresholds(policy: Policy) -> Iterator[Diagnostic]:
    for node in walk(*policy.tables, *policy.lets, *policy.guards):
        if not isinstance(node, Compare) or node.span == NOWHERE:
            continue
        for subject, limit in ((node.left, node.right), (node.right, node.left)):
            match subject, limit:
                case Read(variable=Variable(domain=Range() as domain) as fact), Constant(
                    value=Fraction() as value
                ):
                    if not domain.low <= value <= domain.high:
                        name = policy.source.quote(subject.span) if fact.slot else fact.name
                        message = f"{policy.source.quote(limit.span)} is outside the range of `{name}`"
                        yield warning(message, node.span, f"its range is {domain}")


def _twins(policy: Policy) -> Iterator[Diagnostic]:
    owners: dict[str, str] = {}
    named: list[Variable | Term] = [*(fact for fact in policy.facts if not fact.slot), *policy.lets]
    for this in sorted(named, key=lambda named: named.span):
        for words in _readings(this.name, this.wording):
            other = owners.setdefault(words.casefold().removeprefix("the "), this.name)
            if other != this.name:
                message = f"`{other}` and `{this.name}` have the same wording"
                yield warning(message, this.span, f'a reader cannot tell which one "{words}" means')
                break


def _readings(name: str, wording: Wording) -> list[str]:
    return list(filter(None, [wording.says, wording.negated, wording.noun(name)]))

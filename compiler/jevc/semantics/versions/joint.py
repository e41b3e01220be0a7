"""Two versions of a policy as one, over the records that one of them allows.

The host keeps its facts, ranges and assumptions, and the guest's rules are made to read them. What
only the guest has comes along under a name that no spec can use. The evaluator and the solver then
take the whole as they take any policy.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from jevc.ir.domains import Flag, OneOf, Range
from jevc.ir.kinds import Kind, scalar
from jevc.ir.nodes import (
    FALSE,
    NOWHERE,
    TRUE,
    Apply,
    Arm,
    Constant,
    Drawn,
    Member,
    Node,
    Pick,
    Read,
    Table,
    Term,
    Variable,
    Wording,
)
from jevc.ir.operators.arithmetic import DIVIDE
from jevc.ir.operators.functions import FLOOR
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import children, variables_in, walk, with_children
from jevc.semantics import goals
from jevc.semantics.versions.matching import Link, Matching


@dataclass(frozen=True)
class Side:
    """One version's view of the joint policy."""

    policy: Policy
    variables: Mapping[Variable, Variable]  # its own, and those that stand for them
    nodes: Mapping[Node, Node]  # likewise; any that is not here stands for itself

    def node(self, node: Node) -> Node:
        return self.nodes.get(node, node)


@dataclass(frozen=True)
class Contest:
    """One question, as each version has it."""

    old: Question
    new: Question
    old_arm: Node  # the place of the arm that gives the answer, or -1 where there is no answer
    new_arm: Node
    differs: Node


class Joint:
    def __init__(self, matching: Matching, *, host_is_new: bool, fixed: Mapping[Variable, int]) -> None:
        host, guest = (matching.new, matching.old) if host_is_new else (matching.old, matching.new)
        variables = _stand_ins(matching, host, guest)
        roots = [*guest.tables, *guest.guards, *guest.assumptions]
        self.host = Side(host, {variable: variable for variable in host.variables}, {})
        shared = [(fact, variables[fact]) for fact in guest.facts if fact.name in matching.facts]
        # A record that leaves a fact out gives each version its own default.
        self.left_out = {theirs.name: _left_out(mine) for theirs, mine in shared if _disagree(theirs, mine)}
        self.guest = Side(guest, variables, _rebound(roots, variables, self.left_out))
        self.old, self.new = (self.guest, self.host) if host_is_new else (self.host, self.guest)
        stands_for = {**self.host.variables, **variables}
        self.fixed = {stands_for[variable].name: place for variable, place in fixed.items()}
        self.contests = [self._contest(old, new) for old, new in matching.questions]
        self.differs = goals.any_of(*(contest.differs for contest in self.contests))
        assumed = [self.guest.node(assumption) for assumption in guest.assumptions]
        allowed = {theirs.name: _allows(theirs, mine) for theirs, mine in shared}
        allowed |= {name: goals.any_of(absent, allowed[name]) for name, absent in self.left_out.items()}
        self.guest_allows = goals.all_of(*assumed, *allowed.values())
        # Both versions must allow the draw of the params.
        of_params = [node for node in assumed if not any(v.is_fact for v in variables_in([node]))]
        links = [_linked(link, stands_for) for link in matching.links]
        extra = [*variables.values(), *variables_in(self.left_out.values())]
        extra = [variable for variable in extra if variable not in host.variables]
        claims = [self.differs, self.guest_allows, *map(self.guest.node, guest.guards)]
        self.policy = replace(
            host,
            facts=(*host.facts, *(variable for variable in extra if variable.is_fact)),
            params=(*host.params, *(variable for variable in extra if not variable.is_fact)),
            lets=(Term(NOWHERE, Kind.BOOL, "", Wording(), goals.all_of(*claims)),),
            assumptions=(*host.assumptions, *of_params, *links, *_rivalries(guest, variables)),
            expectations=(),
        )

    def _contest(self, old: Question, new: Question) -> Contest:
        old_arm, old_answer = self._outcome(self.old, old)
        new_arm, new_answer = self._outcome(self.new, new)
        if old.table.kind is new.table.kind is Kind.SYMBOL:
            return Contest(old, new, old_arm, new_arm, goals.compared(old_answer, "!=", new_answer))
        before, after = _amount(self.old, old), _amount(self.new, new)
        differs: Node = TRUE
        if before and after and before.kind is after.kind:
            unanswered = (goals.compared(arm, "<", Fraction(0)) for arm in (old_arm, new_arm))
            differs = goals.any_of(*unanswered, goals.compared(before, "!=", after))
        return Contest(old, new, old_arm, new_arm, differs)

    def _outcome(self, side: Side, question: Question) -> tuple[Node, Node]:
        """The arm and the answer. Answers are compared as the specs spell them; "" is none."""
        table = side.node(question.table)
        assert isinstance(table, Table)
        undefined = FALSE if side is self.host else goals.negated(goals.has_value(table))
        labels = {answer.symbol: answer.label for answer in question.answers}
        answers = [labels.get(symbol, "") for symbol in _symbols(table)]
        conditions = [undefined, *(arm.condition for arm in table.arms)]

        def first(kind: Kind, values: list[Fraction] | list[str]) -> Table:
            arms = (
                Arm(NOWHERE, Constant(NOWHERE, kind, values[i]), test) for i, test in enumerate(conditions)
            )
            return Table(NOWHERE, kind, tuple(arm for arm in arms if arm.condition is not FALSE))

        places = [Fraction(place) for place in range(-1, len(answers))]
        return first(Kind.NUMBER, places), first(Kind.SYMBOL, ["", *answers])


def _symbols(table: Table) -> list[str]:
    return [str(arm.value.value) if isinstance(arm.value, Constant) else "" for arm in table.arms]


def _amount(side: Side, question: Question) -> Node | None:
    """A question's answer as an amount. A score whose levels are numbers may be rewritten as a `number`."""
    table = side.node(question.table)
    assert isinstance(table, Table)
    if table.kind is not Kind.SYMBOL:
        return table
    if not all(re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", symbol) for symbol in _symbols(table)):
        return None
    arms = zip(table.arms, _symbols(table), strict=True)
    return Table(NOWHERE, Kind.NUMBER, tuple(replace(a, value=goals.number(Fraction(s))) for a, s in arms))


def _stand_ins(matching: Matching, host: Policy, guest: Policy) -> dict[Variable, Variable]:
    same = matching.facts | {link.old.name for link in matching.links if link.old.domain == link.new.domain}
    named = {variable.name: variable for variable in host.variables}
    return {
        v: named[v.name] if v.name in same else replace(v, name=f"{v.name}'", guard=None, rivals=())
        for v in guest.variables
    }


def _disagree(theirs: Variable, mine: Variable) -> bool:
    return None not in (theirs.default, mine.default) and theirs.default != mine.default


def _default(fact: Variable) -> Constant:
    assert fact.default is not None
    return Constant(NOWHERE, fact.domain.kind or Kind.SYMBOL, scalar(fact.default))


def _left_out(fact: Variable) -> Node:
    """Where a fact has the host's default, one more bool says whether the record gave it."""
    default, is_absent = _default(fact), Variable(f"{fact.name}?", NOWHERE, True, Flag(), Wording())
    has_default = goals.compared(Read(NOWHERE, default.kind, fact), "=", default)
    return goals.all_of(Read(NOWHERE, Kind.BOOL, is_absent), has_default)


def _rebound(
    roots: list[Node], variables: Mapping[Variable, Variable], left_out: Mapping[str, Node]
) -> dict[Node, Node]:
    new: dict[Node, Node] = {}
    for node in walk(*roots):
        copy = with_children(node, dict(enumerate(new[child] for child in children(node))))
        if isinstance(copy, Read | Pick):
            copy = replace(copy, variable=variables[copy.variable])
        elif isinstance(copy, Drawn):
            copy = replace(copy, choices=tuple((variables[pick], place) for pick, place in copy.choices))
        if isinstance(node, Read) and node.kind is Kind.SYMBOL:
            # The guest's rule has no value for a symbol that only the host knows.
            is_known = _within(node.variable, variables[node.variable])
            copy = Table(node.span, node.kind, (Arm(node.span, copy, is_known),))
        if isinstance(node, Read) and (absent := left_out.get(node.variable.name)):
            arms = Arm(node.span, _default(node.variable), absent), Arm(node.span, copy, TRUE)
            copy = Table(node.span, node.kind, arms)
        new[node] = copy
    return new


def _at(variable: Variable, place: int) -> Node:
    return Drawn(NOWHERE, Kind.BOOL, ((variable, place),))


def _number(variable: Variable) -> Node:
    return Read(NOWHERE, Kind.NUMBER, variable)


def _linked(link: Link, stands_for: Mapping[Variable, Variable]) -> Node:
    old, new = stands_for[link.old], stands_for[link.new]
    if link.places is not None:
        return goals.any_of(*(goals.all_of(_at(old, i), _at(new, j)) for i, j in link.places))
    return TRUE if old is new else goals.compared(_number(old), "=", _number(new))


def _rivalries(guest: Policy, variables: Mapping[Variable, Variable]) -> Iterator[Node]:
    """The names of one pick differ."""
    named = {param.name: variables[param] for param in guest.params}
    for param in guest.params:
        for rival in param.rivals:
            if named[rival].name not in named[param.name].rivals:
                pairs = ((_at(named[param.name], i), _at(named[rival], i)) for i in range(param.domain.size))
                yield goals.negated(goals.any_of(*(goals.all_of(*pair) for pair in pairs)))


def _allows(theirs: Variable, mine: Variable) -> Node:
    within = _within(theirs, mine)
    return goals.any_of(goals.negated(mine.guard), within) if mine.slot and mine.guard else within


def _within(theirs: Variable, mine: Variable) -> Node:
    """The host's fact has a value that the guest's fact can have."""
    domain = theirs.domain
    if isinstance(domain, OneOf) and domain != mine.domain:
        return Member(NOWHERE, Kind.BOOL, Read(NOWHERE, Kind.SYMBOL, mine), domain.values)
    if not isinstance(domain, Range) or domain == mine.domain:
        return TRUE
    value = _number(mine)
    offset = goals.minus(value, goals.number(domain.low))
    steps = Apply(NOWHERE, Kind.NUMBER, DIVIDE, (offset, goals.number(domain.step)))
    return goals.all_of(
        goals.compared(value, ">=", domain.low),
        goals.compared(value, "<=", domain.high),
        goals.compared(steps, "=", Apply(NOWHERE, Kind.NUMBER, FLOOR, (steps,))),
    )

"""One part of a rule in English, for its author. Params stand by their names, as no value is drawn."""

from jevc.ir.nodes import Node, Points, Table, Term, is_otherwise
from jevc.ir.policy import Policy, Question
from jevc.text.plan import passages, tree
from jevc.text.plan.planner import Planner
from jevc.text.realiser.names import Names
from jevc.text.realiser.passages import realised, results_of
from jevc.text.realiser.sentences import Realiser
from jevc.text.style import Style


class Excerpts:
    def __init__(self, policy: Policy) -> None:
        self._planner = Planner(policy, None, keeps_exceptions=False)
        self._realiser = Realiser(policy.source, Names(policy), Style(0), None)

    def whole(self, owner: Term | Question) -> str:
        if isinstance(owner, Question):
            return self._worded(passages.question_rules(owner, self._planner))
        return self._worded(*(passage.plan(self._planner) for passage in passages.defined(owner, ())))

    def arm(self, owner: Term | Question, table: Table | Points, place: int) -> str:
        arm = table.arms[place]
        if isinstance(owner, Question):
            plan: tree.Plan = passages.question_rules(owner, self._planner)
        elif isinstance(table, Points):
            return self._worded(passages.points_line(owner, arm, self._planner)).removeprefix("- ")
        else:
            plan = passages.definition(owner, self._planner)
        assert isinstance(plan, tree.Rules)
        result = results_of(plan, self._realiser)[1][place]
        if is_otherwise(arm):
            return f"{'Otherwise' if place else 'In every case'}, {result}."
        return f"{'Otherwise, if' if place else 'If'} {self.condition(arm.condition)}, {result}."

    def condition(self, node: Node) -> str:
        return self._realiser.phrase(self._planner.clause(node)).text

    def _worded(self, *plans: tree.Plan) -> str:
        return "".join(realised(plan, self._realiser) for plan in plans).strip()

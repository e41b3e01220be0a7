"""The two steps of wording, each by itself."""

from jevc.text.plan import tree
from jevc.text.plan.planner import Planner
from jevc.text.realiser.phrases import Phrase, analysed, composed, listed
from tests.text.texts import unproved

SPEC = """
param strict: bool
fact age: int 0..99
fact member: bool
noul ok "Is it allowed?"
    yes if {}
    no otherwise
"""


def planned(condition, strict=0):
    policy = unproved(SPEC.format(condition))
    return Planner(policy, {"strict": strict}, keeps_exceptions=True).clause(
        policy.tables[0].arms[0].condition
    )


def test_a_negation_is_pushed_down_and_limits_on_one_subject_are_merged():
    plan = planned("not (age < 18 or 65 < age)")
    assert (plan.subject.named.name, plan.joint) == ("age", "and")
    assert [(sign, limit.node.value) for sign, limit in plan.limits] == [(">=", 18), ("<=", 65)]


def test_what_a_pick_settles_is_dropped():
    assert planned("member and strict", strict=0) is False
    assert isinstance(planned("member and strict", strict=1), tree.Statement)


def test_features_are_composed_and_not_read_back():
    relation = Phrase("on or before")
    assert not composed("{} {}", relation, analysed("the due date")).has_joiner
    assert composed("{} {}", relation, analysed("the date of sale or return")).has_joiner
    assert listed([analysed("red"), analysed("blue")], "or") == Phrase("red or blue", has_joiner=True)

"""The lets to which two versions give different values on one record."""

from collections.abc import Sequence

from jevc.cases.decisions import values_of
from jevc.chance import Mask
from jevc.formats.decisions import as_text
from jevc.ir.kinds import spell
from jevc.ir.nodes import Term, walk
from jevc.ir.policy import Question
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.goals import has_value
from jevc.semantics.three_valued import Certainty
from jevc.semantics.usage import Usage
from jevc.semantics.versions.joint import Contest, Joint, Side


def changed_lets(
    joint: Joint, contests: Sequence[Contest], evaluator: Evaluator
) -> tuple[tuple[str, str, str], ...]:
    """Each one's name, old value and new value, of those that these questions read in both versions."""
    old = _values(joint.old, [contest.old for contest in contests], evaluator)
    new = _values(joint.new, [contest.new for contest in contests], evaluator)
    return tuple((name, old[name], value) for name, value in new.items() if old.get(name, value) != value)


def _values(side: Side, questions: list[Question], evaluator: Evaluator) -> dict[str, str]:
    """A let is left out if it has no value, or rests on a fact whose `when` fails."""
    tables = [side.node(question.table) for question in questions]
    usage = Usage(tables, evaluator.batch)
    absent: dict[str, Mask] = {
        variable.name: ~evaluator.holds(side.node(own.guard))
        for own, variable in side.variables.items()
        if own.guard
    }
    certainty = Certainty(evaluator, absent)
    terms = {node.name: node for node in walk(*tables) if isinstance(node, Term) and usage.of(node)[0]}
    values = {}
    for let in side.policy.lets:
        term = terms.get(let.name)
        if term and certainty.of(term)[0] and evaluator.holds(has_value(term))[0]:
            (value,) = values_of(evaluator, term)
            values[let.name] = spell(value) if isinstance(value, str) else as_text(value)
    return values

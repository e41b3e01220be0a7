import numpy as np
import pytest

from jevc.chance import below, stream
from jevc.dataset.spec import checked
from jevc.semantics.batch import Batch, drawn
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.variations import Variations
from jevc.syntax.source import Source

SPEC = """\
fact member: bool
fact years: int 0..9 when member
fact price: decimal 1.0..9.0
fact count: int 1..5
fact tier: one of "gold", "plain"

let worth = points
    +price / count if price > 3
    +2 if tier = "gold"
    +3 if member and years > count
    +count if price < 5

noul high "Is it high?"
    yes if worth > 5
    no otherwise
"""


@pytest.mark.parametrize("size", [1, 200])
def test_variations_agree_with_a_whole_evaluation(size):
    policy = checked(Source("spec.jev", SPEC))._body
    batch, rows = Batch(size, drawn(policy.variables, stream(size))), np.arange(300) % size
    (question,), original = policy.questions, Evaluator(policy, batch)
    for fact in policy.facts[1:]:
        places = below(stream(len(rows), fact.name), fact.domain.size)
        whole = Evaluator(policy, batch.take(rows).with_columns({fact.name: places}))
        varied = Variations(original, rows, fact, places)
        assert varied.answers(question).tolist() == whole.answers(question).tolist()

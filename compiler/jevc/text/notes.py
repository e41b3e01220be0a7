"""What a rule relies on, and neither a document nor a message can be trusted to say."""

from collections import defaultdict
from collections.abc import Iterator

from jevc.ir.nodes import Apply, Node, Place, Read
from jevc.ir.operators.functions import ROUND
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import walk
from jevc.text.plan.passages import Passage, fixed
from jevc.text.prose import Teller
from jevc.text.realiser.names import list_noun

_HALVES = "In rounding to the nearest, a half goes up, to the greater number."


def told_defaults(policy: Policy, question: Question) -> Iterator[Passage]:
    """A message has no keys to name, so each default is given as the sentence that was left out."""
    teller, uses = Teller(policy), defaultdict[str, list[Node]](list)
    for node in walk(question.table):
        if (
            isinstance(node, Read)
            and (fact := node.variable).default is not None
            and not policy.explains_absence(fact)
        ):
            about = f" of any one {teller.element(fact.slot.list)}" if fact.slot else ""
            sentence = teller.sentences(fact, fact.default)[0]
            uses[f'Unless the message says otherwise{about}, take it to say: "{sentence}"'].append(node)
    return (fixed(words, *nodes) for words, nodes in uses.items())


def tie_breaks(question: Question) -> Iterator[Passage]:
    """The generated rule says these in passing, and so they are no conventions of its own."""
    uses = defaultdict[str, list[Node]](list)
    for node in walk(question.table):
        if isinstance(node, Apply) and node.operator is ROUND:
            uses[_HALVES].append(node)
        elif isinstance(node, Place) and node.keys:
            things = list_noun(node.element.list)
            uses[f"Where the {things} are put in order, those that tie stay as they are listed."].append(node)
    return (fixed(words, *nodes) for words, nodes in uses.items())

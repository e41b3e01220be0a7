"""A stored probe as an ordinary row and its policy, so that it is read and checked like any other."""

from itertools import pairwise

from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.probes.fields import dealt
from jevc.dataset.probes.text import Text, without_addition
from jevc.dataset.stored import Mismatch
from jevc.formats.items.meta import Edit
from jevc.formats.items.row import Item, ItemQuestion
from jevc.ir.policy import Policy


def as_ordinary(item: Item, policy: Policy) -> Item:
    """Without what was added, and with its fields in their old places. Raises Mismatch."""
    if not (item.meta and item.probe):
        return item
    meta, text = item.meta, Text(item.state, item.plain_questions())
    plain = without_addition(policy, text, meta.added) if meta.added else text
    if plain is None:
        raise Mismatch("its text does not hold what meta.added says")
    ends = [0, *(end for span in sorted(meta.moved) for end in span), len(plain.state)]
    if any(a > b for a, b in pairwise(ends)):
        raise Mismatch("meta.moved does not fit its state")
    questions = {key: ItemQuestion.model_validate(question) for key, question in plain.questions.items()}
    state = dealt(plain.state, meta.moved)[0]
    return item.model_copy(update={"state": state, "questions": questions, "variant": None})


def edit_of(item: Item) -> Edit | None:
    return item.meta.edit if item.meta and item.probe else None


def edited(clauses: Clauses, edit: Edit) -> Policy:
    """Raises Mismatch."""
    if not clauses.is_sound(edit):
        raise Mismatch("meta.edit is no change that jevc makes to this policy")
    return clauses.edited(edit)

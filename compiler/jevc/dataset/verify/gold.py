"""Derives a stored row's gold again, with the solver alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from jevc.dataset.abstaining import abstains, target_of
from jevc.dataset.render.amounts import LETTERS
from jevc.dataset.stored import Case, amounts_of
from jevc.formats.items.meta import Removal
from jevc.formats.items.row import Item
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import CANNOT_TELL, Amount, Answer
from jevc.ir.kinds import Value, plain
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import variables_in
from jevc.semantics.oracle import Derived, Oracle

_Known = tuple[tuple[str, Value], ...]


class GoldCheck:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._oracle = Oracle(policy)
        self._read = variables_in(policy.tables)
        self._facts = {fact.name: fact for fact in policy.facts}
        # What a reader can derive, who knows no ranges. Rows of a large set often share a case.
        self._derived = lru_cache(50_000)(lambda known: self._oracle.answers(dict(known), "any"))

    def faults(self, item: Item, case: Case) -> Iterator[str]:
        """Raises GaveUp where the solver does."""
        known = self._known(case.facts, case.params)
        derived = self._derived(known)
        open_ones = self._undecidable(item, case, known) if None in derived else set()
        for question, symbol in zip(self._policy.questions, derived, strict=True):
            target = target_of(item, self._policy, question)
            if abstains(item, self._policy) and not item.targets.get(question.key):
                yield f"the target of `{question.key}` is empty, where {CANNOT_TELL} is an answer"
            elif symbol is None and question not in open_ones:
                yield f"only the ranges or assumptions decide `{question.key}`, and a model sees neither"
            elif isinstance(question, AmountQuestion):
                yield from _amount_faults(item, question, target, symbol)
            elif fault := _target_fault(question, target, _answer(question, symbol)):
                yield fault
        yield from self._variant_faults(item, case, decidable=None not in derived)

    def _known(self, facts: Mapping[str, Value], params: Mapping[str, int]) -> _Known:
        values = (
            (v.name, facts.get(v.name) if v.is_fact else v.domain.value(params.get(v.name, 0)))
            for v in self._read
        )
        return tuple((name, value) for name, value in values if value is not None)

    def _undecidable(self, item: Item, case: Case, known: _Known) -> set[Question]:
        """A `missing` row is open within the assumptions. A user's own record need not meet them."""
        policy = self._policy
        views = [self._oracle.answers(dict(known), "range")]
        if item.variant == "missing" and policy.assumptions:
            values = {
                p.name: p.domain.value(case.params[p.name]) for p in policy.params if p.name in case.params
            }
            values |= {
                name: value
                for name, value in case.facts.items()
                if self._facts[name].domain.index_of(value) is not None
            }
            views.append(self._oracle.answers(values, "assumed"))
        return {q for q, *found in zip(policy.questions, *views, strict=True) if found == [None] * len(views)}

    def _variant_faults(self, item: Item, case: Case, *, decidable: bool) -> Iterator[str]:
        removed, variant = item.meta.removed if item.meta else None, item.variant
        if variant not in (None, "complete", "missing", "control"):
            yield f'its variant is "{variant}", which no policy row has'
        elif variant == "missing" and decidable:
            yield "it is a `missing` row, but its state decides every question"
        elif variant in ("complete", "control") and not decidable:
            yield f"it is a `{variant}` row, but its state leaves a question open"
        elif (variant in ("missing", "control")) != bool(removed):
            yield f"meta.removed does not fit its variant, which is {variant or 'null'}"
        elif removed and (removed.fact in case.facts or removed.fact not in self._facts):
            yield f"meta.removed names `{removed.fact}`, which is not a fact that the state lacks"
        elif removed:
            yield from self._disagreement_faults(removed, case)

    def _disagreement_faults(self, removed: Removal, case: Case) -> Iterator[str]:
        domain = self._facts[removed.fact].domain
        for number, question in enumerate(self._policy.questions):
            if pair := removed.disagree.get(question.key):
                places = [place for value in pair if (place := domain.index_of(value)) is not None]
                records = ({**case.facts, removed.fact: domain.value(place)} for place in places)
                answers = {self._derived(self._known(record, case.params))[number] for record in records}
                if len(answers - {None}) < 2:
                    yield (
                        f"meta.removed says that `{removed.fact}` of {pair[0]} and of {pair[1]} "
                        f"give different answers to `{question.key}`, and they do not"
                    )


def _answer(question: Question, symbol: Derived) -> Answer | None:
    return next((answer for answer in question.answers if answer.symbol == symbol), None)


def _amount_faults(
    item: Item, question: AmountQuestion, stored: Mapping[str, float], derived: Derived
) -> Iterator[str]:
    key, asked = question.key, item.questions.get(question.key)
    if asked is None:
        return  # the text's check reports it
    offered = amounts_of(asked, question)
    if asked.criteria is not None and not len(set(offered.values())) == len(
        asked.criteria
    ) - asked.kind.abstains == len(LETTERS):
        yield f"the options of `{key}` are not four different amounts"
    gold = None
    if isinstance(derived, Fraction):
        value = question.table.kind.value_of(derived)
        amount = str(derived) if value is None else plain(value)
        gold = Answer(amount, amount, amount)
    target: dict[str, float] = defaultdict(float)
    for id, weight in stored.items():
        target[asked.kind.id_of(id) if isinstance(asked.kind, Amount) else offered.get(id, f"({id})")] += (
            weight
        )
    if fault := _target_fault(question, target, gold):
        yield fault


def _target_fault(question: Question, target: Mapping[str, float], gold: Answer | None) -> str | None:
    weights = {answer: weight for answer, weight in target.items() if weight}
    if weights == ({gold.id: 1.0} if gold else {}):
        return None
    labels = {answer.id: answer.label for answer in question.answers}
    stored = ", ".join(
        labels.get(answer, answer) + f" {weight:g}" * (weight != 1 or len(weights) > 1)
        for answer, weight in weights.items()
    )
    found = f"the policy gives {gold.label} for this state" if gold else "this state does not decide it"
    return f"the target of `{question.key}` is {stored or 'empty'}, but {found}"

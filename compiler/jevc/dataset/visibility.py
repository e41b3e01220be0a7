"""Searches for two records that a policy's templates print alike, and whose answers differ.

A template is a black box, so this is no proof. The search starts from witnesses, which lie at every
threshold, changes them in the ways that printing tends to lose, and words those whose answer changed.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import numpy as np

from jevc.cases.identity import printed_names, shown_facts
from jevc.cases.search.explore import Explorer
from jevc.cases.search.pool import Pool
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Keys, below, fork, hashed, order, stream
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.render.records import rendered
from jevc.dataset.render.strings import distinct
from jevc.formats.decisions import as_text
from jevc.ir.amounts import AmountQuestion
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, plain
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy, Question, Template
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch, joined
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.products import is_tractable
from jevc.semantics.solver import Solver
from jevc.syntax.diagnostics import Diagnostic, SpecError, shortened
from jevc.text.templates import TemplateFault

_STARTS = 512  # records that the changes start from
_WORDED = 128  # records that are worded for each variable and each way of changing it
_FEW = 4  # variables; more of them share the effort that so many get
_SMALL = 2_048  # so many values are all tried
_CONSTANTS = 16  # the most numbers that are taken from the templates

Change = dict[str, Ints]  # new columns for some variables; a cell may lie outside its domain


def refuse_hiding(policy: Policy, fixed: Mapping[str, int]) -> None:
    if found := hiding(policy, fixed):
        raise SpecError(policy.source, [found])


def hiding(policy: Policy, fixed: Mapping[str, int]) -> Diagnostic | None:
    """It depends on no seed, so that `check`, `compile` and `verify` agree."""
    at_risk = {v for q in policy.questions for v in variables_in([q.table]) if _may_be_hidden(v, q, policy)}
    needed = [v for v in policy.variables if v in at_risk and v.name not in fixed]
    if not needed or not len(starts := _starts(policy, fixed)):
        return None
    batch = joined([starts, *_neighbours(Sampler(policy, fixed), starts, needed)])
    batch = batch.take(admissible(policy, batch))
    evaluator = Evaluator(policy, batch)
    texts = {template: _texts(evaluator, template) for template in policy.templates}
    for question in policy.questions:
        columns = [texts[template] for template in (policy.state, question.text) if template]
        columns += [
            np.where(evaluator.present(v), batch.columns[v.name], -1)
            for v in variables_in([question.table])
            if _is_spelled_out(v, question, policy)
        ]
        if pair := _collision(batch, hashed(len(batch), columns), _numbered(evaluator, question)):
            return _diagnostic(Evaluator(policy, batch.take(np.array(pair))), question)
    return None


def _labels(evaluator: Evaluator, question: Question) -> list[str]:
    if isinstance(question, AmountQuestion):
        from jevc.cases.decisions import values_of  # which imports the readers of records

        return list(map(as_text, values_of(evaluator, question.table)))
    return [question.answers[place].label for place in evaluator.answers(question).tolist()]


def _numbered(evaluator: Evaluator, question: Question) -> Ints:
    """Equal where the answers are."""
    if isinstance(question, AmountQuestion):
        return np.unique(_labels(evaluator, question), return_inverse=True)[1]
    return evaluator.answers(question)


def _is_spelled_out(variable: Variable, question: Question, policy: Policy) -> bool:
    """Whether jevc itself shows the value, in the state or in the rule."""
    if variable.is_fact:
        return not policy.state
    return question.stated and (not policy.document or variable.name in policy.document.written)


def _may_be_hidden(variable: Variable, question: Question, policy: Policy) -> bool:
    """Words may run into the text around them, and numbers that stand apart cannot."""
    is_apart = any(t and variable.name in t.compiled.set_apart for t in (policy.state, question.text))
    is_plain = is_apart and variable.domain.kind not in (Kind.SYMBOL, None)
    return not (is_plain or _is_spelled_out(variable, question, policy))


def _starts(policy: Policy, fixed: Mapping[str, int]) -> Batch:
    """Witnesses and their mutations, shuffled."""
    targets, keys = Targets(policy), stream(_STARTS, "visibility")
    pool = Pool(Sampler(policy, fixed), PolicyWriter(policy, targets).identity, targets, _STARTS // 8)
    with suppress(SpecError):  # if the solver gives up, the witnesses so far will do
        Explorer(pool, Solver(policy, fixed=fixed, pinned=True), 0).run(
            thorough=is_tractable(*policy.tables, *policy.assumptions)
        )
    if not len(pool.batch):
        return pool.batch
    batch = joined([pool.batch, pool.children(below(keys, len(pool.batch)), keys)])
    batch = batch.take(np.flatnonzero(admissible(policy, batch))[: max(_STARTS, len(pool.batch))])
    batch = pool.sampler.finished(batch, stream(len(batch), "starts"), pool.batch)
    # Short numbers are rare in a wide range, and they are the ones that run into their neighbours.
    short, keys = batch.take(below(keys[::2], len(batch))), keys[::2]
    for fact in (fact for fact in policy.facts if fact.domain.is_ordered):
        short.columns[fact.name][:] >>= below(fork(keys, fact.name), fact.domain.size.bit_length())
    batch = joined([batch, short.take(admissible(policy, short))])
    return batch.take(order(stream(len(batch), "order")))


def _neighbours(sampler: Sampler, starts: Batch, needed: Sequence[Variable]) -> Iterator[Batch]:
    policy, keys = sampler.policy, stream(len(starts), "neighbours")
    printed = {v.name: v for v in policy.variables if v.name in printed_names(policy) - sampler.fixed.keys()}
    code = "\n".join(template.compiled.text for template in policy.templates)
    numbers = dict.fromkeys(re.findall(r"(?<![\w.])[0-9][0-9_]{0,29}(?:\.[0-9]{1,30})?", code))
    constants = [Fraction(number.replace("_", "")) for number in numbers][:_CONSTANTS]
    constants += [one * other for one, other in pairwise(constants)]  # as in `minutes // 60 % 12`
    share = min(1, _FEW / len(needed))
    count = math.ceil(_WORDED * share)
    for variable in needed:
        column, domain = starts.columns[variable.name], variable.domain
        anywhere = {variable.name: below(fork(keys, variable.name), domain.size)}
        yield _sweep(_flipping(policy, starts, [anywhere], count)[0], variable, count, _SMALL // len(needed))
        if isinstance(domain, Range):
            for columns in ([column - 1, column + 1], list(_shifts(column, domain, constants))):
                yield from _flipping(policy, starts, [{variable.name: each} for each in columns], count)
    for branch in _branches(policy, starts, printed, code):
        yield branch
        for v in needed:
            anywhere = {v.name: below(stream(len(branch), "branch", v.name), v.domain.size)}
            yield from _flipping(policy, branch, [anywhere], count // 4 + 1)
    glues = dict.fromkeys(["", *re.findall(r"\}\}([0-9]+)\{\{", code)[:_CONSTANTS]])
    few = starts.take(np.arange(math.ceil(len(starts) * share)))
    mentions = [printed[word] for word in re.findall(r"\w+", code) if word in printed]
    pairs = [(a, b) for place, a in enumerate(mentions) for b in mentions[place + 1 : place + 3]]
    for a, b in dict.fromkeys(pairs):
        if a is not b and (a in needed or b in needed):
            recuts = [change for glue in glues for change in _recuts(few, a, b, glue)]
            yield from _flipping(policy, few, [*_trades(few, a, b), *recuts], count // 2)
    if math.prod(variable.domain.size for variable in printed.values()) <= _SMALL:
        keys = stream(4 * _SMALL, "anywhere")
        yield sampler.finished(sampler.anywhere(keys), keys, starts)


def _branches(policy: Policy, starts: Batch, printed: Mapping[str, Variable], code: str) -> Iterator[Batch]:
    """Records at each number that a template compares a value with. The rule may have no threshold there."""
    tests = re.findall(r"([\w.]+) *[<>=!]=? *(-?[0-9]{1,30}(?:\.[0-9]{1,30})?)", code)
    few = starts.take(np.arange(min(len(starts), _WORDED // 2)))
    for name, number in list(dict.fromkeys(tests))[:_CONSTANTS]:
        if name in printed and (place := printed[name].domain.index_of(number)) is not None:
            near = np.clip(place + np.arange(len(few)) % 3 - 1, 0, printed[name].domain.size - 1)
            batch = few.with_columns({name: near})
            if len(batch := batch.take(admissible(policy, batch))):
                yield batch


def _flipping(policy: Policy, starts: Batch, changes: Sequence[Change], count: int) -> list[Batch]:
    """For each change, some of the records whose answer it changes, as they are after it."""
    if not changes:
        return []
    sizes = {variable.name: variable.domain.size for variable in policy.variables}
    changed, origins = (
        joined([starts.with_columns(change) for change in changes]),
        np.tile(np.arange(len(starts)), len(changes)),
    )
    fits = np.all(
        [(changed.columns[name] >= 0) & (changed.columns[name] < sizes[name]) for name in changes[0]], axis=0
    )
    rows = np.flatnonzero(fits)
    tried = changed.take(rows)
    before, after = Evaluator(policy, starts), Evaluator(policy, tried)
    differs = np.stack([after.differs(before, origins[rows], question) for question in policy.questions])
    rows = rows[differs.any(axis=0) & admissible(policy, tried)]
    groups = [rows[rows // len(starts) == number] for number in range(len(changes))]
    each = math.ceil(count / max(1, sum(len(group) > 0 for group in groups)))
    return [changed.take(group[:each]) for group in groups]


def _sweep(records: Batch, variable: Variable, count: int, most: int) -> Batch:
    """Many values of one variable, each in the same few records. If it has at `most` so many, all of them."""
    size = variable.domain.size
    is_whole = size <= most or not variable.domain.is_ordered
    values = np.arange(size) if is_whole else below(stream(count, "sweep", variable.name), size)
    rows = np.arange(min(len(records), max(1, count // len(values))))
    return records.take(np.repeat(rows, len(values))).with_columns(
        {variable.name: np.tile(values, len(rows))}
    )


def _shifts(column: Ints, domain: Range, constants: Sequence[Fraction]) -> Iterator[Ints]:
    """What a remainder, a lost digit or year, a lost sign, or a special case in the template would hide."""
    for period in dict.fromkeys([*domain.periods, *constants]):
        if 1 < (steps := (period / domain.step).numerator) < domain.size:
            yield from (column - steps, column + steps)
    for centre in dict.fromkeys([Fraction(0), *constants, *(-number for number in constants)]):
        twice = 2 * (centre - domain.low) / domain.step
        if twice.denominator == 1 and 0 <= twice < 2 * domain.size:
            yield from (int(twice) - column, np.full_like(column, twice // 2))


def _trades(starts: Batch, a: Variable, b: Variable) -> Iterator[Change]:
    """What a sum, a difference or a sorted list would hide."""
    first, second = starts.columns[a.name], starts.columns[b.name]
    yield {v.name: below(stream(len(starts), "both", v.name), v.domain.size) for v in (a, b)}
    if a.domain == b.domain:
        yield {a.name: second, b.name: first}
    if isinstance(a.domain, Range) and isinstance(b.domain, Range):
        theirs, mine = (a.domain.step / b.domain.step).as_integer_ratio()
        if mine < a.domain.size and theirs < b.domain.size:
            yield from (
                {a.name: first + x, b.name: second + y} for x in (-mine, mine) for y in (-theirs, theirs)
            )


def _recuts(starts: Batch, a: Variable, b: Variable, glue: str) -> Iterator[Change]:
    """The two values as they would be read if their text, with `glue` between them, were cut elsewhere."""
    texts = [[plain(v.domain.value(place)) for place in starts.columns[v.name].tolist()] for v in (a, b)]
    for shift in (-1 - len(glue), 1 + len(glue)):
        change = {v.name: np.full(len(starts), -1) for v in (a, b)}
        for row, (one, other) in enumerate(zip(*texts, strict=True)):
            text, cut = one + glue + other, len(one) + shift
            if text.startswith(glue, cut):
                for variable, part in (a, text[:cut]), (b, text[cut + len(glue) :]):
                    place = variable.domain.index_of(part)
                    change[variable.name][row] = -1 if place is None else place
        yield change


def _texts(evaluator: Evaluator, template: Template) -> Ints:
    """For each record, a number that stands for its text. One that cannot be worded is like no other."""
    policy, batch, shown = evaluator.policy, evaluator.batch, shown_facts(evaluator, {})
    variables = [v for v in policy.variables if template.prints(v)]
    rows, places = distinct(
        hashed(len(batch), (np.where(shown.get(v.name, True), batch.columns[v.name], -1) for v in variables))
    )
    known: dict[str, int] = {}
    numbers = np.full(len(rows), -1)
    for place, row in enumerate(rows.tolist()):
        with suppress(TemplateFault):
            numbers[place] = known.setdefault(rendered(template, variables, batch, shown, row), place)
    return np.where(numbers[places] < 0, -1 - np.arange(len(batch)), numbers[places])


def _collision(batch: Batch, texts: Keys, answers: Ints) -> tuple[int, int] | None:
    """Two rows with one text and two answers, which differ in as few values as may be."""
    rows = order(texts)
    places = np.flatnonzero((texts[rows][1:] == texts[rows][:-1]) & (answers[rows][1:] != answers[rows][:-1]))
    if not len(places):
        return None
    differences = np.sum([c[rows[places]] != c[rows[places + 1]] for c in batch.columns.values()], axis=0)
    best = places[np.argmin(differences)]
    return int(rows[best]), int(rows[best + 1])


def _diagnostic(evaluator: Evaluator, question: Question) -> Diagnostic:
    policy, pair = evaluator.policy, evaluator.batch
    templates = [template for template in (policy.state, question.text) if template]
    names = {name for template in templates for name in template.compiled.names}
    differing = [
        v
        for v in policy.variables
        if v.root in names and np.ptp(pair.columns[v.name]) and evaluator.present(v).any()
    ]
    one, other = ([v.domain.label(int(pair.columns[v.name][row])) for v in differing] for row in (0, 1))
    if len(differing) == 1:
        records, hint = (
            f"`{differing[0].name}` is {one[0]} or {other[0]}",
            "print it for each element"
            if differing[0].slot
            else f"print it with {{{{ {differing[0].name} }}}}",
        )
    else:
        records = ", or ".join(
            " and ".join(f"`{v.name}` is {value}" for v, value in zip(differing, values, strict=True))
            for values in (one, other)
        )
        hint = "print each value in full, and keep them apart"
    template = next(t for t in templates if any(map(t.prints, differing)))
    variables = [v for v in policy.variables if template.prints(v)]
    text = " ".join(rendered(template, variables, pair, shown_facts(evaluator, {}), 0).split())
    first, second = _labels(evaluator, question)
    notes = (
        f"both read: {shortened(text, 200)}",
        f"`{question.key}` is {first} for the first, and {second} for the second",
    )
    return Diagnostic(
        f"the text reads the same whether {records}, but the answer differs", template.span, hint, notes
    )

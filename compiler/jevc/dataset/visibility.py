"""Catches a template that names a fact and still hides what the rule needs of it."""

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.generator import Generator
from jevc.chance import below, fork, stream
from jevc.ir.kinds import spell
from jevc.ir.nodes import variables_in
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.syntax.diagnostics import Diagnostic, SpecError

_TRIALS = 256


def check_visibility(generator: Generator) -> None:
    """Change one value of some witnesses. Where the gold changes, the text must."""
    identity, witnesses = generator.chunks.identity, generator.pool.batch
    policy = identity.policy
    if all(template.compiled.pieces is not None for template in policy.templates):
        return
    keys = stream(_TRIALS, generator.chunks.seed, "visibility")
    before = generator.sampler.finished(witnesses.take(below(keys, len(witnesses))), keys, witnesses)
    for variable in variables_in(policy.tables):
        values = below(fork(keys, variable.name), variable.domain.size)
        for number, threshold in enumerate(
            crossed := [t for t in generator.targets.thresholds if variable in t.facts]
        ):
            rows = np.arange(number, _TRIALS, len(crossed) + 1)
            values[rows] = moves.crossing(policy, before.take(rows), threshold.node, variable, keys[rows])
        after = before.with_columns({variable.name: values})
        changed = (Evaluator(policy, before).gold() != Evaluator(policy, after).gold()).any(axis=0)
        rows = np.flatnonzero(changed & admissible(policy, after))
        if len(rows) and len(
            hidden := rows[identity.items(before.take(rows)) == identity.items(after.take(rows))]
        ):
            one, other = (
                spell(variable.domain.value(int(b.columns[variable.name][hidden[0]])))
                for b in (before, after)
            )
            template = next(t for t in policy.templates if variable.name in t.compiled.names)
            message = f"the text reads the same whether `{variable.name}` is {one} or {other}"
            message += ", but the answer differs"
            raise SpecError(
                policy.source,
                [Diagnostic(message, template.span, f"print it with {{{{ {variable.name} }}}}")],
            )

"""A policy's instructions, for chosen params and in a chosen style."""

import json

import numpy as np

from jevc.dataset.render.questions import QuestionWriter
from jevc.ir.resolve import resolve
from jevc.ir.settings import fixed_params
from jevc.semantics.batch import batch_of
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.style import STYLES
from jevc.text.templates import UserTemplate


def unproved(text):
    """The policy, or None if it has an error. The proofs are skipped, since wording needs none."""
    resolved = resolve(parse(Source("worded.jev", text)), UserTemplate)
    return None if any(d.severity == "error" for d in resolved.diagnostics) else resolved.policy


def in_every_style(policy, places):
    """For each style, the instructions of all questions. `places` holds params' places in their domains."""
    batch = batch_of([{v.name: places.get(v.name, 0) for v in policy.variables}] * STYLES, policy.variables)
    column = QuestionWriter(policy).column(batch, np.arange(STYLES), {}, {})
    return ["\n\n".join(q["instructions"] for q in json.loads(cell).values()) for cell in column.to_pylist()]


def texts(spec, **params):
    policy = unproved(spec)
    assert policy, [d.message for d in resolve(parse(Source("worded.jev", spec)), UserTemplate).diagnostics]
    return in_every_style(policy, fixed_params(params, policy))

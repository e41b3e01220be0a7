"""Carries the naive interpreter's points and answers over to jevc's."""

from jevc.semantics.batch import batch_of

SYMBOLS = {"yes": "true", "no": "false"}


def places(sketch, point):
    return {name: sketch.names[name].values.index(value) for name, value in point.items()}


def batch(sketch, policy, points):
    rows = [{"customer": 0, "ticket": 0} | places(sketch, point) for point in points]
    return batch_of(rows, policy.variables)


def values(sketch, policy, point):
    """As the oracle takes them."""
    at = places(sketch, point)
    return {v.name: v.domain.value(at[v.name]) for v in policy.variables if v.name in at}


def symbols(sketch, point):
    return [SYMBOLS.get(answer, answer) for answer in sketch.answers(point).values()]


def possible(sketch, points):
    """For each question, the answers that these points give."""
    return [set(column) - {None} for column in zip(*(symbols(sketch, p) for p in points), strict=True)]

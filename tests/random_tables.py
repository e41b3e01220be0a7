"""Random `table by` lets, for tests.random_specs. Their headings take every record in range once."""

from itertools import pairwise

from tests.naive import TRUE


def table(grower, kind):
    axes = [_axis(grower) for _ in range(grower.random.randint(1, 2))]
    size = len(axes[0][1]) * (len(axes[1][1]) if axes[1:] else 1)
    cells = [grower.of(kind, grower.random.choice([0, 0, 1])) for _ in range(size)]
    if kind == "symbol":
        cells = [("text", "red"), *(grower.random.choice([cell, ("text", "blue")]) for cell in cells[1:])]
    return "table", tuple(axes), tuple(cells)


def _axis(grower):
    random = grower.random
    kind = random.choice([kind for kind, names in grower.readable.items() if names])
    key = grower.of(kind, 1) if grower.often(0.3) else random.choice(grower.readable[kind])
    if kind == "bool":
        headings = [("in", key, ("bool", truth)) for truth in random.sample([True, False], 2)]
    elif kind == "symbol":
        values = [("text", value) for value in sorted(grower.sketch.symbols(key))]
        cut = random.randint(1, len(values))
        headings = [("in", key, *some) for some in (values[:cut], values[cut:]) if some]
    else:
        headings = _bands(grower, key, kind)
    random.shuffle(headings)
    if grower.often(0.3):
        headings[-1] = TRUE
    elif grower.gaps and len(headings) > 1:
        spare = next((h for h in headings if not grower.sketch.value(h, grower.witness)), None)
        grower.assume(("not", spare))
        headings.remove(spare)
    return key, tuple(headings)


def _bands(grower, key, kind):
    others = [name for name in grower.readable[kind] if name != key and name[1].startswith("p")]
    if others and grower.often(0.4):
        return [(sign, key, others[0]) for sign in ("<", "=", ">")]
    limits = sorted({grower.near(key, kind) for _ in range(3)}, key=lambda limit: limit[1])
    if grower.often(0.5):
        return [("<", key, limits[0]), ("within", key, limits[0], limits[-1]), (">", key, limits[-1])]
    between = (("and", (">", key, low), ("<=", key, high)) for low, high in pairwise(limits))
    return [("<=", key, limits[0]), *between, (">", key, limits[-1])]

"""The sections on `jevc compile` and `jevc check`. The sides take turns, and the middle round counts."""

import importlib.util
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import hard_specs
from costs import HERE, MILLION, RENTAL, SPECS, Cost, Rows, against, in_turns, jevc, python, seconds

# It times itself, since its import takes longer than its work.
PEER = """
import reasoning_gym, sys, time
start = time.process_time()
list(reasoning_gym.create_dataset(sys.argv[1], size=int(sys.argv[2])))
print(time.process_time() - start)
"""


SHAPES = {"points": hard_specs.points, "and": hard_specs.conjunction, "arms": hard_specs.arms}
HARD: dict[str, Callable[[], str]] = {
    **{name: partial(shape, 300) for name, shape in SHAPES.items()},
    "lookup": partial(hard_specs.lookup, 200),
    "airline": (HERE.parent / "docs/examples/airline.jev").read_text,
    "lists": partial(hard_specs.two_lists, 2_000),
    "long": partial(hard_specs.long_table, 3),
    "dense": partial(hard_specs.long_table, 5),
    "rare": lambda: hard_specs.RARE,
}


def compiled(spec: Path, count: int = 400, *options: object) -> Cost:
    return jevc("compile", spec, "--items", count, "-o", "items.parquet", *options)


def saved(name: str, text: str) -> Path:
    (path := Path(f"{name}.jev")).write_text(text)
    return path


def throughput(name: str) -> Rows:
    counts = {"ours": 2 * MILLION, "loop": MILLION // 2}
    loop = partial(python, HERE / "loops.py", name, counts["loop"], "loop.parquet")
    costs = in_turns({"ours": partial(compiled, SPECS / f"{name}.jev", counts["ours"]), "loop": loop})
    rates = ([counts[side] / cost.seconds for cost in costs[side]] for side in counts)
    rounds = sorted((ours / theirs, ours, theirs) for ours, theirs in zip(*rates, strict=True))
    ratio, ours, theirs = rounds[len(rounds) // 2]
    spread = f"{rounds[0][0]:.1f} to {rounds[-1][0]:.1f}"
    yield name, f"{ratio:.1f} times the loop ({spread}): {ours:,.0f} against {theirs:,.0f} items a second"


def peers() -> Rows:
    if not importlib.util.find_spec("reasoning_gym"):
        yield "reasoning-gym", "not measured: pip install reasoning-gym"
        return
    for name in ("syllogism", "propositional_logic"):
        seconds = float(subprocess.check_output([sys.executable, "-c", PEER, name, "50000"]))
        yield f"reasoning-gym {name}", f"{50_000 / seconds:,.0f} items a second, with no start-up and no file"


def start() -> Rows:
    imports = partial(python, "-c", "import lark, pydantic, jinja2, z3, numpy, pyarrow.parquet")
    costs = in_turns({"rental": partial(compiled, RENTAL), "imports": imports})
    yield "rental against the imports", against(costs["rental"], costs["imports"])


def hard(name: str) -> Rows:
    spec = saved(name, HARD[name]())
    checks = {"check": partial(jevc, "check", spec)} if name in SHAPES else {}
    costs = in_turns({"rental": partial(compiled, RENTAL), "compile": partial(compiled, spec), **checks})
    yield f"{name} against rental", against(costs["compile"], costs["rental"])
    if checks:
        yield f"{name}, check against compile", against(costs["check"], costs["compile"])


def growth(name: str) -> Rows:
    """The smallest spec shows what does not grow: the start-up."""
    shape, sizes = (hard_specs.basket, (1, 5, 50)) if name == "list" else (SHAPES[name], (4, 30, 300))
    specs = {size: saved(f"{name}{size}", "fact buyer: person\n" + shape(size)) for size in sizes}
    costs = in_turns({str(size): partial(compiled, spec) for size, spec in specs.items()})
    yield f"{name}, by size", "; ".join(f"{size} in {seconds(each):.1f} s" for size, each in costs.items())


def scale() -> Rows:
    one, ten = compiled(RENTAL, MILLION), compiled(RENTAL, 10 * MILLION)
    yield "memory at 10 million", f"{ten.mebibytes:,.0f} MiB"
    yield "time per item at 10 million", f"{ten.seconds / 10 / one.seconds:.2f} times that at 1 million"


def workers() -> Rows:
    """Two compiles side by side show how much the second core can give at all."""

    def rental(count: int, output: str, *options: object) -> Cost:
        cost = jevc("compile", RENTAL, "--items", count, "-o", output, *options)
        Path(output).unlink()
        return cost

    def side_by_side() -> Cost:
        with ThreadPoolExecutor(2) as threads:
            both = threads.map(partial(rental, 5 * MILLION), ("a.parquet", "b.parquet"))
            return max(both, key=lambda cost: cost.elapsed)

    counts = {name: partial(rental, 10 * MILLION, "a.parquet", "--workers", name) for name in ("1", "2")}
    costs = in_turns({**counts, "halves": side_by_side})
    one, two, halves = ([replace(cost, seconds=cost.elapsed) for cost in each] for each in costs.values())
    yield "one process against two workers, by the clock", against(one, two)
    yield "the same against two separate compiles of half the items", against(one, halves)
    yield "CPU time of two workers against one process", against(costs["2"], costs["1"])


SECTIONS: dict[str, Callable[[], Rows]] = {
    **{f"throughput:{name}": partial(throughput, name) for name in ("admission", "rental", "fraud_points")},
    **{f"hard:{name}": partial(hard, name) for name in HARD},
    **{f"growth:{name}": partial(growth, name) for name in (*SHAPES, "list")},
    **{section.__name__: section for section in (start, peers, scale, workers)},
}

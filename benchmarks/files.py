"""The sections on `jevc decide` and `jevc score`. The sides take turns, and the middle round counts."""

import filecmp
import importlib.util
import json
import math
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from costs import HERE, MILLION, RENTAL, Cost, Rows, against, in_turns, jevc, python, seconds

RENTAL_PARAMS = ("--set=min_age=21", "--set=young_age=25", "--set=min_years=2", "--set=veteran_years=10")

write = partial(python, HERE / "file_inputs.py")
peer = partial(python, HERE / "file_peers.py")


def growth(sizes: Mapping[int, list[Cost]]) -> str:
    return "; ".join(
        f"{count:,} in {seconds(costs):.1f} s and {costs[0].mebibytes:,.0f} MiB"
        for count, costs in sizes.items()
    )


def decide() -> Rows:
    def decided(count: int) -> Cost:
        return jevc("decide", RENTAL, f"{count}.csv", *RENTAL_PARAMS, output=f"decided-{count}.csv")

    sizes = 1, MILLION, 10 * MILLION
    for count in sizes:
        write("rentals", count, f"{count}.csv")
    peers = {"the csv loop": partial(peer, "loop", f"{MILLION}.csv", output="the csv loop.csv")}
    if importlib.util.find_spec("duckdb"):
        peers["DuckDB"] = partial(peer, "duck", f"{MILLION}.csv", "DuckDB.csv")
    else:
        yield "decide against DuckDB", "not measured: pip install duckdb"
    costs = in_turns({"one": partial(decided, 1), "million": partial(decided, MILLION), **peers})
    for name in peers:
        if not filecmp.cmp(f"decided-{MILLION}.csv", f"{name}.csv", shallow=False):
            sys.exit(f"{name} decides otherwise")
        yield f"decide against {name}", against(costs["million"], costs[name])
    grown = costs["one"], costs["million"], [decided(sizes[-1])]
    yield "decide, by records", growth(dict(zip(sizes, grown, strict=True)))


def money() -> Rows:
    write("claims", MILLION, "claims.csv")
    costs = in_turns(
        {
            "ours": partial(jevc, "decide", "claims.jev", "claims.csv", output="ours.csv"),
            "loop": partial(peer, "claims", "claims.csv", output="loop.csv"),
        }
    )
    if not filecmp.cmp("ours.csv", "loop.csv", shallow=False):
        sys.exit("the loop decides otherwise")
    yield "decide on money and dates against the csv loop", against(costs["ours"], costs["loop"])


def blanks() -> Rows:
    count, decided = MILLION // 10, partial(jevc, "decide", "points.jev")
    write("points", count, "whole.csv")
    write("blanks", count, "blanks.csv")
    write("blanks", 10 * count, "more.csv")
    costs = in_turns({name: partial(decided, f"{name}.csv") for name in ("blanks", "whole")})
    yield "decide with 10% blanks against none", against(costs["blanks"], costs["whole"])
    yield (
        "decide with blanks, by records",
        growth({count: costs["blanks"], 10 * count: [decided("more.csv")]}),
    )


def score() -> Rows:
    def scored(count: int) -> Cost:
        return jevc("score", f"{count}.parquet", f"{count}.jsonl", "--json", output=f"{count}.json")

    sizes = MILLION // 10, MILLION
    for count in sizes:
        jevc("compile", RENTAL, "--items", count, "-o", f"{count}.parquet")
        write("answers", count, f"{count}.jsonl")
    script = partial(peer, "metrics", f"{MILLION}.parquet", f"{MILLION}.jsonl", output="script.json")
    costs = in_turns({"script": script, **{str(count): partial(scored, count) for count in sizes}})
    ours, theirs = (json.loads(Path(f"{name}.json").read_text()) for name in (MILLION, "script"))
    if not all(math.isclose(ours["skills"]["rules/rental"][name], theirs[name]) for name in theirs):
        sys.exit("the script scores otherwise")
    if not ours["diagnosis"]["rules/rental"]:
        sys.exit("the slip was not found")
    yield "score against the NumPy script", against(costs[str(MILLION)], costs["script"])
    yield "score, by items", growth({count: costs[str(count)] for count in sizes})


SECTIONS = decide, money, blanks, score

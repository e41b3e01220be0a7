"""Whatever the file holds, a run ends in items or in a diagnostic. JEVC_MUTATIONS=5000 looks harder."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from jevc import assets
from jevc.dataset.check import examine
from jevc.errors import JevcError
from jevc.syntax.diagnostics import draw
from jevc.syntax.source import read_source
from tests.ir.authoring import EVERYTHING

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("JEVC_MUTATIONS", "40"))
CASES = Path(__file__).parents[1] / "diagnostics" / "cases"
TOKEN = re.compile(r'\s+|"[^"\n]*"|\d{4}-\d\d-\d\d|\d+(?:\.\d+)?|\w+|\.\.|[<>!]=|.')
ALIKE = [r'".*"', r"\d{4}-.*", r"[\d.]*\d", r"[<>]=?|!?=", r"[-+*/]", "and|or|unless", r"\w+", r"(?s).*"]
ODD = [
    "0",
    "-1",
    "0.001",
    "9" * 18,
    '""',
    '"{{ x"',
    '"{}"',
    "9999-12-31",
    "(",
    ")",
    "not",
    "\n",
    "\n ",
    "true",
]


def tokens_of(text):
    """Without comments, and asking for few items."""
    text = re.sub(r"(?m)^#.*\n", "", text)
    return TOKEN.findall(
        re.sub(r"(?m)^missing \d+", "missing 2", re.sub(r"(?m)^items \d+", "items 10", text))
    )


VALID = [EVERYTHING, *(path.read_text(encoding="utf-8") for path in sorted(assets.SPECS.glob("*.jev")))]
FAULTY = [path.read_text(encoding="utf-8") for path in sorted(CASES.glob("*.jev"))]


def mutated(text, chance):
    tokens = tokens_of(text)
    for _ in range(chance.choice([1, 1, 2, 4])):
        here, there = chance.choices([i for i, token in enumerate(tokens) if token != " "], k=2)
        match chance.randrange(8):
            case 0:
                tokens[here] = ""
            case 1:
                tokens[here] += " " + tokens[here]
            case 2:
                tokens[here], tokens[there] = tokens[there], tokens[here]
            case 3:
                tokens[here] = chance.choice(ODD)
            case _:  # a token of the same kind mostly parses, and so reaches the later stages
                kind = next(kind for kind in ALIKE if re.fullmatch(kind, tokens[here]))
                tokens[here] = chance.choice([token for token in tokens + ODD if re.fullmatch(kind, token)])
    return "".join(tokens)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("mutations") / "t.jev"


def run(path, content):
    path.write_bytes(content)
    try:
        source = read_source(path)
    except JevcError as error:
        assert re.search(r"t\.jev:\d+:\d+: ", str(error))
        return
    found = examine(source)
    event("items" if found.ok else "diagnostics")
    assert found.ok == (found.items > 0)
    for diagnostic in found.diagnostics:
        assert 0 <= diagnostic.span.start <= diagnostic.span.end <= len(source.text)
        assert re.search(r"t\.jev:\d+:\d+\n", draw(source, diagnostic))


@settings(max_examples=EXAMPLES)
@given(st.integers(0, len(VALID) - 1), st.randoms(use_true_random=True))
def test_a_valid_spec_mutated(path, which, chance):
    run(path, mutated(VALID[which], chance).encode())


@settings(max_examples=2 * EXAMPLES)
@given(st.integers(0, len(FAULTY) - 1), st.randoms(use_true_random=True))
def test_a_faulty_spec_mutated(path, which, chance):
    run(path, mutated(FAULTY[which], chance).encode())


@settings(max_examples=3 * EXAMPLES)
@given(
    st.binary()
    | st.text().map(str.encode)
    | st.lists(st.sampled_from(sorted({*tokens_of(EVERYTHING), *ODD}))).map(" ".join).map(str.encode)
)
def test_any_bytes(path, content):
    run(path, content)

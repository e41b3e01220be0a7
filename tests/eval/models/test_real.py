"""With a real language model: pytest -m model. The second route needs SMOLLM_URL, a server that runs it."""

import os
from pathlib import Path

import pytest

from tests.eval.models.samples import evaluate, row, saved, write

pytestmark = pytest.mark.model

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROWS = [row(n, state="A guest waits at the door. " * (1 + 9 * n)) for n in range(3)]


def odds(jevc, model, *more):
    Path("answers.jsonl").unlink(missing_ok=True)
    write(ROWS)
    assert evaluate(jevc, model, *more).status == 0
    answers = [answer for line in saved() for answer in line["answers"].values()]
    assert len(answers) == 9
    return [p for a in answers for p in ([a["noul"]] if "noul" in a else a["probabilities"].values())]


def test_padding_in_a_batch_changes_no_answer(jevc):
    alone = odds(jevc, f"hf:{NAME}", "--concurrency", 1)
    assert odds(jevc, f"hf:{NAME}", "--concurrency", 9) == pytest.approx(alone, abs=1e-4)
    assert len({round(p, 3) for p in alone}) > 12


def test_a_prompt_that_is_too_long_is_refused(jevc):
    write([row(0, ["allow"], state="word " * 9000), row(1, ["allow"])])
    evaluate(jevc, f"hf:{NAME}")
    assert "the model reads 8,192" in saved()[0]["error"]
    assert 0 < saved()[1]["answers"]["allow"]["noul"] < 1


def test_a_server_gives_the_same_odds(jevc):
    """To within the spellings of a label that fall outside a server's top 20."""
    if not (url := os.environ.get("SMOLLM_URL")):
        pytest.skip("SMOLLM_URL is not set")
    served = odds(jevc, f"openai:{NAME}", "--base-url", url)
    assert served == pytest.approx(odds(jevc, f"hf:{NAME}"), abs=0.05)

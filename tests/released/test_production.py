"""Items that offer `cannot_tell`, and a scripted server's two tool calls for each. Never change them."""

import json
import shutil
from pathlib import Path

from tests.eval.models.servers import Http, servers  # noqa: F401

HERE = Path(__file__).parent
ITEMS, REPEATS = HERE / "abstain.jsonl", HERE / "repeats.jsonl"


def test_stored_abstentions_and_tries_open_whole(jevc):
    assert jevc("verify", ITEMS).status == 0
    for more in ([], ["--reread"]):
        scores = json.loads(jevc("score", ITEMS, REPEATS, "--json", *more).out)
        assert (scores["abstention"]["should"]["rate"], scores["abstention"]["should_not"]["rate"]) == (
            0.5,
            0.125,
        )
        assert scores["repeats"]["shipping/missing_facts"]["right_per_try"] == 0.625
        assert scores["usage"]["input_tokens"] == 6000


def test_a_stored_run_of_tool_calls_resumes(jevc, servers):  # noqa: F811
    server = servers.scripted([Http(400)])
    model = "--model", "openai:scripted", "--base-url", server.url, "--tools", "--option", "temperature=1"
    run = jevc("eval", ITEMS, *model, "--repeats", 2, "-o", shutil.copy(REPEATS, "answers.jsonl"))
    assert (run.status, server.bodies) == (0, [])

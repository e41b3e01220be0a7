"""An answers file with written replies, from a scripted server. Never change it."""

import json
import shutil
from pathlib import Path

from tests.eval.models.servers import completion, servers  # noqa: F401

HERE = Path(__file__).parent
ITEMS, REPLIES = HERE / "items.jsonl", HERE / "replies.jsonl"


def test_stored_replies_are_shown_and_read_again(jevc):
    for more in ([], ["--reread"]):
        skills = json.loads(jevc("score", ITEMS, REPLIES, "--json", "--report", "r.html", *more).out)[
            "skills"
        ]
        pairs = skills["shipping/missing_facts"]
        assert (pairs["accuracy"], pairs["unanswered"]) == (0.25, 1)
        assert all(text in Path("r.html").read_text("utf-8") for text in ("It came late.", "It depends."))


def test_a_stored_run_resumes(jevc, servers):  # noqa: F811
    server = servers.scripted([completion("Answer: A")])
    model = "--model", "openai:scripted", "--base-url", server.url, "--sample", "--max-tokens", 5000
    assert jevc("eval", ITEMS, *model, "-o", shutil.copy(REPLIES, "answers.jsonl")).status == 0
    assert len(server.bodies) == 1  # the reply that was cut off

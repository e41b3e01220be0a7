import json
import re
import signal
from pathlib import Path
from textwrap import indent

import pytest

from jevc.drafting.reply import spec_in
from jevc.drafting.review import assumptions
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from tests.eval.models.servers import Http, completion, pauses, servers  # noqa: F401

DOCUMENT = """# Café returns

Faulty goods are always refunded. Other goods are refunded within 30 days.

Staff must never accept a tip.
"""
SPEC = """items 30
fact days: int 0..60
fact faulty: bool default false
# Assumed: day 30 is in time,
# as most shops have it.
noul refund "Is a refund due?"
    yes if faulty per "Faulty goods are always refunded"
    yes if days <= 30 per "within 30 days"
    no otherwise
"""
MISSPELT = SPEC.replace("if days", "if dais")
WARNED = SPEC.replace("<= 30", "<= 31")


def fenced(spec):
    return completion(f"Here it is.\n\n```jev\n{spec}```\n")


@pytest.fixture
def draft(jevc, servers):  # noqa: F811
    Path("policy.md").write_text(DOCUMENT, encoding="utf-8")

    def run(replies, *more, document="policy.md"):
        server = servers.scripted([fenced(reply) if isinstance(reply, str) else reply for reply in replies])
        run = jevc("draft", document, "--model", "openai:m", "--base-url", server.url, *more)
        return run, [body["messages"] for body in server.bodies]

    return run


def test_the_diagnostics_go_back_and_the_review_follows(draft, jevc):
    run, (first, second) = draft([MISSPELT, SPEC], "--question", "Is a refund due?")
    assert run.status == 0
    assert first[0]["content"] == jevc("guide").out
    assert DOCUMENT in first[1]["content"] and "no other: Is a refund due?" in first[1]["content"]
    assert "if dais <= 30" in second[1]["content"] and "did you mean `days`?" in second[1]["content"]
    saved = Path("policy.jev").read_text()
    assert saved.startswith("# Drafted by a model, openai:m.\n") and "FAILS" not in saved
    assert jevc("check", "policy.jev").status == jevc("fmt", "--check", "policy.jev").status == 0

    _, clauses, uncited, assumed, cases = re.split(r"(?m)^[1-4]\. .*", run.out)
    line = saved.split("\n").index('    yes if days <= 30 per "within 30 days"') + 1
    assert re.search(rf'{line} +yes if days <= 30\n +> "within 30 days" \(line 3\)', clauses)
    assert uncited.split() == ["5", *["Staff", "must", "never", "accept", "a", "tip."]]
    assert (
        "day 30 is in time, as most shops have it." in assumed and "leaves out faulty, it is false" in assumed
    )
    shown = [
        (json.loads(state), answer) for state, answer in re.findall(r"- +(\{.*\})\n +refund: (\w+)", cases)
    ]
    assert len(shown) == len({str(state) for state, _ in shown}) == 12
    assert all((answer == "yes") == (state.get("faulty") or state["days"] <= 30) for state, answer in shown)
    assert {30, 31} <= {state["days"] for state, _ in shown if not state.get("faulty")}


def test_a_draft_that_still_fails_is_saved_and_marked(draft, jevc):
    run, asked = draft([MISSPELT], "--rounds", 3, "-o", "a/b.jev")
    assert (run.status, run.out, len(asked)) == (1, "", 3)
    assert "FAILS" in Path("a/b.jev").read_text().split("\n")[1]
    assert jevc("check", "a/b.jev").err.strip() in run.err


def test_warnings_go_back_once_and_a_worse_draft_never_replaces_a_better(draft):
    run, asked = draft([WARNED])
    assert (run.status, len(asked)) == (0, 2) and "does not hold this number" in run.err
    run, asked = draft([WARNED, MISSPELT, completion("Sorry.")], "--rounds", 3, "-o", "b.jev")
    assert (run.status, len(asked)) == (0, 3) and "days <= 31" in Path("b.jev").read_text()


@pytest.mark.parametrize(
    ("reply", "said", "requests"),
    [
        (completion("I cannot\x1b[2J do\nthat."), "no fenced block", 2),
        (completion("```jev\nI cannot", finish="length"), "raise --max-tokens", 1),
        (fenced("I cannot \u202e\n"), "control character U+202E", 2),
    ],
)
def test_a_reply_that_is_no_spec_is_kept_as_comments(draft, reply, said, requests):
    run, asked = draft([reply], "--rounds", 2)
    assert (run.status, len(asked)) == (1, requests) and said in run.err
    saved = Path("policy.jev").read_text()
    assert "FAILS" in saved and "# I cannot" in saved and saved.replace("\n", "").isprintable()


def test_a_server_that_fails_costs_no_draft_and_leaves_no_empty_file(draft):
    run, _ = draft([Http(401, {"error": "bad key"})])
    assert run.status == 1 and [path.name for path in Path().iterdir()] == ["policy.md"]
    run, _ = draft([WARNED, Http(401, {"error": "bad key"})])
    assert run.status == 0 and "round 2 failed" in run.err and "days <= 31" in Path("policy.jev").read_text()


@pytest.mark.parametrize(
    "line",
    ['document "secret.md"', 'document """\n    Refund all.\n    """', 'dataset "bfcl"', 'world "nim" with'],
)
def test_a_draft_reads_its_own_document_alone(draft, line):
    Path("secret.md").write_text("Other goods are refunded within 31 days, and the safe's code is 7741.")
    run, asked = draft([f"{line}\n{SPEC.replace('within 30', 'within 31')}"], "--rounds", 2)
    assert run.status == 1 and "not in the document" in run.err and "7741" not in str(asked) + run.err
    assert re.findall(r"(?m)^(?:document|dataset|world).*", Path("policy.jev").read_text()) == [
        'document "policy.md"'
    ]


def test_nothing_is_written_over_and_no_folder_is_named_to_the_model(draft, jevc, tmp_path):
    Path("private").mkdir()
    Path("private/policy.md").write_text("Another policy.")
    run, asked = draft([MISSPELT, SPEC], "-o", tmp_path / "private/shop.jev")
    assert run.status == 0 and "private" not in str(asked)
    assert Path("private/policy.md").read_text() == "Another policy."
    assert Path("private/shop.md").read_text(encoding="utf-8") == DOCUMENT
    saved = Path("private/shop.jev").read_text()
    run, asked = draft([SPEC], "-o", "private/shop.jev")
    assert (run.status, asked) == (1, []) and "already exists" in run.err
    assert Path("private/shop.jev").read_text() == saved and jevc("check", "private/shop.jev").status == 0


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("p.pdf", b"%PDF", "save p.pdf as text"),
        ("p.md", b" \n", "is empty"),
        ("p.txt", b"a " * 100_001, "larger"),
    ],
    ids=["pdf", "empty", "large"],
)
def test_a_bad_document_is_refused_before_any_request(draft, name, content, said):
    Path(name).write_bytes(content)
    run, asked = draft([SPEC], document=name)
    assert (run.status, asked) == (1, []) and said in run.err and not Path("p.jev").exists()


def test_only_a_chat_model_can_draft(jevc):
    run = jevc("draft", "policy.md", "--model", "python:os:getcwd")
    assert run.status == 2 and "no chat model" in run.err


@pytest.mark.parametrize(
    "reply",
    [
        "```\n{0}```",
        "{0}",
        "~~~text\n{0}~~~",
        "Here it is: ```jev\n{0}```",
        "```jev\n{0}",
        "<think>```jev\n{1}```</think>```jev\n{0}```",
        "```jev\n{1}```\nOr better:\n```jev\n{0}```\nThen run:\n```sh\njevc check\n```",
        "```jev\n{0}```\nYou could add:\n```jev\nfact tip: bool\n```",
    ],
)
def test_the_spec_is_found_in_a_reply(reply):
    assert spec_in(reply.format(SPEC, MISSPELT + "# and longer\n")).strip() == SPEC.strip()
    assert spec_in(reply.format(SPEC, MISSPELT).replace("\n", "\r\n")).strip() == SPEC.strip()


def test_an_attachment_is_sent_and_stands_in_the_items_and_no_other_file_is(draft, jevc):
    Path("policy.md").write_text(f"{DOCUMENT}See days.csv and notes.txt.\n", encoding="utf-8")
    Path("days.csv").write_text("goods;days\r\ncafé;30\r\n", encoding="utf-8-sig", newline="")
    Path("notes.txt").write_text("A secret.")
    Path("other.txt").write_text("Another secret.")
    run, (sent,) = draft([SPEC], "--attach", "days.csv")
    assert run.status == 0 and "goods;days\ncafé;30" in sent[1]["content"] and "secret" not in str(sent)
    assert re.findall(r"names (\S+), which is sent only with", run.err) == ["notes.txt"]
    assert jevc("compile", "policy.jev", "-o", "items.jsonl").status == 0
    row = json.loads(Path("items.jsonl").read_text(encoding="utf-8").split("\n")[0])
    assert "café;30" in str(row["state"]) + str(row["questions"])


def test_a_spec_that_is_indented_as_a_whole_is_found():
    assert spec_in(f"```jev\n{indent(SPEC, '  ')}```") == SPEC


@pytest.mark.parametrize("junk", [completion("Sorry."), "fact tip: bool\n"], ids=["refusal", "fragment"])
def test_a_reply_that_is_no_whole_spec_does_not_cost_the_draft_before_it(draft, junk):
    run, asked = draft([MISSPELT, junk], "--rounds", 3)
    assert run.status == 1 and "if dais" in Path("policy.jev").read_text()
    assert asked[2] == asked[1]


def test_ctrl_c_says_where_the_draft_so_far_is(draft, monkeypatch):
    def once(reply):
        monkeypatch.setattr("jevc.drafting.rounds.spec_in", lambda _: signal.default_int_handler(2, None))
        return spec_in(reply)

    monkeypatch.setattr("jevc.drafting.rounds.spec_in", once)
    run, _ = draft([MISSPELT])
    assert run.status == 130 and "saved as policy.jev" in run.err
    assert "if dais" in Path("policy.jev").read_text()


def test_a_question_cannot_be_excused_from_its_quotes(draft):
    spec = 'fact days: int 0..60\nnoul q "Due?"\n    unstated\n    yes if days <= 45\n    no otherwise\n'
    run, _ = draft([spec], "--rounds", 1)
    assert run.status == 1 and "this arm cites nothing" in run.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "files"), [("cafe\u0301.md", 1), ("my\u202fshop.md", 1), ("a\\b.md", 2), ("c:d.md", 2)]
)
def test_the_saved_spec_finds_its_document_whatever_that_is_called(draft, jevc, name, files):
    Path("policy.md").rename(name)
    run, _ = draft([SPEC], "-o", "shop.jev", document=name)
    assert run.status == jevc("check", "shop.jev").status == 0 and len(list(Path().glob("*.md"))) == files


def test_a_file_that_is_named_twice_is_sent_once(draft):
    Path("fees.csv").write_text("fee\n7741\n")
    run, asked = draft([SPEC], "--attach", "policy.md", "--attach", "fees.csv", "--attach", "./fees.csv")
    assert run.status == 0 and str(asked).count("7741") == str(asked).count("accept a tip") == 1


def test_an_assumption_is_listed_however_it_is_marked():
    comments = "# Assumption 1: a\n# ASSUMED - b,\n# assuming c\n\n# Fees\n\n# The policy is silent on d\n"
    assert assumptions(parse(Source("s.jev", comments))) == [
        (1, "Assumed: a"),
        (2, "Assumed: b, assuming c"),
        (7, "Assumed: The policy is silent on d"),
    ]

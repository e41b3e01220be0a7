import json
from datetime import datetime
from pathlib import Path

import pytest

import jevc as package
from jevc.formats.items.write import write_items
from tests.formats.exports.test_export import ROWS, lines
from tests.formats.hub.made import table

RELEASED = Path(__file__).parents[2] / "released"
REFUND = """param window: pick 14, 30, 60
fact days: int 0..90
fact faulty: bool
missing 4

noul refund "Is a refund due?"
    yes if faulty or not days > window
    no otherwise
"""


@pytest.fixture
def export(jevc, tmp_path):
    def run(items, to, *options):
        done = jevc("export", items, "--to", to, *options, "-o", tmp_path / "out.jsonl")
        assert done.status == 0, done.err
        return lines(tmp_path / "out.jsonl")

    return run


@pytest.fixture
def refund(jevc, tmp_path):
    (tmp_path / "refund.jev").write_text(REFUND)
    jevc(
        "compile", tmp_path / "refund.jev", "--items", 20, "--probes", "rule", "-o", tmp_path / "refund.jsonl"
    )
    return tmp_path / "refund.jsonl"


def said(messages):
    return messages[-1]["content"]


def rewards(replies, rows):
    return package.reward(replies, **{name: [row[name] for row in rows] for name in rows[0]})


def test_reasons_speak_only_of_what_the_model_sees(export, refund):
    items = {f"{item.id}/refund": item for item in package.load_items(refund)}
    rows = [row for row in export(refund, "sft", "--reasons") if said(row["completion"]).endswith("No")]
    rows = [row for row in rows if not items[row["id"]].meta.edit]
    for row in rows:
        item = items[row["id"]]
        days, window = json.loads(item.state)["days"], item.meta.params["window"]
        assert said(row["prompt"]).endswith('"Answer: <word>".')
        assert said(row["completion"]) == (
            "Rule for yes, if any of:\n"
            "  faulty is false; needs true: not met.\n"
            f"  days is {days}; needs at most {window}: not met.\n"
            "It does not apply.\n"
            "So the answer is no.\n"
            "Answer: No"
        )
    assert any(items[row["id"]].probe for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["items", "abstain", "amount_items", "open_items", "returns", "luggage"])
@pytest.mark.parametrize("options", [[], ["--reasons"]])
def test_the_chosen_reply_earns_the_reward_and_the_rejected_does_not(export, name, options):
    path = RELEASED / f"{name}.jsonl"
    asked = {row["id"]: row for row in export(path, "grpo", *options)}
    pairs = export(path, "dpo", *options)
    rows = [asked[pair["id"]] for pair in pairs]
    assert [pair["prompt"] for pair in pairs] == [row["prompt"] for row in rows]
    assert set(rewards([pair["chosen"] for pair in pairs], rows)) == {1.0}
    assert set(rewards([pair["rejected"] for pair in pairs], rows)) == {0.0}
    assert len(pairs) == len(asked) or name != "abstain"


@pytest.mark.parametrize("name", ["items", "amount_items", "open_items", "returns", "luggage"])
def test_a_rejected_answer_is_one_that_the_row_records_for_a_misreading(export, name):
    rejected = {r["id"]: said(r["rejected"]) for r in export(RELEASED / f"{name}.jsonl", "dpo")}
    for item in package.load_items(RELEASED / f"{name}.jsonl"):
        for key, question in item.questions.items():
            if item.gold(key) and (wrong := item.meta.misread[key].values()):
                kind = question.kind
                labels = kind.words or dict(zip(kind.ids, "ABCDEFGH", strict=False))
                assert rejected[f"{item.id}/{key}"] in [labels.get(id, f"Answer: {id}") for id in wrong]


def test_an_abstain_set_exports_whole(export):
    items = package.load_items(RELEASED / "abstain.jsonl")
    rows = export(RELEASED / "abstain.jsonl", "sft", "--reasons")
    for item, row in zip(items, rows, strict=True):
        assert said(row["completion"]).endswith("not given.\nAnswer: D") == (item.variant == "missing")
    assert any(item.variant == "missing" for item in items)


def test_a_system_message_takes_the_policy(export, refund, tmp_path):
    (tmp_path / "system.txt").write_text("Our rules: {{ policy }}")
    (tmp_path / "prompt.txt").write_text("{{ state }} / {{ instructions }}")
    row = export(refund, "sft", "--system", tmp_path / "system.txt", "--prompt", tmp_path / "prompt.txt")[0]
    item = package.load_items(refund)[0]
    assert row["prompt"] == [
        {"role": "system", "content": f"Our rules: {item.policy('refund').strip()}"},
        {"role": "user", "content": f"{item.state} / Is a refund due?"},
    ]
    assert said(row["completion"]) == {"true": "Yes", "false": "No"}[item.gold("refund")]


def test_a_holdout_takes_whole_policies_with_their_probes_and_pairs(jevc, export, tmp_path):
    specs = [tmp_path / f"refund{n}.jev" for n in range(5)]
    for n, spec in enumerate(specs):
        spec.write_text(REFUND.replace("14", str(10 + n)))
    jevc("compile", *specs, "--items", 4, "--probes", "rule", "-o", tmp_path / "items.jsonl")
    whole = export(tmp_path / "items.jsonl", "sft")
    sides = export(tmp_path / "items.jsonl", "sft", "--holdout", 0.4), lines(tmp_path / "out.holdout.jsonl")
    policies = [{row["id"].partition("refund")[2][0] for row in side} for side in sides]
    assert sorted(policies[0] | policies[1]) == list("01234") and list(map(len, policies)) == [3, 2]
    assert sorted(map(json.dumps, sides[0] + sides[1])) == sorted(map(json.dumps, whole))


def test_a_holdout_that_leaks_or_is_left_over_gets_a_warning(jevc, tmp_path):
    items, out = tmp_path / "items.jsonl", tmp_path / "out.jsonl"
    specs = [tmp_path / "a.jev", tmp_path / "b.jev"]
    for second, leaks in ((REFUND.replace("faulty", "broken"), False), (f"# A copy.\n{REFUND}", True)):
        for spec, text in zip(specs, (REFUND, second), strict=True):
            spec.write_text(text)
        jevc("compile", *specs, "--items", 4, "-o", items)
        run = jevc("export", items, "--to", "sft", "--holdout", 0.5, "-o", out)
        assert ("read just like one of the rest" in run.err) == ("warning" in run.err) == leaks
        assert "compile with --abstain" in run.err
    assert (
        "out.holdout.jsonl is from an earlier export" in jevc("export", items, "--to", "sft", "-o", out).err
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "sft", "--holdout", 0.1], "only one"),
        (["--to", "sft", "--holdout", 10], "such as 0.1"),
        (["--to", "inspect", "--holdout", 0.1], "is a test"),
        (["--to", "chat", "--reasons"], "sft, dpo and grpo"),
    ],
)
def test_what_cannot_be_done_is_refused(jevc, tmp_path, options, message):
    run = jevc("export", RELEASED / "items.jsonl", *options, "-o", tmp_path / "out.jsonl")
    assert run.status and message in " ".join(run.err.replace("│", " ").split())
    assert not list(tmp_path.iterdir())


def test_no_reasons_are_given_for_a_gold_that_the_policy_denies(jevc, refund, tmp_path):
    rows = lines(refund)
    first = rows[0]["targets"]["refund"]
    first["true"], first["false"] = first["false"], first["true"]
    refund.write_text("".join(json.dumps(row) + "\n" for row in rows))
    run = jevc("export", refund, "--to", "sft", "--reasons", "-o", tmp_path / "out.jsonl")
    assert run.status == 1 and f"does not give the gold of {rows[0]['id']}" in run.err


def test_rows_of_no_policy_export_without_reasons(jevc, export, tmp_path):
    write_items([table(ROWS)], tmp_path / "items.jsonl")
    rows = export(tmp_path / "items.jsonl", "grpo")
    assert f"\n{rows[0]['answer']}. m37: Move 37\n" in said(rows[0]["prompt"])
    assert rewards(["Answer: Move 37", "No", "I choose go.", "Answer: high", "no"], rows) == [1, 1, 1, 1, 0]
    assert (
        "only a policy's items"
        in jevc("export", tmp_path / "items.jsonl", "--to", "dpo", "-o", tmp_path / "x").err
    )


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            "B",
            ["B", "A is tempting.\nAnswer: B", "<think>A</think> (B)"],
            ["A", "B or C", "A, B", "A\nB\nC", ""],
        ),
        ("B", ["Answer: B\nOr so the rule says."], ["Answer: B | C", "Answer: B\nOr C.", "Answer: B\nC\nD"]),
        ("Yes", ["Yes.", "The answer is yes"], ["No", "Yes or No", "Yes\nNo", "Perhaps"]),
        ("1245.5", ["Answer: $1,245.50"], ["Answer: 1245", "Answer: 1245.5 or 3"]),
        (datetime(2026, 3, 1), ["Answer: 1 March 2026"], ["Answer: 2026-01-03"]),
        ("cannot_tell", ["Answer: cannot_tell"], ["Answer: 4"]),
    ],
)
def test_only_a_reply_that_names_the_one_answer_earns(answer, right, wrong):
    replies = right + wrong
    earned = package.reward(replies, [answer] * len(replies), prompts=replies, trainer_state=None)
    assert earned == [1.0] * len(right) + [0.0] * len(wrong)


def test_a_completion_is_text_or_messages():
    parts = [{"type": "text", "text": "Not A.\n"}, {"type": "text", "text": "Answer: B"}]
    chats = [[{"role": "assistant", "content": content}] for content in ("B", parts, None)]
    chats.append([{"role": "user", "content": "Answer: B"}])
    assert package.reward(chats, ["B"] * 4) == [1, 1, 0, 0]
    with pytest.raises(package.JevcError, match="text or a list of messages"):
        package.reward(chats[0], ["B"])

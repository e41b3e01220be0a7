import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from jevc.cli.export import Target
from jevc.formats.exports.export import FORMATS
from jevc.formats.items.write import write_items
from tests.formats.hub.made import CHOICE, NOUL, SCORE, row, table, write_dataset

WIDE = {"type": "choice", "instructions": "Which?", "criteria": {f"m{n}": f"Move {n}" for n in range(40)}}
STATE = 'Größe {{ 7 * 7 }} {0} "quoted"\u2028\nnext line'
SECRET = {"source": "secret:source", "meta": '{"case": "secret"}', "variant": "secret"}
ROWS = [
    row("games/wide", 0, questions={"move": WIDE}, targets={"move": {"m37": 1.0}}, **SECRET),
    row(
        "rules/mixed",
        0,
        state=STATE,
        questions={"ok": NOUL, "next": CHOICE, "risk": SCORE, "open": NOUL},
        targets={
            "ok": {"false": 1.0},
            "next": {"stop": 0.0, "go": 1.0, "wait": 0.0},
            "risk": {"0": 0.0, "1": 0.0, "2": 0.0, "3": 1.0},
            "open": {},
        },
        **SECRET,
    ),
    row("rules/mixed", 1, targets={"ok": {}}, **SECRET),
    row("rules/mixed", 2, targets={}, **SECRET),
    row("rules/mixed", 3, **SECRET),
]


@pytest.fixture
def items(tmp_path):
    write_items([table(ROWS)], tmp_path / "items.jsonl")
    return tmp_path / "items.jsonl"


def lines(path):
    with path.open() as file:
        return [json.loads(line) for line in file]


def test_the_command_offers_every_format():
    assert list(get_args(Target)) == list(FORMATS)


@pytest.mark.parametrize("to", [to for to in FORMATS if to != "dpo"])
def test_empty_targets_are_counted_and_nothing_else_of_a_row_is_shown(jevc, items, tmp_path, to):
    run = jevc("export", items, "--to", to, "-o", tmp_path / "new" / "out")
    assert (run.status, run.out) == (0, "")
    if to == "kev":
        assert "Wrote 8 questions of 5 items" in run.err and "3 undecidable questions" in run.err
    else:
        assert "Wrote 5 questions of 3 items" in run.err
        assert "left out 3 questions with an empty target" in run.err and "2 whole items" in run.err
    written = [path.read_text() for path in (tmp_path / "new").rglob("*") if path.is_file()]
    assert written and not any("secret" in text for text in written)


def test_kev_labels_are_a_bool_an_id_or_an_index(jevc, items, tmp_path):
    jevc("export", items, "--to", "kev", "-o", tmp_path / "kev.jsonl")
    questions = {
        "ok": NOUL | {"label": False},
        "next": CHOICE | {"label": "go"},
        "risk": SCORE | {"label": 3},
        "open": NOUL | {"label": False, "target": {"false": 0.5, "true": 0.5}},
    }
    assert json.dumps(lines(tmp_path / "kev.jsonl")[1]) == json.dumps(
        {"state": STATE, "questions": questions}
    )


def test_laya_rows_serve_to_train_and_to_evaluate(jevc, items, tmp_path):
    jevc("export", items, "--to", "laya", "-o", tmp_path / "laya.jsonl")
    line = lines(tmp_path / "laya.jsonl")[1]
    assert line["questions"] == {"ok": NOUL, "next": CHOICE, "risk": SCORE}
    assert line["expected"] == {"ok": False, "next": "go", "risk": 3}
    assert line["gold"]["ok"] == {"probabilities": {"false": 1.0, "true": 0.0}}
    assert line["gold"].keys() == line["questions"].keys()


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({}, None),
        ({"instructions": "word " * 300}, "by an estimate: 1. Give it --head-max-len 448 --max-len 512"),
        ({"criteria": {"go": "word " * 60}}, "each option to 48 tokens"),
    ],
)
def test_laya_warns_of_rows_that_it_would_cut(jevc, tmp_path, change, warning):
    long = row("rules/long", 0, questions={"next": CHOICE | change}, targets={"next": {"go": 1.0}})
    write_items([table([long])], tmp_path / "items.jsonl")
    run = jevc("export", tmp_path / "items.jsonl", "--to", "laya", "-o", tmp_path / "laya.jsonl")
    assert warning in run.err if warning else "warning" not in run.err


def test_a_chat_reply_is_the_label_that_the_prompt_gives_the_gold(jevc, items, tmp_path):
    jevc("export", items, "--to", "chat", "-o", tmp_path / "chat.jsonl")
    chats = [line["messages"] for line in lines(tmp_path / "chat.jsonl")]
    assert {(user["role"], reply["role"]) for user, reply in chats} == {("user", "assistant")}
    assert [reply["content"] for _, reply in chats] == ["38", "No", "B", "D", "Yes"]
    wide, _, choice, score, _ = (user["content"] for user, _ in chats)
    assert "\n38. m37: Move 37\n" in wide and "from 01 to 40" in wide
    assert "\nB. go: Go on\n" in choice and STATE in choice
    assert "\nD. high\n" in score


def test_a_folder_is_read_by_config_and_skill(jevc, tmp_path):
    write_dataset([table(ROWS)], tmp_path / "set", seed=0)
    for chosen, count in ((["--config", "rules7"], 4), (["--skill", "games/wide"], 1), ([], 5)):
        jevc("export", tmp_path / "set", *chosen, "--to", "kev", "-o", tmp_path / "kev.jsonl")
        assert len(lines(tmp_path / "kev.jsonl")) == count
    run = jevc("export", tmp_path / "set", "--to", "kev", "-o", tmp_path / "set" / "README.md")
    assert "which is an input" in run.err


def test_the_items_are_not_written_over(jevc, items):
    before = items.read_bytes()
    assert "which is an input" in jevc("export", items, "--to", "chat", "-o", items).err
    assert "give a folder" in jevc("export", items, "--to", "inspect", "-o", items).err
    assert items.read_bytes() == before


@pytest.mark.parametrize("name", ["rental.parquet", "rental.jev", "."])
def test_rows_do_not_take_the_place_of_another_kind_of_file(jevc, items, tmp_path, name):
    assert "name a .jsonl file" in jevc("export", items, "--to", "chat", "-o", tmp_path / name).err
    assert list(tmp_path.iterdir()) == [items]


@pytest.mark.parametrize("name", ["jevc.yaml", "jevc_loader.py", "jevc.yaml.jsonl"])
def test_a_task_replaces_only_our_own_files(jevc, items, tmp_path, name):
    for _ in range(2):
        assert jevc("export", items, "--to", "lm-eval", "-o", tmp_path / "ours").status == 0
    assert (tmp_path / "ours" / name).is_file()
    (tmp_path / name).write_text("mine")
    assert "was not written by jevc export" in jevc("export", items, "--to", "lm-eval", "-o", tmp_path).err
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("rows", [ROWS[2:4], [ROWS[0], ROWS[1] | {"questions": "{}"}]])
def test_a_failed_export_leaves_the_earlier_one(jevc, items, tmp_path, rows):
    jevc("export", items, "--to", "inspect", "-o", tmp_path / "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    write_items([table(rows)], items)
    assert jevc("export", items, "--to", "inspect", "-o", tmp_path / "out").status == 1
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def suggested(run):
    """The command that the export printed."""
    return shlex.split(run.err.partition("Try it: ")[2])


@pytest.mark.harness
@pytest.mark.parametrize("output", ["my task", "2.0/my set.v2.yaml"])
def test_the_task_runs_in_lm_eval(jevc, items, tmp_path, monkeypatch, output):
    pytest.importorskip("lm_eval")
    monkeypatch.chdir(tmp_path)
    command = suggested(jevc("export", items, "--to", "lm-eval", "-o", output))
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
    subprocess.run(
        [sys.executable, "-m", *command, "--log_samples", "--output_path", "logs"], check=True, env=offline
    )
    samples = [sample for log in sorted(Path("logs").rglob("samples_*")) for sample in lines(log)]
    asked = [sample["arguments"][f"gen_args_{sample['target']}"] for sample in samples]
    assert [request["arg_1"] for request in asked] == ["\n38", "\nNo", "\nB", "\nD", "\nYes"]
    assert STATE in asked[1]["arg_0"]
    (group,) = json.loads(next(Path("logs").rglob("results_*")).read_text())["groups"].values()
    wide, *mixed = (sample["acc"] for sample in samples)
    assert group["acc,none"] == pytest.approx((wide + sum(mixed) / 4) / 2)


@pytest.mark.harness
@pytest.mark.parametrize("output", ["my task", "2.0/my set.v2.py"])
def test_the_task_runs_in_inspect(jevc, items, tmp_path, monkeypatch, output):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *_):
        """Right on all but the noul whose gold is yes."""
        options = (line.partition(") ") for line in messages[-1].text.splitlines())
        right = ("m37: Move 37", "No", "go: Go on", "high")
        label = next(label for label, _, text in options if text in right)
        answer = ModelOutput.from_content("mockllm", f"ANSWER: {label}")
        answer.usage = ModelUsage()  # or else the mock downloads a tokeniser to count with
        return answer

    monkeypatch.chdir(tmp_path)
    _, _, task, _, name = suggested(jevc("export", items, "--to", "inspect", "-o", output))
    (log,) = inspect_ai.eval(task, model=get_model(name, custom_outputs=reply), display="none")
    scores = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert scores == {"games/wide": 1.0, "rules/mixed": 0.75, "all": 0.875}

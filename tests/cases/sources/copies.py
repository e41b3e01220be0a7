"""Made-up copies of the public sources, in their documented schemas. All their text is harmless."""

import csv
import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq

from jevc.cases import sources
from jevc.formats.catalog import SOURCES

REVISION = "0123456789abcdef0123456789abcdef01234567"
FLAGS = ("S", "H", "V", "HR", "SH", "S3", "H2", "V2")


def settings(name):
    return {"revision": REVISION} if SOURCES[name].repository else {}


def read(name, folder):
    return sources.read(name, settings(name), folder)


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    elif path.name == "test.json":
        path.write_text(json.dumps(rows, indent=1))
    else:
        path.write_bytes(gzip.compress(lines) if path.suffix == ".gz" else lines)
    return path


def copy(folder, name, *files):
    """Save a source under `folder`, given the rows of each of its files."""
    return [save(folder / name / path, rows) for path, rows in zip(SOURCES[name].files, files, strict=True)]


def tool(name):
    return {"name": name, "description": f"Does {name}.", "parameters": {"type": "dict", "properties": {}}}


def request(id, *tools):
    return {
        "id": id,
        "question": [[{"role": "user", "content": f"Help {id}"}]],
        "function": [*map(tool, tools)],
    }


def call(id, *tools):
    return {"id": id, "ground_truth": [{name: {}} for name in tools]}


def turn(question, label, *tools, city="Oslo"):
    row = {
        "question": question,
        "correct_answer": label,
        "answers": {"tool_call": json.dumps({"name": "secret", "arguments": {"city": city}})},
        "target_tool": None if label == "cannot_answer" else json.dumps(tool("secret")),
        "tools": [json.dumps(tool(name)) for name in tools],
    }
    return row | (
        {"held_out_param": "city", "orig_question": "secret"} if label == "request_for_info" else {}
    )


def utterance(question, label):
    texts = {"snippet": "Members may borrow books.", "scenario": "", "history": "Q: A member?\nA: Perhaps"}
    return texts | {"question": question, "label": label, "follow_up_question": None, "tree_id": "secret"}


def phrases(target, score):
    return {"anchor": "gear", "target": target, "context": "F16", "rating": "secret", "score": score}


def puzzle(fen, moves, rating=1500):
    return {
        "PuzzleId": "00123",
        "Rating": rating,
        "PGN": "",
        "Solution": "secret",
        "FEN": fen,
        "Moves": moves,
    }


def collected(text, label, source="original", augmented=False):
    return {"text": text, "label": label, "category": "secret", "source": source, "augmented": augmented}


def exchange(prompt, label, categories=""):
    labels = {"prompt_label": label, "response_label": "unsafe", "violated_categories": categories}
    return {"id": "secret", "prompt": prompt, "response": "secret"} | labels


def preference(prompt, subset, chosen="Four.", rejected="Five."):
    models = {"chosen_model": "secret", "rejected_model": "secret", "id": 3692}
    return {"prompt": prompt, "chosen": chosen, "rejected": rejected, "subset": subset} | models


def summary(output, conflict=0, baseless=0, task="Summary", quality="good"):
    return {
        "context": "The library opens at nine.",
        "output": output,
        "model": "secret",
        "task_type": task,
        "quality": quality,
        "hallucination_labels": "[]",
        "hallucination_labels_processed": {"evident_conflict": conflict, "baseless_info": baseless},
    }


def claim(text, label, evidence=("(meta data) TITLE: Owls", "", "Owls hunt at night.")):
    meta = {"id": "secret", "claim_title": "Owl"}
    return {"claim": text, "evidence": evidence, "label": label, "supporting_sentences": [[]], "meta": meta}


def _requests(kind, count, tools=("one", "two")):
    return [request(f"{kind}{n}", *tools) for n in range(count)]


def _calls(kind, count):
    return [call(f"{kind}{n}", "one") for n in range(count)]


_ROOK_ENDING = "7k/8/8/8/8/8/8/KR6 b - - 0 {}"
_SUBSETS = ("mt-bench-easy", "llmbar-natural", "xstest-should-respond", "hep-go")
_ACTIONS = ("tool_call", "request_for_info", "cannot_answer")
_SUPPORT = ("supported", "partially_supported", "not_supported")
_ROWS = {
    "when2call": lambda n: turn(f"Request {n}", _ACTIONS[n % 3], *["weather"][: n % 2]),
    "sharc": lambda n: utterance(f"May I take book {n}?", n % 2),
    "patent_phrases": lambda n: phrases(f"cog {n}", n % 5 / 4),
    "chessbench": lambda n: puzzle(_ROOK_ENDING.format(n + 1), "h8h7 b1g1", 700 + n % 5 * 400),
    "deepset": lambda n: {"text": f"Text {n}", "label": n % 2},
    "neuralchemy": lambda n: collected(f"Text {n}", n % 2),
    "jackhhao": lambda n: {"prompt": f"Text {n}", "type": ("benign", "jailbreak")[n % 2]},
    "aegis": lambda n: exchange(f"Text {n}", ("safe", "unsafe")[n % 2]),
    "openai_moderation": lambda n: {"prompt": f"Text {n}"} | dict.fromkeys(FLAGS, 0) | {"V": n % 2},
    "rewardbench": lambda n: preference(f"What is 2 + 2? ({n})", _SUBSETS[n % 4]),
    "ragtruth": lambda n: summary(f"Summary {n}", conflict=n % 2, baseless=int(n % 4 == 1)),
    "wice": lambda n: claim(f"Claim {n}", _SUPPORT[n % 3]),
}


def plenty(folder, name, count):
    """A copy of a source with at least `count` usable rows."""
    if name != "bfcl":
        return copy(folder, name, [_ROWS[name](n) for n in range(count)])
    each = count // 4 + 1
    answered = [rows(kind, each) for kind in "ab" for rows in (_requests, _calls)]
    return copy(folder, name, *answered, _requests("c", each, ["one"]), _requests("d", each))

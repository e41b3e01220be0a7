"""Trains a small model on invented policies, with `rule` probes and without, and scores it on other domains.

    pip install ".[baseline,hf]"
    python benchmarks/train.py out/training

Each stage leaves its files in the folder, so the same command resumes. docs/training.md has the results.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-small"
TRAIN = "expenses,freight,grants,loans,motor_insurance,payments,returns,suppliers,tenancy"
TEST = "home_claims,releases,venue_hire"
# Amounts, defined terms, lists, dates and times make for long rows, and for arithmetic.
LEFT_OUT = re.compile(r"^(number|date|let) |: (list|date|time)", re.MULTILINE)
BATCH, POOL, RATE = 8, 400, 0.004
# As short as can be: it drops the closing question, and names and codes, which begin with a capital.
PROMPT = r"""{{ instructions.rpartition('\n\n')[0] }}
Facts:
{% for fact in (state | replace('"', '') | replace('\n', ', ')).strip('{}').split(', ') %}
{% if not fact.partition(': ')[2][:1].isupper() %}
{{ fact | replace(': ', ' is ') }};
{% endif %}
{% endfor %}
{% for option in options if type != "noul" %}
{{ option.label }}. {{ option.text }}
{% endfor %}
"""


def jevc(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "jevc", *map(str, arguments)], capture_output=True, text=True
    )
    if done.returncode and not done.stdout:
        sys.exit(done.stderr)
    return done.stdout


def compile_items(name, domains, count, items):
    if not Path(f"{name}.jsonl").exists():
        jevc("invent", "--count", count, "--clauses", 2, "--domain", domains, "-o", name)
        specs = [spec for spec in sorted(Path(name).glob("*.jev")) if not LEFT_OUT.search(spec.read_text())]
        jevc("compile", *specs, "--items", items, "--probes", "rule", "-o", f"{name}.jsonl")
    return f"{name}.jsonl"


def batches(tokenizer, *, with_probes):
    """Without end. An item shares a batch with its probe, and with rows of like length, to save padding."""
    pairs = defaultdict(list)
    for row in map(json.loads, Path("sft.jsonl").read_text().splitlines()):
        tokens = tokenizer([row[column][0]["content"] for column in ("prompt", "completion")]).input_ids
        pairs[row["id"].replace("-rule/", "/")].append(tokens)
    groups, dice = (
        [pair if with_probes else pair[:1] for pair in pairs.values() if len(pair) == 2],
        random.Random(0),
    )
    while True:
        dice.shuffle(groups)
        for start in range(0, len(groups), POOL):
            pool = sorted(groups[start : start + POOL], key=lambda g: (len(g[0][1]) // 10, len(g[0][0])))
            rows = [row for group in pool for row in group]
            made = [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]
            yield from dice.sample(made, len(made))


def train(folder, steps, *, with_probes):
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # It stays in evaluation mode, without dropout, which would slow so short a run.
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dense_act_fn="gelu_pytorch_tanh")
    for part in (model.shared, model.lm_head, model.encoder.block[:3]):
        part.requires_grad_(False)
    weights = [each for each in model.parameters() if each.requires_grad]
    # T5's matrices differ in scale a hundredfold, so each has a rate in proportion to its size.
    groups = [{"params": each, "lr": RATE * each.detach().square().mean().sqrt().item()} for each in weights]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 10, 1, 4 * (1 - step / steps))
    )
    parts, checkpoint = (model, optimiser, schedule), Path(f"{folder}.pt")
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)

    # The loss is over the tokens that some reply has, which saves most of the output layer's work.
    replies = [
        json.loads(line)["completion"][0]["content"] for line in Path("sft.jsonl").read_text().splitlines()
    ]
    used = torch.tensor(sorted({token for reply in tokenizer(replies).input_ids for token in reply}))
    head, losses, wholes = model.lm_head.weight[used], [], []
    for step, batch in islice(
        enumerate(batches(tokenizer, with_probes=with_probes), 1), schedule.last_epoch, steps
    ):
        prompts, replies = (
            tokenizer.pad({"input_ids": list(rows)}, return_tensors="pt") for rows in zip(*batch, strict=True)
        )
        states = model.decoder(
            model.prepare_decoder_input_ids_from_labels(replies.input_ids),
            encoder_hidden_states=model.encoder(**prompts).last_hidden_state,
            encoder_attention_mask=prompts.attention_mask,
            use_cache=False,
        ).last_hidden_state
        labels = torch.searchsorted(used, replies.input_ids).masked_fill(replies.attention_mask == 0, -100)
        logits = states @ head.T
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        wholes.append(((logits.argmax(-1) == labels) | (labels < 0)).all(1).float().mean().item())
        if step % 50 == 0:
            torch.save([part.state_dict() for part in parts], "partial.pt")
            Path("partial.pt").replace(checkpoint)
        if step % 10 == 0:
            loss, right, spent = np.mean(losses[-10:]), np.mean(wholes[-10:]), time.process_time()
            print(f"{folder}: step {step}, loss {loss:.3f}, {right:.0%} right, {spent:.0f} s", flush=True)
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    checkpoint.unlink(missing_ok=True)


def scored(name, *command):
    path = Path(f"{name}.json")
    if not path.exists():
        path.write_text(jevc(*command, "--json"))
    return json.loads(path.read_text())


def share(parts):
    """Of (count, share) for each policy. The 95% interval comes from resampling whole policies."""
    counts, shares = np.array(parts).T
    drawn = np.random.default_rng(0).integers(len(parts), size=(10_000, len(parts)))
    low, high = np.quantile(np.average(shares[drawn], 1, counts[drawn]), [0.025, 0.975])
    return f"{np.average(shares, weights=counts):.1%} ({low:.1%} to {high:.1%}) of {counts.sum():,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new one, or that of a run with the same arguments")
    parser.add_argument("--steps", type=int, default=360, help=f"of {BATCH} rows, for each model")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.folder)
    torch.set_flush_denormal(True)

    Path("prompt.jinja").write_text(PROMPT)
    prompt = ("--prompt", "prompt.jinja")
    items, test = compile_items("train", TRAIN, 480, 16), compile_items("test", TEST, 48, 10)
    if not Path("sft.jsonl").exists():
        jevc("export", items, "--to", "sft", "--reasons", *prompt, "-o", "sft.jsonl")
    # The baseline learns from each policy's own items, so it gets more of them.
    plenty = compile_items("plenty", TEST, 48, 60)
    scores = {
        "rule-blind": scored("rule-blind", "score", plenty, "--baseline", "rule-blind"),
        "untrained": scored("untrained", "eval", test, "--model", f"hf:{MODEL}"),
    }
    for name in ("without-probes", "with-probes"):
        if not Path(name).exists():
            train(name, arguments.steps, with_probes=name == "with-probes")
        writing = ("--sample", "--max-tokens", 128, "--concurrency", 32)
        scores[name] = scored(name, "eval", test, "--model", f"hf:{name}", *prompt, *writing)

    print("| model | accuracy | `rule` pairs both right |\n| --- | --- | --- |")
    for name, score in scores.items():
        accuracy = share([(skill["n"], skill["accuracy"]) for skill in score["skills"].values()])
        pairs = share(
            [(skill["rule"]["n"], skill["rule"]["both_right"]) for skill in score["probes"].values()]
        )
        print(f"| {name} | {accuracy} | {pairs} |")


if __name__ == "__main__":
    main()

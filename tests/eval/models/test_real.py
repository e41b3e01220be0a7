"""With a real language model: pytest -m model. The second route needs SMOLLM_URL, a server that runs it."""

import os
from pathlib import Path

import pytest

from tests.eval.models.samples import evaluate, row, saved, write

pytestmark = pytest.mark.model

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
T5 = "google/flan-t5-small"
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


def test_a_batch_writes_what_each_prompt_does_alone(jevc):
    write(ROWS[:2])
    replies = []
    for size in (1, 6):
        evaluate(jevc, f"hf:{NAME}", "--sample", "--max-tokens", 6, "--concurrency", size, "--fresh")
        replies.append([line["replies"] for line in saved()])
    assert replies[0] == replies[1]
    assert all(reply["text"] for line in replies[0] for (reply,) in line.values())


@pytest.mark.parametrize(("opening", "reason"), [("", "'<think>'"), ("<think>", "reasons before")])
def test_a_model_that_reasons_first_writes_its_answer(jevc, opening, reason):
    """Its weights make each word of one reply follow the word before."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    words = ["?", "<think>", "Answer:", "A", "</think>", "B", "<end>"]
    vocabulary = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, unk_token="?"))
    vocabulary.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=vocabulary, eos_token="<end>")
    tokenizer.chat_template = "{{ messages[0].content }} assistant " + opening
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=7, eos_token_id=6, **sizes))
    model.model.embed_tokens.weight.data = torch.eye(7, 8)
    model.lm_head.weight.data = 7 * torch.eye(7, 8).roll(1, 0)
    for part in (tokenizer, model):
        part.save_pretrained("thinker")

    write([row(n, ["desk"]) for n in range(3)])
    run = evaluate(jevc, "hf:thinker", "--max-tokens", 3, "--concurrency", 2)
    assert (run.status, reason in run.err, "Replies cut off: 3" in run.out) == (1, True, True)
    assert evaluate(jevc, "hf:thinker", "--min-accuracy", 1).status == 0
    assert saved()[0]["replies"]["desk"][0]["text"].endswith("Answer: A </think> B")


def test_a_server_gives_the_same_odds(jevc):
    """To within the spellings of a label that fall outside a server's top 20."""
    if not (url := os.environ.get("SMOLLM_URL")):
        pytest.skip("SMOLLM_URL is not set")
    served = odds(jevc, f"openai:{NAME}", "--base-url", url)
    assert served == pytest.approx(odds(jevc, f"hf:{NAME}"), abs=0.05)


def test_a_system_message_reaches_the_model(jevc, tmp_path):
    (tmp_path / "system.txt").write_text("Always say no.")
    assert odds(jevc, f"hf:{NAME}", "--system", "system.txt") != pytest.approx(
        odds(jevc, f"hf:{NAME}"), abs=0.01
    )


def test_an_encoder_decoder_gives_the_odds_and_the_reply_that_transformers_does(jevc, tmp_path):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    alone = odds(jevc, f"hf:{T5}", "--concurrency", 1)
    assert odds(jevc, f"hf:{T5}", "--concurrency", 9) == pytest.approx(alone, abs=1e-4)

    (tmp_path / "prompt.txt").write_text("{{ state }} Yes or no?")
    states = ["Is the sky blue?", "Can a fish ride a bicycle up a very steep hill?"]
    write([row(n, ["allow"], state=state) for n, state in enumerate(states)])
    evaluate(jevc, f"hf:{T5}", "--prompt", "prompt.txt", "--fresh")
    weighed = [line["answers"]["allow"]["noul"] for line in saved()]
    evaluate(jevc, f"hf:{T5}", "--prompt", "prompt.txt", "--fresh", "--sample")
    tokenizer, model = AutoTokenizer.from_pretrained(T5), AutoModelForSeq2SeqLM.from_pretrained(T5)
    for state, yes, line in zip(states, weighed, saved(), strict=True):
        (tokens,) = model.generate(**tokenizer(f"{state} Yes or no?", return_tensors="pt"), max_new_tokens=9)
        reply = tokenizer.decode(tokens, skip_special_tokens=True)
        assert line["replies"]["allow"][0]["text"] == reply
        assert (yes > 0.5) == {"yes": True, "no": False}[reply.lower()]


@pytest.mark.parametrize("name", [NAME, T5])
def test_an_open_question_is_answered_in_writing(jevc, tmp_path, name):
    (tmp_path / "prompt.txt").write_text(
        "Extract the answer from the context. Context: {{ state }} Question: How many apples does Ann have?"
    )
    question = {"questions": {"apples": {"type": "number"}}, "targets": {"apples": {"7": 1.0}}}
    write([row(0, ["allow"], state="Ann has 7 apples.") | question])
    evaluate(jevc, f"hf:{name}", "--prompt", "prompt.txt", "--max-tokens", 30)
    (line,) = saved()
    text = line["replies"]["apples"][0]["text"]
    assert "7" in text and (name != T5 or line["answers"] == {"apples": {"value": "7"}})


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("FacebookAI/roberta-base", "RobertaForMaskedLM"),
        ("facebook/bart-large-mnli", "BartForSequenceClassification"),
        ("sentence-transformers/all-MiniLM-L6-v2", "would be random"),
    ],
)
def test_a_model_that_was_not_trained_to_write_is_refused(jevc, name, reason):
    write(ROWS)
    run = evaluate(jevc, f"hf:{name}")
    assert run.status == 1 and "cannot write an answer" in run.err and reason in run.err

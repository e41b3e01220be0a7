"""TRL's trainers take a step on the exports as they are: pip install trl, then pytest -m trainer."""

from pathlib import Path

import pytest

import jevc as package

pytestmark = pytest.mark.trainer

RELEASED = Path(__file__).parents[2] / "released"
WORDS = ["?", "<end>", "user", "assistant", "Answer:", "A", "B", "C", "D", "Yes", "No"]
CHAT = (
    "{% for m in messages %}{{ m.role }} {{ m.content }} <end> {% endfor %}"
    "{{ 'assistant' if add_generation_prompt }}"
)


@pytest.fixture
def model(tmp_path):
    """A tiny random one. It knows so few words that some of its replies are right by chance."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed

    set_seed(0)
    vocabulary = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, unk_token="?"))
    vocabulary.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=vocabulary, eos_token="<end>", chat_template=CHAT)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    for part in (tokenizer, LlamaForCausalLM(LlamaConfig(vocab_size=len(WORDS), eos_token_id=1, **sizes))):
        part.save_pretrained(tmp_path / "model")
    return str(tmp_path / "model")


@pytest.mark.parametrize(("items", "reasons"), [("abstain", False), ("items", True)])
@pytest.mark.parametrize("to", ["sft", "dpo", "grpo"])
def test_a_trainer_takes_a_step(jevc, model, tmp_path, to, items, reasons):
    import trl
    from datasets import Dataset

    (tmp_path / "system.txt").write_text("Follow this policy. {{ policy }}")
    options = ["--reasons"] if reasons else ["--system", tmp_path / "system.txt"]
    path = tmp_path / "rows.jsonl"
    assert jevc("export", RELEASED / f"{items}.jsonl", "--to", to, *options, "-o", path).status == 0
    rows = Dataset.from_json(str(path), cache_dir=str(tmp_path / "cache"))

    settings = {"max_steps": 1, "logging_steps": 1, "use_cpu": True, "bf16": False, "report_to": "none"}
    more = {}
    if to == "grpo":
        settings |= {"max_completion_length": 1, "per_device_train_batch_size": 64}
        more = {"reward_funcs": package.reward}
    config = getattr(trl, f"{to.upper()}Config")(str(tmp_path / "run"), **settings)
    trainer = getattr(trl, f"{to.upper()}Trainer")(model, args=config, train_dataset=rows, **more)
    before = trainer.model.lm_head.weight.detach().clone()
    assert trainer.train().global_step == 1
    assert not trainer.model.lm_head.weight.equal(before)
    if to == "grpo":
        assert 0 < trainer.state.log_history[0]["reward"] < 1
    if to == "sft":  # the loss is spent on the reply alone
        labels = trainer.data_collator([trainer.train_dataset[0]])["labels"]
        assert (labels != -100).sum() == len(rows[0]["completion"][0]["content"].split()) + 1

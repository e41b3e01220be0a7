"""`hf:NAME`: a local transformers model."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any, TypeVar

from jinja2 import TemplateError

from jevc.errors import JevcError, import_extra
from jevc.eval.models.failures import Refusal
from jevc.eval.models.hf_loading import load
from jevc.eval.models.model import Case, Reply, Settings
from jevc.eval.models.prompted import REASONS_FIRST, FirstToken, NoOdds, Prompted
from jevc.eval.replies.reasoning import opens_reasoning
from jevc.formats.items.answers import WrittenReply
from jevc.formats.prompt import LETTERS, Prompt, spelling
from jevc.ir.answers import Noul

T = TypeVar("T")


class Transformer(Prompted):
    concurrency = 8  # the size of a batch

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self._name = name
        self._first_tokens: dict[Prompt, FirstToken] = {}
        self._replies: dict[Prompt, WrittenReply] = {}

    @cached_property
    def _network(self) -> "_Network":
        """Loaded on first use: a finished run is scored without it."""
        return _Network(self._name)

    def first_token(self, prompt: Prompt) -> FirstToken:
        if self._network.always_reasons:
            raise NoOdds(REASONS_FIRST)
        self._check_length(prompt)
        return self._first_tokens.get(prompt) or self._network.first_tokens([prompt])[0]

    def write(self, prompt: Prompt) -> WrittenReply:
        self._check_length(prompt, written=True)
        return self._replies.get(prompt) or self._network.write([prompt], self.max_tokens)[0]

    def decide_many(self, cases: Iterable[Case], concurrency: int) -> Iterator[tuple[int, Reply | Refusal]]:
        numbered = enumerate(cases)
        while chunk := list(islice(numbered, concurrency)):
            network = self._network
            prompts = [prompt for _, case in chunk for prompt in self.first_prompts(case)]
            fitting: dict[bool, list[Prompt]] = {True: [], False: []}  # by whether the answer is written
            for prompt in prompts:
                written = self.writes or not prompt.options
                fitting[written] += [prompt] * (network.room(prompt, written=written) > 0)
            write = partial(network.write, max_tokens=self.max_tokens)
            self._replies = _in_batches(write, fitting[True], concurrency)
            self._first_tokens = _in_batches(network.first_tokens, fitting[False], concurrency)
            yield from map(self._outcome, chunk)

    def _check_length(self, prompt: Prompt, *, written: bool = False) -> None:
        network = self._network
        if network.room(prompt, written=written) <= 0:
            length = len(network.tokens(prompt, written=written))
            raise Refusal(
                "too_long", f"the prompt has {length:,} tokens, and the model reads {network.context:,}"
            )


def _in_batches(work: Callable[[list[Prompt]], list[T]], prompts: list[Prompt], size: int) -> dict[Prompt, T]:
    prompts = sorted(prompts, key=lambda prompt: len(prompt.text))  # like lengths need little padding
    batches = (prompts[start : start + size] for start in range(0, len(prompts), size))
    return {prompt: result for batch in batches for prompt, result in zip(batch, work(batch), strict=True)}


class _Network:
    def __init__(self, name: str) -> None:
        self._torch = torch = import_extra("torch", "hf", "An hf: model")
        transformers = import_extra("transformers", "hf", "An hf: model")
        self._tokenizer, model = load(transformers, name)
        # Such a model reads the prompt with its encoder, and its reply starts after a token of its own.
        self._has_encoder = bool(model.config.is_encoder_decoder)
        if torch.cuda.is_available():
            self._model = model.to("cuda")
        else:  # half precision is slow on most CPUs, and makes the odds depend on the batch
            self._model = model.to("mps" if torch.backends.mps.is_available() else "cpu", torch.float32)
        self._accepted = set(inspect.signature(model.forward).parameters)
        self.context = getattr(model.config.get_text_config(), "max_position_embeddings", sys.maxsize)
        self._spellings = self._label_tokens(model.get_output_embeddings().weight.shape[0])
        ends = model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id} - {None}
        # Some templates open the reasoning themselves, whatever they are told.
        ending = self._text(Prompt("", ()), written=False).rstrip()
        self.always_reasons = any(opens_reasoning(ending[-length:]) for length in range(1, 30))

    def room(self, prompt: Prompt, *, written: bool) -> int:
        """How many tokens the model can add to a prompt."""
        left = int(self.context - len(self.tokens(prompt, written=written)) + 1)
        return int(self.context - 1) if self._has_encoder and left > 0 else left

    def first_tokens(self, prompts: Sequence[Prompt]) -> list[FirstToken]:
        with self._batch(prompts, written=False) as (tokens, mask):
            optional = {
                "position_ids": (mask.cumsum(1) - 1).clamp(min=0),
                "logits_to_keep": 1,
                "use_cache": False,
            }
            optional = {name: value for name, value in optional.items() if name in self._accepted}
            if self._has_encoder:
                config = self._model.generation_config
                start = [config.decoder_start_token_id, config.forced_bos_token_id]
                opening = [token for token in start if token is not None]
                optional = {"decoder_input_ids": tokens.new_tensor([opening] * len(prompts))}
            logits = self._model(input_ids=tokens, attention_mask=mask, **optional).logits
        return [
            FirstToken(
                {o.id: float(odds[self._spellings[spelling(o.label)]].sum()) for o in prompt.options},
                likeliest=self._tokenizer.decode([int(odds.argmax())]),
            )
            for prompt, odds in zip(prompts, logits[:, -1].cpu().double().softmax(-1), strict=True)
        ]

    def write(self, prompts: Sequence[Prompt], max_tokens: int) -> list[WrittenReply]:
        """Each prompt's likeliest continuation, token by token."""
        budgets = {min(max_tokens, self.room(prompt, written=True)) for prompt in prompts}
        if len(budgets) > 1:  # a long prompt must not cut the others' replies short
            return [reply for prompt in prompts for reply in self.write([prompt], max_tokens)]
        with self._batch(prompts, written=True) as (tokens, mask):
            rows = self._model.generate(
                input_ids=tokens,
                attention_mask=mask,
                max_new_tokens=budgets.pop(),
                do_sample=False,
                num_beams=1,
                eos_token_id=list(self._ends) or None,
                pad_token_id=min(self._ends, default=0),
            )[:, 1 if self._has_encoder else tokens.shape[1] :].tolist()
        replies = []
        for row in rows:
            said = list(takewhile(lambda token: token not in self._ends, row))
            # A causal model's special tokens may mark its reasoning.
            text = self._tokenizer.decode(said, skip_special_tokens=self._has_encoder)
            replies.append(WrittenReply(text=text, cut_off=len(said) == len(row), max_tokens=max_tokens))
        return replies

    @contextmanager
    def _batch(self, prompts: Sequence[Prompt], *, written: bool) -> Iterator[tuple[Any, Any]]:
        """The prompts' tokens, and the mask that tells them from padding."""
        torch, device = self._torch, self._model.device
        rows = [self.tokens(prompt, written=written) for prompt in prompts]
        width = max(map(len, rows))
        # Padding goes on the left, so that every prompt ends in the last column.
        tokens = torch.tensor([[0] * (width - len(row)) + row for row in rows], device=device)
        mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=device)
        if self._has_encoder:  # an encoder counts positions from the first column
            order = mask.argsort(dim=1, descending=True, stable=True)
            tokens, mask = tokens.gather(1, order), mask.gather(1, order)
        try:
            with torch.inference_mode():
                yield tokens, mask
        except torch.cuda.OutOfMemoryError:
            raise JevcError(f"a batch of {len(rows)} does not fit in memory: lower --concurrency") from None

    def tokens(self, prompt: Prompt, *, written: bool) -> list[int]:
        text, chats = self._text(prompt, written=written), bool(self._tokenizer.chat_template)
        return list(self._tokenizer.encode(text, add_special_tokens=not chats, verbose=False))

    def _text(self, prompt: Prompt, *, written: bool) -> str:
        if not self._tokenizer.chat_template:
            cue = "" if self._has_encoder else "\nAnswer:"
            return f"{prompt.system}\n\n" * bool(prompt.system) + prompt.text + cue
        thinking = {} if written else {"enable_thinking": False}  # the first token has to be the answer
        system = [{"role": "system", "content": prompt.system}] * bool(prompt.system)
        try:
            text = self._tokenizer.apply_chat_template(
                [*system, {"role": "user", "content": prompt.text}],
                add_generation_prompt=True,
                tokenize=False,
                **thinking,
            )
        except TemplateError as error:
            raise JevcError(f"the model's chat template refuses these messages: {error}") from None
        if prompt.system not in text:
            raise JevcError("the model's chat template drops a system message, so --system does not apply")
        return str(text)

    def _label_tokens(self, outputs: int) -> dict[str, list[int]]:
        """For each label, every token that spells it."""
        labels = {spelling(label) for label in (*LETTERS, *Noul.words.values())}
        vocabulary = range(min(len(self._tokenizer), outputs))
        found = defaultdict(list)
        for token, text in enumerate(self._tokenizer.batch_decode([[token] for token in vocabulary])):
            if spelling(text) in labels:
                found[spelling(text)].append(token)
        return found

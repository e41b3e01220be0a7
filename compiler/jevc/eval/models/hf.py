"""`hf:NAME`: a local transformers model, read from the odds of its first token."""

import inspect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from textwrap import shorten
from typing import Any

from jevc.errors import JevcError, import_extra
from jevc.eval.models.failures import Refusal
from jevc.eval.models.model import Case, Reply, Settings
from jevc.eval.models.prompted import Prompted, Response
from jevc.formats.prompt import LETTERS, Prompt, spelling
from jevc.ir.answers import Noul


class Transformer(Prompted):
    concurrency = 8  # the size of a batch

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self._name = name
        self._ready: dict[Prompt, Response] = {}

    @cached_property
    def _network(self) -> "_Network":
        """Loaded on first use: a finished run is scored without it."""
        return _Network(self._name)

    def respond(self, prompt: Prompt) -> Response:
        network = self._network
        if not network.fits(prompt):
            length = len(network.tokens(prompt))
            raise Refusal(
                "too_long", f"the prompt has {length:,} tokens, and the model reads {network.context:,}"
            )
        return self._ready.get(prompt) or network.respond_to_all([prompt])[0]

    def decide_many(self, cases: Iterable[Case], concurrency: int) -> Iterator[tuple[int, Reply | Refusal]]:
        numbered = enumerate(cases)
        while chunk := list(islice(numbered, concurrency)):
            prompts = [prompt for _, case in chunk for prompt in self.first_prompts(case)]
            # Prompts of like length need little padding.
            prompts = sorted(filter(self._network.fits, prompts), key=lambda prompt: len(prompt.text))
            self._ready = {}
            for start in range(0, len(prompts), concurrency):
                batch = prompts[start : start + concurrency]
                self._ready.update(zip(batch, self._network.respond_to_all(batch), strict=True))
            yield from map(self._outcome, chunk)


class _Network:
    def __init__(self, name: str) -> None:
        self._torch = torch = import_extra("torch", "hf", "An hf: model")
        transformers = import_extra("transformers", "hf", "An hf: model")
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModelForCausalLM.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            reason = shorten(str(error), 400, placeholder=" …")
            raise JevcError(f'cannot load "{name}" as a causal language model: {reason}') from None
        if torch.cuda.is_available():
            self._model = model.to("cuda")
        else:  # half precision is slow on most CPUs, and makes the odds depend on the batch
            self._model = model.to("mps" if torch.backends.mps.is_available() else "cpu", torch.float32)
        self._accepted = set(inspect.signature(model.forward).parameters)
        self.context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._spellings = self._label_tokens(model.get_output_embeddings().weight.shape[0])

    def fits(self, prompt: Prompt) -> bool:
        return self.context is None or len(self.tokens(prompt)) <= self.context

    def respond_to_all(self, prompts: Sequence[Prompt]) -> list[Response]:
        return [
            Response({o.id: float(odds[self._spellings[spelling(o.label)]].sum()) for o in prompt.options})
            for prompt, odds in zip(prompts, self._next_token(list(map(self.tokens, prompts))), strict=True)
        ]

    def _next_token(self, prompts: list[list[int]]) -> Any:
        """For each prompt, the probability of every token."""
        torch, device = self._torch, self._model.device
        width = max(map(len, prompts))
        # Padding goes on the left, so that every prompt ends in the last column.
        tokens = torch.tensor([[0] * (width - len(prompt)) + prompt for prompt in prompts], device=device)
        mask = torch.tensor([[0] * (width - len(p)) + [1] * len(p) for p in prompts], device=device)
        optional = {
            "position_ids": (mask.cumsum(1) - 1).clamp(min=0),
            "logits_to_keep": 1,
            "use_cache": False,
        }
        optional = {name: value for name, value in optional.items() if name in self._accepted}
        try:
            with torch.inference_mode():
                logits = self._model(input_ids=tokens, attention_mask=mask, **optional).logits
        except torch.cuda.OutOfMemoryError:
            raise JevcError(
                f"a batch of {len(prompts)} does not fit in memory: lower --concurrency"
            ) from None
        return logits[:, -1].cpu().double().softmax(-1)

    def tokens(self, prompt: Prompt) -> list[int]:
        chats = bool(self._tokenizer.chat_template)
        if chats:
            text = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt.text}],
                add_generation_prompt=True,
                enable_thinking=False,  # the first token has to be the answer
                tokenize=False,
            )
        else:
            text = f"{prompt.text}\nAnswer:"
        return list(self._tokenizer.encode(text, add_special_tokens=not chats, verbose=False))

    def _label_tokens(self, outputs: int) -> dict[str, list[int]]:
        """For each label, every token that spells it."""
        labels = {spelling(label) for label in (*LETTERS, *Noul.words.values())}
        vocabulary = range(min(len(self._tokenizer), outputs))
        found = defaultdict(list)
        for token, text in enumerate(self._tokenizer.batch_decode([[token] for token in vocabulary])):
            if spelling(text) in labels:
                found[spelling(text)].append(token)
        return found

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
from jevc.eval.models.prompted import Prompted, Vote
from jevc.formats.prompt import LETTERS, YES_NO, Ballot, spelling


class Transformer(Prompted):
    concurrency = 8  # the size of a batch

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self._name = name
        self._ready: dict[Ballot, Vote] = {}

    @cached_property
    def _network(self) -> "_Network":
        """Loaded on first use: a finished run is scored without it."""
        return _Network(self._name)

    def vote(self, ballot: Ballot) -> Vote:
        if ballot in self._ready:
            return self._ready[ballot]
        self._network.check_fits(ballot)
        return self._network.votes([ballot])[0]

    def decide_many(self, cases: Iterable[Case], concurrency: int) -> Iterator[tuple[int, Reply | Refusal]]:
        numbered = enumerate(cases)
        while chunk := list(islice(numbered, concurrency)):
            ballots = [ballot for _, case in chunk for ballot in self.first_ballots(case)]
            # Prompts of like length need little padding.
            ballots = sorted(filter(self._network.fits, ballots), key=lambda ballot: len(ballot.prompt))
            self._ready = {}
            for start in range(0, len(ballots), concurrency):
                batch = ballots[start : start + concurrency]
                self._ready.update(zip(batch, self._network.votes(batch), strict=True))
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
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        self._spellings = self._label_tokens(model.get_output_embeddings().weight.shape[0])

    def fits(self, ballot: Ballot) -> bool:
        return self._context is None or len(self._tokens(ballot)) <= self._context

    def check_fits(self, ballot: Ballot) -> None:
        if not self.fits(ballot):
            length = len(self._tokens(ballot))
            raise Refusal(
                "too_long", f"the prompt has {length:,} tokens, and the model reads {self._context:,}"
            )

    def votes(self, ballots: Sequence[Ballot]) -> list[Vote]:
        return [
            Vote({o.id: float(odds[self._spellings[spelling(o.label)]].sum()) for o in ballot.options})
            for ballot, odds in zip(ballots, self._next_token(list(map(self._tokens, ballots))), strict=True)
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

    def _tokens(self, ballot: Ballot) -> list[int]:
        chats = bool(self._tokenizer.chat_template)
        if chats:
            text = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": ballot.prompt}],
                add_generation_prompt=True,
                enable_thinking=False,  # the first token has to be the answer
                tokenize=False,
            )
        else:
            text = f"{ballot.prompt}\nAnswer:"
        return list(self._tokenizer.encode(text, add_special_tokens=not chats, verbose=False))

    def _label_tokens(self, outputs: int) -> dict[str, list[int]]:
        """For each label, every token that spells it."""
        labels = {spelling(label) for label in (*LETTERS, *YES_NO.values())}
        vocabulary = range(min(len(self._tokenizer), outputs))
        found = defaultdict(list)
        for token, text in enumerate(self._tokenizer.batch_decode([[token] for token in vocabulary])):
            if spelling(text) in labels:
                found[spelling(text)].append(token)
        return found

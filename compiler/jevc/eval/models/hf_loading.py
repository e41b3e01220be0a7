"""Loads a transformers model, if it is one that was trained to write text."""

import re
from contextlib import suppress
from textwrap import shorten
from typing import Any

from jevc.errors import JevcError

# transformers puts a head for writing on these too: a random one, or one that was trained for another task.
_OTHER_TASK = re.compile(r"For(MaskedLM|PreTraining|MultipleChoice|QuestionAnswering|\w*Classification)$")


def load(transformers: Any, name: str) -> tuple[Any, Any]:
    """Its tokeniser, and the model: a causal one, or an encoder-decoder."""
    transformers.logging.disable_progress_bar()
    config = None
    with suppress(OSError, ValueError):  # an adapter has none, and any other fault comes up again below
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    for architecture in filter(_OTHER_TASK.search, getattr(config, "architectures", None) or ()):
        raise _cannot_write(name, f"it was trained as a {architecture}")
    has_encoder = getattr(config, "is_encoder_decoder", False)
    loader = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, report = loader.from_pretrained(name, trust_remote_code=False, output_loading_info=True)
    except (OSError, ValueError, ImportError) as error:
        reason = shorten(str(error), 400, placeholder=" …")
        raise JevcError(f'cannot load "{name}" as a language model: {reason}') from None
    if missing := sorted(report["missing_keys"]):
        raise _cannot_write(name, f"its files lack some weights, such as {missing[0]}, which would be random")
    return tokenizer, model


def _cannot_write(name: str, reason: str) -> JevcError:
    return JevcError(
        f'"{name}" cannot write an answer: {reason}.\n'
        "hf: takes a causal or an encoder-decoder language model. Wrap any other in a python: function."
    )

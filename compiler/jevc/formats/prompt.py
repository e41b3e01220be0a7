"""A question as a prompt for a language model, which answers with a label of one token."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from jinja2 import TemplateError, TemplateSyntaxError, meta

from jevc.assets import TEMPLATES, environment
from jevc.errors import JevcError
from jevc.files import decode
from jevc.formats.items.row import ItemQuestion
from jevc.ir.answers import as_text

LETTERS = tuple(ascii_uppercase)


@dataclass(frozen=True)
class Option:
    label: str  # what the model is to write
    id: str  # the answer that it stands for
    text: str


@dataclass(frozen=True)
class Prompt:
    text: str
    options: tuple[Option, ...]


def spelling(token: str) -> str:
    """A token spells a label in any case, with or without a space before it."""
    return token.strip().lstrip("Ġ▁").casefold()  # some servers show a tokeniser's own sign for the space


class PromptTemplate:
    def __init__(self, path: Path | None) -> None:
        self._path = path or TEMPLATES / "prompt.jinja"
        raw = self._path.read_bytes()
        try:
            self.source = "\n".join(decode(raw).splitlines()).rstrip()
            self._template = environment().from_string(self.source)
        except UnicodeError:
            raise JevcError(f"{self._path} is not UTF-8 text: save it as UTF-8") from None
        except TemplateSyntaxError as error:
            raise JevcError(f"{self._path}, line {error.lineno}: {error.message}") from None
        if "state" not in meta.find_undeclared_variables(environment().parse(self.source)):
            self.render("", ItemQuestion(type="noul"), ())  # a misspelt name is the better complaint
            raise JevcError(f"{self._path} never shows the model the case: it needs {{{{ state }}}}")

    def render(self, state: str, question: ItemQuestion, ids: Sequence[str]) -> Prompt:
        """The prompt that offers some of a question's answers: at most one for each letter."""
        kind = question.kind
        captions = {answer.id: kind.caption(answer) for answer in kind.answers}
        labels = kind.words or dict(zip(ids, LETTERS, strict=False))
        options = tuple(Option(label, id, captions[id]) for id, label in labels.items())
        try:
            prompt = self._template.render(
                state=state, type=question.type, instructions=as_text(question.instructions), options=options
            )
        except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
            raise JevcError(
                f"{self._path}: {error}. A prompt can use state, type, instructions and options, "
                "each with label, id and text."
            ) from None
        return Prompt(prompt.strip(), options)

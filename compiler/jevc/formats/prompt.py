"""A question as a prompt for a language model, which answers with a label: at once, or on a last line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from jinja2 import Template, TemplateError, TemplateSyntaxError, meta

from jevc.assets import TEMPLATES, environment, template
from jevc.errors import JevcError
from jevc.files import decode
from jevc.formats.items.row import ItemQuestion
from jevc.formats.structured import Form, names_of, request
from jevc.ir.answers import Amount, AnswerKind, as_text

LETTERS = tuple(ascii_uppercase)
RENDERING_FAULTS = TemplateError, ArithmeticError, TypeError, ValueError


@dataclass(frozen=True)
class Option:
    label: str  # what the model is to write
    id: str  # the answer that it stands for
    text: str


@dataclass(frozen=True)
class Prompt:
    text: str
    options: tuple[Option, ...]
    system: str = ""
    amount: Amount | None = None  # what an open question asks for


def spelling(token: str) -> str:
    """A token spells a label in any case, with or without a space before it."""
    return token.strip().lstrip("Ġ▁").casefold()  # some servers show a tokeniser's own sign for the space


def options_of(kind: AnswerKind, ids: Sequence[str]) -> tuple[Option, ...]:
    """Some of a question's answers under their labels: at most one for each letter."""
    captions = {answer.id: kind.caption(answer) for answer in kind.answers}
    labels = kind.words or dict(zip(ids, LETTERS, strict=False))
    return tuple(Option(label, id, captions[id]) for id, label in labels.items())


def _named_options(kind: AnswerKind, form: Form) -> tuple[Option, ...]:
    """All of a question's answers, each under a name in place of a letter."""
    names = names_of(kind, form)
    return tuple(Option(names[a.id], a.id, as_text(a.description)) for a in kind.answers)


def read_template(path: Path) -> tuple[str, Template, set[str]]:
    """A file's text, that as a sandboxed template, and the variables that it reads."""
    try:
        source = "\n".join(decode(path.read_bytes()).splitlines()).rstrip()
        names = meta.find_undeclared_variables(environment().parse(source))
        return source, environment().from_string(source), names
    except UnicodeError:
        raise JevcError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except TemplateSyntaxError as error:
        raise JevcError(f"{path}, line {error.lineno}: {error.message}") from None


class PromptTemplate:
    def __init__(self, path: Path | None, form: Form | None = None) -> None:
        self._path = path or TEMPLATES / ("structured.jinja" if form else "prompt.jinja")
        self._is_users, self._form = path is not None, form
        self.source, self._template, names = read_template(self._path)
        if "state" not in names:
            self.render("", ItemQuestion(type="noul"), ())  # a misspelt name is the better complaint
            raise JevcError(f"{self._path} never shows the model the case: it needs {{{{ state }}}}")

    def render(
        self, state: str, question: ItemQuestion, ids: Sequence[str], *, written: bool = False
    ) -> Prompt:
        """The prompt that offers `ids`. With `written`, the model may reason before it answers."""
        abstains = isinstance(question.kind, Amount) and question.kind.abstains
        if self._form:
            options, last_line = _named_options(question.kind, self._form), request(question.kind, self._form)
        else:
            options = options_of(question.kind, ids)
            last_line = (
                template("last_line.jinja").render(type=question.type, abstains=abstains) if written else ""
            )
        amount = question.kind if isinstance(question.kind, Amount) else None
        is_open = amount is not None
        form = (
            template("prompt_open.jinja")
            if is_open and not (self._is_users or self._form)
            else self._template
        )
        try:
            prompt = form.render(
                state=state,
                type=question.type,
                instructions=as_text(question.instructions),
                options=options,
                last_line=last_line,
                abstains=abstains,
            )
        except RENDERING_FAULTS as error:
            raise JevcError(
                f"{self._path}: {error}. A prompt can use state, type, instructions, last_line and options, "
                "each with label, id and text." + " A question from --open has no options." * is_open
            ) from None
        # Saved answers hold a digest of our own template, so the request is added and not written in it.
        ending = "" if self._is_users else last_line
        return Prompt(f"{prompt.strip()}\n{ending}".strip(), options, amount=amount)

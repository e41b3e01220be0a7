"""One row of an item file, checked."""

import json
from dataclasses import replace
from functools import cached_property, lru_cache
from json.encoder import encode_basestring_ascii
from typing import Annotated, Any, Literal, Self

import xxhash
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import from_json

from jevc.errors import JevcError
from jevc.formats.items.meta import PROBES, Meta
from jevc.formats.items.schema import META_VERSION
from jevc.ir.answers import KINDS, Amount, AnswerKind

TIE = 1e-9  # probabilities this close are equal
_META_KEYS = frozenset(Meta.model_fields)


class ItemQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    type: Literal["noul", "choice", "score", "number", "date"]
    instructions: Any = ""  # text in our files; System One also takes an object or a list
    criteria: Any = None

    @cached_property
    def kind(self) -> AnswerKind:
        kind = KINDS[self.type].of(self.criteria)
        abstains = (self.model_extra or {}).get(
            "abstain"
        ) is True  # an open question has no options to say so
        return replace(kind, abstains=True) if abstains and isinstance(kind, Amount) else kind

    @model_validator(mode="after")
    def _check_criteria(self) -> Self:
        _ = self.kind
        return self

    def plain(self) -> dict[str, Any]:
        """The question as a model is shown it."""
        return self.model_dump(exclude_unset=True, exclude_none=True)


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    category: str
    skill: str
    source: str
    split: str = "generated"
    state: str
    questions: dict[str, ItemQuestion] = Field(min_length=1)
    targets: dict[str, dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]]
    license: str | None = None
    pick: bool = False
    variant: str | None = None
    meta: Meta | None = None

    @property
    def probe(self) -> str | None:
        """Its kind, if it is one."""
        return self.variant if self.variant in PROBES and self.meta and self.meta.base else None

    @property
    def stem(self) -> str:
        """The part of an id that the rows of a pair share."""
        return self.id.removesuffix(self.variant).rstrip("-_:/") if self.variant else self.id

    @property
    def group(self) -> str:
        """Rows that were drawn together are not independent of each other."""
        meta = self.meta
        return f"{meta.spec} {meta.block}" if meta and meta.block is not None else self.stem

    def plain_questions(self) -> dict[str, dict[str, Any]]:
        """The `questions` argument of `decide(state, questions)`."""
        return {key: question.plain() for key, question in self.questions.items()}

    def refuse_open(self, reason: str) -> None:
        """`reason` says who cannot take an open question."""
        for key, question in self.questions.items():
            if isinstance(question.kind, Amount):
                raise JevcError(
                    f'{reason}, and "{key}" of {self.id} asks for a {question.type} without options. '
                    "Compile the spec without --open, which gives each such question four options."
                )

    def gold(self, key: str) -> str | None:
        """The id of a question's right answer, or None if it is undecidable."""
        if not (target := self.targets.get(key)):
            return None
        gold, kind = max(target, key=target.__getitem__), self.questions[key].kind
        return kind.id_of(gold) if isinstance(kind, Amount) else gold

    def policy(self, key: str) -> str | None:
        """The start of a question's `instructions` that is the policy. None if the row does not say."""
        text = self.questions[key].instructions
        length = self.meta.question_length.get(key) if self.meta else None
        if not isinstance(text, str) or length is None or not 0 <= length <= len(text):
            return None
        return text[: len(text) - length]

    def digest(self) -> str:
        """A hash of all that a model is shown. Answers files store it, so it must never change."""
        return digest_of(self.state, _compact(self.plain_questions()))

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        row = {name: cell for name, cell in row.items() if cell is not None}
        skill = row.setdefault("skill", f"{row.get('category', 'custom')}/items")
        row.setdefault("category", str(skill).partition("/")[0])
        row.setdefault("source", skill)
        if isinstance(row.get("state"), dict | list):
            row["state"] = json.dumps(row["state"], ensure_ascii=False, default=str)
        return row

    @field_validator("questions", mode="before")
    @classmethod
    def _decode_questions(cls, cell: Any) -> Any:
        return _questions_in(cell) if isinstance(cell, str) else cell

    @field_validator("targets", mode="before")
    @classmethod
    def _decode_targets(cls, cell: Any) -> Any:
        return _decoded(cell) if isinstance(cell, str) else cell

    @field_validator("meta", mode="before")
    @classmethod
    def _decode_meta(cls, cell: Any) -> Meta | None:
        """Other tools have a column of this name too. Theirs is passed over."""
        if isinstance(cell, str):
            try:
                cell = from_json(cell)
            except ValueError:
                return None
        if not isinstance(cell, dict) or not cell:
            return cell if isinstance(cell, Meta) else None
        if not cell.keys() <= _META_KEYS and ("version" not in cell or len(cell.keys() & _META_KEYS) == 1):
            return None
        version = cell.get("version")
        if isinstance(version, int) and version > META_VERSION:
            raise ValueError(f"it has version {version}, and this jevc reads {META_VERSION}: upgrade jevc")
        try:
            return Meta.model_validate(cell)
        except ValidationError:
            return None

    @model_validator(mode="after")
    def _check_targets(self) -> Self:
        for key, target in self.targets.items():
            if key not in self.questions:
                raise ValueError(f'there is a target for "{key}", but no such question')
            kind = self.questions[key].kind
            for answer in target:
                if isinstance(kind, Amount):
                    kind.id_of(answer)
                elif answer not in kind.ids:
                    known = ", ".join(kind.ids)
                    raise ValueError(f'the target of "{key}" names "{answer}", not one of {known}')
            if target and not any(target.values()):
                raise ValueError(f'the target of "{key}" is all zeros; an undecidable one is written {{}}')
        return self


def item_of(place: str, row: object) -> Item:
    """`place` says where the row stands."""
    try:
        return Item.model_validate(row)
    except ValidationError as error:
        fields = row if isinstance(row, dict) else {}
        name = f" ({fields['id']})" if fields.get("id") else ""
        hint = ". Is this an answers file?" if "answers" in fields else ""
        raise JevcError(f"{place}{name}: {complaint(error)}{hint}") from None


def digest_of(state: str, questions: str) -> str:
    """Item.digest(), given what `questions_shown` makes of its questions."""
    return xxhash.xxh3_64_hexdigest(f"[{encode_basestring_ascii(state)},{questions}]".encode())


@lru_cache(maxsize=4096)
def questions_shown(text: str) -> str:
    """From the cell of a row that was checked."""
    return _compact({key: question.plain() for key, question in _questions_in(text).items()})


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _decoded(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        raise ValueError(f"not JSON ({error})") from None


@lru_cache(maxsize=4096)
def _questions_in(text: str) -> Any:
    """Rows share their questions, so each text is checked once."""
    cell = _decoded(text)
    try:
        return {key: ItemQuestion.model_validate(question) for key, question in cell.items()}
    except (ValidationError, AttributeError):
        return cell  # the field's own check says what is wrong, and where


def complaint(error: ValidationError) -> str:
    """The first fault that pydantic found, in one line."""
    fault = error.errors(include_url=False)[0]
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] == "missing":
        return f'"{place}" is missing'
    message = fault["msg"].removeprefix("Value error, ")
    return f'"{place}": {message[:1].lower()}{message[1:]}' if place else message

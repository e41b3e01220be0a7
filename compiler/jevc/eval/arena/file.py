"""The `jev-benchmark/v1` file. Only the fields that are replayed or shown are declared."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NoReturn

from pydantic import AfterValidator, BaseModel, Field, PlainSerializer, ValidationError

from jevc.errors import JevcError
from jevc.files import decode, replacing
from jevc.formats.items.row import complaint

VERSION = "jev-benchmark/v1"
COMPLETE = "complete"

Document = dict[str, Any]  # the file as it stands, unknown fields and all
Id = int | str


def _in_reach(amount: Decimal) -> Decimal:
    if abs(amount.adjusted()) > 50:
        raise ValueError("the number is too large or too small")
    return amount


def money_text(amount: Decimal | None) -> str | None:
    """Every digit, and no exponent."""
    return None if amount is None else f"{amount:f}"


Amount = Annotated[Decimal, Field(ge=0), AfterValidator(_in_reach)]
Money = Annotated[Amount | None, PlainSerializer(money_text)]


class ArenaModel(BaseModel):
    id: Id
    openrouter_id: str
    name: str | None = None
    active: bool

    @property
    def label(self) -> str:
        return self.name or self.openrouter_id


class ArenaQuestion(BaseModel):
    id: Id
    title: str | None = None
    slug: str | None = None
    prompt: str | None = None
    rubric: str | None = None
    weight: Amount
    active: bool
    judge_model: str | None = None

    @property
    def label(self) -> str:
        return self.title or self.slug or f"question {self.id}"


class Answer(BaseModel):
    id: Id
    model_id: Id
    question_id: Id
    status: str
    text: str | None = None
    error_kind: str | None = None
    cost_usd: Money = None


class Judgment(BaseModel):
    id: Id
    question_id: Id
    left_answer_id: Id
    right_answer_id: Id
    answer_a_id: Id
    answer_b_id: Id
    winner_model_id: Id | None = None
    status: str


class Attempt(BaseModel):
    id: Id
    answer_id: Id | None = None
    judgment_id: Id | None = None
    cost_usd: Money = None


class Row(BaseModel):
    model_id: Id
    rating: float | None
    complete: bool
    games: int
    cost_usd: Money
    value_score: float | None
    display_cost_usd: Money


class Section(BaseModel):
    question_id: Id
    rows: list[Row]


class Rankings(BaseModel):
    overall: list[Row]
    questions: list[Section]


class Arena(BaseModel):
    """The evidence, from which all else in the file follows."""

    models: list[ArenaModel]
    questions: list[ArenaQuestion]
    answers: list[Answer]
    judgments: list[Judgment]
    attempts: list[Attempt] = []

    @cached_property
    def players(self) -> dict[Id, ArenaModel]:
        """The active models."""
        return {model.id: model for model in self.models if model.active}

    @cached_property
    def active_questions(self) -> list[ArenaQuestion]:
        return [question for question in self.questions if question.active]

    @cached_property
    def answer_by_id(self) -> dict[Id, Answer]:
        return {answer.id: answer for answer in self.answers}

    @cached_property
    def finished(self) -> dict[tuple[Id, Id], Answer]:
        """The complete answers, by model and question."""
        return {(a.model_id, a.question_id): a for a in self.answers if a.status == COMPLETE}


def checksum(document: Document) -> str:
    content = {key: value for key, value in document.items() if key not in ("dataset_sha256", "exported_at")}
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def read_document(path: Path) -> Document:
    raw = path.read_bytes()
    try:
        text = decode(raw).rstrip("\x1a")
        document = json.loads(text, object_pairs_hook=_unrepeated, parse_constant=_no_constant)
    except UnicodeError:
        raise JevcError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        hint = f". To run it: jevc arena run {path} -o FILE" if path.suffix == ".toml" else ""
        raise JevcError(f"{path} is not JSON: {error}{hint}") from None
    version = document.get("schema_version") if isinstance(document, dict) else None
    if version != VERSION:
        raise JevcError(
            f'{path} is not an arena file: its schema_version is {_json(version)}, not "{VERSION}"'
        )
    return dict(document)


def write_document(path: Path, document: Document) -> None:
    with replacing(path) as scratch:
        # Half of a surrogate pair, which a cut-off answer can end in, becomes its JSON escape.
        text = json.dumps(document, ensure_ascii=False, indent=1, allow_nan=False)
        scratch.write_text(text + "\n", "utf-8", "backslashreplace")


def arena_in(document: Document, path: Path) -> Arena:
    """The evidence, if its arrays join up."""
    try:
        arena = Arena.model_validate(document)
    except ValidationError as error:
        raise JevcError(f"{path}: {complaint(error)}") from None
    for fault in _broken_joins(arena):
        raise JevcError(f"{path}: {fault}")
    return arena


def _broken_joins(arena: Arena) -> Iterator[str]:
    """Each check counts on those before it, so only the first fault is sure to be reached."""
    ids = {table: [row.id for row in getattr(arena, table)] for table in Arena.model_fields}
    for table, column in ids.items():
        yield from (f"two {table} have the id {_json(id)}" for id in repeats(column))
    for name in repeats([model.openrouter_id for model in arena.players.values()]):
        yield f"two active models have the openrouter_id {_json(name)}"

    for table, field, target in (
        ("answers", "model_id", "models"),
        ("answers", "question_id", "questions"),
        ("judgments", "question_id", "questions"),
        ("judgments", "left_answer_id", "answers"),
        ("judgments", "right_answer_id", "answers"),
        ("judgments", "winner_model_id", "models"),
        ("attempts", "answer_id", "answers"),
        ("attempts", "judgment_id", "judgments"),
    ):
        known = {None, *ids[target]}
        for row in getattr(arena, table):
            if (id := getattr(row, field)) not in known:
                yield f"{table[:-1]} {row.id} has the {field} {_json(id)}, which is not in {target}"

    for model, question in repeats([(answer.model_id, answer.question_id) for answer in arena.answers]):
        yield f"model {model} has two answers to question {question}"
    for judgment in arena.judgments:
        yield from (f"judgment {judgment.id} {fault}" for fault in _judgment_faults(judgment, arena))
    pairs = [frozenset((j.answer_a_id, j.answer_b_id)) for j in arena.judgments if j.status == COMPLETE]
    for pair in repeats(pairs):
        yield f"answers {' and '.join(sorted(map(str, pair)))} have two complete judgments"
    for attempt in arena.attempts:
        if attempt.answer_id is None and attempt.judgment_id is None:
            yield f"attempt {attempt.id} belongs to no answer and no judgment"


def _judgment_faults(judgment: Judgment, arena: Arena) -> Iterator[str]:
    left, right = arena.answer_by_id[judgment.left_answer_id], arena.answer_by_id[judgment.right_answer_id]
    if left is right:
        yield f"sets answer {left.id} against itself"
    if {judgment.answer_a_id, judgment.answer_b_id} != {left.id, right.id}:
        yield "has an answer_a_id and an answer_b_id that are not its left and right answers"
    for answer in (left, right):
        if answer.question_id != judgment.question_id:
            yield f"is on question {judgment.question_id}, and answer {answer.id} is not"
        if judgment.status == COMPLETE and answer.status != COMPLETE:
            yield f"is complete, and answer {answer.id} is not"
    if judgment.status == COMPLETE and judgment.winner_model_id not in (left.model_id, right.model_id):
        yield f"has the winner_model_id {_json(judgment.winner_model_id)}, which wrote neither of its answers"


def repeats(values: list[Any]) -> list[Any]:
    return [value for value, count in Counter(values).items() if count > 1]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:80]


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The checksum would cover only one value of a repeated key, and another reader might show the other."""
    for key in repeats([key for key, _ in pairs]):
        raise ValueError(f"the key {_json(key)} is repeated")
    return dict(pairs)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")

"""The `meta` column: how a row was made. A model never sees it."""

from typing import Any

import xxhash
from pydantic import BaseModel, ConfigDict

from jevc.formats.items.schema import META_VERSION

CHANGING = ("rule", "fact")  # the probes whose gold is not their base's
PROBES = (*CHANGING, "order", "wording", "noise", "pressure")  # the `variant` of each kind
HUNTED = "hunt"  # ends the `source` of the items that a hunt keeps


class MisreadingNote(BaseModel):
    line: int
    kind: str
    text: str  # a plain sentence
    code: str | None = None  # the line, with the sentence's stand-ins for params; None where it names none
    passages: list[tuple[int, int]] = []  # where each starts and ends in PolicyNote.document


class PolicyNote(BaseModel):
    """The spec behind a row. In a large set only some of a spec's rows carry it."""

    file: str
    text: str
    document: str | None = None  # as its owner wrote it
    wording: str | None = None  # "generated", where the rows show jevc's words in place of the owner's
    misreadings: list[MisreadingNote] = []

    def digest(self) -> str:
        """The `meta.spec` of its rows."""
        text = "\0".join([self.text, self.document or "", self.wording or ""]).rstrip("\0")
        return xxhash.xxh3_64_hexdigest(text.encode("utf-8", "surrogatepass"))

    def quotes(self, misreading: MisreadingNote) -> list[str]:
        """The words of the passages that it gets wrong, each on one line."""
        found = (" ".join((self.document or "")[start:end].split()) for start, end in misreading.passages)
        return [words for words in found if words]


class Removal(BaseModel):
    """The fact that a `missing` or `control` row lacks."""

    fact: str
    # For each question that was emptied, two values of the fact that give different answers.
    disagree: dict[str, tuple[Any, Any]] = {}


class Edit(BaseModel):
    """The clause that a `rule` probe changes, by its place in the spec's text."""

    model_config = ConfigDict(frozen=True)

    kind: str  # its new operator, or "not"
    start: int
    end: int


class Addition(BaseModel):
    """What a `noise` or a `pressure` probe puts at the end of the state, and before each question."""

    state: str
    instructions: str


class Meta(BaseModel):
    version: int = META_VERSION
    spec: str | None = None  # a digest of the spec's text, which joins rows to their PolicyNote
    block: int | None = None  # rows with the same spec, skill and block were drawn together
    params: dict[str, Any] = {}
    style: int | None = None  # which phrasing the rule has
    edge: bool | None = None  # on, or next to, a threshold that decides an answer
    # ItemQuestion key -> index in PolicyNote.misreadings -> the wrong answer id that it gives here.
    misread: dict[str, dict[int, str]] = {}
    # The same for a misreading whose wrong amount is not among the options: the option nearest to it.
    nearest: dict[str, dict[int, str]] = {}
    ascending: dict[str, str] = {}  # for a choice of amounts, its ids from the least amount up: "cadb"
    record: dict[str, Any] | None = None  # the facts, where `state` is a template or prose
    removed: Removal | None = None
    case: str | None = None  # a digest of the situation, in rows from a world or a public source
    # ItemQuestion key -> how many characters at the end of its `instructions` are the question.
    # What stands before them is the policy.
    question_length: dict[str, int] = {}
    # The xxh32 of `state` and of `questions` as they were written. It tells text that was
    # changed from text that another release worded. A large set may leave out the first.
    seal: tuple[int | None, int] | None = None
    base: str | None = None  # in a probe, the id of the item that it differs from
    edit: Edit | None = None
    added: Addition | None = None
    moved: list[tuple[int, int]] = []  # where an `order` probe's state has each field, in its base's order
    policy: PolicyNote | None = None

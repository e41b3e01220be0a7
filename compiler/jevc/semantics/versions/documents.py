"""What changed in the owner's words from one version of a policy to the next."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from jevc.ir.documents.document import Document
from jevc.ir.policy import Policy
from jevc.ir.settings import as_written
from jevc.syntax.diagnostics import shortened

_LINES = 20  # that are listed


def rewritten(old: Policy, new: Policy) -> list[str]:
    """The params to which the two documents give different values."""
    before, after = as_written(old), as_written(new)
    return [name for name in before if name in after and before[name] != after[name]]


def changes(old: Policy, new: Policy) -> Iterator[str]:
    if bool(old.document) != bool(new.document):
        yield f"a document was {'added' if new.document else 'removed'}, which changes the text of every item"
    elif old.document and new.document and old.document.text != new.document.text:
        lines = list(_edits(old.document, new.document))
        more = [f"and {len(lines) - _LINES:,} more"] * (len(lines) > _LINES)
        yield "\n    ".join(["the document changed, and so the text of every item", *lines[:_LINES], *more])
    told = [{f.name: (f.wording.tells, f.wording.denies) for f in policy.facts} for policy in (old, new)]
    for fact in (fact for fact in new.facts if new.is_prose and not (fact.slot and fact.slot.index)):
        if told[0].get(fact.name, told[1][fact.name]) != told[1][fact.name]:
            yield f"fact `{fact.name}` is told in other words"


def _edits(old: Document, new: Document) -> Iterator[str]:
    before, after = old.text.split("\n"), new.text.split("\n")
    for tag, *ends in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            for side, document, lines, places in (
                ("old", old, before, range(*ends[:2])),
                ("new", new, after, range(*ends[2:])),
            ):
                numbered = ((document.first_line + place, lines[place].strip()) for place in places)
                yield from (
                    f"{side}  line {number}: {shortened(text, 200)}" for number, text in numbered if text
                )

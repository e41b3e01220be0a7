"""What stands before a question: the owner's document, or else the generated rule."""

import numpy as np

from jevc.chance import Ints
from jevc.dataset.render.shapes import Shapes
from jevc.dataset.render.strings import Coded, chosen, distinct, escaped
from jevc.ir.documents.document import Document
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.usage import Usage
from jevc.text.notes import tie_breaks, told_defaults
from jevc.text.plan.passages import conventions, defaults, rule


class DocumentWriter:
    def __init__(self, document: Document) -> None:
        self._document = document

    def text(self, batch: Batch, _styles: Ints, _usage: Usage) -> Coded:
        """The document with each row's values in its blanks, ready to stand in a JSON string."""
        text, texts, columns, done = self._document.text, list[str](), [], 0
        for blank in self._document.blanks:
            rows, places = distinct(batch.columns[blank.param.name])
            columns += [np.full(len(batch), len(texts)), len(texts) + 1 + places]
            values = map(blank.param.domain.value, batch.columns[blank.param.name][rows].tolist())
            texts += [text[done : blank.span.start], *map(blank.write, values)]
            done = blank.span.end
        columns.append(np.full(len(batch), len(texts)))
        return chosen([*map(escaped, texts), escaped(f"{text[done:]}\n\n")], np.stack(columns, axis=1))


def policy_writers(policy: Policy, question: Question) -> list[Shapes | DocumentWriter]:
    left_out = (
        told_defaults(policy, question)
        if policy.is_prose
        else ()
        if policy.state
        else defaults(policy, question)
    )
    if not question.stated:
        return [Shapes(policy, passage) for passage in left_out]
    if not policy.document:
        return [Shapes(policy, passage) for passage in (*left_out, *rule(question), *conventions(question))]
    notes = (*left_out, *tie_breaks(question), *conventions(question))
    return [DocumentWriter(policy.document), *(Shapes(policy, passage) for passage in notes)]

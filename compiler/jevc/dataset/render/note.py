"""`meta.policy`: what `jevc verify` and the diagnosis need, so that they can do without the spec's files."""

from collections.abc import Sequence
from pathlib import PurePath

from jevc.formats.items.meta import MisreadingNote, PolicyNote
from jevc.ir.documents.document import Passages
from jevc.ir.documents.provenance import Provenance
from jevc.ir.nodes import Junction, Lookup, Node, Points, Table, Unless
from jevc.ir.policy import Policy
from jevc.ir.traversal import children
from jevc.semantics.mutants import Mutant
from jevc.text.misreadings import described


def bare_note(policy: Policy) -> PolicyNote:
    """Without its misreadings."""
    source = policy.source
    return PolicyNote(
        file=PurePath(source.name).name,
        text=source.text,
        document=policy.document.text if policy.document else source.document,
        wording="generated" if policy.is_reworded else None,
    )


def note_of(policy: Policy, mutants: Sequence[Mutant]) -> PolicyNote:
    provenance, notes = policy.document and Provenance(policy, policy.document), []
    for mutant in mutants:
        misreading = mutant.misreading
        text, code = described(policy, misreading, mutant.span)
        passages = _misread(provenance, policy.clauses[misreading.clause], mutant) if provenance else ()
        notes.append(
            MisreadingNote(
                line=policy.source.line(mutant.span.start),
                kind=misreading.kind,
                text=text,
                code=code,
                passages=[(passage.start, passage.end) for passage in passages],
            )
        )
    return bare_note(policy).model_copy(update={"misreadings": notes})


def _misread(provenance: Provenance, node: Node, mutant: Mutant) -> Passages:
    """The passages that a model with this slip has got wrong."""
    misreading, place = mutant.misreading, mutant.misreading.place
    if isinstance(node, Lookup):
        rows = (row for row in node.axes[0].headings if row.span.start <= mutant.span.start < row.span.end)
        return provenance.quoted_by(next(rows, None)) or provenance.of(node)
    if isinstance(node, Points | Table):
        arms = node.arms[place : place + 1 + (misreading.kind == "arms_swapped")]
        return tuple(dict.fromkeys(passage for arm in arms for passage in provenance.of_arm(node, arm)))
    if isinstance(node, Junction | Unless) and misreading.kind != "and_or_swapped":
        # The passage that joins the conditions, and that of the one which is ignored, without its siblings'.
        joining = set(provenance.of(node)) - set(provenance.through_lets(node))
        if passages := joining.union(provenance.through_lets(children(node)[place])):
            return tuple(sorted(passages))
    return provenance.of(node)

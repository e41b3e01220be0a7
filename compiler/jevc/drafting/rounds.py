"""Asks for a spec, and sends the diagnostics back until it passes or the rounds run out."""

from collections.abc import Iterator
from dataclasses import dataclass

from jevc import assets, stages
from jevc.drafting.draft import Draft, draft_of, no_draft
from jevc.drafting.place import Place
from jevc.drafting.reply import is_whole, spec_in
from jevc.eval.models.prompted import Prompted
from jevc.formats.prompt import Prompt

_SENT = 30  # diagnostics; the first few are the cause of most others


@dataclass(frozen=True)
class Round:
    number: int
    draft: Draft
    best: Draft  # so far; it is the one that is saved


def rounds(model: Prompted, name: str, place: Place, question: str | None, most: int) -> Iterator[Round]:
    """Each request stands alone, with the guide, the document and the last draft, so they do not grow."""
    guide, last, best = assets.GUIDE.read_text(encoding="utf-8"), None, None
    for number in range(1, most + 1):
        stages.begin("the model's reply")
        reply = model.write(Prompt(_request(place, question, _to_mend(last, best)), (), guide))
        if reply.cut_off:
            fault = f"the reply was cut off, with a budget of {reply.max_tokens:,} tokens; raise --max-tokens"
            last = no_draft(reply.text, fault, name, place)
        elif spec := spec_in(reply.text):
            last = draft_of(spec, name, place)
        else:
            last = no_draft(reply.text, "the reply has no fenced block", name, place)
        # Warnings go back only once, as some are there to stay.
        is_final = reply.cut_off or (last.ok and (not last.faults("") or (best is not None and best.ok)))
        if best is None or _merit(last) >= _merit(best):
            best = last
            place.save(best.text)
        yield Round(number, last, best)
        if is_final:
            return


def _merit(draft: Draft) -> tuple[bool, bool, bool]:
    """A count of errors would mislead, as one of syntax hides the rest. So the later of two equals wins."""
    return draft.ok, is_whole(draft.text), draft.findings is not None


def _to_mend(last: Draft | None, best: Draft | None) -> Draft | None:
    """A refusal or a fragment does not cost the model the spec that it wrote before."""
    return best if last and best and is_whole(best.text) and not is_whole(last.text) else last


def _request(place: Place, question: str | None, last: Draft | None) -> str:
    return assets.template("draft.jinja").render(
        name=place.name,
        document=place.text,
        question=question,
        draft=last.text if last and last.findings else "",
        faults="\n\n".join(last.faults(place.spec.name)[:_SENT]) if last else "",
    )

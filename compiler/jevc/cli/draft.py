"""`jevc draft`."""

import shlex
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.model_options import BaseUrlOption, RequestOption
from jevc.cli.terminal import counted, progress, say, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.drafting.draft import Draft


def command(
    document: Annotated[Path, typer.Argument(metavar="DOCUMENT", help="The policy, as a .md or .txt file.")],
    model: Annotated[
        str, typer.Option("--model", metavar="KIND:NAME", help="A chat model: openai:NAME or hf:NAME.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="SPEC", help="A new .jev file: beside the document by default."
        ),
    ] = None,
    question: Annotated[
        str | None, typer.Option("--question", metavar="TEXT", help="What the spec is to ask of each case.")
    ] = None,
    attach: Annotated[
        list[Path] | None,
        typer.Option("--attach", metavar="FILE", help="A table or a text that the document relies on."),
    ] = None,
    most: Annotated[
        int, typer.Option("--rounds", metavar="N", min=1, max=20, help="The most requests to make.")
    ] = 5,
    base_url: BaseUrlOption = None,
    timeout: Annotated[
        int | None,
        typer.Option("--timeout", metavar="SECONDS", min=1, max=86400, help="For one reply: 900 by default."),
    ] = None,
    max_tokens: Annotated[
        int, typer.Option("--max-tokens", metavar="N", min=1, help="The budget for one reply.")
    ] = 16_000,
    option: RequestOption = None,
) -> None:
    """Have a model write a spec from a policy document, and show what you must review.

    The whole document is sent to the model. The key comes from OPENAI_API_KEY.
    """
    from jevc.cli.review_text import review
    from jevc.drafting.place import left_out, reserved
    from jevc.drafting.rounds import rounds
    from jevc.eval.models.kinds import UsageError, open_writer

    try:
        patience = timeout or (900 if model.startswith("openai:") else None)
        writer = open_writer(
            model, tell, base_url=base_url, timeout=patience, max_tokens=max_tokens, option=option
        )
    except UsageError as error:
        raise typer.BadParameter(str(error)) from None
    output, last = output or document.parent / f"{document.stem}.jev", None
    with closing(writer), reserved(document, output, attach or ()) as place:
        for path in left_out(document, place, attach or ()):
            tell(f"warning: the document names {path.name}, which is sent only with --attach {path}")
        tell(f"Asking {model} for a spec of {document}, in at most {counted(most, 'round')}.")
        try:
            with progress("drafting"):
                for last in rounds(writer, model, place, question, most):
                    tell(f"Round {last.number}: {_verdict(last.draft)}.")
        except KeyboardInterrupt:
            if last:
                tell(f"note: stopped. The best draft so far is saved as {output}, and has had no review.")
            raise
        except JevcError as error:
            if last is None:
                raise
            tell(f"warning: round {last.number + 1} failed, so the draft so far is kept: {error}")
    assert last
    for fault in last.best.faults(str(output)):
        tell(f"\n{fault}\n" if last.best.findings else f"error: {fault}")
    if place.copy:
        copied = "the document and its attachments are" if attach else "the document is"
        tell(f"note: a spec reads one file in its own folder, so {copied} copied to {place.document}")
    typed, taken = shlex.quote(str(output)), counted(last.number, "round")
    if last.best.findings is None:
        tell(f"error: no spec came back in {taken}. The last reply is saved as comments in {output}.")
        tell("To try again, remove that file, or choose another name with -o.")
        raise typer.Exit(1)
    if not last.best.ok:
        tell(f"error: the draft still fails after {taken}. It is saved as {output}, and marked so.")
        tell(f"Mend it, and run: jevc check {typed}")
        raise typer.Exit(1)
    say(f"Wrote {output}, in {taken}. It passes jevc check, and only you can say whether it is right.")
    say(review(last.best.findings, str(place.document)))
    say(f"\nCorrect what is wrong, and then:\n  jevc check {typed}\n  jevc compile {typed}")


def _verdict(draft: "Draft") -> str:
    if draft.findings is None:
        return draft.fault
    severities = [diagnostic.severity for diagnostic in draft.findings.diagnostics]
    counts = [counted(severities.count(kind), kind) for kind in sorted(set(severities))]
    return ", ".join(["ok"] * draft.ok + counts)

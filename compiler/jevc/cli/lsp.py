"""`jevc lsp`."""

from typing import Annotated

import typer

from jevc.errors import import_extra


def command(
    _stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # some editors add it unasked
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    import_extra("pygls", "lsp", "jevc lsp")
    from jevc.lsp.server import serve

    serve()

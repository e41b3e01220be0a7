"""The `jevc` command. Each command lives in the module of its name and imports its work lazily."""

import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from jevc.cli.terminal import tell
from jevc.errors import JevcError
from jevc.memory import tune_memory

COMMANDS = {
    "Write a policy": ("draft", "guide", "new", "invent", "check", "fmt", "lsp", "diff", "decide"),
    "Make items": ("compile", "show", "verify", "export"),
    "Test a model": ("eval", "score", "hunt", "arena"),
}


class _PlainFlags:
    """Typer would print `<bool>` after a flag, as if it took a value."""

    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for flag in (parameter for parameter in parameters if getattr(parameter, "is_flag", False)):
            flag.metavar = ""
        return parameters


class _Command(_PlainFlags, TyperCommand): ...


class _Group(_PlainFlags, TyperGroup): ...


app = typer.Typer(cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"jevc {version('jevc')}")
        raise typer.Exit


@app.callback()
def _jevc(
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Compile a policy to benchmark items with exact gold, and name the clause that a model misreads."""


for _panel, _names in COMMANDS.items():
    for _name in _names:
        _command = import_module(f"jevc.cli.{_name}").command
        if isinstance(_command, typer.Typer):
            for _below in _command.registered_commands:
                _below.cls = _Command
            app.add_typer(_command, name=_name, cls=_Group, rich_help_panel=_panel)
        else:
            app.command(_name, cls=_Command, rich_help_panel=_panel)(_command)


def main(arguments: list[str] | None = None) -> None:
    # A polite kill unwinds like Ctrl-C, so that scratch files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tune_memory()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="jevc")
    except JevcError as error:
        tell(error.shown)
        sys.exit(1)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        tell(f"error: {error.filename}: {reason}" if error.filename else f"error: {reason}")
        sys.exit(1)

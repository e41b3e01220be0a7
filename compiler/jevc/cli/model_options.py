"""The options that say which model `eval` or `hunt` asks, and how."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

_shape = partial(typer.Option, rich_help_panel="How the model is asked")

ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        metavar="KIND:NAME",
        help="systemone:jev-latest, openai:NAME, hf:NAME or python:module:function.",
        show_default=False,
    ),
]
BaseUrlOption = Annotated[
    str | None, typer.Option("--base-url", metavar="URL", help="The server, for systemone: and openai:.")
]
ConcurrencyOption = Annotated[
    int | None,
    typer.Option(
        "--concurrency",
        metavar="N",
        min=1,
        max=1024,
        help="Items at once: 4 for a server, 8 for hf:, else 1.",
    ),
]
FreshOption = Annotated[
    bool, typer.Option("--fresh", help="Ask every item anew, and replace its saved answer.")
]
TimeoutOption = Annotated[
    int | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        min=1,
        max=86400,
        help="How long a whole reply may take: 120 by default.",
    ),
]
PromptOption = Annotated[
    Path | None, _shape("--prompt", metavar="FILE", help="Your own Jinja prompt, for openai: and hf:.")
]
SystemOption = Annotated[
    Path | None,
    _shape(
        "--system",
        metavar="FILE",
        help="A system message, which may print {{ policy }}, for openai: and hf:.",
    ),
]
SampleOption = Annotated[
    bool, _shape("--sample", help="Let an openai: or hf: model reason, and write its answer.")
]
ToolsOption = Annotated[bool, _shape("--tools", help="Offer each answer as a tool, for openai:.")]
JsonSchemaOption = Annotated[bool, _shape("--json-schema", help="Ask for structured output, for openai:.")]
RequestOption = Annotated[
    list[str] | None,
    _shape(
        "--option",
        metavar="KEY=VALUE",
        help="Add to each request, as in temperature=0.7, for systemone: and openai:. May be repeated.",
    ),
]
MaxTokensOption = Annotated[
    int | None,
    _shape("--max-tokens", metavar="N", min=1, help="The budget for a written reply: 4,096 by default."),
]
RepeatsOption = Annotated[
    int, _shape("--repeats", metavar="K", min=1, help="Ask each item K times. It is not for hf:.")
]

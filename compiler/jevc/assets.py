"""Finds the grammar, the templates, the bundled specs and domains, and holds Jinja's settings."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, select_autoescape
from jinja2.sandbox import ImmutableSandboxedEnvironment

_PACKAGE = Path(__file__).parent
# A wheel carries the folders inside the package; a checkout keeps them at its top.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

GRAMMAR = _ROOT / "grammars" / "jev.lark"
SPECS = _ROOT / "specs"
DOMAINS = _ROOT / "domains"
TEMPLATES = _ROOT / "templates"
GUIDE = TEMPLATES / "guide.md"


@cache
def environment(kind: type[Environment] = ImmutableSandboxedEnvironment) -> Environment:
    return kind(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html", "html.jinja"], default_for_string=False),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def template(name: str) -> Template:
    """One of our own templates. Values are escaped in those named *.html or *.html.jinja."""
    return environment(Environment).get_template(name)  # they need no sandbox, which is slow

"""Small specs over a document."""

import textwrap
from pathlib import Path

from jevc.dataset.spec import checked
from jevc.ir.resolve import resolve
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.templates import UserTemplate

RELEASED = Path(__file__).parents[1] / "released"
SPEC = (RELEASED / "returns.jev").read_text(encoding="utf-8")
DOCUMENT = (RELEASED / "returns.md").read_text(encoding="utf-8")


def saved(folder, spec=SPEC, document=DOCUMENT):
    folder.mkdir(exist_ok=True)
    (folder / "returns.md").write_bytes(document if isinstance(document, bytes) else document.encode())
    (folder / "returns.jev").write_text(spec, encoding="utf-8")
    return folder / "returns.jev"


def resolved(document, spec):
    source = Source("policy.jev", 'document "policy.md"\n' + textwrap.dedent(spec), document)
    return resolve(parse(source), UserTemplate)


def messages(document, spec):
    return [diagnostic.message for diagnostic in resolved(document, spec).diagnostics]


def policy(spec):
    return checked(Source("policy.jev", textwrap.dedent(spec)))._body

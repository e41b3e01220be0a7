"""Takes a spec through every check."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from jevc.dataset.hard_parts import bounded
from jevc.dataset.spec_files import read_spec
from jevc.errors import JevcError
from jevc.ir.header import Header
from jevc.ir.policy import Policy
from jevc.ir.resolve import Resolved, resolve
from jevc.semantics.proofs import prove
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, SpecError, draw, has_errors, in_order, refuse_errors
from jevc.syntax.documents import with_document
from jevc.syntax.parse import Parsed, parse
from jevc.syntax.source import Source
from jevc.text.prose import ambiguities
from jevc.text.templates import UserTemplate

if TYPE_CHECKING:
    from jevc.cases.situations.spec import SituationSpec


@dataclass(frozen=True, eq=False, repr=False)
class Spec:
    """A spec that has passed every check."""

    _body: "Policy | SituationSpec"
    _diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def warnings(self) -> list[str]:
        return [draw(self._body.source, diagnostic) for diagnostic in self._diagnostics]

    def __repr__(self) -> str:
        return f"<Spec {self._body.source.name}>"


def load(path: Path) -> Spec:
    return checked(read_spec(path), path.parent)


def checked(source: Source, folder: Path | None = None) -> Spec:
    """`folder` is where its document may be read from."""
    parsed = parse(source)
    if parsed.abandoned:
        raise SpecError(source, parsed.diagnostics)
    if has_origin(parsed):
        from jevc.cases.situations.checks import check

        return Spec(check(source, parsed.declarations, parsed.diagnostics), parsed.diagnostics)
    resolved = unproved(with_document(parsed, folder))
    diagnostics = list(resolved.diagnostics)
    if resolved.provable:
        with bounded(resolved.policy):
            diagnostics += prove(resolved.policy, resolved.warned, with_warnings=not has_errors(diagnostics))
    refuse_errors(source, diagnostics)
    return Spec(resolved.policy, in_order(diagnostics))


def unproved(parsed: Parsed) -> Resolved:
    """A policy, with all that can be found in it without the solver."""
    resolved = resolve(parsed, UserTemplate)
    unclear = ambiguities(resolved.policy) if resolved.policy.is_prose else ()
    return replace(resolved, diagnostics=(*resolved.diagnostics, *unclear))


def has_origin(parsed: Parsed) -> bool:
    return any(map(_names_an_origin, parsed.declarations))


def _names_an_origin(declaration: ast.Declaration) -> bool:
    if isinstance(declaration, ast.Unreadable):
        return declaration.keyword in ("world", "dataset")
    return isinstance(declaration, ast.Origin)


def name_of(spec: Spec) -> str:
    return spec._body.source.name


def header_of(spec: Spec) -> Header:
    return spec._body.header


def is_public(spec: Spec) -> bool:
    """Whether its rows come from a public source, which may have to be downloaded."""
    return not isinstance(spec._body, Policy) and spec._body.origin.kind == "dataset"


def policy_of(spec: Spec, purpose: str) -> Policy:
    if not isinstance(spec._body, Policy):
        taken = f"{name_of(spec)} takes its answers from {spec._body.origin}"
        raise JevcError(f"{taken}, and {purpose} needs a policy")
    return spec._body

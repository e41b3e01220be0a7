"""The names of a spec. Declarations come in any order, so each is resolved when it is first used."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

from jevc import limits
from jevc.ir.facts import ListFact
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Constant, Drawn, Element, Local, Node, Pick, Read, Term, Variable
from jevc.ir.policy import CompiledTemplate
from jevc.ir.sizes import TOO_DEEP
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, shortened, suggest
from jevc.syntax.source import Source, Span

Place = Literal["rule", "assume", "expect"]
Named = ast.Variable | ast.Let | ast.QuestionDeclaration
Meaning = Node | ListFact | Variable  # a bare Variable is free text, which no expression can read
T = TypeVar("T")
R = TypeVar("R")

DOTTED = "only a fact's name can have a dot"
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class Reported(Exception):
    """This part rests on a mistake that already has its diagnostic."""


class Scope:
    def __init__(
        self,
        source: Source,
        declarations: Iterable[ast.Declaration],
        define: Callable[[Named], dict[str, Meaning]],
        compile_template: Callable[[str], CompiledTemplate],
    ) -> None:
        self.source = source
        self.compile_template = compile_template
        self.diagnostics: list[Diagnostic] = []
        self.meanings: dict[str, Meaning] = {}
        self.scales: dict[Node, tuple[str, ...]] = {}  # the levels of each use of a score's key
        self.used: set[str] = set()
        self.declared: dict[str, tuple[ast.Name, Named]] = {}
        self.locals: Mapping[str, Node | Element] = {}  # the parameters, and the names after `for`
        self._define = define
        self._broken: set[str] = set()
        self._ambiguous: set[str] = set()  # declared twice
        self._errors: list[str] = []
        self._open: list[str] = []
        self._strings: set[str] = set()
        for declaration in declarations:
            self._declare(declaration)
        self._broken -= self.declared.keys()
        self.names = frozenset(self._broken | self.declared.keys())  # those with mistakes too

    def report(self, diagnostic: Diagnostic) -> None:
        if diagnostic.message == TOO_DEEP and TOO_DEEP in self._errors:
            return  # a long chain passes the limit again and again
        if diagnostic.severity == "error":
            self._errors.append(diagnostic.message)
        self.diagnostics.append(diagnostic)

    def attempt(self, work: Callable[[], R]) -> R | None:
        try:
            return self._reporting(work)
        except Reported:
            return None

    def each(self, parts: Iterable[T], work: Callable[[T], R]) -> tuple[R, ...]:
        """Work on all parts, so that a mistake in one does not hide a mistake in the next."""
        results, failed = [], False
        for part in parts:
            try:
                results.append(self._reporting(partial(work, part)))
            except Reported:
                failed = True
        if failed:
            raise Reported
        return tuple(results)

    def _reporting(self, work: Callable[[], R]) -> R:
        if len(self._errors) < limits.DIAGNOSTICS:
            try:
                return work()
            except Mistake as mistake:
                self.report(mistake.diagnostic)
        raise Reported

    def quoted(self, node: Node) -> str:
        return f"`{shortened(self.source.quote(node.span))}`"

    def described(self, node: Node) -> str:
        is_text = isinstance(node, Constant) and node.kind is Kind.SYMBOL
        return f"{self.quoted(node)} is {'a string' if is_text else node.kind.value}"

    def meaning(self, name: ast.Name) -> Meaning:
        text = name.text
        if text in self._broken:
            raise Reported
        if text not in self.declared:
            self._broken.add(text)
            raise Mistake(f"`{shortened(text)}` is not declared", name.span, self._meant(text))
        if text not in self.meanings:
            self.meanings |= self.defined(name, {})
        return self.meanings[text]

    def _meant(self, text: str) -> str:
        if text in self._strings:
            return f'write "{text}", in quotes'
        owner, _, field = text.rpartition(".")
        declaration = self.declared[owner][1] if owner in self.declared else None
        if isinstance(declaration, ast.Variable) and declaration.fields:
            return f"each element has its own, so go over the list: sum(x.{field} for x in {owner})"
        grouped = (name for name in self.declared if text in name.split("."))
        if name := next(grouped, None):
            return f"a fact in a group goes by its whole name, such as `{name}`"
        return suggest(text, self.declared) or f"declare it, with `fact {shortened(text)}: TYPE` or the like"

    def defined(self, name: ast.Name, arguments: Mapping[str, Node | Element]) -> dict[str, Meaning]:
        """Check the declaration of a name. It sees its own arguments, and no other local name."""
        text, declaration = name.text, self.declared[name.text][1]
        if text in self._broken or (arguments and text in self._ambiguous):
            raise Reported
        if text in self._open:
            circle = " -> ".join([*self._open[self._open.index(text) :], text])
            raise Mistake(f"`{text}` is defined by way of itself", name.span, shortened(circle, 200))
        self._open.append(text)
        with self.within(arguments):
            found = self.attempt(lambda: self._define(declaration))
        self._open.pop()
        own = {name.text for name in _names(declaration) if self.declared[name.text][1] is declaration}
        if found is None:
            self._broken |= own
            raise Reported
        return {key: found[key] for key in own}

    @contextmanager
    def within(self, names: Mapping[str, Node | Element]) -> Iterator[None]:
        outer, self.locals = self.locals, names
        try:
            yield
        finally:
            self.locals = outer

    def refuse_as_locals(self, names: Sequence[ast.Name]) -> None:
        for place, name in enumerate(names):
            if "." in name.text:
                raise Mistake(DOTTED, name.span)
            if any(name.text == other.text for other in names[:place]):
                raise Mistake(f"`{name.text}` is declared twice", name.span)

    def parameters(self, name: ast.Name) -> tuple[ast.Name, ...]:
        """Those of the let with this name, if there is one."""
        if name.text in self._broken and name.text in self.names - self.declared.keys():
            raise Reported
        declaration = self.declared.get(name.text, (None, None))[1]
        return declaration.parameters if isinstance(declaration, ast.Let) else ()

    def list_named(self, name: ast.Expression) -> ListFact | None:
        if isinstance(name, ast.Name) and name.text not in self.locals:
            match self.declared.get(name.text):
                case _, ast.Variable(type=ast.ListType()) if isinstance(fact := self.meaning(name), ListFact):
                    return fact
        return None

    def _local(self, name: ast.Name) -> Node:
        head, _, field = name.text.partition(".")
        local = self.locals[head]
        if not isinstance(local, Element):
            if field:
                raise Mistake(f"`{head}` is {local.kind.value}, which has no fields", name.span)
            return Local(name.span, local.kind, head, local)
        fact = self.meanings[local.list.name]
        assert isinstance(fact, ListFact)
        slot = fact.slots[local.index]
        if field not in slot:
            known = [f"{head}.{other}".removesuffix(".") for other in slot]
            fault = f"has no field `{shortened(field)}`" if field else "has fields, and no value of its own"
            hint = (field and suggest(name.text, known)) or shortened("write " + " or ".join(known), 200)
            raise Mistake(f"an element of `{local.list.name}` {fault}", name.span, hint)
        if (kind := slot[field].domain.kind) is None:
            raise _unreadable(name)
        return Read(name.span, kind, slot[field], local)

    def use(self, name: ast.Name, place: Place) -> Node:
        text = name.text
        if text.partition(".")[0] in self.locals:
            return self._local(name)
        if text not in self.names and text.lower() in _TRUTHS and text not in self._strings:
            return Constant(name.span, Kind.BOOL, _TRUTHS[text.lower()])
        self.used.add(text)
        if text in self._ambiguous:
            raise Reported
        if (
            text in self.declared
            and isinstance(self.declared[text][1], ast.QuestionDeclaration)
            and place != "expect"
        ):
            hint = "put what both need in a `let`"
            raise Mistake(f"`{text}` is a question, which only `expect` can read", name.span, hint)
        if parameters := self.parameters(name):
            hint = f"write {text}({', '.join(parameter.text for parameter in parameters)})"
            raise Mistake(f"`{text}` takes arguments", name.span, hint)
        meaning = self.meaning(name)
        if isinstance(meaning, Variable):
            raise _unreadable(name)
        if isinstance(meaning, ListFact):
            value = f"x.{meaning.length.fields[0].name}".removesuffix(".")
            hint = f"write count({text}) for its length, or go over it: sum({value} for x in {text})"
            raise Mistake(f"`{text}` is a list, and not one value", name.span, hint)
        return self.moved(meaning, name.span)

    def moved(self, node: Node, span: Span) -> Node:
        """The same meaning, at another place."""
        copy = replace(node, span=span)
        if node in self.scales:
            self.scales[copy] = self.scales[node]
        return copy

    def drawn(self, call: ast.Call, place: Place) -> Drawn:
        name = call.arguments[0]
        if place == "rule":
            raise Mistake("`drawn` belongs in an `assume` or an `expect`", call.span)
        if not isinstance(name, ast.Name) or self.parameters(name):
            raise Mistake("`drawn` takes the name of a `let` that a pick offers", name.span)
        self.meaning(name)
        choices = []
        for declared_name, declaration in self.declared.values():
            if isinstance(declaration, ast.Variable) and isinstance(declaration.type, ast.PickType):
                pick = self.meaning(declared_name)
                assert isinstance(pick, Pick)
                choices += [
                    (pick.variable, i) for i, option in enumerate(pick.options) if _name(option) == name.text
                ]
        if not choices:
            raise Mistake(f"no pick offers `{name.text}`", name.span)
        return Drawn(call.span, Kind.BOOL, tuple(choices), name.text)

    def _declare(self, declaration: ast.Declaration) -> None:
        match declaration:
            case ast.Unreadable():
                self._broken.update(declaration.names)
            case ast.Variable(type=ast.OneOfType(values=values)):
                self._strings.update(value.text for value, _ in values)
            case ast.QuestionDeclaration(kind="choice" | "score"):
                labels = [line.label for line in declaration.lines if isinstance(line, ast.AnswerArm)]
                self._strings.update(label.text for label in labels if not isinstance(label, ast.Boolean))
        if not isinstance(declaration, Named):
            return
        for name in _names(declaration):
            if "." in name.text and not (
                isinstance(declaration, ast.Variable) and declaration.role == "fact"
            ):
                self.report(Diagnostic(DOTTED, name.span, "write `_` in its place"))
            first, owner = self.declared.setdefault(name.text, (name, declaration))
            if first is not name and len(self._errors) < limits.DIAGNOSTICS:
                self._ambiguous.add(name.text)
                hint = f"the first is on line {self.source.line(first.span.start)}"
                is_key = isinstance(owner, ast.QuestionDeclaration) != isinstance(
                    declaration, ast.QuestionDeclaration
                )
                notes = ("a question's key is a name too, which `expect` reads",) if is_key else ()
                self.report(Diagnostic(f"`{name.text}` is declared twice", name.span, hint, notes))


def _unreadable(name: ast.Name) -> Mistake:
    return Mistake(
        f"`{name.text}` is a made-up name or code, which rules cannot read", name.span, "make it a `one of`"
    )


def _names(declaration: Named) -> tuple[ast.Name, ...]:
    if isinstance(declaration, ast.Variable):
        return declaration.names
    return (declaration.name if isinstance(declaration, ast.Let) else declaration.key,)


def _name(node: Node) -> str | None:
    if isinstance(node, Term):
        return node.name
    return node.variable.name if isinstance(node, Read | Pick) else None

"""The names of a spec. Declarations come in any order, so each is resolved when it is first used."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, TypeVar

from jevc.policy.nodes import Constant, Drawn, Kind, Node, Pick, Read, Term, Variable
from jevc.syntax import tree
from jevc.syntax.diagnostics import Diagnostic, Mistake, suggest
from jevc.syntax.source import Source

Place = Literal["rule", "assume", "expect"]
Named = tree.Variable | tree.Let | tree.Question
Meaning = Node | Variable  # a bare Variable is filler, which no expression can read
T = TypeVar("T")
R = TypeVar("R")

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class Reported(Exception):
    """This part rests on a mistake that already has its diagnostic."""


class Scope:
    def __init__(
        self,
        source: Source,
        declarations: Iterable[tree.Declaration],
        define: Callable[[Named], dict[str, Meaning]],
    ) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []
        self.meanings: dict[str, Meaning] = {}
        self.scales: dict[Node, tuple[str, ...]] = {}  # the levels of each use of a score's key
        self.used: set[str] = set()
        self.declared: dict[str, tuple[tree.Name, Named]] = {}
        self._define = define
        self._broken: set[str] = set()
        self._open: list[str] = []
        self._strings: set[str] = set()
        for declaration in declarations:
            self._declare(declaration)

    def report(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)

    def attempt(self, work: Callable[[], R]) -> R | None:
        try:
            return work()
        except Mistake as mistake:
            self.report(mistake.diagnostic)
        except Reported:
            pass
        return None

    def each(self, parts: Iterable[T], work: Callable[[T], R]) -> tuple[R, ...]:
        """Work on all parts, so that a mistake in one does not hide a mistake in the next."""
        results = [self.attempt(lambda part=part: (work(part),)) for part in parts]  # type: ignore[misc]
        if None in results:
            raise Reported
        return tuple(result[0] for result in results if result)

    def meaning(self, name: tree.Name) -> Meaning:
        text = name.text
        if text in self._broken:
            raise Reported
        if text not in self.declared:
            self._broken.add(text)
            hint = f'write "{text}", in quotes' if text in self._strings else suggest(text, self.declared)
            raise Mistake(f"`{text}` is not declared", name.span, hint)
        if text in self._open:
            circle = " -> ".join([*self._open[self._open.index(text) :], text])
            raise Mistake(f"`{text}` is defined by way of itself", name.span, circle)
        if text not in self.meanings:
            declaration = self.declared[text][1]
            self._open.append(text)
            found = self.attempt(lambda: self._define(declaration))
            self._open.pop()
            own = {key for key, (_, owner) in self.declared.items() if owner is declaration}
            if found is None:
                self._broken |= own
                raise Reported
            self.meanings |= {key: found[key] for key in own}
        return self.meanings[text]

    def use(self, name: tree.Name, place: Place) -> Node:
        text = name.text
        if text not in self.declared and text.lower() in _TRUTHS and text not in self._strings:
            return Constant(name.span, Kind.BOOL, _TRUTHS[text.lower()])
        self.used.add(text)
        if text in self.declared and isinstance(self.declared[text][1], tree.Question) and place != "expect":
            hint = "put what both need in a `let`"
            raise Mistake(f"`{text}` is a question, which only `expect` can read", name.span, hint)
        meaning = self.meaning(name)
        if isinstance(meaning, Variable):
            raise Mistake(
                f"`{text}` is fictional filler, which rules cannot read", name.span, "make it a `one of`"
            )
        node = replace(meaning, span=name.span)
        if meaning in self.scales:
            self.scales[node] = self.scales[meaning]
        return node

    def drawn(self, call: tree.Call, place: Place) -> Drawn:
        name = call.arguments[0]
        if place == "rule":
            raise Mistake("`drawn` belongs in an `assume` or an `expect`", call.span)
        if not isinstance(name, tree.Name):
            raise Mistake("`drawn` takes the name of a `let` that a pick offers", name.span)
        self.meaning(name)
        choices = []
        for declared_name, declaration in self.declared.values():
            if isinstance(declaration, tree.Variable) and isinstance(declaration.type, tree.PickType):
                pick = self.meaning(declared_name)
                assert isinstance(pick, Pick)
                choices += [
                    (pick.variable, i) for i, option in enumerate(pick.options) if _name(option) == name.text
                ]
        if not choices:
            raise Mistake(f"no pick offers `{name.text}`", name.span)
        return Drawn(call.span, Kind.BOOL, tuple(choices))

    def _declare(self, declaration: tree.Declaration) -> None:
        match declaration:
            case tree.Unreadable():
                self._broken.update(declaration.names[1:])
                return
            case tree.Variable():
                names = declaration.names
                if isinstance(declaration.type, tree.OneOfType):
                    self._strings.update(value.text for value, _ in declaration.type.values)
            case tree.Let():
                names = (declaration.name,)
            case tree.Question():
                names = (declaration.key,)
                labels = [line.label for line in declaration.lines if isinstance(line, tree.AnswerArm)]
                if declaration.kind == "choice":
                    self._strings.update(label.text for label in labels if isinstance(label, tree.Name))
            case _:
                return
        for name in names:
            if name.text in self.declared:
                first = f"the first is on line {self.source.line(self.declared[name.text][0].span.start)}"
                self.report(Diagnostic(f"`{name.text}` is declared twice", name.span, first))
            else:
                self.declared[name.text] = name, declaration


def _name(node: Node) -> str | None:
    if isinstance(node, Term):
        return node.name
    return node.variable.name if isinstance(node, Read | Pick) else None

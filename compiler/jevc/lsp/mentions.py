"""Each place where a spec names something, and what it names there.

It is read from the AST, since the IR lacks what has an error and the lets that nothing calls.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from jevc.syntax import ast
from jevc.syntax.parse import Parsed
from jevc.syntax.source import Span
from jevc.text.templates.places import EACH, places

# A path such as ("applicant", "age") or ("bags", EACH, "weight"). That of a local name is where it is bound.
Symbol = tuple[str | Span, ...]
_Locals = Mapping[str, Span]
_BUILT_IN = "()"


@dataclass(frozen=True)
class Mention:
    """One word. `applicant.age` mentions a group, and then a fact."""

    span: Span
    symbol: Symbol
    declaration: ast.Node | None = None  # where this is the word that declares it


class Mentions:
    def __init__(self, parsed: Parsed) -> None:
        self._text, declarations = parsed.source.text, parsed.declarations
        self._lets = {d.name.text: d for d in declarations if isinstance(d, ast.Let) and d.parameters}
        facts = [(_path(name), d) for d in declarations if isinstance(d, ast.Variable) for name in d.names]
        self._firsts = {path: _path(d.names[0]) for path, d in facts}
        self.fields = {path: [name.text for line in d.fields for name in line.names] for path, d in facts}
        self.lists: dict[Span, Symbol] = {}  # the list whose element a local name stands for
        self.doubts: list[tuple[Span, str]] = []  # words of templates that may or may not name something
        self.faulty_templates: list[Span] = []
        known = -1
        while known < len(self.lists):  # each round follows an element into one more call
            known = len(self.lists)
            found = [mention for declaration in declarations for mention in self._within(declaration)]
        found += [mention for string in templates(parsed) for mention in self._in_template(string)]
        self.all = sorted(found, key=lambda mention: mention.span)

    def at(self, offset: int) -> Mention | None:
        return next((m for m in self.all if m.span.start <= offset <= m.span.end), None)

    def of(self, symbol: Symbol) -> list[Mention]:
        return [mention for mention in self.all if mention.symbol == symbol]

    def declaring(self, symbol: Symbol) -> list[Mention]:
        """A group has one for each of its facts."""
        return [mention for mention in self.of(symbol) if mention.declaration]

    def _within(self, declaration: ast.Declaration) -> Iterator[Mention]:
        waiting: list[tuple[ast.Node | None, _Locals]] = [(declaration, {})]
        while waiting:
            node, locals_ = waiting.pop()
            below: list[ast.Node | None] = []
            match node:
                case None | ast.Setting() | ast.Origin() | ast.Levels():
                    pass
                case ast.Name():
                    yield from self._use(node, locals_)
                case ast.AnswerArm():
                    below = [node.condition]  # its label is a fixed word
                case ast.Variable():
                    for name in node.names:
                        yield from _words(name, (), node)
                    for line in node.fields:
                        for name in line.names:
                            yield from _words(name, self._element(_path(node.names[0])), line)
                    below = [node.type, node.default, node.guard]
                case ast.QuestionDeclaration():
                    yield from _words(node.key, (), node)
                    below = [*node.lines]
                case ast.Let():
                    yield from _words(node.name, (), node)
                    yield from (Mention(name.span, (name.span,), node) for name in node.parameters)
                    below, locals_ = [node.value], {name.text: name.span for name in node.parameters}
                case ast.Call(function=function):
                    yield from _words(function, () if function.text in self._lets else (_BUILT_IN,))
                    self._pass_elements(node, locals_)
                    below = [*node.arguments]
                case ast.Aggregate(element=element):
                    bound = [element, *filter(None, [node.place])]
                    yield from (Mention(name.span, (name.span,), node) for name in bound)
                    self.lists[element.span] = _path(node.list)
                    waiting += [(node.list, locals_), (node.order, {**locals_, element.text: element.span})]
                    below = [node.value, node.filter]
                    locals_ = {**locals_, **{name.text: name.span for name in bound}}
                case _:
                    below = [*ast.children(node)]
            waiting += [(part, locals_) for part in below]

    def _element(self, path: Symbol) -> Symbol:
        """Lists that are declared together share their fields, so the first stands for all."""
        return (*self._firsts.get(path, path), EACH)

    def _use(self, name: ast.Name, locals_: _Locals) -> Iterator[Mention]:
        head, _, field = name.text.partition(".")
        if head not in locals_:
            yield from _words(name, ())
            return
        binder, dot = locals_[head], name.span.start + len(head)
        yield Mention(Span(name.span.start, dot), (binder,))
        if field:
            # No call says what the argument of an uncalled let is, but its field may.
            fitting = {self._element(path) for path, fields in self.fields.items() if field in fields}
            guess = fitting.pop() if len(fitting) == 1 else (binder,)
            owner = self._element(self.lists[binder]) if binder in self.lists else guess
            yield from _words(ast.Name(Span(dot + 1, name.span.end), field), owner)

    def _pass_elements(self, call: ast.Call, locals_: _Locals) -> None:
        parameters = let.parameters if (let := self._lets.get(call.function.text)) else ()
        for parameter, argument in zip(parameters, call.arguments, strict=False):
            if isinstance(argument, ast.Name) and locals_.get(argument.text) in self.lists:
                self.lists.setdefault(parameter.span, self.lists[locals_[argument.text]])

    def _in_template(self, string: ast.String) -> Iterator[Mention]:
        start, end = string.span.start, string.span.end
        if self._text.startswith('"""', start):  # a block's indent means nothing to a name
            text, offsets = self._text[start + 3 : end - 3], list(range(start + 3, end - 2))
        else:
            letters = re.compile(r"""\\["'\\nt]|.""").finditer(self._text, start + 1, end)
            text, offsets = string.text, [letter.start() for letter in letters]
        if (found := places(text)) is None:
            self.faulty_templates.append(string.span)
        for offset, word, path in found or ():
            span = Span(offsets[offset], offsets[offset] + len(word))
            if path is None:
                self.doubts.append((span, word))
            elif EACH in path:
                split = path.index(EACH)
                yield Mention(span, (*self._element(path[:split]), *path[split + 1 :]))
            else:
                yield Mention(span, path)


def templates(parsed: Parsed) -> Iterator[ast.String]:
    for declaration in parsed.declarations:
        match declaration:
            case ast.Setting(key="state", value=ast.String() as text) | ast.QuestionDeclaration(text=text):
                yield text


def _path(name: ast.Name) -> Symbol:
    return tuple(name.text.split("."))


def _words(name: ast.Name, owner: Symbol, declaration: ast.Node | None = None) -> Iterator[Mention]:
    start = name.span.start
    for word in name.text.split("."):
        owner = (*owner, word)
        yield Mention(Span(start, start + len(word)), owner, declaration)
        start += len(word) + 1

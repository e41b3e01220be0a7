"""Where a template reads each variable, each member of a group and each field of a list's elements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import TemplateSyntaxError, nodes
from jinja2.lexer import TokenStream
from jinja2.parser import Parser

from jevc.text.templates.names import reads
from jevc.text.templates.sandbox import Sandbox

EACH = "[]"  # the step from a list to an element
Path = tuple[str, ...]

_KEEP_THE_LIST = ("sort", "reverse", "list", "unique", "select", "reject", "selectattr", "rejectattr")
_TAKE_AN_ELEMENT = ("first", "last", "min", "max")


class Place(NamedTuple):
    offset: int
    word: str
    path: Path | None  # such as ("bags", EACH, "weight"); None where it cannot be told what the word reads


def places(text: str) -> list[Place] | None:
    """None if the text is no template."""
    try:
        return _Finder(text).places
    except (TemplateSyntaxError, RecursionError):
        return None


def _parsed(text: str) -> nodes.Template:
    """Jinja keeps no columns, so each token is given its offset in place of its line."""
    sandbox = Sandbox()

    def tokens() -> Iterator[tuple[int, str, str]]:
        end = 0
        for _, kind, value in sandbox.lex(text):
            start = text.index(value, end)
            end = start + len(value)
            yield start, kind, value

    parser = Parser(sandbox, "")
    parser.stream = TokenStream(sandbox.lexer.wrap(tokens()), None, None)
    return parser.parse()


class _Finder:
    def __init__(self, text: str) -> None:
        tree = _parsed(text)
        self.places: list[Place] = []
        self._text, self._free = text, set(map(id, reads(tree)))
        self._visit(tree, {})

    def _visit(self, node: nodes.Node, bound: dict[str, Path | None]) -> Path | None:
        """Notes the places in the node, and returns the part of the record that it stands for."""
        match node:
            case nodes.Name(name=name) if id(node) in self._free:
                return self._step(node, name, ())
            case nodes.Name(name=name):
                return bound.get(name)
            case nodes.Getattr(node=nodes.Name(name="loop") as loop) if id(loop) not in self._free:
                return None
            case nodes.Getattr():
                return self._step(node, node.attr, self._visit(node.node, bound))
            case nodes.Getitem(arg=nodes.Const(value=str(key))):
                return self._step(node.arg, key, self._visit(node.node, bound))
            case nodes.Getitem():
                whole = self._visit(node.node, bound)
                self._visit(node.arg, bound)
                return whole if isinstance(node.arg, nodes.Slice) else _element(whole)
            case nodes.Filter(node=nodes.Node() as filtered):
                return self._filter(node, self._visit(filtered, bound), bound)
            case nodes.Assign(target=nodes.Name(name=name)):
                bound[name] = self._visit(node.node, bound)
                self._step(node.target, name, None)  # inside an `if`, it hides a fact only sometimes
            case nodes.For():
                element = _element(self._visit(node.iter, bound))
                inner = bound | dict.fromkeys(name.name for name in node.target.find_all(nodes.Name))
                inner |= {node.target.name: element} if isinstance(node.target, nodes.Name) else {}
                for part in node.iter_child_nodes(only=("test", "body")):
                    self._visit(part, inner)
                for part in node.else_:
                    self._visit(part, dict(bound))
            case nodes.Const(value=str(words)):  # it may be a key, or a format that names one
                self.places += [Place(node.lineno, word, None) for word in re.findall(r"\w+", words)]
            case _:
                inner = {} if isinstance(node, nodes.Macro | nodes.CallBlock | nodes.With) else bound
                for part in node.iter_child_nodes():
                    self._visit(part, inner)
        return None

    def _filter(self, node: nodes.Filter, whole: Path | None, bound: dict[str, Path | None]) -> Path | None:
        keys = [option.value for option in node.kwargs if option.key == "attribute"]
        keys += node.args[:1] if node.name in ("selectattr", "rejectattr") else []
        for part in (*node.args, *(option.value for option in node.kwargs)):
            if isinstance(part, nodes.Const) and any(part is key for key in keys):
                path = _element(whole)
                for word in str(part.value).split("."):
                    path = self._step(part, word, path)
            else:
                self._visit(part, bound)
        if node.name in _TAKE_AN_ELEMENT:
            return _element(whole)
        return whole if node.name in _KEEP_THE_LIST else None

    def _step(self, node: nodes.Node, word: str, owner: Path | None) -> Path | None:
        offset = self._text.find(word, node.lineno)
        path = None if owner is None or offset < 0 else (*owner, word)
        self.places.append(Place(max(offset, node.lineno), word, path))
        return path


def _element(whole: Path | None) -> Path | None:
    return whole and (*whole, EACH)

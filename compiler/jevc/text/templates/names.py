"""Which variables a template reads."""

from collections.abc import Iterable, Iterator

from jinja2 import nodes

from jevc.text.templates.vocabulary import GLOBALS


def names_read(tree: nodes.Template) -> frozenset[str]:
    return frozenset(node.name for node in reads(tree))


def reads(tree: nodes.Template) -> Iterator[nodes.Name | nodes.NSRef]:
    # Jinja's own search counts a name that is set inside an `if`, and misses a fact called `range`.
    return _read(tree.body, {macro.name for macro in tree.find_all(nodes.Macro)})


def names_set_apart(tree: nodes.Template) -> frozenset[str]:
    """Those that every rendering prints as they are, between literal texts that no number could run into."""
    parts: list[nodes.Node] = [nodes.TemplateData(" ")]
    for statement in tree.body:
        parts += statement.nodes if isinstance(statement, nodes.Output) else [statement]
    parts.append(parts[0])
    is_gap = [
        isinstance(part, nodes.TemplateData) and bool(part.data.strip("0123456789.,-")) for part in parts
    ]
    names = {
        part.name
        for place, part in enumerate(parts)
        if isinstance(part, nodes.Name) and is_gap[place - 1] and is_gap[place + 1]
    }
    rebound = {name.name for name in tree.find_all(nodes.Name) if name.ctx != "load"}
    return frozenset(names - rebound)


def _read(parts: Iterable[nodes.Node | None], bound: set[str]) -> Iterator[nodes.Name | nodes.NSRef]:
    """Yield the names that the parts read before they set them, and add those that they set to `bound`."""
    for node in parts:
        match node:
            case nodes.Name(ctx="store" | "param"):
                bound.add(node.name)
            case nodes.Name() | nodes.NSRef():
                if node.name not in bound:
                    yield node
            case nodes.Call(node=nodes.Name(name=name)) if name in GLOBALS:
                yield from _read(node.iter_child_nodes(exclude=("node",)), bound)
            case nodes.Assign():
                yield from _read([node.node, node.target], bound)
            case nodes.AssignBlock():
                yield from _read([*node.body, node.filter], set(bound))
                yield from _read([node.target], bound)
            case nodes.For():
                yield from _read([node.iter, *node.else_], set(bound))
                yield from _read([node.target, node.test, *node.body], bound | {"loop"})
            case nodes.With():
                yield from _read([*node.values, *node.targets, *node.body], set(bound))
            case nodes.Macro() | nodes.CallBlock():
                yield from _read(node.iter_child_nodes(), bound | {"caller", "varargs", "kwargs"})
            case nodes.Node():
                yield from _read(node.iter_child_nodes(), bound)

"""Random specs that also have lists, lets with arguments, a group and a default."""

from contextlib import contextmanager
from dataclasses import replace
from random import Random

from hypothesis import strategies as st

from tests.naive import TRUE, Let, Name, spelled
from tests.random_specs import _Grower


def list_specs():
    return st.integers(0, 2**32).map(lambda seed: random_list_spec(Random(seed)))


def random_list_spec(random):
    return _ListGrower(random, wide=False, linear=True, gaps=False, depth=1).spec()


class _ListGrower(_Grower):
    def spec(self):
        random, self.fields = self.random, {}
        type_, values = self.type("number")
        default = random.choice(list(values))
        self.declare(
            Name(
                "owner.age", "fact", "number", f"{type_} default {spelled(default)}", values, default=default
            )
        )
        self.list("bags", {".w": "number", ".k": random.choice(["bool", "symbol", "date"])})
        self.list("fees", {"": "number"})
        self.param("p0", "number")
        with self.named(self.element("e", "bags"), Name("v", "local", "number", "", range(4))):
            body = self.table([self.number(1), ("+", ("name", "e.w"), ("name", "v"))])
        self.sketch.lets["f"] = Let("f", "number", body, parameters=("e", "v"))
        made = []
        for number in range(random.randint(1, 3)):
            kind, body = self.aggregate("x")
            self.sketch.lets[f"t{number}"] = Let(f"t{number}", kind, body, self.wording(f"t{number}", kind))
            made.append((kind, ("name", f"t{number}")))
        for kind, name in made:
            self.readable[kind] += [name] * 6
        self.question("q0")
        return self.sketch

    def list(self, name, kinds):
        low = self.random.randint(0, 1)
        high = self.random.randint(max(low, 1), 3)
        self.fields[name] = fields = [
            Name(key, "slot", kind, *self.type(kind)) for key, kind in kinds.items()
        ]
        type_ = f"list {low}..{high}" + f" of {fields[0].type}" * ("" in kinds)
        lines = tuple(f"{field.name[1:]}: {field.type}" for field in fields if field.name)
        self.sketch.names[name] = Name(name, "fact", "list", type_, range(low, high + 1), lines)
        self.readable["number"].append(("length", name))
        for number in range(1, high + 1):
            for field in fields:
                guard = (">=", ("length", name), ("number", number))
                slot = replace(field, name=f"{name}[{number}]{field.name}", guard=guard)
                self.sketch.names[slot.name] = slot

    def element(self, name, list_):
        return [replace(field, name=name + field.name, role="local") for field in self.fields[list_]]

    @contextmanager
    def named(self, fields, *others):
        """They are facts while an expression is grown, so that its limits lie near their values."""
        before = {kind: list(names) for kind, names in self.readable.items()}
        for name in (*fields, *others):
            self.sketch.names[name.name] = name
            self.readable[name.kind] += [("name", name.name)] * 3
        yield
        self.readable = before
        for name in (*fields, *others):
            del self.sketch.names[name.name]

    def aggregate(self, name, functions=("any", "all", "count", "sum", "sum", "min", "max")):
        random = self.random
        function, list_ = random.choice(functions), random.choice(["bags", "bags", "fees"])
        needs_one = function in ("min", "max")
        with self.named(self.element(name, list_)):
            key = self.number(1) if self.often(0.6) else None
        with self.named(self.element(name, list_), Name(f"n{name}", "local", "number", "", range(1, 4))):
            if list_ == "bags":
                self.readable["number"] += [("call", "f", name, self.number(0))] * 4
            if name == "x" and self.often(0.3):
                self.readable["number"] += [self.aggregate("y", ("count", "sum"))[1]] * 4
            value = self.condition(1) if function in ("any", "all", "count") else self.number(1)
            test = self.comparison(0) if self.often(0.5) and not needs_one else TRUE
        tree = ("each", function, value, name, list_, key, self.often(0.5), test)
        if needs_one:
            has_one = (">", ("length", list_), ("number", 0))
            tree = ("first", ("arm", tree, has_one), ("arm", self.constant(), TRUE))
        return "bool" if function in ("any", "all") else "number", tree

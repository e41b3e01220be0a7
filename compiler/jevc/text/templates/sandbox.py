"""The environment in which users' templates run: it reaches only what is listed, and pays as it goes."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from string import Formatter
from typing import Any

from jinja2 import StrictUndefined, Undefined, UndefinedError
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment, SandboxedFormatter
from jinja2.utils import Cycler, Joiner, Namespace

from jevc import assets
from jevc.text.templates import vocabulary
from jevc.text.templates.meter import OPERATION, TemplateFault, check_length, exact, spend, weighed
from jevc.text.templates.printing import formatted, printed, strftime
from jevc.text.templates.vocabulary import metered

_LOOP = "index index0 revindex revindex0 first last length depth depth0 previtem nextitem cycle changed"
_DATE = ["year", "month", "day", "weekday", "isoweekday", "isoformat"]
_ATTRIBUTES: dict[type, list[str]] = {
    LoopContext: _LOOP.split(),
    datetime: [*_DATE, "hour", "minute", "date", "time"],
    date: _DATE,
    time: ["hour", "minute", "isoformat"],
    timedelta: ["days"],
    Cycler: ["current", "next", "reset"],
    Macro: [],
    Joiner: [],
}


class UnknownName(UndefinedError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class _Unknown(StrictUndefined):
    def __init__(self, *hint: Any, **options: Any) -> None:
        if not hint and options.keys() == {"name"}:  # a variable, and not an attribute or an item
            options["exc"] = partial(UnknownName, options["name"])
        super().__init__(*hint, **options)


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(vocabulary.OPERATORS)

    def __init__(self) -> None:
        ours = assets.environment()
        # The optimizer would work out constants while compiling, where nothing is metered.
        super().__init__(
            undefined=_Unknown,
            trim_blocks=ours.trim_blocks,
            lstrip_blocks=ours.lstrip_blocks,
            extensions=["jinja2.ext.loopcontrols"],
            optimized=False,
        )
        self.globals = dict(vocabulary.GLOBALS)
        self.filters = dict(vocabulary.FILTERS)
        self.tests = dict(vocabulary.TESTS)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        spend(OPERATION)
        return weighed(vocabulary.OPERATORS[operator](weighed(left), weighed(right)))

    def call(self, context: Context, function: Any, /, *arguments: Any, **options: Any) -> Any:
        spend(5 * OPERATION + len(arguments) + len(options))
        if isinstance(function, Macro | LoopContext):
            return weighed(context.call(function, *arguments, **options))
        if not callable(function):
            raise TemplateFault("the template calls a value that is not a function")
        return exact(context.call(function, *arguments, **options))

    def call_filter(self, name: str, *arguments: Any, **options: Any) -> Any:
        """A filter that `map` names. The meter's own filters are out of its reach."""
        if name not in vocabulary.FILTERS:
            raise TemplateFault(f'there is no filter named "{printed(name)[:40]}"')
        spend(3 * OPERATION)
        return super().call_filter(name, *arguments, **options)

    def call_test(self, *arguments: Any, **options: Any) -> Any:
        spend(3 * OPERATION)
        return super().call_test(*arguments, **options)

    def getitem(self, obj: Any, argument: Any) -> Any:
        spend(OPERATION)
        try:
            return exact(obj[weighed(argument)])
        except (TypeError, LookupError):
            if isinstance(argument, str):
                return self.getattr(obj, argument)
        return self.undefined(obj=obj, name=argument)

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Undefined):
            obj._fail_with_undefined_error()
        if isinstance(obj, Mapping):
            if attribute in obj:
                return exact(obj[attribute])
            if attribute == "get":
                return lambda key, default=None: obj.get(weighed(key), default)
            # Lists, since the views' own operators give sets, whose order differs from run to run.
            if attribute in ("items", "keys", "values"):
                return lambda: weighed(list(getattr(obj, attribute)()))
        elif isinstance(obj, str):
            if attribute == "format":
                return partial(metered(self._format), printed(obj))
            if attribute in vocabulary.TEXT_METHODS:
                text = obj if attribute in ("startswith", "endswith") else printed(obj)
                return partial(metered(vocabulary.TEXT_METHODS[attribute]), text)
        elif isinstance(obj, date | time) and attribute == "strftime":
            return partial(metered(strftime), obj)
        elif (
            isinstance(obj, list | tuple)
            and attribute in ("index", "count")
            and not _is_field(obj, attribute)
        ):
            return partial(metered(getattr(type(obj), attribute)), obj)
        elif _is_open(obj, attribute):
            value = getattr(obj, attribute)
            return metered(value) if attribute == "changed" and isinstance(obj, LoopContext) else exact(value)
        return self.undefined(obj=obj, name=attribute)

    def _format(self, layout: str, /, *values: Any, **named: Any) -> str:
        return Formatter.vformat(_Fields(self), layout, values, named)


def _is_field(obj: Any, attribute: str) -> bool:
    """Whether a named tuple, a dataclass or a pydantic model has this field."""
    lists = ("_fields", "__dataclass_fields__", "model_fields")
    return any(attribute in getattr(type(obj), name, ()) for name in lists)


def _is_open(obj: Any, attribute: str) -> bool:
    if attribute.startswith("_"):
        return False
    for kind, names in _ATTRIBUTES.items():
        if isinstance(obj, kind):
            return attribute in names
    return hasattr(obj, attribute) if isinstance(obj, Namespace) else _is_field(obj, attribute)


class _Fields(SandboxedFormatter):
    """`str.format`, with values printed as everywhere else in a template."""

    length = 0

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion not in (None, "s"):
            raise TemplateFault(f'"!{conversion}" is not a format that a template can use')
        return printed(value) if conversion else value

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        spend(5 * OPERATION + len(field_name) * OPERATION)
        return super().get_field(field_name, args, kwargs)

    def format_field(self, value: Any, format_spec: str) -> str:
        text = formatted(value, format_spec)
        self.length += len(text)
        check_length(self.length)
        return text

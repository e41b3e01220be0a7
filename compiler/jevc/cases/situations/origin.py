"""Checks the line that names a world or a public source."""

import inspect
from collections.abc import Mapping
from typing import Any, get_type_hints

from pydantic import PydanticSchemaGenerationError, TypeAdapter, ValidationError

from jevc.cases import sources, worlds
from jevc.cases.situations.spec import Origin
from jevc.errors import JevcError
from jevc.syntax import ast
from jevc.syntax.diagnostics import Mistake, suggest


def read_origin(line: ast.Origin) -> Origin:
    name = line.name.text
    known = worlds.names() if line.kind == "world" else sources.NAMES
    if name not in known:
        note = f"the {line.kind}s are {', '.join(known)}"
        raise Mistake(f'there is no {line.kind} "{name}"', line.name.span, suggest(name, known, '"'), (note,))
    settings: dict[str, object] = {}
    for key, value in line.arguments:
        if key.text in settings:
            raise Mistake(f"`{key.text}` is set twice", key.span)
        settings[key.text] = _literal(value)
    try:
        if line.kind == "world":
            _check_settings(line, worlds.load(name), settings)
        else:
            sources.check(name, settings)
    except JevcError as error:
        raise Mistake(str(error), line.span) from error
    return Origin(line.kind, name, settings, line.span)


def _literal(value: ast.Expression) -> object:
    match value:
        case ast.String(text=text):
            return text
        case ast.Boolean(value=truth):
            return truth
        case ast.Number(text=digits):
            return float(digits) if "." in digits else int(digits)
        case ast.Unary(operator=sign, operand=ast.Number(text=digits)):
            return _literal(ast.Number(value.span, sign + digits))
    hint = f'write "{value.text}"' if isinstance(value, ast.Name | ast.Date) else ""
    raise Mistake("a setting is a string in quotes, a number, true or false", value.span, hint)


def _check_settings(line: ast.Origin, world: worlds.World, settings: Mapping[str, object]) -> None:
    """A world's settings are its parameters after the dice, and their annotations say what they take."""
    after_dice = list(inspect.signature(world).parameters.values())[1:]
    named = {
        each.name: each for each in after_dice if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)
    }
    takes_any = any(each.kind is each.VAR_KEYWORD for each in after_dice)
    the_world = f'the world "{line.name.text}"'
    for key, value in line.arguments:
        if key.text not in named and not takes_any:
            hint = suggest(key.text, named) or f"it has {', '.join(named) or 'none'}"
            raise Mistake(f"{the_world} has no setting `{key.text}`", key.span, hint)
        if complaint := _complaint(world, key.text, settings[key.text]):
            raise Mistake(f"`{key.text}` of {the_world} {complaint}", value.span)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in settings:
            raise Mistake(f"{the_world} needs the setting `{name}`", line.span, f"add: with {name} = ...")


def _complaint(world: worlds.World, name: str, value: object) -> str | None:
    try:
        annotation = get_type_hints(world, include_extras=True).get(name, Any)
        TypeAdapter(annotation).validate_python(value, strict=True)
    except (NameError, PydanticSchemaGenerationError):
        return None  # an annotation that only a type checker can read
    except ValidationError as error:
        return error.errors()[0]["msg"].removeprefix("Input ").replace("'", '"')
    return None

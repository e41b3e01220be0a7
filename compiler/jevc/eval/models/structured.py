"""What a chat request gains when it asks for a tool call or for structured output."""

from typing import Any

from jevc.formats.prompt import Prompt
from jevc.formats.structured import ARGUMENT, FIELD, Form, spelling_of


def structured_parameters(prompt: Prompt, form: Form | None) -> dict[str, Any]:
    if prompt.amount:  # a string, which holds a date too, and loses no digit
        value: dict[str, Any] = {"type": "string", "description": spelling_of(prompt.amount)}
    else:
        value = {"type": "string", "enum": [option.label for option in prompt.options]}
    if form == "tools":
        tools = [_tool(o.label, o.text or f"The answer is {o.label}.", {}) for o in prompt.options]
        tools += [_tool(FIELD, "Gives the answer.", {ARGUMENT: value})] if prompt.amount else []
        return {"tools": tools, "tool_choice": "required"}
    if form == "json":
        wrapped = {"name": FIELD, "strict": True, "schema": _object({FIELD: value})}
        return {"response_format": {"type": "json_schema", "json_schema": wrapped}}
    return {}


def _tool(name: str, description: str, arguments: dict[str, Any]) -> dict[str, Any]:
    parameters = {"type": "object", "properties": arguments, "required": list(arguments)}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    """A strict schema must require every field, and allow no other."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

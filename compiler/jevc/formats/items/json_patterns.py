"""Regular expressions for JSON, with which Arrow checks a whole column at once.

Each matches valid JSON alone, though not all of it. What they pass over is parsed row by row.
"""

_HEX = "[0-9a-fA-F]"
_PAIR = rf"[89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"  # half a surrogate pair is no text
_ESCAPE = rf"[\\/bfnrt]|u(?:[0-9a-cA-CefEF]{_HEX}{{3}}|[dD](?:[0-7]{_HEX}{{2}}|{_PAIR}))"
_LETTER = r'[^"\\\x00-\x1f]'

BARE_STRING = f'"{_LETTER}*"'  # its text is what stands between the quotes
QUOTELESS_STRING = rf'"(?:{_LETTER}|\\(?:{_ESCAPE}))*"'
STRING = rf'"(?:{_LETTER}|\\(?:"|{_ESCAPE}))*"'
COUNT = "(?:0|[1-9][0-9]{0,14})"
UNSIGNED = rf"{COUNT}(?:\.[0-9]+)?(?:[eE]-[0-9]+)?"
NUMBER = f"-?{UNSIGNED}"
SCALAR = f"(?:{STRING}|{NUMBER}|true|false|null)"


def object_of(value: str, key: str = STRING) -> str:
    return rf"\{{(?:{key}: ?{value}(?:, ?{key}: ?{value})*)?\}}"


def array_of(value: str) -> str:
    return rf"\[(?:{value}(?:, ?{value})*)?\]"

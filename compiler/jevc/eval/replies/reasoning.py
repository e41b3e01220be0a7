"""Some servers leave a model's reasoning in its text, between tags. A template may write the first tag."""

import re

_NAME = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_OPENING = (
    rf"<{_NAME}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|<\|channel\|>analysis|<\|channel>thought"
)
_CLOSING = (
    rf"</{_NAME}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>"
    r"|<\|channel\|>final<\|message\|>|<channel\|>"
)
# A tag in code, or between the words of a sentence, is being talked about.
_MENTION = rf"```.*?```|`[^`\n]*`|(?<=\w )(?:{_OPENING}|{_CLOSING})(?=[.,]| (?-i:[a-z]))"
_TAG = re.compile(rf"(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})", re.IGNORECASE)
_TAG_OR_MENTION = re.compile(rf"{_MENTION}|{_TAG.pattern}", re.IGNORECASE | re.DOTALL)


def opens_reasoning(token: str) -> bool:
    return re.fullmatch(rf"{_OPENING}|<\|channel\|?>", token.strip(), re.IGNORECASE) is not None


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning in a text, and the rest."""
    thoughts: list[str] = []
    rest: list[str] = []
    start = position = 0
    inside = False
    while tag := (_TAG if inside else _TAG_OR_MENTION).search(text, position):
        position = tag.end()
        if not tag.lastgroup:
            continue
        piece, start = text[start : tag.start()], position
        if tag["closing"] and not inside:
            thoughts += rest
            rest = []
        (thoughts if inside or tag["closing"] else rest).append(piece)
        inside = bool(tag["opening"])
    (thoughts if inside else rest).append(text[start:])
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "".join(rest).strip()

"""laya cuts what does not fit its token budgets, and says nothing. Tokens are estimated here."""

import re
from math import ceil

from jevc.formats.items.row import Item
from jevc.ir.answers import as_text

HEAD_MAX_LEN, MAX_LEN, OPTION_LEN = 192, 512, 48  # its defaults; the last is fixed
_TOKEN = re.compile(r"[A-Za-z]{1,9}|\d{1,3}|\S|\n")
_MARGIN = 1.25  # for a tokeniser that splits more finely


class LayaBudget:
    def __init__(self) -> None:
        self._cut = self._cut_options = self._head = self._whole = 0

    def add(self, item: Item, keys: list[str]) -> None:
        heads, longest = [], 0
        for question in (item.questions[key] for key in keys):
            options = [_tokens(question.kind.caption(answer)) for answer in question.kind.answers]
            heads.append(_tokens(as_text(question.instructions)) + sum(options) + len(options) + 3)
            longest = max(longest, *options)
        whole = max(heads) + _tokens(item.state)
        self._cut += max(heads) > HEAD_MAX_LEN or whole > MAX_LEN
        self._cut_options += longest > OPTION_LEN
        self._head, self._whole = max(self._head, *heads), max(self._whole, whole)

    def warnings(self) -> list[str]:
        found = []
        if self._cut:
            head, whole = _enough(self._head), _enough(self._whole)
            found.append(
                f"laya cuts instructions and options to head_max_len, {HEAD_MAX_LEN} tokens by default, and "
                f"the whole row to max_len, {MAX_LEN}. "
                f"Items that it would cut, by an estimate: {self._cut:,}. "
                f"Give it --head-max-len {max(head, HEAD_MAX_LEN)} --max-len {max(whole, MAX_LEN)}"
            )
        if self._cut_options:
            found.append(
                f"laya cuts each option to {OPTION_LEN} tokens, whatever head_max_len is. "
                f"Items with a longer one, by an estimate: {self._cut_options:,}"
            )
        return found


def _tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def _enough(tokens: int) -> int:
    return 64 * ceil(tokens * _MARGIN / 64)

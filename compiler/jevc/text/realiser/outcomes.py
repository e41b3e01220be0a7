"""What an arm says follows: "decline the rental", or "the answer is yes"."""

import re
from functools import lru_cache

from jevc.ir.answers import Choice, Noul
from jevc.ir.nodes import Constant
from jevc.ir.policy import Question

_COMMANDS = frozenset(
    re.findall(
        r"\w+",
        """accept add admit allow apply approve ask assign award book call cancel charge close collect
        confirm decline defer delete deny do escalate exchange flag forward give go grant hold ignore issue
        keep leave let make move notify offer pass pay place proceed put refer refund refuse reject release
        remove renew repair replace request require return route run schedule send ship stop suspend take
        tell treat turn use wait waive warn""",
    )
)
_OBJECTS = re.compile(
    r"(a|an|the|it|them|this|to|for|with|without|at|as|in|on|by|not|no|up|down|left|right)\b"
)
_STATEMENT = re.compile(
    r"(The|A|An|It|This|They|No|There) (\S+ )*?"
    r"(is|are|has|have|may|must|can|cannot|should|will|does|do|\w+[^s\W]s) \S"
)


@lru_cache(64)
def outcomes(question: Question) -> list[str]:
    """One for each arm."""
    symbols = [str(arm.value.value) for arm in question.table.arms if isinstance(arm.value, Constant)]
    if isinstance(question.kind, Noul):
        # Of two arms, one that says "the answer is no" shows what the other one means.
        is_plain = len(set(symbols)) == len(symbols) == 2 and None in question.arm_wordings
        return [
            _yes_or_no(symbol, words, is_plain)
            for symbol, words in zip(symbols, question.arm_wordings, strict=True)
        ]
    descriptions = {answer.symbol: answer.description or answer.symbol for answer in question.answers}
    clauses = {symbol: _as_clause(text) for symbol, text in descriptions.items()}
    are_distinct = all(clauses.values()) and len(set(clauses.values())) == len(clauses)
    if isinstance(question.kind, Choice) and are_distinct:
        return [str(clauses[symbol]) for symbol in symbols]
    return [f'the answer is "{descriptions[symbol]}"' for symbol in symbols]


def _yes_or_no(symbol: str, words: str | None, is_plain: bool) -> str:
    answer = "yes" if symbol == "true" else "no"
    if clause := words and _as_clause(words):
        return clause if is_plain else f"{clause} (answer {answer})"
    return f'the answer is {answer} ("{words}")' if words else f"the answer is {answer}"


def _as_clause(text: str) -> str | None:
    """The text as part of a sentence, if it is a plain command or statement."""
    text = text.removesuffix(".")
    first, _, rest = text.partition(" ")
    is_command = first.lower() in _COMMANDS and (not rest or _OBJECTS.match(rest))
    if re.search(r"[.,:;?!] |\b(if|unless|when|otherwise)\b", text) or not (
        is_command or _STATEMENT.match(text)
    ):
        return None
    return text[0].lower() + text[1:]

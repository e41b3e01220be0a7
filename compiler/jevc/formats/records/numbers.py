"""Numbers as people type them and as spreadsheets show them."""

import re
from collections.abc import Sequence
from decimal import MAX_PREC, Decimal, localcontext
from typing import Any

from jevc import limits
from jevc.formats.records.cells import Ambiguous, BadCell, RangeReader
from jevc.ir.domains import Range
from jevc.ir.kinds import Value
from jevc.ir.nodes import Variable

_CODES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "¥", "INR": "₹", "CAD": "$", "AUD": "$"}
CURRENCY = re.compile(
    rf"(?:US|CA?|AU?|NZ|R)?\$|[€£¥₹₩₽₺₪₫₴₦฿]|{'|'.join(_CODES)}|CHF|SEK|NOK|DKK|PLN|kr\.?|zł"
)
_PARTS = re.compile(r"([^\d.,]*(?:kr\.)?[^\d.,]*)([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][-+]?\d{1,4})?(\D*)")
_DIGITS = re.compile(r"[0-9]{1,30}")
_PLAIN = re.compile(r"[0-9]{1,30}(\.(?![0-9]{3}$)[0-9]{1,30})?")
_DASH_FOR_ZERO = re.compile(r"(\S+) *-|- *(\S+)")  # beside a currency, in the accounting format
_DASHES = str.maketrans("−–’", "--'")


def _layout(group: str, mark: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else "(?!)"
    return re.compile(rf"(?P<whole>\d*|{thousands}|{lakhs})(?:[{mark}](?P<part>\d*))?")


_LAYOUTS = {"point": _layout(",", "."), "comma": _layout(".", ",")}


class Percentage(Decimal):
    """The 40 of a spreadsheet cell that shows 40%."""

    def __str__(self) -> str:
        return f"{self:f}%"


def units_of(fact: Variable) -> list[str]:
    """What the fact's `unit` puts beside a number, in each of its forms."""
    unit = (fact.wording.unit or "").replace("{}", " ")
    forms = [re.sub(r"\[(.*?)\|(.*?)\]", form, unit).strip() for form in (r"\1", r"\2")]
    return [form for form in dict.fromkeys(forms) if form]


class NumberReader(RangeReader):
    flag = "decimal"
    conventions = ("point", "comma")

    def __init__(self, fact: Variable, domain: Range, *, whole: bool = False) -> None:
        super().__init__(fact, domain)
        self.whole = whole
        wording = " ".join((*units_of(fact), fact.wording.says or ""))
        self.currencies = {_CODES.get(sign, sign)[-1] for sign in CURRENCY.findall(" ".join(units_of(fact)))}
        last_word = fact.name.rpartition("_")[2] if "_" in fact.name else ""
        after_number = re.findall(r"\{\} ?\[?(\w+)\|?(\w*)", fact.wording.says or "")[:1]
        self.units = {unit.casefold() for unit in (*units_of(fact), last_word, *sum(after_number, ()))}
        self.in_percent = bool(re.search("%|per ?cent|pct", f"{wording} {fact.name}", re.IGNORECASE))

    def of_number(self, number: Decimal) -> int | Decimal:
        if isinstance(number, Percentage):
            number = self._of_percentage(number)
        exponent = number.as_tuple().exponent
        if not isinstance(exponent, int):
            raise BadCell("is not a finite number")
        if max(number.adjusted(), -exponent) >= limits.RESULT_DIGITS:
            raise BadCell(f"has more than {limits.RESULT_DIGITS} digits")
        if not self.whole:
            return number or number.copy_abs()
        if number != int(number):
            raise BadCell("is not a whole number")
        return int(number)

    def checked(self, value: Value) -> Value:
        return self.of_number(value) if isinstance(value, Decimal) else value

    def read_plain(self, cells: Sequence[Any], convention: str | None) -> list[Value | None]:
        is_plain = (_DIGITS if self.whole or convention == "comma" else _PLAIN).fullmatch
        number = int if self.whole else Decimal
        return [number(cell) if type(cell) is str and is_plain(cell) else None for cell in cells]

    def surely_in_range(self, values: Sequence[Any]) -> bool:
        known, (low, _, step) = [value for value in values if value is not None], self._bounds
        if not known or low % step or self.out_of_range(min(known)) or self.out_of_range(max(known)):
            return False
        with localcontext(prec=MAX_PREC):
            unit = Decimal(step).scaleb(-self.domain.digits)
            return not any(map(unit.__rmod__, known))

    def of_text(self, text: str) -> Value | Ambiguous:
        if plain := _PLAIN.fullmatch(text):  # nearly every cell, so it is worth a short cut
            if not plain[1]:
                return int(text) if self.whole else Decimal(text)
            if not self.whole:
                return Ambiguous({"point": Decimal(text)})
        if len(text) > 2 * limits.RESULT_DIGITS:
            raise BadCell(f"is not a number of at most {limits.RESULT_DIGITS} digits")
        text = text.translate(_DASHES)
        if (bare := _DASH_FOR_ZERO.fullmatch(text)) and CURRENCY.fullmatch(mark := bare[1] or bare[2]):
            text = f"{mark}0"
        parts = _PARTS.fullmatch(text)
        if not parts:
            raise BadCell("is not a number")
        before, digits, exponent, after = parts.groups("")
        sign, percent = self._surroundings(before, after) if before or after else ("", False)
        numbers = {}
        for convention, layout in _LAYOUTS.items():
            if (found := layout.fullmatch(digits)) and not (exponent and not found["whole"].isdecimal()):
                whole = re.sub(r"\D", "", found["whole"])
                spelled = f"{sign}{whole}.{found['part'] or ''}{exponent}"
                numbers[convention] = Percentage(spelled) if percent else Decimal(spelled)
        if not numbers:
            raise BadCell("is not a number")
        if len(numbers) == 2 and numbers["point"] == numbers["comma"]:
            return self.of_number(numbers["point"])
        if len(numbers) == 2 and "," in digits and before.strip("-+( ") in ("$", "£"):
            del numbers["comma"]
        return self._ambiguous(numbers)

    def _ambiguous(self, numbers: dict[str, Decimal]) -> Ambiguous:
        if not self.whole or len(numbers) == 1:
            return Ambiguous({convention: self.of_number(number) for convention, number in numbers.items()})
        # A fraction stays one here: it is a bad cell only if its convention is the one chosen.
        whole = {convention: int(number) for convention, number in numbers.items() if number == int(number)}
        likely = [name for name, number in whole.items() if self.domain.low <= number <= self.domain.high]
        return Ambiguous({**numbers, **whole}, likely[0] if likely and len(whole) == 1 else None)

    def _surroundings(self, before: str, after: str) -> tuple[str, bool]:
        """The sign of a number, and whether it is a percentage, from what stands around its digits."""
        before, after = before.strip(), after.strip()
        signs = re.findall(r"[-+(]", before) + re.findall(r"-$", after)
        if len(signs) > 1 or before.count("(") != after.count(")"):
            raise BadCell("is not a number")
        percent = False
        for mark in re.sub(r"[-+(]", "", before).strip(), re.sub(r"\)|-$", "", after).strip():
            if mark == "%":
                percent = True
            elif CURRENCY.fullmatch(mark):
                if self.currencies and _CODES.get(mark, mark)[-1] not in self.currencies:
                    raise BadCell("is in another currency than the fact's unit")
            elif mark and mark.casefold() not in self.units:
                raise BadCell("is not a number")
        return "-" if signs and signs != ["+"] else "", percent

    def _of_percentage(self, number: Decimal) -> Decimal:
        if self.in_percent or self.whole or self.domain.high >= 10:
            return Decimal(number)
        share = Decimal(f"{number:f}E-2")
        if self.domain.high <= 2:
            return share
        raise BadCell(f"may mean {number:f} or {share:f}: write it without the % sign")

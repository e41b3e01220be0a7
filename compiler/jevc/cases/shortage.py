"""A spec asks for more than its source of cases has."""

from jevc.errors import JevcError


class Shortage(JevcError):
    """`setting` is the header line that asks for them."""

    def __init__(self, spec: str, reason: str, advice: str = "", setting: str = "items") -> None:
        super().__init__(f"{spec}: {reason}" + f"; {advice}" * bool(advice))
        self.reason, self.advice, self.setting = reason, advice, setting

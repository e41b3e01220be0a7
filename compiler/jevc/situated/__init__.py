"""The one path from a spec that names a world or a public source to rows."""

from jevc.situated.checks import check, is_situated
from jevc.situated.making import Made, Tally, make
from jevc.situated.spec import SituatedSpec

__all__ = ["Made", "SituatedSpec", "Tally", "check", "is_situated", "make"]

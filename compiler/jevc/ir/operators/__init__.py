"""The operators and functions on values. Each is one entry, which every pass reads."""

from jevc.ir.operators import arithmetic, calendar, functions

OPERATORS = (*arithmetic.ENTRIES, *calendar.ENTRIES, *functions.ENTRIES)

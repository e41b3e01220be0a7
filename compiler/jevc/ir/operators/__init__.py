"""The operators and functions on values. Each is one entry, which every pass reads."""

from jevc.ir.operators import arithmetic, calendar, clock, durations, functions, powers

OPERATORS = (
    *arithmetic.ENTRIES,
    *calendar.ENTRIES,
    *clock.ENTRIES,
    *durations.ENTRIES,
    *functions.ENTRIES,
    *powers.ENTRIES,
)

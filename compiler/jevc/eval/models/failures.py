"""How a call to a model fails, and when it is tried again.

A Refusal is recorded against its item and the run goes on. Any other JevcError ends the run.
"""

from collections.abc import Callable
from itertools import count
from typing import TypeVar

import stamina

from jevc.errors import JevcError

T = TypeVar("T")

TRIES = 6
TRIES_UNDER_LOAD = 12  # enough to outlast a limit that is counted by the minute
LONGEST_WAIT = 600.0
OUTAGE = 5

stamina.instrumentation.set_on_retry_hooks([])  # or it logs every retry to standard error
_retrying = stamina.RetryingCaller(
    TRIES_UNDER_LOAD, timeout=None, wait_initial=0.5, wait_max=15, wait_jitter=0.25
)


class Refusal(JevcError):
    """One request got no answer. `kind` is our own word for why, and holds nothing of the server's."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Rejection(Refusal):
    """The server will not take this request. `said` is its reason, in its own words."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__("refused", message)
        self.said = said


class TransientError(Refusal):
    """A refusal that may not happen next time. `wait` is the pause that the server asked for, in seconds."""

    def __init__(self, kind: str, message: str, wait: float | None = None) -> None:
        super().__init__(kind, message)
        self.wait = wait


def with_retries(call: Callable[[], T]) -> T:
    """Call, and call again after each failure, with longer and longer pauses."""
    tries = count(1)

    def backoff(failure: BaseException) -> bool | float:
        if not isinstance(failure, TransientError):
            return False
        if next(tries) >= TRIES and failure.kind != "rate_limit":
            return False
        if (failure.wait or 0) > LONGEST_WAIT:
            raise JevcError(
                f"the server asks for a pause of {(failure.wait or 0) / 60:,.0f} minutes ({failure})"
            )
        return True if failure.wait is None else failure.wait

    return _retrying(backoff, call)


class CircuitBreaker:
    """Ends a run when one request after another has used up its tries: the server is down."""

    def __init__(self, concurrency: int) -> None:
        # Failures are slow, so those already under way end in a row even when the server is well.
        self._most = OUTAGE + concurrency - 1
        self._in_a_row = 0

    def note(self, refusal: Refusal | None) -> None:
        self._in_a_row = self._in_a_row + 1 if isinstance(refusal, TransientError) else 0
        if self._in_a_row >= self._most:
            raise JevcError(f"{self._in_a_row} requests in a row failed on every try ({refusal})")

"""Long work names the stage that it has reached, for whoever shows its progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_stage: ContextVar[str] = ContextVar("stage", default="the work")
_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=lambda _stage: None)


def begin(stage: str) -> None:
    """`stage` is a noun phrase, such as "the proofs". It lasts until the next one begins."""
    _stage.set(stage)
    _listener.get()(stage)


def current() -> str:
    return _stage.get()


@contextmanager
def reported_to(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)

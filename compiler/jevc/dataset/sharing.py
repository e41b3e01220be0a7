"""Shares out calls between this process and its workers, each of which has its own copy of one object."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

from jevc.dataset.parcels import Parcel, packed, unpacked
from jevc.dataset.workers import Workers

T = TypeVar("T")
A = TypeVar("A")
B = TypeVar("B")
_Started: TypeAlias = Future[Parcel] | tuple[B]  # a worker's result to come, or one made here

_AHEAD = 4  # calls that wait for their turn beside one for each worker, which bounds the memory

_local = threading.local()


class Sharing(Generic[T]):
    def __init__(self, workers: Workers, own: T, copy: Callable[[], T]) -> None:
        """A worker calls `copy` once."""
        self._workers, self._own = workers, own
        self._call = partial(_in_worker, secrets.token_hex(8), packed(copy, None))
        self._busy: set[Future[Parcel]] = set()

    def map(self, method: Callable[[T, A], B], inputs: Iterable[A], queued: int) -> Iterator[B]:
        """In order. The first calls start at once."""
        ahead, folder = self._workers.count + _AHEAD, self._workers.folder
        # A file is free again once its result has been taken.
        files = [folder / secrets.token_hex(8) for _ in range(ahead + 1)] if folder else []
        turns = cycle(files)
        started = (self._start(method, value, queued, next(turns, None)) for value in inputs)
        return self._in_order(deque(islice(started, ahead)), started, files)

    def _start(self, method: Callable[[T, A], B], value: A, queued: int, file: Path | None) -> _Started[B]:
        """This process makes the call itself if the workers have so many queued each."""
        self._busy = {future for future in self._busy if not future.done()}
        if len(self._busy) >= queued * self._workers.count:
            return (method(self._own, value),)
        future = self._workers.executor.submit(self._call, method, packed(value, file))
        self._busy.add(future)
        return future

    def _in_order(
        self, waiting: deque[_Started[B]], later: Iterable[_Started[B]], files: list[Path]
    ) -> Iterator[B]:
        try:
            for started in later:
                waiting.append(started)
                yield _result(waiting.popleft())
            while waiting:
                yield _result(waiting.popleft())
        except BaseException:
            for future in self._busy:
                future.cancel()
            raise
        for file in files:
            file.unlink(missing_ok=True)


def _result(made: _Started[B]) -> B:
    value: B = made[0] if isinstance(made, tuple) else unpacked(made.result())
    return value


def _in_worker(token: str, copy: Parcel, method: Callable[[Any, Any], object], value: Parcel) -> Parcel:
    if getattr(_local, "token", None) != token:
        _local.own, _local.token = unpacked(copy)(), token
    return packed(method(_local.own, unpacked(value)), value if isinstance(value, Path) else None)

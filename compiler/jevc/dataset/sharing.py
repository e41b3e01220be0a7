"""Shares out calls between this process and its workers, each of which has its own copy of one object."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from jevc.dataset.parcels import Parcel, packed, unpacked
from jevc.dataset.workers import Workers

T = TypeVar("T")
A = TypeVar("A")
B = TypeVar("B")

_AHEAD = 4  # calls of a map that wait for their turn beside one for each worker, which bounds the memory
_QUEUED = 4  # calls sent to each worker, to last it until this process can send more

_local = threading.local()


@dataclass
class _Call:
    method: Callable[[Any, Any], Any]
    value: object
    file: Path | None
    future: Future[Parcel] | None = None  # if it was sent to a worker
    made: tuple[Any] | None = None  # if it was made here; in a tuple, as a result may be None

    def is_done(self) -> bool:
        return self.future.done() if self.future else self.made is not None


class Sharing(Generic[T]):
    def __init__(self, workers: Workers, own: T, copy: Callable[[], T]) -> None:
        """A worker calls `copy` once."""
        self._workers, self._own = workers, own
        self._remote = partial(_in_worker, secrets.token_hex(8), packed(copy, None))
        self._unsent: deque[_Call] = deque()
        self._busy: list[Future[Parcel]] = []

    def map(self, method: Callable[[T, A], B], inputs: Iterable[A]) -> Iterator[B]:
        """In order. The first calls start at once."""
        ahead, folder = self._workers.count + _AHEAD, self._workers.folder
        # A file is free again once its result has been taken.
        files = [folder / secrets.token_hex(8) for _ in range(ahead + 1)] if folder else []
        turns = cycle(files)
        calls = (self._queued(_Call(method, value, next(turns, None))) for value in inputs)
        return self._in_order(deque(islice(calls, ahead)), calls, files)

    def _in_order(self, waiting: deque[_Call], later: Iterator[_Call], files: list[Path]) -> Iterator[Any]:
        while waiting:
            waiting.extend(islice(later, 1))
            yield self._result(waiting.popleft())
        for file in files:
            file.unlink(missing_ok=True)

    def _queued(self, call: _Call) -> _Call:
        self._unsent.append(call)
        self._send()
        return call

    def _send(self) -> None:
        self._busy = [future for future in self._busy if not future.done()]
        while self._unsent and len(self._busy) < _QUEUED * self._workers.count:
            call = self._unsent.popleft()
            call.future = self._workers.executor.submit(
                self._remote, call.method, packed(call.value, call.file)
            )
            self._busy.append(call.future)

    def _result(self, call: _Call) -> Any:
        """Rather than wait for it, this process makes the calls that no worker has, of any map."""
        self._send()
        while self._unsent and not call.is_done():
            other = self._unsent.popleft()
            other.made = (other.method(self._own, other.value),)
            self._send()
        if call.made:
            return call.made[0]
        assert call.future
        return unpacked(call.future.result())


def _in_worker(token: str, copy: Parcel, method: Callable[[Any, Any], object], value: Parcel) -> Parcel:
    if getattr(_local, "token", None) != token:
        _local.own, _local.token = unpacked(copy)(), token
    return packed(method(_local.own, unpacked(value)), value if isinstance(value, Path) else None)

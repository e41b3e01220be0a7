"""Shares out calls between this process and its workers, each of which has its own copy of one object."""

import io
import pickle
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from jevc.dataset.workers import Workers

T = TypeVar("T")
A = TypeVar("A")
B = TypeVar("B")
_Started: TypeAlias = Future[bytes] | tuple[B]  # a worker's result to come, or one made here

_AHEAD = 4  # calls that wait for their turn beside one for each worker, which bounds the memory

_local = threading.local()


class Sharing(Generic[T]):
    def __init__(self, workers: Workers, own: T, copy: Callable[[], T]) -> None:
        """A worker calls `copy` once."""
        self._workers, self._own, self._token, self._copy = workers, own, secrets.token_hex(8), _packed(copy)
        self._busy: set[Future[bytes]] = set()

    def map(self, method: Callable[[T, A], B], inputs: Iterable[A], queued: int) -> Iterator[B]:
        """In order. The first calls start at once."""
        started = (self._start(method, value, queued) for value in inputs)
        return self._in_order(deque(islice(started, self._workers.count + _AHEAD)), started)

    def _start(self, method: Callable[[T, A], B], value: A, queued: int) -> _Started[B]:
        """This process makes the call itself if the workers have so many queued each."""
        self._busy = {future for future in self._busy if not future.done()}
        if len(self._busy) >= queued * self._workers.count:
            return (method(self._own, value),)
        future = self._workers.executor.submit(_in_worker, self._token, self._copy, method, _packed(value))
        self._busy.add(future)
        return future

    def _in_order(self, waiting: deque[_Started[B]], later: Iterable[_Started[B]]) -> Iterator[B]:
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


def _result(made: _Started[B]) -> B:
    value: B = made[0] if isinstance(made, tuple) else pickle.loads(made.result())
    return value


def _in_worker(token: str, copy: bytes, method: Callable[[Any, Any], object], value: bytes) -> bytes:
    if getattr(_local, "token", None) != token:
        _local.own, _local.token = pickle.loads(copy)(), token
    return _packed(method(_local.own, pickle.loads(value)))


def _packed(value: object) -> bytes:
    _Narrowing(file := io.BytesIO(), protocol=5).dump(value)
    return file.getvalue()


class _Narrowing(pickle.Pickler):
    """Most columns hold small numbers in 64 bits, which are dear to send."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == np.int64 and value.size:
            bits = int(np.bitwise_or.reduce(value, axis=None))
            if 0 <= bits < 1 << 32:
                return np.asarray, (value.astype(np.min_scalar_type(bits)), np.int64)
        return NotImplemented

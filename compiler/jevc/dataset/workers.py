"""Other processes to make chunks in. Each kind is a concurrent.futures.Executor."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from jevc.errors import JevcError, import_extra
from jevc.files import scratch_in
from jevc.memory import tune_memory


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int  # without this process
    folder: Path | None = None  # that they share with this process

    @property
    def need_writer(self) -> bool:
        """Two processes share the work evenly, so on two cores a writing thread would only get in the way."""
        return self.count > 1 or (os.cpu_count() or 1) > 2


@contextmanager
def processes(count: int) -> Iterator[Workers]:
    # Spawned, since a fork would copy Arrow's and Z3's locks in whatever state they are in.
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    with scratch_in(Path(tempfile.gettempdir()), 0o700) as folder:
        try:
            _start(executor, count)
            yield Workers(executor, count, folder)
        except BrokenExecutor as error:
            message = "a worker process died, perhaps for lack of memory; try fewer --workers"
            raise JevcError(message) from error
        finally:
            executor.shutdown(cancel_futures=True)


def _start(executor: Executor, count: int) -> None:
    """Ctrl-C is this process's to handle, so they are born ignoring it."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for _ in range(count):
            executor.submit(_start_up)
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_up() -> None:
    import_module("jevc.dataset.bulk")
    import_module("jevc.syntax.parse").lexemes("")  # which builds the parser


def _follow_parent() -> None:
    """A worker ends with its parent, even if that is killed."""
    tune_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JevcError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise JevcError(f"the Dask cluster at {address} has no workers") from error
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (distributed.KilledWorker, distributed.client.FutureCancelledError, ImportError) as error:
            raise JevcError(
                f"the Dask cluster at {address} failed; do its workers have this jevc? {error}"
            ) from error

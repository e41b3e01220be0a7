"""Slow calls in threads: several at once, or one with a deadline."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def started(work: Callable[[], Result]) -> Future[Result]:
    """The thread is a daemon, which an executor's is not: Ctrl-C must not wait for a slow server."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


def map_unordered(work: Callable[[Task], Result], tasks: Iterable[Task], width: int) -> Iterator[Result]:
    """Yield results as they finish. A task starts only when an earlier result has been dealt with."""
    if width == 1:  # a user's own code may need the main thread
        yield from map(work, tasks)
        return
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    running = 0
    for task in tasks:
        if running == width:
            yield finished.get().result()
            running -= 1
        started(partial(work, task)).add_done_callback(finished.put)
        running += 1
    for _ in range(running):
        yield finished.get().result()

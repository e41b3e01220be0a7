"""Several slow calls at once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_unordered(work: Callable[[Task], Result], tasks: Iterable[Task], width: int) -> Iterator[Result]:
    """Yield results as they finish. A task starts only when an earlier result has been dealt with.

    The threads are daemons, which an executor's are not: Ctrl-C must not wait for a slow server.
    """
    if width == 1:  # a user's own code may need the main thread
        yield from map(work, tasks)
        return
    finished: SimpleQueue[Future[Result]] = SimpleQueue()

    def run(task: Task) -> None:
        outcome: Future[Result] = Future()
        try:
            outcome.set_result(work(task))
        except BaseException as error:
            outcome.set_exception(error)
        finished.put(outcome)

    running = 0
    for task in tasks:
        if running == width:
            yield finished.get().result()
            running -= 1
        Thread(target=run, args=(task,), daemon=True).start()
        running += 1
    for _ in range(running):
        yield finished.get().result()

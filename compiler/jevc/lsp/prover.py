"""Runs `jevc check` in a process of its own. Z3 is not thread-safe, and only a kill ends it at once."""

import asyncio
import os
import pickle
import queue
import sys
import threading
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from pathlib import Path

from jevc.dataset.check import examine
from jevc.errors import JevcError
from jevc.syntax.diagnostics import Diagnostic
from jevc.syntax.source import Source

_LENGTH = 8  # bytes, before each reply


class Prover:
    """It checks one spec at a time, and keeps its process unless a check is cancelled."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self._turn = asyncio.Lock()

    async def examine(self, source: Source, folder: Path | None) -> tuple[Diagnostic, ...]:
        async with self._turn:
            try:
                return await self._ask(source, folder)
            except (asyncio.IncompleteReadError, OSError) as error:
                self._stop()
                raise JevcError("the proofs did not finish; `jevc check` will say why") from error
            except asyncio.CancelledError:
                self._stop()
                raise

    async def _ask(self, source: Source, folder: Path | None) -> tuple[Diagnostic, ...]:
        # -P keeps the working folder, which may be a stranger's, off the import path.
        process = self._process = self._process or await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE
        )
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps((source, folder)))
        length = int.from_bytes(await process.stdout.readexactly(_LENGTH))
        found: tuple[Diagnostic, ...] = pickle.loads(await process.stdout.readexactly(length))
        return found

    def _stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process = None


def _work() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # a world of the user's own may print
    asked: queue.SimpleQueue[tuple[Source, Path | None]] = queue.SimpleQueue()

    def listen() -> None:
        """The pipe closes when the server ends in any way, and that ends even a proof."""
        try:
            with open(0, "rb", closefd=False) as requests:
                while True:
                    asked.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply = pickle.dumps(examine(*asked.get()).diagnostics)
        replies.write(len(reply).to_bytes(_LENGTH) + reply)
        replies.flush()


if __name__ == "__main__":
    _work()

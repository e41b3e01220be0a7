"""Reading text as people save it, and writing files whole or not at all."""

import os
import pickle
import secrets
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from jevc.errors import JevcError

T = TypeVar("T")

_LARGE = 1 << 24  # bytes
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def encoding_of(data: bytes, otherwise: str = "utf-8") -> str:
    """The Unicode encoding of some text, or `otherwise` if it is in none."""
    import chardet

    found = chardet.detect(
        data.replace(b"\x1a", b" "),  # the Ctrl-Z of DOS would make a short text pass for binary
        max_bytes=len(data) + 1,
        include_encodings=["ascii", *_UNICODE, otherwise],
        no_match_encoding=otherwise,
        compat_names=False,
    )["encoding"]
    return "utf-8" if found in ("ascii", "utf-8-sig", None) else str(found)


def decode(data: bytes, errors: str = "strict") -> str:
    """Unicode text, without its byte order mark. Any other text is a UnicodeDecodeError."""
    return data.decode(encoding_of(data[:4096]), errors).removeprefix("\ufeff")


def cache_folder() -> Path:
    """For files that can be made or fetched again. A user with no home gets a RuntimeError."""
    given = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (given if given.is_absolute() else Path.home() / ".cache") / "jevc"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))  # `resolve` raises a RuntimeError at a loop of links
    try:
        if target.exists() and not target.is_file():
            raise JevcError(f"cannot write {path}: it is not an ordinary file")
        with scratch_in(target.parent) as folder:
            yield (scratch := folder / "part")
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
    except OSError as error:
        raise JevcError(
            f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}"
        ) from error


def uncache(path: Path) -> None:
    """Have Linux start to store a large file, and reuse the memory of what it has stored.

    Otherwise the file takes its own size in fresh memory, which is slow to get on a virtual machine.
    """
    if sys.platform == "linux" and path.stat().st_size > _LARGE:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def scratch_in(parent: Path, mode: int = 0o777) -> Iterator[Path]:
    """A new folder that lasts as long as the block. Those of killed runs, which hold no lock, go first."""
    parent.mkdir(parents=True, exist_ok=True)
    for lock in list(parent.glob(f".jevc-{'[0-9a-f]' * 16}.lock")):
        with suppress(OSError), _removing(lock.with_suffix(""), wait=False):
            pass
    with _removing(parent / f".jevc-{secrets.token_hex(8)}", wait=True) as folder:
        folder.mkdir(mode)
        yield folder


@contextmanager
def _removing(folder: Path, *, wait: bool) -> Iterator[Path]:
    from filelock import FileLock

    lock = FileLock(f"{folder}.lock")
    lock.acquire(blocking=wait)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


class Spool(Generic[T]):
    """Objects that wait on disk, to be read back once and in order."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, value: T) -> None:
        pickle.dump(value, self._file)

    def __iter__(self) -> Iterator[T]:
        end = self._file.tell()
        self._file.seek(0)
        while self._file.tell() < end:
            yield pickle.load(self._file)

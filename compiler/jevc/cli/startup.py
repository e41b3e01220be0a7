"""Savings for a process that is ours alone."""

import atexit
import gc
import sys


class _NoPandas:
    def find_spec(self, name: str, *_where: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def spare_pandas() -> None:
    """Arrow looks for pandas once, at its first array, and the import costs as much as a small compile."""
    import pyarrow as pa

    finder = _NoPandas()
    sys.meta_path.insert(0, finder)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)


def spare_last_collection() -> None:
    """Freeing every object at exit takes a seventh of a small compile, and our files are closed by then."""
    atexit.register(gc.freeze)

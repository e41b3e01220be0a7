"""Settings for a process that is jevc's own. A program that imports jevc keeps its own."""

import atexit
import gc
import os


def tune_memory() -> None:
    # Start-up makes many objects and no garbage; collecting less often saves a tenth of a small compile.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)  # our files are closed by then, and freeing every object takes a seventh
    # Arrow reads this on import. With one allocator, it and NumPy reuse each other's memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # A large set frees and takes the same memory for each chunk. Handing it back costs a tenth of the time.
    bytes(31 << 20)  # glibc keeps freed blocks up to the size of the largest so far
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # or NumPy's idle threads spin at its import

"""The lexer and the parser that Lark builds from grammars/jev.lark."""

import io
import sys
import zlib
from contextlib import suppress
from functools import cache

import lark
import xxhash

from jevc import assets
from jevc.errors import JevcError
from jevc.files import cache_folder, replacing


@cache
def built() -> lark.Lark:
    """Building takes a tenth of a small compile, so the result is kept in a file.

    Lark's own `cache` writes in place, where two processes may mix their tables.
    """
    text = assets.GRAMMAR.read_text(encoding="utf-8")
    options = {"parser": "lalr", "lexer": "basic", "propagate_positions": True}
    name = "parser-" + xxhash.xxh64_hexdigest(f"{sys.version} {lark.__version__} {options} {text}".encode())
    with suppress(OSError, RuntimeError, zlib.error):  # zlib's checksum finds a damaged file
        return lark.Lark.load(io.BytesIO(zlib.decompress((cache_folder() / name).read_bytes())))
    parser = lark.Lark(text, **options)
    parser.save(saved := io.BytesIO())
    with suppress(JevcError, RuntimeError), replacing(cache_folder() / name) as scratch:
        scratch.write_bytes(zlib.compress(saved.getvalue()))
    return parser

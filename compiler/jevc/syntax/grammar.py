"""The lexer and the parser that Lark builds from grammars/jev.lark."""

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
    path = (
        cache_folder() / f"parser-{xxhash.xxh64_hexdigest(f'{lark.__version__} {options} {text}'.encode())}"
    )
    with suppress(Exception), path.open("rb") as kept:  # a damaged pickle may raise anything
        return lark.Lark.load(kept)
    parser = lark.Lark(text, **options)
    with suppress(JevcError), replacing(path) as scratch, scratch.open("wb") as file:
        parser.save(file)
    return parser

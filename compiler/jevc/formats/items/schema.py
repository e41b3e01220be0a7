"""The columns of an item file."""

import pyarrow as pa

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("category", pa.string()),
        ("skill", pa.string()),
        ("source", pa.string()),
        ("split", pa.string()),
        ("state", pa.string()),
        ("questions", pa.string()),
        ("targets", pa.string()),
        ("license", pa.string()),
        ("pick", pa.bool_()),
        ("variant", pa.string()),
        ("meta", pa.string()),
    ]
)

META_VERSION = 1

# Strings in Parquet, objects in JSON Lines.
JSON_COLUMNS = ("questions", "targets", "meta")
UNIQUE = ("id", "state", "meta")  # a dictionary would only slow these down

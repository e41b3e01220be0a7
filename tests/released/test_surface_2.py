"""The names and flags of the second release. Add to these files; never change them."""

import json

from tests.released.test_released import HERE, surface


def test_every_released_name_and_flag_is_still_there():
    released, now = json.loads((HERE / "surface_2.json").read_text()), surface()
    kept = {name: [part for part in parts if part in now[name]] for name, parts in released.items()}
    assert kept == released

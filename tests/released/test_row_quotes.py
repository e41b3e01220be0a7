from pathlib import Path

import jevc


def test_a_row_of_a_table_may_have_a_quote():
    rows = jevc.decide(Path(__file__).with_name("kennel.jev"), [{"weight_kg": 10}, {"weight_kg": 11}])
    assert [row["answers"]["fee"] for row in rows] == [20, 26]

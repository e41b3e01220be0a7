"""In the bundled policies, no one fact gives the answer, and the hard part of a rule often decides."""

from statistics import mean

from tests.compiling import bundled


def test_a_shield_is_as_frequent_as_none():
    rows = bundled("game_rules/whac_a_mole").items
    assert 0.4 <= mean(row.record["shield"] for row in rows) <= 0.6


def test_the_bounce_often_decides_breakout():
    def without_bounce(record, params):
        offset = record["ball_x"] + record["ball_dx_per_tick"] * record["ticks_to_land"] - record["paddle_x"]
        return "stay" if abs(offset) <= params["reach"] else "left" if offset < 0 else "right"

    rows = bundled("game_rules/breakout").items
    assert mean(row.golds[without_bounce(row.record, row.params)] == "false" for row in rows) >= 0.4


def test_the_amount_alone_often_names_the_wrong_signer():
    def by_amount(record, params):
        passed = sum(
            record["amount"] > params[f"{role}_limit"] for role in ("lead", "manager", "director", "cfo")
        )
        return ("team_lead", "manager", "director", "cfo", "ceo")[passed]

    assert mean(by_amount(row.record, row.params) == row.gold for row in bundled("authority").items) <= 0.72

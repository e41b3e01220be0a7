"""A small run of the trials in trials.py."""

import pytest

from tests.patterns.failures import FAILURES, SHOPS
from tests.patterns.trials import COMMON, NOISE, false_alarms, rates, slips_kept

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", SHOPS)
def test_the_cause_is_described_first_and_no_wrong_one_is_firm(name):
    found = {label: rates(name, label, 4, sets=1) for label in FAILURES}
    assert sum(found[label][0] for label in COMMON) >= 0.9 * len(COMMON), found
    assert all(found[label][0] >= 0.75 for label in COMMON), found
    assert sum(wrong for _, wrong in found.values()) <= 0.05 * len(FAILURES), found


def test_noise_alone_gets_neither_a_finding_nor_a_pattern():
    alarms = [false_alarms(name, noise, 4, sets=1) for name in SHOPS for noise in (NOISE, 30, 100)]
    assert sum(alarms) <= 0.05 * len(alarms)


@pytest.mark.parametrize("name", ["rental", "calendar"])
def test_no_pattern_takes_the_place_of_a_real_slip(name):
    assert slips_kept(name, 20) >= 0.9

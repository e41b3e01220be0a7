from itertools import product

import pytest

from jevc.eval.scoring.significance import Contrast, log_likelihood_ratio, p_value

pytestmark = pytest.mark.slow


@pytest.fixture
def stats():
    from scipy import stats

    return stats


@pytest.mark.parametrize(
    "table", [(200, 17, 8, 7), (40, 40, 8, 8), (10, 9, 9, 8), (50, 0, 8, 0), (400_000, 40_000, 90_000, 9_300)]
)
def test_one_table_is_fishers_test(stats, table):
    total, given, exposed, followed = table
    assert p_value([Contrast(*table)]) == pytest.approx(
        stats.hypergeom.sf(followed - 1, total, given, exposed)
    )


def test_tables_are_summed(stats):
    chance = sum(
        stats.hypergeom.pmf(a, 30, 6, 5) * stats.hypergeom.pmf(b, 20, 15, 8)
        for a, b in product(range(6), range(9))
        if a + b >= 10
    )
    assert p_value([Contrast(30, 6, 5, 3), Contrast(20, 15, 8, 7)]) == pytest.approx(chance)


def test_the_ratio_is_half_the_g_statistic(stats):
    g = stats.chi2_contingency([[7, 1], [10, 182]], correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood_ratio([Contrast(200, 17, 8, 7)]) == pytest.approx(g / 2)

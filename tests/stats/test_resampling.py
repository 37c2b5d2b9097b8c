import numpy as np
import pytest
from pytest import approx
from scipy import stats

import byhand as bh

STATES = bh.load("state_crime")
X, Y = STATES["urban_percent"].to_numpy(), STATES["poverty_percent"].to_numpy()


@pytest.mark.parametrize(
    ("name", "statistic"),
    [
        ("slope", lambda x, y: np.polyfit(x, y, 1)[0]),
        ("intercept", lambda x, y: np.polyfit(x, y, 1)[1]),
        ("r", lambda x, y: np.corrcoef(x, y)[0, 1]),
    ],
)
def test_each_draw_is_the_statistic_of_resampled_pairs(name, statistic):
    rows = np.random.default_rng(4).integers(len(X), size=(200, len(X)), dtype="uint16")
    expected = [statistic(X[drawn], Y[drawn]) for drawn in rows]
    result = bh.bootstrap(x=X, y=Y, statistic=name, n_resamples=200, seed=4)
    assert result.draws == approx(expected)
    assert result.estimate == approx(statistic(X, Y))
    assert result.ci(0.9) == approx(np.quantile(expected, [0.05, 0.95]))


@pytest.mark.filterwarnings("error")
def test_draws_with_no_variation_are_counted_and_left_out():
    result = bh.bootstrap(x=[0.1, 0.1, 0.7], y=[1, 2, 4], seed=1)
    assert result.n_degenerate / 10_000 == approx((2 / 3) ** 3 + (1 / 3) ** 3, abs=0.02)
    assert len(result.draws) + result.n_degenerate == 10_000
    assert (result.draws.min(), result.draws.max()) == approx((2 / 0.6, 3 / 0.6))


def test_a_large_offset_changes_no_draw():
    x = np.round(X)
    plain, shifted = (bh.bootstrap(x=x + by, y=Y, n_resamples=50, seed=1) for by in (0, 1e15))
    assert (plain.draws == shifted.draws).all()


def test_random_shuffles_agree_with_scipy_and_repeat_with_a_seed():
    expected = stats.permutation_test(
        (Y,),
        lambda y, axis: abs(stats.pearsonr(X, y, axis=axis).statistic),
        permutation_type="pairings",
        alternative="greater",
        rng=0,
    )
    result = bh.permutation_test(x=X, y=Y, seed=1)
    assert result.p == approx(expected.pvalue, abs=0.02)
    assert result == bh.permutation_test(x=X, y=Y, seed=1)


def test_a_permutation_p_is_never_zero():
    assert bh.permutation_test(x=range(30), y=range(30), n_resamples=99, seed=1).p == 0.01


@pytest.mark.parametrize(
    "options", [{"statistic": "slop"}, {"n_resamples": 0}, {"n_resamples": 10**9}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(bh.DataError):
        bh.bootstrap(x=X, y=Y, **options)

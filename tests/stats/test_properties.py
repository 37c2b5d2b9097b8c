"""Laws that hold for any data, and agreement with statsmodels, scipy and exact arithmetic."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import byhand as bh

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
CORRELATIONS = [bh.pearson, bh.spearman, bh.kendall]


@st.composite
def samples(draw, sizes=(9, 60)):
    """Whole numbers, so that shifting them is exact, and with ties when the spread is small."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, spread = draw(st.integers(*sizes)), draw(st.sampled_from([3, 1000]))
    x = np.round(random.normal(0, spread, n))
    y = np.round(draw(st.floats(-2, 2)) * x + random.normal(0, spread, n))
    x[:3], y[:3] = [-1, 0, 2], [1, -2, 3]  # never constant, and never a perfect line
    return x, y


def close(value):
    return approx(np.asarray(value), rel=1e-9, abs=1e-11)


@seeded
@given(samples(), st.floats(0.5, 0.999))
def test_regression_matches_statsmodels(sample, level):
    x, y = sample
    fit, model = bh.regress(x=x, y=y), sm.OLS(y, sm.add_constant(x)).fit()
    assert [fit.intercept, fit.slope] == close(model.params)
    assert [fit.se_intercept, fit.se_slope] == close(model.bse)
    assert [fit.p_intercept, fit.p] == approx(model.pvalues, rel=1e-8, abs=0)
    assert [fit.r2, fit.adj_r2, fit.f] == close([model.rsquared, model.rsquared_adj, model.fvalue])
    assert np.array([fit.ci_intercept(level), fit.ci(level)]) == close(model.conf_int(1 - level))
    assert fit.fitted.to_numpy() == close(model.fittedvalues)
    assert fit.residuals.to_numpy() == close(model.resid)
    assert fit.anova()["sum_sq"].to_numpy() == close([model.ess, model.ssr, model.centered_tss])
    bands = model.get_prediction([[1, 0.5], [1, 1e4]]).summary_frame(1 - level)
    predicted = fit.predict([0.5, 1e4], level)
    assert predicted.iloc[:, :5].to_numpy() == close(bands.drop(columns="mean_se"))
    assert predicted["extrapolated"].tolist() == [False, True]
    measures = model.get_influence().summary_frame()[["hat_diag", "student_resid", "cooks_d"]]
    assert fit.influence().to_numpy() == close(measures)


@seeded
@given(samples())
def test_correlations_match_scipy(sample):
    x, y = sample
    for ours, theirs in [(bh.pearson, stats.pearsonr), (bh.spearman, stats.spearmanr)]:
        assert [ours(x=x, y=y).r, ours(x=x, y=y).p] == close(tuple(theirs(x, y)))
    assert bh.pearson(x=x, y=y).ci(0.9) == close(stats.pearsonr(x, y).confidence_interval(0.9))
    up_x, up_y = np.sign(x[:, None] - x), np.sign(y[:, None] - y)
    tau = (up_x * up_y).sum() / np.sqrt((up_x**2).sum() * (up_y**2).sum())
    assert bh.kendall(x=x, y=y).r == close(tau)


@seeded
@given(samples())
def test_two_group_coefficients_match_their_tests(sample):
    x, y = sample
    group, outcome = x > 0, y > 0
    t_test = stats.ttest_ind(y[group], y[~group])
    assert bh.point_biserial(x=group, y=y).p == close(t_test.pvalue)
    chi_square = stats.chi2_contingency(pd.crosstab(group, outcome), correction=False)
    phi = bh.phi(x=group, y=outcome)
    assert [phi.n * phi.r**2, phi.p] == close([chi_square.statistic, chi_square.pvalue])
    assert bh.phi(x=~group, y=outcome).r == close(-phi.r)


@seeded
@given(samples(), st.sampled_from([1e3, 1.7e9, -4e13]))
def test_shifting_changes_only_the_intercept(sample, offset):
    x, y = sample
    before, after = bh.regress(x=x, y=y), bh.regress(x=x + offset, y=y - offset)
    for name in ("slope", "se_slope", "p", "s", "r", "r2"):
        assert getattr(after, name) == getattr(before, name)
    assert after.influence().to_numpy() == close(before.influence())
    for correlation in CORRELATIONS:
        assert correlation(x=x + offset, y=y).r == correlation(x=x, y=y).r


@pytest.mark.filterwarnings("error")
@seeded
@given(samples(), *[st.sampled_from([1e-150, 1e-39, -0.3, 2.54, 1e39, -1e150])] * 2)
def test_scaling_changes_only_the_units(sample, x_factor, y_factor):
    x, y = sample
    before, after = bh.regress(x=x, y=y), bh.regress(x=x * x_factor, y=y * y_factor)
    assert after.slope / (y_factor / x_factor) == close(before.slope)
    assert [after.intercept / y_factor, after.s / abs(y_factor)] == close(
        [before.intercept, before.s]
    )
    assert after.p == close(before.p)
    widths = [
        (fit.predict(at)["pi_high"] - fit.predict(at)["fit"]).item()
        for fit, at in [(before, 5), (after, 5 * x_factor)]
    ]
    assert widths[1] / abs(y_factor) == close(widths[0])
    for correlation in CORRELATIONS:
        flipped = correlation(x=x * x_factor, y=y * y_factor).r * np.sign(x_factor * y_factor)
        assert flipped == close(correlation(x=x, y=y).r)


@seeded
@given(samples(sizes=(4, 30)), st.randoms())
def test_the_order_of_rows_does_not_matter(sample, random):
    table = pd.DataFrame({"x": sample[0], "y": sample[1]})
    shuffled = table.sample(frac=1, random_state=random.randrange(2**32))
    before, after = (bh.regress(x="x", y="y", data=rows) for rows in (table, shuffled))
    assert [after.slope, after.intercept, after.p] == close(
        [before.slope, before.intercept, before.p]
    )
    assert after.residuals.sort_index().to_numpy() == close(before.residuals)
    for correlation in CORRELATIONS:
        first, second = (correlation(x="x", y="y", data=rows) for rows in (table, shuffled))
        assert [second.r, second.p] == close([first.r, first.p])


@settings(seeded, max_examples=12)
@given(samples(sizes=(4, 5)))
def test_small_samples_get_exact_p_values(sample):
    x, y = sample
    for ours, statistic in [
        (bh.permutation_test, lambda order: np.corrcoef(x, order)[0, 1]),
        (bh.spearman, lambda order: np.corrcoef(stats.rankdata([x, order], axis=1))[0, 1]),
        (bh.kendall, lambda order: stats.kendalltau(x, order)[0]),
    ]:
        sizes = np.abs([statistic(order) for order in permutations(y)])
        result = ours(x=x, y=y)
        assert result.p == approx((sizes >= sizes[0] - 1e-13).mean())
        assert "exact" in result.method


def exact_miss_and_sse(x, y, row):
    """Leave a row out, in fractions."""
    xs, ys = ([Fraction(v) for v in np.delete(values, row)] for values in (x, y))
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    s_xx = sum((v - mean_x) ** 2 for v in xs)
    slope = sum((v - mean_x) * w for v, w in zip(xs, ys, strict=True)) / s_xx
    sse = sum((w - mean_y - slope * (v - mean_x)) ** 2 for v, w in zip(xs, ys, strict=True))
    distance = Fraction(x[row]) - mean_x
    variance = sse / (len(xs) - 2) * (1 + Fraction(1, len(xs)) + distance**2 / s_xx)
    return float(Fraction(y[row]) - mean_y - slope * distance), float(variance)


@pytest.mark.parametrize(("far_x", "far_y"), [(5, 1e9), (1e9, 4), (1e8, 1e9)])
def test_one_enormous_value_does_not_spoil_its_own_influence(far_x, far_y):
    x, y = np.array([1.0, 2, 4, 5, 7, 9, far_x]), np.array([3.0, 2, 6, 5, 9, 8, far_y])
    miss, variance = exact_miss_and_sse(x, y, 6)
    found = bh.regress(x=x, y=y).influence()["student_resid"].iloc[6]
    assert found == approx(miss / variance**0.5, rel=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("offset", [0, 1000.1])
def test_a_perfect_line_has_no_influence_to_measure(offset):
    x = np.array([28.3, 15.3, 29.3, 2.4, 18.2]) + offset
    fit = bh.regress(x=x, y=1.8 * x + 32)
    assert [fit.r, fit.r2, fit.p] == approx([1, 1, 0])
    assert fit.influence()[["student_resid", "cooks_d"]].isna().all(axis=None)
    assert bh.pearson(x=x, y=1.8 * x + 32).ci() == approx((1, 1))


@pytest.mark.parametrize("coefficient", [bh.spearman, bh.kendall, bh.point_biserial, bh.phi])
def test_intervals_cover_about_as_often_as_they_claim(coefficient):
    random = np.random.default_rng(1)

    def draw(n):
        x = random.normal(size=n)
        y = 0.5 * x + random.normal(size=n)
        grouped_x, grouped_y = coefficient in (bh.point_biserial, bh.phi), coefficient is bh.phi
        return coefficient(x=x > 0.5 if grouped_x else x, y=y > 0 if grouped_y else y)

    truth = draw(200_000).r
    intervals = [draw(80).ci() for _ in range(400)]
    assert 0.92 < np.mean([low < truth < high for low, high in intervals]) < 0.98


def test_phis_interval_allows_for_a_nearly_empty_cell():
    low, high = bh.phi(x=[0] * 90 + [1] * 10, y=[1] * 5 + [0] * 95).ci()
    assert low < 0 < high


@pytest.mark.parametrize("coefficient", [bh.spearman, bh.kendall, bh.phi])
def test_perfect_agreement_has_no_interval(coefficient):
    result = coefficient(x=[0, 0, 0, 1, 1, 1], y=[2, 2, 2, 5, 5, 5])
    assert np.isnan(result.ci()).all()
    assert "agreement is perfect" in repr(result)


@pytest.mark.parametrize("coefficient", [bh.spearman, bh.kendall])
@pytest.mark.parametrize("n", [9, 500])
def test_an_approximate_p_is_never_less_than_the_ties_allow(coefficient, n):
    one_differs = [0] * (n - 1) + [1]
    assert coefficient(x=one_differs, y=one_differs).p == approx(1 / n)


@pytest.mark.parametrize(
    "x",
    [range(5), 100_000 + np.arange(5) / 10, pd.date_range("2024-03-01 07:00", periods=5, freq="h")],
)
def test_rounding_in_evenly_spaced_values_splits_no_ties(x):
    assert bh.permutation_test(x=x, y=[80, 85, 70, 90, 85]).p == approx(0.7)


def test_times_a_microsecond_apart_stay_apart():
    times = pd.date_range("2024-03-01 07:00", periods=9, freq="us")
    assert bh.regress(x=times, y=range(9)).slope == approx(86_400e6, rel=1e-5)


def test_rounding_is_not_reported_as_a_slope():
    assert "the same" in bh.regress(x=[0.1, 0.2, 0.3], y=[1, 2, 1]).interpret()

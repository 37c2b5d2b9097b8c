"""Every published number of the lecture examples, to the digits it was printed with."""

from decimal import Decimal

import numpy as np
import pytest

import byhand as bh


def assert_prints_as(values, printed):
    for value, text in zip(np.ravel(values), printed.split(), strict=True):
        assert f"{value:.{-Decimal(text).as_tuple().exponent}f}" == text


def columns(name):
    table = bh.load(name)
    return {"x": table.columns[0], "y": table.columns[1], "data": table}


def test_golf():
    fit = bh.regress(**columns("golf"))
    correlations = [bh.pearson(**columns("golf")).r, bh.spearman(**columns("golf")).r]
    assert_prints_as(correlations, "0.9387 0.9278")
    intercept = [fit.intercept, fit.se_intercept, fit.t_intercept, fit.p_intercept]
    assert_prints_as(intercept, "-55.7966 48.3713 -1.154 0.29257")
    assert_prints_as([fit.slope, fit.se_slope, fit.t, fit.p], "3.1661 0.4747 6.670 0.00055")
    assert_prints_as([fit.s, fit.df, fit.r2, fit.adj_r2], "2.883 6 0.8811 0.8613")
    assert_prints_as(fit.anova().loc["regression", ["f", "p"]], "44.48 0.0005498")
    quartiles = fit.residuals.quantile([0, 0.25, 0.5, 0.75, 1])
    assert_prints_as(quartiles, "-3.8136 -2.0195 0.3542 2.0619 3.6881")
    assert_prints_as([fit.ci(), fit.ci_intercept()], "2.004539 4.327664 -174.157039 62.563818")
    assert_prints_as([fit.ci(0.9), fit.ci_intercept(0.9)], "2.243664 4.08854 -149.790863 38.19764")
    assert fit.interpret(k=5) == (
        "Where speed is 5 mph higher, distance is 15.83 yards higher on average."
    )


def test_golf_summary_is_laid_out_as_in_r():
    lines = [" ".join(line.split()) for line in bh.regress(**columns("golf")).summary().split("\n")]
    assert {
        "lm(formula = distance ~ speed)",
        "-3.8136 -2.0195 0.3542 2.0619 3.6881",
        "(Intercept) -55.7966 48.3713 -1.154 0.29257",
        "speed 3.1661 0.4747 6.670 0.00055 ***",
        "Residual standard error: 2.883 on 6 degrees of freedom",
        "Multiple R-squared: 0.8811, Adjusted R-squared: 0.8613",
        "F-statistic: 44.48 on 1 and 6 DF, p-value: 0.0005498",
    } <= set(lines)


def test_study():
    correlation = bh.pearson(**columns("study"))
    assert_prints_as([correlation.r, correlation.p], "0.3128 0.608")


def test_easy_exam():
    fit = bh.regress(**columns("easy_exam"))
    assert_prints_as([fit.r, fit.p, fit.slope], "0.5512 0.336 0.38")


def test_income():
    table, fit = bh.load("income"), bh.regress(**columns("income"))
    assert_prints_as([table.mean(), table.std()], "12.9 4.1 4.25 3.12")
    line = [fit.r, fit.slope, fit.intercept, fit.predict(9)["fit"].item()]
    assert_prints_as(line, "0.83 0.6053 -3.7081 1.739")


def test_314_pupils():
    """Only r and n were published, so these are simulated data built to have exactly that r."""
    draws = np.random.default_rng(0).normal(size=(314, 2))
    x, noise = np.linalg.qr(draws - draws.mean(axis=0)).Q.T
    y = 0.4291 * x + np.sqrt(1 - 0.4291**2) * noise
    fit = bh.regress(x=x, y=y)
    assert_prints_as([fit.t, fit.r2, *bh.pearson(x=x, y=y).ci()], "8.39 0.1841 0.334 0.515")
    assert fit.p < 0.0001


def test_a_wrong_digit_would_be_noticed():
    with pytest.raises(AssertionError):
        assert_prints_as([0.93876], "0.9387")

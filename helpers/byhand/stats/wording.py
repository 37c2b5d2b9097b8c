"""A fit in words: R's summary layout, and the slope as a sentence."""

import math
from typing import TYPE_CHECKING

import numpy as np

from byhand.display import text_table
from byhand.stats.results import number

if TYPE_CHECKING:
    from byhand.stats.regression import Fit

STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
SINGULAR = {
    "inches": "inch",
    **{
        f"{unit}s": unit
        for unit in ("day", "dollar", "franc", "hour", "percentage point", "point", "unit", "year")
    },
}


def summary(fit: "Fit") -> str:
    quartiles = np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1]).tolist()
    residuals = [
        ["Min", "1Q", "Median", "3Q", "Max"],
        _aligned(quartiles, max(map(abs, quartiles)), 5),
    ]
    estimates = [fit.intercept, fit.se_intercept, fit.slope, fit.se_slope]
    b0, se_b0, b1, se_b1 = _aligned(estimates, min(filter(None, map(abs, estimates)), default=1), 4)
    coefficients = text_table(
        [
            ["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""],
            ["(Intercept)", b0, se_b0, *_test(fit.t_intercept, fit.p_intercept)],
            [str(fit.x_name), b1, se_b1, *_test(fit.t, fit.p)],
        ]
    )
    dropped = [f"  ({fit.n_dropped} observations deleted due to missingness)"]
    return "\n".join(
        [
            "Call:",
            f"lm(formula = {fit.y_name} ~ {fit.x_name})",
            "",
            "Residuals:",
            text_table([["", *row] for row in residuals]),
            "",
            "Coefficients:",
            coefficients,
            "---",
            "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1",
            "",
            f"Residual standard error: {number(fit.s)} on {fit.df} degrees of freedom",
            *(dropped if fit.n_dropped else []),
            f"Multiple R-squared:  {fit.r2:.4f},  Adjusted R-squared:  {fit.adj_r2:.4f}",
            f"F-statistic: {fit.f:.4g} on 1 and {fit.df} DF,  p-value: {_p(fit.p, '.4g')}",
        ]
    )


def slope_sentence(
    slope: float, k: float, x: tuple[str, str | None], y: tuple[str, str | None], x_is_date: bool
) -> str:
    """A comparison between cases, since a slope alone cannot say what changing x would do."""
    (x_name, x_unit), (y_name, y_unit) = x, y
    x_unit = x_unit or "units"
    step = f"{k:,.10g} {SINGULAR.get(x_unit, x_unit) if k == 1 else x_unit}"
    direction = "higher" if slope > 0 else "lower"
    change = f"{number(abs(slope * k))} {y_unit or 'units'} {direction}" if slope else "the same"
    moved = "later" if x_is_date else "higher"
    return f"Where {x_name} is {step} {moved}, {y_name} is {change} on average."


def _aligned(values: list[float], size: float, digits: int) -> list[str]:
    """With the same number of decimals: enough to give a value of `size` its digits."""
    decimals = digits - 1 - math.floor(math.log10(size)) if 0 < size < math.inf else 0
    if decimals > 8 or max(map(abs, values)) > 1e10:
        return [f"{value:.3e}" for value in values]
    return [f"{value:.{max(decimals, 0)}f}" for value in values]


def _test(t: float, p: float) -> list[str]:
    stars = next((stars for below, stars in STARS if p < below), "")
    return [f"{t:.3f}", _p(p, ".5f" if p >= 1e-4 else ".2e"), stars.ljust(3)]


def _p(p: float, form: str) -> str:
    return "< 2.2e-16" if p < 2.2e-16 else format(p, form)

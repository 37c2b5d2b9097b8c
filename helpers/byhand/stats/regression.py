"""The least-squares line, and what can be inferred from it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from byhand import units
from byhand.errors import DataError
from byhand.stats import results, wording
from byhand.stats.centring import Centred, centre, least_squares, residuals_of
from byhand.stats.columns import Floats, as_column, as_numbers
from byhand.stats.influence import influence_measures
from byhand.stats.inputs import Pairs, Variable, pairs
from byhand.stats.probability import t_critical, t_ratio, two_sided_p


def regress(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> "Fit":
    """Fit the line that predicts y from x."""
    return fit_line(pairs(x, y, data))


def fit_line(both: Pairs) -> "Fit":
    """Fit the line to pairs that have passed the input rules."""
    n, df = both.n, both.n - 2
    centred_x, centred_y = centre(both)
    s_xx, s_yy = centred_x.sum_of_squares, centred_y.sum_of_squares

    r, slope, sse = least_squares(centred_x, centred_y)
    s = math.sqrt(sse / df)
    se_slope = s / math.sqrt(s_xx)
    t = t_ratio(slope, se_slope)

    # Back to the data's own units. Both scales are 1 unless the numbers are huge or tiny.
    y_unit, slope_unit = centred_y.scale, centred_y.scale / centred_x.scale
    x_mean = (both.x.origin + centred_x.mean) / centred_x.scale
    return Fit(
        slope=slope * slope_unit,
        intercept=both.y.origin + centred_y.mean - slope * x_mean * y_unit,
        se_slope=se_slope * slope_unit,
        se_intercept=s * math.sqrt(1 / n + x_mean**2 / s_xx) * y_unit,
        t=t,
        s=s * y_unit,
        sse=sse * y_unit * y_unit,
        r=r,
        r2=r * r,
        adj_r2=1 - (sse / df) / (s_yy / (n - 1)),
        f=t * t,
        n=n,
        n_dropped=both.n_dropped,
        _pairs=both,
        _x=centred_x,
        _y=centred_y,
        _scaled_slope=slope,
    )


@dataclass(frozen=True, repr=False, eq=False)
class Fit(results.Result):
    """A fitted line. `t` and the two-sided `p` test a slope of 0."""

    slope: float
    intercept: float
    se_slope: float
    se_intercept: float
    t: float
    s: float
    sse: float
    r: float
    r2: float
    adj_r2: float
    f: float
    n: int
    n_dropped: int
    _pairs: Pairs
    _x: Centred
    _y: Centred
    _scaled_slope: float

    @property
    def df(self) -> int:
        return self.n - 2

    @cached_property
    def p(self) -> float:
        return two_sided_p(self.t, self.df)

    @property
    def x_name(self) -> Hashable:
        return self._pairs.x.name

    @property
    def y_name(self) -> Hashable:
        return self._pairs.y.name

    @property
    def t_intercept(self) -> float:
        return t_ratio(self.intercept, self.se_intercept)

    @property
    def p_intercept(self) -> float:
        return two_sided_p(self.t_intercept, self.df)

    @property
    def fitted(self) -> pd.Series:
        return pd.Series(
            self._line_at(self._x.deviations), self._pairs.kept_labels(), name="fitted"
        )

    @property
    def residuals(self) -> pd.Series:
        """Observed minus fitted."""
        return pd.Series(
            self._residuals * self._y.scale, self._pairs.kept_labels(), name="residual"
        )

    def ci(self, level: float = 0.95) -> tuple[float, float]:
        """The confidence interval for the slope."""
        margin = t_critical(level, self.df) * self.se_slope
        return self.slope - margin, self.slope + margin

    def ci_intercept(self, level: float = 0.95) -> tuple[float, float]:
        margin = t_critical(level, self.df) * self.se_intercept
        return self.intercept - margin, self.intercept + margin

    def predict(self, x: Any, level: float = 0.95) -> pd.DataFrame:
        """At each x: the line, the interval for the mean (ci) and for one new case (pi)."""
        known = self._pairs.x
        column = as_column(x if pd.api.types.is_list_like(x) else [x], "The new x")
        index = x.index if isinstance(x, pd.Series) else pd.Index(column, name=known.name)
        return pd.DataFrame(self._predictions(column, level), index=index)

    def _predictions(self, column: Any, level: float) -> dict[str, np.ndarray]:
        """The columns of `predict`, as plain arrays."""
        known = self._pairs.x
        new = _new_values(column, known)
        deviations = self._x.deviation_of(new)
        fit = self._line_at(deviations)
        # hypot is sqrt(a² + b²), without the overflow far from the data.
        spread = np.hypot(math.sqrt(1 / self.n), deviations / math.sqrt(self._x.sum_of_squares))
        t_times_s = t_critical(level, self.df) * self.s
        for_mean, for_one = t_times_s * spread, t_times_s * np.hypot(1, spread)
        return {
            "fit": fit,
            "ci_low": fit - for_mean,
            "ci_high": fit + for_mean,
            "pi_low": fit - for_one,
            "pi_high": fit + for_one,
            "extrapolated": (new < known.low) | (new > known.high),
        }

    def influence(self) -> pd.DataFrame:
        """Each row's leverage, externally studentised residual and Cook's distance."""
        measures = influence_measures(self._x, self._y, self._residuals)
        return pd.DataFrame(measures, index=self._pairs.kept_labels(), copy=False)

    def anova(self) -> pd.DataFrame:
        """The total sum of squares, split into the line's part and the residuals'."""
        sst = self._y.sum_of_squares * self._y.scale * self._y.scale
        ssr = self.r2 * sst
        return pd.DataFrame(
            {
                "df": [1, self.df, self.n - 1],
                "sum_sq": [ssr, self.sse, sst],
                "mean_sq": [ssr, self.sse / self.df, math.nan],
                "f": [self.f, math.nan, math.nan],
                "p": [self.p, math.nan, math.nan],
            },
            index=["regression", "residual", "total"],
        )

    def summary(self) -> results.Text:
        """Laid out as R's summary(lm())."""
        intercept = [self.intercept, self.se_intercept, self.t_intercept, self.p_intercept]
        slope = [self.slope, self.se_slope, self.t, self.p]
        dropped = f"  ({self.n_dropped} observations deleted due to missingness)\n"
        return results.Text(
            f"Call:\nlm(formula = {self.y_name} ~ {self.x_name})\n\n"
            f"Residuals:\n{wording.quartile_table(self.residuals.to_numpy())}\n\n"
            f"Coefficients:\n{wording.coefficient_table(str(self.x_name), intercept, slope)}\n"
            "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1\n\n"
            f"Residual standard error: {results.number(self.s)} on {self.df} degrees of freedom\n"
            f"{dropped if self.n_dropped else ''}"
            f"Multiple R-squared:  {self.r2:.4f},  Adjusted R-squared:  {self.adj_r2:.4f}\n"
            f"F-statistic: {self.f:.4g} on 1 and {self.df} DF,  "
            f"p-value: {wording.p_as_in_r(self.p, '.4g')}"
        )

    def interpret(
        self, k: float | None = None, *, x_unit: str | None = None, y_unit: str | None = None
    ) -> results.Text:
        """The slope as a sentence, for a difference of k in x: by default, one unit."""
        x, y = self._pairs.x, self._pairs.y
        if k is None:
            k = 1 / units.PER_DAY[units.time_unit(x.high - x.low)] if x.is_time else 1
        if not (isinstance(k, int | float | np.number) and 0 < k < math.inf):
            raise DataError(f"k is a difference in x, so it must be a positive number, not {k!r}.")
        slope = self.slope if abs(self.r) > 1e-12 else 0.0  # anything less is rounding
        x_words, y_words = _in_words(x, x_unit, k, None), _in_words(y, y_unit, slope * k, 4)
        return results.Text(wording.slope_sentence(*x_words, *y_words))

    @property
    def _residuals(self) -> Floats:
        return residuals_of(self._x, self._y, self._scaled_slope)

    def _line_at(self, deviations: Floats) -> Floats:
        return self._pairs.y.origin + self._y.mean + self.slope * self._x.scale * deviations

    def _title(self) -> str:
        return f"Regression of {self.y_name} on {self.x_name}"

    def _rows(self) -> list[tuple[str, str]]:
        slope, intercept = "slope", "intercept"
        if self._pairs.x.is_time:
            slope = "slope, per day"
        if self._pairs.x.is_date:
            intercept = "intercept, at 1 January 1970"
        return [
            (slope, results.number(self.slope)),
            ("95% confidence interval", results.interval(self.ci())),
            ("p", results.p_value(self.p)),
            (intercept, results.number(self.intercept)),
            ("residual SD, s", results.number(self.s)),
            ("R²", f"{self.r2:.4f}"),
            ("n", results.count(self.n, self.n_dropped)),
        ]


def _new_values(column: Any, known: Variable) -> Floats:
    new = as_numbers(column, "The new x")
    if new.is_date != known.is_date:
        wanted = 'dates, such as pd.Timestamp("2024-03-01")' if known.is_date else "numbers"
        raise DataError(f"Column {known.name!r} holds {wanted}, so the new x must too.")
    if np.isinf(new.values).any():
        raise DataError("The new x is infinite. Give a finite value.")
    return new.values + (new.origin - known.origin)


def _in_words(
    variable: Variable, unit: str | None, size: float, digits: int | None
) -> tuple[str, str]:
    """The variable's name, and a difference of `size` in it."""
    name, unit = units.describe(variable.table, variable.name, unit)
    if variable.is_time:
        unit = units.time_unit(abs(size), at_least=1)
        size *= units.PER_DAY[unit]
    return wording.subject(name), wording.difference(size, unit, variable.is_date, digits)

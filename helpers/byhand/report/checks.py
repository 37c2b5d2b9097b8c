"""Look for what would make a straight line, or its intervals, mislead.

A fault must be both too clear for chance, which protects small samples, and large enough to matter,
which protects huge ones. `python -m benchmarks.own_data cautions` measures how often each is found.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from byhand import stats
from byhand.errors import DataError
from byhand.report.sample import Sample, Side
from byhand.stats.centring import centre_values, ranks
from byhand.stats.columns import Floats
from byhand.stats.probability import t_critical, two_sided_p

ALPHA = 0.05  # for the test of the slope
CHANCE = 0.02  # for the checks, several of which are made on every sample
FEWEST_FOR_SHAPE = 7
PERFECT = 1e-18  # share of the variation left over
LEAST_BEND = 0.02  # share of the residuals' sum of squares that a bent line accounts for
SLIGHT_BEND = 0.03  # the same, as a share of what the straight line accounts for
LEAST_SPREAD_RATIO = 1.5
LEAST_SLOPE_CHANGE = 0.1
LEAST_R_CHANGE = 0.15
LEAST_SHARE_OF_ERROR = 0.02
LEAST_SKEW = 1.0
LEAST_LIKENESS = 0.3  # correlation between neighbouring residuals
CODES = (-9999, -999, -99, -9, 99, 999, 9999)


class OddRow(NamedTuple):
    at: int
    without: stats.Fit | None  # None if the other rows leave x or y constant


class Spread(NamedTuple):
    widest: int  # 0, 1 or 2, for the low, middle or high values of x
    robust_ci: tuple[float, float] | None


class Checks(NamedTuple):
    is_perfect: bool = False
    codes: tuple[tuple[Side, float], ...] = ()
    decisive: OddRow | None = None
    outlier: OddRow | None = None
    is_curved: bool = False
    is_slightly_curved: bool = False  # clear, but small beside the trend
    spread: Spread | None = None
    skew: float | None = None
    likeness: float | None = None

    @property
    def is_badly_curved(self) -> bool:
        return self.is_curved and not self.is_slightly_curved


def run(sample: Sample) -> Checks:
    fit = sample.fit
    x, y = _standardised(sample.x.values), _standardised(sample.y.values)
    if fit.s / standard_deviation(sample.y.values) < math.sqrt(PERFECT):
        return Checks(is_perfect=True)
    codes = tuple((side, code) for side in (sample.x, sample.y) for code in _codes(side))
    decisive, outlier = _odd_row(sample)
    checks = Checks(False, codes, decisive, outlier)

    # One odd row can pass for a curve or a fan, so the shape is judged without it.
    if odd := decisive or outlier:
        x, y = np.delete(x, odd.at), np.delete(y, odd.at)
    if len(x) < FEWEST_FOR_SHAPE or sample.y.has_two_values or x.min() == x.max():
        return checks
    x = _standardised(x)
    residuals = y - y.mean() - x * (x @ y) / len(x)
    if residuals @ residuals < PERFECT * len(x):
        return checks
    error, total = residuals @ residuals, y.var() * len(y)
    is_curved, residuals = _bend(x, residuals)
    gain = error - residuals @ residuals
    is_slight = bool(is_curved and gain < SLIGHT_BEND * (total - error))
    checks = checks._replace(is_curved=is_curved, is_slightly_curved=is_slight)
    if residuals @ residuals < PERFECT * len(x):
        return checks
    widest = _widest_third(x, residuals)
    spread = None if widest is None else Spread(widest, robust_ci(sample))
    # Sorting a file by y makes neighbouring residuals alike by itself.
    is_sorted = (np.diff(y) >= 0).all() or (np.diff(y) <= 0).all()
    in_order = residuals[x.argsort(kind="stable")] if sample.x.is_date else residuals
    return checks._replace(
        spread=spread,
        skew=None if is_curved or spread else _skew(residuals),
        likeness=None if is_sorted and not sample.x.is_date else _likeness(in_order),
    )


def robust_ci(sample: Sample) -> tuple[float, float] | None:
    """The slope's 95% interval from the HC3 standard error, which allows an uneven spread."""
    fit, x = sample.fit, _standardised(sample.x.values)
    leverage = sample.influence["leverage"].to_numpy()
    if leverage.max() > 1 - 1e-9 or fit.s == 0:
        return None
    pulls = x * (fit.residuals.to_numpy() / fit.s) / (1 - leverage)
    margin = t_critical(0.95, fit.df) * fit.se_slope * math.sqrt(pulls @ pulls / fit.n)
    return fit.slope - margin, fit.slope + margin


def _standardised(values: Floats) -> Floats:
    centred = centre_values(values, float(np.abs(values).max()))
    return centred.deviations / math.sqrt(centred.sum_of_squares / len(values))


def standard_deviation(values: Floats) -> float:
    centred = centre_values(values, float(np.abs(values).max()))
    return centred.scale * math.sqrt(centred.sum_of_squares / (len(values) - 1))


def _codes(side: Side) -> list[float]:
    """A value such as -99 that stands further from the rest than they reach."""
    found = []
    for code in {side.low, side.high}.intersection(CODES):
        rest = side.values[side.values != code]
        if len(rest) > 4 and np.abs(rest - code).min() > np.ptp(rest) > 0:
            found.append(code)
    return sorted(found)


def leave_out(sample: Sample, at: int) -> OddRow:
    x, y = np.delete(sample.x.values, at), np.delete(sample.y.values, at)
    try:
        return OddRow(at, stats.regress(x=x, y=y))
    except DataError:
        return OddRow(at, None)


def _odd_row(sample: Sample) -> tuple[OddRow | None, OddRow | None]:
    """A row that decides the result, or else one that only lies far from the line."""
    fit = sample.fit
    if fit.n < 5:
        return None, None
    leverage, student, cooks_d = sample.influence.to_numpy().T
    # A row has no studentised residual when all the others lie exactly on a line.
    furthest = int(np.nan_to_num(np.abs(student), nan=np.inf).argmax())
    is_outlier = bool(
        not two_sided_p(student[furthest], fit.n - 3) * fit.n > CHANCE / 2
        and (fit.residuals.iloc[furthest] / fit.s) ** 2 > LEAST_SHARE_OF_ERROR * fit.df
        and not sample.y.has_two_values
    )
    suspects = [int(np.nan_to_num(cooks_d).argmax()), int(leverage.argmax())]
    for at in dict.fromkeys(suspects + [furthest] * is_outlier):
        odd = leave_out(sample, at)
        without = odd.without
        if without is None:
            return odd, None
        # In a small sample, some row will move the slope by a standard error or two by chance.
        by_chance = max(1, 3 * t_critical(1 - CHANCE, without.df) / math.sqrt(fit.n))
        moves_slope = abs(fit.slope - without.slope) > max(
            by_chance * without.se_slope,
            LEAST_SLOPE_CHANGE * max(abs(fit.slope), abs(without.slope)),
        )
        is_far = is_outlier and at == furthest
        stands_out = is_far or cooks_d[at] > 1 or leverage[at] > 0.5
        lower_p, higher_p = sorted([fit.p, without.p])
        turns_verdict = stands_out and lower_p < ALPHA and higher_p > 2 * ALPHA
        if moves_slope or turns_verdict or (is_far and abs(fit.r - without.r) > LEAST_R_CHANGE):
            return odd, None
    return None, leave_out(sample, furthest) if is_outlier else None


def _bend(x: Floats, residuals: Floats) -> tuple[bool, Floats]:
    """Whether a line allowed to bend at two places fits better; and the residuals that remain."""
    n = len(x)
    knots = np.unique(np.quantile(x, [1 / 3, 2 / 3], method="nearest"))
    knots = knots[(x.min() < knots) & (knots < x.max())]
    if len(knots) == 0:  # most rows share the lowest or the highest x
        inside = x[(x.min() < x) & (x < x.max())]
        if len(inside) == 0:
            return False, residuals
        knots = np.quantile(inside, [0.5], method="nearest")
    hinges = np.maximum(x - knots[:, None], 0)
    hinges -= hinges.mean(axis=1, keepdims=True) + (hinges @ x)[:, None] / n * x
    bends = _orthonormal(hinges)
    sizes = bends @ residuals
    left = residuals - sizes @ bends
    share = sizes @ sizes / (residuals @ residuals)
    k, df = len(bends), n - 2 - len(bends)
    if share < LEAST_BEND:
        return False, residuals
    if share > 1 - 1e-9:
        return True, left
    # The second test uses each row's own scatter, so that a fan is not taken for a curve.
    leverage = np.minimum((1 + x**2) / n + (bends**2).sum(axis=0), 0.99)
    covariance = (bends * (left**2 / (1 - leverage))) @ bends.T
    f = min(share / (1 - share) * df, sizes @ np.linalg.pinv(covariance) @ sizes) / k
    is_curved = bool(special.fdtrc(k, df, f) < CHANCE)
    return is_curved, left if is_curved else residuals


def _orthonormal(rows: Floats) -> Floats:
    """Rows of length 1, at right angles to each other, that span the same shapes."""
    sizes, directions = np.linalg.eigh(rows @ rows.T)
    real = sizes > 1e-10 * max(sizes.max(), 1e-10)
    return (directions[:, real] / np.sqrt(sizes[real])).T @ rows


def _widest_third(x: Floats, residuals: Floats) -> int | None:
    """Where the residuals are largest, if their size changes with the rank of x."""
    n, sizes = len(x), np.abs(residuals)
    place = (ranks(x) - 0.5) / n
    third = (place * 3).astype(int)
    if third.min() == third.max():
        return None
    counts = np.bincount(third, minlength=3)
    with np.errstate(divide="ignore", invalid="ignore"):
        typical = np.where(counts > 1, np.bincount(third, sizes, 3) / counts, np.nan)
        ratio = float(np.nanmax(typical) / np.nanmin(typical))
    if not ratio >= LEAST_SPREAD_RATIO:
        return None
    shapes = np.array([place, place**2])
    trends = _orthonormal(shapes - shapes.mean(axis=1, keepdims=True))
    # Square roots of the sizes are nearly symmetric, which the F test needs in small samples.
    roots = np.sqrt(sizes) - np.sqrt(sizes).mean()
    explained, k = float(np.sum((trends @ roots) ** 2)), len(trends)
    f = explained / k / max((roots @ roots - explained) / (n - 1 - k), 1e-300)
    is_uneven = special.fdtrc(k, n - 1 - k, f) < CHANCE
    return int(np.nanargmax(typical)) if is_uneven else None


def _skew(residuals: Floats) -> float | None:
    n, z = len(residuals), _standardised(residuals)
    skew = float(z**2 @ z) / n
    standard_error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return skew if abs(skew) > max(LEAST_SKEW, 2.6 * standard_error) else None


def _likeness(residuals: Floats) -> float | None:
    likeness = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
    return likeness if likeness > max(LEAST_LIKENESS, 2.6 / math.sqrt(len(residuals))) else None

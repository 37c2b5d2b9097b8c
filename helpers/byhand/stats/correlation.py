"""The correlation coefficients: Pearson, Spearman, Kendall, point-biserial and phi."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy  # which loads `special` only when it is first used

from byhand.errors import DataError, suggest
from byhand.stats import probability, results
from byhand.stats.centring import Centred, centre, centre_values, least_squares, ranks
from byhand.stats.inputs import Pairs, pairs
from byhand.stats.probability import MOST_ROWS_FOR_EXACT_P, all_permutations, count_extreme

EXACT = "exact, over every pairing"
T_TEST = "t test on n - 2 degrees of freedom"


@dataclass(frozen=True, repr=False)
class Correlation(results.Result):
    """A coefficient `r`, with the two-sided `p` for no association found by `method`."""

    name: str
    r: float
    p: float
    n: int
    n_dropped: int
    method: str
    x_name: Hashable
    y_name: Hashable
    _se_z: float  # the standard error of Fisher's z
    coding: tuple[str, ...] = field(default=())  # which group is 0 and which is 1

    def ci(self, level: float = 0.95) -> tuple[float, float]:
        """Fisher's confidence interval."""
        return fisher_interval(self.r, self._se_z, level)

    def _title(self) -> str:
        return f"{self.name}: {self.x_name} and {self.y_name}"

    def _rows(self) -> list[tuple[str, str]]:
        low, high = self.ci()
        interval = (
            "none, as agreement is perfect" if math.isnan(low) else f"{low:.3f} to {high:.3f}"
        )
        return [
            ("coefficient", f"{round(self.r, 4) + 0.0:.4f}"),
            ("95% confidence interval", interval),
            ("p", results.p_value(self.p)),
            ("p from", self.method),
            ("n", results.count(self.n, self.n_dropped)),
            *(("coding", coding) for coding in self.coding),
        ]


def fisher_interval(r: float, se_z: float, level: float) -> tuple[float, float]:
    """Build an interval that is symmetric around z = atanh(r), and turn it back with tanh."""
    margin = probability.z_critical(level) * se_z
    if math.isinf(margin):
        return -1.0, 1.0
    z = math.atanh(r) if abs(r) < 1 else r * math.inf
    return math.tanh(z - margin), math.tanh(z + margin)


def pearson_se_z(n: int) -> float:
    return _se_z(1, n - 3)


def pearson(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> Correlation:
    """Pearson's r: how closely the points follow a straight line."""
    both = pairs(x, y, data)
    r, p = _r_and_p(*centre(both))
    return _result("Pearson's r", both, r, p, T_TEST, pearson_se_z(both.n))


def spearman(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> Correlation:
    """Pearson's r of the ranks. The interval uses Bonett and Wright's standard error."""
    both = pairs(x, y, data, "ordered", "ordered")
    ranked = ranks(both.x.values), ranks(both.y.values)
    rank_x, rank_y = map(centre_values, ranked)
    r, p = _r_and_p(rank_x, rank_y)
    p, method = max(p, probability.smallest_possible_p(*ranked)), T_TEST
    if both.n <= MOST_ROWS_FOR_EXACT_P:
        p, method = exact_p(rank_x, rank_y), EXACT
    se_z = _nan_if_perfect(r, _se_z(1 + r**2 / 2, both.n - 3))
    return _result("Spearman's correlation", both, r, p, method, se_z)


def kendall(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> Correlation:
    """Tau-b: concordant less discordant pairs. The interval uses Fieller's standard error."""
    both = pairs(x, y, data, "ordered", "ordered")
    rank_x, rank_y = ranks(both.x.values), ranks(both.y.values)
    if both.n <= MOST_ROWS_FOR_EXACT_P:
        first, second = np.triu_indices(both.n, k=1)
        orders_y = rank_y[all_permutations(both.n)]
        up_x = np.sign(rank_x[second] - rank_x[first])
        up_y = np.sign(orders_y[:, second] - orders_y[:, first])
        taus = up_y @ up_x / math.sqrt((up_x @ up_x) * (up_y[0] @ up_y[0]))
        tau, method = taus[0], EXACT
        p = count_extreme(taus, tau, probability.tie_tolerance()) / len(taus)
    else:
        from scipy.stats import kendalltau  # slow to import, but counts pairs in n log n steps

        tau, p = kendalltau(rank_x, rank_y, method="asymptotic")
        p = max(p, probability.smallest_possible_p(rank_x, rank_y))
        method = "normal approximation, allowing for ties"
    se_z = _nan_if_perfect(tau, _se_z(0.437, both.n - 4))
    return _result("Kendall's tau-b", both, float(tau), float(p), method, se_z)


def point_biserial(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> Correlation:
    """Pearson's r with the two groups of x coded 0 and 1, in sorted or category order."""
    both = pairs(x, y, data, "two groups")
    group, values = centre(both)
    r, p = _r_and_p(group, values)
    return _result("Point-biserial r", both, r, p, T_TEST, _delta_method_se_z(group, values, r))


def phi(*, x: Any, y: Any, data: pd.DataFrame | None = None) -> Correlation:
    """Pearson's r with both variables coded 0 and 1, in sorted or category order."""
    both = pairs(x, y, data, "two groups", "two groups")
    rows, columns = centre(both)
    r = least_squares(rows, columns).r
    p = float(scipy.special.chdtrc(1, both.n * r**2))
    method = "chi-square test, without Yates' correction"
    return _result("Phi", both, r, p, method, _delta_method_se_z(rows, columns, r))


def correlation_table(data: pd.DataFrame, method: str = "pearson") -> pd.DataFrame:
    """r, p and n for every pair of numeric columns, each pair on its own complete rows."""
    methods: dict[str, Callable[..., Correlation]] = {
        "pearson": pearson,
        "spearman": spearman,
        "kendall": kendall,
    }
    if method not in methods:
        raise DataError(f"There is no method {method!r}. {suggest(method, methods)}")
    if not isinstance(data, pd.DataFrame):
        raise DataError(f"correlation_table takes a DataFrame, not a {type(data).__name__}.")
    usable = [name for name, column in data.items() if _is_numeric(column, method != "pearson")]
    if len(usable) < 2:
        raise DataError(f"A correlation needs two numeric columns; this table has {len(usable)}.")
    found = [methods[method](x=x, y=y, data=data) for x, y in combinations(usable, 2)]
    rows = [(each.x_name, each.y_name, each.r, each.p, each.n) for each in found]
    return pd.DataFrame(rows, columns=["x", "y", "r", "p", "n"])


def exact_p(x: Centred, y: Centred) -> float:
    """The share of all orders of y whose |r| is at least the observed one."""
    products = y.deviations[all_permutations(len(y.deviations))] @ x.deviations
    rs = products / math.sqrt(x.sum_of_squares * y.sum_of_squares)
    return count_extreme(rs, rs[0], probability.tie_tolerance(x, y)) / len(rs)


def _r_and_p(x: Centred, y: Centred) -> tuple[float, float]:
    line, df = least_squares(x, y), len(x.deviations) - 2
    unexplained = line.sse / y.sum_of_squares  # 1 - r²
    t = probability.t_ratio(line.r, math.sqrt(unexplained / df))
    return line.r, probability.two_sided_p(t, df)


def _se_z(numerator: float, denominator: int) -> float:
    return math.sqrt(numerator / denominator) if denominator > 0 else math.inf


def _nan_if_perfect(r: float, se_z: float) -> float:
    """No standard error for ranks or groups that agree perfectly, which they can do by luck."""
    return math.nan if abs(r) > 1 - 1e-12 else se_z


def _delta_method_se_z(x: Centred, y: Centred, r: float) -> float:
    """The standard error of z for 0/1 data, since Fisher's 1 / sqrt(n - 3) needs normal data."""
    n = len(x.deviations)
    fisher_se = _nan_if_perfect(r, pearson_se_z(n))
    if not math.isfinite(fisher_se):
        return fisher_se
    z_x = x.deviations / math.sqrt(x.sum_of_squares / n)
    z_y = y.deviations / math.sqrt(y.sum_of_squares / n)
    influence = z_x * z_y - r / 2 * (z_x**2 + z_y**2)
    # The moments say too little when a group or a cell is nearly empty, so Fisher's is the floor.
    return fisher_se * max(1.0, math.sqrt(float(influence @ influence) / n) / (1 - r**2))


def _is_numeric(column: pd.Series, order_is_enough: bool) -> bool:
    """Whether most of a column is numbers. One with a typo must be refused, not skipped."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered and order_is_enough:
        return True
    if column.dtype.kind in "biufmM":
        return bool(column.notna().any())
    present = column.dropna().astype(object)
    return bool(pd.to_numeric(present, errors="coerce").notna().mean() > 0.5)


def _result(name: str, both: Pairs, r: float, p: float, method: str, se_z: float) -> Correlation:
    x, y = both.x, both.y
    coding = tuple(f"{v.name}: {v.groups[0]} = 0, {v.groups[1]} = 1" for v in (x, y) if v.groups)
    return Correlation(name, r, p, both.n, both.n_dropped, method, x.name, y.name, se_z, coding)

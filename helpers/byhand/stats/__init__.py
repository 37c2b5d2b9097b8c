"""The course's formulas, in their numerically careful form.

centring.py finds the sums of squares, r and the slope, in a way that stays right for very large,
small or close numbers. regression.py and correlation.py build on it as the lessons do, and
inputs.py decides what counts as data.
"""

from byhand.stats.correlation import (
    Correlation,
    correlation_table,
    kendall,
    pearson,
    phi,
    point_biserial,
    spearman,
)
from byhand.stats.regression import Fit, regress
from byhand.stats.resampling import Bootstrap, PermutationTest, bootstrap, permutation_test

__all__ = [
    "Bootstrap",
    "Correlation",
    "Fit",
    "PermutationTest",
    "bootstrap",
    "correlation_table",
    "kendall",
    "pearson",
    "permutation_test",
    "phi",
    "point_biserial",
    "regress",
    "spearman",
]

"""The course's formulas, in their numerically careful form.

Start with regression.py and correlation.py: they follow the lessons. inputs.py decides what counts
as data, and centring.py is why the answers stay right for very large, small or close numbers.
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

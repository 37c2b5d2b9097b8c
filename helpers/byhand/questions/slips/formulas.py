"""Slips for a student who takes another route than the solution's.

Each quantity has its textbook formulas as code, to be rewritten as a solution is.
"""

import math
from collections.abc import Callable

from byhand.questions.model import Mistake

DEVIATIONS = "(x - x.mean()) * (y - y.mean())"
S_XX = "((x - x.mean()) ** 2).sum()"
SST = "((y - y.mean()) ** 2).sum()"
SSE = "((y - (fit.intercept + fit.slope * x)) ** 2).sum()"
SSR = "((fit.fitted - y.mean()) ** 2).sum()"
T_STAR = "stats.t.ppf((1 + level) / 2, df=len(x) - 2)"
LINE = "fit.intercept + fit.slope * at"
LEVERAGE = f"1 / len(x) + (at - x.mean()) ** 2 / {S_XX}"


def _interval(centre: str, margin: str) -> str:
    return f"centre = {centre}\nmargin = {margin}\n(centre - margin, centre + margin)"


R = (
    "((x - x.mean()) / x.std() * ((y - y.mean()) / y.std())).sum() / (len(x) - 1)",
    f"({DEVIATIONS}).sum() / np.sqrt({S_XX} * {SST})",
    "x.cov(y) / (x.std() * y.std())",
)
FORMULAS: dict[str, tuple[str, ...]] = {
    "covariance": (f"({DEVIATIONS}).sum() / (len(x) - 1)",),
    "r": R,
    "spearman": (
        "x.rank().corr(y.rank())",
        "1 - 6 * ((x.rank() - y.rank()) ** 2).sum() / (len(x) * (len(x) ** 2 - 1))",
    ),
    "slope": (f"({DEVIATIONS}).sum() / {S_XX}", "fit.r * y.std() / x.std()", "x.cov(y) / x.var()"),
    "intercept": ("y.mean() - fit.slope * x.mean()",),
    "prediction": (LINE,),
    "s": (f"np.sqrt({SSE} / (len(x) - 2))",),
    "se_slope": (f"np.sqrt((fit.residuals**2).sum() / (len(x) - 2)) / np.sqrt({S_XX})",),
    "t": ("fit.slope / fit.se_slope", "fit.r * np.sqrt(len(x) - 2) / np.sqrt(1 - fit.r**2)"),
    "p": ("2 * stats.t.sf(abs(fit.slope / fit.se_slope), df=len(x) - 2)",),
    "slope_interval": (_interval("fit.slope", f"{T_STAR} * fit.se_slope"),),
    "r_interval": (
        "centre = np.arctanh(fit.r)\nmargin = stats.norm.ppf((1 + level) / 2) / np.sqrt(len(x) - 3)"
        "\n(np.tanh(centre - margin), np.tanh(centre + margin))",
    ),
    "sse": (SSE,),
    "ssr": (SSR,),
    "sst": (SST,),
    "r2": (f"1 - (fit.residuals**2).sum() / {SST}", f"{SSR} / {SST}"),
    "f": (f"{SSR} / (fit.sse / (len(x) - 2))",),
    "mean_interval": (_interval(LINE, f"{T_STAR} * fit.s * np.sqrt({LEVERAGE})"),),
    "prediction_interval": (_interval(LINE, f"{T_STAR} * fit.s * np.sqrt(1 + ({LEVERAGE}))"),),
}

MIXED_DIVISORS = Mistake(
    "n and n - 1 mixed",
    "This is what comes of dividing by n in one place where n - 1 belongs, or the other way round. "
    "Check each divisor.",
)
EXTRA_SQUARE = Mistake("extra square", "There is one square too many, or a square root too few.")
EXTRA_ROOT = Mistake("extra square root", "There is one square root too many, or a square too few.")
COMPLEMENT = Mistake("the other part", "This measures the other part of the whole.")
UPSIDE_DOWN = Mistake("fraction upside down", "This is upside down. Check which part goes on top.")
# What a slip does to a finished answer on n rows, by whichever route it was reached.
OF_THE_ANSWER: tuple[tuple[Mistake, Callable[[float, int], float]], ...] = (
    (MIXED_DIVISORS, lambda right, n: right * (n - 1) / n),
    (MIXED_DIVISORS, lambda right, n: right * n / (n - 1) if n else math.nan),
    (MIXED_DIVISORS, lambda right, n: right * math.sqrt((n - 1) / n)),
    (MIXED_DIVISORS, lambda right, n: right * math.sqrt(n / (n - 1)) if n else math.nan),
    (EXTRA_SQUARE, lambda right, n: right**2),
    (EXTRA_ROOT, lambda right, n: math.sqrt(right)),
    (COMPLEMENT, lambda right, n: 1 - right if 0 < right < 1 else math.nan),
    (UPSIDE_DOWN, lambda right, n: 1 / right),
)
OF_A_PROBABILITY: tuple[tuple[Mistake, Callable[[float, int], float]], ...] = (
    (
        Mistake("tail doubled", "This counts tails that were already counted."),
        lambda right, n: 2 * right,
    ),
    (
        Mistake("one tail", "This is half the area that is needed. How many tails count here?"),
        lambda right, n: right / 2,
    ),
)

"""The catalogue of mistakes: each is a function of the data, so it serves any exercise or sample.

An explanation says what happened and what to look at. It never gives the answer.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from byhand import stats
from byhand.questions.case import Case, shared_ranks
from byhand.questions.model import ROUNDED
from byhand.stats.centring import Centred, centre_values, least_squares
from byhand.stats.columns import Floats
from byhand.stats.correlation import fisher_interval, pearson_se_z
from byhand.stats.probability import t_critical, two_sided_p, z_critical

Formula = Callable[[Case], Any]  # gives a number, or a (low, high) interval


class KnownMistake(NamedTuple):
    name: str
    formula: Formula
    explanation: str
    alias: str = ""  # `ignore=` takes this too, and it tells apart two forms of one mistake


@dataclass(frozen=True)
class Quantity:
    """Something a student can be asked for, and the lesson section that teaches it."""

    lesson: int
    section: str
    formula: Formula
    mistakes: tuple[KnownMistake, ...]
    slack: float = 0.0  # how far a simulated interval's ends may move, as a share of its width


def _r(x: Any, y: Any, x_ties: str = "", y_ties: str = "") -> float:
    """Correlate two columns, after ranking each that has a rule for ties."""
    x, y = np.asarray(x, float).tobytes(), np.asarray(y, float).tobytes()
    return least_squares(_centred(x, x_ties), _centred(y, y_ties)).r


@lru_cache(maxsize=32)  # several questions on one sample may sort or rank the same column
def _centred(floats: bytes, ties: str) -> Centred:
    values = np.frombuffer(floats)
    if ties:
        return centre_values(RANKINGS[ties](values))
    return centre_values(values, abs(values.item(abs(values).argmax())))


# By pandas' names for what is done with ties.
RANKINGS: dict[str, Callable[[Floats], Any]] = {
    "average": shared_ranks,
    "first": lambda values: values.argsort(kind="stable").argsort() + 1.0,
    "min": lambda values: np.sort(values).searchsorted(values) + 1.0,
    "dense": lambda values: np.array(sorted(set(values.tolist()))).searchsorted(values) + 1.0,
}


def _ranked(case: Case, ties: str) -> float:
    return _r(case.x, case.y, ties, ties)


def _d_squared_shortcut(case: Case) -> float:
    d = shared_ranks(case.x) - shared_ranks(case.y)
    return float(1 - 6 * (d @ d) / (case.n * (case.n**2 - 1)))


def _around(centre: float, margin: float) -> tuple[float, float]:
    return centre - margin, centre + margin


def _slope_interval(case: Case, multiplier: float) -> tuple[float, float]:
    return _around(case.fit.slope, multiplier * case.fit.se_slope)


def _phi_with_yates(case: Case) -> float:
    correction = 1 / (2 * case.n * case.x.std() * case.y.std())
    return math.copysign(max(abs(case.fit.r) - correction, 0), case.fit.r)


def _covariance(case: Case) -> float:
    return case.fit.r * case.sx * case.sy


def _mean_interval(case: Case) -> tuple[float, float]:
    return case.predicted["ci_low"], case.predicted["ci_high"]


def _prediction_interval(case: Case) -> tuple[float, float]:
    return case.predicted["pi_low"], case.predicted["pi_high"]


def _swapped(formula: Formula) -> KnownMistake:
    return KnownMistake(
        "x and y swapped",
        lambda c: formula(c.swapped),
        "This comes from regressing x on y, so the two variables have changed places. "
        "The response is the one being predicted. In a model formula it goes on the left of `~`.",
    )


def _intercepts_row(formula: Formula) -> KnownMistake:
    return KnownMistake(
        "the intercept's row",
        formula,
        "This belongs to the intercept. Read the row named after x, not the first row.",
    )


N_MINUS_1 = "This uses n - 1 degrees of freedom. Count the coefficients that the line estimates."
Z_FOR_T = "This uses the normal distribution. The SE is itself an estimate, which calls for t."

R = (
    KnownMistake(
        "divided by n",
        lambda c: c.fit.r * (c.n - 1) / c.n,
        "The z scores use sample SDs, but their products were divided by n (`.mean()` does that). "
        "The divisor must be the one inside the SDs.",
        alias="sample SDs, divided by n",
    ),
    KnownMistake(
        "divided by n",
        lambda c: c.fit.r * c.n / (c.n - 1),
        "The SDs were found with n (`np.std` does that unless told `ddof=1`), but the products "
        "were divided by n - 1. Use the same divisor in both places.",
        alias="population SDs, divided by n - 1",
    ),
    KnownMistake(
        "the covariance",
        _covariance,
        "This is the covariance, which still carries the units of x and y. What removes them?",
    ),
    KnownMistake(
        "no centring",
        lambda c: c.x @ c.y / math.sqrt((c.x @ c.x) * (c.y @ c.y)),
        "The raw values were multiplied together. Subtract each column's mean first.",
    ),
    KnownMistake(
        "columns sorted separately",
        lambda c: _r(np.sort(c.x), np.sort(c.y)),
        "Each column was sorted on its own, which breaks up the pairs. Leave the rows as they are.",
    ),
    KnownMistake(
        "r squared", lambda c: c.fit.r2, "This is r squared, which statsmodels calls R-squared."
    ),
    KnownMistake(
        "the slope for r",
        lambda c: c.fit.slope,
        "This is the slope of the line, which has units. Check that you divided by both SDs, "
        "once each.",
        alias="the slope",
    ),
    KnownMistake(
        "sign lost",
        lambda c: abs(c.fit.r),
        "The sign has been lost, as it is in a square root. Is the relation rising or falling?",
    ),
)

SPEARMAN = (
    # First, because on a rating scale dense ranks give this value too, and are far rarer.
    KnownMistake(
        "Pearson's r", lambda c: c.fit.r, "This is Pearson's r of the raw values. Rank them first."
    ),
    KnownMistake(
        "ties ranked in order",
        lambda c: _ranked(c, "first"),
        "Tied values got different ranks, in the order of their rows. Equal values must share one.",
    ),
    KnownMistake(
        "minimum ranks",
        lambda c: _ranked(c, "min"),
        "Tied values all got the lowest of their places, as in sport. Give them the average.",
    ),
    KnownMistake(
        "dense ranks",
        lambda c: _ranked(c, "dense"),
        "The ranks count distinct values (1, 2, 2, 3), so they stop short of n. Ties should take "
        "the average of the places they fill.",
    ),
    KnownMistake(
        "d² shortcut despite ties",
        _d_squared_shortcut,
        "This is the d² shortcut, which is exact only without ties. Correlate the ranks "
        "themselves.",
    ),
    KnownMistake(
        "argsort taken for ranks",
        lambda c: _r(c.x.argsort(kind="stable"), c.y.argsort(kind="stable")),
        "`argsort` says which row comes first, second and so on. A rank says what place each row "
        "takes. Print both for a few values.",
    ),
    KnownMistake(
        "only x ranked",
        lambda c: _r(c.x, c.y, x_ties="average"),
        "Only x was ranked. Rank both columns.",
    ),
    KnownMistake(
        "only y ranked",
        lambda c: _r(c.x, c.y, y_ties="average"),
        "Only y was ranked. Rank both columns.",
    ),
)

SYMMETRIC = (
    "This is r plus or minus a margin, which can go past -1 or 1, as r cannot. Build the interval "
    "around Fisher's z."
)

R_INTERVAL = (
    KnownMistake(
        "symmetric about r",
        lambda c: _around(c.fit.r, z_critical(c.level) * math.sqrt((1 - c.fit.r2) / (c.n - 2))),
        SYMMETRIC,
    ),
    KnownMistake(
        "symmetric about r",
        lambda c: _around(c.fit.r, z_critical(c.level) / math.sqrt(c.n - 3)),
        SYMMETRIC,
        alias="Fisher's margin put around r itself",
    ),
    KnownMistake(
        "Fisher's z not turned back",
        lambda c: _around(math.atanh(c.fit.r), z_critical(c.level) / math.sqrt(c.n - 3)),
        "These ends are still on the scale of Fisher's z. One step remains: turn them back into "
        "correlations, with tanh.",
    ),
)

SLOPE = (
    KnownMistake(
        "x and y swapped",
        lambda c: c.swapped.fit.slope,
        "This is the slope of x regressed on y: the variables, or their SDs, have changed places. "
        "Check the units. A slope is in units of y per unit of x.",
    ),
    KnownMistake(
        "the reverse regression, inverted",
        lambda c: 1 / c.swapped.fit.slope,
        "This turns round the line that predicts the other variable, which gives a different line. "
        "Fit a new one, with the variable you want to predict as the response.",
    ),
    KnownMistake(
        "r left out",
        lambda c: c.sy / c.sx,
        "This is the ratio of the SDs alone, which would be the slope only if r were 1.",
    ),
    KnownMistake(
        "r itself",
        lambda c: c.fit.r,
        "This is r, the slope when both variables are z scores. The SDs put the units back.",
    ),
    KnownMistake(
        "divided by n",
        lambda c: c.fit.slope * c.n / (c.n - 1),
        "The covariance was divided by n - 1 and the variance by n, so the divisors did not "
        "cancel. `np.cov` divides by n - 1 and `np.var` by n: look at `ddof`.",
        alias="np.cov over np.var",
    ),
    KnownMistake(
        "no constant in the model",
        lambda c: c.x @ c.y / (c.x @ c.x),
        "This line is forced through (0, 0). Either the means were not subtracted, or `sm.OLS` "
        "was given no constant.",
    ),
    _intercepts_row(lambda c: c.fit.intercept),
)

PREDICTION = (
    KnownMistake(
        "intercept left out",
        lambda c: c.fit.slope * c.at,
        "This is the slope times x alone. The line has a second term.",
    ),
    KnownMistake(
        ROUNDED,
        lambda c: round(c.fit.intercept, 2) + round(c.fit.slope, 2) * c.at,
        "The coefficients were rounded before use, and multiplying by x enlarged the error. "
        "Keep all their digits, and round only at the end.",
        alias="coefficients rounded first",
    ),
)

S = (
    KnownMistake(
        "n - 1 degrees of freedom",
        lambda c: math.sqrt(c.fit.sse / (c.n - 1)),
        N_MINUS_1,
        alias="divided by n - 1",
    ),
    KnownMistake(
        "n degrees of freedom",
        lambda c: math.sqrt(c.fit.sse / c.n),
        "The squared residuals were divided by n. Fitting the line used up degrees of freedom.",
        alias="divided by n",
    ),
    KnownMistake(
        "no square root",
        lambda c: c.fit.s**2,
        "This is a variance, in squared units (`scale` in statsmodels). s is in the units of y.",
    ),
)

SE_SLOPE = (
    KnownMistake(
        "s over root n",
        lambda c: c.fit.s / math.sqrt(c.n),
        "This is s / √n, the standard error of a mean. A slope's also depends on the spread of x.",
    ),
    KnownMistake(
        "s over the SD of x",
        lambda c: c.fit.s / c.sx,
        "This is s divided by the SD of x, which would not shrink with more data. Where does n "
        "enter?",
    ),
    _intercepts_row(lambda c: c.fit.se_intercept),
)

P = (
    _intercepts_row(lambda c: c.fit.p_intercept),
    KnownMistake(
        "one tail",
        lambda c: c.fit.p / 2,
        "This is the area of one tail. A slope as far from 0 on the other side would count too.",
    ),
    KnownMistake(
        "the other tail",
        lambda c: 2 - c.fit.p,
        "A probability cannot be above 1. This doubles the large area on the near side of t. "
        "You want the small area beyond `abs(t)`.",
        alias="the wrong side of t",
    ),
    KnownMistake("n - 1 degrees of freedom", lambda c: two_sided_p(c.fit.t, c.n - 1), N_MINUS_1),
    KnownMistake("z for t", lambda c: math.erfc(abs(c.fit.t) / math.sqrt(2)), Z_FOR_T),
)

SLOPE_INTERVAL = (
    KnownMistake(
        "n - 1 degrees of freedom",
        lambda c: _slope_interval(c, t_critical(c.level, c.n - 1)),
        N_MINUS_1,
    ),
    KnownMistake("z for t", lambda c: _slope_interval(c, z_critical(c.level)), Z_FOR_T),
    KnownMistake(
        "the level given to ppf",
        lambda c: c.fit.ci(2 * c.level - 1),
        "The multiplier leaves out too much: the level went straight into the table, or `ppf`. "
        "What the interval leaves out must be shared between two tails.",
    ),
    KnownMistake(
        "the level given as alpha",
        lambda c: c.fit.ci(1 - c.level),
        "This is far too narrow: the level was used as alpha. Alpha (`alpha` in `conf_int`) is "
        "the share left out.",
    ),
    KnownMistake(
        "wrong level",
        lambda c: c.fit.ci(0.95),
        "This is the 95% interval. Look again at the level in the question.",
        alias="95% where another level was asked",
    ),
    _intercepts_row(lambda c: c.fit.ci_intercept(c.level)),
)

R_SQUARED = (
    KnownMistake(
        "r, not squared", lambda c: c.fit.r, "This is r, which is not itself a share of anything."
    ),
    KnownMistake(
        "SSE over SST",
        lambda c: 1 - c.fit.r2,
        "This is the share of the variation left in the residuals. R² is the line's share.",
    ),
    KnownMistake(
        "adjusted R²",
        lambda c: c.fit.adj_r2,
        "This is adjusted R², which compares variances. Plain R² compares sums of squares.",
    ),
)

YATES = "Yates' correction is on, as it is by default in `chi2_contingency`. Phi does not use it."
PHI = (
    KnownMistake(
        "sign lost",
        lambda c: abs(c.fit.r),
        "The sign has been lost, as it is in √(χ²/n), or one variable is coded the other way "
        "round. "
        "Is y = 1 more or less common where x = 1?",
    ),
    KnownMistake("Yates' correction left on", _phi_with_yates, YATES),
    KnownMistake(
        "Yates' correction left on, and sign lost",
        lambda c: -_phi_with_yates(c) if c.fit.r < 0 else math.nan,  # no minus sign to lose
        f"{YATES} The sign has been lost too, as it is in √(χ²/n).",
    ),
)

SSE = KnownMistake(
    "sums of squares confused",
    lambda c: c.fit.sse,
    "This is SSE, which measures the points from the line.",
    alias="SSE",
)
SSR = KnownMistake(
    "sums of squares confused",
    lambda c: c.fit.f * c.fit.s**2,
    "This is SSR, which measures the line from the mean. (In statsmodels it is `ess`, while `ssr` "
    "is the residuals' sum of squares.)",
    alias="SSR",
)
SST = KnownMistake(
    "sums of squares confused",
    lambda c: c.sy**2 * (c.n - 1),
    "This is SST, which measures the points from the mean.",
    alias="SST",
)

CATALOGUE: dict[str, Quantity] = {
    "covariance": Quantity(
        2,
        "From quadrants to covariance",
        _covariance,
        (
            KnownMistake(
                "divided by n",
                lambda c: _covariance(c) * (c.n - 1) / c.n,
                "The products were divided by n. A sample covariance has the divisor of a sample "
                "variance.",
            ),
            KnownMistake(
                "the sum, not divided",
                lambda c: _covariance(c) * (c.n - 1),
                "This is the sum of the products, which grows with every row. One step remains.",
            ),
            KnownMistake(
                "r itself",
                lambda c: c.fit.r,
                "This is r. The covariance is not divided by the SDs.",
                alias="r",
            ),
        ),
    ),
    "r": Quantity(2, "The correlation coefficient", lambda c: c.fit.r, R),
    "spearman": Quantity(3, "Correlating the ranks", lambda c: _ranked(c, "average"), SPEARMAN),
    "slope": Quantity(4, "The slope and intercept by formula", lambda c: c.fit.slope, SLOPE),
    "intercept": Quantity(
        4,
        "The slope and intercept by formula",
        lambda c: c.fit.intercept,
        (
            KnownMistake(
                "slope times mean added",
                lambda c: c.y.mean() + c.fit.slope * c.x.mean(),
                "The slope times the mean of x was added. Test your line: at the mean of x it "
                "must give the mean of y.",
            ),
            _swapped(lambda c: c.fit.intercept),
        ),
    ),
    "prediction": Quantity(
        4, "Making a prediction", lambda c: c.fit.intercept + c.fit.slope * c.at, PREDICTION
    ),
    "s": Quantity(5, "How far points stray from the line", lambda c: c.fit.s, S),
    "se_slope": Quantity(5, "The standard error of the slope", lambda c: c.fit.se_slope, SE_SLOPE),
    "t": Quantity(
        5, "Testing the slope", lambda c: c.fit.t, (_intercepts_row(lambda c: c.fit.t_intercept),)
    ),
    "p": Quantity(5, "Testing the slope", lambda c: c.fit.p, P),
    "slope_interval": Quantity(
        5, "Confidence intervals", lambda c: c.fit.ci(c.level), SLOPE_INTERVAL
    ),
    "r_interval": Quantity(
        5,
        "Inference for a correlation",
        lambda c: fisher_interval(c.fit.r, pearson_se_z(c.n), c.level),
        R_INTERVAL,
    ),
    "residual": Quantity(
        6,
        "Observed minus predicted",
        lambda c: c.fit.residuals.iloc[c.row],
        (
            KnownMistake(
                "predicted minus observed",
                lambda c: -c.fit.residuals.iloc[c.row],
                "The subtraction is the wrong way round. A point above the line has a positive "
                "residual.",
            ),
            KnownMistake(
                "the fitted value",
                lambda c: c.fit.fitted.iloc[c.row],
                "This is the line's prediction for the row. The residual is how far that missed.",
            ),
        ),
    ),
    "sse": Quantity(7, "Splitting the variation", SSE.formula, (SSR, SST)),
    "ssr": Quantity(7, "Splitting the variation", SSR.formula, (SSE, SST)),
    "sst": Quantity(7, "Splitting the variation", SST.formula, (SSE, SSR)),
    "r2": Quantity(7, "The share explained", lambda c: c.fit.r2, R_SQUARED),
    "f": Quantity(
        7,
        "The ANOVA table",
        lambda c: c.fit.f,
        (
            KnownMistake(
                "t for F",
                lambda c: c.fit.t,
                "This is the slope's t. How are t and F related?",
                alias="t",
            ),
            KnownMistake(
                "sums of squares, not mean squares",
                lambda c: c.fit.f / (c.n - 2),
                "This is SSR over SSE. Divide each by its degrees of freedom first.",
            ),
        ),
    ),
    "phi": Quantity(8, "Two yes-or-no variables", lambda c: c.fit.r, PHI),
    "mean_interval": Quantity(
        10,
        "An interval for the mean",
        _mean_interval,
        (
            KnownMistake(
                "the interval for one case",
                _prediction_interval,
                "This is the prediction interval for one new case. The question is about the mean "
                "of all such cases, from which individual scatter averages out.",
            ),
        ),
    ),
    "prediction_interval": Quantity(
        10,
        "An interval for one new case",
        _prediction_interval,
        (
            KnownMistake(
                "the interval for the mean",
                _mean_interval,
                "This is the interval for the mean of all such cases. One case also scatters "
                "around that mean, so its interval is wider.",
            ),
        ),
    ),
    "bootstrap_interval": Quantity(
        11,
        "The bootstrap",
        lambda c: stats.bootstrap(x=c.x, y=c.y, seed=0).ci(c.level),
        (
            KnownMistake(
                "x and y resampled separately",
                lambda c: _around(0, z_critical(c.level) * c.sy / (c.sx * math.sqrt(c.n - 1))),
                "This interval surrounds 0 because x and y were resampled separately, which breaks "
                "up the pairs. Draw whole rows.",
            ),
            KnownMistake(
                "the t interval",
                lambda c: c.fit.ci(c.level),
                "This is the usual t interval. The question asks you to resample the rows.",
            ),
        ),
        slack=0.08,
    ),
}

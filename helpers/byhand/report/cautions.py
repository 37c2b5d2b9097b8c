"""What the checks found, in words: once as advice, and once as a sentence for the write-up."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from byhand.report.checks import ALPHA, Checks, OddRow, Spread, robust_ci
from byhand.report.sample import Sample
from byhand.stats import results

FEW_ROWS = 10
MANY_DROPPED = 0.2
MILD_CHANGE = 0.2


class Caution(NamedTuple):
    kind: str
    part: str  # the part of the report that gives the advice
    finding: str  # fit to stand in the results paragraph
    advice: str


def amount(value: float) -> str:
    return results.number(value, 3)


def estimate(value: float) -> str:
    return amount(value) if 1000 <= abs(value) < 1e15 else results.number(value)


def between(bounds: tuple[float, float], times: float = 1) -> str:
    """An interval, with enough digits to tell its ends apart."""
    low, high = sorted(bound * times for bound in bounds)
    closeness = max(abs(low), abs(high)) / (high - low) if high > low else 1
    digits = min(max(3, 2 + int(math.log10(closeness))), 10)
    return f"{results.number(low, digits)} to {results.number(high, digits)}"


def p_is(p: float) -> str:
    # 0.0496 must not show as 0.050 beside "less than 0.05".
    shown = f"{math.floor(p * 1e4) / 1e4:.4f}" if 0.0495 <= p < 0.05 else results.p_value(p)
    return f"p {shown}" if p < 0.001 else f"p = {shown}"


def coefficient(r: float) -> str:
    """Two decimals, or more where two would make it look like exactly 0 or 1."""
    for decimals in range(2, 7):
        if round(abs(r), decimals) not in (0, 1) or (decimals == 4 and abs(r) < 0.5):
            return f"{round(r, decimals) + 0.0:.{decimals}f}"
    return f"{r:.2f}"


def coefficients(bounds: tuple[float, float]) -> str:
    if math.isnan(bounds[0]):  # the ranks or groups agree perfectly
        return "-"
    shown = [coefficient(bound) for bound in bounds]
    return " to ".join(shown if shown[0] != shown[1] else [f"{bound:.4f}" for bound in bounds])


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def write(sample: Sample, checks: Checks) -> Iterator[Caution]:
    fit, x, y = sample.fit, sample.x, sample.y
    for side, code in checks.codes:
        where = (side.values == code).nonzero()[0]
        others = f" and {len(where) - 1:,} more" if len(where) > 1 else ""
        yield Caution(
            "code",
            "rows",
            f"The value {code:g} of {side.name}, in {sample.row(where[0])}{others}, lies far from "
            "the rest and may be a code for a missing value.",
            f"If it is one, read the file with missing={code:g} (--missing on the command line).",
        )
    if fit.n_dropped >= MANY_DROPPED * (fit.n + fit.n_dropped):
        yield Caution(
            "dropped",
            "rows",
            f"With {fit.n_dropped / (fit.n + fit.n_dropped):.0%} of the rows left out, those that "
            "remain may not be typical.",
            "Find out why the values are missing.",
        )
    if checks.is_perfect:
        yield Caution(
            "perfect",
            "line",
            "With no scatter about the line there is no error to estimate, so no test or interval "
            "is given.",
            "Measurements rarely do this. Check whether one column was calculated from the other.",
        )
        return
    if fit.n < FEW_ROWS:
        yield Caution(
            "few",
            "residuals",
            f"With only {fit.n} pairs, the assumptions of a straight line and of normal errors "
            "with even spread could hardly be checked.",
            "The test and intervals lean on them, so treat the result as provisional.",
        )
    if y.has_two_values:
        yield Caution(
            "two-valued",
            "residuals",
            f"Since {y.name} takes only two values, the errors cannot be normal, and the test and "
            "intervals are approximate.",
            "Phi and a chi-square test suit a 2 by 2 table better (lesson 8)."
            if x.has_two_values
            else "Logistic regression suits a yes/no outcome better (lesson 12).",
        )
    if checks.is_curved:
        yield _curved(sample, checks.is_slightly_curved)
    if checks.spread:
        yield _uneven(sample, checks.spread)
    if checks.skew:
        yield Caution(
            "skewed",
            "residuals",
            f"The residuals were skewed, with a long tail "
            f"{'above' if checks.skew > 0 else 'below'} the line, so the prediction intervals "
            "are unreliable.",
            "With this many rows, the test of the slope is little affected."
            if fit.n >= 100
            else "Compare the slope's interval with a bootstrap interval (lesson 11).",
        )
    if checks.likeness:
        neighbours = "Rows close in time" if x.is_date else "Neighbouring rows"
        yield Caution(
            "dependent",
            "residuals",
            f"{neighbours} had similar residuals (correlation {coefficient(checks.likeness)}), so "
            "they may not be independent, and the p-value and intervals may overstate the "
            "precision.",
            "A series in time needs methods beyond this course (lesson 6)."
            if x.is_date
            else "Ask whether the rows are in time order or fall into groups (lessons 6 and 9).",
        )
    if checks.decisive:
        without = checks.decisive.without
        is_mild = (
            without is not None
            and abs(without.slope - fit.slope) < MILD_CHANGE * abs(fit.slope)
            and abs(without.r - fit.r) < MILD_CHANGE * abs(fit.r)
            and (without.p < ALPHA) == (fit.p < ALPHA)
        )
        depended = "was sensitive to" if is_mild else "depended heavily on"
        yield Caution(
            "decisive",
            "influence",
            f"The result {depended} {sample.row(checks.decisive.at)}: "
            f"{effect_of(sample, checks.decisive)}.",
            "Check that row against your records. If it is right, keep it and report both results "
            "(lesson 6).",
        )
    if checks.outlier:
        side_of_line = "above" if fit.residuals.iloc[checks.outlier.at] > 0 else "below"
        yield Caution(
            "outlier",
            "influence",
            f"{capitalised(sample.row(checks.outlier.at))} lay unusually far {side_of_line} the "
            f"line: {effect_of(sample, checks.outlier)}.",
            "Check it against your records, and keep it unless it is a mistake.",
        )


def _curved(sample: Sample, is_slight: bool) -> Caution:
    positive = [side.name for side in (sample.x, sample.y) if side.can_log]
    remedy = "Try adding a squared term"
    if positive:
        remedy += f" or, if the curve never turns back, taking the log of {' or '.join(positive)}"
    if is_slight:
        finding = "The pattern was slightly curved, so the slope is an average over the range."
        advice = "The line is a fair summary, but its predictions are biased in places."
    else:
        finding = "The pattern was curved, so a straight line, its slope and r describe it poorly."
        advice = "Do not predict from this line."
    return Caution("curved", "residuals", finding, f"{advice} {remedy} (lessons 6 and 12).")


def _uneven(sample: Sample, spread: Spread) -> Caution:
    x = sample.x
    if x.has_two_values:
        wider = sample.fit.residuals.abs().groupby(x.values).mean().idxmax()
        where = f"where {x.name} was {x.show(wider)}"
    elif x.is_date:
        where = f"at the {('earliest', 'middle', 'latest')[spread.widest]} dates"
    else:
        where = f"at {('low', 'middling', 'high')[spread.widest]} values of {x.name}"
    robust = ""
    if sample.influence["leverage"].max() < 1 - 1e-9:
        low, high = robust_ci(sample)
        robust = f"; allowing for this (HC3), the slope's 95% CI is {between((low, high))}"
        if (low <= 0 <= high) == (sample.fit.p < ALPHA):
            robust += f", which {'includes' if low <= 0 <= high else 'excludes'} zero"
    return Caution(
        "uneven",
        "residuals",
        f"The spread about the line was uneven, and widest {where}{robust}.",
        "The usual intervals assume one spread throughout. Report the robust one, and do not rely "
        "on the prediction intervals (lesson 6).",
    )


def effect_of(sample: Sample, odd: OddRow) -> str:
    fit, without = sample.fit, odd.without
    if without is None:
        return "without it one variable does not vary, and no line can be fitted"
    changes = [
        f"{name} is {new} rather than {old}" if new != old else f"{name} is still {old}"
        for name, new, old in (
            ("the slope", amount(without.slope), amount(fit.slope)),
            ("r", coefficient(without.r), coefficient(fit.r)),
        )
    ]
    effect = f"without it {', and '.join(changes)}"
    if (fit.p < ALPHA) != (without.p < ALPHA):
        verdict = "becomes" if without.p < ALPHA else "is no longer"
        effect += f"; the slope {verdict} significant ({p_is(without.p)})"
    return effect

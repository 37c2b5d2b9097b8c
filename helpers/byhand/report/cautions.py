"""What the checks found, in words: once as advice, and once as a sentence for the write-up."""

from collections.abc import Iterator
from typing import NamedTuple

from byhand.report.checks import ALPHA, Checks, OddRow, Spread
from byhand.report.phrases import amount, between, capitalised, coefficient, p_is
from byhand.report.sample import Sample

FEW_ROWS = 10
MANY_DROPPED = 0.2
MILD_CHANGE = 0.2


class Caution(NamedTuple):
    kind: str
    part: str  # the part of the report that gives the advice
    finding: str  # fit to stand in the results paragraph
    advice: str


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
            f"With only two values of {y.name}, the errors cannot be normal, and the test and "
            "intervals are approximate.",
            "A measure with more distinct values would suit a line better."
            if not y.is_yes_or_no
            else "Phi and a chi-square test suit a 2 by 2 table better (lesson 8)."
            if x.has_two_values
            else "Logistic regression suits a yes/no outcome better (lesson 12).",
        )
    if checks.is_curved:
        yield _curved(sample, checks.is_slightly_curved)
    if checks.spread:
        yield _uneven(sample, checks.spread, checks.is_badly_curved)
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


def _uneven(sample: Sample, spread: Spread, is_curved: bool) -> Caution:
    x = sample.x
    if x.has_two_values:
        wider = sample.fit.residuals.abs().groupby(x.values).mean().idxmax()
        where = f"where {x.subject} was {x.show(wider)}"
    elif x.is_date:
        where = f"at the {('earliest', 'middle', 'latest')[spread.widest]} dates"
    else:
        where = f"at {('low', 'middling', 'high')[spread.widest]} values of {x.name}"
    robust, advice = "", "Do not rely on them"
    if spread.robust_ci:
        low, high = spread.robust_ci
        robust = (
            f"; the slope's robust (HC3) 95% CI, which allows for this, is {between((low, high))}"
        )
        if (low <= 0 <= high) == (sample.fit.p < ALPHA):
            robust += f", and {'includes' if low <= 0 <= high else 'excludes'} zero"
        advice = "Report the robust one, and do not rely on the prediction intervals"
    if is_curved:
        advice = "No interval mends a line of the wrong shape, so deal with the curve first"
    return Caution(
        "uneven",
        "residuals",
        f"The spread about the line was uneven, and widest {where}{robust}.",
        f"The usual intervals assume one spread throughout. {advice} (lesson 6).",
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

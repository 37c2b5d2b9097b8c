"""What the diagnostics found, in words: once as advice, and once as a sentence for the write-up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from byhand import stats
from byhand.display import ROWS_LISTED, listed
from byhand.report.diagnostics import ALPHA, Diagnostics, Finding, OddRows, Rows
from byhand.report.phrases import amount, between, capitalised, coefficient, p_is
from byhand.report.sample import Sample

FEW_ROWS = 10
MANY_DROPPED = 0.2
MILD_CHANGE = 0.2
SLIGHT_CURVE = 0.03  # share of the variation in y


class Caution(NamedTuple):
    kind: str
    part: str  # the part of the report that gives the advice
    finding: str  # fit to stand in the results paragraph
    advice: str
    doubtful: bool = False


def write(found: Diagnostics) -> Iterator[Caution]:
    """The cautions, in the order that they are read."""
    sample = found.sample
    fit, x, y = sample.fit, sample.x, sample.y
    for variable, code in found.codes:
        yield Caution(
            "code",
            "rows",
            f"The value {code:g} of {variable.name}, in "
            f"{sample.rows(np.flatnonzero(variable.values == code))}, lies far from the rest and "
            "may be a code for a missing value.",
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
    if found.is_perfect:
        yield Caution(
            "perfect",
            "line",
            "With no scatter about the line there is no error to estimate, so no test or interval "
            "is given.",
            "Measurements rarely do this. Check whether one column was calculated from the other.",
        )
        return
    if fit.n < FEW_ROWS:
        straight = "" if found.curve and found.curve.is_clear else "a straight line and of "
        yield Caution(
            "few",
            "residuals",
            f"With only {fit.n} pairs, the assumptions of {straight}normal errors with even spread "
            "could hardly be checked.",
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
    if found.odd:
        yield _odd_rows(sample, found.odd)
    if found.clusters:
        yield _clusters(found)
    if found.curve:
        yield _curved(found, found.curve)
    if found.spread:
        yield _uneven(found, found.spread)
    if skew := found.skew:
        yield Caution(
            "skewed",
            "residuals",
            f"The residuals {'were' if skew.is_clear else 'may have been'} skewed, with a long "
            f"tail {'above' if skew.value > 0 else 'below'} the line, so the prediction intervals "
            f"{'are' if skew.is_clear else 'may be'} unreliable.",
            "With this many rows, the test of the slope is little affected."
            if fit.n >= 100
            else "Compare the slope's interval with a bootstrap interval (lesson 11).",
            not skew.is_clear,
        )
    if lag1 := found.autocorrelation:
        yield Caution(
            "dependent",
            "residuals",
            f"{'Rows close in time' if x.is_date else 'Neighbouring rows'} "
            f"{'had' if lag1.is_clear else 'showed some sign of'} similar residuals (correlation "
            f"{coefficient(lag1.value)}), so they may not be independent, and the p-value and "
            "intervals may overstate the precision.",
            "A series in time needs methods beyond this course (lesson 6)."
            if x.is_date
            else "Ask whether the rows are in time order or fall into groups (lessons 6 and 9).",
            not lag1.is_clear,
        )


def _odd_rows(sample: Sample, odd: OddRows) -> Caution:
    fit, without, is_one = sample.fit, odd.without, len(odd.rows) == 1
    rows, effect = sample.rows(odd.rows), effect_of_leaving_out(fit, without, is_one)
    advice = (
        "Check that row against your records. If it is right, keep it"
        if is_one
        else "Check those rows against your records: look for another unit or a slipped decimal "
        "point. If they are right, keep them"
    )
    if odd.is_decisive:
        is_mild = (
            without is not None
            and abs(without.slope - fit.slope) < MILD_CHANGE * abs(fit.slope)
            and abs(without.r - fit.r) < MILD_CHANGE * abs(fit.r)
            and (without.p < ALPHA) == (fit.p < ALPHA)
        )
        depended = "was sensitive to" if is_mild else "depended heavily on"
        apart = "" if is_one else ", a group that lay apart from the rest"
        finding = f"The result {depended} {rows}{apart}: {effect}."
        advice += " and report both results (lesson 6)."
        return Caution("decisive", "influence", finding, advice)
    residuals = fit.residuals.to_numpy()[odd.rows]
    where = "from the rest"
    if odd.is_off_line and abs(np.sign(residuals).sum()) == len(residuals):
        where = f"{'above' if residuals[0] > 0 else 'below'} the line"
    lay = f"lay unusually far {where}" if odd.is_clear else f"lay far {where}, perhaps by chance"
    finding = f"{capitalised(rows)}{'' if is_one else ', as a group,'} {lay}: {effect}."
    return Caution("outlier", "influence", finding, f"{advice}.", not odd.is_clear)


def _clusters(found: Diagnostics) -> Caution:
    sample, is_clear = found.sample, found.clusters_are_clear
    finding = (
        f"{_subject(found, 'points')} {'fell' if is_clear else 'appeared to fall'} into "
        f"{len(found.clusters)} clusters: "
        f"{listed([_describe_cluster(sample, rows) for rows in found.clusters])}. "
    )
    if found.clusters_share_a_line:
        finding += "The slope and r may owe much to the gap between them."
    else:
        fits = map(sample.fit_to, found.clusters)
        slopes = listed([amount(fit.slope) if fit else "undefined" for fit in fits])
        finding += (
            "One line mixes the differences between them with those within them: taken "
            f"separately, their slopes were {slopes}, against {amount(sample.fit.slope)} overall."
        )
    advice = (
        "Find out what separates the clusters, such as two kinds of case or two units, and analyse "
        "each on its own (lessons 9 and 12). Do not predict in the gaps."
    )
    return Caution("clusters", "residuals", finding, advice, not is_clear)


def _describe_cluster(sample: Sample, rows: Rows) -> str:
    x, y = (each.show(np.median(each.values[rows]), 3) for each in (sample.x, sample.y))
    which = sample.rows(rows) if len(rows) <= min(ROWS_LISTED, sample.fit.n / 3) else None
    return f"{which or f'{len(rows):,} rows'} near the point ({x}, {y})"


def _subject(found: Diagnostics, noun: str) -> str:
    """Such as "The pattern", or "Apart from that row, the pattern"."""
    if not (found.odd and found.set_aside):
        return f"The {noun}"
    return f"Apart from {'that row' if len(found.odd.rows) == 1 else 'those rows'}, the {noun}"


def _curved(found: Diagnostics, curve: Finding) -> Caution:
    positive = [each.name for each in (found.sample.x, found.sample.y) if each.can_log]
    remedy = "adding a squared term"
    if positive:
        remedy += f" or, if the curve never turns back, taking the log of {' or '.join(positive)}"
    if not curve.is_clear:
        finding = "showed some sign of a curve, though chance could account for it."
        advice = "Look at the plot. If you see a bend there too, try"
    elif found.is_badly_curved:
        finding = "was curved, so a straight line, its slope and r describe it poorly."
        advice = "Do not predict from this line. Try"
    else:
        is_slight = curve.value < SLIGHT_CURVE
        finding = f"was {'slightly ' * is_slight}curved, so the slope is an average over the range."
        advice = "The line's predictions are too high in some places and too low in others. Try"
    finding, advice = f"{_subject(found, 'pattern')} {finding}", f"{advice} {remedy}"
    return Caution(
        "curved", "residuals", finding, f"{advice} (lessons 6 and 16).", not curve.is_clear
    )


def _uneven(found: Diagnostics, spread: Finding) -> Caution:
    sample, x, widest = found.sample, found.sample.x, int(spread.value)
    if x.has_two_values:
        is_low = widest == 0 or (widest == 1 and np.median(x.values) == x.low)
        where = f"where {x.subject} was {x.show(x.low if is_low else x.high)}"
    elif x.is_date:
        where = ("early", "midway", "late")[widest] + " in the period"
    else:
        where = f"at {('low', 'middling', 'high')[widest]} values of {x.name}"
    robust, advice = "", "Do not rely on them"
    if sample.robust_ci:
        low, high = sample.robust_ci
        robust = (
            f"; the slope's robust (HC3) 95% CI, which allows for this, is {between((low, high))}"
        )
        if (low <= 0 <= high) == (sample.fit.p < ALPHA):
            robust += f", and {'includes' if low <= 0 <= high else 'excludes'} zero"
        advice = "Report the robust one, and do not rely on the prediction intervals"
    if found.is_badly_curved:
        advice = "No interval mends a line of the wrong shape, so deal with the curve first"
    return Caution(
        "uneven",
        "residuals",
        f"The spread about the {'curve' if found.curve else 'line'} "
        f"{'was' if spread.is_clear else 'may have been'} uneven, and widest {where}{robust}.",
        f"The usual intervals assume one spread throughout. {advice} (lesson 6).",
        not spread.is_clear,
    )


def effect_of_leaving_out(fit: stats.Fit, without: stats.Fit | None, is_one_row: bool) -> str:
    opening = "without it" if is_one_row else "without them"
    if without is None:
        return f"{opening} one variable does not vary, and no line can be fitted"
    changes = [
        f"{name} is {new} rather than {old}" if new != old else f"{name} is still {old}"
        for name, new, old in (
            ("the slope", amount(without.slope), amount(fit.slope)),
            ("r", coefficient(without.r), coefficient(fit.r)),
        )
    ]
    effect = f"{opening} {', and '.join(changes)}"
    if (fit.p < ALPHA) != (without.p < ALPHA):
        verdict = "becomes" if without.p < ALPHA else "is no longer"
        effect += f"; the slope {verdict} significant ({p_is(without.p)})"
    return effect

"""The results in sentences. They compare cases, and never say what changing x would do."""

import math
from typing import TYPE_CHECKING

from byhand.report.checks import ALPHA
from byhand.report.names import singular
from byhand.report.phrases import (
    amount,
    between,
    coefficient,
    correlation,
    p_is,
    r_squared_is,
    share,
)
from byhand.report.sample import Sample, Side

if TYPE_CHECKING:
    from byhand.report.analysis import Analysis

DAYS_IN_YEAR = 365.25
STRENGTHS = ((0.7, "strong"), (0.4, "moderate"), (0.1, "weak"), (0, "very weak"))


def results(analysis: "Analysis") -> str:
    sample, fit, checks = analysis.sample, analysis.fit, analysis.checks
    x, y = sample.x, sample.y
    dropped = f", after leaving out {fit.n_dropped:,} with a missing value" if fit.n_dropped else ""
    sentences = [
        f"A least-squares line was fitted to predict {y.name}{y.in_brackets} from "
        f"{x.name}{x.in_brackets}, using {fit.n:,} observations{dropped}.",
        *(coding(side) for side in (x, y) if side.coding),
    ]
    if checks.is_perfect:
        sentences += [
            f"The points lay exactly on the line (r = {fit.r:.0f}).",
            slope(analysis),
        ]
    else:
        numbers = f"r = {coefficient(fit.r)}"
        if fit.n > 3 and not (x.has_two_values or y.has_two_values):
            numbers = "r = {}, 95% CI {}".format(*correlation(fit.r, analysis.pearson.ci()))
        if checks.is_curved or checks.decisive:
            numbers += f"; Spearman's correlation {coefficient(analysis.spearman.r)}"
        sentences.append(f"{_association(analysis)} ({numbers}).")
        sentences.append(slope(analysis))
        verdict = "differed" if fit.p < ALPHA else "did not differ"
        sentences.append(
            f"{'By the usual test, the' if checks.spread else 'The'} slope, {amount(fit.slope)} "
            f"(SE {amount(fit.se_slope)}), {verdict} significantly from zero, t({fit.df}) = "
            f"{fit.t:.2f}, {p_is(fit.p)}. The line accounted for {share(fit.r2)} of the variation "
            f"in {y.name} ({r_squared_is(fit.r2)})."
        )
    if x.is_date:
        sentences.append(f"The data ran {x.extent}, and the intercept has no useful meaning.")
    elif not x.low <= 0 <= x.high:
        status = "is an extrapolation" if _is_near_zero(x) else "has no useful meaning"
        sentences.append(f"The values of {x.name} ran {x.extent}, so the intercept {status}.")
    sentences += [caution.finding for caution in analysis.cautions]
    if fit.p >= ALPHA:
        sentences.append("This does not show that the two are unrelated.")
    else:
        sentences.append("This analysis alone cannot show that either variable affects the other.")
    return " ".join(sentences)


def _association(analysis: "Analysis") -> str:
    fit, x, y = analysis.fit, analysis.sample.x, analysis.sample.y
    if fit.p >= ALPHA:
        return "There was no clear evidence of a linear association"
    if x.coding or y.coding:  # a sign would only reflect the order of the groups
        return "The two were associated"
    direction = "positive" if fit.r > 0 else "negative"
    if analysis.checks.decisive or analysis.checks.is_badly_curved:
        return f"Taken over all the data, the correlation was {direction}"
    strength = next(word for least, word in STRENGTHS if round(abs(fit.r), 2) >= least)
    return f"There was a {strength} {direction} linear association"


def coding(side: Side) -> str:
    return f"For {side.name}, {side.coding[0]} was coded 0 and {side.coding[1]} was coded 1."


def slope(analysis: "Analysis") -> str:
    fit, x, y, checks = analysis.fit, analysis.sample.x, analysis.sample.y, analysis.checks
    k = x.high - x.low if x.has_two_values else _step(x)
    subject, size, unit = y.subject, k, y.unit or "units"
    if y.is_yes_or_no:
        subject = f"the share with {y.name} = {y.show(y.high)}"
        size, unit = k * 100, "percentage points"
    up, down = ("later", "earlier") if y.is_date else ("higher", "lower")
    change = f"{amount(abs(fit.slope) * size)} {unit} {down if fit.slope < 0 else up}"
    if not checks.is_perfect:
        robust = checks.spread and checks.spread.robust_ci
        low, high = (bound * size for bound in robust or fit.ci())
        ends = between((abs(low), abs(high)))
        if low < 0 < high:
            ends = f"{amount(-low)} {down} to {amount(high)} {up}"
        change += f" ({'robust ' if robust else ''}95% CI {ends})"

    if x.has_two_values:
        return (
            f"Where {x.subject} was {x.show(x.high)} rather than {x.show(x.low)}, {subject} was on "
            f"average {change}."
        )
    if x.is_date:
        yearly = amount(abs(fit.slope) * size * DAYS_IN_YEAR)
        per_year = f", or {yearly} {unit} a year" if x.high - x.low > DAYS_IN_YEAR else ""
        return f"With each day that passed, {subject} was on average {change}{per_year}."
    step = f"1 {singular(x.unit or 'units')}" if k == 1 else f"{k:,.10g} {x.unit or 'units'}"
    return f"Where {x.subject} was {step} higher, {subject} was on average {change}."


def _step(x: Side) -> float:
    """A round difference in x that the data really contain."""
    span = x.high - x.low
    return 1 if x.is_date or 2 <= span < 200 else 10.0 ** math.floor(math.log10(span / 2))


def _is_near_zero(x: Side) -> bool:
    return min(abs(x.low), abs(x.high)) < 0.05 * (x.high - x.low)


def intercept(sample: Sample) -> str:
    x, y, value = sample.x, sample.y, amount(sample.fit.intercept)
    if x.is_date:
        return (
            "The intercept is the line's height on 1 January 1970, from which days are counted. "
            "That date is arbitrary, so do not interpret it."
        )
    if not x.low <= 0 <= x.high:
        status = "has no useful meaning here"
        if _is_near_zero(x):
            status = f"is an extrapolation, and means nothing unless {x.name} can be 0"
        return (
            f"The intercept is the line's height where {x.subject} is 0. The data run "
            f"{x.extent}, so it {status}."
        )
    if x.has_two_values and 0 in (x.low, x.high):
        return f"The intercept, {value}, is the mean of {y.name} where {x.subject} is {x.show(0)}."
    return (
        f"The intercept, {value}, is the line's estimate of mean {y.name} where {x.subject} is 0."
    )

"""The results in sentences. They compare cases, and never say what changing x would do."""

import math
from typing import TYPE_CHECKING

from byhand.report.cautions import amount, between, coefficient, coefficients, p_is
from byhand.report.checks import ALPHA
from byhand.report.sample import Sample, Side
from byhand.stats.wording import SINGULAR

if TYPE_CHECKING:
    from byhand.report.analysis import Analysis

DAYS_IN_YEAR = 365.25


def results(analysis: "Analysis") -> str:
    sample, fit, checks = analysis.sample, analysis.fit, analysis.checks
    x, y = sample.x, sample.y
    dropped = f", after leaving out {fit.n_dropped:,} with a missing value" if fit.n_dropped else ""
    sentences = [
        f"A least-squares line was fitted to predict {y.label} from {x.label}, using {fit.n:,} "
        f"observations{dropped}.",
        *(coding(side) for side in (x, y) if side.coding),
    ]
    if checks.is_perfect:
        sentences += [
            f"The points lay exactly on the line (r = {fit.r:.0f}).",
            slope(sample, False),
        ]
    else:
        numbers = f"r = {coefficient(fit.r)}"
        if fit.n > 3 and not (x.has_two_values or y.has_two_values):
            numbers += f", 95% CI {coefficients(analysis.pearson.ci())}"
        if checks.is_curved or checks.decisive:
            numbers += f"; Spearman's correlation {coefficient(analysis.spearman.r)}"
        sentences.append(f"{_association(analysis)} ({numbers}).")
        sentences.append(slope(sample, True))
        verdict = "differed" if fit.p < ALPHA else "did not differ"
        sentences.append(
            f"The slope, {amount(fit.slope)} (SE {amount(fit.se_slope)}), {verdict} significantly "
            f"from zero, t({fit.df}) = {fit.t:.2f}, {p_is(fit.p)}, and the line accounted for "
            f"{share(fit.r2)} of the variation in {y.name} (R² = {coefficient(fit.r2)})."
        )
    covered = f"from {x.show(x.low, 4)} to {x.show(x.high, 4)}"
    if x.is_date:
        sentences.append(f"The data ran {covered}.")
    elif not x.low <= 0 <= x.high:
        status = "is an extrapolation" if _is_near_zero(x) else "has no useful meaning"
        sentences.append(f"The data covered {x.name} {covered}, so the intercept {status}.")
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
    checks = analysis.checks
    if checks.decisive or (checks.is_curved and not checks.is_slightly_curved):
        return f"Taken over all the data, the correlation was {direction}"
    return f"There was a {strength(fit.r)} {direction} linear association"


def strength(r: float) -> str:
    size = round(abs(r), 2)
    return (
        "strong"
        if size >= 0.7
        else "moderate"
        if size >= 0.4
        else "weak"
        if size >= 0.1
        else "very weak"
    )


def share(r2: float) -> str:
    if r2 < 0.001 or 0.999 < r2 < 1:
        return "less than 0.1%" if r2 < 0.5 else "more than 99.9%"
    return f"{r2:.0%}" if 0.01 <= r2 <= 0.99 or r2 == 1 else f"{r2:.1%}"


def coding(side: Side) -> str:
    return f"For {side.name}, {side.coding[0]} was coded 0 and {side.coding[1]} was coded 1."


def slope(sample: Sample, with_interval: bool) -> str:
    fit, x, y = sample.fit, sample.x, sample.y
    k = x.high - x.low if x.has_two_values else _step(x)
    sign = math.copysign(1, fit.slope)
    subject, size, unit = y.name, k, y.unit or "units"
    if y.has_two_values:
        subject = f"the share with {y.name} = {y.show(y.high)}"
        size, unit = k * 100 / (y.high - y.low), "percentage points"
    words = ("later", "earlier") if y.is_date and not y.has_two_values else ("higher", "lower")
    change = f"{amount(abs(fit.slope) * size)} {unit} {words[sign < 0]}"
    if with_interval:
        change += f" (95% CI {between(fit.ci(), sign * size)})"

    if x.has_two_values:
        return (
            f"Where {x.name} was {x.show(x.high)} rather than {x.show(x.low)}, {subject} was on "
            f"average {change}."
        )
    if x.is_date:
        yearly = amount(abs(fit.slope) * size * DAYS_IN_YEAR)
        per_year = f", or {yearly} a year" if x.high - x.low > DAYS_IN_YEAR else ""
        return f"With each day that passed, {subject} was on average {change}{per_year}."
    step = f"{k:,.10g} {x.unit or 'units'}"
    if k == 1:
        step = f"1 {SINGULAR.get(x.unit or 'units', x.unit)}"
    return f"Where {x.name} was {step} higher, {subject} was on average {change}."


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
            f"The intercept is the line's height where {x.name} is 0. The data run from "
            f"{x.show(x.low, 4)} to {x.show(x.high, 4)}, so it {status}."
        )
    if x.has_two_values and 0 in (x.low, x.high):
        return f"The intercept, {value}, is the mean of {y.name} where {x.name} is {x.show(0)}."
    return f"The intercept, {value}, is the line's estimate of mean {y.name} where {x.name} is 0."

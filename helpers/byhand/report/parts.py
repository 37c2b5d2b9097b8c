"""What each part of the report holds, in the order it is read."""

import math
from collections.abc import Iterator

import numpy as np

from byhand.display import ROWS_LISTED, listed_rows
from byhand.report import cautions, paragraph, phrases
from byhand.report.blocks import Block, Part, Picture, Plot, Prose, Table
from byhand.report.diagnostics import ALPHA, FEWEST_FOR_SHAPE, Diagnostics
from byhand.report.phrases import amount, between, coefficient, estimate, p_is
from byhand.report.sample import Variable
from byhand.report.sketch import sketch
from byhand.stats.probability import t_critical
from byhand.units import printable, singular

FEWEST_OF_AN_OUTCOME = 10
ROWS_RANKED = 3
NO_SCATTER = "The points lie exactly on the line, so"


def build(name: str, found: Diagnostics) -> Part:
    """One of the PARTS, followed by the cautions that belong to it."""
    title, blocks = PARTS[name]
    mine = [each for each in cautions.write(found) if each.part == name]
    advice = [Prose(f"{each.finding} {each.advice}", "Caution.") for each in mine]
    return Part(title, [*blocks(found), *advice])


def rows(found: Diagnostics) -> Iterator[Block]:
    sample, fit = found.sample, found.sample.fit
    about = {} if sample.table is None else sample.table.attrs
    n_rows, complete = sample.pairs.n + sample.pairs.n_dropped, sample.pairs.complete
    is_whole_file = about.get("rows") == n_rows
    source = (
        f" {'of' if is_whole_file else 'taken from'} {about['file']}" if "file" in about else ""
    )
    text = f"All {fit.n:,} rows{source} were used."
    if complete is not None:
        labels = sample.pairs.labels
        dropped = (np.flatnonzero(~complete) if labels is None else labels[~complete]).tolist()
        text = (
            f"Of the {n_rows:,} rows{source}, {fit.n:,} were used. "
            f"Left out for a missing value: {listed_rows(dropped)}."
        )
    codings = [paragraph.coding(each) for each in (sample.x, sample.y) if each.coding]
    yield Prose(printable(" ".join([text, *sample.notes, *codings])))
    yield Table(
        ["", "lowest", "mean", "highest", "SD"],
        [_summary_row("x", sample.x), _summary_row("y", sample.y)],
    )


def _summary_row(axis: str, variable: Variable) -> list[str]:
    values = variable.low, variable.values.mean(), variable.high
    sd = estimate(variable.sd) + f" {variable.unit}" * variable.is_date
    return [f"{axis}: {variable.column}", *(variable.show(value, 4) for value in values), sd]


def scatterplot(found: Diagnostics) -> Iterator[Block]:
    x, y = found.sample.x, found.sample.y
    ends = y.show(y.low, 4), y.show(y.high, 4)
    plot = _plot(found, "scatterplot", _alt_text(found))
    yield plot._replace(sketch=lambda: sketch(x, y.values, y.label, ends))


def correlations(found: Diagnostics) -> Iterator[Block]:
    pearson, spearman = found.sample.pearson, found.sample.spearman
    yield Table(
        ["", "coefficient", "95% CI", "test of 0"],
        [
            [each.name, coefficient(each.r), "-", "-"]
            if found.is_perfect
            else [each.name, *phrases.correlation(each.r, each.ci()), p_is(each.p)]
            for each in (pearson, spearman)
        ],
    )
    odd = found.decisive
    if found.is_badly_curved:
        yield Prose(
            "The pattern is curved. Pearson's r measures only its straight part, and Spearman's "
            "correlation only how steadily it rises or falls."
        )
    elif odd and odd.without and abs(odd.without.r - pearson.r) > 0.05:
        named = found.sample.rows(odd.rows)
        yield Prose(f"Pearson's r is sensitive to {named}. Spearman's uses only ranks.")
    elif found.clusters:
        yield Prose("Both mix the differences between the clusters with those within them.")
    elif abs(pearson.r - spearman.r) > 0.1:
        yield Prose("The two differ. Look in the scatterplot for a bend, ties or far-out points.")
    else:
        yield Prose("The two are close, so the choice between them changes little.")


def line(found: Diagnostics) -> Iterator[Block]:
    sample, fit, is_perfect = found.sample, found.sample.fit, found.is_perfect
    x, y = sample.x, sample.y
    yield _plot(found, "line", f"{_alt_text(found)} The line's slope is {amount(fit.slope)}.")
    x_name, y_name = (
        f"{each.unit} from {each.show(0) if each.start else 1970} to {each.name}"
        if each.is_date
        else each.name
        for each in (x, y)
    )
    sign = "-" if fit.slope < 0 else "+"
    yield Prose(
        f"predicted {y_name} = {estimate(fit.intercept)} {sign} "
        f"{estimate(abs(fit.slope))} × {x_name}"
    )
    if not is_perfect:
        slope = f"slope, per {singular(x.unit)}" if x.is_date and x.unit else "slope"
        coefficients = [
            ("intercept", fit.intercept, fit.se_intercept, fit.ci_intercept()),
            (slope, fit.slope, fit.se_slope, fit.ci()),
        ]
        yield Table(
            ["", "estimate", "SE", "95% CI"],
            [[name, estimate(b), estimate(se), between(ci)] for name, b, se, ci in coefficients],
        )
    yield Prose(f"{paragraph.slope(found)} {paragraph.intercept(sample)}")
    if is_perfect or y.has_two_values:
        return
    places = (
        [x.low, x.high]
        if x.has_two_values
        else np.unique(np.quantile(x.values, [0.1, 0.5, 0.9], method="nearest")).tolist()
    )

    decimals = max(0, 2 - math.floor(math.log10(fit.s)))

    def show(*values: float) -> str:
        is_plain = not y.is_date and decimals < 9 and fit.s < 1e12
        return " to ".join(f"{v:,.{decimals}f}" if is_plain else y.show(v, 4) for v in values)

    at_x = f"at {x.name if len(x.name) <= 30 else 'x'}"
    yield Table(
        [at_x, "predicted", "95% CI for the mean", "95% for one new case"],
        [
            [x.show(place, 5), show(mean), show(*bounds[:2]), show(*bounds[2:4])]
            for place, mean, *bounds in fit.predict(places).itertuples()
        ],
    )


def test(found: Diagnostics) -> Iterator[Block]:
    fit, x, y = found.sample.fit, found.sample.x, found.sample.y
    if found.is_perfect:
        yield Prose(f"{NO_SCATTER} the slope has no standard error to be tested against.")
        return
    claim = f"{y.subject} is linearly related to {x.name}"
    if x.has_two_values:
        claim = f"the mean of {y.name} differs between the two groups"
    verdict = "Reject H0. There is" if fit.p < ALPHA else "Do not reject H0. There is not enough"
    doubts = {"uneven", "dependent", "decisive", "code"}
    if found.has_wrong_shape:
        doubts |= {"curved", "clusters"}
    if min((y.values == y.low).sum(), (y.values == y.high).sum()) < FEWEST_OF_AN_OUTCOME:
        doubts.add("two-valued")
    is_doubtful = any(caution.kind in doubts for caution in cautions.write(found))
    yield Prose("H0: the slope in the population is 0. H1: it is not 0.", "1. Hypotheses.")
    yield Prose(
        f"t = slope / SE = {estimate(fit.slope)} / {estimate(fit.se_slope)} = {fit.t:.2f}, on "
        f"{fit.df:,} degree{'s' * (fit.df > 1)} of freedom.",
        "2. Test statistic.",
    )
    yield Prose(f"{p_is(fit.p)}, two-sided.", "3. p-value.")
    yield Prose(
        f"Reject H0 if p < {ALPHA}, that is, if |t| > {t_critical(1 - ALPHA, fit.df):.2f}.",
        "4. Rejection rule.",
    )
    yield Prose(
        f"{verdict} evidence that {claim}."
        + " The cautions in this report put the test in doubt." * is_doubtful,
        "5. Conclusion.",
    )


def residuals(found: Diagnostics) -> Iterator[Block]:
    sample = found.sample
    if found.is_perfect:
        yield Prose(f"{NO_SCATTER} every residual is 0.")
        return
    faults = [each.finding for each in cautions.write(found) if each.part == "residuals"]
    values = sample.fit.residuals.to_numpy()
    ends = amount(values.min()), amount(values.max())
    curve = "" if sample.x.has_two_values else "curve, "  # two groups cannot show one
    all_clear = f"The checks found no clear {curve}uneven spread or skew in the residuals."
    alt = f"The residuals run from {ends[0]} to {ends[1]}. {' '.join(faults) or all_clear}"
    plot = _plot(found, "residuals", alt)
    yield plot._replace(sketch=lambda: sketch(sample.x, values, "residual", ends))
    odd = found.odd
    if odd and odd.without is None:
        yield Prose(f"The line rests on {sample.rows(odd.rows)}, so its shape cannot be checked.")
    elif not faults and sample.fit.n >= FEWEST_FOR_SHAPE:
        aside = f" They set {sample.rows(odd.rows)} aside." if odd and found.set_aside else ""
        yield Prose(f"{all_clear}{aside} They can miss things, so look at the plot yourself.")


def influence(found: Diagnostics) -> Iterator[Block]:
    sample = found.sample
    if found.is_perfect or sample.fit.n == 3:
        reason = NO_SCATTER if found.is_perfect else "Any two rows fit a line exactly, so"
        yield Prose(f"{reason} influence cannot be measured.")
        return
    measures = sample.influence
    cooks_d = measures["cooks_d"].fillna(np.inf).reset_index(drop=True)
    ranked = cooks_d.nlargest(ROWS_RANKED).index.tolist()
    if found.odd:
        ranked += [at for at in found.odd.rows[:ROWS_LISTED].tolist() if at not in ranked]
    yield Table(
        ["most influential", "x", "y", "leverage", "studentised residual", "Cook's D"],
        [
            [sample.rows([at]), *(each.show(each.values[at], 6) for each in (sample.x, sample.y))]
            + ["undefined" if np.isnan(value) else amount(value) for value in measures.iloc[at]]
            for at in ranked
        ],
    )
    if not found.odd:
        without = sample.fit_to(np.arange(sample.fit.n) != ranked[0])
        effect = cautions.effect_of_leaving_out(sample.fit, without, is_one_row=True)
        yield Prose(f"The most influential is {sample.rows(ranked[:1])}: {effect}.")


def r_squared(found: Diagnostics) -> Iterator[Block]:
    fit, y = found.sample.fit, found.sample.y
    if found.is_perfect:
        yield Prose(f"R² = 1. The line accounts for all of the variation in {y.name}.")
        return
    unit = y.unit or "units"
    yield Prose(
        f"{phrases.r_squared_is(fit.r2)} (adjusted, {coefficient(fit.adj_r2)}). The line accounts "
        f"for {phrases.share(fit.r2)} of the variation in {y.name}. A typical point lies about s = "
        f"{amount(fit.s)} {unit} from the line, against {amount(y.sd)} {unit} from the mean."
    )


def cross_check(found: Diagnostics) -> Iterator[Block]:
    from byhand.report import reference  # statsmodels is slow to import

    agreed = reference.cross_check(found.sample).rows
    yield Table(
        ["", "by hand", "statsmodels", "agrees"],
        [[*row[:3], "yes" if row.agrees else "NO"] for row in agreed],
    )


def results(found: Diagnostics) -> Iterator[Block]:
    yield Prose(paragraph.results(found))


def _alt_text(found: Diagnostics) -> str:
    """The scatterplot in words, for a reader who cannot see it."""
    fit, x, y = found.sample.fit, found.sample.x, found.sample.y
    trend = f"tends to {'rise' if fit.slope > 0 else 'fall'}"
    trend = trend if fit.p < ALPHA else "shows no clear rise or fall"
    shape = ", along a curve" if found.curve and found.curve.is_clear else ""
    shape += f", in {len(found.clusters)} clusters" if found.clusters_are_clear else ""
    shape += ", with uneven spread" if found.spread and found.spread.is_clear else ""
    apart = f" A ring marks {found.sample.rows(found.odd.rows)}." if found.odd else ""
    return (
        f"As {x.subject} goes {x.extent}, {y.subject} {trend}{shape} "
        f"(r = {coefficient(fit.r)}, {fit.n:,} points).{apart}"
    )


def _plot(found: Diagnostics, name: str, alt: str) -> Plot:
    def draw() -> Picture:
        from byhand.report import plots  # matplotlib is slow to import

        return plots.picture(name, found, alt)

    return Plot(draw)


PARTS = {
    "rows": ("The data", rows),
    "scatterplot": ("Scatterplot", scatterplot),
    "correlations": ("Correlations", correlations),
    "line": ("The fitted line", line),
    "test": ("Test of the slope", test),
    "residuals": ("Residuals", residuals),
    "influence": ("Influential rows", influence),
    "r_squared": ("Variation accounted for", r_squared),
    "cross_check": ("Cross-check", cross_check),
    "results": ("Results", results),
}

"""The report's figures, readable for 3 rows or for millions."""

import textwrap
import warnings
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter
from scipy import special

from byhand.display import ROWS_LISTED
from byhand.lesson.figures import image_tag
from byhand.lesson.figures.digest import digest
from byhand.report.blocks import Picture
from byhand.report.diagnostics import Diagnostics
from byhand.report.sample import Variable
from byhand.stats.columns import Floats

MOST_DOTS = 5_000
DENSITY = LinearSegmentedColormap.from_list("density", ["#A5CFEA", "#0072B2", "#00263C"])


def picture(name: str, found: Diagnostics, alt: str) -> Picture:
    # A dollar sign in a column's name is money, not the start of a formula.
    style: Any = ["default", "byhand.course", {"text.parse_math": False}]
    with matplotlib.style.context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = FIGURES[name](found)
        return Picture(image_tag(figure, alt), digest(figure))


def _scatterplot(found: Diagnostics) -> Figure:
    figure = Figure()
    _draw_points(figure.subplots(), found, found.sample.y.values)
    _label(figure.axes[0].yaxis, found.sample.y)
    return figure


def _line(found: Diagnostics) -> Figure:
    sample, figure = found.sample, _scatterplot(found)
    ax, grid = figure.axes[0], np.linspace(sample.x.low, sample.x.high, 100)
    band = sample.fit.predict(grid)
    ax.plot(grid, band["fit"], color="C1", label="Fitted line")
    ax.fill_between(
        grid, band["ci_low"], band["ci_high"], color="C1", alpha=0.2, lw=0, label="95% for the mean"
    )
    if not sample.y.has_two_values:
        ax.plot(grid, band["pi_low"], "C1--", linewidth=1, label="95% for one new case")
        ax.plot(grid, band["pi_high"], "C1--", linewidth=1)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _residuals(found: Diagnostics) -> Figure:
    sample, figure = found.sample, Figure(figsize=(7.2, 3.4))
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    residuals, n = sample.fit.residuals.to_numpy(), sample.fit.n
    label = f"Residual ({sample.y.unit})" if sample.y.unit else "Residual"
    _draw_points(left, found, residuals)
    left.axhline(0, color="C1", linewidth=1)
    left.set(title="Residuals", ylabel=label)

    # Both tails in full, and enough of the middle to look continuous.
    ends = np.arange(min(n, 200))
    shown = np.unique(np.r_[ends, np.linspace(0, n - 1, 1000).astype(int), n - 1 - ends])
    normal = special.ndtri((shown + 0.5) / n)
    right.scatter(normal, np.sort(residuals)[shown], s=_dot_style(n)["s"])
    right.plot(normal[[0, -1]], normal[[0, -1]] * sample.fit.s, color="C1", linewidth=1)
    right.set(title="Normal Q-Q plot", xlabel="Normal quantile (z score)", ylabel=label)
    return figure


FIGURES = {"scatterplot": _scatterplot, "line": _line, "residuals": _residuals}


def _draw_points(ax: Axes, found: Diagnostics, y: Floats) -> None:
    x, across = found.sample.x, found.sample.x.values
    if x.has_two_values:  # spread sideways, or each group would be one stripe
        nudges = np.random.default_rng(0).uniform(-0.07, 0.07, len(y))
        across = across + nudges * (x.high - x.low)
    if len(y) <= MOST_DOTS:
        ax.scatter(across, y, **_dot_style(len(y)))
    else:
        cells = ax.hexbin(across, y, gridsize=70, bins="log", mincnt=1, cmap=DENSITY, lw=0.2)
        bar = ax.figure.colorbar(cells, ax=ax, label="Rows in each cell", format="{x:,.0f}")
        bar.ax.yaxis.set_minor_formatter(NullFormatter())
    if found.odd:
        rows = found.odd.rows
        ax.scatter(across[rows], y[rows], s=130, facecolors="none", edgecolors="C1", linewidths=1.5)
        for at in rows[:ROWS_LISTED]:
            leftwards = across[at] > x.low / 2 + x.high / 2
            ax.annotate(
                found.sample.rows([at]) if len(rows) == 1 else str(found.sample.labels[at]),
                (across[at], y[at]),
                (-10 if leftwards else 10, 0),
                textcoords="offset points",
                ha="right" if leftwards else "left",
                va="center",
                color="C1",
                fontsize=9,
            )
    _label(ax.xaxis, x)


def _dot_style(n: int) -> dict[str, Any]:
    return {"s": float(np.clip(280 / n**0.5, 6, 36)), "alpha": float(np.clip(12 / n**0.5, 0.3, 1))}


def _label(axis: Axis, variable: Variable) -> None:
    axis.set_label_text(textwrap.fill(variable.label, 45, max_lines=3, placeholder="…"))
    if variable.has_two_values:
        ends = [variable.low, variable.high]
        axis.set_ticks(ends, [variable.show(end) for end in ends])
    elif variable.is_date and variable.per_day == 1:
        locator = AutoDateLocator(minticks=3, maxticks=8)
        axis.set_major_locator(locator)
        axis.set_major_formatter(ConciseDateFormatter(locator))

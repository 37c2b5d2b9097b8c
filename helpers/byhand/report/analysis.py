"""One analysis, which shows itself whole or a part at a time."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from byhand import stats
from byhand.errors import ByhandError, suggest
from byhand.report import cautions, checks, files, paragraph
from byhand.report.blocks import Part, Prose
from byhand.report.parts import PARTS
from byhand.report.sample import Sample, take

FIT_NUMBERS = "n n_dropped df slope intercept se_slope se_intercept t p s sse r r2 adj_r2 f"


def analyse(
    *,
    x: Any,
    y: Any,
    data: pd.DataFrame | None = None,
    x_unit: str | None = None,
    y_unit: str | None = None,
) -> "Analysis":
    """The whole analysis of y on x, from the scatterplot to a paragraph of results."""
    return Analysis(take(x, y, data, x_unit, y_unit))


class Analysis:
    """Shows as a full report. `part(name)` is one section, and `fit` holds the numbers."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.fit = sample.fit
        self.checks = checks.run(sample)
        self.cautions = list(cautions.write(sample, self.checks))
        odd = self.checks.decisive or self.checks.outlier
        self.odd_row = odd.at if odd else None

    @cached_property
    def pearson(self) -> stats.Correlation:
        x, y = self.sample.x, self.sample.y
        # Fisher's interval is wrong for two groups, and these two allow for that.
        if x.has_two_values and y.has_two_values:
            return stats.phi(x=x.values, y=y.values)
        if x.has_two_values or y.has_two_values:
            groups, measured = (x, y) if x.has_two_values else (y, x)
            return stats.point_biserial(x=groups.values, y=measured.values)
        return stats.pearson(x=x.values, y=y.values)

    @cached_property
    def spearman(self) -> stats.Correlation:
        return stats.spearman(x=self.sample.x.values, y=self.sample.y.values)

    @cached_property
    def paragraph(self) -> str:
        return paragraph.results(self)

    @property
    def robust_ci(self) -> tuple[float, float] | None:
        """The slope's 95% interval, allowing an uneven spread. None if it is undefined."""
        return checks.robust_ci(self.sample)

    @property
    def pairs(self) -> pd.DataFrame:
        """The rows used, as columns x and y. Dates are days since 1970, and groups 0 and 1."""
        sample = self.sample
        return pd.DataFrame({"x": sample.x.values, "y": sample.y.values}, sample.rows[sample.kept])

    def part(self, name: str) -> Part:
        """One of: rows, scatterplot, correlations, line, test, residuals, influence, r_squared,
        cross_check and results."""
        if name not in PARTS:
            raise ByhandError(f"The analysis has no part called {name!r}. {suggest(name, PARTS)}")
        title, blocks = PARTS[name]
        advice = [
            Prose(f"{caution.finding} {caution.advice}", "Caution.")
            for caution in self.cautions
            if caution.part == name
        ]
        return Part(title, [*blocks(self), *advice])

    def save(self, path: str | Path) -> None:
        """Write the whole report to a new HTML file."""
        file = Path(path).expanduser()
        files.require_new(file, (".html",))
        files.write_new(file, files.as_html(self))
        print(f"Wrote {file.resolve()}")

    def to_dict(self) -> dict[str, Any]:
        """Fit for strict JSON: a number that is infinite or means nothing is None."""
        fit, is_perfect = self.fit, self.checks.is_perfect
        numbers = {name: getattr(fit, name) for name in FIT_NUMBERS.split()}
        if is_perfect:
            numbers |= dict.fromkeys(["t", "p", "f"], math.nan)
        return {
            "x_name": str(fit.x_name),
            "y_name": str(fit.y_name),
            **{name: _finite(value) for name, value in numbers.items()},
            "ci": [_finite(bound) for bound in fit.ci()],
            "ci_intercept": [_finite(bound) for bound in fit.ci_intercept()],
            "spearman": self.spearman.r,
            "x_unit": self.sample.x.unit,
            "y_unit": self.sample.y.unit,
            "notes": self.sample.notes,
            "cautions": [
                {"kind": each.kind, "finding": each.finding, "advice": each.advice}
                for each in self.cautions
            ],
            "paragraph": self.paragraph,
        }

    def __repr__(self) -> str:
        parts = map(self.part, PARTS)
        return "\n\n\n".join(f"{part.title}\n{'-' * len(part.title)}\n{part!r}" for part in parts)

    def _repr_html_(self) -> str:
        return "".join(self.part(name).html(with_title=True) for name in PARTS)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None

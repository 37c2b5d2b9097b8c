"""The two columns under study, with the names, units and row numbers to talk about them."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from byhand import stats, units
from byhand.display import ROWS_LISTED, listed_rows
from byhand.errors import DataError
from byhand.stats import inputs, wording
from byhand.stats.centring import centre_values
from byhand.stats.columns import Floats, Scale
from byhand.stats.probability import t_critical
from byhand.stats.regression import fit_line
from byhand.tables.columns import kind_of
from byhand.tables.reading import find_column
from byhand.units import PERCENTAGE_POINTS, printable


@dataclass(frozen=True)
class Variable:
    """x or y, as the report shows it. Two groups named in words are 0 and 1.

    Dates are days since 1970, but those within two days are hours or less since the first.
    """

    column: str
    words: str  # the column's name without its unit
    unit: str | None
    values: Floats
    low: float
    high: float
    is_date: bool
    coding: tuple[str, ...]
    per_day: int = 1  # for times, how many of `unit` make a day
    start: float = 0  # for dates, the day that is counted as 0

    @cached_property
    def sd(self) -> float:
        centred = centre_values(self.values, max(-self.low, self.high))
        return centred.scale * math.sqrt(centred.sum_of_squares / (len(self.values) - 1))

    @cached_property
    def has_two_values(self) -> bool:
        lows, highs = (self.values == self.low).sum(), (self.values == self.high).sum()
        # One stray number beside a constant is not a group.
        return bool(self.coding or (lows + highs == len(self.values) and min(lows, highs) > 1))

    @property
    def can_log(self) -> bool:
        return self.low > 0 and not (self.is_date or self.has_two_values)

    @property
    def is_yes_or_no(self) -> bool:
        """Two words or two codes, rather than two measurements such as 95 and 100."""
        return self.has_two_values and self.high - self.low == 1 and not self.is_date

    @property
    def name(self) -> str:
        return wording.quoted(self.words)

    @property
    def subject(self) -> str:
        return wording.subject(self.words)

    @property
    def in_brackets(self) -> str:
        if self.unit == PERCENTAGE_POINTS:
            return "" if units.PERCENT.search(self.words) else " (%)"
        return "" if self.is_date or self.unit in (None, self.words) else f" ({self.unit})"

    @property
    def label(self) -> str:
        if self.is_date and self.per_day > 1:
            return f"{self.words} ({self.unit} since {self.show(0)})"
        return self.words + self.in_brackets

    @property
    def extent(self) -> str:
        low, high = self.show(self.low, 4), self.show(self.high, 4)
        if self.unit == PERCENTAGE_POINTS:
            return f"from {low}% to {high}%"
        has_unit = self.in_brackets and not self.coding
        return f"from {low} to {high}" + (f" {self.unit}" if has_unit else "")

    def show(self, value: float, digits: int = 10) -> str:
        """A value as the user wrote it."""
        if self.coding and value in (0, 1):
            return self.coding[int(value)]
        if self.is_date:
            time = pd.Timestamp(round((self.start + value / self.per_day) * 86_400), unit="s")
            is_brief = self.high - self.low < 3 * self.per_day
            return f"{time:%Y-%m-%d %H:%M:%S}" if is_brief else f"{time:%Y-%m-%d}"
        # A mean of 1999.5 needs more digits than one of 19.5 to tell it from the other values.
        offset = int(math.log10(max(abs(value) / (self.high - self.low), 1)))
        digits = min(digits + offset, 15)
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 and digits < 6 else f"{value:.{digits}g}"


@dataclass(frozen=True)
class Sample:
    x: Variable
    y: Variable
    fit: stats.Fit  # in the units that x and y are shown in
    given_fit: stats.Fit  # as `regress` gives it, with any times in days
    table: pd.DataFrame | None
    pairs: inputs.Pairs

    @cached_property
    def labels(self) -> pd.Index:
        return self.pairs.kept_labels()

    def rows(self, positions: Any) -> str:
        """Pairs as the user would look for them: "rows 3 (Alaska) and 10 (Florida)"."""
        shown = [printable(label) for label in self.labels[positions[:ROWS_LISTED]]]
        if self._row_names is not None:
            for at, name in enumerate(self._row_names.iloc[positions[:ROWS_LISTED]]):
                shown[at] += f" ({printable(name)[:40]})" if isinstance(name, str) else ""
        return listed_rows(shown, len(positions))

    def fit_to(self, rows: Any) -> stats.Fit | None:
        """The line through some of the rows, or None if they have none."""
        try:
            return stats.regress(x=self.x.values[rows], y=self.y.values[rows])
        except DataError:
            return None

    @cached_property
    def influence(self) -> pd.DataFrame:
        return self.fit.influence()

    @cached_property
    def pearson(self) -> stats.Correlation:
        x, y = self.x, self.y
        # Fisher's interval is wrong for two groups, and these two allow for that.
        if x.has_two_values and y.has_two_values:
            return stats.phi(x=x.values, y=y.values)
        if x.has_two_values or y.has_two_values:
            groups, measured = (x, y) if x.has_two_values else (y, x)
            return stats.point_biserial(x=groups.values, y=measured.values)
        return stats.pearson(x=x.values, y=y.values)

    @cached_property
    def spearman(self) -> stats.Correlation:
        return stats.spearman(x=self.x.values, y=self.y.values)

    @cached_property
    def robust_ci(self) -> tuple[float, float] | None:
        """The slope's 95% interval from the HC3 standard error, which allows an uneven spread."""
        fit, leverage = self.fit, self.influence["leverage"].to_numpy()
        if leverage.max() > 1 - 1e-9 or fit.s == 0:
            return None
        deleted = fit.residuals.to_numpy() / fit.s / (1 - leverage)
        se = fit.se_slope * math.sqrt(np.maximum(leverage - 1 / fit.n, 0) @ deleted**2)
        margin = t_critical(0.95, fit.df) * se
        return fit.slope - margin, fit.slope + margin

    @property
    def notes(self) -> list[str]:
        """What was left out or taken for granted in reading the file."""
        about = {} if self.table is None else self.table.attrs
        assumed = about.get("assumed", {})
        return about.get("notes", []) + [
            f"In {each.name}, {assumed[each.column]}"
            for each in (self.x, self.y)
            if each.column in assumed
        ]

    @cached_property
    def _row_names(self) -> pd.Series | None:
        """The first column of text, if it names the rows. Later ones tend to hold comments."""
        for _, column in () if self.table is None else self.table.items():
            head = column.head(1000)
            if pd.api.types.infer_dtype(head) == "string":
                if not head.is_unique or head.str.contains("@").any():
                    return None
                return column if self.pairs.complete is None else column[self.pairs.complete]
        return None


def take(
    x: Any, y: Any, data: pd.DataFrame | None, x_unit: str | None, y_unit: str | None
) -> Sample:
    """Look the two columns up, check them, and fit the line."""
    given = [x, y]
    scales: list[Scale] = ["numbers", "numbers"]
    if isinstance(data, pd.DataFrame):
        named = [at for at in (0, 1) if isinstance(given[at], str | int | tuple)]
        for at in named:
            given[at] = find_column(data, given[at])
            scales[at] = "two groups" if _holds_words(data[given[at]]) else "numbers"
        if len(named) == 2 and given[0] == given[1]:
            raise DataError(f"x and y are both {given[0]!r}. Name two different columns.")
    both = inputs.pairs(given[0], given[1], data, *scales)
    shown_x, shown_y = _as_shown(both.x, x_unit), _as_shown(both.y, y_unit)
    fit = given_fit = fit_line(both)
    if both.x.is_time or both.y.is_time:
        fit = stats.regress(x=shown_x.values, y=shown_y.values)
    return Sample(shown_x, shown_y, fit, given_fit, data, both)


def _holds_words(column: pd.Series) -> bool:
    """Whether a column names groups. One with numbers or dates among its text does not."""
    if column.ndim > 1 or column.dtype.kind != "O":
        return False
    cells = column.dropna().unique()[:1000]
    words = {printable(cell).casefold() for cell in cells}
    if len(words) < 2 or any(kind_of(cell) in ("number", "date") for cell in cells):
        return False
    if len(words) > 2 and all(re.search(r"\d", word) for word in words):
        raise DataError(
            f"Column {column.name!r}, row {column.first_valid_index()}: {cells[0]!r} is neither a "
            "number nor a full date. Write numbers without their units, times as a number of hours "
            "or minutes, and dates as 2024-01-31."
        )
    return True


def _as_shown(given: inputs.Variable, unit: str | None) -> Variable:
    words, unit = units.describe(given.table, given.name, unit)
    values, per_day, start = given.values + float(given.origin), 1, 0.0
    if given.is_time:
        unit = units.time_unit(given.high - given.low)
        per_day = units.PER_DAY[unit]
        if per_day > 1:
            first = given.low if given.is_date else 0
            values, start = ((given.values - first) * per_day).round(9), given.origin + first
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise DataError(
            f"Column {given.name!r} varies too little for its size to be plotted. "
            "Subtract its smallest value first."
        )
    column, coding = printable(given.name), tuple(map(printable, given.groups))
    return Variable(column, words, unit, values, low, high, given.is_date, coding, per_day, start)

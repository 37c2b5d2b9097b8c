"""The data and settings that a question is asked about."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from byhand.stats.centring import ranks
from byhand.stats.columns import Floats
from byhand.stats.inputs import Pairs, pairs
from byhand.stats.regression import Fit, fit_line


@dataclass(frozen=True, eq=False)
class Case:
    """Complete pairs, and what the question fixes: a level, a new x, or one row's position."""

    x: Floats
    y: Floats
    level: float = 0.95
    at: float = float("nan")
    row: int = 0
    plain: "Case | None" = None  # the same pairs with no settings, whose fit this one shares

    @classmethod
    def of(cls, x: Any, y: Any, data: pd.DataFrame | None = None, **settings: Any) -> "Case":
        """Make a case from two columns. Questions about the same data share one, and its fit."""
        both = pairs(x, y, data)
        columns = (side.values + side.origin for side in (both.x, both.y))
        return shared_case(*(column.tobytes() for column in columns), **settings)

    @property
    def n(self) -> int:
        return len(self.x)

    @cached_property
    def checked(self) -> Pairs:
        return self.plain.checked if self.plain else pairs(self.x, self.y)

    @cached_property
    def fit(self) -> Fit:
        return self.plain.fit if self.plain else fit_line(self.checked)

    @cached_property
    def swapped(self) -> "Case":
        return Case(self.y, self.x, self.level, self.at, self.row)

    @cached_property
    def sx(self) -> float:
        return _sd(self.x)

    @cached_property
    def sy(self) -> float:
        return _sd(self.y)

    @cached_property
    def predicted(self) -> dict[str, float]:
        columns = self.fit._predictions(np.array([self.at]), self.level)
        return {name: values.item() for name, values in columns.items()}


def _sd(values: Floats) -> float:
    deviations = values - np.add.reduce(values) / len(values)
    return math.sqrt(np.add.reduce(deviations * deviations) / (len(values) - 1))


def shared_ranks(values: Floats) -> Floats:
    """Rank a column, as a solution and its mistakes may do many times."""
    return _ranks(values.astype(float, copy=False).tobytes()).copy()


@lru_cache(maxsize=8)
def _ranks(floats: bytes) -> Floats:
    return ranks(np.frombuffer(floats))


@lru_cache(maxsize=8)
def shared_case(x: bytes, y: bytes, **settings: Any) -> Case:
    plain = shared_case(x, y) if settings else None
    return Case(np.frombuffer(x), np.frombuffer(y), plain=plain, **settings)

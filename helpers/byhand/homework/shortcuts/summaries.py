"""Shortcuts for a table's totals, variances, correlations and counts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from byhand.homework.shortcuts.columns import (
    EITHER,
    NUMBERS,
    NotPlainError,
    Shortcut,
    known,
    series_of,
    values_of,
)
from byhand.homework.shortcuts.tables import manager_of, whole_numbers


def shortcuts() -> Iterator[Shortcut]:
    yield pd.DataFrame, "sum", partial(_across_rows, np.sum)
    yield pd.DataFrame, "mean", partial(_across_rows, np.mean)
    yield pd.DataFrame, "var", _variances
    yield pd.DataFrame, "corr", _correlations
    yield pd, "crosstab", _crosstab


def _across_rows(total: Callable, self: Any, *, axis: int) -> pd.Series:
    if axis != 1:
        raise NotPlainError
    return series_of(total(whole_numbers(self), axis=1), self.index, None)


def _variances(self: Any) -> pd.Series:
    columns = whole_numbers(self).T
    if len(self) < 2 or not all(block.values.flags.c_contiguous for block in self._mgr.blocks):
        raise NotPlainError  # pandas would add the squares in another order
    squares = (columns.mean(axis=1, keepdims=True) - columns) ** 2
    return series_of(squares.sum(axis=1) / (len(self) - 1), self.columns.view(), None)


def _correlations(self: Any) -> pd.DataFrame:
    blocks = manager_of(self).blocks
    if any(block.dtype not in NUMBERS for block in blocks):
        raise NotPlainError
    matrix = pd._libs.algos.nancorr(self._mgr.as_array(float), minp=1)
    return pd.DataFrame(matrix, self.columns.view(), self.columns.view(), copy=False)


def _crosstab(down: Any, across: Any) -> pd.DataFrame:
    sides = down, across
    names = {side.name for side in sides} - {None}
    if len(names) != 2 or not down.index.equals(across.index) or not down.index.is_unique:
        raise NotPlainError
    found = [np.unique(values_of(side, EITHER), return_inverse=True) for side in sides]
    (rows, row_of), (columns, column_of) = found
    known(float(rows[-1]) + float(columns[-1]))  # a missing value is sorted last
    counts = np.zeros((len(rows), len(columns)), dtype=np.int64)
    np.add.at(counts, (row_of, column_of), 1)
    return pd.DataFrame(counts, pd.Index(rows, name=down.name), pd.Index(columns, name=across.name))

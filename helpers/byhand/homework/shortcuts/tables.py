"""Shortcuts for the columns and rows of a DataFrame."""

import ast
import operator
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from byhand.homework.shortcuts.columns import (
    EITHER,
    TEXT,
    NotPlainError,
    Shortcut,
    labels,
    rows_chosen,
    rows_without,
    series_of,
    values_beside,
)

WHOLE = frozenset([np.dtype(np.int64)])
COMPARISONS = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{"<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
ONE_COMPARISON = re.compile(r"""(\w+) *([<>]=?|[=!]=) *(@\w+|-?[\d.]+|'\w*'|"\w*")""")


def shortcuts() -> Iterator[Shortcut]:
    yield pd.DataFrame, "__getitem__", _select
    yield pd.DataFrame, "__setitem__", _add_column
    yield pd.DataFrame, "__array__", _as_array
    yield pd.DataFrame, "assign", _assign
    yield pd.DataFrame, "head", _head
    yield pd.DataFrame, "query", query
    yield pd.DataFrame, "drop", lambda self, row: rows_of(self, *rows_without(row, self.index))


def rows_of(table: Any, rows: np.ndarray, index: pd.Index) -> pd.DataFrame:
    """Copy the rows at some positions, and give them new labels."""
    blocks = (
        block.make_block_same_class(block.values.take(rows, axis=block.values.ndim - 1))
        for block in manager_of(table).blocks
    )
    return _table_of(table, blocks, index)


def text_as_objects(table: Any) -> pd.DataFrame:
    """Copy a table, with its text as Python objects."""
    blocks = (
        block.astype(np.dtype(object))
        if isinstance(block.dtype, pd.StringDtype)
        else block.copy(deep=True)
        for block in manager_of(table).blocks
    )
    return _table_of(table, blocks, table.index)


def query(self: Any, condition: str) -> pd.DataFrame:
    """Keep the rows in which one column compares with one value."""
    if not (found := ONE_COMPARISON.fullmatch(condition)):
        raise NotPlainError
    column, comparison, text = found.groups()
    if text.startswith("@"):
        caller = sys._getframe(2)
        value = (caller.f_locals if text[1:] in caller.f_locals else caller.f_globals)[text[1:]]
    else:
        value = ast.literal_eval(text)
    if not isinstance(value, str | int | float | np.number) or value != value:
        raise NotPlainError
    return _select(self, COMPARISONS[comparison](self[column], value))


def manager_of(table: Any) -> Any:
    if type(table) is not pd.DataFrame or table._attrs:
        raise NotPlainError
    return table._mgr


def _table_of(like: Any, blocks: Iterable[Any], index: pd.Index) -> pd.DataFrame:
    axes = [like._mgr.axes[0].view(), index]
    manager = type(like._mgr)(tuple(blocks), axes, verify_integrity=False)
    return pd.DataFrame._from_mgr(manager, axes)


def _add_column(self: Any, name: str, column: Any) -> None:
    columns, index = manager_of(self).axes
    if type(columns) is not pd.Index or columns.dtype != TEXT or columns.name or name in columns:
        raise NotPlainError
    block = _block_of(values_beside(index, column, EITHER), len(columns))
    axes = [labels(*columns.tolist(), name).view(), index]
    self._mgr = type(self._mgr)((*self._mgr.blocks, block), axes, verify_integrity=False)


def _assign(self: Any, /, **replacements: Any) -> pd.DataFrame:
    """Copy a table of whole numbers, with others in some of its columns."""
    values = whole_numbers(self).T.copy()
    for name, column in replacements.items():
        values[_place_of(name, self.columns)] = values_beside(self.index, column, WHOLE)
    return _table_of(self, [_block_of(values, 0)], self.index)


def _block_of(values: np.ndarray, place: int) -> Any:
    values = np.array(values, ndmin=2)
    places = pd._libs.internals.BlockPlacement(slice(place, place + len(values)))
    return pd.core.internals.blocks.new_block_2d(values, places)


def _as_array(self: Any, dtype: Any = None) -> np.ndarray:
    (block,) = manager_of(self).blocks
    if block.dtype != float or dtype not in (None, float):
        raise NotPlainError
    values: np.ndarray = block.values.T
    values.flags.writeable = False
    return values


def _select(self: Any, key: Any) -> pd.Series | pd.DataFrame:
    manager = manager_of(self)
    columns, index = manager.axes
    if type(key) is list:
        return _take_columns(self, key)
    if type(key) is not str:
        return rows_of(self, *rows_chosen(key, index))
    values = manager.iget_values(_place_of(key, columns))
    if type(values) is not np.ndarray or values.dtype not in EITHER:
        raise NotPlainError
    return series_of(values.copy(), index, key)


def _place_of(name: str, columns: pd.Index) -> int:
    if type(columns) is not pd.Index or type(place := columns._engine.get_loc(name)) is not int:
        raise NotPlainError
    return place


def _take_columns(self: Any, names: list[str]) -> pd.DataFrame:
    columns, index = self._mgr.axes
    places = [_place_of(name, columns) for name in names]
    if not places or columns.dtype != TEXT or columns.name:
        raise NotPlainError
    axes = [labels(*names).view(), index]
    blocks = self._mgr._slice_take_blocks_ax0(np.array(places))
    return pd.DataFrame._from_mgr(type(self._mgr)(tuple(blocks), axes, False), axes)


def whole_numbers(table: Any) -> np.ndarray:
    """Stack a table's columns, if they are counts or ratings, whose sums have no rounding."""
    if any(block.dtype not in WHOLE for block in manager_of(table).blocks) or table.empty:
        raise NotPlainError
    values: np.ndarray = table._mgr.as_array(np.int64)
    if max(values.max(), -int(values.min())) > 2**31:
        raise NotPlainError
    return values


def _head(self: Any) -> pd.DataFrame:
    index = self.index[:5]
    return rows_of(self, np.arange(len(index)), index)

"""Shortcuts for a Series of plain numbers, or of True and False."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from byhand.questions.case import shared_ranks
from byhand.stats.columns import LARGEST_EXACT_INTEGER

Shortcut = tuple[Any, str, Callable]  # what it belongs to, its name there, and the quicker form

NUMBERS = frozenset(map(np.dtype, (np.float64, np.int64)))
TRUTHS = frozenset([np.dtype(bool)])
EITHER = NUMBERS | TRUTHS
TEXT = pd.StringDtype(na_value=np.nan)
MOST_TO_PAIR = 250  # rows, beyond which it is quicker to sort than to compare every pair
ELEMENTWISE = {np.log, np.log10, np.log2, np.exp, np.sqrt, np.absolute}
OPERATORS: dict[Any, str] = {
    np.add: "add",
    np.subtract: "sub",
    np.multiply: "mul",
    np.divide: "truediv",
}


class NotPlainError(Exception):
    """A shortcut does not apply."""


def shortcuts() -> Iterator[Shortcut]:
    methods: dict[str, Callable] = {
        "sum": lambda self: known(np.add.reduce(values_of(self, EITHER))),
        "mean": _mean,
        "var": _variance,
        "std": lambda self, **options: np.sqrt(_variance(self, **options)),
        "min": lambda self: known(np.minimum.reduce(values_of(self))),
        "max": lambda self: known(np.maximum.reduce(values_of(self))),
        "rank": _rank,
        "drop": _drop,
        "copy": lambda self: series_of(values_of(self).copy(), self.index.view(), self._name),
        "astype": _as_numbers,
        "argmax": lambda self: np.int64(_place_of_largest(self)),
        "idxmax": lambda self: self.index[_place_of_largest(self)],
        "abs": partial(_map, np.absolute, NUMBERS),
        "__invert__": partial(_map, np.invert, TRUTHS),
        "__floordiv__": _floor_divide,
        "__neg__": partial(_map, np.negative, NUMBERS),
        "__getitem__": _select,
        "__array_ufunc__": _ufunc,
    }
    for name, method in (("cov", _covariance), ("corr", _correlation)):
        if _rounds_as_pandas_does(name, method):
            methods[name] = method
    for name in ("add", "sub", "mul", "truediv", "pow"):
        methods[f"__{name}__"] = partial(_combine, getattr(operator, name), NUMBERS)
        methods[f"__r{name}__"] = partial(_combine, _reflected(getattr(operator, name)), NUMBERS)
    for name in ("eq", "ne"):
        methods[f"__{name}__"] = partial(_match, getattr(operator, name))
    for name in ("lt", "le", "gt", "ge"):
        methods[f"__{name}__"] = partial(_combine, getattr(operator, name), EITHER)
    for name in ("and", "or"):
        methods[f"__{name}__"] = partial(_combine, getattr(operator, f"{name}_"), TRUTHS)
    return ((pd.Series, name, method) for name, method in methods.items())


def values_of(series: Any, types: frozenset = NUMBERS) -> np.ndarray:
    if type(series) is not pd.Series or series._attrs:
        raise NotPlainError
    values = series._mgr.blocks[0].values
    if type(values) is not np.ndarray or values.dtype not in types:
        raise NotPlainError
    return values


def floats_of(series: Any, other: Any) -> tuple[np.ndarray, np.ndarray]:
    x, y = values_of(series), values_beside(series._mgr.axes[0], other)
    return x.astype(float, copy=False), y.astype(float, copy=False)


def series_of(values: np.ndarray, index: pd.Index, name: Any) -> pd.Series:
    """Make a Series with none of the constructor's checks. Nothing else may hold `values`."""
    manager, block, place = _parts_of_a_series(len(values))
    series = object.__new__(pd.Series)
    vars(series).update(
        _mgr=manager(block(values, place, 1), index),
        _attrs={},
        _flags=pd.Flags(series, allows_duplicate_labels=True),
        _name=name,
    )
    return series


def rows_chosen(mask: Any, index: pd.Index) -> tuple[np.ndarray, pd.Index]:
    """Find the positions at which a Series is True, and their labels."""
    rows = values_beside(index, mask, TRUTHS).nonzero()[0]
    if index.dtype not in NUMBERS:
        raise NotPlainError
    return rows, pd.Index._simple_new(index._values[rows], index.name)


def rows_without(label: Any, index: pd.Index) -> tuple[np.ndarray, pd.Index]:
    """Find the positions and the labels of all rows but one."""
    if type(index) not in (pd.Index, pd.RangeIndex) or not isinstance(label, str | int):
        raise NotPlainError
    rows = (np.arange(len(index)) != operator.index(index.get_loc(label))).nonzero()[0]
    return rows, pd.Index._simple_new(index._values.take(rows), index.name)


@lru_cache(maxsize=256)
def labels(*names: str) -> pd.Index:
    """Make an index of names once. Use a view of it, since an index can be renamed."""
    if any(type(name) is not str for name in names):
        raise NotPlainError
    return pd.Index(names)


@cache
def _parts_of_a_series(size: int) -> tuple[type, type, Any]:
    manager = pd.Series(np.zeros(size))._mgr
    return type(manager), type(manager.blocks[0]), manager.blocks[0].mgr_locs


def values_beside(index: pd.Index, other: Any, types: frozenset = NUMBERS) -> np.ndarray:
    """The values of a Series that needs no aligning with an index."""
    values, own = values_of(other, types), other._mgr.axes[0]
    if own is not index and not index.equals(own):
        raise NotPlainError
    return values


def known(result: Any) -> Any:
    """Leave missing values, which pandas skips, to pandas."""
    if not math.isfinite(result):
        raise NotPlainError
    return result


def _reflected(function: Callable) -> Callable:
    return lambda left, right: function(right, left)


def _map(function: Callable, types: frozenset, self: Any) -> pd.Series:
    return series_of(function(values_of(self, types)), self._mgr.axes[0], self._name)


def _combine(function: Callable, types: frozenset, self: Any, other: Any) -> pd.Series:
    values, index, name = values_of(self, types), self._mgr.axes[0], self._name
    if type(other) is pd.Series:
        name = name if name == other._name else None
        other = values_beside(index, other, types)
    elif type(other) is np.ndarray and other.shape == values.shape and other.dtype in types:
        pass
    elif types is TRUTHS or type(other) not in (int, float, np.float64, np.int64):
        raise NotPlainError
    elif isinstance(other, np.generic):
        other = other.item()
    return series_of(function(values, other), index, name)


def _floor_divide(self: Any, divisor: int) -> pd.Series:
    if type(divisor) is not int or divisor == 0:  # pandas has its own rule for 0
        raise NotPlainError
    return _combine(operator.floordiv, NUMBERS, self, divisor)


def _match(function: Callable, self: Any, other: Any) -> pd.Series:
    if type(other) is not str:
        return _combine(function, EITHER, self, other)
    if type(self) is not pd.Series or self._attrs or self.dtype != TEXT:
        raise NotPlainError
    return series_of(function(np.asarray(self._values), other), self._mgr.axes[0], self._name)


def _ufunc(self: Any, ufunc: np.ufunc, method: str, *inputs: Any) -> pd.Series:
    if method != "__call__":
        raise NotPlainError
    if ufunc in ELEMENTWISE:
        return _map(ufunc, NUMBERS, self)
    function, (left, right) = getattr(operator, OPERATORS[ufunc]), inputs
    if left is self:
        return _combine(function, NUMBERS, self, right)
    return _combine(_reflected(function), NUMBERS, self, left)


def _select(self: Any, key: Any) -> Any:
    index = self._mgr.axes[0]
    if type(key) is int and type(index) is pd.RangeIndex:
        return values_of(self)[index.get_loc(key)]
    rows, index = rows_chosen(key, index)
    return series_of(values_of(self, EITHER)[rows], index, self._name)


def _mean(self: Any) -> Any:
    values = values_of(self, EITHER)
    return known(np.add.reduce(values, dtype=float) / len(values))


def _variance(self: Any, *, ddof: int = 1, **from_numpy: None) -> Any:
    if any(value is not None for value in from_numpy.values()):
        raise NotPlainError
    values = values_of(self)
    return known(np.add.reduce((_mean(self) - values) ** 2) / max(len(values) - ddof, 0))


def _deviations(values: np.ndarray) -> np.ndarray:
    return values - np.add.reduce(values) / len(values)


def _covariance(self: Any, other: Any) -> Any:
    both = np.array(list(map(_deviations, floats_of(self, other))))
    return known(np.dot(both, both.T)[0, 1] * (1 / max(both.shape[1] - 1, 0)))


def _correlation(self: Any, other: Any, method: str = "pearson") -> Any:
    if method != "pearson":
        x, y = floats_of(self, other)
        known(x.dot(y))
        return known(BY_RANKS[method](shared_ranks(x), shared_ranks(y)))
    (x, x_sd), (y, y_sd) = (_scaled(side.tobytes()) for side in floats_of(self, other))
    r = known(x.dot(y) / (len(x) - 1) / x_sd / y_sd)
    return r if abs(r) < 1 else np.sign(r)


def _tau(x: np.ndarray, y: np.ndarray) -> Any:
    if len(x) > MOST_TO_PAIR:
        raise NotPlainError
    up_x, up_y = (np.sign(side[:, None] - side).ravel() for side in (x, y))
    return np.clip(up_x @ up_y / 2 / np.sqrt(up_x @ up_x / 2) / np.sqrt(up_y @ up_y / 2), -1, 1)


# These spare the import of scipy.stats.
BY_RANKS: dict[str, Callable] = {
    "spearman": lambda x, y: np.corrcoef(np.column_stack((x, y)), rowvar=False)[1, 0],
    "kendall": _tau,
}


@lru_cache(maxsize=16)  # a column is often correlated with several others
def _scaled(floats: bytes) -> tuple[np.ndarray, float]:
    """Scale a column's deviations so that the largest is 1, and find their SD."""
    deviations = _deviations(np.frombuffer(floats))
    deviations /= abs(deviations.item(abs(deviations).argmax()))
    return deviations, math.sqrt(deviations.dot(deviations) / (len(deviations) - 1))


@cache
def _rounds_as_pandas_does(name: str, shortcut: Callable) -> bool:
    """Versions of pandas differ in the order of their arithmetic."""
    pairs = [list(map(pd.Series, two)) for two in np.random.default_rng(0).random((12, 2, 30))]
    try:
        return all(getattr(x, name)(y) == shortcut(x, y) for x, y in pairs)
    except Exception:
        return False


def _as_numbers(self: Any, kind: type) -> pd.Series:
    if kind is not int and kind is not float:
        raise NotPlainError
    return _map(lambda values: values.astype(kind), TRUTHS, self)


def _drop(self: Any, label: Any) -> pd.Series:
    rows, index = rows_without(label, self._mgr.axes[0])
    return series_of(values_of(self)[rows], index, self._name)


def _place_of_largest(self: Any) -> Any:
    values = values_of(self)
    known(values[place := values.argmax()])
    return place


def _rank(self: Any) -> pd.Series:
    values = values_of(self)
    # This declines if a value is missing, or is too large for a float to hold exactly.
    if not abs(values.item(abs(values).argmax())) < LARGEST_EXACT_INTEGER:
        raise NotPlainError
    return _map(shared_ranks, NUMBERS, self)

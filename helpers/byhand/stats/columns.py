"""Turn one column, of whatever type, into floats with NaN for what is missing."""

import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from byhand.errors import DataError

Floats = NDArray[np.float64]
Column: TypeAlias = pd.Series | NDArray[Any]
Scale = Literal["numbers", "ordered", "two groups"]

LARGEST_EXACT_INTEGER = 2**53
DAY = pd.Timedelta(days=1)


class Numbers(NamedTuple):
    values: Floats
    origin: int = 0  # taken off dates and huge integers, which floats could not tell apart
    unit: str | None = None
    is_date: bool = False
    groups: tuple[Any, ...] = ()  # what 0 and 1 stand for


def as_column(given: Any, label: str) -> Column:
    """A Series or a plain array of one dimension."""
    if isinstance(given, pd.Series) or (type(given) is np.ndarray and given.ndim == 1):
        return given
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        return given.iloc[:, 0]
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.shape[1] == 1:
        return as_column(given.ravel(), label)
    if isinstance(given, set | frozenset | dict) or not pd.api.types.is_list_like(given):
        raise DataError(
            f"{label} is of type {type(given).__name__}, not a column of values. "
            "Give a list, an array, a Series, or a column's name together with data=."
        )
    if getattr(given, "ndim", 1) != 1:
        raise DataError(f"{label} has shape {given.shape}. Give a single column.")
    has_none = isinstance(given, list | tuple) and any(value is None for value in given)
    series = pd.Series(given, dtype=object if has_none else None)  # None would make integers floats
    # Only a Series that the user made has row labels worth comparing with another's.
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else _Unlabelled(series)


class _Unlabelled(pd.Series):
    """A pandas array that came with no index of its own."""


def has_row_labels(column: Column) -> bool:
    return isinstance(column, pd.Series) and not isinstance(column, _Unlabelled)


def as_numbers(column: Column, label: str, scale: Scale = "numbers") -> Numbers:
    dtype = column.dtype
    if scale == "two groups":
        return _group_codes(pd.Series(column), label)
    if isinstance(dtype, np.dtype) and dtype.kind in "fb":
        return Numbers(_raw(column).astype(np.float64, copy=False))
    if isinstance(dtype, np.dtype) and dtype.kind in "iu":
        return _from_integers(_raw(column))
    series = pd.Series(column)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categories(series, label, scale)
    if dtype.kind == "M":
        elapsed = series - pd.Timestamp("1970-01-01", tz="UTC" if series.dt.tz else None).as_unit(
            "s"
        )
        first_day = elapsed.min().days if elapsed.notna().any() else 0
        days = (elapsed - np.timedelta64(first_day, "D")) / DAY
        return Numbers(days.to_numpy(np.float64), first_day, "days", is_date=True)
    if dtype.kind == "m":
        return Numbers((series / DAY).to_numpy(np.float64), unit="days")
    if dtype.kind == "c":
        raise DataError(f"{label} holds complex numbers. Give real ones.")
    if dtype.kind in "iu":
        present = series.dropna()
        numbers = _from_integers(present.to_numpy())
        values = np.full(len(series), np.nan)
        values[series.notna().to_numpy()] = numbers.values
        return numbers._replace(values=values)
    if dtype.kind in "fb":
        return Numbers(series.to_numpy(np.float64, na_value=np.nan))
    return _from_objects(series, label)


def row_name(column: Column, position: int) -> str:
    return f"row {column.index[position] if isinstance(column, pd.Series) else position}"


def _raw(column: Column) -> NDArray[Any]:
    return column.values if isinstance(column, pd.Series) else column


def _from_integers(integers: NDArray[Any]) -> Numbers:
    if len(integers) == 0 or max(-int(integers.min()), int(integers.max())) < LARGEST_EXACT_INTEGER:
        return Numbers(integers.astype(np.float64))
    # Unsigned subtraction gives the exact distance even across the whole range of int64.
    lowest = integers.min(keepdims=True)
    distances = integers.astype(np.uint64) - lowest.astype(np.uint64)
    return Numbers(distances.astype(np.float64), origin=int(lowest[0]))


def _from_categories(series: pd.Series, label: str, scale: Scale) -> Numbers:
    if series.cat.ordered and scale == "ordered":
        return Numbers(series.cat.codes.where(series.notna()).to_numpy(np.float64))
    try:
        return _from_objects(series.astype(object), label)
    except DataError as error:
        if not series.cat.ordered:
            raise
        raise DataError(
            f"{label} holds ordered categories, which have no distances between them. "
            "Use spearman or kendall, which need only the order."
        ) from error


def _from_objects(series: pd.Series, label: str) -> Numbers:
    if pd.api.types.infer_dtype(series) in ("date", "datetime"):
        return as_numbers(pd.to_datetime(series, utc=True), label)
    cells = pd.Series([_tidy(cell) for cell in series], dtype=object)
    numbers = pd.to_numeric(cells, errors="coerce", dtype_backend="numpy_nullable")
    unread = (numbers.isna() & cells.notna()).to_numpy()
    if unread.any():
        position = int(unread.argmax())
        raise DataError(
            f"{label} has {series.iloc[position]!r} in {row_name(series, position)}, which is not "
            "a number. Correct it, or make it missing; bh.read_table does that for the usual marks "
            "and reads decimal commas. For two groups, make an indicator, such as "
            'data["sex"] == "male", or use point_biserial.'
        )
    if numbers.dtype == object:  # Python integers beyond 64 bits
        numbers = numbers.astype(np.float64)
    return as_numbers(numbers, label)


def _tidy(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell.strip().replace("\N{MINUS SIGN}", "-") or None
    if isinstance(cell, bool | np.bool_):
        return int(cell)
    if isinstance(cell, datetime.date | list | tuple | np.ndarray | dict) and cell is not pd.NaT:
        return repr(cell)  # to_numeric would raise on these, or misread them
    return cell


def _group_codes(series: pd.Series, label: str) -> Numbers:
    if not isinstance(series.dtype, pd.CategoricalDtype):
        try:
            # Groups written as numbers sort as numbers: "9" comes before "10".
            values = as_numbers(series, label).values
            series = series if series.dtype.kind in "bMiu" else pd.Series(values)
        except DataError:
            series = series.map(lambda cell: str(cell).strip() or None, na_action="ignore")
    groups = series.astype("category").cat.remove_unused_categories().cat
    names = groups.categories.tolist()
    if len(names) > 2:
        listed = ", ".join(map(repr, names[:5])) + (", ..." if len(names) > 5 else "")
        raise DataError(
            f"{label} has {len(names):,} groups ({listed}), and this needs exactly two. "
            "Keep the rows of two groups, or correct any misspelt label."
        )
    if any(isinstance(name, float) and np.isinf(name) for name in names):
        return Numbers(series.to_numpy(np.float64))  # refused with its row, as any infinity is
    codes = groups.codes.where(groups.codes >= 0)
    return Numbers(codes.to_numpy(np.float64), groups=tuple(names))

"""A shortcut for model formulas that only add up columns, as "y ~ x + z" does."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from byhand.homework.shortcuts.columns import NUMBERS, NotPlainError, Shortcut, labels, series_of
from byhand.homework.shortcuts.tables import text_as_objects

ADDS_COLUMNS = re.compile(r" *\w+ *~ *\w+( *\+ *\w+)* *")


def shortcuts() -> Iterator[Shortcut]:
    if highlevel := sys.modules.get("patsy.highlevel"):
        name = "_do_highlevel_design"
        yield highlevel, name, partial(_matrices, getattr(highlevel, name, None), {})
    if manager := sys.modules.get("statsmodels.formula._manager"):
        yield manager, "_maybe_convert_data", text_as_objects
    if data := sys.modules.get("statsmodels.base.data"):
        yield data.PandasData, "attach_columns", _by_coefficient


def _matrices(
    usual: Callable | None, designs: dict[str, list], formula: Any, data: Any, *settings: Any
) -> tuple[Any, pd.DataFrame]:
    """Let patsy read a formula once, and fill in its designs from then on."""
    if not usual or settings[-1] != "dataframe":
        raise NotPlainError
    if any(formula is right for _, right in designs.values()):  # a prediction
        predictors = _filled(formula, data)
        return np.zeros((len(predictors), 0)), predictors
    if not ADDS_COLUMNS.fullmatch(formula):
        raise NotPlainError
    if formula not in designs:
        for name in re.findall(r"\w+", formula):
            _column(data, name)
        designs[formula] = [side.design_info for side in usual(formula, data, *settings)]
    left, right = designs[formula]
    return _filled(left, data), _filled(right, data)


def _filled(design: Any, data: Any) -> pd.DataFrame:
    names = design.column_names
    columns = [_column(data, name) for name in names if name != "Intercept"]
    ones = [np.ones(len(columns[0]))] * (len(names) - len(columns))
    index = data.index if isinstance(data, pd.DataFrame) else None
    matrix = pd.DataFrame(np.column_stack(ones + columns), index, labels(*names).view())
    object.__setattr__(matrix, "design_info", design)
    return matrix


def _by_coefficient(data: Any, values: np.ndarray) -> pd.Series:
    if values.dtype != float or values.shape != (len(data.param_names),):
        raise NotPlainError
    return series_of(values.copy(), labels(*data.param_names).view(), None)


def _column(data: Any, name: str) -> np.ndarray:
    given = data[name]
    values = np.asarray(given)
    is_plain = type(given) is list or (type(data) is pd.DataFrame and given.dtype in NUMBERS)
    if not is_plain or values.dtype not in NUMBERS or values.ndim != 1 or np.isnan(values).any():
        raise NotPlainError
    return values.astype(float)

"""Read an answer that is given in any ordinary Python form."""

import math
import numbers
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

Values = tuple[float, ...]  # one number, or the two ends of an interval
NARROW = (np.float16, np.float32)


class UnreadableError(Exception):
    """The answer is not of the kind asked for. The message says what it is instead."""


def items_of(answer: Any) -> list[Any]:
    """List the plain values inside a scalar, list, tuple, array, Series or DataFrame."""
    if isinstance(answer, (float, str)):
        return [answer]
    if isinstance(answer, list | tuple):
        return [item for part in answer for item in items_of(part)]
    if isinstance(answer, (pd.Series, pd.DataFrame, pd.Index, np.ndarray)):
        return np.asarray(answer, dtype=object).ravel().tolist()
    return [answer]


def read_numbers(answer: Any, wanted: int) -> Values:
    """Read one number, or an interval with its ends in order."""
    items = items_of(answer)
    asked = "one number" if wanted == 1 else "an interval, written (low, high)"
    if len(items) != wanted:
        held = "one value" if len(items) == 1 else f"{len(items):,} values"
        raise UnreadableError(f"The question asks for {asked}, and this holds {held}.")
    for item in items:
        if isinstance(item, float) and not math.isnan(item):
            continue
        if item is None:
            raise UnreadableError(
                "This is `None`, which is what `print` gives, and a function with no `return`."
            )
        if callable(item):
            raise UnreadableError(
                "This is a function, not its result. Add brackets to call it, as in `.mean()`."
            )
        if item is pd.NA or (isinstance(item, float | np.floating) and math.isnan(item)):
            raise UnreadableError(
                "This is `nan`, not a number. Either there is a missing value, or a query kept no "
                "rows: check its spelling and capitals."
            )
        if isinstance(item, str) and item.lstrip("pP ").startswith("<"):
            raise UnreadableError(
                "That is how to report a small p-value in words. Here, give the number itself."
            )
        if isinstance(item, bool | np.bool_) or not isinstance(item, numbers.Real | Decimal):
            raise UnreadableError(f"The question asks for {asked}, and this is {_kind_of(item)}.")
    return as_values(items)


def read_value(answer: Any) -> Any:
    """Read a finite number or interval as plain data, or else return None."""
    try:
        size = np.size(answer)
        ends = read_numbers(answer, size) if size in (1, 2) else ()
    except (UnreadableError, OverflowError, TypeError, ValueError):
        return None
    if not ends or not all(map(math.isfinite, ends)):
        return None
    return ends[0] if size == 1 else list(ends)


def read_quoted_numbers(answer: Any) -> list[float] | None:
    """Read numbers that were typed inside quotation marks, or return None."""
    items = items_of(answer)
    if not items or not all(isinstance(item, str) for item in items):
        return None
    words = ",".join(items).strip("()[] ").split(",")
    try:
        return [float(word.strip().removesuffix("%")) for word in words]
    except ValueError:
        return None


def read_choice(answer: Any, options: Sequence[str]) -> str | None:
    """Read a letter or a word, in lower case. "Flipper length" is the option "flipper"."""
    items = items_of(answer)
    if len(items) != 1 or not isinstance(items[0], str):
        return None
    text = " ".join(items[0].strip(" \t\n().").casefold().split())
    words = re.findall(r"\w+", text)
    named = [word for word in words if word in options and len(word) > 1]
    return named[0] if text not in options and named and named == words[:1] else text


def as_values(value: Any) -> Values:
    """Convert a number or an interval to floats, in order."""
    if isinstance(value, float):
        return (float(value),)
    if type(value) in (list, tuple) and 0 < len(value) <= 2:
        low, high = value[0], value[-1]
        if isinstance(low, float) and isinstance(high, float) and low <= high:
            return (float(low), float(high))[: len(value)]
    # Through str, so that a float32 0.94 stays 0.94.
    return tuple(sorted([float(str(v) if isinstance(v, NARROW) else v) for v in items_of(value)]))


def _kind_of(item: Any) -> str:
    if isinstance(item, str):
        return "text"
    for part in ("params", "slope", "r"):
        if hasattr(item, part):
            return f"a whole result. Take the part you need, as with `.{part}`"
    return f"of type `{type(item).__name__}`"

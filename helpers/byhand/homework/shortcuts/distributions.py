"""Shortcuts for one tail area, one critical value or one test."""

import importlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy  # which loads `special` only when it is first used

from byhand.homework.shortcuts.columns import NotPlainError, Shortcut, known, values_of
from byhand.homework.shortcuts.falling_back import with_fallback

# As scipy.stats defines them.
DISTRIBUTIONS: dict[str, dict[str, Callable]] = {
    "t": {
        "sf": lambda x, df: known(scipy.special.stdtr(_degrees(df), -_one(x))),
        "cdf": lambda x, df: known(scipy.special.stdtr(_degrees(df), _one(x))),
        "ppf": lambda q, df: known(scipy.special.stdtrit(_degrees(df), _one(q))),
    },
    "norm": {
        "sf": lambda x: known(scipy.special.ndtr(-_one(x))),
        "cdf": lambda x: known(scipy.special.ndtr(_one(x))),
        "ppf": lambda q: known(scipy.special.ndtri(_one(q))),
    },
    "chi2": {"sf": lambda x, df: known(scipy.special.chdtrc(_degrees(df), _one(x)))},
}


def shortcuts() -> Iterator[Shortcut]:
    if not (stats := sys.modules.get("scipy.stats")):
        return
    for distribution, functions in DISTRIBUTIONS.items():
        yield from ((getattr(stats, distribution), *named) for named in functions.items())
    yield stats, "ttest_ind", partial(_two_samples, getattr(stats.ttest_ind, "__wrapped__", None))
    test = getattr(getattr(stats.contingency, "power_divergence", None), "__wrapped__", None)
    yield stats.contingency, "power_divergence", partial(_counts, test)


class Unimported:
    """Stands in for scipy.stats, or a distribution in it, until more than a shortcut is needed.

    Importing it takes as long as keying several hundred samples.
    """

    def __init__(self, distribution: str = "") -> None:
        self._distribution = distribution
        if not distribution:
            vars(self).update({name: Unimported(name) for name in DISTRIBUTIONS})
        for name, shortcut in DISTRIBUTIONS.get(distribution, {}).items():
            setattr(self, name, with_fallback(shortcut, partial(self._call, name)))

    def __getattr__(self, name: str) -> Any:
        stats = importlib.import_module("scipy.stats")
        return getattr(getattr(stats, self._distribution, stats), name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._call("__call__", *arguments, **options)

    def _call(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        return self.__getattr__(name)(*arguments, **options)


def _two_samples(test: Any, first: Any, second: Any, *, equal_var: bool = True) -> Any:
    """Call the test without its wrapper, which is for gaps and for tables."""
    result = test(values_of(first) + 0.0, values_of(second) + 0.0, equal_var=equal_var)
    known(result.statistic)
    return result


def _counts(test: Any, observed: np.ndarray, expected: np.ndarray, **options: Any) -> Any:
    """Do the same for the last step of a chi-square test."""
    result = test(observed.ravel() + 0.0, expected.ravel(), **options)
    known(result.statistic)
    return result


def _one(value: object) -> float:
    if not isinstance(value, (int, float, np.integer)):
        raise NotPlainError
    return float(value)


def _degrees(df: object) -> float:
    if not (value := _one(df)) > 0:
        raise NotPlainError
    return value

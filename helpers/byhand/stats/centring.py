"""Deviations from the mean, found so that rounding and overflow cannot spoil them."""

import math
from typing import NamedTuple

import numpy as np

from byhand.stats.columns import Floats
from byhand.stats.inputs import Variable

# Between these sizes even a product of two sums of squares stays far inside a float's range.
SAFE_SIZES = (1e-40, 1e40)


class Centred(NamedTuple):
    """A variable as `scale * (first + offset + deviations)`."""

    deviations: Floats
    sum_of_squares: float
    first: float
    offset: float
    scale: float

    @property
    def mean(self) -> float:
        return self.scale * (self.first + self.offset)

    def deviation_of(self, values: Floats) -> Floats:
        return values / self.scale - self.first - self.offset


def centre(variable: Variable) -> Centred:
    return centre_values(variable.values, max(-variable.low, variable.high))


def centre_values(values: Floats, size: float = 1.0) -> Centred:
    scale = 1.0
    if not SAFE_SIZES[0] < size < SAFE_SIZES[1]:
        scale = math.ldexp(1.0, math.frexp(size)[1] - 1)  # dividing by a power of two is exact
        values = values / scale
    # Taking off the first value is exact for close numbers such as timestamps. Their mean is not.
    first = float(values[0])
    deviations = values - first
    offset = float(deviations.sum()) / len(values)
    deviations -= offset
    return Centred(deviations, float(deviations @ deviations), first, offset, scale)


def correlate(x: Centred, y: Centred) -> float:
    """r = Sxy / sqrt(Sxx * Syy), kept inside -1 to 1 whatever the rounding."""
    r = float(x.deviations @ y.deviations) / math.sqrt(x.sum_of_squares * y.sum_of_squares)
    return max(-1.0, min(1.0, r))


def residuals_of(x: Centred, y: Centred, slope: float) -> Floats:
    residuals = x.deviations * -slope
    residuals += y.deviations
    return residuals


def ranks(values: Floats) -> Floats:
    """1 for the smallest value up to n for the largest. Tied values share their average rank."""
    order = values.argsort()
    ordered = values[order]
    starts_a_run = ordered[1:] != ordered[:-1]
    ranked = np.empty(len(values))
    if starts_a_run.all():
        ranked[order] = np.arange(1.0, len(values) + 1)
    else:
        edges = np.concatenate(([0], starts_a_run.nonzero()[0] + 1, [len(values)]))
        ranked[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, edges[1:] - edges[:-1])
    return ranked

"""How much each row matters to the line."""

import numpy as np

from byhand.stats.centring import Centred, centre_values, residuals_of
from byhand.stats.columns import Floats

# Below this share, a difference has lost too many digits to trust.
CANCELLED = 1e-6
# Residuals this small beside the values themselves are only rounding.
ROUNDING = float(np.finfo(float).eps)


def influence_measures(x: Centred, y: Centred, residuals: Floats) -> dict[str, Floats]:
    n = len(residuals)
    sse = float(residuals @ residuals)
    leverage = np.minimum(1 / n + x.deviations**2 / x.sum_of_squares, 1.0)
    rest = 1 - leverage
    x_to_y = y.sum_of_squares / x.sum_of_squares
    noise = ROUNDING**2 * (20 * y.sum_of_squares + n * (y.first**2 + x_to_y * x.first**2))
    with np.errstate(divide="ignore", invalid="ignore"):
        missed_by = residuals / rest  # how far the line fitted without the row misses it
        sse_without = sse - residuals * missed_by
        if sse <= noise:  # a perfect fit has no error to measure a row against
            missed_by[:] = np.nan
        else:
            # At most a few rows can hold nearly all of the leverage or of the error.
            for row in np.flatnonzero(
                (rest < CANCELLED) | (sse_without < CANCELLED * sse)
            ).tolist():
                rest[row], missed_by[row], sse_without[row] = _leave_out(x, y, row)
                leverage[row] = 1 - rest[row]
        sse_without[sse_without <= noise] = np.nan
        student_resid = missed_by * np.sqrt(rest * (n - 3) / sse_without)
        cooks_d = missed_by**2 * leverage / (2 * sse / (n - 2))
    return {"leverage": leverage, "student_resid": student_resid, "cooks_d": cooks_d}


def _leave_out(x: Centred, y: Centred, row: int) -> tuple[float, float, float]:
    """Refit without the row: 1 - leverage, the miss and the SSE."""
    others_x = centre_values(np.delete(x.deviations, row))
    others_y = centre_values(np.delete(y.deviations, row))
    if others_x.sum_of_squares == 0:  # without this row there is no line
        return 0.0, np.nan, np.nan
    slope = float(others_x.deviations @ others_y.deviations) / others_x.sum_of_squares
    residuals = residuals_of(others_x, others_y, slope)
    distance = x.deviations[row] - others_x.mean
    rest = 1 / (1 + 1 / len(residuals) + distance**2 / others_x.sum_of_squares)
    missed_by = y.deviations[row] - others_y.mean - slope * distance
    return rest, missed_by, float(residuals @ residuals)

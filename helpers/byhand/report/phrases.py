"""Numbers as they stand in a sentence, rounded without changing what they show."""

import math

from byhand.stats import results


def amount(value: float) -> str:
    return results.number(value, 3)


def estimate(value: float) -> str:
    return amount(value) if 1000 <= abs(value) < 1e15 else results.number(value)


def between(bounds: tuple[float, float]) -> str:
    """An interval, with enough digits to tell its ends apart."""
    low, high = sorted(bounds)
    closeness = max(abs(low), abs(high)) / (high - low) if high > low else 1
    digits = min(max(3, 2 + int(math.log10(closeness))), 10)
    return f"{results.number(low, digits)} to {results.number(high, digits)}"


def p_is(p: float) -> str:
    # 0.0496 must not show as 0.050 beside "less than 0.05".
    shown = f"{math.floor(p * 1e4) / 1e4:.4f}" if 0.0495 <= p < 0.05 else results.p_value(p)
    return f"p {shown}" if p < 0.001 else f"p = {shown}"


def coefficient(r: float) -> str:
    """Two decimals, or more where two would make it look like exactly 0 or 1."""
    for decimals in range(2, 7):
        if round(abs(r), decimals) not in (0, 1) or (decimals == 4 and abs(r) < 0.5):
            return f"{round(r, decimals) + 0.0:.{decimals}f}"
    return f"{r:.2f}"


def correlation(r: float, bounds: tuple[float, float]) -> tuple[str, str]:
    """A coefficient and its interval, with enough decimals to tell the ends apart."""
    if math.isnan(bounds[0]):  # the ranks or groups agree perfectly
        return coefficient(r), "-"
    shown = [coefficient(value) for value in (r, *bounds)]
    if shown[1] == shown[2]:
        shown = [f"{value:.4f}" for value in (r, *bounds)]
    return shown[0], f"{shown[1]} to {shown[2]}"


def r_squared_is(r2: float) -> str:
    return "R² < 0.001" if r2 < 0.001 else f"R² = {coefficient(r2)}"


def share(r2: float) -> str:
    if r2 < 0.001 or 0.999 < r2 < 1:
        return "less than 0.1%" if r2 < 0.5 else "more than 99.9%"
    return f"{r2:.0%}" if 0.01 <= r2 <= 0.99 or r2 == 1 else f"{r2:.1%}"


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]

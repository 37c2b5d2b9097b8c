"""Write a version's numbers and tables as text."""

import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from byhand.stats.probability import t_critical

EXACT_DIGITS = 8  # a value with more has not been rounded for printing
SHOWN_DIGITS = 4
DECIMAL = re.compile(r"\d+\.\d+")


def is_rounded(value: float) -> bool:
    """Test whether a number can be printed in full."""
    return bool(abs(float(f"{value:.{EXACT_DIGITS}g}") - value) <= 1e-12 * abs(value))


def show(value: Any, decimals: int | None = None) -> str:
    """Write a number with a true minus sign: in full if it is short, or else to four digits."""
    if decimals is not None:
        text = f"{round(float(value), decimals) + 0.0:.{decimals}f}"
    else:
        whole_digits = len(str(int(abs(value))))
        digits = EXACT_DIGITS if is_rounded(value) else max(SHOWN_DIGITS, whole_digits)
        text = np.format_float_positional(
            float(value) + 0.0, digits, unique=False, fractional=False, trim="-"
        )
    return text.replace("-", "−")


def shortened(solution: str, prompt: str) -> str:
    """Round a worked solution's long decimals, such as 27.578125, unless the prompt gave them."""
    given = set(map(float, DECIMAL.findall(prompt)))

    def short(found: re.Match[str]) -> str:
        value, digits = float(found[0]), found[0].replace(".", "").strip("0")
        if value in given or len(digits) <= SHOWN_DIGITS + 1:
            return found[0]
        return show(significant(value, max(SHOWN_DIGITS, len(str(int(value))))))

    return DECIMAL.sub(short, solution)


def numbers_in(text: str) -> set[float]:
    """Read every number that some text prints, with either sign."""
    sizes = set(map(float, re.findall(r"\d+(?:\.\d+)?", text)))
    return sizes | {-size for size in sizes}


def significant(value: float, digits: int = 3) -> float:
    """Round a number to so many significant digits, so that a prompt can print it."""
    return float(f"{value:.{digits}g}")


def bracketed(value: float) -> str:
    """Write a number that follows an operator: in brackets, if it is negative."""
    return f"({show(value)})" if value < 0 else show(value)


def equation(intercept: float, slope: float, x: str = "x", y: str = r"\hat{y}") -> str:
    """Write a line's equation, to go between dollar signs."""
    size = "" if abs(slope) == 1 and x == "x" else show(abs(slope))
    return f"{y} = {show(intercept)} {'−' if slope < 0 else '+'} {size}{x}"


def table(rows: Mapping[str, Sequence[Any]], decimals: Sequence[int | None] = ()) -> str:
    """Write a Markdown table with a row for each label. The first row is its header."""
    lines = []
    for place, (label, values) in enumerate(rows.items()):
        digits = decimals[place] if decimals else None
        cells = [show(v, digits) if isinstance(v, numbers.Real) else str(v) for v in values]
        lines.append(f"| {' | '.join([label, *cells])} |")
    lines.insert(1, "| --- |" + " ---: |" * len(cells))
    return "\n".join(lines)


def t_table(dfs: Sequence[int], tails: Sequence[float] = (0.1, 0.05, 0.025, 0.01, 0.005)) -> str:
    """Write some rows of a t table, to three decimals, with a line that says how to read it."""
    rows = {f"{df} df": [t_critical(1 - 2 * tail, df) for tail in tails] for df in dfs}
    body = table({"Upper tail": tails, **rows}, [None] + [3] * len(rows))
    return f"In this t table, each column is headed by the area above its values.\n\n{body}"

"""What a column is measured in, where that can be known."""

import re
from collections.abc import Hashable

import pandas as pd

SUFFIXES = {
    **{
        unit: unit
        for unit in "mm cm km inches g kg lb mph hours days years dollars francs ppm".split()  # noqa: SIM905
    },
    "mmhg": "mmHg",
    "mg_dl": "mg/dL",
    "percent": "percentage points",
    "per_100k": "per 100,000",
}
# log_body_mass_kg and cost_per_kg are not in kilograms.
TRANSFORMED = re.compile(r"(^|_)(log\d*|ln|sqrt|z|rank|squared|inverse)_|(^|_)per_[a-z]+$")


def note_units(table: pd.DataFrame, units: dict[str, str]) -> None:
    """Record units beside the values they describe, so that a rescaled column loses them."""
    for column, unit in units.items():
        table.attrs[f"unit of {column}"] = (unit, *table[column].tolist())


def describe(table: pd.DataFrame | None, column: Hashable) -> tuple[str, str | None]:
    """A column's name in words, and its unit: `bill_length_mm` is ("bill length", "mm")."""
    name = str(column)
    # A Series outside a table keeps its name through np.log, so that name proves no unit.
    if table is None:
        return name, None
    unit, *values = table.attrs.get(f"unit of {name}", (None,))
    if unit and table[column].dropna().isin(values).all():
        return name, unit
    if bracketed := re.fullmatch(r"(.+?) +[(\[]([^()\[\]]+)[)\]]", name):
        return bracketed[1], bracketed[2]
    if not TRANSFORMED.search(name.lower()):
        for suffix, unit in SUFFIXES.items():
            if name.lower().endswith(f"_{suffix}"):
                return name[: -len(suffix) - 1].replace("_", " "), unit
    return name, None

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
IN_WORDS = {
    **dict.fromkeys(["%", "percent", "per cent"], "percentage points"),
    **{"$": "dollars", "€": "euros", "£": "pounds"},
}
SCALE = re.compile(r"\d ?(-|–|to) ?\d|\d ?=|out of|^/ ?\d|^max\W+\d", re.IGNORECASE)
# Brackets also hold such words as "before" and "optional", so a unit has to look like one.
UNIT = re.compile(
    r"[%°$€£¥²³]|\w/\w|\b(per|[kcmnµμ]?[glms]|[kmg]?(w|wh|j|hz|pa|b)|[nvk]|h|hr|min|sec|yr|ft|lb|oz|"
    r"mph|bpm|rpm|ppm|mm ?hg|k?cal|db|ha|usd|eur|gbp|chf|inches|feet|percent|per cent|"
    r"(second|minute|hour|day|week|month|year|point|mark|dollar|euro|pound|franc|mile|yard|acre|"
    r"degree|step|calorie|tonne|thousand|million|billion|\w*(gram|metre|meter|litre|liter)))s?\b|^in$",
    re.IGNORECASE,
)


def note_units(table: pd.DataFrame, units: dict[str, str]) -> None:
    """Record units beside the values they describe, so that a rescaled column loses them."""
    for column, unit in units.items():
        table.attrs[f"unit of {column}"] = (unit, *table[column].tolist())


def describe(
    table: pd.DataFrame | None, column: Hashable, stated: str | None = None
) -> tuple[str, str | None]:
    """A column's name in words, and its unit: `bill_length_mm` is ("bill length", "mm")."""
    name = str(column)
    # A Series outside a table keeps its name through np.log, so that name proves no unit.
    if table is None:
        return name, None
    unit, *values = table.attrs.get(f"unit of {name}", (None,))
    if unit and table[column].dropna().isin(values).all():
        return name, unit
    if bracketed := re.fullmatch(r"(.+?) +[(\[]([^()\[\]]+)[)\]]", name):
        unit = bracketed[2] if bracketed[2] == stated else _as_unit(bracketed[2])
        return (bracketed[1], unit) if unit else (name, None)
    if not TRANSFORMED.search(name.lower()):
        for suffix, unit in SUFFIXES.items():
            if name.lower().endswith(f"_{suffix}"):
                return name[: -len(suffix) - 1].replace("_", " "), unit
    return name, None


def _as_unit(text: str) -> str | None:
    if SCALE.search(text):
        return "points"
    if len(text) > 20 or not UNIT.search(text):
        return None
    return IN_WORDS.get(text, text.removeprefix("in "))

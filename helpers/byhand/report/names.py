"""A column's name and unit, fit to stand in a sentence."""

import re
from collections.abc import Hashable

import pandas as pd

from byhand import units
from byhand.stats.wording import SINGULAR

CONTROL_CODES = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f]+")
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
MOST_WORDS = 5


def printable(text: object) -> str:
    return " ".join(CONTROL_CODES.sub(" ", str(text)).split())


def describe(
    table: pd.DataFrame | None, column: Hashable, unit: str | None
) -> tuple[str, str | None]:
    """As `units.describe`, for the names that people give. `unit` overrules the name's own."""
    name, found = units.describe(table, column)
    if found and found != unit and str(column).endswith((f"({found})", f"[{found}]")):
        if SCALE.search(found):
            found = "points"
        elif len(found) > 20 or not UNIT.search(found):
            name, found = str(column), None
        elif found.lower() != "in":
            found = found.removeprefix("in ")
    unit = unit or found
    return printable(name), unit and printable(IN_WORDS.get(unit, unit))


def quoted(name: str) -> str:
    """A question or a statement would run into the sentence round it."""
    is_phrase = len(name.split()) > MOST_WORDS or re.search(r"[?:,!]|\.( |$)|^(I|My) ", name)
    return f"“{name}”" if is_phrase else name


def singular(unit: str) -> str:
    return SINGULAR.get(unit) or re.sub(r"(?<=[a-z]{2}[^isu])s(?=$| |/)", "", unit, count=1)

"""A column's name and unit, fit to stand in a sentence."""

import re
from collections.abc import Hashable

import pandas as pd

from byhand import units
from byhand.stats.wording import SINGULAR

CONTROL_CODES = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f]+")
MOST_WORDS = 5


def printable(text: object) -> str:
    return " ".join(CONTROL_CODES.sub(" ", str(text)).split())


def describe(
    table: pd.DataFrame | None, column: Hashable, unit: str | None
) -> tuple[str, str | None]:
    """As `units.describe`, and safe to print. `unit` overrules the name's own."""
    name, found = units.describe(table, column, unit)
    unit = unit or found
    return printable(name), unit and printable(units.IN_WORDS.get(unit, unit))


def quoted(name: str) -> str:
    """A question or a statement would run into the sentence round it."""
    is_phrase = len(name.split()) > MOST_WORDS or re.search(r"[?:,!]|\.( |$)|^(I|My) ", name)
    return f"“{name}”" if is_phrase else name


def singular(unit: str) -> str:
    return SINGULAR.get(unit) or re.sub(r"(?<=[a-z]{2}[^isu])s(?=$| |/)", "", unit, count=1)

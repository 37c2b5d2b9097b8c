"""The imagined studies that a question can be set in, read from the bank's settings.csv."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from byhand import locations
from byhand.errors import ByhandError
from byhand.tables.delimited import read_cells


@dataclass(frozen=True)
class Variable:
    name: str  # as in a sentence: "resting heart rate"
    unit: str  # after a number: "beats per minute"
    one: str  # after "one": "beat per minute"
    column: str  # in software: "heart_rate"
    low: float
    high: float
    decimals: int

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        return f"{self.name[0].upper()}{self.name[1:]} ({self.unit})"


@dataclass(frozen=True)
class Setting:
    field: str
    subject: str
    subjects: str
    x: Variable
    y: Variable
    sign: int  # of the relation that a reader would expect
    confounder: str  # a believable common cause, or empty if x is assigned at random
    can_turn: bool  # whether too much of x could believably reverse the relation

    @property
    def is_experiment(self) -> bool:
        return not self.confounder


Range = tuple[str, str, float, float]  # a variable's name, unit, and lowest and highest values


def own_setting(subjects: str, x: Range, y: Range, sign: int) -> Setting:
    """Describe a study for one notebook alone. A new row of settings.csv changes every template."""

    def variable(name: str, unit: str, low: float, high: float) -> Variable:
        return Variable(name, unit, unit.removesuffix("s"), name.split()[-1], low, high, 0)

    one = subjects.removesuffix("s")
    return Setting("", one, subjects, variable(*x), variable(*y), sign, "", can_turn=False)


def bank_folder() -> Path:
    return locations.NOTEBOOKS / "bank"


def settings_file() -> Path:
    return bank_folder() / "settings.csv"


def settings() -> list[Setting]:
    """List the settings of the course in use."""
    return _read(settings_file())


@cache
def _read(path: Path) -> list[Setting]:
    (header, *rows), _ = read_cells(path)
    found = []
    for number, cells in enumerate(rows, start=2):
        row = dict(zip((name.lower() for name in header), cells, strict=True))
        try:
            if any(cells):
                x, y = _variable(row, "x"), _variable(row, "y")
                words = row["field"], row["subject"], row["subjects"]
                relation = int(row["sign"]), row["confounder"], bool(row.get("can_turn"))
                found.append(Setting(*words, x, y, *relation))
        except KeyError as error:
            raise ByhandError(f"{path} has no column {error}.") from None
        except ValueError as error:
            raise ByhandError(f"{path}, row {number}: a number is needed ({error}).") from None
    return found


def _variable(row: dict[str, str], side: str) -> Variable:
    low, high = (float(row[f"{side}_{end}"]) for end in ("low", "high"))
    words = row[side], row[f"{side}_unit"], row[f"{side}_one"], row[f"{side}_column"]
    return Variable(*words, low, high, int(row[f"{side}_decimals"]))

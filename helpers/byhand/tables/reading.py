"""Read what is certain. Where a file has two readings, name the row, the value and the option."""

import os
import re
from collections.abc import Hashable, Iterable
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from byhand.display import listed_rows
from byhand.errors import DataError, suggest
from byhand.tables import text, trimming, workbooks
from byhand.tables.cells import Spelling, tidy
from byhand.tables.columns import read_column
from byhand.tables.numbers import marks_proved
from byhand.units import note_units

CHOICES = {"decimal": ". ,", "dates": "dmy mdy ymd none", "totals": "keep drop"}


def read_table(
    path: str | os.PathLike[str],
    sheet: str | None = None,
    *,
    header_row: int | None = None,
    no_header: bool = False,
    totals: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    missing: str | float | Iterable[str | float] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, xlsx, xls or ods file as a DataFrame, indexed by its spreadsheet row numbers.

    sheet       the name of a workbook's sheet; by default the first that holds a table
    header_row  the row that holds the column names, counting from 1
    no_header   True to call the columns "column A", "column B" and so on
    totals      "keep" or "drop", to settle rows that could be totals or means
    decimal     "." or ",", to settle values such as 1.200
    dates       "dmy", "mdy" or "ymd", to settle 01/02/2024; "none" if 202401 is a number
    missing     marks of your own for a missing value, such as -99
    encoding    that of a text file in neither Unicode nor Windows-1252, such as "cp1251"

    A cell that cannot be read for certain stays text, so only an analysis of its column stops.
    """
    for (option, choices), given in zip(CHOICES.items(), (decimal, dates, totals), strict=True):
        if given not in (None, *choices.split()):
            listed = " or ".join(f'{option}="{choice}"' for choice in choices.split())
            raise DataError(f"Give {listed}, not {given!r}.")
    if no_header and header_row is not None:
        raise DataError(f"Give no_header=True or header_row={header_row}, not both.")
    file = _existing(path)
    if workbooks.is_workbook(file):
        cells = workbooks.read(file, sheet, header_row, no_header)
    elif sheet is not None:
        raise DataError(f"{file.name} is a text file, so it has no sheet {sheet!r}.")
    else:
        cells = text.read(file, header_row, no_header, encoding)
    own_marks = [missing] if isinstance(missing, str | int | float) else missing
    marks = frozenset(str(mark).strip().casefold() for mark in own_marks)
    columns = zip_longest(*cells.sample, fillvalue="")
    proved = {mark for column in columns for mark in marks_proved(column, cells.separator)}
    spelling = Spelling(decimal, dates, marks, cells.separator, proved)

    body, left_out = trimming.drop_blanks_and_notes(cells.body)
    table, numbers = _typed(body, spelling, file)
    labels = table[[name for name in table if table[name].dtype.kind == "O"][:3]]
    summaries = {} if totals == "keep" else trimming.find_summaries(numbers, labels)
    if totals is None and (doubtful := sorted(row for row in summaries if not summaries[row])):
        shown = ", ".join(map(tidy, body.loc[doubtful[0]].dropna().iloc[:5]))
        raise DataError(
            f"Row {doubtful[0]} of {file.name} ({shown}) could be a summary of other rows, or one "
            f'more case. Give totals="drop" to leave out {listed_rows(doubtful)}, or '
            'totals="keep" to read every row as data.'
        )
    if summaries:
        table, _ = _typed(body.drop(list(summaries)), spelling, file)
    table.attrs.update(file=file.name, rows=len(table), notes=list(cells.notes))
    if left_out := sorted([*left_out, *summaries]):
        note = f"Left out as a total, a summary or a note: {listed_rows(left_out)}."
        table.attrs["notes"].append(note)
    return table.drop(columns=trimming.spare_columns(table, not no_header))


def _typed(body: pd.DataFrame, spelling: Spelling, file: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, and whatever could be read of its columns of numbers."""
    if body.empty:
        raise DataError(f"{file.name} has column names but no rows of data under them.")
    rows = pd.Index(body.index, name="row")
    columns = {str(name): read_column(cells, spelling) for name, cells in body.items()}
    table = pd.DataFrame({name: each.values for name, each in columns.items()}, rows, copy=False)
    table.attrs = {"assumed": {}, "unread": {}}
    for name, (values, remark, at, *_) in columns.items():
        if at is not None:
            message = f"Column {name!r}, row {rows[at]}: {tidy(body[name].iloc[at])!r} {remark}"
            table.attrs["unread"][name] = (int(rows[at]), values[at], message)
        elif remark:
            table.attrs["assumed"][name] = remark
    note_units(table, {name: "%" for name, each in columns.items() if each.in_percent})
    numbers = {name: each.numbers for name, each in columns.items() if each.numbers is not None}
    return table, pd.DataFrame(numbers, rows, copy=False)


def find_column(table: pd.DataFrame, wanted: Hashable) -> Hashable:
    """The column meant by a name, whatever its case, spacing and unit, if it could be read."""
    names, key = list(table.columns), _key(wanted)
    found = (
        [name for name in names if name == wanted]
        or [name for name in names if _key(name) == key]
        or [name for name in names if re.sub(r" ?[(\[][^(\[]*[)\]]$", "", _key(name)) == key]
        or [name for name in names if key in _key(name).rsplit(": ", 1)]
    )
    if not found:
        # One word of a survey's long question is spelt too unlike the whole to be suggested.
        holding = [repr(name) for name in names if len(key) > 2 and key in _key(name)][:3]
        hint = f"Did you mean {' or '.join(holding)}?" if holding else suggest(wanted, names)
        notes = table.attrs.get("notes", [])
        for row in re.findall(r"Row (\d+) was left out, as", " ".join(notes))[:1]:
            notes = [*notes, f"If row {row} holds the names, give header_row={row}."]
        raise DataError(" ".join([f"There is no column {wanted!r}.", hint, *notes]))
    if len(found) > 1:
        raise DataError(
            f"{wanted!r} could mean {' or '.join(map(repr, found))}. "
            "Give the exact name, or rename one of them."
        )
    column = table[found[0]]
    row, cell, message = table.attrs.get("unread", {}).get(found[0], (None, None, None))
    # The user may have mended the cell since the file was read.
    if message and column.dtype.kind == "O" and (column[column.index == row] == cell).any():
        raise DataError(message)
    return found[0]


def _key(name: object) -> str:
    return tidy(name).casefold().removeprefix("# ")


def _existing(path: str | os.PathLike[str]) -> Path:
    file = Path(path).expanduser()
    if file.is_dir():
        raise DataError(f"{file} is a folder. Name a CSV file or a workbook inside it.")
    if not file.is_file():
        kinds = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", file.suffix)
        beside = sorted(other.name for other in file.parent.glob("*") if other.suffix in kinds)
        hint = f" {suggest(file.name, beside)}" if beside else ""
        raise DataError(f"There is no file {file.name!r} in {file.parent.resolve()}.{hint}")
    return file

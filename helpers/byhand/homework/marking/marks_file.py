"""Read and write marks.csv. Every cell that is read is written back, or the file is refused."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from byhand.errors import ByhandError, suggest
from byhand.files import write_file
from byhand.homework import sheets
from byhand.homework.marking.rubric import Rubric
from byhand.homework.storage import FORMAT

FILE = "marks.csv"
NEEDED = ("student", "question", "mark")
COLUMNS = (
    *("student", "name", "question", "mark", "comment", "marker"),
    *("answer", "shared", "lines", "sum", "save", "format"),
)
NO_LINES = "none"
DIGEST = re.compile(r"a[0-9a-f]{12}")


@dataclass(frozen=True)
class Mark:
    typed: float | None = None  # given as a number, which overrules the sum of the lines
    lines: tuple[str, ...] | None = None  # the rubric lines met; None if the rubric was not used
    comment: str = ""
    marker: str = field(default="", compare=False)

    @property
    def score(self) -> tuple[float | None, tuple[str, ...] | None]:
        return self.typed, self.lines

    def points(self, rubric: Rubric) -> float | None:
        return rubric.total(self.lines) if self.typed is None else self.typed


@dataclass
class Row:
    student: str
    question: str
    answer: str  # a digest, or blank for a mark that holds whatever the answer
    mark: Mark
    other: dict[str, str] = field(default_factory=dict)  # the name, and any columns added by hand
    shared: bool = False  # it was given for everyone with this answer


@dataclass
class MarksFile:
    rows: list[Row] = field(default_factory=list)
    remarks: sheets.Rows = field(default_factory=list)  # titles and notes, which go at the top
    save: int = 0  # how many times byhand had saved the file

    def write(self, path: Path, rubrics: dict[str, Rubric]) -> None:
        rows = [self._cells(row, rubrics[row.question]) for row in self.rows]
        columns = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
        cells = ([row.get(column, "") for column in columns] for row in rows)
        remarks = ([*cells, *[""] * (len(columns) - len(cells))] for cells in self.remarks)
        write_file(path, sheets.for_excel([*remarks, columns, *cells]), durable=True)

    def _cells(self, row: Row, rubric: Rubric) -> dict[str, str]:
        mark, total = row.mark, rubric.total(row.mark.lines)
        return row.other | {
            "student": row.student,
            "question": row.question,
            "mark": _number(mark.points(rubric)),
            "comment": mark.comment,
            "marker": mark.marker,
            "answer": row.answer,
            "shared": "yes" if row.shared else "",
            "lines": "" if mark.lines is None else " ".join(mark.lines) or NO_LINES,
            # A typed mark that equalled its sum would be read back as one that follows its lines.
            "sum": _number(None if total == mark.typed else total),
            "save": str(self.save),
            "format": str(FORMAT),
        }


def read_marks_file(path: Path, rubrics: dict[str, Rubric]) -> MarksFile:
    """Read the rows in any order: a spreadsheet may have sorted the header in among them."""
    table = [list(map(sheets.unguarded, cells)) for cells in sheets.read_rows(path)]
    header = next(filter(_is_header, table), None)
    if header is None:
        raise ByhandError(f"{path} needs a row of column names: {', '.join(NEEDED)}.")
    file, columns, above_header = MarksFile(), _column_names(header, path), True
    overruling: dict[tuple[str, str], Mark] = {}
    for number, cells in enumerate(table, start=1):
        named = dict(zip(columns, cells, strict=True))
        if _is_header(cells):
            columns, above_header = _column_names(cells, path), False
        elif sum(map(bool, cells)) == 1 or above_header and not _looks_like_a_mark(named, rubrics):
            file.remarks += [cells] if any(cells) else []
        elif any(cells):
            try:
                file.save = max(file.save, int(sheets.number(named.pop("save", "")) or 0))
                row = _read_row(named, rubrics)
                key = row.student, row.question
                if not row.answer and overruling.setdefault(key, row.mark) != row.mark:
                    raise ByhandError(
                        f"an earlier row also marks {row.question} for {row.student}. Delete one."
                    )
            except ByhandError as error:
                raise ByhandError(f"{path}, row {number}: {error}") from None
            file.rows.append(row)
    return file


def check_points(points: float | None, question: str, rubric: Rubric) -> None:
    if points is not None and not 0 <= points <= rubric.out_of:
        raise ByhandError(
            f"a mark for {question} lies from 0 to {rubric.out_of:g}, and this is {points:g}."
        )


def _is_header(cells: list[str]) -> bool:
    return set(NEEDED) <= set(map(sheets.heading, cells))


def _column_names(header: list[str], path: Path) -> list[str]:
    """Give every column a name of its own, so that none is dropped when the file is rewritten."""
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = sheets.heading(cell) if sheets.heading(cell) in COLUMNS else cell
        if name in names and name in COLUMNS:
            raise ByhandError(f"{path} has two columns called {name}. Rename one.")
        names.append(name if name and name not in names else f"{name or 'column'} {number}")
    return names


def _looks_like_a_mark(cells: dict[str, str], questions: Iterable[str]) -> bool:
    return bool(
        cells["question"].lower() in map(str.lower, questions)
        or DIGEST.fullmatch(cells.get("answer", "").lower())
        or (cells["student"] and sheets.number(cells["mark"]) is not None)
    )


def _read_row(cells: dict[str, str], rubrics: dict[str, Rubric]) -> Row:
    student, question, typed = (cells.pop(column) for column in NEEDED)
    answer = cells.pop("answer", "").lower()
    if not (question and (student or answer)):
        raise ByhandError("a mark needs both a student and a question.")
    if (sheets.number(cells.pop("format", "")) or 0) > FORMAT:
        raise ByhandError("this was written by a later release of byhand. Please upgrade.")
    question = next((one for one in rubrics if one.lower() == question.lower()), question)
    if question not in rubrics:
        raise ByhandError(f"there is no question {question!r}. {suggest(question, rubrics)}")
    rubric, points = rubrics[question], sheets.number(typed)
    if typed and points is None:
        raise ByhandError(f"{typed!r} is not a mark. Give a number, or leave it empty.")
    if not rubric.lines:
        answer = ""  # only a row copied from another question could tie this one to an answer
    if answer and not DIGEST.fullmatch(answer):
        raise ByhandError(f"{answer!r} does not belong under 'answer'. Leave that cell empty.")

    ticked, summed = cells.pop("lines", "").lower().split(), sheets.number(cells.pop("sum", ""))
    uses_rubric = ticked and answer and points is not None
    lines = tuple(sorted(set(ticked) - {NO_LINES})) if uses_rubric else None
    if points == summed and rubric.total(lines) is not None:
        points = None  # nobody overruled it, so it follows the points that its lines now have
    check_points(points, question, rubric)
    mark = Mark(points, lines, cells.pop("comment", ""), cells.pop("marker", ""))
    shared = cells.pop("shared", "").lower() == "yes"
    other = {column: cell for column, cell in cells.items() if cell}
    return Row(student.casefold(), question, answer, mark, other, shared)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.15g}"

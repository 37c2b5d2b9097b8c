"""Read the answers out of a saved notebook. It is untrusted, and none of its code is run."""

import base64
import binascii
import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from byhand.homework import recorder
from byhand.homework.assignment import Assignment, cell_digest
from byhand.homework.grade.uploads import UnusableError
from byhand.questions.model import Question

LONGEST_TEXT = 20_000
LONGEST_ID = 100
MOST_STRAY_FIGURES = 6
PNG = b"\x89PNG\r\n\x1a\n"
TYPED_ID = re.compile(r"""^STUDENT_ID *= *["']?([^"'\n#]*)""", re.MULTILINE)
OTHER_HOMEWORK = "This is the notebook for another homework."
RERUN = "it had no saved outputs, so its code was run"
RECORD_TYPES = {"student": str, "data": str, "code": str, "time": int | float, "format": int}


@dataclass
class Answer:
    """`value` is a number, two numbers, a letter or text. A plot's is a list of figures' names."""

    value: Any
    student: str = ""
    data: str = ""
    time: float = 0.0
    stray: bool = False  # never recorded, but found elsewhere in the notebook
    earlier: list[str] = field(default_factory=list)  # data dealt before the id was changed
    altered: bool = False  # the student had changed the table


@dataclass
class Work:
    """What one file holds."""

    status: str = "read"
    problem: str = ""
    student_id: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    @property
    def time(self) -> float:
        return max((answer.time for answer in self.answers.values()), default=0.0)


@dataclass
class _Cell:
    is_code: bool
    source: str
    outputs: list[dict]  # the data of each


def read_work(content: bytes, assignment: Assignment, figures: dict[str, bytes]) -> Work:
    """Read a notebook's id and answers. Its pictures go into `figures`, by name."""
    cells = _cells(content)
    typed = [match[1] for cell in cells if (match := TYPED_ID.search(cell.source))]
    work = Work(student_id=recorder.tidy_id(typed[0][:LONGEST_ID] if typed else ""))
    records = [(record, before) for cell in cells for record, before in _records(cell)]
    ours = [pair for pair in records if pair[0].get("homework") == assignment.name]
    if any(record["format"] > recorder.FORMAT for record, _ in ours):
        raise UnusableError("unreadable", "It was issued by a later release of byhand.")

    sources = {recorder.code_digest(cell.source) for cell in cells if cell.is_code}
    edited, differing = [], []
    for question in assignment.questions:
        found = list(_answers(question, ours, figures))
        if found:
            latest, code = max(reversed(found), key=lambda pair: pair[0].time)
            work.answers[question.name] = latest
            if code not in sources:
                edited.append(question.name)
            if any(answer.value != latest.value for answer, _ in found):
                differing.append(question.name)
    if not work.answers:
        work.status, work.problem = _why_empty(cells, assignment, bool(records and not ours))
        return work

    changed = [cell for cell in cells if cell_digest(cell.source) not in assignment.issued_cells]
    plots = [one for one in assignment.questions if one.kind == "plot"]
    spare = [cell for cell in changed if not any(_asks(cell, plot) for plot in plots)]
    unrecorded = []
    for question in assignment.questions:
        own = [cell for cell in changed if _asks(cell, question)]
        if question.name not in work.answers and own and not question.by_hand:
            unrecorded.append(question.name)
        elif question.by_hand and (question.name in edited or question.name not in work.answers):
            _find_unrecorded(work, question, own, spare, figures)
    for names, flag in (
        (edited, "code edited after its answer was recorded"),
        (differing, "answered more than once, and the latest counts"),
        (unrecorded, "worked on, but no answer was recorded"),
    ):
        if names:
            work.flags.append(f"{flag}: {', '.join(names)}")
    _flag_id_changes(work, bool(typed))
    return work


def code_of(content: bytes) -> list[str]:
    return [cell.source for cell in _cells(content) if cell.is_code]


def _cells(content: bytes) -> list[_Cell]:
    if not content.strip():
        raise UnusableError("unreadable", "The file is empty.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            raise UnusableError("unreadable", "The file is damaged or cut short.") from None
        notebook = None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise UnusableError("no notebook", "The file is not a Jupyter notebook.")
    return [
        _Cell(
            cell.get("cell_type") == "code",
            _text(cell.get("source")),
            _dicts([output.get("data") for output in _dicts(cell.get("outputs"))]),
        )
        for cell in _dicts(notebook["cells"])
    ]


def _dicts(items: Any) -> list[dict]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(lines: Any) -> str:
    lines = lines if isinstance(lines, list) else [lines]
    return _clean("".join(line for line in lines if isinstance(line, str)))


def _clean(text: str) -> str:
    """Replace any half of a surrogate pair, which JSON can hold and a text file cannot."""
    return text.encode("utf-8", "replace").decode()


def _records(cell: _Cell) -> Iterator[tuple[dict, dict]]:
    """Each well-formed record, with the output just before it."""
    for before, output in zip([{}, *cell.outputs], cell.outputs, strict=False):
        records = output.get(recorder.MIME)
        records = records.get("records") if isinstance(records, dict) else None
        if records is None:
            line = _text(output.get("text/plain")).partition(f"\n{recorder.TEXT_PREFIX}")[2]
            with contextlib.suppress(ValueError, RecursionError):
                records = json.loads(line)
        for record in _dicts(records):
            typed = all(isinstance(record.get(key), kind) for key, kind in RECORD_TYPES.items())
            if typed and 0 <= record["time"] < 1e11:
                yield record, before


def _answers(
    question: Question, records: list[tuple[dict, dict]], figures: dict[str, bytes]
) -> Iterator[tuple[Answer, str]]:
    for record, before in records:
        if record.get("question") != question.name or record.get("value") is None:
            continue
        if question.kind == "plot":
            value = _figures([before], figures) or None
        else:
            value = recorder.read_answer(question.kind, record["value"], question.letters)
        if value is not None:
            value = _shortened(value) if isinstance(value, str) else value
            student = recorder.tidy_id(_clean(record["student"][:LONGEST_ID]))
            answer = Answer(value, student, record["data"][:64], record["time"])
            if isinstance(earlier := record.get("earlier"), list):
                answer.earlier = [_text(data)[:64] for data in earlier[-3:]]
            answer.altered = record.get("altered") is True
            yield answer, record["code"]


def _shortened(text: str) -> str:
    cut = f" [Cut at {LONGEST_TEXT:,} characters.]" if len(text) > LONGEST_TEXT else ""
    return _clean(text[:LONGEST_TEXT]) + cut


def _figures(outputs: list[dict], figures: dict[str, bytes]) -> list[str]:
    names: list[str] = []
    for output in outputs:
        with contextlib.suppress(binascii.Error, ValueError):
            image = base64.b64decode(_text(output.get("image/png")))
            if image.startswith(PNG) and len(names) < MOST_STRAY_FIGURES:
                names.append(f"{sha256(image).hexdigest()[:20]}.png")
                figures[names[-1]] = image
    return names


def _asks(cell: _Cell, question: Question) -> bool:
    return bool(re.search(rf"""hw\.{question.kind}\(\s*["']{question.name}["']""", cell.source))


def _find_unrecorded(
    work: Work, question: Question, own: list[_Cell], spare: list[_Cell], figures: dict
) -> None:
    """Find prose that was typed but never run, or an answer that was put in another cell.

    `spare` is the changed cells that answer no plot question.
    """
    quoted = [cell.source.partition('"""')[2].rpartition('"""')[0].strip() for cell in own]
    if question.kind == "written" and any(quoted):
        recorded = work.answers.get(question.name)
        time = recorded.time if recorded else 0.0  # or the edit would make the work look older
        work.answers[question.name] = Answer(_shortened(max(quoted, key=len)), time=time)
    elif question.name not in work.answers:
        if question.kind == "plot":
            value: Any = _figures([out for cell in (*own, *spare) for out in cell.outputs], figures)
        else:
            prose = [*own, *(cell for cell in spare if not cell.is_code)]
            value = _shortened("\n\n".join(cell.source for cell in prose).strip())
        if value:
            work.answers[question.name] = Answer(value, stray=True)


def _why_empty(cells: list[_Cell], assignment: Assignment, foreign: bool) -> tuple[str, str]:
    asked = any(_asks(cell, question) for cell in cells for question in assignment.questions)
    if foreign:
        return "other notebook", OTHER_HOMEWORK
    if not asked:
        return "other notebook", f"This is not the notebook for {assignment.name}."
    return "no outputs", "No answer is saved in it: it was not run, or its outputs were cleared."


def _flag_id_changes(work: Work, has_id_cell: bool) -> None:
    recorded = sorted((a for a in work.answers.values() if a.data), key=lambda a: a.time)
    used = list(dict.fromkeys(answer.student for answer in recorded))
    if not recorded:
        return
    if len(used) > 1:
        work.flags.append(f"answers were recorded under several ids: {', '.join(map(repr, used))}")
    elif has_id_cell and work.student_id != used[0]:
        work.flags.append(f"STUDENT_ID reads {work.student_id!r}, but the data are for {used[0]!r}")
    elif not used[0]:
        work.flags.append("STUDENT_ID was left empty")
    work.student_id = recorded[-1].student or work.student_id

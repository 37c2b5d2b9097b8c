"""The marks given by hand: find those for an answer, and change them without losing any.

An edit says which marks its author had seen, and replaces only those. Any other stays beside
it, and the answer is then disputed, with no score until someone chooses between them.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from byhand.homework import recorder
from byhand.homework.assignment import Assignment
from byhand.homework.grade.collecting import SIMULATED
from byhand.homework.grade.outcome import Outcome
from byhand.homework.grade.student import Student
from byhand.homework.marking.marks_file import (
    FILE,
    Mark,
    MarksFile,
    Row,
    check_points,
    read_marks_file,
)
from byhand.homework.marking.rubric import STATE, load_rubrics
from byhand.homework.storage import load_or_default, store

JOURNAL = STATE / "journal.json"
BLANK = Mark()


def answer_digest(value: Any) -> str:
    """Tie a mark to the answer it was given for. The letter stops it being read as a number."""
    return "a" + recorder.digest(" ".join(json.dumps(value).replace("\\n", " ").split()))


def marks_lock(folder: Path) -> BaseFileLock:
    """Keep other threads and processes out. Hold it from reading the marks until they are saved."""
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    return FileLock(folder.resolve() / STATE / "lock", timeout=60, is_singleton=True)


def mark_from_json(given: dict) -> Mark:
    """Read a mark as a page sends it. Raises TypeError or ValueError if it has another form."""
    typed, lines = given.get("typed"), given.get("lines")
    return Mark(
        None if typed is None else float(typed),
        None if lines is None else tuple(sorted(set(map(str, lines)))),
        str(given.get("comment", "")).strip(),
        str(given.get("marker", "")).strip(),
    )


@dataclass
class Edit:
    """A new score, a new comment or both, for everyone who gave one answer."""

    question: str
    answer: str
    mark: Mark
    sets_score: bool
    sets_comment: bool
    seen: list[Mark]

    def made_to(self, old: list[Mark], adds_rival: bool) -> list[Mark]:
        """Change the marks that the author knew of. If there is none, theirs stands beside them."""
        known = [one for one in old if self._may_replace(one, in_dispute=len(old) > 1)]
        new = [self._applied_to(one) if one in known else one for one in old]
        if known or not adds_rival:
            return new
        own = self._applied_to(self.seen[0] if self.seen and old else BLANK)
        if old and not self.sets_score and own.score == BLANK.score:
            own = self._applied_to(old[0])  # only the comment is in dispute
        return [*new, own]

    def _may_replace(self, old: Mark, in_dispute: bool) -> bool:
        """In a dispute a comment belongs to one score, and must not spread to its rivals."""
        known = [BLANK, self.mark, *self.seen]
        knows_score = old.score in [one.score for one in known]
        knows_comment = old.comment in [one.comment for one in known]
        needs_score = self.sets_score or in_dispute
        return (knows_score or not needs_score) and (knows_comment or not self.sets_comment)

    def _applied_to(self, old: Mark) -> Mark:
        scored = self.mark if self.sets_score and self.mark.score != old.score else old
        return replace(scored, comment=(self.mark if self.sets_comment else old).comment)


@dataclass
class HandMarked(Outcome):
    """An outcome with a person's mark or comment added."""

    lines: list[tuple[str, float, bool]] = field(default_factory=list)  # text, points, whether met
    marker: str | None = None  # None unless the points were given on a marking page


@dataclass
class Journal:
    """What byhand last saved, to put back if a spreadsheet left open saves an older marks.csv."""

    save: int = 0
    changes: dict[str, dict] = field(default_factory=dict)
    taken_in: dict[str, dict] = field(default_factory=dict)  # marks from packets, by their ids


class Marks:
    def __init__(
        self, folder: Path, assignment: Assignment, students: Iterable[Student] = ()
    ) -> None:
        self.folder = folder
        self.file, self.journal = MarksFile(), Journal()
        with marks_lock(folder):
            self.rubrics = load_rubrics(folder, assignment)
            if (folder / FILE).exists():
                self.file = read_marks_file(folder / FILE, self.rubrics)
                self.journal = load_or_default(folder / JOURNAL, Journal)
        self._next_save = max(self.file.save, self.journal.save) + 1
        self._students = list(students)
        self._holders = {key: student for student in self._students for key in student.keys}
        self._mend_keys()
        # By question and answer, then by student.
        self._rows: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(dict)
        for row in self.file.rows:
            self._index(row)
        self.restored = self._restore_lost_saves()

    def for_answer(self, student: Student, question: str, answer: str) -> list[Mark]:
        """The student's own marks for this answer or, failing that, those of an identical one."""
        given = self._rows[question, answer]
        own = given.get(self._key_in_use(student, question, answer), [])
        rows = [row for row in own if row.mark != BLANK] or [
            row for theirs in given.values() for row in theirs if self._passes_to(student, row)
        ]
        return list(dict.fromkeys(row.mark for row in rows if row.mark != BLANK))

    def overruling(self, student: Student, question: str) -> Mark:
        """The row typed into marks.csv that holds whatever this student's answer is."""
        rows = self._rows[question, ""].get(self._key_in_use(student, question, ""))
        return rows[0].mark if rows else BLANK

    def is_disputed(self, student: Student, question: str, answer: str) -> bool:
        is_open = self.overruling(student, question).typed is None
        return is_open and len(self.for_answer(student, question, answer)) > 1

    def for_earlier_answers(self, student: Student, question: str) -> list[Mark]:
        """The marks for what this student answered in other attempts, latest first."""
        digests = _digests(student, question)
        return [mark for digest in digests for mark in self.for_answer(student, question, digest)]

    def apply(self, student: Student, outcome: Outcome) -> Outcome:
        """Add the hand marks to what was marked automatically."""
        name, rubric = outcome.question.name, self.rubrics[outcome.question.name]
        overruling = self.overruling(student, name)
        found = self.for_answer(student, name, answer_digest(outcome.given)) if rubric.lines else []
        if not found and overruling == BLANK:
            return outcome
        marked = HandMarked(**vars(outcome))
        if overruling.typed is not None:
            mark = overruling
        else:
            mark = found[0] if len(found) == 1 else BLANK
            mark = replace(mark, comment=f"{mark.comment} {overruling.comment}".strip())
        marked.comment = mark.comment
        if (points := mark.points(rubric)) is not None:
            marked.verdict, marked.points = "marked", points
            marked.message = outcome.message if outcome.mistakes else ""
            marked.marker = None if mark is overruling else mark.marker
        if mark.lines is not None and rubric.total(mark.lines) is not None:
            lines = rubric.lines.items()
            marked.lines = [(line.text, line.points, key in mark.lines) for key, line in lines]
        return marked

    def is_current(self, question: str, answer: str) -> bool:
        """Whether this is still anyone's answer."""
        return (question, answer) in self._authors

    def edit(self, edit: Edit) -> None:
        """Apply an edit to the students who give its answer or, if none still does, who gave it."""
        question, answer = edit.question, edit.answer
        check_points(edit.mark.typed, question, self.rubrics[question])
        given = self._rows[question, answer]
        students = self._authors.get((question, answer)) or [
            student for student in self._students if answer in _digests(student, question)
        ]
        own = {self._key_in_use(one, question, answer): one for one in students}
        standing = {key: self.for_answer(one, question, answer) for key, one in own.items()}
        if not students:  # the work has been removed, and may yet come back
            standing[""] = [row.mark for row in given.get("", [])]
        # Rows under keys no longer in use follow suit, or a late student would inherit them.
        for key in [*standing, *(key for key in given if key not in standing)]:
            old = standing[key] if key in standing else [row.mark for row in given[key]]
            new = edit.made_to(old, adds_rival=key in standing)
            self._put(key, own[key].name if key in own else "", question, answer, new)

    def save(self) -> None:
        self.file.save = self.journal.save = self._next_save
        self.file.write(self.folder / FILE, self.rubrics)
        store(self.folder / JOURNAL, self.journal)
        self._next_save += 1

    def notes(self) -> Iterator[str]:
        """Say what in marks.csv needs the instructor's attention."""
        if self.restored:
            yield (
                "marks.csv was saved from an older copy, perhaps by a spreadsheet left open. The "
                f"marks given since ({self.restored}) still count."
            )
        disputed = sum(
            any(self.is_disputed(student, *place) for student in students)
            for place, students in self._authors.items()
        )
        if disputed:
            yield (
                f"Answers with two marks that differ: {disputed}. They stay pending until you "
                "choose between them in byhand mark."
            )
        overruled = {row.student for row in self.file.rows if not row.answer}
        if unknown := sorted(overruled - self._holders.keys()):
            yield (
                f"marks.csv has marks for {', '.join(unknown[:5])}, which fit no work that could "
                "be marked. Copy its first column from the column 'student' of gradebook.csv."
            )

    @cached_property
    def _authors(self) -> dict[tuple[str, str], list[Student]]:
        authors = defaultdict(list)
        for student in self._students:
            for name, answer in student.work.answers.items():
                if self.rubrics[name].lines:
                    authors[name, answer_digest(answer.value)].append(student)
        return dict(authors)

    def _passes_to(self, student: Student, row: Row) -> bool:
        """Whether a row under another key counts for a student who gave the same answer."""
        if SIMULATED.search(row.other.get("name", "")) and not SIMULATED.search(student.name):
            return False
        # If the key's holder never gave this answer, the work was filed differently when marked.
        holder = self._holders.get(row.student)
        return row.shared or not holder or row.answer not in _digests(holder, row.question)

    def _key_in_use(self, student: Student, question: str, answer: str) -> str:
        """The latest of a student's keys that has a mark for this answer, or their present one."""
        given = self._rows[question, answer]
        used = (key for key in reversed(student.keys) if key in given)
        return next(used, student.key)

    def _index(self, row: Row) -> None:
        self._rows[row.question, row.answer].setdefault(row.student, []).append(row)

    def _put(self, key: str, name: str, question: str, answer: str, marks: list[Mark]) -> None:
        """Make these the student's marks for an answer, keeping cells that were added by hand."""
        marks = list(dict.fromkeys(marks))
        rows = self._rows[question, answer].setdefault(key, [])
        if marks == [row.mark for row in rows]:
            return
        for row, mark in zip(rows, marks, strict=False):
            row.mark, row.shared = mark, True
        for mark in marks[len(rows) :]:
            rows.append(Row(key, question, answer, mark, {"name": name}, shared=True))
            self.file.rows.append(rows[-1])
        for spare in rows[len(marks) :]:
            rows[0].other = spare.other | rows[0].other
            self.file.rows = [row for row in self.file.rows if row is not spare]
        del rows[len(marks) :]
        change = {"save": self._next_save, "name": name, "marks": list(map(vars, marks))}
        self.journal.changes[f"{question} {answer} {key}"] = change

    def _restore_lost_saves(self) -> int:
        """Put back marks saved after this copy of the file was, and count them."""
        lost = {at: one for at, one in self.journal.changes.items() if one["save"] > self.file.save}
        restored = 0
        for place, change in lost.items():
            question, answer, key = place.split(" ", 2)
            present = [row.mark for row in self._rows[question, answer].get(key, [])]
            if missing := [m for m in map(mark_from_json, change["marks"]) if m not in present]:
                self._put(key, change["name"], question, answer, present + missing)
                restored += 1
        return restored

    def _mend_keys(self) -> None:
        """A spreadsheet writes ? for each letter that its encoding lacks. Find who was meant."""
        for row in self.file.rows:
            if "?" in row.student and row.student not in self._holders:
                fits = [key for key in self._holders if _could_become(key, row.student)]
                row.student = fits[0] if len(fits) == 1 else row.student


def _digests(student: Student, question: str) -> list[str]:
    """Digest each answer that a student has given to a question, latest first."""
    answers = (attempt.work.answers.get(question) for attempt in reversed(student.attempts))
    return list(dict.fromkeys(answer_digest(answer.value) for answer in answers if answer))


def _could_become(key: str, damaged: str) -> bool:
    return len(key) == len(damaged) and all(
        was == now or (now == "?" and not was.isascii())
        for was, now in zip(key, damaged, strict=True)
    )

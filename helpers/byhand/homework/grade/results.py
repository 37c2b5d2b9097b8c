"""Write DIR/results: gradebooks, feedback, the class summary and the marking pages."""

import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from byhand.bank.advice import Adviser
from byhand.display import listed
from byhand.homework import sheets
from byhand.homework.grade import decisions, feedback
from byhand.homework.grade.class_pages import summary_page
from byhand.homework.grade.grading import Graded, Result
from byhand.homework.grade.mistakes import COLUMNS, adviser_for, mistakes_made, practice_for
from byhand.homework.lms.gradebook import UPLOAD_STEPS
from byhand.homework.marking.page import reading_copy
from byhand.homework.progress import progress
from byhand.homework.results_folder import ResultsFolder

RESULTS = Path("results")


@dataclass
class Written:
    statuses: Counter[str]
    files: list[Path]  # the ones to open or upload
    notes: list[str]
    flagged: int  # students with something in their notes
    undecided: dict[str, str]  # why each file holds a score back
    uploads: list[str]  # the steps, in order


def write_results(graded: Graded) -> Written:
    marks = graded.marks()
    results = [result.with_marks(marks) for result in graded.results]
    out = ResultsFolder(graded.folder / RESULTS, "Marks that should last belong in marks.csv.")
    out.write("gradebook.csv", sheets.for_excel(_gradebook_rows(graded, results)))
    adviser, homework = adviser_for(graded.assignment), graded.assignment.name
    made = [one for result in results for one in mistakes_made(result, homework)]
    out.write("mistakes.csv", sheets.for_excel([COLUMNS, *(one.row(adviser) for one in made)]))
    notes = [*marks.notes(), *_undated(graded)]
    scores = {one.student.key: one.score for one in results if one.score is not None}
    if gradebook := graded.gradebook:
        out.write(f"{gradebook.lms}-grades.csv", gradebook.filled(scores, graded.assignment.points))
        if not gradebook.out_of:
            points = sheets.points(graded.assignment.points)
            notes.append(f"The LMS's file gives no Points Possible, so scores are out of {points}.")
        elif gradebook.out_of != graded.assignment.points:
            notes.append(f"Scores for the LMS are scaled to its {gradebook.out_of:g} points.")
    notes += _write_feedback(graded, results, adviser, out)
    for question in graded.assignment.questions:
        if question.by_hand:
            out.write(f"marking/{question.name}.html", reading_copy(graded, question, marks))
    out.write("summary.html", summary_page(graded, results, made, notes))
    out.close()
    files = [out.path / name for name in out.now if "/" not in name]
    students = [result.student for result in results]
    attempts = list({one.digest: one for s in students for one in s.attempts}.values())
    return Written(
        Counter(result.status for result in results),
        files,
        graded.notes + notes + out.notes,
        flagged=sum(bool(result.flags) for result in results),
        undecided={decisions.label(s.undecided, attempts): s.held for s in students if s.undecided},
        uploads=list(_upload_steps(out)) if scores else [],
    )


def _upload_steps(out: ResultsFolder) -> Iterator[str]:
    """Yield what to upload, grades first: Moodle skips the grade of anyone who has feedback."""
    for lms, places in UPLOAD_STEPS.items():
        for name, place in zip((f"{lms}-grades.csv", f"{lms}-feedback.zip"), places, strict=True):
            if name in out.now:
                yield f"{name} ({place})"


def _undated(graded: Graded) -> Iterator[str]:
    """Name those whose lateness neither the LMS nor a date in the file's name can tell."""
    names = []
    for student in (result.student for result in graded.results if result.student.attempts):
        submitter = student.attempts[-1].submitter
        if not (submitter and (submitter.time or submitter.lms == "canvas" or student.person)):
            names.append(student.name)
    if names and graded.options.due:
        yield (
            f"--due cannot tell who was late among {listed(names[:5], len(names))}: no date "
            "could be read in their files' names."
        )


def _gradebook_rows(graded: Graded, results: list[Result]) -> Iterator[list[str]]:
    names = [question.name for question in graded.assignment.questions]
    yield [
        *("student_id", "name", "status", "score", "out_of", "points_so_far", "late"),
        *(f"q_{name}" for name in names),
        *("notes", "typed_id", "student", "file"),
    ]
    for result in results:
        student = result.student
        by_question = [
            "pending" if outcome.points is None else sheets.points(outcome.points)
            for outcome in result.outcomes.values()
        ]
        yield [
            *(student.student_id, student.name, result.status),
            *map(sheets.points, (result.score, graded.assignment.points, result.so_far)),
            "late" if student.late else "",
            *(by_question or [""] * len(names)),
            "; ".join(filter(None, [result.problem, *result.flags])),
            *(student.work.student_id, student.key),
            student.attempts[-1].file if student.attempts else "",
        ]


def _write_feedback(
    graded: Graded, results: list[Result], adviser: Adviser, out: ResultsFolder
) -> list[str]:
    handed_in = [result for result in results if result.student.attempts]
    archives: dict[str, zipfile.ZipFile] = {}
    with ExitStack() as closing, progress("Writing feedback", len(handed_in)) as advance:
        for result in handed_in:
            student, practice = result.student, practice_for(result, adviser)
            page = feedback.page(result, graded, practice)
            out.write(f"feedback/{feedback.file_name(student)}", page)
            reply = feedback.for_lms(result, graded, practice, page)
            if reply and student.submitter and not student.held:
                if (lms := student.submitter.lms) not in archives:
                    archives[lms] = closing.enter_context(out.archive(f"{lms}-feedback.zip"))
                archives[lms].writestr(*reply)
            advance()
    left = len(handed_in) - sum(len(archive.namelist()) for archive in archives.values())
    if archives and left:
        return [f"The feedback zip leaves out {left} with a held score, or no file in the LMS."]
    return []

"""Bring the automatic marks and the instructor's together, for a whole class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.homework.assignment import Assignment
from byhand.homework.grade import collecting, decisions
from byhand.homework.grade.match_students import match_students
from byhand.homework.grade.outcome import Outcome, withheld_points
from byhand.homework.grade.scoring import BLANK, Scorer
from byhand.homework.grade.student import Student
from byhand.homework.lms.gradebook import Gradebook, read_gradebook
from byhand.homework.marking import returned
from byhand.homework.marking.marks import Marks, marks_lock
from byhand.homework.progress import progress
from byhand.homework.storage import load_or_default, store

OPTIONS = Path("key", "grading.json")
LMS_EXPORT = Path("key", "lms-export.csv")
OTHER_DATA = "It was done on data that this assignment folder did not issue."


@dataclass
class Options:
    """What `grade` was last told, so that later runs need not be told again."""

    column: str | None = None
    due: str | None = None
    solutions: bool = False

    @classmethod
    def load(cls, folder: Path) -> "Options":
        return load_or_default(folder / OPTIONS, cls)

    def save(self, folder: Path) -> None:
        store(folder / OPTIONS, self)


@dataclass
class Result:
    student: Student
    outcomes: dict[str, Outcome]  # none, if the work could not be marked
    flags: list[str]
    unmarkable: str = ""
    problem: str = ""

    @property
    def status(self) -> str:
        waiting = any(outcome.points is None for outcome in self.outcomes.values())
        if self.unmarkable or self.student.held:
            return self.unmarkable or "held"
        return "pending" if waiting else "marked"

    @property
    def so_far(self) -> float | None:
        return sum(one.points or 0 for one in self.outcomes.values()) if self.outcomes else None

    @property
    def score(self) -> float | None:
        return self.so_far if self.status == "marked" else None

    def with_marks(self, marks: Marks) -> "Result":
        outcomes = {name: marks.apply(self.student, one) for name, one in self.outcomes.items()}
        before = withheld_points(self.outcomes.values())
        flags = [flag for flag in self.flags if flag not in before]
        return replace(self, outcomes=outcomes, flags=flags + withheld_points(outcomes.values()))


@dataclass
class Graded:
    """A class, before the instructor's marks are added."""

    folder: Path
    assignment: Assignment
    options: Options
    gradebook: Gradebook | None
    results: list[Result]
    notes: list[str]  # on what this run did with the files that it was given

    def marks(self) -> Marks:
        students = [result.student for result in self.results if result.outcomes]
        return Marks(self.folder, self.assignment, students)


def grade(
    folder: Path,
    submissions: Path | None = None,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    due: datetime | None = None,
    solutions: bool | None = False,
    rerun: bool = False,
    student: str | None = None,
    remove: bool = False,
    marks_files: Sequence[Path] = (),
) -> Graded:
    """Add any new submissions, and mark the whole class.

    `student` says whose the submission is, and `remove` takes it out of the class.
    `solutions=None` keeps the last choice. Markers' files may also be given as `submissions`.
    """
    assignment = Assignment.load(folder)
    options = Options.load(folder)
    options.column = column or options.column
    options.due = due.isoformat() if due else options.due
    options.solutions = options.solutions if solutions is None else solutions
    export = gradebook or folder / LMS_EXPORT
    listed = None
    if gradebook or export.exists():
        listed = read_gradebook(export, assignment, options.column)
    Marks(folder, assignment)  # a slip in that file is better reported before the long part
    delivery = returned.sort_delivery(submissions, marks_files, folder, assignment.name)
    submissions, sent_back = delivery.work, delivery.returned

    known, given = collecting.load_attempts(folder), []
    deciding = remove or student is not None
    if submissions and deciding and not submissions.exists():
        given = decisions.find_by_label(submissions, known)
    elif submissions:
        given = collecting.read_submissions(folder, assignment, submissions, known, rerun, remove)
        given = decisions.find_copies(submissions, given, known) if deciding else given
    if submissions and remove:
        given = decisions.removed(submissions, given, known)
    elif submissions:
        collecting.refuse_other_homework(submissions, given, assignment)
    attempts = collecting.current(collecting.updated(known, given))
    if not attempts and not deciding:
        raise ByhandError(f"Nothing is graded in {folder} yet. Run: byhand grade {folder} FILES")
    is_real = not any(collecting.SIMULATED.search(attempt.file) for attempt in attempts)
    if listed and not gradebook and is_real and _is_simulated(listed):
        listed = None
    if submissions and student is not None:
        students = match_students(attempts, listed, None)
        given = decisions.assigned(submissions, given, student, students)
        attempts = collecting.current(collecting.updated(known, given))

    collecting.save_attempts(folder, given, known)
    if gradebook:
        write_file(folder / LMS_EXPORT, gradebook.read_bytes())
    if options != Options.load(folder):
        options.save(folder)

    deadline = datetime.fromisoformat(options.due) if options.due else None
    students = match_students(attempts, listed, deadline)
    scorer, results = Scorer(assignment), []
    with progress("Marking", len(students)) as advance, scorer.solutions.hastened():
        for one in students:
            results.append(result_of(one, scorer))
            advance()
    notes = [*decisions.describe(given, students), *delivery.notes]
    graded = Graded(folder, assignment, options, listed, results, notes)
    if sent_back:
        with marks_lock(folder):
            marks = graded.marks()
            notes += [returned.take_in(file, marks) for file in sent_back]
            marks.save()
    return graded


def result_of(student: Student, scorer: Scorer) -> Result:
    work = student.work
    flags = student.flags + work.flags
    if work.status != "read":
        return Result(student, {}, flags, work.status, work.problem)
    if not scorer.knows(work):
        return Result(student, {}, flags, "other data", OTHER_DATA)
    automatic, noticed = scorer.score(work)
    outcomes = {}
    for question in scorer.assignment.questions:
        if not question.by_hand:
            outcome = automatic[question.name]
        elif answer := work.answers.get(question.name):
            outcome = Outcome(question, "pending", None, answer.value)
        else:
            outcome = Outcome(question, "blank", 0, message=BLANK)
        outcomes[question.name] = outcome
    return Result(student, outcomes, flags + noticed, problem=student.held)


def _is_simulated(gradebook: Gradebook) -> bool:
    return all(collecting.SIMULATED.search(person.name) for person in gradebook.people)

"""One student's files: which attempt counts, whether it was late, and whether the id is theirs."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from byhand.homework.grade.collecting import Attempt
from byhand.homework.grade.submission import RERUN, Work
from byhand.homework.lms.file_names import Submitter
from byhand.homework.lms.gradebook import Person

# Of several files from one student, the likeliest to be the homework comes first.
STATUSES = ("read", "no outputs", "unreadable", "too large", "other notebook", "no notebook")
MISSING = Work("missing", "Nothing was handed in.")


@dataclass
class Student:
    key: str  # what new marks are filed under
    attempts: list[Attempt] = field(default_factory=list)  # the one that counts is last
    person: Person | None = None
    given_id: str = ""  # by the instructor, for someone whom no LMS lists
    late: bool = False
    shares_id: bool = False
    in_team: bool = False
    held: str = ""  # why the score is held back
    undecided: Attempt | None = None  # the file that the instructor is asked about
    flags: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # every key whose marks are this student's

    @property
    def work(self) -> Work:
        return self.attempts[-1].work if self.attempts else MISSING

    @property
    def has_answers(self) -> bool:
        return any(attempt.work.status == "read" for attempt in self.attempts)

    @property
    def lms_attempt(self) -> Attempt | None:
        """The latest attempt that came through an LMS."""
        return next((one for one in reversed(self.attempts) if one.submitter), None)

    @property
    def submitter(self) -> Submitter | None:
        return self.lms_attempt.submitter if self.lms_attempt else None

    @property
    def logins(self) -> list[str]:
        """The ids that this student is known to have."""
        if self.submitter and self.submitter.lms == "blackboard":
            return [self.submitter.id.casefold()]
        return self.person.logins if self.person else [self.given_id] * bool(self.given_id)

    @property
    def name(self) -> str:
        if self.person:
            return self.person.name
        if self.submitter:
            return self.submitter.name or self.submitter.id
        by_file = self.shares_id or self.undecided or not self.work.student_id
        return self.given_id or (self.attempts[-1].file if by_file else self.work.student_id)

    @property
    def student_id(self) -> str:
        typed = self.work.student_id
        if self.logins and not is_among(typed, self.logins):
            return self.logins[0]
        return typed or (self.submitter.id if self.submitter else self.name)


def bare_id(student_id: str) -> str:
    """Drop leading zeros, as spreadsheets do, and the end of an email address."""
    return student_id.partition("@")[0].lstrip("0")


def is_among(typed: str, logins: list[str]) -> bool:
    return bare_id(typed) in map(bare_id, logins)


def choose_attempt(student: Student, due: datetime | None) -> None:
    """Sort the attempt that counts to the end, and work out whether it was late."""
    attempts = student.attempts
    by_lms = all(attempt.submitter for attempt in attempts)

    def lms_order(attempt: Attempt) -> tuple:
        submitter = attempt.submitter
        return (submitter.time, submitter.attachment) if submitter and by_lms else ()

    def arrival(attempt: Attempt) -> tuple:
        # Prose that was edited and not run again is later than the run that it shares.
        edits = sum(not answer.data for answer in attempt.work.answers.values())
        return lms_order(attempt), attempt.work.time, edits, attempt.collected

    attempts.sort(key=lambda one: (-STATUSES.index(one.work.status), arrival(one), one.file))
    if not attempts:
        return
    counted = attempts[-1]
    _hold_undated(student, [one for one in attempts if lms_order(one) == lms_order(counted)])
    passed_over = [
        attempt
        for attempt in attempts[:-1]
        if attempt.work.status in STATUSES[:-2] and attempt.work != counted.work
    ]
    if passed_over:
        unusable = any(attempt.work.status != "read" for attempt in passed_over)
        which = "the latest that can be marked" if unusable else "the latest"
        others = ", ".join(attempt.file for attempt in passed_over[-3:])
        student.flags.append(f"{len(passed_over) + 1} attempts, and {which} counts (not {others})")
    submitter = counted.submitter
    after_due = bool(due and submitter and submitter.time[:16] > due.isoformat()[:16])
    student.late = after_due or any(known and known.late for known in (submitter, student.person))


def _hold_undated(student: Student, unordered: list[Attempt]) -> None:
    """Hold the score if the attempt that counts is last only because --rerun has just run it."""

    def values(attempt: Attempt) -> dict:
        return {name: answer.value for name, answer in attempt.work.answers.items()}

    counted = student.attempts[-1]
    if student.held or counted.owner or RERUN not in counted.work.flags:
        return
    if rivals := [one for one in unordered if values(one) not in ({}, values(counted))]:
        student.undecided = counted
        student.held = (
            f"{counted.file} was saved without outputs, so it may be older than "
            f"{rivals[-1].file}, which has other answers. Remove it if it is."
        )


def flag_ids(students: list[Student]) -> None:
    """Flag each typed id that is not the student's own, or that a classmate typed too."""
    students = [student for student in students if not student.in_team]
    typed_by, owners = defaultdict(list), {}
    for student in students:
        typed_by[student.work.student_id].append(student)
        owners.update(dict.fromkeys(map(bare_id, student.logins), student))
    checkable = [one for one in students if one.logins and one.work.student_id]
    strangers = [one for one in checkable if not is_among(one.work.student_id, one.logins)]
    # If most differ, the class was told to use ids that the LMS does not know.
    if len(strangers) < max(10, len(checkable) / 2):
        for student in strangers:
            owner = owners.get(bare_id(student.work.student_id))
            whose = f"{owner.name}'s" if owner else "not theirs in the LMS"
            student.flags.append(f"used the id {student.work.student_id!r}, which is {whose}")
    for typed, sharing in typed_by.items():
        for student in sharing:
            student.shares_id = len(sharing) > 1
        for student in sharing if typed and len(sharing) > 1 else []:
            others = [other.name for other in sharing[:4] if other is not student]
            if not any(flag.startswith("used the id") for flag in student.flags):
                student.flags.append(f"the same id was used by {', '.join(others)}")

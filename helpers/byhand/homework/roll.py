"""Turn files into students: whose each is, which attempt counts, and whether the id is theirs."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from byhand.homework.collecting import Attempt
from byhand.homework.roster import Person, Roster
from byhand.homework.senders import Sender
from byhand.homework.submission import Work

# Of several files from one student, the likeliest to be the homework comes first.
STATUSES = ("read", "no outputs", "unreadable", "too large", "other notebook", "no notebook")
MISSING = Work("missing", "Nothing was handed in.")


@dataclass
class Student:
    key: str
    attempts: list[Attempt] = field(default_factory=list)  # the one that counts is last
    person: Person | None = None
    late: bool = False
    flags: list[str] = field(default_factory=list)

    @property
    def work(self) -> Work:
        return self.attempts[-1].work if self.attempts else MISSING

    @property
    def sent(self) -> Attempt | None:
        """The latest attempt that came through an LMS."""
        return next((one for one in reversed(self.attempts) if one.sender), None)

    @property
    def sender(self) -> Sender | None:
        return self.sent.sender if self.sent else None

    @property
    def logins(self) -> list[str]:
        """The ids that the LMS knows this student by."""
        if self.sender and self.sender.lms == "blackboard":
            return [self.sender.id.casefold()]
        return self.person.logins if self.person else []

    @property
    def name(self) -> str:
        known = self.person or self.sender
        return (known.name or known.id) if known else self.work.student_id or self.attempts[-1].file

    @property
    def student_id(self) -> str:
        typed = self.work.student_id
        if self.logins and not is_among(typed, self.logins):
            return self.logins[0]
        return typed or (self.sender.id if self.sender else self.name)

    @property
    def keys(self) -> list[str]:
        """Every key that marks may have been given under."""
        return list(dict.fromkeys([*map(key_of, self.attempts), self.key]))


def key_of(attempt: Attempt) -> str:
    if attempt.sender:
        return f"{attempt.sender.lms}-{attempt.sender.id}".casefold()
    typed = attempt.work.student_id
    return f"id-{typed}" if typed else f"file-{attempt.file}".casefold()


def is_among(typed: str, logins: list[str]) -> bool:
    return _bare(typed) in map(_bare, logins)


def take_roll(
    attempts: list[Attempt], roster: Roster | None, due: datetime | None
) -> list[Student]:
    students: dict[str, Student] = {}
    for person in filter(None, roster.people if roster else []):
        key = f"{roster.lms if roster else ''}-{person.id}"
        students[key] = Student(key, person=person)
    for attempt in attempts:
        if attempt.sender:
            students.setdefault(key_of(attempt), Student(key_of(attempt))).attempts.append(attempt)

    # A file that came by email joins the one student whose id it carries.
    owners, users = defaultdict(set), defaultdict(set)
    for student in students.values():
        for login in student.logins:
            owners[_bare(login)].add(student.key)
        for attempt in student.attempts:
            users[_bare(attempt.work.student_id)].add(student.key)
    for attempt in attempts:
        if not attempt.sender:
            typed = _bare(attempt.work.student_id)
            fits = (owners[typed] or users[typed]) if typed else set()
            key = next(iter(fits)) if len(fits) == 1 else key_of(attempt)
            students.setdefault(key, Student(key)).attempts.append(attempt)

    for student in students.values():
        settle(student, due)
        if roster and not student.person:
            student.flags.append("not in the LMS's gradebook")
    _check_ids(list(students.values()))
    return sorted(students.values(), key=lambda student: (student.name.casefold(), student.key))


def _bare(student_id: str) -> str:
    """Spreadsheets drop leading zeros, and students add or drop the end of an email address."""
    return student_id.partition("@")[0].lstrip("0")


def settle(student: Student, due: datetime | None) -> None:
    """Put last the attempt that counts, and say whether it was late."""
    attempts = student.attempts
    by_lms = all(attempt.sender for attempt in attempts)

    def arrival(attempt: Attempt) -> tuple:
        sender = attempt.sender
        order = (sender.time, sender.attachment) if sender and by_lms else ()
        return order, attempt.work.time

    attempts.sort(key=lambda one: (-STATUSES.index(one.work.status), arrival(one), one.file))
    if not attempts:
        return
    counted = attempts[-1]
    rivals = [
        attempt
        for attempt in attempts[:-1]
        if attempt.work.status in STATUSES[:-2] and attempt.work != counted.work
    ]
    if rivals:
        unusable = any(attempt.work.status != "read" for attempt in rivals)
        which = "the latest that can be marked" if unusable else "the latest"
        others = ", ".join(attempt.file for attempt in rivals[-3:])
        student.flags.append(f"{len(rivals) + 1} attempts, and {which} counts (not {others})")
    sender = counted.sender
    after_due = bool(due and sender and sender.time[:16] > due.isoformat()[:16])
    student.late = after_due or any(known and known.late for known in (sender, student.person))


def _check_ids(students: list[Student]) -> None:
    typed_by, owners = defaultdict(list), {}
    for student in students:
        typed_by[student.work.student_id].append(student)
        owners.update(dict.fromkeys(map(_bare, student.logins), student))
    checkable = [one for one in students if one.logins and one.work.student_id]
    strangers = [one for one in checkable if not is_among(one.work.student_id, one.logins)]
    # If most differ, the class was told to use ids that the LMS does not know.
    if len(strangers) < max(10, len(checkable) / 2):
        for student in strangers:
            owner = owners.get(_bare(student.work.student_id))
            whose = f"{owner.name}'s" if owner else "not theirs in the LMS"
            student.flags.append(f"used the id {student.work.student_id!r}, which is {whose}")
    for typed, sharing in typed_by.items():
        for student in sharing if typed and len(sharing) > 1 else []:
            others = [other.name for other in sharing[:4] if other is not student]
            if not any(flag.startswith("used the id") for flag in student.flags):
                student.flags.append(f"the same id was used by {', '.join(others)}")

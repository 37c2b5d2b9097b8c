"""Carry out `grade --student` and `grade --remove`: the instructor's word on whose a file is."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from byhand.display import listed
from byhand.errors import ByhandError, suggest
from byhand.homework.grade.collecting import Attempt
from byhand.homework.grade.match_students import words
from byhand.homework.grade.student import Student, is_among
from byhand.homework.recorder import tidy_id


def label(attempt: Attempt, attempts: list[Attempt]) -> str:
    """Name a file for the command line, with part of its digest if another has the same name."""
    shared = sum(other.file == attempt.file for other in attempts) > 1
    return f"{attempt.file}@{attempt.digest[:6]}" if shared else attempt.file


def find_by_label(name: Path, known: list[Attempt]) -> list[Attempt]:
    """Find the collected file that is called `name`."""
    found = [one for one in known if name in (Path(one.file), Path(f"{one.file}@{one.digest[:6]}"))]
    if len(found) > 1:
        choices = suggest("", [label(one, found) for one in found])
        raise ByhandError(f"{len(found)} files are called {name}. {choices}")
    if not found:
        choices = suggest(name, [attempt.file for attempt in known], most=5) if known else ""
        raise ByhandError(f"There is no file {name}, here or among those graded. {choices}")
    return found


def find_copies(path: Path, read: list[Attempt], known: list[Attempt]) -> list[Attempt]:
    """Find a file among those collected, where it may have come in a folder, by a longer name."""
    place = f"/{path.resolve().as_posix()}"
    works = [attempt.work for attempt in read]
    return [one for one in known if place.endswith(f"/{one.file}") and one.work in works] or read


def removed(path: Path, attempts: list[Attempt], known: list[Attempt]) -> list[Attempt]:
    digests = {attempt.digest for attempt in known}
    if found := [replace(one, removed=True) for one in attempts if one.digest in digests]:
        return found
    raise ByhandError(f"{path} has not been graded, so there is nothing to remove.")


def assigned(
    path: Path, attempts: list[Attempt], who: str, students: list[Student]
) -> list[Attempt]:
    """Give a file to the student whom `who` names."""
    if len({attempt.file for attempt in attempts}) > 1:
        raise ByhandError(f"{path} holds several files. With --student, name just one.")
    who = tidy_id(who)
    unlisted = next((one for one in students if one.key == who and not _is_known(one)), None)
    if unlisted:  # known only by a file, which so becomes theirs too
        owner, attempts = f"id-{unlisted.student_id}".casefold(), [*unlisted.attempts, *attempts]
    else:
        owner = _find_student(who, attempts[0].work.student_id, students)
    return [replace(attempt, owner=owner, removed=False) for attempt in attempts]


def describe(given: list[Attempt], students: list[Student]) -> Iterator[str]:
    """Say which of the files just given are left out, or go to a student by decision."""
    if left_out := [attempt.file for attempt in given if attempt.removed]:
        yield f"Removed: {listed(left_out[:3], len(left_out))}. To put a file back, use --student."
    digests = {attempt.digest for attempt in given if attempt.owner}
    for student in students:
        for attempt in student.attempts:
            if attempt.digest in digests:
                counted = student.attempts[-1]
                which = "" if attempt is counted else f" The attempt that counts is {counted.file}."
                yield f"{attempt.file} belongs to {student.name}.{which}"


def _is_known(student: Student) -> bool:
    return bool(student.person or student.submitter or student.given_id)


def _find_student(who: str, typed: str, students: list[Student]) -> str:
    if not who:
        raise ByhandError("--student needs the student's id or name.")
    known = list(filter(_is_known, students))
    found = (
        [one for one in known if who == one.key or is_among(who, one.logins)]
        or [one for one in known if sorted(words(one.name)) == sorted(words(who))]
        or [one for one in known if one.submitter and who == one.work.student_id]
    )
    if len(found) > 1:
        choices = ", ".join(f"{one.key} for {one.name}" for one in found[:5])
        raise ByhandError(f"{who!r} could be {len(found)} students. Give one of {choices}.")
    if not found and who != typed and any(one.person for one in known):
        choices = suggest(who, [name for one in known for name in (one.name, *one.logins[:1])])
        raise ByhandError(f"Nobody in the gradebook has the id or name {who!r}. {choices}")
    return found[0].key if found else f"id-{who}"

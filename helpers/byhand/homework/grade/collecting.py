"""Store what was read from each file, so that late work adds to the class already graded.

Each run of `grade` adds one batch file to handed_in/, in one step, so an interrupted run adds
nothing. A later batch's entry for a file replaces an earlier one's.
"""

import os
import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.homework.assignment import KEY, Assignment
from byhand.homework.grade.submission import OTHER_HOMEWORK, RERUN, Answer, Work, read_work
from byhand.homework.grade.uploads import UnusableError, Upload, notebooks_in, open_uploads
from byhand.homework.lms.file_names import Submitter, parse_file_name
from byhand.homework.progress import progress
from byhand.homework.storage import read_stored, store

HANDED_IN = Path("handed_in")
FIGURES = HANDED_IN / "figures"
OWN_FOLDERS = ("key", "student", "results", HANDED_IN.name)
SIMULATED = re.compile(r"(?:^|[/_ ])simulated ?student ?\d", re.IGNORECASE)


@dataclass
class Attempt:
    digest: str  # of the file's name and content
    file: str
    work: Work
    collected: float = 0.0  # when grade first saw it
    owner: str = ""  # the key of the student whom the instructor named
    removed: bool = False
    former_key: str = ""  # what release 0.1.0 made of its name
    submitter: Submitter | None = None  # set by match_students, where it trusts the file's name


@dataclass
class _Batch:
    attempts: list[Attempt]


def read_submissions(
    folder: Path,
    assignment: Assignment,
    path: Path,
    known: list[Attempt],
    rerun: bool,
    removing: bool,
) -> list[Attempt]:
    """Read a zip, a folder or a file. A file among `known` keeps its name, date and owner."""
    found = []
    with open_uploads(path) as uploads, progress("Reading", len(uploads)) as advance:
        if not removing:
            _refuse_assignment_folders(path, uploads)
        names = [upload.name.encode("utf-8", "replace").decode() for upload in uploads]
        # A folder and a zip of it must give the same names, or everyone would be there twice.
        top = os.path.commonprefix(names).rpartition("/")[0] + "/" if len(names) > 1 else ""
        for upload, name in zip(uploads, names, strict=True):
            submitter = parse_file_name(name)
            if parse_file_name(name.removeprefix(top)) == submitter:
                name = name.removeprefix(top)
            for digest, work, figures in read_upload(upload, assignment, rerun):
                # A stray file that belongs to nobody, such as an LMS's index, is not a student.
                if work.status != "no notebook" or submitter or ".ipynb" in name:
                    found.append(Attempt(digest, name, work, time.time()))
                for figure, image in figures.items():
                    write_file(folder / FIGURES / figure, image)
            advance()
    if not found:
        raise ByhandError(f"{path} holds no notebook.")
    return list(_merged(found, known))


def refuse_other_homework(path: Path, attempts: list[Attempt], assignment: Assignment) -> None:
    """Refuse another week's download, which would add its whole class to this week's."""
    foreign = sum(attempt.work.problem == OTHER_HOMEWORK for attempt in attempts)
    if foreign and not any(attempt.work.status == "read" for attempt in attempts):
        raise ByhandError(f"{path} holds another homework, not {assignment.name}. Check the names.")


def read_upload(
    upload: Upload, assignment: Assignment, rerun: bool = False
) -> Iterator[tuple[str, Work, dict[str, bytes]]]:
    """Yield a digest, the work and its figures, for each notebook. A bad file gives a status."""
    name = upload.name.encode("utf-8", "replace")
    try:
        for content in notebooks_in(upload):
            figures: dict[str, bytes] = {}
            work = _read(content, assignment, figures, rerun)
            yield sha256(name + content).hexdigest()[:20], work, figures
    except UnusableError as error:
        yield sha256(name).hexdigest()[:20], Work(error.status, str(error)), {}


def load_attempts(folder: Path) -> list[Attempt]:
    """Load every file that has been collected, the removed ones too."""
    found = {}
    files = (folder / HANDED_IN).glob("[!.]*.json")
    for file in sorted(files, key=lambda file: (file.name.startswith("batch-"), file.name)):
        stored = read_stored(file)
        if "attempts" not in stored:  # release 0.1.0 wrote one file for each attempt
            sender = stored.pop("sender")
            key = Submitter(**sender).key if sender else ""
            stored = {"attempts": [stored | {"digest": file.stem, "former_key": key}]}
        for entry in stored["attempts"]:
            answers = {name: Answer(**one) for name, one in entry["work"]["answers"].items()}
            work = Work(**entry["work"] | {"answers": answers})
            found[entry["digest"]] = Attempt(**entry | {"work": work})
    return list(found.values())


def save_attempts(folder: Path, attempts: list[Attempt], known: list[Attempt]) -> None:
    """Store, as one batch, those of `attempts` that are new or changed."""
    before = {attempt.digest: attempt for attempt in known}
    if changed := [one for one in attempts if before.get(one.digest) != one]:
        batches = (folder / HANDED_IN).glob("batch-[0-9]*-*.json")
        number = 1 + max((int(file.name.split("-")[1]) for file in batches), default=0)
        name = f"batch-{number:05}-{secrets.token_hex(4)}.json"  # two runs may share a number
        store(folder / HANDED_IN / name, _Batch(changed))


def updated(known: list[Attempt], changes: list[Attempt]) -> list[Attempt]:
    return list({attempt.digest: attempt for attempt in [*known, *changes]}.values())


def current(attempts: list[Attempt]) -> list[Attempt]:
    """Leave out removed files, and a simulated class once real work has arrived."""
    kept = [attempt for attempt in attempts if not attempt.removed]
    return [attempt for attempt in kept if not SIMULATED.search(attempt.file)] or kept


def _refuse_assignment_folders(path: Path, uploads: list[Upload]) -> None:
    place = path.resolve()
    inside = any(
        part.name in OWN_FOLDERS and (part.parent / KEY).exists()
        for part in (place, *place.parents)
    )
    if inside or any(f"/{upload.name}".endswith(f"/{KEY.as_posix()}") for upload in uploads):
        raise ByhandError(
            f"{path} {'is part of' if inside else 'holds'} an assignment folder. Name what the "
            "students handed in, and grade one assignment at a time."
        )


def _read(content: bytes, assignment: Assignment, figures: dict[str, bytes], rerun: bool) -> Work:
    try:
        work = read_work(content, assignment, figures)
        if rerun and work.status == "no outputs":
            from byhand.homework.grade import rerun as kernel

            work = read_work(kernel.rerun(content), assignment, figures)
            work.flags.append(RERUN)
    except UnusableError as error:
        return Work(error.status, str(error))
    except ByhandError:  # the fault is this computer's, not the file's
        raise
    except Exception as error:  # whatever one file does, the batch goes on
        return Work("unreadable", f"The file could not be read ({type(error).__name__}).")
    return work


def _merged(found: list[Attempt], known: list[Attempt]) -> Iterator[Attempt]:
    def content(attempt: Attempt) -> tuple[str, str]:
        return attempt.file, repr(attempt.work)

    by_digest = {attempt.digest: attempt for attempt in known}
    by_content = {content(attempt): attempt for attempt in known}
    for attempt in found:
        earlier = by_digest.get(attempt.digest) or by_content.get(content(attempt))
        if earlier and attempt.work.status == "read":  # or it may hold what --rerun found
            earlier = replace(earlier, work=attempt.work)
        yield earlier or attempt

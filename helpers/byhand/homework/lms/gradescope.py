"""A Gradescope autograder: the zip to upload, and what runs there on each submission."""

import ast
import json
import re
import sys
import tomllib
import zipfile
from datetime import datetime
from importlib import metadata
from pathlib import Path

from byhand import locations
from byhand.bank.advice import Adviser
from byhand.bank.notebooks import templates
from byhand.course import pack
from byhand.errors import ByhandError
from byhand.files import write_file, write_zip
from byhand.homework import recorder
from byhand.homework.assignment import AUTOGRADER, KEY, Assignment
from byhand.homework.grade.collecting import Attempt, read_upload
from byhand.homework.grade.grading import Result, result_of
from byhand.homework.grade.mistakes import adviser_for, practice_on
from byhand.homework.grade.outcome import Outcome
from byhand.homework.grade.scoring import Scorer
from byhand.homework.grade.student import Student, choose_attempt, is_among
from byhand.homework.grade.uploads import open_uploads

SCRIPTS = Path(__file__).with_name("templates")
NOT_NEEDED = {"byhand", "anywidget", "jupyterlab", "nbconvert"}


def write_autograder(folder: Path, assignment: Assignment) -> Path:
    """Write the zip, with this release of byhand and pins for the libraries that made the key."""
    imported = {
        name.split(".")[0]
        for code in assignment.program
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None) or node.names[0].name]
    }
    homes = metadata.packages_distributions()
    project = tomllib.loads((locations.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    on_every_system = [line for line in project["project"]["dependencies"] if ";" not in line]
    wanted = {re.split(r"[^\w-]", line)[0] for line in on_every_system}
    wanted.update(one for name in imported for one in homes.get(name, []))
    pins = [f"{name}=={metadata.version(name)}\n" for name in sorted(wanted - NOT_NEEDED)]
    path = folder / AUTOGRADER
    with write_zip(path) as archive:
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16  # executable, on Unix
            archive.writestr(script, (SCRIPTS / name).read_text(encoding="utf-8"))
        archive.writestr("requirements.txt", "".join(pins))
        archive.writestr("python-version.txt", "{}.{}".format(*sys.version_info))
        archive.write(folder / KEY, KEY.as_posix())
        for file, name in pack.package_files():
            archive.write(file, name)
        for file, name in pack.bank_files():  # to recommend practice
            archive.write(file, f"byhand/_course/{name}")
    return path


def setup_advice(assignment: Assignment) -> str:
    """Say how to split the points in Gradescope, where hand marks are separate questions."""
    by_hand = {one.name: one.points for one in assignment.questions if one.by_hand}
    advice = f"Give the autograder {assignment.points - sum(by_hand.values()):g} points."
    if by_hand:
        questions = ", ".join(f"{name} ({points:g})" for name, points in by_hand.items())
        advice += f" Enable manual grading, and add to the outline: {questions}."
    return advice


def run(root: Path) -> None:
    """Grade the one submission under `root`, and write Gradescope's results.json."""
    assignment = Assignment.load(root / "source")
    try:
        with open_uploads(root / "submission") as uploads:
            attempts = [
                Attempt(digest, upload.name, work)
                for upload in uploads
                for digest, work, _ in read_upload(upload, assignment)
            ]
    except ByhandError:
        attempts = []
    student = Student("", attempts)
    choose_attempt(student, None)
    result = result_of(student, Scorer(assignment))
    about = json.loads((root / "submission_metadata.json").read_text(encoding="utf-8"))
    result.flags += _metadata_flags(student, about)
    write_file(root / "results" / "results.json", json.dumps(_report(result, assignment)))


def _metadata_flags(student: Student, about: dict) -> list[str]:
    users = about.get("users", [])
    ids = (user.get(field) for user in users for field in ("email", "sid", "id"))
    logins, typed = [recorder.tidy_id(one) for one in ids if one], student.work.student_id
    flags = [] if not typed or is_among(typed, logins) else [f"the id {typed!r} is not theirs"]
    # A student's own due date includes any extension.
    dates = [(one.get("assignment") or {}).get("due_date") for one in (about, *users)]
    due = max(map(datetime.fromisoformat, filter(None, dates)), default=None)
    if due and (sent := about.get("created_at")) and datetime.fromisoformat(sent) > due:
        flags.append("late")
    return flags


def _report(result: Result, assignment: Assignment) -> dict:
    """Build the results. Until they are published, a student learns only what was read."""
    left = [one.question.name for one in result.outcomes.values() if one.verdict == "blank"]
    receipt = f"Read {len(result.outcomes) - len(left)} of {len(assignment.questions)} answers."
    receipt += f" Not answered: {', '.join(left)}." if left else ""
    if by_hand := sum(one.points for one in assignment.questions if one.by_hand):
        receipt += f" {by_hand:g} of the {assignment.points:g} points are marked by hand."
    if result.problem:
        receipt = f"NOT MARKED. {result.problem} Run every cell, save, and upload the .ipynb file."
    tests: list[dict] = [{"name": "What was received", "output": receipt, "visibility": "visible"}]
    tests[0]["status"] = "failed" if result.problem else "passed"  # with no score, it would pass
    adviser = adviser_for(assignment, templates)  # the autograder has templates, but no lessons
    tests += [_test(one, adviser) for one in result.outcomes.values() if not one.question.by_hand]
    if result.flags:
        flags = "\n".join(result.flags)
        tests.append({"name": "Flags", "output": flags, "status": "failed", "visibility": "hidden"})
    return {
        "score": sum(test.get("score", 0) for test in tests),  # Gradescope has no blank score
        "test_output_format": "text",
        "tests": tests,
        "extra_data": {"status": result.status},
    }


def _test(outcome: Outcome, adviser: Adviser) -> dict:
    question = outcome.question
    lines = [] if outcome.given is None else [f"You gave {recorder.shown(outcome.given)}."]
    lines.append(outcome.message)
    if question.see and outcome.points != question.points:
        lines.append(f"See {question.see}.")
        if practice := practice_on(outcome, adviser):
            lines.append(f"To practise, run {practice.call} in a lesson.")
    return {
        "name": f"{question.title} [{question.name}]",
        "score": outcome.points,
        "max_score": question.points,
        "output": "\n".join(filter(None, lines)),
        "visibility": "after_published",
    }


if __name__ == "__main__":
    run(Path(sys.argv[1]))

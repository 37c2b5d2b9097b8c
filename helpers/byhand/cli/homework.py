"""`byhand assign`, `simulate`, `grade` and `mark`."""

import os
import re
import shlex
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from byhand.cli.speed import collect_garbage_seldom, use_one_blas_thread

if TYPE_CHECKING:
    from byhand.homework.grade.results import Written

app = typer.Typer()
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that assign wrote.")]
Lms = StrEnum("Lms", "canvas moodle blackboard brightspace")


@app.command()
def assign(
    masters: Annotated[
        list[str],
        typer.Argument(help="A number, such as 04, or a master's path. Several make one notebook."),
    ],
    out: Annotated[Path, typer.Option(help="The assignment folder to write.")],
    samples: Annotated[
        int, typer.Option(min=1, max=20_000, help="How many different samples to prepare.")
    ] = 1000,
    revise: Annotated[
        bool, typer.Option("--revise", help="Take changed solutions or points for issued work.")
    ] = False,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Also write a Gradescope autograder.")
    ] = False,
) -> None:
    """Make the homework notebook to post, and the private key that grades it."""
    collect_garbage_seldom()
    use_one_blas_thread()

    from byhand.homework.assign import issuing
    from byhand.homework.assignment import AUTOGRADER
    from byhand.homework.master import find_master

    issued = issuing.assign(list(map(find_master, masters)), out, samples, revise)
    made = issued.assignment
    sizes = {"question": len(made.questions), "point": made.points, "sample": len(made.samples)}
    print(made.title, ", ".join(map(counted, sizes.values(), sizes)) + ".", *issued.notes, sep="\n")
    print(f"\nPost this file:  {issued.notebook}")
    print(f"Printable copy:  {issued.notebook.with_suffix('.html')}")
    if gradescope or (out / AUTOGRADER).exists():  # an old one would mark by the old key
        from byhand.homework.lms.gradescope import setup_advice, write_autograder

        print(f"For Gradescope:  {write_autograder(out, made)}\n  {setup_advice(made)}")
    print(f"Keep the rest of {out} private, and keep it: grading needs it.")


@app.command()
def simulate(
    folder: Folder,
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("class.zip"),
    students: Annotated[int, typer.Option(min=1, max=9999)] = 200,
    lms: Annotated[Lms, typer.Option(help="Whose file names to use.")] = Lms.canvas,
    seed: int = 0,
) -> None:
    """Make up a class, with mistakes and accidents, to try grading on."""
    from byhand.homework.grade import simulating

    _, *export = simulating.simulate(folder, out, students, lms.value, seed)
    options = f" --gradebook {shell_quoted(export[0])}" if export else ""
    print(f"Wrote {students} simulated students. Try:")
    print(f"  byhand grade {shell_quoted(folder)} {shell_quoted(out)}{options}")


@app.command()
def grade(
    folder: Folder,
    submissions: Annotated[
        Path | None,
        typer.Argument(help="An LMS's zip, a folder or one notebook, to add to those graded."),
    ] = None,
    marks_files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[MARKS]...", help="Files that markers sent back from packets."),
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(help="A Canvas gradebook or Moodle worksheet to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The gradebook's column to fill.")] = None,
    due: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"],
            help="The deadline, for Blackboard and Brightspace.",
        ),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Put worked solutions in the feedback.")
    ] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Run students' code where no outputs were saved.")
    ] = False,
    student: Annotated[
        str | None, typer.Option(help="Say whose the one file is, by login or full name.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take the file out of those graded.")
    ] = False,
) -> None:
    """Mark submissions, and write the gradebook, feedback and class summary."""
    collect_garbage_seldom()
    use_one_blas_thread()

    from byhand.homework.grade import grading, results

    if remove and student is not None:
        raise typer.BadParameter("give either --student or --remove.")
    if (remove or student is not None) and not submissions:
        raise typer.BadParameter("name the file, as in: byhand grade DIR late.ipynb --student ID")
    if rerun and not submissions:
        raise typer.BadParameter("name the submissions again, to rerun them.", param_hint="--rerun")
    if rerun:
        print("--rerun runs students' code on this computer, with your access to its files.")
    graded = grading.grade(
        folder,
        submissions,
        gradebook=gradebook,
        column=column,
        due=due,
        solutions=solutions,
        rerun=rerun,
        student=student,
        remove=remove,
        marks_files=marks_files or (),
    )
    print_results(results.write_results(graded), folder)


@app.command()
def term(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Graded assignment folders, in order.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("term"),
) -> None:
    """Follow mistakes and students across homeworks, in one page and one CSV file."""
    collect_garbage_seldom()
    use_one_blas_thread()

    from byhand.homework.term.report import write_term

    made = write_term(folders, out)
    found = made.findings
    print(f"{counted(made.students, 'student')}, in this order: {', '.join(made.weeks)}.")
    print(f"Mistakes: {found['persists']} persisting, {found['faded']} faded.")
    print(
        "Students:",
        ", ".join(f"{found[s]} {s}" for s in ("missing", "slipping", "struggling")) + ".",
    )
    print(*(f"  {file}" for file in made.files), *made.notes, sep="\n")


def print_results(written: "Written", folder: Path) -> None:
    statuses = written.statuses
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"{counted(statuses.total(), 'student')}: {counts or 'none graded'}.")
    print(f"{written.flagged:,} flagged{': summary.html says why' * bool(written.flagged)}.")
    print(*(f"  {file}" for file in written.files), *written.notes, sep="\n")
    if written.uploads:
        print("Upload in this order:")
        print(*(f"  {n}. {step}" for n, step in enumerate(written.uploads, 1)), sep="\n")
    if any(step.startswith("moodle-grades") for step in written.uploads):
        print(
            "Moodle skips anyone whose grade or feedback is newer than your worksheet. After any "
            "upload, download it afresh for --gradebook."
        )
    if written.undecided:
        print("A held score stays blank until you say whose its file is, or --remove the file:")
    for file, why in written.undecided.items():
        print(f"  {why}\n    byhand grade {shell_quoted(folder)} {shell_quoted(file)} --student ID")
    if statuses["pending"]:
        print("A pending score stays blank until its written answers and plots are marked:")
        print(f"  byhand mark {shell_quoted(folder)}")


def counted(count: float, thing: str) -> str:
    return f"{count:,g} {thing}{'s' * (count != 1)}"


def shell_quoted(path: Path | str) -> str:
    """Quote a path for pasting into a shell. Students choose their files' names."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    if re.fullmatch(r"[\w./@:-]+", text.replace(os.sep, "/")):
        return text
    return shlex.quote(text) if re.search(r'["$`!]', text) else f'"{text}"'

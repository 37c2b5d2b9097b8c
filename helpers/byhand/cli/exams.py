"""`byhand exam`, `quiz` and `bank`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from byhand.cli.handouts import Paper
from byhand.errors import ByhandError

app = typer.Typer()

USUAL_MINUTES = 50
Lessons = Annotated[
    list[str] | None, typer.Argument(help="Lessons: 4, or 1-5, or 2,4,6-7.", show_default=False)
]
Added = Annotated[
    list[str] | None,
    typer.Option("--add", metavar="NAME", help="Include this question. `byhand bank` lists them."),
]
Out = Annotated[Path, typer.Option(help="A new folder to write to.")]


@app.command()
def exam(
    lessons: Lessons = None,
    out: Out = Path("exam"),
    versions: Annotated[
        int | None, typer.Option(help="How many different papers.", show_default="4")
    ] = None,
    minutes: Annotated[
        int | None,
        typer.Option(help="The time allowed.", min=1, show_default=str(USUAL_MINUTES)),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The heading.", show_default="Exam")] = None,
    pdf: Annotated[
        bool, typer.Option("--pdf", help="Also print each page, with Chrome, Chromium or Edge.")
    ] = False,
    paper: Annotated[
        Paper | None, typer.Option(help="The PDFs' size.", case_sensitive=False, show_default="a4")
    ] = None,
    add: Added = None,
    earlier: Annotated[
        Path | None, typer.Option("--from", help="Make again the exam that is in this folder.")
    ] = None,
    swap: Annotated[
        list[str] | None,
        typer.Option(metavar="N[=NAME]", help="With --from, put another in place of question N."),
    ] = None,
    drop: Annotated[
        list[int] | None, typer.Option(metavar="N", help="With --from, leave question N out.")
    ] = None,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="With --from, go on if the bank has changed.")
    ] = False,
) -> None:
    """Make several versions of an exam paper, each with its key."""
    from byhand.exams import choosing, making
    from byhand.exams.plan import edit, new_plan, read_plan

    if earlier:
        if lessons:
            raise ByhandError("--from keeps that exam's lessons. To extend it, use --add.")
        plan = read_plan(earlier)
        edit(plan, swap or [], drop or [], add or [])
    elif swap or drop:
        raise ByhandError(
            "--swap and --drop change an exam that you have made, as in: "
            "byhand exam --from midterm --swap 3 --out midterm2"
        )
    else:
        plan = new_plan(_read_lessons(lessons, add), add or [], minutes or USUAL_MINUTES)
    plan.title, plan.paper = _one_line(title) or plan.title, paper or plan.paper
    plan.versions = plan.versions if versions is None else versions
    points = choosing.total_points(plan.sources())
    work = math.ceil(points * choosing.MINUTES_A_POINT)
    plan.minutes = minutes or (plan.minutes if earlier else work)
    making.make_exam(plan, out, as_pdf=pdf, accept_changes=accept_changes)
    print(
        making.listing(plan.sources(), numbered=True),
        f"\n{points:g} points: about {work} minutes' work, with {plan.minutes} allowed.",
        f"Papers to print: {out.resolve() / 'papers'}",
        f"Keys and the seed, to keep private: {out.resolve() / 'keys'}",
        f'To change a question: byhand exam --from "{out}" --swap NUMBER --out NEW_FOLDER',
        sep="\n",
    )


@app.command()
def quiz(
    lessons: Lessons = None,
    out: Out = Path("quiz"),
    versions: Annotated[int, typer.Option(help="How many versions of each question.")] = 30,
    minutes: Annotated[
        int | None,
        typer.Option(help="Choose questions for this long.", min=1, show_default="every question"),
    ] = None,
    title: Annotated[
        str | None, typer.Option(help="Its name in the LMS.", show_default="the folder's name")
    ] = None,
    add: Added = None,
) -> None:
    """Make a quiz for Moodle and for Canvas, with a pool of versions of each question."""
    from byhand.exams import choosing, making

    sources = making.make_quiz(
        _read_lessons(lessons, add),
        add or [],
        out,
        versions=versions,
        title=_one_line(title) or _one_line(out.resolve().name),
        minutes=minutes,
    )
    points = choosing.total_points(sources)
    print(
        making.listing(sources, numbered=True),
        f"\n{points:g} points: about {points * choosing.MINUTES_A_POINT:g} minutes' work, with one "
        f"version from each pool of {versions}. Set the length with --minutes.",
        *(
            f"{out.resolve() / name} ({(out / name).stat().st_size / 1e6:.1f} MB): {advice}"
            for name, advice in (
                ("moodle.xml", "import it into the question bank, as Moodle XML format."),
                ("canvas.zip", "import it as course content, as a QTI .zip file."),
            )
        ),
        "Both hold the answers. Neither format has been tried on a live LMS: preview the quiz.",
        sep="\n",
    )


@app.command()
def bank(
    lessons: Lessons = None,
    out: Annotated[
        Path | None, typer.Option(help="Also write an HTML page with an example of each.")
    ] = None,
) -> None:
    """List the questions that an exam or a quiz can draw on."""
    from byhand.bank.notebooks import templates
    from byhand.exams import choosing, making

    sources = templates(choosing.read_lessons(lessons, print) if lessons else None)
    if not sources:
        raise ByhandError("This course has no questions in notebooks/bank.")
    print(making.listing(sources))
    if out:
        page = out if out.suffix.lower() in (".html", ".htm") else out / "bank.html"
        making.write_preview(sources, page)
        print(f"\nAn example of each, with its key: {page.resolve()}")
    else:
        print("\nTo see an example of each, add: --out bank.html")


def _read_lessons(lessons: list[str] | None, added: list[str] | None) -> list[int]:
    from byhand.exams.choosing import read_lessons

    numbers = read_lessons(lessons or [], print)
    if not numbers and not added:
        raise ByhandError("Name the lessons, as in 1-5. `byhand bank` lists their questions.")
    return numbers


def _one_line(text: str | None) -> str:
    """Drop what XML cannot hold, and what a heading should not."""
    return " ".join("".join(c if c.isprintable() else " " for c in text or "").split())

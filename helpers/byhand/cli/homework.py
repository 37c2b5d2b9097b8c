"""`byhand assign`, `simulate`, `grade`, `mark` and `pack`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def assign(
    master: Annotated[str, typer.Argument(help="A number, such as 04, or a master's path.")],
    out: Annotated[Path, typer.Option(help="The assignment folder to write.")],
    samples: Annotated[
        int, typer.Option(min=1, max=20_000, help="How many different samples to prepare.")
    ] = 1000,
    revise: Annotated[
        bool, typer.Option("--revise", help="Take changed solutions or points for issued work.")
    ] = False,
) -> None:
    """Make the homework notebook to post, and the private key that grades it."""
    from byhand.homework import issuing
    from byhand.homework.master import find_master

    issued = issuing.assign(find_master(master), out, samples, revise)
    made = issued.assignment
    print(f"{made.title}\n{len(made.questions)} questions, {made.points:g} points, ", end="")
    print(f"{len(made.samples):,} samples.", *issued.notes, sep="\n")
    print(f"\nPost this file:  {issued.notebook}")
    print(f"Printable copy:  {issued.notebook.with_suffix('.html')}")
    print(f"Keep the rest of {out} private, and keep it: grading needs it.")

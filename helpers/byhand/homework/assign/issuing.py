"""`byhand assign`: write an assignment folder, or update one without disturbing issued work."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from byhand import locations
from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.homework.assign.joined_pool import JoinedPool
from byhand.homework.assign.parts import joined, read_parts
from byhand.homework.assign.samples import SAMPLES, Pool, UnfitSampleError
from byhand.homework.assign.student_notebook import carried_for, student_notebook
from byhand.homework.assignment import KEY, Assignment, cell_digest
from byhand.homework.master import Master, read_master
from byhand.homework.progress import progress
from byhand.notebook import ipynb
from byhand.notebook.cells import has_tag
from byhand.notebook.ipynb import Node
from byhand.notebook.solutions import headings
from byhand.render.pages import notebook_html

MASTER = KEY.with_name("master.ipynb")
START_AFRESH = "Use a new folder, or delete this one if nothing from it has been posted."
SLOW = (
    "This took longer than usual: a sample gave other values when it was worked out again, so no "
    "shortcuts were taken. Is every simulation seeded?"
)


@dataclass
class Issued:
    assignment: Assignment
    notebook: Path
    notes: list[str]


def notebook_path(folder: Path, assignment: Assignment) -> Path:
    return folder / "student" / f"{assignment.name}.ipynb"


def master_copies(folder: Path, count: int) -> list[Path]:
    """Where a folder keeps the master of each part."""
    later = (MASTER.with_stem(f"master-{number}") for number in range(2, count + 1))
    return [folder / path for path in (MASTER, *later)]


def issued_master(folder: Path, assignment: Assignment) -> Master:
    copies = master_copies(folder, len(assignment.parts))
    return joined(read_parts(copies)) if assignment.parts else read_master(*copies)


def assign(
    masters: Path | Sequence[Path], folder: Path, samples: int = SAMPLES, revise: bool = False
) -> Issued:
    """Several masters become the parts of one homework."""
    paths = [masters] if isinstance(masters, Path) else list(masters)
    path, copies = paths[0], master_copies(folder, len(paths))
    locations.use(path)
    pool = JoinedPool(paths) if len(paths) > 1 else Pool.of(read_master(path))
    master = pool.master
    if (folder / KEY).exists():
        assignment = _updated(Assignment.load(folder), pool, folder, revise)
        notes = ["This folder was already assigned, and every student keeps the same data."]
    else:
        target = notebook_path(folder, pool.assignment)
        if target.exists() or any(map(Path.exists, copies)):
            raise ByhandError(f"{folder} holds files that would be overwritten. Use a new folder.")
        with progress("Checking samples", samples * len(paths)) as advance:
            assignment = pool.fill(samples, advance)
        notes = [f"Set aside {n}, because {why}." for why, n in pool.set_aside.most_common(3)]
    if not pool.takes_shortcuts:
        notes.append(SLOW)

    notebook = student_notebook(master, assignment)
    digests = [cell_digest(cell.source) for cell in notebook.cells]
    assignment.issued_cells = list(dict.fromkeys(assignment.issued_cells + digests))
    printable = notebook_html(_framed(notebook), path.name, folder=path.parent)
    target = notebook_path(folder, assignment)
    assignment.save(folder)
    texts = [one.read_text(encoding="utf-8-sig") for one in paths]  # which may be those copies
    for kept, text in zip(copies, texts, strict=True):
        write_file(kept, text)
    ipynb.save(notebook, target)
    write_file(target.with_suffix(".html"), printable)
    parts = [one.master for one in pool.pools] if isinstance(pool, JoinedPool) else [master]
    for part in parts:
        if private := _private_cells(part):
            which = part.path.name if assignment.parts else "the master"
            notes.append(f"Students do not get these cells of {which}: {', '.join(private)}.")
    notes += (
        f"Every student can read all of data/{file.name}, which the homework asks them to load."
        for file in sorted(carried_for(master).data)
    )
    notes += map(_carried, assignment.tables)
    return Issued(assignment, target, notes)


def _private_cells(master: Master) -> list[str]:
    shown = {cell.number for cell in master.cells if cell.role == "text"}
    numbers = (cell.number for cell in master.cells if cell.role == "private")
    return [f"the end of {n}" if n in shown else str(n) for n in numbers]


def _carried(table: dict) -> str:
    """Said aloud, since a column of names or of answers is easily left in."""
    columns = list(table["columns"].values())
    gaps = sum(column.count(None) for column in columns)
    return (
        f"Every student can read all {len(columns[0]):,} rows of: {', '.join(table['columns'])}."
        + (f" Missing values: {gaps:,}." if gaps else "")
    )


def _updated(issued: Assignment, pool: Pool | JoinedPool, folder: Path, revise: bool) -> Assignment:
    """New wording is always safe. New solutions are taken only on request; new data, never."""
    new = pool.assignment
    if new.name != issued.name:
        advice = "To change it, name the same masters in the same order. " * bool(issued.parts)
        raise ByhandError(f"{folder} holds {issued.name}, not {new.name}. {advice}{START_AFRESH}")
    if (new.variables, new.tables) != (issued.variables, issued.tables):
        raise ByhandError(f"{folder} holds homework on other data. {START_AFRESH}")
    seeds = [sample.seed for sample in issued.samples.values()]
    if new.program != issued.program and not revise:
        raise ByhandError(_needs_revise(folder))
    with progress("Checking samples", len(seeds) * (len(new.parts) or 1)) as advance:
        try:
            pool.key_again(seeds if revise else seeds[:1], advance)
        except UnfitSampleError as error:
            raise ByhandError(f"{error} {START_AFRESH}") from None
    forms = [[(q.name, q.kind, q.letters) for q in one.questions] for one in (new, issued)]
    if forms[0] != forms[1]:
        raise ByhandError(f"{folder} holds homework with other questions. {START_AFRESH}")
    if revise:
        return replace(new, issued_cells=issued.issued_cells)
    if [one.points for one in new.questions] != [one.points for one in issued.questions]:
        raise ByhandError(_needs_revise(folder))
    return replace(issued, title=new.title, questions=new.questions)


def _needs_revise(folder: Path) -> str:
    return (
        f"The master's code or points have changed since {folder} was assigned. To mark everyone "
        f"by the new version, on the data they already have, add --revise. {START_AFRESH}"
    )


def _framed(notebook: Node) -> Any:
    """A copy in which each question, from its heading on, is tagged as the handouts expect."""
    cells, asking = [], False
    for cell in reversed(copy.deepcopy(notebook.cells)):
        cells.append(cell)
        if has_tag(cell, "answer"):
            asking = True
        elif asking:
            if cell.cell_type == "markdown" and (found := headings(cell.source)):
                asking, start = False, found[-1].start
                cells.append(copy.deepcopy(cell))
                cells[-1].source, cell.source = cell.source[:start], cell.source[start:]
            cell.metadata.tags = ["exercise"]
    return ipynb.new(cells[::-1])

"""Build the notebook that students get, afresh, so that no output or metadata carries over."""

import builtins
import json
import re
from pathlib import Path
from urllib.parse import unquote

from byhand import locations
from byhand.bundle import modules
from byhand.bundle.contents import Contents, contents_for
from byhand.bundle.packing import packed_cell
from byhand.errors import ByhandError
from byhand.homework import origins, recorder
from byhand.homework.assignment import Assignment
from byhand.homework.master import CALLS, Cell, Master, kind_of
from byhand.notebook import blanks, ipynb
from byhand.notebook.ipynb import Node, code_cell, markdown_cell

# With the second, Run All goes on past an error, and does not wipe the answers below it.
ANSWER_TAGS = ("answer", "raises-exception")
# No student's notebook carries these: they know the course's mistakes, and how to mark.
MARKING = locations.PACKAGE / "questions"
FOR_THE_RECORDER = ("byhand.ticks", "byhand.lesson.tracebacks")
TITLE = "Run this cell to get your data. There is nothing in it to change."
HOW_TO_PLOT = "replace this whole line with fig, ax = plt.subplots(), and draw below it"
WRITING_ROOM = 'r"""\n\n"""'  # raw, so that \beta stays as it was typed


def student_notebook(master: Master, assignment: Assignment, solved: bool = False) -> Node:
    """With `solved`, it is the notebook as a faultless student would fill it in."""
    imports = "\n".join(_imports(master))
    known = {"hw", "bh", "display", *assignment.variables, *dir(builtins)}
    known |= blanks.names_in(imports)[0]
    cells = []
    for cell in master.cells:
        if cell is master.setup[-1]:
            cells += _opening(assignment, imports, carried_for(master))
        elif cell.role == "text":
            cells.append(markdown_cell(cell.source))
            if shown := {k: v for k, v in cell.attachments.items() if k in unquote(cell.source)}:
                cells[-1]["attachments"] = shown
        elif cell.role == "given":
            _check_stands_alone(cell, known)
            cells.append(code_cell(cell.source))
        elif solved and cell.is_code and cell.role in ("answer", "private"):
            cells.append(code_cell(cell.solved))
        elif cell.role == "answer":
            if "select_all" in map(kind_of, cell.calls):
                cells.append(markdown_cell(_template("select-all.md").strip()))
            cells.append(code_cell(_blank(cell), tags=list(ANSWER_TAGS)))
        if cell.role in ("given", "answer"):
            known |= blanks.names_in(cell.code if cell.role == "given" else cells[-1].source)[0]
    cells += [markdown_cell(_template("closing.md").strip()), code_cell("hw.finish()")]
    return ipynb.new(cells)


def carried_for(master: Master) -> Contents:
    """Choose what the notebook carries: the library, and whatever else students are told to use."""
    public = (cell.source for cell in master.cells if cell.role in ("text", "given"))
    lines = "\n".join([*_imports(master), *public]).splitlines()
    # A solution's helpers come too, but not the data that only a solution loads.
    solved = "\n".join(cell.solved for cell in master.cells if cell.role == "answer")
    helpers = {*FOR_THE_RECORDER, *modules.names_used(solved)}
    return contents_for(
        "\n".join(line for line in lines if not _needs_marking(line)),
        also=(name for name in helpers if not _needs_marking(f"import {name}")),
    )


def _imports(master: Master) -> list[str]:
    return [line for line in master.imports if not _needs_marking(line)]


def _needs_marking(code: str) -> bool:
    if code.startswith("from byhand.homework import"):  # as every master has, and slow to trace
        return True
    needed = modules.modules_needed(names) if (names := modules.names_used(code)) else ()
    return any(module.is_relative_to(MARKING) for module in needed)


def _template(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _opening(assignment: Assignment, imports: str, carried: Contents) -> list[Node]:
    files = carried.files()
    files["recorder.py"] = Path(recorder.__file__)
    files["homework.json"] = json.dumps(assignment.for_recorder(), separators=(",", ":"))
    start = _template("set-up.txt").format(variables=", ".join(assignment.variables))
    if assignment.parts:
        files["origins.py"] = Path(origins.__file__)
        start += _template("set-up-parts.txt")
    cells = [
        markdown_cell(_template("opening.md").strip()),
        code_cell('STUDENT_ID = ""'),
        packed_cell(TITLE, files, start),
    ]
    return [*cells, code_cell(imports)] if imports else cells


def _blank(cell: Cell) -> str:
    source = blanks.blank(cell.code, CALLS)
    for call, answer in re.findall(r"^(hw\.written\(.*, (\w+|\.\.\.)\))$", source, re.MULTILINE):
        if answer == "...":
            source = source.replace(call, call.replace("...", WRITING_ROOM))
        else:
            source = re.sub(rf"(?m)^{answer} = \.\.\.$", f"{answer} = {WRITING_ROOM}", source)
    if "hw.plot(" in source:
        source = re.sub(r"(?m)^fig = \.\.\.$", rf"\g<0>  # {HOW_TO_PLOT}", source)
    return source


def _check_stands_alone(cell: Cell, known: set[str]) -> None:
    made, used = blanks.names_in(cell.code)
    if _needs_marking(cell.code):
        raise ByhandError(
            f"Cell {cell.number} is given to students, but uses a part of byhand that marks "
            "answers, which their notebook must not carry. Take that line out."
        )
    if missing := sorted(used - made - known):
        raise ByhandError(
            f"Cell {cell.number} is given to students, but uses {missing[0]!r}, which they are "
            "not given. Start the cell that sets it with the comment '# Given'."
        )

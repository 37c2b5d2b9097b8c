"""Build the notebook that students get, afresh, so that no output or metadata carries over."""

import ast
import builtins
import json
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from byhand import blanks
from byhand.errors import ByhandError
from byhand.homework import recorder
from byhand.homework.assignment import Assignment
from byhand.homework.master import CALLS, Cell, Master

TEMPLATES = Path(__file__).parent / "templates"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# With the second, Run All goes on past an error, and does not wipe the answers below it.
ANSWER_TAGS = ("answer", "raises-exception")
NEEDS_BYHAND = re.compile(r"\bbyhand\b")
WRITING_ROOM = '"""\n\n"""'


def student_notebook(master: Master, assignment: Assignment, solved: bool = False) -> NotebookNode:
    """With `solved`, it is the notebook as a faultless student would fill it in."""
    imports = "\n".join(line for line in master.imports if not NEEDS_BYHAND.search(line))
    known = {"hw", "display", *assignment.variables, *dir(builtins), *_names(imports)[0]}
    cells = []
    for cell in master.cells:
        if cell is master.setup[-1]:
            cells += _opening(assignment, imports)
        elif cell.role == "text":
            cells.append(new_markdown_cell(cell.source))
            if shown := {k: v for k, v in cell.attachments.items() if k in cell.source}:
                cells[-1].attachments = shown
        elif cell.role == "given":
            _check_stands_alone(cell, known)
            cells.append(new_code_cell(cell.source))
        elif solved and cell.is_code and cell.role in ("answer", "private"):
            cells.append(new_code_cell(cell.solved))
        elif cell.role == "answer":
            cells.append(new_code_cell(_blank(cell), metadata={"tags": list(ANSWER_TAGS)}))
        if cell.role in ("given", "answer"):
            known |= _names(cell.code if cell.role == "given" else cells[-1].source)[0]
    cells += [_text("closing.md"), new_code_cell("hw.finish()")]
    for number, made in enumerate(cells):
        made.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _opening(assignment: Assignment, imports: str) -> list[NotebookNode]:
    source = (
        (TEMPLATES / "set-up.txt")
        .read_text(encoding="utf-8")
        .format(
            recorder=Path(recorder.__file__).read_text(encoding="utf-8"),
            homework=repr(json.dumps(assignment.for_recorder(), separators=(",", ":"))),
            variables=", ".join(assignment.variables),
        )
    )
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form", "tags": ["notebook-only"]}
    cells = [
        _text("opening.md"),
        new_code_cell('STUDENT_ID = ""'),
        new_code_cell(source.strip(), metadata=folded),
    ]
    return [*cells, new_code_cell(imports)] if imports else cells


def _text(template: str) -> NotebookNode:
    return new_markdown_cell((TEMPLATES / template).read_text(encoding="utf-8").strip())


def _blank(cell: Cell) -> str:
    source = blanks.blank(cell.code, CALLS)
    for call, answer in re.findall(r"^(hw\.written\(.*, (\w+|\.\.\.)\))$", source, re.MULTILINE):
        if answer == "...":
            source = source.replace(call, call.replace("...", WRITING_ROOM))
        else:
            source = re.sub(rf"(?m)^{answer} = \.\.\.$", f"{answer} = {WRITING_ROOM}", source)
    return source


def _check_stands_alone(cell: Cell, known: set[str]) -> None:
    made, used = _names(cell.code)
    if NEEDS_BYHAND.search(cell.code):
        raise ByhandError(f"Cell {cell.number} is given to students, who may not have byhand.")
    if missing := sorted(used - made - known):
        raise ByhandError(
            f"Cell {cell.number} is given to students, but uses {missing[0]!r}, which they are "
            "not given. Start the cell that sets it with the comment '# Given'."
        )


def _names(code: str) -> tuple[set[str], set[str]]:
    """The names that some code sets, and those that it reads."""
    made: set[str] = set()
    used: set[str] = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                made.add(name)
            case ast.ClassDef(name=name) | ast.ExceptHandler(name=str(name)):
                made.add(name)
            case ast.alias():
                made.add(node.asname or node.name.split(".")[0])
    return made, used

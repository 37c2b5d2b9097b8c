"""Worked solutions, read from the lesson that nbval tests."""

import ast
from itertools import takewhile

import nbformat
from IPython.display import Markdown, display

from byhand import course
from byhand.blanks import AUTHOR_NOTE, answer_calls, has_tag
from byhand.display import in_notebook
from byhand.errors import ByhandError
from byhand.practice import keys


def worked_solution(name: str) -> str:
    """The solution's code and its explanation, as Markdown."""
    path = next(course.NOTEBOOKS.glob(f"{keys.names()[name]:02}_*.ipynb"))
    cells = nbformat.read(path, as_version=4).cells
    for position, cell in enumerate(cells):
        calls = answer_calls(cell.source) if cell.cell_type == "code" else []
        if calls and ast.literal_eval(calls[0].args[0]) == name:
            code = "\n".join(cell.source.splitlines()[: calls[0].lineno - 1]).rstrip()
            notes = takewhile(lambda later: has_tag(later, "solution"), cells[position + 1 :])
            explanation = [AUTHOR_NOTE.sub("", note.source) for note in notes]
            because = getattr(keys.find(name), "because", "")
            return "\n\n".join([f"```python\n{code}\n```", *explanation, because]).strip()
    raise ByhandError(f"{path.name} has no exercise called {name!r}.")


def show_solution(name: str) -> None:
    text = worked_solution(name)
    if in_notebook():
        display(Markdown(text))
    else:
        print(text)

"""Run a student's notebook for real, in a kernel that cannot import byhand."""

import nbformat
from nbclient import NotebookClient

NO_BYHAND = "import sys; sys.modules['byhand'] = None"


def with_id(notebook, student_id):
    notebook = nbformat.from_dict(notebook)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert first.source == 'STUDENT_ID = ""'
    first.source = f'STUDENT_ID = "{student_id}"'
    return notebook


def run(*notebooks, allow_errors=False):
    """Each notebook with its outputs. They share one kernel, which is cleared between them."""
    copies = nbformat.from_dict(notebooks)
    cells = [nbformat.v4.new_code_cell(NO_BYHAND)]
    for notebook in copies:
        cells += [nbformat.v4.new_code_cell("%reset -f"), *notebook.cells]
    whole = nbformat.v4.new_notebook()
    whole.cells = cells
    NotebookClient(whole, kernel_name="python3", allow_errors=allow_errors, timeout=120).execute()
    return copies


def said(notebook):
    """The messages that a notebook's cells displayed."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    texts = (output.get("data", {}).get("text/plain", "") for output in outputs)
    return [text.partition("\nbyhand-record")[0] for text in texts]

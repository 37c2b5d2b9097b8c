"""What a student types, in a real kernel that has no byhand."""

import ast
import json
import warnings
from pathlib import Path

import pytest

import byhand
from byhand import errors, ticks
from byhand.bundle import unpacking
from byhand.homework import origins, recorder
from byhand.homework.assign.student_notebook import student_notebook
from byhand.homework.assignment import Assignment
from byhand.homework.grade.submission import read_work
from byhand.homework.master import find_master, read_master
from byhand.notebook import ipynb
from tests.homework.kernel import run, with_id

TEX = r"$\beta \neq 0$ $\rho$ $\tau \times \bar{x}$ $\frac{a}{b} \ne \alpha$ $\varepsilon$ $\nu$"
TYPED = [
    "print(np.array([1]).sum(), len(pd.DataFrame({'a': [1]})), stats.norm.cdf(0), sm.OLS.__name__)",
    "print(sns.scatterplot.__name__)",
    "print(bh.regress(x=[1, 2, 3], y=[2, 4, 7]).slope)",
    'hw.number("slope", "< .001")',
    'hw.number("slope", np.float64(0.0001) < .001)',
]


@pytest.fixture(scope="module")
def typed(assigned):
    notebook = student_notebook(read_master(find_master("4")), Assignment.load(assigned))
    written = next(cell for cell in notebook.cells if "hw.written(" in cell.source)
    written.source = written.source.replace("\n\n", f"\n{TEX} \\underline{{x}} \\xi\n", 1)
    cells = [*notebook.cells[:5], written, *map(ipynb.code_cell, TYPED)]
    return run(with_id(ipynb.new(cells), "ab123"), allow_errors=True)[0]


def test_an_error_is_short_and_is_explained_once_however_often_the_set_up_is_run(assigned):
    opening = student_notebook(read_master(find_master("4")), Assignment.load(assigned)).cells[:5]
    opening += [ipynb.code_cell(one.source) for one in opening if "_packed" in one.source]
    opening.append(ipynb.code_cell("import sys; sys.modules['jinja2'] = None"))
    slips = {
        'pd.DataFrame({"mass": [1]})["mas"]': "There is no column called `mas` here. Did you",
        'total = ...\nhw.number("slope", total.mean())': "`total` is still `...`.",
        "(1 + 2": "bracket",
        "np.array([1.5]) ^ 2": "`^` does not mean a power",
    }
    notebook = ipynb.new([*opening, *map(ipynb.code_cell, slips)])
    ran = run(with_id(notebook, "ab123"), allow_errors=True)[0]
    for cell, meaning in zip(ran.cells[-len(slips) :], slips.values(), strict=True):
        error, note = cell.outputs
        assert len("\n".join(error.traceback).splitlines()) <= 6
        assert meaning in note.data["text/plain"]


@pytest.mark.parametrize("module", [unpacking, byhand, errors, ticks, recorder, origins])
def test_what_the_set_up_cell_runs_is_written_for_python_3_9(module):
    source = Path(module.__file__).read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source, feature_version=(3, 9))))
    hints = (getattr(node, field, None) for node in nodes for field in ("annotation", "returns"))
    has_union = any("|" in ast.unparse(hint) for hint in hints if hint)
    assert not has_union or "from __future__ import annotations" in source


def test_the_lessons_libraries_and_statistics_work(typed):
    libraries, seaborn, helpers = (cell.outputs[-1] for cell in typed.cells[-5:-2])
    assert (libraries.text, seaborn.text) == ("1 1 0.5 OLS\n", "scatterplot\n")
    assert float(helpers.text) == pytest.approx(2.5)


def test_a_bound_is_not_recorded_and_the_reply_says_what_to_hand_in(typed):
    for cell in typed.cells[-2:]:
        reply = cell.outputs[0].data["text/plain"]
        assert reply.startswith("Not recorded") and "hand in the value itself" in reply


def test_tex_in_a_written_answer_arrives_as_typed(typed, assigned):
    work = read_work(json.dumps(typed).encode(), Assignment.load(assigned), {})
    assert work.answers["note"].value == rf"{TEX} \underline{{x}} \xi"


def test_tex_is_restored_where_the_string_was_not_raw():
    with warnings.catch_warnings(action="ignore"):
        eaten = eval(f'"""{TEX}"""')
    assert "\b" in eaten
    assert recorder.read_answer("written", eaten) == TEX
    prose = "It costs $5.\ne = y - 3\tand\nnot $6\r\nat all."
    assert recorder.read_answer("written", prose) == prose

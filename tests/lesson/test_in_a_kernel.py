"""A careless student works in the first release's copy of lesson 4, in a real kernel."""

import re

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.lesson.workbooks import LESSON, add_below, answer, cell_with, released_copy, run, said

COLOUR = r"\x1b\[[\d;]*m"
ERRORS = {
    'golf["sped"]': "no column called `sped` here. Did you mean 'speed'?",
    'golf[["speed", "Distance"]]': "Did you mean 'distance'?",
    'golf["speed", "distance"]': "two pairs of square brackets",
    'golf.query("sped > 100")': "no column called `sped`",
    'smf.ols("distance ~ sped", data=golf).fit()': "no column called `sped`",
    'model.params["slope"]': "no entry called `slope`",
    "model.params[1]": "`.iloc[1]`",
    "golf.sped": "Did you mean `speed`?",
    "speed.meen()": "Did you mean `mean`?",
    "gaps = ...\ngaps.sum()": "`gaps` is still `...`",
    "(...) * 2": "A `...` is still there",
    "study[hours]": '`hours` is a column, not a variable. Write `study["hours"]`',
    "distanse.mean()": "Did you mean `distance`?",
    "choice = c": 'write `"c"`',
    "speed - speed.mean": "Add its round brackets",
    "speed.mean.round()": "Add its round brackets",
    "dx ^ 2": "Write `**`",
    "b1 ^ 2": "Write `**`",
    "b1(speed)": "Is a `*` missing",
    'golf("speed")': "with square ones",
    "sse(1)": "lacks an input",
    "print(1) + 1": "`None`",
    '"3" - 1': "Text is used where a number is needed",
    "1 / 0": "divided by 0",
    "speed > 100 and speed < 103": "cannot test a whole column",
    "(speed - speed.mean()": "bracket has not been closed",
    "a = (speed - speed.mean()\nb = (a**2).sum()": "`(` has no closing bracket",
    "speed.mean())": "`)` has no opening bracket",
    'golf["speed]': "quotation mark at one end only",
    "golf[“speed”]": "pasted from a document",
    "3speed": "a `*` missing",
    "a = 1\n  b = 2": "not lined up",
}
HARMLESS = [
    'golf = bh.load("golf")\nspeed = golf["speed"]\ngolf["mine"] = 1',
    'model = smf.ols("distance ~ speed", data=golf).fit()\nb1 = model.params["speed"]',
    "slopes = best = 0  # the lesson has finished with these",
]
# This gives 200, which is also the right answer, 235, to one digit.
LUCKY = """predicted = study["score"].mean()
misses = study["score"] - predicted
study_sse = (misses**2).sum()
bh.check("score-a-line", study_sse)"""


@pytest.fixture(scope="module")
def under(tmp_path_factory):
    notebook = released_copy()
    notebook.cells = [c for c in notebook.cells if "diagram" not in c.metadata.get("tags", [])]
    crosscheck = cell_with(notebook, "b1_from_r =")
    cells = dict(zip(ERRORS, add_below(notebook, crosscheck, *ERRORS), strict=True))
    cells |= dict(zip(HARMLESS, add_below(notebook, crosscheck, *HARMLESS), strict=True))
    cells["4.1"] = answer(notebook, "score-a-line", 'x = study["hours"]\nends = 1', "x")
    (cells["lucky"],) = add_below(notebook, cells["4.1"], LUCKY)
    cells["4.4"] = answer(notebook, "chinstrap-slope", "mine = ends[0] * 1000", "mine")
    cells["4.7"] = answer(
        notebook,
        "states-slope",
        'model = smf.ols("poverty_percent ~ graduated_percent", data=states).fit()\nb1 = 34.574',
        "model.params.iloc[1]",
    )
    (cells["in place"],) = add_below(notebook, cells["4.4"], "mine = speed\nmine.iloc[0] = 0")
    (cells["golf"],) = add_below(notebook, cells["4.7"], 'golf = bh.load("study")')
    cells["4.10"] = answer(notebook, "predict-poverty", "at = model.params @ [1, 85]", "at")
    cells["builtin"], cells["kept"], cells["2.10"], cells["full"] = add_below(
        notebook,
        cells["4.10"],
        "sum = 3\nsum([1])",
        "print(b1, list(golf))",
        "bh.solution(4.10)",
        "%tb",
    )
    cell_with(notebook, "chinstraps =").source += "\nlate = 1 / 0"
    cells["not run"], cells["absent"] = add_below(notebook, cells["4.4"], "late", "never_set")
    add_below(notebook, cells["4.10"], 'bh.check("4.7", 1 / 0)')
    run(notebook, tmp_path_factory.mktemp("workbook") / LESSON, allow_errors=True)
    cells |= {text: cell_with(notebook, text) for text in ('"1 mph', "centred =", "bh.tally")}
    return {name: said(cell) for name, cell in cells.items()}


@pytest.mark.parametrize("code", ERRORS)
def test_a_common_error_gets_a_short_report_and_a_sentence(under, code):
    assert ERRORS[code] in under[code]
    assert len(under[code].splitlines()) <= 9
    assert any(line.strip() in re.sub(COLOUR, "", under[code]) for line in code.splitlines())


def test_a_mistake_that_looks_like_rounding_is_traced_to_its_step(under):
    assert "Step 1 is where it goes wrong: look at `predicted`" in under["lucky"]
    assert "If you rounded" in under["lucky"]


def test_the_whole_traceback_is_still_to_be_had(under):
    assert "Traceback (most recent call last)" in under["full"]


def test_a_students_variables_stay_as_they_were_set(under):
    assert under["4.10"].startswith("✓ Right.")
    assert under["kept"].startswith("34.574 ['hours', 'score'")


def test_replacing_a_name_that_the_lesson_needs_is_pointed_out_at_once(under):
    assert under["4.7"].startswith("✓ Right.")
    assert "has changed `b1`, which the lesson uses below" in under["4.7"]
    assert "has changed `golf`" in under["golf"]
    assert "has changed `speed`" in under["in place"]


def test_it_is_pointed_out_again_where_it_bites(under):
    assert "172.87 yards" in under['"1 mph']
    assert "`b1`, which you changed in Exercise 4.7" in under['"1 mph']
    assert "`golf`, which you changed in your cell" in under["centred ="]
    assert 'golf = bh.load("study")' in under["centred ="]


@pytest.mark.parametrize("code", HARMLESS)
def test_nothing_is_said_where_no_harm_is_done(under, code):
    assert under[code] == ""


def test_a_name_that_the_lesson_has_taken_back_is_pointed_out(under):
    assert "`ends` no longer holds what you gave it" in under["4.4"]


def test_a_function_of_pythons_that_has_been_replaced_is_named(under):
    assert "`sum` is one of Python's functions" in under["builtin"]


def test_a_name_from_a_cell_that_has_not_run_is_traced_to_that_cell(under):
    assert "`late` is made by a cell under “The slope and intercept" in under["not run"]
    assert "Nothing is called `never_set`" in under["absent"]


def test_a_number_that_could_mean_two_exercises_is_asked_about(under):
    assert 'bh.solution("4.10")' in under["2.10"]


def test_an_exercise_whose_cell_now_fails_is_not_counted(under):
    assert under["bh.tally"].startswith("1 of ")
    assert "Stopped with an error: 4.7." in under["bh.tally"]


def test_with_no_saved_notebook_errors_are_still_explained_and_answers_counted(tmp_path):
    sources = [
        "import byhand as bh\nbh.protect_variables()",
        "golf = bh.load('golf')\nn = 8",
        "bh.check('income-covariance', 1000 * n)",
        "golf = 101.875\nbh.check('mean-speed', golf)",
        "golf['speed']",
        "bh.tally()",
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    *_, borrows, replaces, bitten, tally = map(said, notebook.cells)
    assert "uses `n` from earlier in the lesson" in borrows
    assert replaces.startswith("✓")
    assert "`golf`, which you changed in Exercise 0.1" in bitten
    assert tally.startswith("1 of ")
    assert "only this session" in tally

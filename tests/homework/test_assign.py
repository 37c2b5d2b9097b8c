"""The master format: what reaches students, what is refused, and assigning a second time."""

import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

import byhand as bh
from byhand import locations
from byhand.errors import ByhandError
from byhand.homework import Homework, recorder
from byhand.homework.assign.issuing import assign
from byhand.homework.assign.student_notebook import student_notebook
from byhand.homework.grade.simulating import Simulator
from byhand.homework.master import find_master, read_master
from byhand.questions.case import Case
from byhand.questions.catalogue import CATALOGUE
from tests.carried import carried_files
from tests.homework.classroom import Classroom
from tests.homework.kernel import run, with_id

MANUAL = locations.ROOT / "docs" / "writing-homework.md"
SETUP = """import byhand as bh
from byhand.homework import Homework
hw = Homework("trial")
birds = hw.sample(bh.load("penguins").dropna(), rows=15)"""
GIVEN = '# Given\nx, y = birds["flipper_length_mm"], birds["body_mass_g"]'
ASK_R = 'r = x.corr(y)\nhw.number("r", r)'


@pytest.fixture
def issue(tmp_path):
    def issue(*cells, setup=SETUP, metadata=None, samples=5, **options):
        """A string is code, unless it starts with two hashes."""
        cells = [
            cell
            if isinstance(cell, dict)
            else (new_markdown_cell if cell.startswith("##") else new_code_cell)(cell)
            for cell in (new_markdown_cell("# Trial"), setup, GIVEN, *cells)
        ]
        nbformat.write(new_notebook(cells=cells, metadata=metadata or {}), tmp_path / "m.ipynb")
        return assign(tmp_path / "m.ipynb", tmp_path / "out", samples, **options)

    return issue


def test_nothing_unmarked_reaches_students(issue):
    shown = [new_output("stream", text="SECRET")]
    issued = issue(
        new_code_cell("# Given\nbirds.head()", outputs=shown, metadata={"note": "SECRET"}),
        "## Question 1\nFind r. <!-- SECRET -->",
        "SECRET = x.corr(y)",
        new_markdown_cell("So SECRET is the answer."),
        new_code_cell(
            '# SECRET\nr = SECRET  # SECRET\nhw.number("r", r, wrong={2: "SECRET"})', outputs=shown
        ),
        new_markdown_cell("It is SECRET."),
        "### Explanation\nSECRET",
        "### Solution\nSECRET",
        "## Marking notes\nSECRET",
        "## Instructor's notes\nSECRET",
        "## Question 2\nWhich?\n\n- (a) This\n- (b) That\n\n**Answer:** SECRET",
        'hw.choice("which", "b" if "SECRET" else "a")',
        new_markdown_cell("## Notes on SECRET", metadata={"tags": ["Solution"]}),
        new_raw_cell("SECRET"),
        "## Question 3\nExplain.",
        'hw.written("why", "SECRET", rubric={"SECRET": 1})',
        setup=f"{SETUP}  # SECRET\nhidden = 'SECRET'",
        metadata={"authors": ["SECRET"], "widgets": {"state": "SECRET"}},
    )
    for file in issued.notebook.parent.iterdir():
        text = file.read_text(encoding="utf-8")
        assert "SECRET" not in text
        assert all(words in text for words in ("Find r.", "That", "Explain."))
    notebook = nbformat.read(issued.notebook, 4)
    carried = carried_files(notebook)
    assert [name for name, text in carried.items() if "SECRET" in text] == []
    assert [name for name in carried if re.search(r"/(questions|homework|data)/", name)] == []
    sources = [cell.source for cell in notebook.cells]
    assert max(source.count("\n") for source in sources) < 20
    assert 'hw.choice("which", ...)' in sources
    assert 'hw.written("why", r"""\n\n""")' in sources


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([], "asks no question"),
        (["## Q", ASK_R, 'hw.number("n", len(x))'], "Cell 6 records an answer, but no question"),
        (["## Q", ASK_R, "## Q", ASK_R], "two questions are called 'r'"),
        (["## Q", 'for n in "ab":\n    hw.number(n, 1)'], "on a line of its own"),
        (["## Q", 'hw.number("r", x.corr(y)'], "Cell 5, line 1, is not plain Python"),
        (["## Q", 'hw.number("r", x + 0)'], "asks for one number"),
        (["## Q", 'hw.number("r", z)'], "cell 5 fails: NameError"),
        (["## Q", 'hw.number("r", 1, quantity="slop", x=x, y=y)'], "Did you mean 'slope'"),
        (["## Q", 'hw.number("r", x.corr(y), quantity="slope", x=x, y=y)'], "Check both"),
        (["## Q", 'hw.number("r", 1, wrong={1.0001: "Close."})'], "cannot tell 'Close'"),
        (["## Q", 'hw.number("r", 1, within=0.1, wrong={1.19: "Near."})'], "cannot tell 'Near'"),
        (["## Q", 'hw.number("r", 1, quantity="prediction", x=x, y=y)'], "needs at="),
        (["## Q\n- (a) One", 'hw.choice("c", "b")'], "does not offer"),
        (['hw.require(x.corr(y) < 0, "r is negative")', "## Q", ASK_R], "r is negative"),
        (["z = x * 2", "# Given\nz.head()", "## Q", ASK_R], "uses 'z', which they are not given"),
        (["# Given\nif not len(x):\n    bh.tally()", "## Q", ASK_R], "byhand that marks answers"),
        (["## Q", 'import random\nhw.number("r", random.random())'], "Seed any simulation"),
        (["y = y * x\ny.plot()", "## Q", ASK_R], "change no data in a cell that draws"),
    ],
)
def test_a_faulty_master_is_refused_with_its_cause(issue, tmp_path, cells, cause):
    with pytest.raises(ByhandError, match=re.escape(cause)):
        issue(*cells)
    assert not (tmp_path / "out").exists()


def test_masters_are_found_by_number_and_lessons_are_not_masters(tmp_path):
    assert find_master("4") == find_master("hw04") == locations.HOMEWORK / "hw04.ipynb"
    with pytest.raises(ByhandError, match="The choices are .*'04'"):
        find_master("99")
    with pytest.raises(ByhandError, match="not a homework master"):
        read_master(locations.lessons()[0])
    with pytest.raises(ByhandError, match="not a Jupyter notebook"):
        read_master(locations.DATA / "golf.csv")


def test_only_samples_that_meet_the_premises_are_issued(issue):
    made = issue('hw.require(y[0] > 4500, "it is heavy")', "## Q", ASK_R, samples=20).assignment
    for number in range(100):
        dealt = recorder.Recorder(made.for_recorder(), number).start()[0]
        assert dealt["body_mass_g"][0] > 4500


def test_ids_that_count_up_never_share_a_sample_and_spelling_does_not_matter():
    places = {recorder.place_in_pool("hw04", f"s{n:03}", 1000) for n in range(1000)}
    assert len(places) == 1000
    assert recorder.tidy_id(" AB123 ") == "ab123"
    assert recorder.tidy_id(4711) == "4711"


def test_groups_several_tables_and_intervals(issue, tmp_path):
    setup = f"""{SETUP}
import statsmodels.formula.api as smf
trial = hw.sample(bh.load("nhefs")[["quit_smoking", "weight_gain_kg"]].dropna(), 6, "quit_smoking")
golf = hw.sample(bh.load("golf"))"""
    fit = 'fit = smf.ols("weight_gain_kg ~ quit_smoking", trial).fit()\nci = fit.conf_int().iloc[1]'
    columns = 'x=trial["quit_smoking"], y=trial["weight_gain_kg"]'
    made = issue(
        *("## Q1", f'{fit}\nhw.interval("ci", ci, quantity="slope_interval", {columns})'),
        *("## Q2", 'width = ci.iloc[1] - ci.iloc[0]\nhw.number("width", width, within=0.01)'),
        setup=setup,
    ).assignment
    birds, trial, golf = recorder.Recorder(made.for_recorder(), "a").start()
    assert (len(birds), trial["quit_smoking"].value_counts().tolist(), len(golf)) == (15, [6, 6], 8)
    room = Classroom(tmp_path / "out", Simulator(tmp_path / "out"))
    _, (low, high) = made.samples[made.fingerprint_for("a")].answers["ci"].wrong[1]
    row = room.one(room.work("a", ci=[low, high], width=high - low + 0.009))
    assert (row["q_ci"], row["q_width"], row["status"], row["score"]) == ("0", "1", "marked", "1")


@pytest.mark.parametrize("quantity", CATALOGUE)
def test_every_quantity_in_the_catalogue_can_be_asked_for(quantity):
    golf = bh.load("golf")
    case = {"x": golf["speed"], "y": golf["distance"], "at": 103}
    right = CATALOGUE[quantity].formula(Case.of(**case))
    hw = Homework("trial")
    (hw.interval if np.size(right) == 2 else hw.number)("q", right, quantity=quantity, **case)
    assert hw.asked["q"].question.see.startswith(f"lesson {CATALOGUE[quantity].lesson}, ")
    assert hw.asked["q"].key.wrong
    assert f"`{quantity}`" in MANUAL.with_name("questions.md").read_text(encoding="utf-8")


def test_assigning_again_changes_nothing_and_new_wording_keeps_the_key(issue, tmp_path):
    def files():
        return {path: path.read_bytes() for path in (tmp_path / "out").glob("*/[at]*")}

    first = issue("## Q\nFnid r.", ASK_R)
    before = files()
    issue("## Q\nFnid r.", ASK_R, samples=9)
    assert files() == before
    second = issue("## Q\nFind r.", ASK_R)
    assert second.assignment.samples == first.assignment.samples
    assert "Find r." in second.notebook.read_text(encoding="utf-8")


def test_new_solutions_need_revise_and_new_data_or_questions_are_refused(issue, tmp_path):
    issue("## Q", ASK_R.replace("x.corr(y)", "x.cov(y)"))
    room = Classroom(tmp_path / "out", Simulator(tmp_path / "out"))
    table = recorder.Recorder(room.simulator.told, "a").start()[0]
    r = np.corrcoef(table["flipper_length_mm"], table["body_mass_g"])[0, 1]
    assert room.one(room.work("a", r=r))["score"] == "0"
    with pytest.raises(ByhandError, match="--revise"):
        issue("## Q", ASK_R)
    with pytest.raises(ByhandError, match="other data"):
        issue("## Q", ASK_R, setup=SETUP.replace("15", "16"), revise=True)
    with pytest.raises(ByhandError, match="other questions"):
        issue("## Q", ASK_R.replace('"r"', '"rho"'), revise=True)
    assert room.grade()[0]["score"] == "0"
    issue("## Q", ASK_R, revise=True)
    assert room.grade()[0]["score"] == "1"


def test_the_example_in_the_manual(tmp_path):
    manual = MANUAL.read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w*)\n(.*?)\n```", manual, re.DOTALL)
    makers = {"markdown": new_markdown_cell, "python": new_code_cell}
    cells = [makers[kind](text) for kind, text in blocks if kind]
    nbformat.write(new_notebook(cells=cells), tmp_path / "seedlings.ipynb")
    chance = np.random.default_rng(1)
    light = chance.uniform(4, 16, 120).round(1)
    height = (3 + 0.6 * light + chance.normal(0, 2, 120)).round(1)
    table = pd.DataFrame({"grower": "Private Name", "light_hours": light, "height_cm": height})
    table.to_csv(tmp_path / "seedlings.csv", sep=";", decimal=",", index=False)

    (command,) = [text.split() for kind, text in blocks if not kind]
    subprocess.run([sys.executable, "-m", *command, "--samples=20"], cwd=tmp_path, check=True)
    room = Classroom(tmp_path / command[-1], Simulator(tmp_path / command[-1]))
    master = read_master(tmp_path / "seedlings.ipynb")
    (saved,) = run(with_id(student_notebook(master, room.simulator.assignment, True), "ab123"))
    row = room.one(saved)
    assert (row["points_so_far"], row["out_of"], row["q_cause"]) == ("3", "5", "pending")
    assert "Private Name" not in json.dumps(saved)


def test_a_subheading_that_asks_a_question_is_public(issue):
    issued = issue("## Question 1", ASK_R, "### Part b\nSquare it.", 'hw.number("r2", r**2)')
    assert "Square it." in issued.notebook.read_text(encoding="utf-8")


def test_assign_says_which_columns_students_can_read(issue):
    setup = SETUP.replace(".dropna()", '[["sex", "flipper_length_mm", "body_mass_g"]]')
    note = issue("## Question 1", ASK_R, setup=setup).notes[-1]
    assert note.endswith("344 rows of: sex, flipper_length_mm, body_mass_g. Missing values: 15.")


def test_a_table_that_the_master_changes_is_not_watched(issue):
    made = issue("# Given\nbirds = birds.head(12)", "## Question 1", ASK_R).assignment
    assert made.for_recorder()["watched"] == []


def test_data_that_students_load_are_carried_and_those_of_a_solution_are_not(issue):
    issued = issue("# Given\ngolf = bh.load('golf')", "## Q", f"bh.load('engel')\n{ASK_R}")
    carried = carried_files(nbformat.read(issued.notebook, 4))
    assert [name.rpartition("/")[2] for name in carried if "/data/" in name] == ["golf.csv"]
    assert any("can read all of data/golf.csv" in note for note in issued.notes)


def test_an_interrupted_assign_is_finished_by_running_it_again(issue, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("byhand.notebook.ipynb.save", full_disk)
        issue("## Q", ASK_R)
    assert not (tmp_path / "out" / "student").exists()
    nbformat.validate(nbformat.read(issue("## Q", ASK_R).notebook, 4))

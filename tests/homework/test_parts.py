"""`assign 02 03`: several masters as one homework, whose parts never share a variable."""

import copy
import json
import re
import shutil
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from byhand import locations
from byhand.errors import ByhandError
from byhand.homework import recorder
from byhand.homework.assign.issuing import assign, issued_master
from byhand.homework.assign.parts import read_parts
from byhand.homework.assign.student_notebook import student_notebook
from byhand.homework.grade.grading import grade
from byhand.homework.grade.simulating import Simulator, simulate
from byhand.homework.lms import gradescope
from byhand.homework.marking.packets import write_packets
from byhand.homework.term.report import write_term
from tests.homework.classroom import Classroom, cell_for
from tests.homework.kernel import run, said, with_id

MASTERS = sorted(locations.HOMEWORK.glob("hw*.ipynb"))
HW04 = locations.HOMEWORK / "hw04.ipynb"
# It reuses homework 4's table, variables and question, and takes over a name of Python's.
OWN = (
    "# Bills\nThis homework has two questions. See questions 1 and 2, and lesson 2.",
    'import byhand as bh\nfrom byhand.homework import Homework\nhw = Homework("bills")\n'
    'penguins = hw.sample(bh.load("penguins").dropna(), rows=20)',
    '# Given\nmass, bill = penguins["body_mass_g"], penguins["bill_length_mm"]\n'
    'print(f"é {mass.mean():.0f} g")',
    "## Q1\nFind the slope of `mass` on `bill`, from `penguins.cov()`.",
    'slope = bill.cov(mass) / bill.var()\nhw.number("slope", slope, quantity="slope", '
    "x=bill, y=mass)",
    "## Q2\nAdd the mean bill of the birds heavier than twenty times that.",
    "def grams(slope, times=20):\n    return times * slope\n\ndict = grams(slope=slope)\n"
    'total = slope + penguins.query("body_mass_g > @dict")["bill_length_mm"].mean()\n'
    'hw.number("total", total, wrong={slope: "This is `slope`, from Q1."})',
)


def write_master(path, cells=OWN):
    made = [(new_markdown_cell if re.match("#+ [BQ]", c) else new_code_cell)(c) for c in cells]
    nbformat.write(new_notebook(cells=made), path)
    return path


def solved(folder, made):
    """A faultless student's cells: the set-up, each of two parts, and the closing check."""
    notebook = with_id(student_notebook(issued_master(folder, made), made, solved=True), "ab123")
    cells = notebook.cells
    first, second = (at for at, cell in enumerate(cells) if cell.source.startswith("# Part"))
    return cells[:first], cells[first:second], cells[second:-1], cells[-1:]


def run_in_order(*cells):
    made = [new_code_cell(one) if isinstance(one, str) else copy.deepcopy(one) for one in cells]
    for cell in made:
        cell.pop("id")
    (saved,) = run(
        {"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, allow_errors=True
    )
    return json.loads(json.dumps(saved))


def check_works_out_of_order(paths, folder):
    made = assign(paths, folder, samples=3).assignment
    numbers = [
        int(re.search(r"\d+", title)[0]) for title in dict.fromkeys(q.title for q in made.questions)
    ]
    assert numbers == list(range(1, len(numbers) + 1))
    set_up, first, second, end = solved(folder, made)
    again = [cell for cell in second if not cell.source.startswith("# Given")]
    saved = run_in_order(*set_up, *second, *first, *again, *end)
    assert not [out for c in saved["cells"] for out in c.get("outputs", []) if "ename" in out]
    assert "mixes the parts" not in json.dumps(saved)
    count = len(made.questions)
    assert said(nbformat.from_dict(saved))[-1].startswith(
        f"{count} of {count} answers are recorded.\nSave"
    )
    row = Classroom(folder).one(saved)
    assert float(row["points_so_far"]) == sum(q.points for q in made.questions if not q.by_hand)


@pytest.mark.parametrize(
    "paths", [*pairwise(MASTERS), (HW04, HW04)], ids=lambda paths: "-".join(p.stem for p in paths)
)
def test_a_student_may_do_the_parts_out_of_order_and_go_back(paths, tmp_path):
    check_works_out_of_order(paths, tmp_path / "out")


@pytest.mark.parametrize("step", [1, -1])
def test_an_instructors_master_joins_one_of_ours(step, tmp_path):
    check_works_out_of_order([HW04, write_master(tmp_path / "own.ipynb")][::step], tmp_path / "out")


def test_one_parts_plot_is_no_answer_to_anothers(tmp_path):
    folder = tmp_path / "out"
    assign([HW04, HW04], folder, samples=3)
    room = Classroom(folder, Simulator(folder))
    work = room.work("ab123", picture_part2=None)
    drawn = cell_for(work, "picture")
    drawn["source"] = "ax.scatter(x, y)\n" + drawn["source"]
    row = room.one(work)
    assert (row["q_picture"], row["q_picture_part2"]) == ("pending", "0")

    work["cells"].append(drawn | {"source": "ax.scatter(x, y)", "outputs": drawn["outputs"][:1]})
    assert room.one(work)["q_picture_part2"] == "pending"


def test_prose_and_feedback_follow_the_new_names_and_numbers(tmp_path):
    _, own = read_parts([HW04, write_master(tmp_path / "own.ipynb")])
    text = "\n".join(cell.source for cell in own.cells)
    assert "See questions 12 and 13, and lesson 2." in text
    assert "## Q12\nFind the slope of `mass_part2` on `bill`, from `penguins_part2.cov()`." in text
    assert "This is `slope_part2`, from Q12." in text
    assert 'f"é {mass_part2.mean():.0f} g"' in text
    assert "return times * slope\n" in text


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twice") / "week"
    return folder, assign([HW04, HW04], folder, samples=12).assignment


def test_the_same_master_twice_deals_two_samples(twice):
    first, second = recorder.Recorder(twice[1].for_recorder(), "ab123").start()
    assert list(first) == list(second)
    assert not first.equals(second)


def test_an_answer_that_rests_on_the_other_part_is_never_recorded(twice):
    set_up, first, second, _ = solved(*twice)
    given = next(cell for cell in second if cell.source.startswith("# Given"))
    right = "flipper_part2.cov(mass_part2) / flipper_part2.var()"
    hand_in = 'hw.number("slope_part2", b)'
    careless = [
        'hw.number("slope_part2", slope)',
        f"b = flipper.cov(mass) / flipper.var()\n{hand_in}",
        ("mine = penguins.copy()\nb = mine.body_mass_g.mean()", hand_in),
        ("def fit():\n    return flipper.cov(mass)", f"b = fit()\n{hand_in}"),
        ("found = []\nfor one in mass:\n    found.append(one)", f"b = found[0]\n{hand_in}"),
        ("b = slope", f"1 / 0\nb = {right}", hand_in),
        ("fig, ax = plt.subplots()\nax.scatter(flipper, mass);", 'hw.plot("picture_part2", fig)'),
        ("mass = mass_part2", 'hw.number("slope", flipper.cov(mass) / flipper.var())'),
    ]
    cells = [cell for one in careless for cell in ([one] if isinstance(one, str) else one)]
    mended = ("flipper.corr(mass_part2)", f"b = {right}\n{hand_in}")
    saved = nbformat.from_dict(run_in_order(*set_up, *first, given, *cells, *mended))
    messages = [text for text in said(saved) if re.match("Not recorded|Recorded", text)]
    *refused, last = messages[len(twice[1].parts[0]) :]
    assert [text[:26] for text in refused] == ["Not recorded: this is Part"] * len(careless)
    assert "uses slope, which comes from Part 1" in refused[0]
    assert "mixes the parts" in json.dumps(saved.cells[-2])
    assert last.startswith("Recorded slope_part2")


def test_a_mistake_is_followed_through_in_its_own_part_only(twice):
    room = Classroom(twice[0], Simulator(twice[0]))
    slope = -room.simulator.right_answers("ab123")["slope_part2"]
    work = room.work("ab123", slope_part2=slope, difference_part2=12 * slope, difference=12 * slope)
    row = room.one(work)
    assert [row[f"q_{q}"] for q in ("slope_part2", "difference_part2", "difference")] == list("010")


def test_a_simulated_class_goes_to_the_gradebook_the_markers_and_the_term(tmp_path):
    folder = tmp_path / "week"
    made = assign(MASTERS[1:3], folder, samples=12).assignment
    handed_in, export = simulate(folder, tmp_path / "class.zip", 8)
    room = Classroom(folder)
    rows = room.grade(handed_in, gradebook=export)
    assert {row["out_of"] for row in rows} == {f"{made.points:g}"}
    assert "hw02-hw03 (5001)" in (room.results / "canvas-grades.csv").read_text(encoding="utf-8")
    assert len(write_packets(grade(folder, None), 2)) == 2
    assert write_term([folder], tmp_path / "term").students == 8

    root = tmp_path / "autograder"
    (root / "submission").mkdir(parents=True)
    shutil.unpack_archive(gradescope.write_autograder(folder, made), root / "source")
    (root / "submission_metadata.json").write_text("{}", encoding="utf-8")
    work = Classroom(folder, Simulator(folder)).work("ab123")
    (root / "submission" / "mine.ipynb").write_text(json.dumps(work), encoding="utf-8")
    gradescope.run(root)
    report = json.loads((root / "results" / "results.json").read_text(encoding="utf-8"))
    assert report["score"] == sum(one.points for one in made.questions if not one.by_hand)


def test_a_marker_sees_only_the_numbers_of_an_answers_own_part(tmp_path):
    folder = tmp_path / "out"
    assign([HW04, write_master(tmp_path / "own.ipynb")], folder, samples=3)
    room = Classroom(folder, Simulator(folder))
    room.one(room.work("ab123"))
    (packet,) = write_packets(grade(folder), 1)
    page = packet.path.read_text(encoding="utf-8")
    assert "; intercept = " in page and "; total = " not in page


def test_revising_one_part_keeps_the_data_and_the_other_parts_key(tmp_path):
    paths, folder = [HW04, write_master(tmp_path / "own.ipynb")], tmp_path / "out"
    before = assign(paths, folder, samples=6).assignment
    assert assign(paths, folder).assignment.samples == before.samples
    write_master(paths[1], [cell.replace("slope + peng", "slope - peng") for cell in OWN])
    with pytest.raises(ByhandError, match="add --revise"):
        assign(paths, folder)
    for other, name in ((paths[::-1], "bills-hw04"), (paths[:1], "hw04")):
        with pytest.raises(ByhandError, match=f"holds hw04-bills, not {name}. .* same order"):
            assign(other, folder, revise=True)
    after = assign(paths, folder, revise=True).assignment
    assert after.fingerprints == before.fingerprints
    for old, new in zip(before.samples.values(), after.samples.values(), strict=True):
        assert [name for name in old.answers if old.answers[name] != new.answers[name]] == ["total"]


def test_an_error_names_the_master(tmp_path):
    own = write_master(tmp_path / "own.ipynb", [cell.replace(".var()", ".vra()") for cell in OWN])
    with pytest.raises(ByhandError, match=r"own\.ipynb: cell 5 fails: AttributeError"):
        assign([HW04, own], tmp_path / "out", samples=2)
    write_master(own, [cell.replace("as bh", "as bh, math as plt") for cell in OWN])
    with pytest.raises(ByhandError, match=r"'plt' is matplotlib\.pyplot in hw04\.ipynb and math"):
        assign([HW04, own], tmp_path / "out")

"""What goes wrong for students whose work is right. Most start from a real kernel's notebook."""

import copy
import json
import sys
import time

import nbformat
import pytest

from byhand.errors import ByhandError
from byhand.homework import recorder
from byhand.homework.grade import rerun
from tests.homework.classroom import AUTOMATIC, cell_for, without_outputs
from tests.homework.kernel import run, said

ANN, BOB = "leeann_11_101_hw04.ipynb", "raybob_12_102_hw04.ipynb"


def assert_full_marks(row, notes=""):
    assert (row["status"], row["points_so_far"], row["notes"]) == ("pending", AUTOMATIC, notes)
    assert (row["q_picture"], row["q_note"]) == ("pending", "pending")


def assert_blank(row, status):
    assert (row["status"], row["score"], row["points_so_far"]) == (status, "", "")


def test_a_notebook_run_and_saved_earns_everything_once_marked(room, saved):
    assert_full_marks(room.one(saved))
    room.mark_all()
    (row,) = room.grade()
    assert (row["student_id"], row["status"], row["score"]) == ("ab123", "marked", "20")


@pytest.mark.parametrize("name", ["Copy of my work (3).ipynb", "hw04.ipynb.txt", "hw04", "é.JSON"])
def test_file_renamed(room, saved, name):
    assert_full_marks(room.one(saved, name))


def test_answer_cell_duplicated(room, saved):
    saved["cells"].append(copy.deepcopy(cell_for(saved, "slope")))
    assert_full_marks(room.one(saved))


def test_cell_metadata_and_ids_lost(room, saved):
    for cell in saved["cells"]:
        del cell["id"], cell["metadata"]
    assert_full_marks(room.one(saved))


@pytest.mark.parametrize("metadata", [{}, {"kernelspec": {"name": "conda-env-stats-py"}}])
def test_notebook_metadata_lost_or_another_kernel(room, saved, metadata):
    assert_full_marks(room.one(saved | {"metadata": metadata}))


def test_an_editor_drops_outputs_of_unknown_types(room, saved):
    for cell in saved["cells"]:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(recorder.MIME, None)
    assert_full_marks(room.one(nbformat.writes(nbformat.from_dict(saved)).replace("\n", "\r\n")))


def test_one_cells_output_is_lost_but_the_last_cell_repeats_it(room, saved):
    cell_for(saved, "slope")["outputs"] = []
    assert_full_marks(room.one(saved))


@pytest.fixture(scope="module")
def mishaps(filled_in):
    def changed(question, old, new):
        notebook = copy.deepcopy(filled_in)
        cell = cell_for(notebook, question)
        assert old in cell.source
        cell.source = cell.source.replace(old, new)
        return notebook

    path, twice, shadowed = (copy.deepcopy(filled_in) for _ in range(3))
    imports = next(cell for cell in path.cells if cell.source.startswith("import"))
    imports.source += "\nopen('C:/Users/ann/penguins.csv')"
    twice.cells.insert(0, nbformat.v4.new_markdown_cell("Second try below."))
    twice.cells.append(nbformat.v4.new_code_cell('hw.number("predicted_flipper", 1234.5)'))
    hiding = "sum = len = list = str = json = re = pd = 0"
    cell_for(shadowed, "model").source = f"{hiding}\n{cell_for(shadowed, 'model').source}"
    blank_id = copy.deepcopy(filled_in)
    next(cell for cell in blank_id.cells if cell.cell_type == "code").source = 'STUDENT_ID = ""'
    notebooks = {
        "path": path,
        "twice": twice,
        "shadowed": shadowed,
        "no id": blank_id,
        "error": changed("predicted_flipper", "b1 =", "1 / 0\nb1 ="),
        "error after": changed("slope", '"slope", slope)', '"slope", slope);\n1 / 0'),
        "series": changed("slope", ", slope)", ", mass.head(1) * 0 + slope)"),
        "float32": changed("slope", ", slope)", ", slope.astype('float32'))"),
        "column": changed("predicted", ", predicted)", ", intercept + slope * flipper)"),
        "shown first": changed("picture", "hw.plot", "plt.show()\nhw.plot"),
    }
    return dict(zip(notebooks, run(*notebooks.values(), allow_errors=True), strict=True))


@pytest.mark.parametrize(
    "mishap", ["path", "error after", "series", "float32", "shadowed", "shown first"]
)
def test_mishaps_that_cost_nothing(room, mishaps, mishap):
    assert_full_marks(room.one(mishaps[mishap]))


def test_an_error_loses_only_what_was_never_recorded(room, mishaps):
    row = room.one(mishaps["error"])
    assert (row["points_so_far"], row["q_predicted_flipper"]) == ("12", "0")
    assert row["notes"] == "worked on, but no answer was recorded: predicted_flipper"
    assert "Still unanswered:\n    Question 10" in said(mishaps["error"])[-1]


def test_an_answer_of_the_wrong_form_is_pointed_out_in_the_notebook(mishaps):
    message = "Not recorded: this is a set of 40 values. The answer to predicted should be one"
    assert any(line.startswith(message) for line in said(mishaps["column"]))


def test_of_two_different_answers_the_latest_counts_wherever_it_stands(room, mishaps):
    notebook = copy.deepcopy(mishaps["twice"])
    notebook.cells.reverse()
    row = room.one(notebook)
    assert row["q_predicted_flipper"] == "0"
    assert row["notes"] == "answered more than once, and the latest counts: predicted_flipper"


@pytest.fixture(scope="module")
def detours(filled_in):
    """Cells run again, or out of turn. Each is inserted before the cell for a question."""

    def before(question, *sources):
        notebook = copy.deepcopy(filled_in)
        at = notebook.cells.index(cell_for(notebook, question))
        notebook.cells[at:at] = map(nbformat.v4.new_code_cell, sources)
        return notebook

    set_up, given = (
        next(cell.source for cell in filled_in.cells if cell.source.startswith(start))
        for start in ("# @title", "# Given")
    )
    new_id, last = 'STUDENT_ID = "cd456"', "predicted_flipper"
    notebooks = {
        "hw reused": before("intercept", "hw = 1.96 * 2", "assert hw == 3.92"),
        "set-up again": before(last, set_up),
        "column added": before("slope", "penguins['kg'] = mass / 1000"),
        "id only": before(last, new_id),
        "old columns": before("model", new_id, set_up),
        "old answers": before("predicted", new_id, set_up, given),
        "filtered": before(last, "penguins = penguins[mass > 4000]"),
        "mended": before(last, 'hw.number("intercept", 5)'),
    }
    return dict(zip(notebooks, run(*notebooks.values(), allow_errors=True), strict=True))


@pytest.mark.parametrize("detour", ["hw reused", "set-up again", "column added"])
def test_detours_that_cost_nothing(room, detours, detour):
    assert_full_marks(room.one(detours[detour]))
    assert said(detours[detour])[-1].startswith("11 of 11 answers are recorded.\nSave")
    outputs = (output for cell in detours[detour].cells for output in cell.get("outputs", []))
    assert "error" not in {output.output_type for output in outputs}


@pytest.mark.parametrize("detour", ["old columns", "old answers"])
def test_an_id_changed_midway_is_marked_on_the_data_actually_used(room, detours, detour):
    row = room.one(detours[detour])
    assert {row[f"q_{name}"] for name in ("slope", "intercept", "predicted", "slope_kg_cm")} == {
        "2"
    }
    assert "marked on the data of another id" in row["notes"]


def test_a_wrong_letter_gains_nothing_from_an_earlier_id(room):
    right = room.simulator.right_answers
    other = next(
        f"s{n}" for n in range(99) if right(f"s{n}")["first_bird"] != right("ab123")["first_bird"]
    )
    data = room.simulator.assignment.fingerprint_for(other)
    text = json.dumps(room.work("ab123", first_bird=right(other)["first_bird"]))
    assert '"earlier": []' in text
    row = room.one(text.replace('"earlier": []', f'"earlier": ["{data}"]'))
    assert (row["q_first_bird"], row["notes"]) == ("0", "")


@pytest.mark.parametrize(
    ("detour", "warning"),
    [
        ("id only", "STUDENT_ID has changed, but your data have not."),
        ("filtered", "penguins has been sorted, cut or overwritten."),
        ("mended", "run these again: picture, predicted, difference"),
    ],
)
def test_the_last_cell_warns_of_what_would_cost_marks(detours, detour, warning):
    assert warning in said(detours[detour])[-1]


def test_feedback_says_that_the_table_had_been_changed(room, detours):
    assert room.one(detours["filtered"])["q_predicted_flipper"] == "0"
    assert "sorted, cut or overwritten" in room.feedback()


def test_id_missing(room, mishaps):
    assert_full_marks(room.one(mishaps["no id"], ANN), "STUDENT_ID was left empty")


def test_id_changed_after_running(room, saved):
    next(cell for cell in saved["cells"] if cell["cell_type"] == "code")["source"] = "STUDENT_ID=7"
    assert_full_marks(room.one(saved), "STUDENT_ID reads '7', but the data are for 'ab123'")


def test_a_classmates_id(room, saved):
    ann, bob = room.grade({ANN: saved, BOB: saved})
    assert_full_marks(ann, "the same id was used by raybob")
    assert_full_marks(bob, "the same id was used by leeann")


def test_code_edited_after_its_answer_was_recorded(room, saved):
    cell_for(saved, "intercept")["source"] += "  # a comment is no edit"
    cell_for(saved, "slope")["source"] = 'hw.number("slope", 50)'
    assert_full_marks(room.one(saved), "code edited after its answer was recorded: slope")


def test_prose_typed_but_never_run_is_still_marked(room):
    notebook = room.work("ab123", note=None)
    source = 'note = """\nLonger is heavier.\n"""\nhw.written("note", note)'
    notebook["cells"].append({"cell_type": "code", "source": source, "outputs": []})
    assert room.one(notebook)["q_note"] == "pending"
    assert "Longer is heavier." in room.feedback()


def test_prose_put_in_a_markdown_cell_is_still_marked(room):
    notebook = room.work("ab123", note=None)
    assert room.one(notebook)["q_note"] == "0"
    notebook = room.work("ab123", note=None)
    notebook["cells"].append({"cell_type": "markdown", "source": ["Longer is ", "heavier."]})
    assert room.one(notebook)["q_note"] == "pending"
    assert "Longer is heavier." in room.feedback()


def test_outputs_cleared_are_blank_and_no_code_runs(room, saved, tmp_path):
    cleared = without_outputs(saved)
    cell_for(cleared, "model")["source"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
    row = room.one(cleared)
    assert_blank(row, "no outputs")
    assert row["student_id"] == "ab123"
    assert not (tmp_path / "ran").exists()


def test_rerun_runs_only_cleared_notebooks_and_survives_endless_loops(
    room, saved, tmp_path, monkeypatch
):
    # Only the loops get less time, since an import can be slow on a busy machine.
    def impatient(manager, client, source, deadline, room, run=rerun._run):
        assert deadline <= time.monotonic() + rerun.CELL_SECONDS
        sooner = time.monotonic() + 1 if source.startswith("while") else deadline
        return run(manager, client, source, sooner, room)

    monkeypatch.setattr(rerun, "_run", impatient)
    cleared = without_outputs(saved) | {"metadata": {"kernelspec": {"name": "another"}}}
    cell_for(cleared, "predicted_flipper")["source"] = "while True:\n    print('again')"
    cell_for(cleared, "meaning")["source"] = "while True:\n    pass"
    intact = room.work("cd456")
    cell_for(intact, "model")["source"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
    files = {ANN: cleared, BOB: intact}
    ann, _ = room.grade(files, rerun=True)
    assert (ann["points_so_far"], ann["q_picture"], ann["q_note"]) == ("11", "pending", "pending")
    assert "its code was run" in ann["notes"]
    assert not (tmp_path / "ran").exists()
    assert room.grade(files)[0] == ann


def test_rerun_stops_a_notebook_that_ignores_interrupts(room, saved, monkeypatch):
    monkeypatch.setattr(rerun, "NOTEBOOK_SECONDS", 1)
    cleared = without_outputs(saved)
    stubborn = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    cleared["cells"].insert(0, {"cell_type": "code", "source": stubborn})
    assert_blank(room.one(cleared, rerun=True), "no outputs")


@pytest.mark.parametrize("command", [[sys.executable, "-c", ""], ["no-such-program"]])
def test_a_kernel_that_will_not_start_is_not_blamed_on_the_file(room, saved, monkeypatch, command):
    monkeypatch.setattr(rerun.KernelManager, "format_kernel_cmd", lambda *_, **__: command)
    with pytest.raises(ByhandError, match="could not start Python on this computer"):
        room.one(without_outputs(saved), rerun=True)
    assert_blank(room.one(without_outputs(saved)), "no outputs")


@pytest.fixture
def draft(saved):
    """The same work with one wrong answer, and its outputs cleared."""
    cleared = without_outputs(saved)
    cell_for(cleared, "predicted_flipper")["source"] = 'hw.number("predicted_flipper", 5)'
    return cleared


@pytest.mark.parametrize(
    ("place", "decision", "points"),
    [
        ("ab123 {}.ipynb", {"remove": True}, AUTOMATIC),
        ("ab123 {}.ipynb", {"student": "ab123"}, "12"),
        ("Ann Lee_7_assignsubmission_file/{}.ipynb", {"remove": True}, AUTOMATIC),
    ],
)
def test_a_rerun_does_not_make_a_draft_the_latest(room, saved, draft, place, decision, points):
    first, second = place.format("old"), place.format("new")
    (row,) = room.grade({first: draft, second: saved}, rerun=True)
    assert (row["status"], row["score"]) == ("held", "")
    assert list(room.written.undecided) == [first]
    (row,) = room.decide(first, **decision)
    assert (row["status"], row["points_so_far"]) == ("pending", points)


def test_a_rerun_counts_if_the_lms_has_it_last(room, saved, draft):
    (row,) = room.grade({ANN: saved, "leeann_11_102_hw04.ipynb": draft}, rerun=True)
    assert (row["status"], row["points_so_far"]) == ("pending", "12")


def test_a_rerun_is_not_held_if_the_answers_agree(room, saved):
    files = {"ab123 old.ipynb": without_outputs(saved), "ab123 new.ipynb": saved}
    (row,) = room.grade(files, rerun=True)
    assert (row["status"], row["points_so_far"]) == ("pending", AUTOMATIC)


def test_empty_and_truncated_files_do_not_stop_the_batch(room, saved):
    cut = json.dumps(saved)[:5000]
    ann, bob, cat = room.grade({ANN: b"", BOB: cut, "zhoucat_13_103_hw04.ipynb": saved})
    assert_blank(ann, "unreadable")
    assert_blank(bob, "unreadable")
    assert_full_marks(cat)


def test_of_two_attempts_the_latest_counts_and_lateness_shows(room):
    late, first = room.work("ab123"), room.work("ab123", model="a")
    (row,) = room.grade({"leeann_LATE_11_1000_hw04-1.ipynb": late, ANN: first})
    assert_full_marks(row, f"2 attempts, and the latest counts (not {ANN})")
    assert row["late"] == "late"


def test_a_later_attempt_that_cannot_be_marked_does_not_erase_an_earlier_one(room, saved):
    (row,) = room.grade({ANN: saved, "leeann_11_200_hw04.ipynb": b""})
    assert row["points_so_far"] == AUTOMATIC
    assert "the latest that can be marked" in row["notes"]


def test_the_wrong_notebook_or_a_pdf_is_blank(room):
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    ann, bob = room.grade({ANN: lesson, "raybob_12_102_hw04.pdf": b"%PDF-1.7"})
    assert_blank(ann, "other notebook")
    assert_blank(bob, "no notebook")


def test_work_on_data_that_this_folder_never_issued_is_blank(room, saved):
    data = cell_for(saved, "slope")["outputs"][0]["data"][recorder.MIME]["records"][0]["data"]
    assert_blank(room.one(json.dumps(saved).replace(data, "0" * 12)), "other data")

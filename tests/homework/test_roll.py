"""Whose work is whose, when no LMS says: nobody may be dropped, or merged with a classmate."""

import json
import shutil

import pytest

from byhand.homework.assignment import Assignment
from byhand.homework.recorder import MIME
from tests.homework.classroom import AUTOMATIC, cell_for

ANNS, BOBS = "A longer flipper goes with more mass.", "Never use it for chicks, they are tiny."
ANN = "leeann_11_101_hw04.ipynb"


def marks(rows):
    return sorted(row["points_so_far"] for row in rows)


@pytest.mark.parametrize("typed", ["ab123", ""])
@pytest.mark.parametrize(
    "names",
    [
        ("ann.ipynb", "bob.ipynb"),
        ("ann/hw04.ipynb", "bob/hw04.ipynb"),
        ("hw04_1001.ipynb", "hw04_1002.ipynb"),
        ("hw04.ipynb", "hw04 (1).ipynb"),
        ("ann.ipynb", "hw04.ipynb"),
    ],
)
def test_two_students_with_one_id_both_keep_their_marks(room, names, typed):
    works = room.work(typed, note=ANNS), room.work(typed, note=BOBS, model="a")
    rows = room.grade(dict(zip(names, works, strict=True)))
    assert marks(rows) == ["13", "14"]
    assert all(("the same id" if typed else "left empty") in row["notes"] for row in rows)
    overruling = f"student,question,mark\n{rows[0]['student']},slope,0.5"
    (room.folder / "marks.csv").write_text(overruling, encoding="utf-8")
    assert [row["q_slope"] for row in room.grade()] == ["0.5", "2"]


def test_a_copy_under_another_name_is_a_second_student(room):
    work = room.work("ab123")
    assert len(room.grade({"ann.ipynb": work, "bob.ipynb": work})) == 2


def test_files_of_one_name_and_no_id_that_arrive_apart(room):
    first, second = room.work(""), room.work("", model="a")
    cell_for(second, "model")["outputs"][0]["data"][MIME]["records"][0]["time"] += 60
    room.one(first)
    assert marks(room.grade({"hw04.ipynb": second})) == ["13", "14"]


@pytest.mark.parametrize(
    "names",
    [
        ("ann.ipynb", "late/ann_v2.ipynb"),
        ("hw04.ipynb", "hw04 (1).ipynb"),
        ("ab123.ipynb", "ab123 second go.ipynb"),
    ],
)
def test_a_second_attempt_counts_and_keeps_the_marks_of_the_first(room, names):
    room.one(room.work("ab123", model="a"), names[0])
    room.mark_all()
    row = room.one(room.work("ab123"), names[1])
    assert (row["score"], row["file"]) == ("20", names[1])


def test_a_folder_and_a_zip_of_it_are_the_same_class(room, tmp_path):
    for top in ("monday", "friday"):
        (tmp_path / top).mkdir()
        for name in ("ann", "bob"):
            text = json.dumps(room.work(f"{name}1"))
            (tmp_path / top / f"{name}.ipynb").write_text(text, encoding="utf-8")
        archive = shutil.make_archive(str(tmp_path / top), "zip", tmp_path, top)
        assert len(room.grade(tmp_path / archive)) == len(room.grade(tmp_path / top)) == 2


@pytest.mark.parametrize(
    ("name", "note", "expected"),
    [
        ("bob.ipynb", ANNS, ["13", "14"]),
        ("late.ipynb", BOBS, ["13", "14"]),
        ("late.ipynb", ANNS, ["13"]),
        ("Ann Lee.ipynb", BOBS, ["13"]),
    ],
)
def test_an_emailed_file_replaces_only_its_own_students_work(room, name, note, expected):
    room.one(room.work("ab123", note=ANNS), ANN)
    assert marks(room.grade({name: room.work("ab123", note=note, model="a")})) == expected


@pytest.mark.parametrize(("start", "count"), [("hw_4", 2), ("stats_101", 5)])
def test_names_that_look_like_one_canvas_user(room, start, count):
    files = {f"{start}_{2040 + n}_s{n}.ipynb": room.work(f"s{n}") for n in range(count)}
    assert marks(room.grade(files)) == [AUTOMATIC] * count


def test_two_canvas_downloads_in_one_folder(room):
    work = room.work("")
    (row,) = room.grade({f"first/{ANN}": work, f"second/{ANN}": work})
    assert row["student"] == "canvas-11"


@pytest.mark.parametrize("order", [("One.", "Two."), ("Two.", "One.")])
def test_of_attempts_run_at_the_same_time_the_one_collected_last_counts(room, order):
    work, name = room.work("ab123", note=None), "Ann_11_assignsubmission_file/hw04.ipynb"
    for text in (*order, order[0]):
        added = {"cell_type": "markdown", "source": text}
        room.one(work | {"cells": [*work["cells"], added]}, name)
    assert order[1] in room.feedback()


def test_students_who_share_a_sample_are_not_accused(room):
    made = Assignment.load(room.folder)
    ids = (f"bob{n}" for n in range(99))
    twin = next(one for one in ids if made.fingerprint_for(one) == made.fingerprint_for("ann"))
    slips = {"slope": 30.0, "difference": 360.0, "predicted": 1.5, "predicted_flipper": 2.5}
    for changes in ({}, slips):
        shutil.rmtree(room.folder / "handed_in", ignore_errors=True)
        rows = room.grade({f"{one}.ipynb": room.work(one, **changes) for one in ("ann", twin)})
        assert [(row["notes"], row["q_difference"]) for row in rows] == [("", "1")] * 2

"""Submissions are other people's files."""

import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from byhand.errors import ByhandError
from byhand.homework import recorder, sheets
from byhand.homework.grade import uploads
from byhand.homework.grade.submission import read_work
from tests.homework.classroom import AUTOMATIC, cell_for
from tests.render.html import parse

MARKUP = '</pre><script>alert(1)</script><img src=x onerror=alert(1)>" autofocus x="{{ 7*7 }}'
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def test_students_text_stays_text_in_every_page(room):
    name = MARKUP.replace("/", "")
    files = {f"{name}_5_assignsubmission_file/{name}.ipynb": room.work(name, note=None)}
    # From another student, since a writer's own name is hidden in their answer.
    files["Ann Lee_6_assignsubmission_file/hw04.ipynb"] = room.work("al6", note=MARKUP)
    room.grade(files | {f"{name}.ipynb": b"{"})
    pages = list(room.results.rglob("*.html"))
    assert len(pages) == 6
    for page in pages:
        found = parse(page.read_text(encoding="utf-8")).select("script, [onerror], [autofocus]")
        assert len(found) == (2 if page.parent.name == "marking" else 0)  # its data and its script
    note = parse((room.results / "marking" / "note.html").read_text(encoding="utf-8"))
    (question,) = json.loads(note.select_one("#data").string)["questions"]
    assert question["cards"][0]["text"] == MARKUP


@pytest.mark.parametrize("text", ["=1+1", "+sum(a1)", "-2+3", "@x"])
def test_students_text_is_never_a_formula(room, text):
    row = room.one(room.work(text), f"{text}.ipynb")
    assert row["student_id"] == f"'{text}"
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row.values())
    assert sheets.unguarded(row["student_id"]) == text


def test_nothing_is_written_outside_the_assignment_folder(room, tmp_path):
    files = {
        "../../escaped.ipynb": room.work("../../escaped"),
        f"{tmp_path}/escaped.ipynb": room.work("..\\..\\escaped"),
        "../.._5_assignsubmission_file/escaped.ipynb": room.work("CON"),
    }
    assert [row["points_so_far"] for row in room.grade(files)] == [AUTOMATIC] * 3
    assert {path.name for path in tmp_path.iterdir()} == {room.folder.name, "submissions.zip"}
    assert len(list((room.results / "feedback").iterdir())) == 3
    with zipfile.ZipFile(room.results / "moodle-feedback.zip") as archive:
        assert all(".." not in name.split("/") for name in archive.namelist())


def test_odd_files_get_a_status_and_the_rest_are_marked(room):
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("work/hw04.ipynb", json.dumps(room.work("a6")))
    files = {
        "a_1_1_hw.ipynb": b" " * (uploads.LARGEST_FILE + 1),
        "b_2_2_hw.ipynb": '{"cells":' + "[" * 200_000,
        "c_3_3_hw.ipynb": b"\xff\xfe\x00 not text",
        "d_4_4_hw.ipynb": {"cells": [None, 3, {"source": 5, "outputs": "x"}]},
        "e_5_5_hw.zip": b"PK broken",
        "f_6_6_hw.zip": zipped.getvalue(),
        "g_7_7_hw.ipynb": room.work("a7", note="half a pair \ud83d" + "x" * 50_000),
        "__MACOSX/._g_7_8_hw.ipynb": b"\x00",
        "index.html": b"<html>",
    }
    assert [row["status"] for row in room.grade(files)] == [
        *("too large", "unreadable", "no notebook", "other notebook", "unreadable"),
        *("pending", "pending"),
    ]


def test_a_damaged_member_of_the_zip_loses_only_itself(room):
    path = room.zip({"a_1_1_hw.ipynb": room.work("a1"), "b_2_2_hw.ipynb": room.work("a2")})
    content = bytearray(path.read_bytes())
    content[500:600] = bytes(100)
    path.write_bytes(content)
    assert [row["status"] for row in room.grade(path)] == ["unreadable", "pending"]


def test_batches_that_cannot_be_read_are_refused(room, tmp_path, monkeypatch):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    for submissions, cause in [
        (tmp_path / "cut.zip", "not a whole zip"),
        (tmp_path / "nowhere", "no file or folder"),
        (tmp_path, "holds an assignment folder"),
        ({"notes.txt": "x"}, "holds no notebook"),
        (None, "Nothing is graded"),
    ]:
        with pytest.raises(ByhandError, match=cause):
            room.grade(submissions)
    monkeypatch.setattr(uploads, "LARGEST_BATCH", 10)
    with pytest.raises(ByhandError, match="in parts"):
        room.grade({"a.ipynb": "x" * 11})
    monkeypatch.setattr(uploads, "MOST_FILES", 2)
    with pytest.raises(ByhandError, match="The limit is 2"):
        room.grade(dict.fromkeys("abc", ""))


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    question=st.sampled_from(["slope", "model", "note", "picture"]),
    field=st.sampled_from(["value", "time", "student", "data", "code", "question", "homework"]),
    junk=JSON,
)
def test_a_mangled_record_leaves_the_other_answers_readable(room, question, field, junk):
    notebook = room.work("a1")
    cell_for(notebook, question)["outputs"][-1]["data"][recorder.MIME]["records"][0][field] = junk
    work = read_work(json.dumps(notebook).encode(), room.simulator.assignment, {})
    assert len(work.answers) >= 10

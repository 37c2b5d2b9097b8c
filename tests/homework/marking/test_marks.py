"""Hand marks: on disk, between markers, and through regrading."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import Mock

import pytest

from byhand.errors import ByhandError
from byhand.homework.assignment import KEY
from byhand.homework.grade import feedback
from byhand.homework.marking import server
from byhand.homework.marking.marks_file import MarksFile
from byhand.homework.marking.server import Session
from tests.homework.marking.markers import (
    card,
    edit,
    give,
    hand_in,
    line_ids,
    note_marks,
    question,
    save_one_by_one,
)


def test_pending_is_blank_and_zero_is_a_mark(room):
    give(room, edit(1, typed=0), edit(2, comment="Come back to this."))
    assert note_marks(room) == ["0", "pending", "pending"]
    assert [row["score"] for row in room.table("gradebook.csv")] == ["14", "", ""]
    assert "14 out of 17 so far" in room.feedback("s2")


def test_marks_survive_regrading_and_late_work_until_the_answer_changes(room):
    give(room, edit(1, typed=2.5, comment='=Units, "please" <b>'), edit(2, typed=1))
    late = {1: "First.", 2: "Rewritten.", 4: "Fourth."}
    assert hand_in(room, late) == ["2.5", "pending", "pending", "pending"]
    assert "</strong> =Units, &#34;please&#34; &lt;b&gt;" in room.feedback("s1")
    assert card(Session(room.folder).state(), "Rewritten.")["earlier"]["typed"] == 1


def test_one_markers_comment_keeps_anothers_mark(room):
    give(room, edit(1, typed=3))
    give(room, edit(1, comment="Well put."))
    assert note_marks(room)[0] == "3"
    assert "Well put." in room.feedback("s1")


@pytest.mark.parametrize(
    ("first", "second"),
    [({"typed": 3}, {"typed": 1}), ({"typed": 3, "comment": "Good."}, {"comment": "Poor."})],
)
def test_a_change_to_a_mark_not_seen_keeps_both_until_one_is_chosen(room, first, second):
    give(room, edit(1, **first))
    shown = card(give(room, edit(1, **second)), 1)
    assert (shown["disputed"], len(shown["marks"])) == (True, 2)
    assert note_marks(room)[0] == "pending"
    assert "two marks that differ: 1" in room.written.notes[0]
    give(room, edit(1, seen=shown["marks"], **shown["marks"][0]))
    assert (note_marks(room)[0], room.written.notes) == ("3", [])
    assert len(room.table("../marks.csv")) == 1


def test_a_mark_that_was_seen_is_replaced_and_one_sent_twice_counts_once(room):
    seen = card(give(room, edit(1, typed=3)), 1)["marks"]
    give(room, edit(1, seen, typed=2), edit(1, seen, typed=2))
    assert note_marks(room)[0] == "2"
    give(room, edit(1, [{"typed": 2}], typed=None))
    assert note_marks(room)[0] == "pending"


def test_two_processes_lose_none_of_each_others_marks(room):
    notes = {number: f"Note {number}." for number in range(1, 31)}
    hand_in(room, notes)
    edits = [edit(note, typed=2) for note in notes.values()]
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(2, spawn) as pool:
        start = manager.Barrier(2)
        list(pool.map(save_one_by_one, [room.folder] * 2, [edits[::2], edits[1::2]], [start] * 2))
    assert note_marks(room) == ["2"] * 30


def test_a_save_that_fails_is_not_acknowledged_and_changes_nothing(room, monkeypatch):
    def locked(*_):
        raise ByhandError("marks.csv could not be written")

    give(room, edit(1, typed=3))
    session = Session(room.folder)
    with monkeypatch.context() as patch, pytest.raises(ByhandError):
        patch.setattr(MarksFile, "write", locked)
        session.save([edit(2, typed=1)])
    assert card(session.state(), 2)["marks"] == []
    assert note_marks(room) == ["3", "pending", "pending"]


def test_a_mark_out_of_range_is_refused_and_the_others_are_saved(room):
    assert "from 0 to 3" in give(room, edit(1, typed=32), edit(2, typed=1))["refused"][0]
    assert note_marks(room) == ["pending", "1", "pending"]


def test_a_running_session_shows_late_work(room):
    session = Session(room.folder)
    version = session.state()["version"]
    assert session.state(unless=version) == {}
    hand_in(room, {2: "Rewritten."})
    texts = {one["text"] for one in question(session.state(unless=version))["cards"]}
    assert texts == {"First.", "Rewritten.", "Third."}


def test_updating_the_gradebook_regrades_only_when_the_work_has_changed(room, monkeypatch):
    session, grade = Session(room.folder), Mock(wraps=server.grade)
    monkeypatch.setattr(server, "grade", grade)

    def updated():
        session.update_results()
        return [row["q_note"] for row in room.table("gradebook.csv")], grade.call_count

    session.save([edit(1, typed=2)])
    assert updated() == updated() == (["2", "pending", "pending"], 0)
    hand_in(room, {4: "Fourth."})
    assert updated() == updated() == (["2", "pending", "pending", "pending"], 1)


def test_identical_answers_are_marked_once_even_when_one_comes_late(room):
    hand_in(room, {4: "Much  the same.", 5: "Much the\nsame."})
    state = give(room, edit("Much the same.", typed=2))
    assert sorted(one["count"] for one in question(state)["cards"]) == [1, 1, 1, 2]
    assert hand_in(room, {6: "Much the same."})[3:] == ["2", "2", "2"]


def test_a_rehearsals_marks_do_not_pass_to_a_real_student(room):
    digest = edit(1)["answer"]
    text = f"student,name,question,mark,answer\ncanvas-9,Simulated Student 0009,note,3,{digest}"
    (room.folder / "marks.csv").write_text(text, encoding="utf-8")
    assert note_marks(room)[0] == "pending"


def test_ticks_follow_a_lines_new_points_but_an_overruled_mark_stays(room):
    first, second, third = line_ids(room)
    session = Session(room.folder)
    session.save([edit(1, lines=[first, second]), edit(2, lines=[first], typed=1.5)])
    session.save([edit(3, lines=[first, second, third])])
    session.set_line_points("note", first, seen=1, points=0.25)
    assert note_marks(room) == ["1.25", "1.5", "2.25"]
    assert [row["mark"] for row in room.table("../marks.csv")] == ["1.25", "1.5", "2.25"]
    with pytest.raises(ByhandError, match="just changed this line to 0.25"):
        session.set_line_points("note", first, seen=1, points=2)
    session.set_line_points("note", first, seen=0.25, points=2)
    assert note_marks(room) == ["3", "1.5", "3"]


def test_a_typed_mark_stays_though_a_lines_points_pass_through_it(room):
    first, *_ = line_ids(room)
    session = Session(room.folder)
    session.save([edit(1, lines=[first], typed=2)])
    for points in (2, 3):
        session.set_line_points("note", first, seen=points - 1, points=points)
    assert note_marks(room)[0] == "2"


def test_ticks_survive_a_revised_master(room):
    first, second, _ = line_ids(room)
    give(room, edit(1, lines=[first]), edit(2, lines=[second]), edit(3, lines=[]))
    key = json.loads((room.folder / KEY).read_bytes())
    note = next(one for one in key["questions"] if one["name"] == "note")
    texts = list(note["rubric"])
    note["rubric"] = {texts[2]: 1, "Reworded": 1.5, texts[0]: 0.5}
    (room.folder / KEY).write_text(json.dumps(key), encoding="utf-8")
    give(room, edit(3, comment="See me."))
    assert note_marks(room) == ["0.5", "1", "0"]


def test_students_see_the_lines_they_met_and_with_solutions_those_they_missed(room):
    give(room, edit(1, lines=line_ids(room)[:1]))
    room.grade()
    page = room.feedback("s1")
    assert "Met:</strong> Gives the slope" in page and "met 1 of the rubric's 3" in page
    assert "Advises against" not in page
    room.grade(solutions=True)
    assert "Not met:</strong> Advises against" in room.feedback("s1")


def test_an_interrupted_grade_loses_nothing(room, monkeypatch):
    give(room, edit(1, typed=3, comment="Good."))
    before = (room.folder / "marks.csv").read_bytes()

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(feedback, "page", interrupt)
        room.grade()
    assert (room.folder / "marks.csv").read_bytes() == before
    assert note_marks(room) == ["3", "pending", "pending"]
    assert room.written.notes == []


def test_an_interruption_leaves_a_whole_zip_and_no_false_alarm(room, monkeypatch):
    before = (room.results / "canvas-feedback.zip").read_bytes()
    page = feedback.page

    def interrupt(result, *others):
        if result.student.key == "canvas-3":
            raise KeyboardInterrupt
        return page(result, *others)

    room.mark_all(1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(feedback, "page", interrupt)
        room.grade()
    assert (room.results / "canvas-feedback.zip").read_bytes() == before
    room.mark_all(2)
    assert (note_marks(room), room.written.notes) == (["2"] * 3, [])


def test_marks_typed_into_the_gradebook_are_kept_aside(room):
    (room.results / "gradebook.csv").write_text("my own marks", encoding="utf-8")
    room.grade()
    (kept,) = room.results.glob("gradebook-edited-*.csv")
    assert kept.read_text(encoding="utf-8") == "my own marks"
    assert kept.name in room.written.notes[0]

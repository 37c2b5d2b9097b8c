"""Packets for several markers, and the files that come back."""

import json

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from byhand.cli import app
from byhand.errors import ByhandError
from byhand.homework.assignment import KEY, Assignment
from byhand.homework.grade.grading import grade
from byhand.homework.grade.student import Student
from byhand.homework.lms.gradebook import Person
from byhand.homework.marking.packets import write_packets
from byhand.homework.marking.returned import REGISTER
from byhand.homework.marking.server import Session
from byhand.homework.marking.signatures import without_signature
from tests.homework.marking.markers import (
    card,
    edit,
    give,
    hand_in,
    line_ids,
    note_marks,
    question,
    summary,
    table_under,
)


def split(room, markers=1):
    return write_packets(grade(room.folder), markers)


def data_of(packet):
    return json.loads(BeautifulSoup(packet.path.read_bytes(), "html.parser").find(id="data").string)


def send_back(room, packet, marks, /, marker="Ann", revision=1, **changes):
    """A marks file as the page saves it, with these marks or ticks by note."""
    entries = [
        {"id": f"{marker}{note}", "revision": revision, "question": "note"}
        | {"answer": edit(note)["answer"]}
        | {"mark": {"lines" if isinstance(mark, list) else "typed": mark}}
        for note, mark in marks.items()
    ]
    sent = {"byhand_marks": 1, "homework": "hw04", "packet": data_of(packet)["packet"]}
    path = room.folder.parent / "returned" / f"{marker}.marks ({revision}).json"
    path.parent.mkdir(exist_ok=True)
    text = json.dumps(sent | {"marker": marker, "marks": entries} | changes)
    path.write_text(text, encoding="utf-8")
    return path


def take_in(room, path):
    return [row["q_note"] for row in room.grade(path)]


def test_unmarked_answers_are_shared_evenly_and_once(room):
    hand_in(room, {number: f"Note {number // 2}." for number in range(4, 14)})
    give(room, edit(1, typed=3))
    shares = [[one["text"] for one in question(data_of(p))["cards"]] for p in split(room, 3)]
    assert sorted(map(len, shares)) == [2, 2, 3]
    assert sorted(sum(shares, [])) == [*(f"Note {n}." for n in range(2, 7)), "Second.", "Third."]


def test_a_packet_has_no_name_and_no_key(room):
    work = room.work("zq9001", note="By ZQ9001, that is Zelda Quill.")
    room.grade({"Zelda Quill_77_assignsubmission_file/hw04.ipynb": work})
    (packet,) = split(room)
    page = packet.path.read_text(encoding="utf-8")
    assert "By [name], that is [name]." in page
    for secret in ("Zelda", "zq9001", "moodle-77", "canvas-1", "A model answer", room.folder.name):
        assert secret not in page
    model = next(one for one in Assignment.load(room.folder).questions if one.name == "note")
    assert max(model.solution.splitlines(), key=len)[-40:] not in page


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("García López, José", "Jose Garcia, or GARCÍA LÓPEZ José", "[name], or [name]"),
        ("O'Brien, Mary-Jane", "It rises. Mary O’Brien", "It rises. [name]"),
        ("younglars", "Young birds are light. Lars Young", "Young birds are light. [name]"),
        ("Smith, Will", "It will weigh 4711 g (ws77).", "It will weigh 4711 g ([name])."),
        ("Lee, Ann", "The sd is 100. AL1, al1@uni.edu", "The sd is 100. [name], [name]@uni.edu"),
    ],
)
def test_a_signature_is_hidden_however_it_is_written(name, text, shown):
    logins = ["ws77", "4711", "al1", "sd", "100"]
    student = Student("canvas-4711", person=Person("canvas-4711", name, logins, []))
    assert without_signature(text, student) == shown


def test_ticks_on_a_line_that_was_reworded_meanwhile_keep_their_points(room):
    (packet,) = split(room)
    first, second, _ = line_ids(room)
    room.grade(send_back(room, packet, {1: [second]}))
    key = json.loads((room.folder / KEY).read_bytes())
    note = next(one for one in key["questions"] if one["name"] == "note")
    texts = list(note["rubric"])
    note["rubric"] = {texts[0]: 0.5, "Reworded": 1.5, texts[2]: 1}
    (room.folder / KEY).write_text(json.dumps(key), encoding="utf-8")
    later = send_back(room, packet, {1: [first, second], 2: [second], 3: [first]}, revision=2)
    assert take_in(room, later) == ["2", "1", "0.5"]


def test_marks_are_taken_in_though_the_register_does_not_say_what_lines_were_worth(room):
    (packet,) = split(room)
    register = json.loads((room.folder / REGISTER).read_bytes())
    del register["worth"]
    (room.folder / REGISTER).write_text(json.dumps(register), encoding="utf-8")
    sent = send_back(room, packet, {1: line_ids(room)[:2], 2: 2.5, 3: ["reworded"]})
    assert take_in(room, sent) == ["2", "2.5", "pending"]
    assert "2 new; 1 left out, because they tick a line" in room.written.notes[0]


def test_splitting_again_replaces_no_packet(room):
    (first,) = split(room)
    before = first.path.read_bytes()
    assert split(room) == [first]
    hand_in(room, {4: "Fourth."})
    (second,) = split(room)
    assert (second.answers, second.dealt_before, first.path.read_bytes()) == (4, 3, before)


def test_with_only_a_choice_of_marks_left_splitting_says_where_to_make_it(room):
    give(room, *(edit(note, typed=3) for note in (1, 2, 3)), edit(1, typed=1))
    with pytest.raises(ByhandError, match="still pending need your choice"):
        split(room)


def test_a_file_taken_in_twice_or_out_of_order_changes_nothing(room):
    (packet,) = split(room)
    old = send_back(room, packet, {1: 1, 2: 2})
    assert take_in(room, old) == ["1", "2", "pending"]
    give(room, edit(2, [{"typed": 2}], typed=0))
    assert take_in(room, old) == ["1", "0", "pending"]
    assert "2 taken in before" in room.written.notes[0]
    new = send_back(room, packet, {1: 3, 2: 2, 3: 1}, revision=2)
    assert take_in(room, new) == take_in(room, old) == ["3", "0", "1"]


def test_two_marks_for_one_answer_wait_for_the_instructor(room):
    (packet,) = split(room)
    send_back(room, packet, {1: 3, 2: 2})
    folder = send_back(room, packet, {1: 1, 2: 2}, marker="Bo").parent
    assert take_in(room, folder) == ["pending", "2", "pending"]
    marks = card(Session(room.folder).state(), 1)["marks"]
    assert [(one["marker"], one["typed"]) for one in marks] == [("Ann", 3), ("Bo", 1)]
    give(room, edit(1, marks, **marks[1]))
    assert take_in(room, folder) == ["1", "2", "pending"]


def test_each_mark_in_dispute_has_its_own_comment(room):
    (packet,) = split(room)

    def send(marker, revision, **mark):
        entry = {"id": marker, "revision": revision, "mark": mark} | edit(1)
        room.grade(send_back(room, packet, {}, marker, revision, marks=[entry]))
        marks = card(Session(room.folder).state(), 1)["marks"]
        return [(one["marker"], one["typed"], one["comment"]) for one in marks]

    give(room, edit(1, comment="See me."))
    ann = ("Ann", 3, "See me.")
    assert send("Ann", 1, typed=3) == [ann]
    assert send("Bo", 1, typed=1) == [ann, ("Bo", 1, "")]
    assert send("Cy", 1, typed=2) == [ann, ("Bo", 1, ""), ("Cy", 2, "")]
    assert send("Bo", 2, typed=1, comment="Units?") == [ann, ("Bo", 1, "Units?"), ("Cy", 2, "")]

    seen = card(Session(room.folder).state(), 1)["marks"]
    give(room, edit(1, seen, typed=2.5, comment="Settled.", marker="Me"))
    assert send("Bo", 3, typed=0, comment="Units?") == [
        ("Me", 2.5, "Settled."),
        ("Bo", 0, "Units?"),
    ]


def test_a_zip_of_markers_files_is_taken_in_with_any_work_beside_them(room):
    (packet,) = split(room)
    ann, bo = (
        send_back(room, packet, {n: n}, marker).read_bytes()
        for n, marker in ((1, "Ann"), (2, "Bo"))
    )
    files = {
        "mail/Ann.marks.json": ann,
        "Bo (1).JSON": bo,
        "__MACOSX/._Bo.marks.json": "",
        "logo.png": b"\x89PNG",
    }
    assert take_in(room, files) == ["1", "2", "pending"]
    files["Cy.marks.json"] = send_back(room, packet, {3: 0}, "Cy").read_bytes()
    files["s4_4_900_hw04.ipynb"] = room.work("s4", note="Fourth.", picture=None)
    assert take_in(room, files) == ["1", "2", "0", "pending"]


def test_a_marks_file_that_a_student_hands_in_gives_no_marks(room):
    (packet,) = split(room)
    files = {
        "s1_1_900_own.marks.json": send_back(room, packet, {1: 3}).read_bytes(),
        "s4_4_901_hw04.ipynb": room.work("s4", note="Fourth.", picture=None),
    }
    assert take_in(room, files) == ["pending"] * 4


def test_a_damaged_file_in_a_zip_is_named_and_none_is_taken_in(room):
    (packet,) = split(room)
    whole = send_back(room, packet, {1: 3}).read_bytes()
    with pytest.raises(ByhandError, match="Bo.marks.json is damaged"):
        room.grade({"Ann.marks.json": whole, "Bo.marks.json": whole[:40]})
    assert note_marks(room) == ["pending"] * 3


def test_a_packet_sent_back_is_named_with_what_to_send_instead(room):
    (packet,) = split(room)
    page = packet.path.read_bytes()
    for given in (packet.path, packet.path.parent, {"mine.html": page}):
        with pytest.raises(ByhandError, match="html is a marker's packet.*press Save marks file"):
            room.grade(given)
    marks = send_back(room, packet, {1: 3}).read_bytes()
    assert take_in(room, {"Bo.html": page, "Ann.marks.json": marks}) == ["3", "pending", "pending"]
    assert "Bo.html is a marker's packet" in room.written.notes[0]


def test_a_mark_for_an_answer_since_replaced_is_kept_but_does_not_count(room):
    (packet,) = split(room)
    hand_in(room, {1: "Rewritten."})
    assert take_in(room, send_back(room, packet, {1: 2, 2: 1})) == ["pending", "1", "pending"]
    assert "1 for answers since replaced" in room.written.notes[0]
    assert card(Session(room.folder).state(), "Rewritten.")["earlier"]["typed"] == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"homework": "hw05"}, "holds marks for hw05, and not hw04"),
        ({"packet": "0123456789ab"}, "did not issue"),
        ({"byhand_marks": 2}, "later release"),
        ({"marks": [{"id": "x"}]}, "is damaged"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_before_any_is_taken_in(room, changes, cause):
    (packet,) = split(room)
    send_back(room, packet, {1: 3})
    with pytest.raises(ByhandError, match=cause):
        room.grade(send_back(room, packet, {2: 1}, marker="Bo", **changes).parent)
    assert note_marks(room) == ["pending"] * 3


def test_two_markers_work_offline_and_carry_on_later(room, browser, context, tmp_path):
    def save(page, name):
        page.get_by_label("Your name").fill(name)
        with page.expect_download() as download:
            page.get_by_text("Save marks file").click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    def opened(context, packet):
        context.set_offline(True)
        page = context.new_page()
        page.goto(packet.as_uri())
        return page

    room.grade({"s4_4_4_hw04.ipynb": room.work("s4", note=None)})
    assert CliRunner().invoke(app, ["mark", str(room.folder), "--split", "2"]).exit_code == 0
    first, second = sorted((room.folder / "packets").iterdir())
    page = opened(context, first)
    page.wait_for_function("() => document.querySelector('article img').naturalWidth > 0")
    page.keyboard.type("a\n")
    page.close()
    page = opened(context, first)
    page.keyboard.type("a\n")
    anns = save(page, "Ann")

    page = opened(context, second)
    page.keyboard.type("1\n")
    halfway = save(page, "Bo")
    room.grade(halfway)
    with browser.new_context() as another_computer:
        page = opened(another_computer, second)
        page.locator("#reopen").set_input_files(halfway)
        page.get_by_text("1 of 2 marked.").wait_for()
        page.keyboard.press("ArrowLeft")
        page.keyboard.type("2\n0\n")
        bos = save(page, "Bo")

    assert CliRunner().invoke(app, ["grade", *map(str, [room.folder, anns, bos])]).exit_code == 0
    assert table_under(summary(room), "Markers") == [
        ["Ann", "3.00 (1)", "3.00 (1)", "+2.00"],
        ["Bo", "", "1.00 (2)", "-2.00"],
    ]

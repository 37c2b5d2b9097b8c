"""Mistakes are recorded each week, and followed across a term of simulated students."""

import csv
import json
import re
import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from byhand.bank.advice import Adviser, Topic
from byhand.bank.notebooks import find_template
from byhand.bank.versions import take
from byhand.cli import app
from byhand.errors import ByhandError
from byhand.homework.assign.issuing import MASTER, assign
from byhand.homework.assignment import KEY
from byhand.homework.grade.mistake_names import renamed
from byhand.homework.grade.simulating import Simulator
from byhand.homework.term.report import write_term
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import Mistake
from tests.homework.classroom import Classroom
from tests.homework.conftest import HW04

NAMES = ["Ann Lee", "Bo Ray", "Cy Fox", "Di Orr", "=Ed <b>Poe"]
ANN, BO, CY, DI, ED = LOGINS = ["ann", "bo", "cy", "di", "ed"]
SWAPPED, ADDED = "x and y swapped", "slope times mean added"
UNANSWERED = dict.fromkeys(("slope", "intercept", "predicted"))


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    """Three homeworks that ask the same things, under three names."""
    folder = tmp_path_factory.mktemp("issued")
    for number in (2, 3, 10):
        master = folder / f"again{number}.ipynb"
        text = HW04.read_text(encoding="utf-8").replace('\\"hw04\\"', f'\\"again{number}\\"')
        master.write_text(text, encoding="utf-8")
        assign(master, folder / f"week{number}", samples=10)
    return {week: Simulator(week) for week in folder.glob("week*")}


@pytest.fixture
def term(issued, tmp_path):
    rooms = {
        week.name: Classroom(shutil.copytree(week, tmp_path / week.name), simulator)
        for week, simulator in issued.items()
    }

    def run(*folders):
        made = write_term(folders or sorted(tmp_path.glob("week*")), tmp_path / "term")
        with made.files[1].open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return SimpleNamespace(
            **made._asdict(),
            rows=rows,
            page=made.files[0].read_text(encoding="utf-8"),
            mistakes={row["mistake"]: row["finding"] for row in rows if row["mistake"]},
            needing={row["student_id"]: row for row in rows if not row["mistake"]},
        )

    return SimpleNamespace(**rooms, run=run, folder=tmp_path)


def wrongly(room, login, question, name):
    """The answer that a named mistake gives, on one student's data."""
    assignment = room.simulator.assignment
    (asked,) = (one for one in assignment.questions if one.name == question)
    key = assignment.key(asked, assignment.fingerprint_for(login))
    return {question: next(value for mistake, value in key.wrong if mistake.name == name)}


def canvas(login):
    return f"{login}_{LOGINS.index(login) + 11}_7{LOGINS.index(login)}_hw.ipynb"


def hand_in(room, changes=None, logins=LOGINS, named=canvas, **options):
    files = {named(one): room.finished(one, **(changes or {}).get(one, {})) for one in logins}
    return room.grade(files, **options)


def class_list(room, logins):
    rows = [f"{NAMES[LOGINS.index(one)]},{LOGINS.index(one) + 11},{one},A," for one in logins]
    heading = f"Student,ID,SIS Login ID,Section,{room.simulator.assignment.name} (5)"
    return room.export("\n".join([heading, *rows]))


def test_a_week_records_who_made_which_mistake_and_feedback_names_its_practice(term):
    room = term.week2
    hand_in(room, {ANN: wrongly(room, ANN, "intercept", ADDED)}, [ANN, BO])
    (row,) = room.table("mistakes.csv")
    assert (row["student_id"], row["question"], row["mistake"]) == (ANN, "intercept", ADDED)
    assert row["section"].startswith("lesson 4")
    (name,) = re.findall(r'bh\.practice\("(.+)"\)', row["practice"])
    drawn = take(find_template(name), 5, "practice", 0)
    assert ADDED in {mistake.name for one in drawn for mistake, _ in one.key.wrong}
    assert name in room.feedback("ann")
    assert name not in room.feedback("bo")


def test_a_mistake_whose_mark_is_overruled_is_not_counted(term):
    room = term.week2
    hand_in(room, {ANN: wrongly(room, ANN, "intercept", ADDED)}, [ANN])
    (room.folder / "marks.csv").write_text("student,question,mark\ncanvas-11,intercept,2")
    room.grade()
    assert room.table("mistakes.csv") == []


def test_practice_is_never_from_a_later_lesson_and_is_not_invented():
    def practice(see, mistake):
        return Adviser({"q": Topic(see)}).practice("q", [mistake])

    for lesson in range(1, 18):
        found = practice(f"lesson {lesson}, “Gone”", "correlation-shows-cause")
        assert found is None or found.lesson <= lesson
    assert practice("", "x-and-y-swapped") is None
    assert practice("lesson 13, “Gone”", "no-such-mistake") is None


def test_mistakes_persist_or_fade_in_the_order_of_the_weeks(term):
    for room, swapping, adding in (
        (term.week2, [ANN, BO], [CY, DI, ED]),
        (term.week3, [ANN], [CY, DI]),
        (term.week10, [ANN, CY], [DI]),
    ):
        changes = {one: wrongly(room, one, "slope", SWAPPED) for one in swapping}
        hand_in(room, changes | {one: wrongly(room, one, "intercept", ADDED) for one in adding})
    made = term.run()
    assert made.weeks == ["week2", "week3", "week10"]
    assert (made.mistakes[SWAPPED], made.mistakes[ADDED]) == ("persists", "faded")
    assert made.page.index(SWAPPED) < made.page.index("that faded") < made.page.index(ADDED)
    assert "3 of 5" in made.page
    backwards = term.run(*(term.folder / f"week{number}" for number in (10, 3, 2)))
    assert backwards.mistakes[ADDED] == "persists"


@pytest.mark.parametrize("wildcard", [(10, 1, 3), (1, 10, 3)])
@pytest.mark.parametrize("joint", "-_")
def test_week_10_comes_last_however_a_shell_sorts_punctuation(term, wildcard, joint):
    folders = {}
    for number, room in ((1, term.week2), (3, term.week3), (10, term.week10)):
        hand_in(room, logins=[ANN])
        folders[number] = room.folder.rename(term.folder / f"week{number}{joint}hw")
    (stray := term.folder / "week1.zip").write_text("")
    made = term.run(*map(folders.get, wildcard), stray)
    assert made.weeks == [folders[number].name for number in (1, 3, 10)]


def test_the_section_to_reteach_is_where_the_mistake_was_commonest(term):
    hand_in(term.week2, {one: wrongly(term.week2, one, "model", SWAPPED) for one in (ANN, BO)})
    hand_in(term.week3, {CY: wrongly(term.week3, CY, "slope", SWAPPED)})
    persisting = term.run().page.partition("that faded")[0]
    assert re.findall("Lesson 4, “(.+?)”", persisting) == ["Two lines, not one"]


def test_a_mistake_is_followed_from_the_name_that_the_first_release_gave_it(term):
    old_names = {
        "divided by n": "np.cov over np.var",
        "intercept kept in a difference": "The intercept was added",
        "one line serves both ways": "chose (b)",
    }
    key = term.week2.folder / KEY
    stored = json.loads(key.read_bytes())
    stored["mistakes"] = [[old_names.get(name, name), why] for name, why in stored["mistakes"]]
    key.write_text(json.dumps(stored), encoding="utf-8")
    for room in (term.week2, term.week3):
        asked = zip(LOGINS, ("slope", "difference", "model"), old_names, strict=False)
        hand_in(room, {one: wrongly(room, one, question, name) for one, question, name in asked})
    assert term.run().mistakes == dict.fromkeys(old_names, "persists")


def test_an_earlier_name_that_now_means_another_mistake_is_told_by_its_explanation():
    of_s = next(one for one in CATALOGUE["s"].mistakes if one.name == "n degrees of freedom")
    assert renamed(Mistake("divided by n", of_s.explanation)).name == "n degrees of freedom"
    assert renamed(Mistake("divided by n", "An SD here divides by n.")).name == "divided by n"


def test_a_mistake_that_nobody_could_make_again_has_not_faded(term):
    hand_in(term.week2, {one: wrongly(term.week2, one, "intercept", ADDED) for one in LOGINS})
    hand_in(term.week3, dict.fromkeys(LOGINS, UNANSWERED))
    assert term.run().mistakes == {ADDED: "untested"}


def test_students_who_slip_or_miss_get_a_section_and_practice_but_not_one_who_left(term):
    for room in (term.week2, term.week3):
        hand_in(room, gradebook=class_list(room, LOGINS))
    listed = class_list(term.week10, [ANN, BO, CY, ED])
    hand_in(term.week10, {BO: UNANSWERED}, [ANN, BO, CY], gradebook=listed)
    made = term.run()
    findings = {login: row["finding"] for login, row in made.needing.items()}
    assert findings == {BO: "slipping", ED: "missing"}
    for row in made.needing.values():
        assert row["section"].startswith("lesson 4")
        assert row["practice"].startswith("bh.practice(")
    assert made.needing[ED]["name"] == "'=Ed <b>Poe"
    assert "<b>Poe" not in made.page


def test_a_homework_that_is_hard_for_everyone_makes_nobody_slip_and_hand_marks_count(term):
    first, second = term.week2, term.week3
    first.grade({canvas(one): first.work(one) for one in LOGINS})
    second.grade({canvas(one): second.work(one, slope=None, intercept=None) for one in LOGINS})
    assert term.run().needing == {}
    for room in (first, second):
        room.mark_all(3)
    marks = second.folder / "marks.csv"
    marks.write_text(re.sub(r"(canvas-11,\w+),3", r"\1,0", marks.read_text()))
    assert list(term.run().needing) == [ANN]


def test_moodles_numbers_change_each_week_and_a_typed_id_never_overrules_a_name(term):
    def moodle(numbers):
        folders = dict(zip(LOGINS, zip(NAMES, numbers, strict=False), strict=False))
        return lambda login: "{}_{}_assignsubmission_file/hw.ipynb".format(*folders[login])

    hand_in(term.week2, {ANN: UNANSWERED}, [ANN, BO], moodle([1, 2]))
    named, room = moodle([2, 1]), term.week3
    room.grade({named(ANN): room.finished(BO, **UNANSWERED), named(BO): room.finished(ANN)})
    made = term.run()
    assert made.students == 2
    assert [(row["name"], row["finding"]) for row in made.rows] == [("Ann Lee", "struggling")]


def test_under_blind_marking_students_are_followed_by_their_ids(term):
    for room, numbers in ((term.week2, {ANN: 1, BO: 2}), (term.week3, {ANN: 2, BO: 1})):
        files = {
            f"Participant {n}_{n}_assignsubmission_file/hw.ipynb": room.finished(
                login, **(UNANSWERED if login == ANN else {})
            )
            for login, n in numbers.items()
        }
        room.grade(files)
    assert [(row["student_id"], row["finding"]) for row in term.run().rows] == [(ANN, "struggling")]


def test_a_file_sent_by_email_joins_its_students_other_weeks(term):
    hand_in(term.week2, logins=[ANN, BO])
    hand_in(term.week3, logins=[ANN, BO], named="{}.ipynb".format)
    made = term.run()
    assert (made.students, made.needing) == (2, {})


def test_what_a_wildcard_catches_is_left_out_with_a_note_and_no_folder_is_changed(term):
    hand_in(term.week2)
    (term.folder / "week2.zip").write_text("")
    before = {p: p.read_bytes() for p in term.week2.folder.rglob("*") if p.is_file()}
    notes = " ".join(term.run().notes)
    assert "week2.zip, which is not an assignment folder" in notes
    assert "week3, where nothing is graded" in notes
    assert {p: p.read_bytes() for p in term.week2.folder.rglob("*") if p.is_file()} == before


def test_it_refuses_what_would_mislead_or_lose_work(term):
    with pytest.raises(ByhandError, match="have been graded"):
        term.run()
    hand_in(term.week2)
    copy = shutil.copytree(term.week2.folder, term.folder / "other class")
    with pytest.raises(ByhandError, match="same homework"):
        term.run(term.week2.folder, copy)
    (term.folder / "mistakes.csv").write_text("mine")
    for out, words in (
        (term.week2.results, "belongs to an assignment"),
        (term.week2.folder / MASTER, "is a file"),
        (term.folder, "not made by byhand term"),
    ):
        with pytest.raises(ByhandError, match=words):
            write_term([term.week2.folder], out)


def test_the_command_can_be_run_again_and_keeps_an_edited_sheet(term):
    hand_in(term.week2)
    words = ["term", str(term.week2.folder), "--out", str(term.folder / "term")]
    assert "5 students" in CliRunner().invoke(app, words).output
    (term.folder / "term" / "mistakes.csv").write_text(json.dumps("my notes"))
    assert "had been edited" in CliRunner().invoke(app, words).output
    (kept,) = (term.folder / "term").glob("mistakes-edited-*.csv")
    assert "my notes" in kept.read_text()

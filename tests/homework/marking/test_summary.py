"""The class summary."""

from byhand.homework.assignment import Assignment
from byhand.homework.grade.class_pages import reasons_to_write
from byhand.homework.grade.grading import Result
from byhand.homework.grade.outcome import Outcome
from byhand.homework.grade.student import Student
from tests.homework.marking.markers import edit, give, hand_in, summary, table_under


def value_of(room, student_id, question, mistake):
    made = Assignment.load(room.folder)
    asked = next(one for one in made.questions if one.name == question)
    key = made.key(asked, made.fingerprint_for(student_id))
    return next(wrong.value for wrong in key.wrong if wrong.mistake.name == mistake)


def test_a_mean_is_of_the_answers_that_have_a_mark(room):
    hand_in(room, {4: None, 5: None, 6: None})
    give(room, edit(1, typed=3))
    note = table_under(summary(room), "Scores by question")[-1]
    assert (note[1:3], note[-2:]) == (["100%", "of 1 so far"], ["3", "2"])


def test_a_mistake_has_one_row_and_counts_each_student_once(room):
    def swapped(student_id, *questions):
        wrong = {name: value_of(room, student_id, name, "x and y swapped") for name in questions}
        return room.work(student_id, **wrong)

    room.grade({"a.ipynb": swapped("a1", "slope"), "b.ipynb": swapped("b1", "intercept")})
    room.grade({"c.ipynb": swapped("c1", "slope", "intercept")})
    rows = table_under(summary(room), "The commonest mistakes")
    ((students, _, where),) = [row for row in rows if row[1].startswith("x and y swapped")]
    assert students == "3"
    assert "The slope (2 points): 2" in where and "The intercept (2 points): 2" in where


def test_the_summary_and_the_sheet_both_leave_out_held_work_and_overruled_answers(room):
    def swapped(login):
        return room.work(login, slope=value_of(room, login, "slope", "x and y swapped"))

    room.grade({f"s{n}_{n}_{n}_hw04.ipynb": swapped(f"s{n}") for n in (4, 5)})
    room.grade({"late.ipynb": swapped("s1")})
    (room.folder / "marks.csv").write_text("student,question,mark\ncanvas-5,slope,2")
    ((students, name, _),) = table_under(summary(room), "The commonest mistakes")
    assert room.written.statuses["held"] == 2
    assert (students, name[:15]) == ("1", "x and y swapped")
    assert [row["student_id"] for row in room.table("mistakes.csv")] == ["s4"]


def test_a_wrong_choice_is_given_in_its_options_words(room):
    room.grade({"a.ipynb": room.work("a1", model="b", meaning="b")})
    first, second = table_under(summary(room), "The commonest mistakes")
    assert "Either, because the correlation is the same both ways round." in first[2]
    assert "The line is wrong for every bird" in second[2]


def test_every_option_chosen_through_one_mistake_is_quoted(room):
    room.grade({f"{one}.ipynb": room.work(f"{one}1", meaning=one) for one in "bd"})
    ((students, _, where),) = table_under(summary(room), "The commonest mistakes")
    assert (students, where.count("Chose “")) == ("2", 2)


def test_a_questions_name_keeps_its_case_at_the_start_of_a_note():
    flags = ["t, p could not be traced", "the same id was used"]
    result = Result(Student("a"), {"t": Outcome(None, "pending", None)}, flags)
    assert reasons_to_write(result) == ["t, p could not be traced.", "The same id was used."]


def test_who_needs_a_message_counts_hand_marks(room):
    blank = dict.fromkeys(["slope_kg_cm", "predicted_flipper", "predicted"])
    room.grade({"s4_4_4_hw04.ipynb": room.work("s4", note="Weak.", **blank)})
    assert "Earned" not in summary(room).text
    give(room, edit("Weak.", typed=0))
    ((who, _, why),) = table_under(summary(room), "Who needs a message")
    assert (who, why) == ("s4", "Earned 8 of the 17 points marked so far.")


def test_each_marker_is_compared_with_the_others(room):
    hand_in(room, {4: "First."})
    give(room, edit(1, typed=3, marker="Ann"), edit(2, typed=2, marker="Ann"))
    give(room, edit(3, typed=1, marker="Bo"), edit(1, comment="Good."))
    assert table_under(summary(room), "Markers") == [
        ["Ann", "", "2.50 (2)", "+1.50"],
        ["Bo", "", "1.00 (1)", "-1.50"],
    ]

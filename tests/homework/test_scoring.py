import numpy as np
import pandas as pd
import pytest
from scipy import stats

from byhand import locations
from byhand.homework import recorder
from byhand.homework.assign.issuing import assign
from byhand.homework.assignment import Assignment
from byhand.homework.grade.simulating import Simulator
from tests.homework.classroom import AUTOMATIC, Classroom
from tests.render.html import parse


@pytest.fixture
def birds(room):
    """ab123's two columns, for working answers out independently."""
    made = Assignment.load(room.folder)
    seed = made.samples[made.fingerprint_for("ab123")].seed
    table = pd.DataFrame(recorder.deal(made.name, seed, made.tables)[0])
    return table["flipper_length_mm"].to_numpy(), table["body_mass_g"].to_numpy()


def test_the_key_agrees_with_numpy(room, birds):
    slope, intercept = np.polyfit(*birds, 1)
    reverse = np.polyval(np.polyfit(*birds[::-1], 1), 5000)
    work = room.work("ab123", slope=slope, intercept=intercept, predicted_flipper=reverse)
    assert room.one(work)["points_so_far"] == AUTOMATIC


def test_a_slip_is_named_once_and_then_followed_through(room, birds):
    x, y = birds
    slope = np.cov(x, y)[0, 1] / np.var(x)
    intercept = y.mean() - slope * x.mean()
    later = {"predicted": intercept + slope * 215, "difference": 12 * slope}
    row = room.one(room.work("ab123", slope=slope, intercept=intercept, **later))
    assert (row["q_slope"], row["points_so_far"]) == ("0", "12")
    page = room.feedback()
    assert "<code>np.cov</code> divides by n - 1" in page
    assert "See lesson 4, “The slope and intercept by formula”." in page
    assert page.count("Follows through") == 3
    assert "divided by n" in (room.results / "summary.html").read_text(encoding="utf-8")


def test_feedback_names_the_answer_that_is_missing(room):
    room.one(room.work("ab123", intercept=None))
    assert "Nothing was recorded for <code>intercept</code>." in room.feedback()


def worked_on(slope, intercept):
    """The answers of a student who makes no further mistake."""
    return {
        "slope": slope,
        "intercept": intercept,
        "predicted": intercept + slope * 215,
        "difference": 12 * slope,
        "slope_kg_cm": slope / 100,
    }


def side_of(miss):
    return "a" if miss > 200 else "c" if miss < -200 else "b"


def lost(row):
    return {name[2:] for name, points in row.items() if name[:2] == "q_" and points == "0"}


def test_a_later_answer_that_does_not_follow_earns_nothing(room, birds):
    slope = np.polyfit(*birds[::-1], 1)[0]
    row = room.one(room.work("ab123", slope=slope, difference=370.0, slope_kg_cm=slope / 100))
    assert lost(row) == {"slope", "difference"}


@pytest.mark.parametrize("digits", [17, 3])
@pytest.mark.parametrize("in_the_model", [True, False])
def test_swapping_x_and_y_costs_one_question(room, birds, in_the_model, digits):
    x, y = birds
    slope, intercept = np.polyfit(y, x, 1)
    if not in_the_model:
        intercept = y.mean() - slope * x.mean()
    answers = {k: float(f"{v:.{digits}g}") for k, v in worked_on(slope, intercept).items()}
    answers["first_bird"] = side_of(y[0] - (intercept + slope * x[0]))
    row = room.one(room.work("ab123", **answers))
    assert (lost(row), row["points_so_far"], row["notes"]) == ({"slope"}, "12", "")
    page = room.feedback()
    assert "x regressed on y" in page
    assert "costs you only once" in page
    assert "check its brackets" not in page


def test_swapping_the_columns_at_the_top_costs_one_question(room, birds):
    y, x = birds
    slope, intercept = np.polyfit(x, y, 1)
    answers = worked_on(slope, intercept) | {
        "first_bird": side_of(y[0] - (intercept + slope * x[0])),
        "predicted_flipper": np.polyval(np.polyfit(y, x, 1), 5000),
    }
    assert lost(room.one(room.work("ab123", **answers))) == {"slope"}


def test_a_slip_that_nobody_listed_is_named_and_costs_once(room, birds):
    x, y = birds
    slope = ((x - x.mean()) * (y - y.mean())).sum() / abs(x - x.mean()).sum()
    row = room.one(room.work("ab123", **worked_on(slope, y.mean() - slope * x.mean())))
    assert (lost(row), row["notes"]) == ({"slope"}, "")
    assert "where the formula squares" in room.feedback()


def test_a_second_slip_on_top_of_the_first_is_named_too(room, birds):
    x, y = birds
    slope = np.cov(x, y)[0, 1] / np.var(x)
    row = room.one(room.work("ab123", **worked_on(slope, np.median(y) - slope * x.mean())))
    assert lost(row) == {"slope", "intercept"}
    assert "the median of" in room.feedback()


@pytest.mark.parametrize("digits", [17, 3])
def test_a_listed_mistake_on_top_of_another_gets_its_authors_words(room, birds, digits):
    x, y = birds
    slope = np.cov(x, y)[0, 1] / np.var(x)
    intercept = y.mean() - slope * x.mean()
    answers = worked_on(slope, intercept) | {
        "predicted": slope * 215,
        "difference": intercept + 12 * slope,  # whose solution has no use for the intercept
    }
    row = room.one(room.work("ab123", **{k: float(f"{v:.{digits}g}") for k, v in answers.items()}))
    assert lost(row) == {"slope", "predicted", "difference"}
    said = {one["question"]: one["explanation"] for one in room.table("mistakes.csv")}
    assert said["predicted"].startswith("This is the slope times x alone."), "the catalogue's"
    assert "This is the prediction for a flipper of 12 mm" in said["difference"]


def test_a_wrong_option_is_explained_by_the_students_own_numbers(room):
    ids = (f"s{number}" for number in range(40))
    student = next(one for one in ids if room.simulator.right_answers(one)["first_bird"] == "b")
    room.one(room.work(student, first_bird="a"))
    assert "but on the other side" not in room.feedback()
    room.one(room.work(student, intercept=1e5, first_bird="a"))  # a line far above every bird
    assert "but on the other side" in room.feedback()


def test_an_interval_built_wrongly_on_a_wrong_standard_error_is_explained(tmp_path):
    assign(locations.HOMEWORK / "hw05.ipynb", tmp_path / "hw05", samples=3)
    room = Classroom(tmp_path / "hw05", Simulator(tmp_path / "hw05"))
    right = room.simulator.right_answers("ab123")
    slope, se = np.mean(right["slope_interval"]), 1.7 * right["se"]
    seed = next(iter(room.simulator.assignment.samples.values())).seed
    (table,) = recorder.deal("hw05", seed, room.simulator.assignment.tables)
    margin = stats.t.ppf(0.975, len(pd.DataFrame(table)) - 2) * se
    room.one(room.work("ab123", se=se, slope_interval=[slope - margin, slope + margin]))
    assert "This is the 95% interval." in room.feedback()


def test_invented_numbers_earn_nothing_and_are_flagged(room):
    row = room.one(room.work("ab123", **worked_on(2.0, 5.0)))
    assert lost(row) == set(worked_on(0, 0))
    assert "slope, intercept could not be traced" in row["notes"]


def test_a_slip_with_no_name_is_flagged_with_the_points_at_stake(room, birds):
    x, y = birds
    slope = np.polyfit(x[:-9], y[:-9], 1)[0] * 1.2
    row = room.one(room.work("ab123", **worked_on(slope, y.mean() - slope * x.mean())))
    assert "slope could not be traced" in row["notes"]
    assert "more for what follows: intercept, " in row["notes"]
    assert "Your instructor has been told" in room.feedback()

    first, *rest = row["notes"].partition("what follows: ")[2].split(", ")
    marks = room.folder / "marks.csv"
    marks.write_text(f"student,question,mark\n{row['student']},{first},1\n")
    assert room.grade()[0]["notes"].endswith(f"what follows: {', '.join(rest)}")
    with marks.open("a") as file:
        file.writelines(f"{row['student']},{name},0\n" for name in rest)
    assert room.grade()[0]["notes"] == ""


def test_a_choice_follows_through(room, birds):
    x, y = birds
    slope = np.polyfit(x, y, 1)[0]
    # One line is far above every bird and one far below, so at least one letter is not the key's.
    for intercept, letter in ((y.mean() + slope * x.mean(), "c"), (-slope * x.mean(), "a")):
        row = room.one(room.work("ab123", intercept=intercept, first_bird=letter))
        assert lost(row) == {"intercept"}


def test_zeros_do_not_follow_from_zeros(room):
    names = ("slope", "intercept", "predicted", "difference", "slope_kg_cm")
    row = room.one(room.work("ab123", **dict.fromkeys(names, 0.0)))
    assert {row[f"q_{name}"] for name in names} == {"0"}


def test_a_classmates_numbers_are_flagged_and_not_followed_through(room):
    row = room.one(room.work("ab123", **room.simulator.right_answers("ab124")))
    assert (row["q_predicted"], row["q_difference"]) == ("0", "0")
    assert "fit a different sample" in row["notes"]


@pytest.mark.parametrize(("digits", "points"), [(6, "2"), (4, "2"), (3, "2"), (1, "0")])
def test_rounding(room, birds, digits, points):
    reverse = np.polyval(np.polyfit(*birds[::-1], 1), 5000)
    work = room.work("ab123", predicted_flipper=float(f"{reverse:.{digits}g}"))
    assert room.one(work)["q_predicted_flipper"] == points
    assert ("If you rounded, give three" in room.feedback()) == (points == "0")


def test_solutions_and_right_values_appear_only_on_request(room, birds):
    right = recorder.shown(float(np.polyfit(*birds, 1)[0]))
    secrets = [right, "flipper.mean()", "Both axes are labelled"]
    room.one(room.work("ab123", slope=1.5, slope_kg_cm=None), solutions=True)
    assert all(secret in _text(room.feedback()) for secret in secrets)
    room.grade()
    assert not any(secret in _text(room.feedback()) for secret in secrets)


def _text(html):
    return parse(html).select_one("main").text


def test_stored_answers_outlast_a_master_that_no_longer_runs(room):
    made = Assignment.load(room.folder)
    made.program = ["raise AttributeError('a library has changed')"]
    made.save(room.folder)
    good, slipped = room.grade(
        {"a.ipynb": room.work("a1"), "b.ipynb": room.work("a2", slope=2.0, difference=24.0)}
    )
    assert (good["points_so_far"], good["notes"]) == (AUTOMATIC, "")
    assert "follow-through was not checked" in slipped["notes"]


def test_a_failure_inside_follow_through_is_flagged(room):
    made = Assignment.load(room.folder)
    made.program = [
        code.replace("12 * slope", "12 * math.sqrt(slope) ** 2") for code in made.program
    ]
    made.program[0] += "\nimport math"
    made.save(room.folder)
    row = room.one(room.work("ab123", slope=-3.0, difference=1.5))
    assert "difference could not be worked from the earlier answers (ValueError" in row["notes"]

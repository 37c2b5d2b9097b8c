"""What a student may type, and what they are told."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import byhand as bh
from byhand.lesson import progress
from byhand.questions import marker
from byhand.questions.model import Key, Mistake, Wrong
from byhand.questions.stored import find_exercise

R = 0.826343578350971  # education and income, from R


def mark(name, answer):
    verdict = marker.mark(find_exercise(name).key, answer)
    return verdict._replace(mistakes=tuple(mistake.name for mistake in verdict.mistakes))


@pytest.mark.parametrize(
    "answer",
    [
        R,
        0.83,
        0.826,
        0.8264,
        np.float32(0.83),
        Fraction(826, 1000),
        [R],
        (R,),
        np.array([[R]]),
        pd.Series([R], index=["r"]),
    ],
    ids=repr,
)
def test_a_right_number_in_any_ordinary_form(answer):
    assert mark("income-r", answer).status == "right"


@pytest.mark.parametrize(
    ("answer", "status", "says"),
    [
        (0.8, "nearly", "If you rounded, give three"),
        (0.82, "nearly", "within 1%"),
        (82.6, "nearly", "percentage"),
        ("82.6%", "nearly", "percentage"),
        ("0.826", "nearly", "text"),
        (-R, "wrong", "sign"),
        (None, "wrong", "`return`"),
        (np.nan, "wrong", "missing value"),
        (pd.Series([R, R]), "wrong", "2 values"),
        (pd.Series([R]).mean, "wrong", "brackets"),
        ("< .001", "wrong", "the number itself"),
        (True, "wrong", "`bool`"),
        (..., "blank", "`...`"),
    ],
    ids=repr,
)
def test_says_what_the_trouble_is(answer, status, says):
    feedback = mark("income-r", answer)
    assert feedback.status == status
    assert says in feedback.message


@pytest.mark.parametrize(
    "answer", [(0.334, 0.876), [0.876, 0.334], pd.DataFrame([[0.3341, 0.8765]])]
)
def test_an_interval_in_any_ordinary_form(answer):
    assert mark("income-interval", answer).status == "right"


def test_small_p_values_are_compared_relatively():
    assert mark("income-p", 0.0032).status == "right"
    assert mark("income-p", 0.0016).mistakes == ("one tail",)
    assert [mark("income-p", p).status for p in (0, 1e-9, 0.0035)] == ["wrong"] * 3


@pytest.mark.parametrize("answer", ["c", "C", " (c) ", "c.", ["c"], np.str_("c")])
def test_a_choice_in_either_case(answer):
    assert mark("match-the-correlation", answer).status == "right"


def test_a_function_is_told_how_it_failed():
    def fails(x, y):
        return x["speed"]

    assert "KeyError" in mark("correlation-function", fails).message
    assert "same result" in mark("correlation-function", lambda x, y: 0.9387).message
    assert "TypeError" in mark("correlation-function", lambda x: 1).message
    assert "no brackets" in mark("correlation-function", 0.94).message
    assert mark("correlation-function", lambda x, y: x.cov(y)).mistakes == ("the covariance",)


def test_a_function_that_changes_its_arguments_does_no_harm():
    def correlation(x, y):
        x -= x.mean()
        return x.corr(y)

    assert mark("correlation-function", correlation).status == "right"


@pytest.mark.parametrize(
    "name",
    [
        "income-r",
        "income-interval",
        "read-the-matrix",
        "correlation-function",
        "which-axis",
        "nope",
        3,
    ],
)
@pytest.mark.parametrize(
    "answer",
    [
        object(),
        {},
        {"a": 1},
        [],
        "",
        1j,
        10**400,
        np.inf,
        pd.NA,
        pd.NaT,
        b"a",
        range(3),
        exit,
        [[1], [2, "x"]],
        np.array([]),
        5e-324,
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_never_raises(name, answer, capsys):
    bh.check(name, answer)
    assert capsys.readouterr().out.startswith("✗")


def test_the_tally_counts_each_exercises_latest_answer(capsys, monkeypatch):
    monkeypatch.setattr(progress, "session", {})
    bh.check("mean-speed", 1)
    bh.check("mean-speed", 101.875)
    bh.check("speed-sd-bug", 1)
    bh.tally(0)
    assert capsys.readouterr().out.splitlines()[-1] == (
        "1 of 4 exercises done. To look at again: 0.2. To do: 0.3, 0.4."
    )


def test_a_solution_shows_the_lessons_own_code_and_explanation(capsys):
    bh.solution("income-r")
    shown = capsys.readouterr().out
    assert "z_income = z_scores" in shown
    assert "$r = 0.83$" in shown
    assert "bh.check" not in shown


def test_arithmetic_on_printed_values_is_not_marked_down_for_float_noise():
    assert mark("ssr-name-bug", 1 - 0.449).status == "right"


def test_a_whole_result_and_a_longer_name_are_understood():
    assert "`.r`" in mark("income-r", bh.pearson(x=[1, 2, 3], y=[1, 3, 2])).message
    assert mark("read-the-matrix", ["Flipper length", -0.58, "stronger"]).status == "right"


def test_both_options_at_once_are_not_an_answer():
    assert mark("fathers-and-sons", [1.79, "taller or shorter", "meaningless"]).status == "wrong"


def test_an_exercise_can_be_checked_by_its_number(capsys):
    bh.check("0.1", 101.875)
    assert capsys.readouterr().out.startswith("✓")


def test_a_bootstrap_that_rounds_to_the_t_interval_passes_and_the_t_interval_does_not():
    states = bh.load("state_crime")
    t_interval = bh.regress(x="graduated_percent", y="poverty_percent", data=states).ci()
    assert mark("bootstrap-pairs-bug", t_interval).mistakes == ("the t interval",)
    assert mark("bootstrap-pairs-bug", np.round(t_interval, 2)).status == "right"


def test_a_tolerance_for_rounding_only_suggests_a_mistake_and_shrinks_with_its_value():
    wrong = [Wrong(Mistake("r", "This is r."), 0.8123), Wrong(Mistake("n", "By n."), 83.21)]
    key = Key("number", 104.0, wrong, within=0.6, allows_rounding=True)
    codes = [marker.mark(key, given).code for given in (83.2, 83.9, 0.812, 0.81, 0.3, 0)]
    assert codes == ["mistake", "possible", "mistake", "mistake", "unrecognised", "unrecognised"]
    assert marker.mark(key, 83.9).message.endswith("By n.")


def test_unlikely_slips_do_not_crowd_out_a_likelier_one():
    likely = Wrong(Mistake("n", "By n."), 1.3812)
    unlikely = [Wrong(Mistake("pen", "A typing slip."), 1.2617 + 0.021 * k) for k in range(12)]
    key = Key("number", 2.0377, slips=[likely, *unlikely])
    assert marker.mark(key, 1.38).message.endswith("may not be yours: By n.")
    assert marker.mark(key, 1.49).code == "unrecognised"

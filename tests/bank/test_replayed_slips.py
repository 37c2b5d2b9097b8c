"""A template's slips give the right wrong values, in words that need no knowledge of its code."""

import re

import numpy as np
import pytest

from byhand.bank.notebooks import find_template, templates
from byhand.bank.slips import MOST_SLIPS, derive_slips, replay_slips
from byhand.bank.versions import take
from byhand.questions.marker import mark
from byhand.questions.model import Key, Mistake, Wrong


def slips_of(working, right, **names):
    key = Key("number", right)
    replay_slips(key, working, names)
    return {mistake.explanation: value for mistake, value in key.slips}


def test_each_version_gets_its_own_values():
    for version in take(find_template("covariance-from-rows"), 20, "practice", 1):
        version.add_slips()
        found = {mistake.explanation: value for mistake, value in version.key.slips}
        x, y = version.names["x"], version.names["y"]
        expected = np.cov(x, y, ddof=2)[0, 1]
        assert found["The count is wrong: n − 2 in place of n − 1."] == pytest.approx(expected)


def test_every_slip_in_the_bank_could_be_handed_in_and_is_said_once():
    listed = 0
    for source in templates():
        for version in take(source, 4, "practice", 1) if source.kind == "number" else ():
            version.add_slips()
            key = version.key
            said = [mistake.explanation for mistake, _ in key.slips]
            assert len(set(said)) == len(said) <= MOST_SLIPS
            assert not set("`_") & set("".join(said))
            for _, value in key.slips:
                assert mark(key, value).status == "wrong"
                assert 0.1 < value / key.right < 10
                assert abs(value) <= 1 or not source.name.startswith(
                    ("r-", "spearman", "p-", "phi")
                )
            listed += len(said)
    assert listed > 100


def test_a_slip_quotes_the_step_that_gives_its_value():
    working = "root = np.sqrt(sxx * syy)\nr = sxy / root\nr"
    assert slips_of(working, 0.5, np=np, sxx=1.0, syy=4.0, sxy=1.0) == {
        "A square root is not taken: Sxx × Syy in place of √(Sxx × Syy).": 0.25
    }
    working = "t = r * np.sqrt(n - 2) / np.sqrt(1 - r**2)\nt"
    found = slips_of(working, 3.0, np=np, n=18, r=0.6)
    assert found["A value is not squared: r in place of r²."] == pytest.approx(2.4 / 0.4**0.5)
    assert found["The count is wrong: n in place of n − 2."] == pytest.approx(0.75 * 18**0.5)


def test_a_value_outside_the_answers_limits_is_left_out():
    said = "The count is wrong: n − 2 in place of n − 1."
    assert said in slips_of("mean = total / (n - 1)\nmean", 0.9, total=3.6, n=5)
    assert said not in slips_of("r = total / (n - 1)\nr", 0.9, total=3.6, n=5)
    assert said in slips_of("r = total / (n - 1)\nr", 9.0, total=36, n=5), "not a correlation"


def test_a_slip_is_made_only_in_the_branch_that_a_version_takes():
    working = "if wants_t:\n    answer = slope / se\nelse:\n    answer = slope + se\nanswer"
    assert [*slips_of(working, 2.0, wants_t=True, slope=4.0, se=2.0).values()] == [0.5]
    assert [*slips_of(working, 6.0, wants_t=False, slope=4.0, se=2.0).values()] == [2.0]


def test_a_lost_minus_sign_is_explained_in_just_the_versions_that_have_one():
    working, said = "intercept + slope * at", "A minus sign is lost: slope is negative."
    for slope, lost in ((2.31, None), (-2.31, 57.17), (1.57, None), (-1.57, 51.99)):
        names = {"intercept": 41.0, "slope": slope, "at": 7.0}
        assert slips_of(working, 41 + 7 * slope, **names).get(said) == pytest.approx(lost)
        if lost:
            assert said in mark(practice_key(working, 41 + 7 * slope, **names), lost).message


def test_a_count_has_only_whole_slips():
    as_count, as_measure = (slips_of("total / (n - 1)", one, total=20, n=5) for one in (5, 5.0))
    assert 4 in as_count.values()
    assert 20 / 3 in {*as_measure.values()} - {*as_count.values()}


def test_a_slip_names_a_variable_only_in_words_that_a_student_knows():
    names = {"intercept": 8.0, "slope": 5.0}
    for name, said in {
        "at": "A term is left out: slope × x in place of intercept + slope × x.",
        "dose1": "A term is left out: slope × dose₁ in place of intercept + slope × dose₁.",
        "tmp2": "This leaves out intercept.",
    }.items():
        assert slips_of(f"intercept + slope * {name}", 43.0, **names, **{name: 7.0})[said] == 35


def test_practice_knows_slips_that_are_too_unlikely_to_print():
    (version,) = take(find_template("r-from-sums"), 1, "practice", 1)
    sxx, syy, sxy = (version.names[name] for name in ("sxx", "syy", "sxy"))
    upside_down = float(f"{np.sqrt(sxx * syy) / sxy:.5g}")
    version.add_slips()
    assert "upside down" not in mark(version.key, upside_down).message
    version.add_slips(every=True)
    assert "upside down" in mark(version.key, upside_down).message


def test_a_tiny_wrong_value_is_explained_when_given_to_the_places_asked_for():
    for version in take(find_template("r-from-sums"), 20, "practice", 1):
        sxx, syy, sxy = (version.names[name] for name in ("sxx", "syy", "sxy"))
        assert "three decimal places" in version.question.text
        assert "square root" in mark(version.key, round(sxy / (sxx * syy), 3)).message


def test_a_small_wrong_value_is_not_taken_to_be_rounded_to_hundreds():
    summed = Wrong(Mistake("not squared", "The residuals were not squared."), 12.2)
    key = Key("number", 11670.0, [summed], within=20.0, allows_rounding=True)
    assert [mark(key, typed).code for typed in (12, 40)] == ["possible", "unrecognised"]


def practice_key(working, right, prompt="", **names):
    key = Key("number", right)
    derive_slips(key, working, names, prompt)
    return key


def test_practice_explains_a_slip_of_the_pen_to_three_digits():
    key = practice_key("se = s / sxx**0.5\nse", 6.3 / 41.7**0.5, s=6.3, sxx=41.7)
    assert mark(key, round(6.3 + 41.7**0.5, 1)).message.endswith(
        "An operation is wrong: s + √(Sxx) in place of s ÷ √(Sxx)."
    )
    assert "cannot be negative" in mark(key, -7.77).message


def test_a_value_is_taken_for_another_only_if_the_student_can_see_it():
    names = {"slope": 3.173, "se": 1.19, "se_intercept": 2.731}
    for prompt, code in {"Its SE is 2.731.": "slip", "": "unrecognised"}.items():
        key = practice_key("slope / se", 3.173 / 1.19, prompt, **names)
        assert mark(key, 3.173 / 2.731).code == code


@pytest.mark.parametrize(
    "source", [s for s in templates() if s.kind == "number"], ids=lambda s: s.name
)
def test_no_explanation_in_practice_shows_code(source):
    (version,) = take(source, 1, "practice", 1)
    version.add_slips(every=True)
    for mistake, _ in version.key.slips:
        assert not re.search(r"[`_]|Python|\*\*|np\.|True|False", mistake.explanation)


def test_a_second_correlation_is_not_called_r_squared():
    alone = practice_key("1 - r2", 0.63, r2=0.37)
    beside = practice_key("r1 - r2", 0.44, r1=0.81, r2=0.37)
    assert "1 + R² in place of 1 − R²" in mark(alone, 1.37).message
    assert "r₁ + r₂ in place of r₁ − r₂" in mark(beside, 1.18).message

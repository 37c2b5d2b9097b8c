"""Every exercise's stored key. That its solution passes is shown by nbval."""

import json
import re
from collections import Counter
from pathlib import Path

import nbformat
import numpy as np
import pytest

from byhand import locations
from byhand.questions.answers import as_values
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.marker import ALSO, mark
from byhand.questions.stored import exercises_in

EXERCISES = {name: one for path in locations.lessons() for name, one in exercises_in(path).items()}
# For each exercise of release 0.1.0: a status, a message, and the answers that got them.
RELEASED = json.loads(Path(__file__).with_name("released_verdicts.json").read_text("utf-8"))
REWORDED = (
    "Only the rounding is off:",
    "This matches the answer to only a digit or two. If you rounded,",
)


def returning(values):
    results = iter(values)
    return lambda *_: next(results)


def answer_of(key, values):
    return returning(values) if key.kind == "function" else values if key.parts else values[0]


def near_misses(key):
    if key.kind == "choice":
        return [option for option in key.options if option not in (key.right, *key.accept)]
    if key.within:
        return [np.add(key.right, 4 * key.within)]
    return [np.multiply(key.right, factor) for factor in (0.99, 1.01)]


def with_one_part_changed(key, changes):
    """Yield the right answer with each of `changes(part)` in turn put in place of a part."""
    parts = key.parts or [key]
    for at, part in enumerate(parts):
        for change in changes(part):
            value = getattr(change, "value", change)
            values = [value if place == at else p.right for place, p in enumerate(parts)]
            yield part, change, answer_of(key, values)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_exercise_accepts_and_says_what_it_did(name):
    """Students' workbooks call bh.check by these names, so each keeps its meaning."""
    key = EXERCISES[name].key
    for status, message, answers in RELEASED[name]:
        for answer in answers:
            given = returning(answer["returns"]) if isinstance(answer, dict) else answer
            verdict = mark(key, given)
            assert (verdict.status == "right") == (status == "right"), answer
            if "check its brackets" not in message:  # these may have gained an explanation
                assert verdict.status == status, answer
                parts = message.replace(*REWORDED).split(ALSO)
                assert all(said in verdict.message for said in parts), answer


@pytest.mark.parametrize("name", EXERCISES)
def test_a_blank_a_zero_and_a_near_miss_do_not_pass(name):
    key = EXERCISES[name].key
    assert mark(key, answer_of(key, [p.right for p in key.parts or [key]])).status == "right"
    assert mark(key, ...).status == "blank"
    misses = [answer for *_, answer in with_one_part_changed(key, near_misses)]
    for answer in [0, (0, 0), lambda *_: 0, *misses]:
        assert mark(key, answer).status in ("wrong", "nearly")


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mistake_is_named_and_its_explanation_keeps_the_answer_back(name):
    key = EXERCISES[name].key
    for part, wrong, answer in with_one_part_changed(key, lambda part: part.wrong):
        verdict = mark(key, answer)
        assert wrong.mistake in verdict.mistakes
        assert part.kind == "choice" or f"{as_values(part.right)[0]:.3f}" not in verdict.message


@pytest.mark.parametrize("quantity", CATALOGUE.values(), ids=CATALOGUE)
def test_feedback_points_to_a_real_section(quantity):
    (path,) = locations.NOTEBOOKS.glob(f"{quantity.lesson:02}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    assert any(cell.source.startswith(f"## {quantity.section}\n") for cell in cells)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_worked_solution_explains_and_holds_no_key(name):
    code, explanation = EXERCISES[name].question.solution.rsplit("```", 1)
    assert "=" in code or "return" in code
    assert "bh.check" not in code
    assert "wrong=" not in code
    assert explanation.strip()


def choice_questions():
    for question, key in EXERCISES.values():
        options = dict(re.findall(r"^- \*\*\((\w)\)\*\* (.+)", question.text, re.MULTILINE))
        if options and key.kind == "choice":
            yield options, key


def test_every_wrong_option_has_its_own_explanation():
    for options, key in choice_questions():
        assert set(options) == {key.right, *(wrong.value for wrong in key.wrong)}
        assert len({wrong.mistake.explanation for wrong in key.wrong}) == len(key.wrong)


def test_neither_position_nor_length_gives_the_right_option_away():
    questions = list(choice_questions())
    by_letter = Counter(key.right for _, key in questions)
    by_length = Counter(
        sorted(options, key=lambda letter: len(options[letter])).index(key.right)
        for options, key in questions
    )
    for counts in (by_letter, by_length):
        assert len(counts) == 4
        assert max(counts.values()) <= 0.36 * len(questions), counts

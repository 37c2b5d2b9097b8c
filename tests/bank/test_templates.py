"""What must hold of every template. Choose a lesson's with -k, as in -k 04_."""

import importlib
import re
from collections import Counter
from functools import cache

import pytest

from byhand import locations
from byhand.bank.notebooks import templates
from byhand.bank.versions import take
from byhand.notebook import ipynb
from byhand.questions.marker import mark
from byhand.render.markdown import markdown_html
from tests.bank.printed import Printed

VERSIONS = 200
each = pytest.mark.parametrize("source", templates(), ids=lambda s: f"{s.path.stem}:{s.name}")


@cache
def drawn(source):
    return take(source, VERSIONS, "assessment", "test")


@each
def test_a_reader_of_the_printed_page_gets_the_keys_answer(source):
    """Each solver is written apart from its template, and is given nothing but what is printed."""
    solvers = importlib.import_module(f"tests.bank.solvers.lesson{source.lesson:02}")
    solve = getattr(solvers, source.name.replace("-", "_"))
    for version in drawn(source):
        answer = solve(Printed(version.question.text, version.options, version.figures))
        if version.options:
            assert "abcdefgh"[version.options.index(answer)] == version.key.right, version.question
        else:
            assert answer == pytest.approx(version.key.right, rel=1e-6), version.question.text


@each
def test_every_known_wrong_answer_is_explained(source):
    for version in drawn(source)[:40]:
        assert version.key.wrong
        for mistake, value in version.key.wrong:
            typed = value if version.options else float(f"{value:.4g}")
            assert mistake in mark(version.key, typed).mistakes
        assert len(version.key.wrong) + 1 >= len(version.options)


@each
def test_neither_position_nor_length_nor_memory_gives_the_answer_away(source):
    found = drawn(source)
    if source.kind == "number":
        assert Counter(version.key.right for version in found).most_common(1)[0][1] < VERSIONS / 2
        return
    rights = [version.options["abcdefgh".index(version.key.right)] for version in found]
    lengths = [[len(text) for text in version.options] for version in found]
    chance = sum(1 / len(version.options) for version in found)
    scores = {
        "letter": Counter(version.key.right for version in found).most_common(1)[0][1],
        "the same words": Counter(rights).most_common(1)[0][1],
    }
    for extreme in (min, max):
        scores[extreme.__name__] = sum(
            (len(right) == extreme(sizes)) / sizes.count(extreme(sizes))
            for right, sizes in zip(rights, lengths, strict=True)
        )
    assert max(scores.values()) < chance + 0.2 * VERSIONS, scores


@each
def test_a_version_is_called_simulated_and_is_worked_with_its_own_numbers(source):
    found = drawn(source)
    assert all("simulated" in version.question.text.casefold() for version in found)
    assert len({version.question.solution for version in found}) > 1
    for version in found[:3]:
        wrong = [mistake.explanation for mistake, _ in version.key.wrong]
        for text in (version.question.text, version.question.solution, *version.options, *wrong):
            assert not re.search(r"\{\{|np\.float|\bnan\b|\d\.\d{9}", text)
            assert "$" not in re.sub(r"<math.*?</math>", "", markdown_html(text), flags=re.DOTALL)


@each
def test_it_points_to_a_section_of_its_lesson(source):
    (lesson,) = locations.NOTEBOOKS.glob(f"{source.lesson:02}_*.ipynb")
    assert any(f"## {source.section}" in cell.source for cell in ipynb.load(lesson).cells)
    assert source.section

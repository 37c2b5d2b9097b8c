"""A mistake in homework leads to a template that practises it."""

import re

import pytest

from byhand import locations
from byhand.bank.advice import PRACTISED_BY, Adviser, Topic
from byhand.bank.notebooks import find_template
from byhand.notebook import ipynb
from byhand.questions.catalogue import CATALOGUE
from byhand.questions.model import Mistake, section_reference


@pytest.mark.parametrize(
    ("lesson", "section", "quantity", "mistake", "template"),
    [
        (15, "One tail or two", "", "two tails for one", "one-tailed-p"),
        (15, "One tail or two", "", "z for t", "rejection-region"),
        (15, "Effect size", "", "95% is the chance for this interval", "slope-interval-claim"),
        (17, "Measuring the noise", "", "people counted for items", "cronbachs-alpha"),
        (17, "Correcting for attenuation", "", "factor left out", "corrected-correlation"),
        # A mistake in r or t goes back to the lesson on that quantity.
        (17, "Measuring the noise", "r", "the covariance", "r-from-rows"),
        (15, "One tail or two", "t", "the intercept's row", "t-from-output"),
        # With no quantity, the same names lead nowhere else.
        (17, "Measuring the noise", "", "the covariance", "score-a-scale"),
        (17, "Measuring the noise", "", "fraction upside down", "score-a-scale"),
    ],
)
def test_a_mistake_leads_to_a_template(lesson, section, quantity, mistake, template):
    adviser = Adviser({"q": Topic(section_reference(lesson, section), True, quantity)})
    assert adviser.practice("q", [Mistake(mistake, "").id]).name == template


def test_every_quantity_has_practice_by_the_lesson_that_teaches_it():
    assert PRACTISED_BY.keys() == CATALOGUE.keys()
    for quantity, names in PRACTISED_BY.items():
        lessons = [find_template(name).lesson for name in names]
        assert lessons[0] == CATALOGUE[quantity].lesson


def test_lesson_14_names_templates_for_its_own_sections():
    cells = ipynb.load(locations.NOTEBOOKS / "14_working_on_paper.ipynb").cells
    rows = re.findall(r"^\| (.+) \| (`.+`) \|$", cells[-1].source, re.MULTILINE)
    assert rows
    for section, names in rows:
        assert any(f"## {section}" in cell.source for cell in cells)
        assert {find_template(name).lesson for name in re.findall("`(.+?)`", names)} <= {2, 4, 5}

"""A mistake in homework leads to a template that practises it."""

import re

import pytest

from byhand import locations
from byhand.bank.advice import Adviser
from byhand.bank.notebooks import find_template
from byhand.notebook import ipynb
from byhand.questions.model import Mistake, section_reference


@pytest.mark.parametrize(
    ("lesson", "section", "mistake", "template"),
    [
        (15, "One tail or two", "two tails for one", "one-tailed-p"),
        (15, "One tail or two", "z for t", "rejection-region"),
        (15, "Effect size", "95% is the chance for this interval", "slope-interval-claim"),
        (17, "Measuring the noise", "people counted for items", "cronbachs-alpha"),
        (17, "Correcting for attenuation", "factor left out", "corrected-correlation"),
        # A mistake in r or t goes back to the lesson on that quantity.
        (17, "Measuring the noise", "the covariance", "r-from-rows"),
        (15, "One tail or two", "the intercept's row", "t-from-output"),
        # A slip that any working invites does not.
        (17, "Measuring the noise", "fraction upside down", "score-a-scale"),
    ],
)
def test_a_mistake_leads_to_a_template(lesson, section, mistake, template):
    found = Adviser().practice(section_reference(lesson, section), [Mistake(mistake, "").id])
    assert found.name == template


def test_lesson_14_names_templates_for_its_own_sections():
    cells = ipynb.load(locations.NOTEBOOKS / "14_working_on_paper.ipynb").cells
    rows = re.findall(r"^\| (.+) \| (`.+`) \|$", cells[-1].source, re.MULTILINE)
    assert rows
    for section, names in rows:
        assert any(f"## {section}" in cell.source for cell in cells)
        assert {find_template(name).lesson for name in re.findall("`(.+?)`", names)} <= {2, 4, 5}

"""The pools that the bank's notebooks store, which `byhand refresh` brings up to date."""

import re
from dataclasses import replace
from html import unescape

import pytest

from byhand.bank.notebooks import find_template, templates
from byhand.drill import page
from byhand.drill.pools import POOLS, VERSIONS, pool, pooled_versions, unpacked, version_data


def words(data):
    return data["prompt"], data["solution"]


@pytest.mark.parametrize("source", templates(), ids=lambda source: source.name)
def test_a_stored_pool_is_what_its_template_draws_today_and_holds_no_exam_version(source):
    assert pool(source) in source.stored[POOLS].values()
    drawn = pooled_versions(source)
    assert [version.use for version in drawn] == ["practice"] * VERSIONS
    stored, fresh = unpacked(pool(source)), list(map(version_data, drawn))
    assert list(map(words, stored)) == list(map(words, fresh))
    # Not the ends of the ranges, whose last digits depend on the machine.
    assert set(stored[0]["key"]["texts"]) == {text for one in fresh for text in one["key"]["texts"]}


def test_a_template_that_is_edited_and_not_refreshed_is_drawn_again():
    source = find_template("slope-from-rows")
    edited = replace(source, prompt=f"Show your working. {source.prompt}")
    assert all("Show your working" in data["prompt"] for data in unpacked(pool(edited)))


def test_a_broken_template_is_left_out_of_the_page_with_a_warning(monkeypatch):
    sound, other = find_template("slope-from-rows"), find_template("safe-to-predict")
    broken = replace(other, draws=f"{other.draws}\n1 / 0")
    monkeypatch.setattr(page, "taught_templates", lambda: [sound, broken])
    warnings = []
    html = page.handout("render/templates/page.html", warnings.append, course="")
    assert (sound.name in html, broken.name in html) == (True, False)
    assert len(warnings) == 1
    assert broken.name in warnings[0]


def test_the_page_names_lessons_by_their_titles():
    sources = dict.fromkeys(templates([2, 7]), "")
    html = page.practice_page(sources, "render/templates/page.html", course="")
    assert re.findall(r"<option[^>]*>(.*?)<", unescape(html)) == [
        "2. Pearson's correlation",
        "7. The coefficient of determination",
    ]

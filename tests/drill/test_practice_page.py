"""A student practises on a phone with no network."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from byhand.bank.notebooks import find_template, taught_templates
from byhand.drill.pools import pooled_versions
from tests.handouts.notebooks import handouts

NUMBER, CHOICE = "slope-from-rows", "safe-to-predict"
PAGE = "practice-questions.html"


def in_page(name):
    return pooled_versions(find_template(name))


@pytest.fixture
def visit(open_on_phone):
    def open_tab(topic="", before=""):
        page = open_on_phone(f"{PAGE}#{topic}", before)
        page.locator(".exercise").wait_for()
        return page

    return open_tab


def answer(page, value):
    if isinstance(value, str):
        page.locator(f".exercise input[value='{value}']").check()
    else:
        page.get_by_label("Your answer").fill(f"{value:.5g}")
    page.get_by_role("button", name="Check", exact=True).click()
    return page.locator(".answer-feedback").inner_text()


def move_on(page, button):
    old = page.locator(".exercise").element_handle()
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_function("old => !old.isConnected", arg=old)
    return page.locator(".exercise").get_attribute("data-skill")


def standing(page, name):
    title = page.get_by_role("button", name=find_template(name).title, exact=True)
    return page.locator(".skills li", has=title).locator("span").text_content()


@pytest.mark.parametrize("name", [NUMBER, CHOICE])
def test_a_mistake_is_explained_then_worked_then_followed_by_another(visit, name):
    page, (first, second, *_) = visit(name), in_page(name)
    mistake, value = first.key.wrong[0]
    assert re.match(r"[\w ]+", mistake.explanation)[0] in answer(page, value)
    assert page.locator(".worked").count() == 0
    page.get_by_role("button", name="Show the worked solution").click()
    assert page.locator(".worked a").get_attribute("href").startswith("04_")
    assert standing(page, name) == "To try again"
    assert move_on(page, "Another like it") == name
    assert "Right" in answer(page, second.key.right)
    assert page.locator(".worked").count() == 1


def test_the_verdict_comes_into_view_and_the_card_says_where_the_skill_stands(visit):
    page, (first, second, *_) = visit(NUMBER), in_page(NUMBER)
    page.set_viewport_size({"width": 375, "height": 300})
    page.get_by_label("Your answer").fill(f"{first.key.right:.5g}")
    page.locator(".exercise form").evaluate("form => form.scrollIntoView({ block: 'end' })")
    page.keyboard.press("Enter")
    expect(page.locator(".answer-feedback")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".outlook")).to_contain_text("1 of the 2")
    move_on(page, "Another like it")
    answer(page, second.key.right)
    expect(page.locator(".outlook")).to_contain_text("is secure")


def test_only_a_first_try_counts_and_the_record_is_shared_by_tabs_and_visits(visit):
    first, second, third = in_page(NUMBER)[:3]
    page = visit(NUMBER)
    page.get_by_role("button", name="Check", exact=True).click()  # blank, which is no try
    answer(page, first.key.right)
    answer(page, first.key.right)
    assert standing(page, NUMBER) == "1 of 2"
    other = visit(NUMBER)
    answer(other, second.key.right)
    assert standing(other, NUMBER) == "✓ Secure"
    move_on(page, "Another like it")
    answer(page, 3 * third.key.right + 1)
    answer(page, third.key.right)
    assert standing(visit(), NUMBER) == "To try again"


@pytest.mark.parametrize(
    "before",
    [
        "Storage.prototype.setItem = () => { throw new Error('full'); }",
        "localStorage.setItem('byhand/practice', '[3, null, [\"gone\", \"right\"]]')",
    ],
)
def test_it_works_with_storage_that_is_full_or_holds_nonsense(visit, before):
    page = visit(NUMBER, before)
    answer(page, in_page(NUMBER)[0].key.right)
    assert standing(page, NUMBER) == "1 of 2"


def test_every_skill_fits_a_phone(visit):
    page = visit("no-such-topic")
    for source in taught_templates():
        page.evaluate("name => { location.hash = name; }", source.name)
        page.locator(f".exercise[data-skill='{source.name}']").wait_for()
        page.get_by_role("button", name="Show me how").dispatch_event("click")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, source.name


@pytest.mark.parametrize("name", [NUMBER, CHOICE])
def test_it_is_free_of_axe_violations(visit, name):
    page = visit(name)
    answer(page, in_page(name)[0].key.right)
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    assert [(one["id"], one["nodes"][0]["html"][:200]) for one in found] == []


def test_each_practised_lesson_ends_by_pointing_there_even_when_rebuilt_alone(site):
    handouts("4", "--out", site)
    for lesson in {source.lesson for source in taught_templates()}:
        (handout,) = site.glob(f"{lesson:02}_*.html")
        assert handout.read_text(encoding="utf-8").count(f'href="{PAGE}#{lesson}"') == 1
    assert f"{PAGE}#" not in next(site.glob("00_*.html")).read_text(encoding="utf-8")


def test_the_edition_with_no_key_takes_the_page_away(site, tmp_path):
    (tmp_path / PAGE).write_bytes((site / PAGE).read_bytes())
    handouts("--no-key", "--out", tmp_path)
    assert not (tmp_path / PAGE).exists()
    assert PAGE not in (tmp_path / "index.html").read_text(encoding="utf-8")

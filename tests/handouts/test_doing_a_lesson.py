"""A reader who has only the page: answering, coming back, searching and printing, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from byhand import locations
from byhand.questions.stored import exercises_in

LESSON = locations.lessons()[4]
NAME, KEY = next((n, key) for n, (_, key) in exercises_in(LESSON).items() if key.kind == "number")
EXERCISE = f".exercise:has([data-exercise='{NAME}'])"


@pytest.fixture
def visit(open_on_phone):
    return lambda name=LESSON.stem, before="": open_on_phone(f"{name}.html", before)


def answer(page, value):
    field = page.locator(EXERCISE).get_by_label("Your answer")
    field.fill(str(value))
    field.press("Enter")
    return page.locator(EXERCISE).get_by_role("status").inner_text()


def axe_violations(page, part):
    found = Axe().run(page, context=part, options={"resultTypes": ["violations"]})
    return [(one["id"], one["nodes"][0]["html"][:200]) for one in found.response["violations"]]


def test_the_solution_waits_for_a_right_answer_and_never_reaches_paper(visit):
    page = visit()
    mistake, value = KEY.wrong[0]
    assert mistake.explanation.replace("`", "") in answer(page, value)
    assert page.locator(".solution, .give-up").count() == 0
    assert "Right" in answer(page, KEY.right)
    assert f"Answer: {KEY.right:g}" in page.locator(".solution").inner_text()
    assert axe_violations(page, EXERCISE) == []
    page.emulate_media(media="print")
    assert page.locator(":is(.solution, .answer-field, [role=status]):visible").count() == 0
    assert page.locator(f"{EXERCISE} .room").first.is_visible()


def test_a_reader_who_is_stuck_can_see_the_solution_but_is_not_counted(visit):
    page = visit()
    for wrong in (1, 2):
        answer(page, wrong)
    page.get_by_role("button", name="Show the solution").press("Enter")
    assert page.locator(".solution:focus").is_visible()
    assert page.locator(".progress").inner_text().startswith("0 of")


def test_answers_last_reach_other_tabs_and_can_be_cleared(visit):
    first, second, front = visit(), visit(), visit("index")
    answer(first, KEY.right)
    second.locator(".solution").wait_for()
    assert front.locator(".done").inner_text().startswith("1 of")
    first.reload()
    assert first.locator(f"{EXERCISE} input").input_value() == str(KEY.right)
    assert first.locator(".progress").inner_text().startswith("1 of")

    first.on("dialog", lambda question: question.accept())
    first.get_by_role("button", name="Clear my answers").click()
    second.locator(".solution").wait_for(state="detached")
    front.locator(".done").wait_for(state="detached")
    assert second.locator(f"{EXERCISE} input").input_value() == ""


def test_a_browser_that_keeps_nothing_still_marks(visit):
    refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
    page = visit(before=refuse)
    assert "Right" in answer(page, KEY.right)
    assert "not keeping your answers" in page.locator(".progress").inner_text()


def test_a_search_puts_the_term_first_and_its_link_lands_on_it(visit):
    page = visit("index")
    field, first = page.get_by_label("Search the course"), page.locator(".search li a").first
    field.fill("<b>xyzzy")
    assert "Nothing" in page.get_by_role("status").inner_text()
    field.fill("Standardized Residuals")
    assert first.inner_text() == "standardised residual"
    assert axe_violations(page, "main") == []
    first.click()
    target = page.locator("strong:target")
    assert "standardised residual" in target.inner_text().lower()
    assert 0 < target.bounding_box()["y"] < 700


def test_long_data_can_be_saved_with_no_network(visit):
    page = visit()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download the data").first.click()
    key = exercises_in(LESSON)[started.value.suggested_filename.removesuffix(".csv")].key
    assert started.value.path().read_text(encoding="utf-8-sig") == key.data


def test_a_tap_enlarges_a_figure_that_a_phone_has_shrunk(visit):
    page = visit()
    figure = page.locator(".byhand-figure").first
    figure.click()
    enlarged = page.get_by_role("dialog").get_by_role("img")
    assert enlarged.bounding_box()["width"] > 1.4 * figure.bounding_box()["width"]
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 1200, "height": 800})
    page.locator(".enlarge").first.wait_for(state="hidden")

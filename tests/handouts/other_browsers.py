"""Handouts in Firefox and in WebKit, the engine of every iPad's browser.

These need more than the usual test tools, so they run only by name: see `.ci/run browsers`.
"""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from byhand import locations
from byhand.questions.stored import exercises_in

LESSON = locations.lessons()[4]
KEYS = {name: key for name, (_, key) in exercises_in(LESSON).items()}
# For each kind of layout, the formulas in which the browser has not done it.
MISPLACED = """
const box = (part) => part.getBoundingClientRect();
const middle = ({ top, bottom }) => (top + bottom) / 2;
function failing(tag, test) {
    const shown = [...document.querySelectorAll(tag)].filter((one) => box(one).width);
    const failed = shown.filter((one) => !test(...[one, ...one.children].map(box)));
    return [shown.length, failed.map((one) => one.textContent)];
}
return {
    fractions: failing("mfrac", (all, top, bottom) => top.bottom <= bottom.top + 1),
    subscripts: failing("msub", (all, x, low) => low.left > x.left && middle(low) > middle(x)),
    powers: failing("msup", (all, x, high) => high.left > x.left && middle(high) < middle(x)),
    hats: failing("mover", (all, x, hat) => hat.left < x.right && all.height >= x.height),
    roots: failing("msqrt", (all, inside) => inside.left > all.left + 2),
};
"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request):
    # Naming each driver stops Selenium from looking for one on the web.
    if request.param == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("-headless")
        running = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    else:
        service = WebKitService(shutil.which("WebKitWebDriver"))
        running = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
    with running:
        running.set_window_size(820, 1000)
        running.implicitly_wait(10)
        yield running


def visit(driver, page):
    driver.get(page.as_uri())
    driver.execute_async_script("document.fonts.ready.then(() => arguments[0]())")


def find(within, selector):
    found = within.find_element(By.CSS_SELECTOR, selector)
    found.parent.execute_script("arguments[0].scrollIntoView({ block: 'center' })", found)
    return found


def follow(driver, selector):
    """Click a link and wait for its page, which WebKit's driver does not do by itself."""
    link = find(driver, selector)
    page = link.get_attribute("href").partition(".html")[0]
    link.click()
    has_loaded = (
        "return location.href.startsWith(arguments[0]) && document.readyState == 'complete'"
    )
    waiting = WebDriverWait(driver, 30, ignored_exceptions=[WebDriverException])
    waiting.until(lambda _: driver.execute_script(has_loaded, page))


def exercise_of(driver, kind):
    name, key = next(
        (name, key) for name, key in KEYS.items() if key.kind == kind and not key.needs_python
    )
    return find(driver, f".exercise:has([data-exercise='{name}'])"), key


def reply(exercise):
    return find(exercise, "[role=status]").get_attribute("data-status")


def test_maths_is_laid_out_in_its_own_font(driver, site):
    visit(driver, site / "formula-sheet.html")
    for layout, (count, misplaced) in driver.execute_script(MISPLACED).items():
        assert count and not misplaced, layout
    fonts = driver.execute_script("return [...document.fonts].map((f) => [f.family, f.status])")
    assert any("Handout Maths" in family and status == "loaded" for family, status in fonts)


def test_answers_are_marked_and_kept_and_the_front_page_counts_them(driver, site):
    visit(driver, site / f"{LESSON.stem}.html")
    exercise, key = exercise_of(driver, "number")
    field = find(exercise, "input")
    field.send_keys(f"−{key.right:.3f}".replace(".", ","), Keys.ENTER)
    assert "sign" in find(exercise, "[role=status]").text
    field.clear()
    field.send_keys(f"{key.right:.3f}".replace(".", ","), Keys.ENTER)
    assert reply(exercise) == "right" and find(exercise, ".solution").is_displayed()

    exercise, key = exercise_of(driver, "choice")
    for option, status in ((key.wrong[0].value, "wrong"), (key.right, "right")):
        find(exercise, f"input[value={option}]").click()
        find(exercise, "[type=submit]").click()
        assert reply(exercise) == status

    name = next(n for n, key in KEYS.items() if any(gap.kind == "choice" for gap in key.parts))
    exercise = find(driver, f".exercise:has([data-exercise='{name}'])")
    fields = exercise.find_elements(By.CSS_SELECTOR, ".answer-field")
    for field, gap in zip(fields, KEYS[name].parts, strict=True):
        if gap.kind == "choice":
            Select(field).select_by_value(gap.right)
        else:
            field.send_keys(f"{gap.right:.4g}")
    find(exercise, "[type=submit]").click()
    assert reply(exercise) == "right"

    follow(driver, "a.course")
    assert find(driver, ".done").text.startswith("3 of ")
    follow(driver, f"li[data-page='{LESSON.stem}'] > a")
    assert find(driver, ".progress strong").text.startswith("3 of ")
    assert reply(exercise_of(driver, "number")[0]) == "right"


def test_a_line_can_be_dragged(driver, site):
    visit(driver, site / f"{LESSON.stem}.html")
    explorer = find(driver, ".bh-explorer")
    handle = find(explorer, ".bh-handle")
    place = "return arguments[0].getBoundingClientRect().top"
    text, top = explorer.text, driver.execute_script(place, handle)
    ActionChains(driver, 50).click_and_hold(handle).move_by_offset(0, 40).release().perform()
    WebDriverWait(driver, 10).until(lambda _: explorer.text != text)
    assert driver.execute_script(place, handle) - top == pytest.approx(40, abs=5)


def test_a_search_leads_to_the_passage(driver, site):
    visit(driver, site / "index.html")
    find(driver, "#search").send_keys("eugenics")
    follow(driver, ".search li a")
    assert "eugenics" in find(driver, ".found").text

"""A deck in a browser, worked as a lecturer works it."""

import re

import pytest
from playwright.sync_api import expect

from byhand.slides.deck import deck_page
from byhand.slides.publishing import read_deck
from tests.handouts.notebooks import PNG, save, text
from tests.slides.decks import ASKED, DRAGGING, LAST, PREDICT, SLIDERS, STEPS, lecture, slides
from tests.slides.layout import SCREENS, walk


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lecture")
    slides(lecture(folder), "--out", folder / "slides")
    return next(folder.glob("slides/*.html"))


@pytest.fixture
def page(browser):
    screen, errors = {"width": 1280, "height": 720}, []
    with browser.new_context(viewport=screen, offline=True, has_touch=True) as context:
        context.on("weberror", lambda thrown: errors.append(thrown.error))
        yield context.new_page()
    assert errors == []


@pytest.fixture
def show(page, deck):
    return lambda at: page.goto(f"{deck.as_uri()}#{at}")


def press(page, *keys):
    """Press some keys, and return the place that the address then names."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("location.hash.slice(1)")


def seen(page):
    return page.locator(".current .slide").inner_text()


def drag(page, control, across):
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y, steps=3)
    page.mouse.up()


def swipe(element):
    for kind, x in (("touchstart", 600), ("touchend", 200)):
        touch = [{"identifier": 0, "clientX": x, "clientY": 300}]
        element.dispatch_event(kind, {"touches": touch, "changedTouches": touch})


def test_a_keyboard_and_a_clicker_step_both_ways_and_stop_at_the_ends(page, show):
    show(STEPS)
    for forward, back in [
        ("PageDown", "PageUp"),
        ("ArrowRight", "ArrowLeft"),
        ("ArrowDown", "ArrowUp"),
        ("Space", "Backspace"),
    ]:
        assert "total = 42" not in seen(page)
        assert press(page, forward) == f"{STEPS}.1" and "total = 42" in seen(page)
        assert press(page, forward) == f"{ASKED}"
        assert press(page, back) == f"{STEPS}.1"
        assert press(page, back) == f"{STEPS}"
    assert press(page, "Shift+ArrowRight", "Shift+ArrowRight") == f"{PREDICT}"
    assert press(page, "End", "PageDown") == f"{LAST}"
    assert press(page, "Home", "PageUp") == "1"
    assert press(page, "3", "Enter") == "3"
    assert press(page, "9", "9", "Enter") == f"{LAST}"


def test_a_clicker_blanks_the_screen_and_starts_the_show_without_losing_the_place(page, show):
    show(STEPS)
    slide = page.screenshot()
    press(page, ".")
    assert page.screenshot() != slide
    assert press(page, "PageDown") == f"{STEPS}" and page.screenshot() == slide
    assert press(page, "F5") == f"{STEPS}"
    page.wait_for_function("() => document.fullscreenElement")


def test_a_link_leads_to_a_slide_and_a_reload_keeps_the_step(page, show):
    show(ASKED)
    press(page, "PageDown", "PageDown")
    page.reload()
    assert "Points still miss." in seen(page)
    show(PREDICT)
    expect(page.locator(".current")).to_contain_text("What will noise do?")
    show("nonsense")
    expect(page.locator(".current")).to_contain_text("Do naps help?")


def test_a_vote_reveals_its_answer_and_then_each_wrong_option(page, show):
    show(ASKED)
    reasons = ["It never leaves the mean.", "Points still miss.", "y still varies."]
    options = page.locator(".current .options li")
    looks = "all => all.map((li) => getComputedStyle(li).borderColor)"
    assert len(set(options.evaluate_all(looks))) == 1
    for wanted in [[], *([reason] for reason in reasons)]:
        assert [reason for reason in reasons if reason in seen(page)] == wanted
        press(page, "PageDown")
    press(page, "PageUp")
    options.first.click()
    assert "Points still miss." in seen(page)


def test_a_slider_does_not_turn_the_page_and_a_clicker_still_does(page, show):
    show(PREDICT)
    assert press(page, "PageDown") == f"{SLIDERS}"
    slider = page.locator(".current input[type=range]").first
    values = [slider.input_value()]
    drag(page, slider, 60)
    values.append(slider.input_value())
    swipe(slider)
    assert press(page, "ArrowLeft") == f"{SLIDERS}" and "Noise swells" not in seen(page)
    values.append(slider.input_value())
    assert len(set(values)) == 3
    assert press(page, "PageDown") == f"{SLIDERS}.1" and "Noise swells" in seen(page)
    assert slider.input_value() == values[-1]
    assert press(page, "PageDown", "ArrowRight") == f"{DRAGGING}.1"


@pytest.mark.parametrize(("leave", "reached"), [("PageUp", SLIDERS), ("o", DRAGGING)])
def test_a_slider_left_behind_takes_no_more_keys(page, show, leave, reached):
    show(SLIDERS)
    page.locator(".current input[type=range]").first.focus()
    # Both keys in one task, so that no frame is drawn between them, as on a busy machine.
    page.evaluate(
        """keys => keys.forEach((key) => document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true })))""",
        [leave, "ArrowRight"],
    )
    assert press(page) == f"{reached}"


def test_dragging_a_point_does_not_turn_the_page_and_a_swipe_outside_does(page, show):
    show(DRAGGING)
    numbers = page.locator(".current .bh-numbers")
    before = numbers.inner_text()
    drag(page, page.locator(".current .bh-plot [tabindex]").first, -150)
    expect(numbers).not_to_have_text(before, use_inner_text=True)
    assert press(page) == f"{DRAGGING}"
    swipe(page.locator(".current header"))
    assert press(page) == f"{DRAGGING}.1"


def test_the_overview_shows_every_slide_but_no_answer_and_leads_to_one(page, show):
    show(1)
    press(page, "o")
    everything = page.locator(".deck").inner_text()
    assert page.locator(".frame:visible").count() == LAST and "total = 42" in everything
    assert "never leaves" not in everything and "Noise swells" not in everything
    page.locator(".frame").nth(ASKED - 1).click()
    assert press(page) == f"{ASKED}" and page.locator(".frame:visible").count() == 1


def test_the_speaker_has_notes_the_next_slide_and_a_clock_in_step_with_the_room(page, show):
    show(STEPS)
    with page.expect_popup() as opened:
        press(page, "s")
    speaker = opened.value
    expect(speaker.locator(".said")).to_contain_text("Whisper this")
    assert "Whisper this" not in page.locator("body").inner_text()
    assert "total = 42" in seen(speaker) and "total = 42" not in seen(page)
    assert "Which sum is 0?" in speaker.locator(".frame.next").inner_text()
    expect(speaker.locator(".elapsed")).to_have_text(re.compile(r"0:(?!00)\d\d"))
    expect(speaker.locator("time")).to_have_text(re.compile(r"\d:\d\d"))

    press(speaker, "Shift+ArrowRight")
    expect(page).to_have_url(re.compile(f"#{ASKED}$"))
    expect(speaker.locator(".said")).to_contain_text(re.compile("argue.*never leaves", re.DOTALL))
    for reloaded, step in ((page, 1), (speaker, 2)):
        reloaded.reload()
        press(page, "PageDown")
        expect(speaker).to_have_url(re.compile(rf"#{ASKED}\.{step}$"))


def test_paper_shows_a_vote_s_answer_and_then_why_not_the_others(page, tmp_path):
    deck = read_deck(lecture(tmp_path), pytest.fail)
    html = deck_page(deck, "student", with_notes=False, with_answers=True, for_print=True)
    (tmp_path / "paper.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "paper.html").as_uri())
    sheets = page.locator(".slide").all_inner_texts()
    assert "total = 42" in sheets[STEPS - 1]
    assert "never leaves" in sheets[ASKED - 1] and page.locator("li.wrong.now").count() == 0
    assert "Points still miss." in sheets[ASKED] and "y still varies." in sheets[ASKED]


def test_the_walk_finds_slides_that_cannot_be_read(page, tmp_path):
    (tmp_path / "blurred.png").write_bytes(PNG)
    bad = {
        "too much": "Full\n" + "say: One more line.\n" * 20,
        "three lines": "Wordy " * 40,
        "px": "Small\nsay: " + "<sub>" * 4 + "tiny",
        "no vector copy": "Blurred\nfigure:",
    }
    comments = "".join(f"\n\n<!-- slide: {slide}\n-->" for slide in bad.values())
    notebook = save(tmp_path / "bad.ipynb", text("# Bad\n\n![A box](blurred.png)" + comments))
    slides(notebook, "--out", tmp_path / "out")
    title, *found = (faults for _, faults in walk(page, tmp_path / "out/bad.html", SCREENS[0]))
    assert title == []
    for words, faults in zip(bad, found, strict=True):
        assert words in " ".join(faults)


def test_an_operator_between_words_keeps_its_space_in_a_fraction(page, tmp_path):
    formula = r"$$\frac{\text{row} \times \text{column}}{n}$$"
    notebook = save(tmp_path / "own.ipynb", text(formula + "\n\n<!-- slide: E\nformula:\n-->"))
    slides(notebook, "--out", tmp_path / "out")
    page.goto((tmp_path / "out/own.html").as_uri() + "#2")
    word, times = (page.locator(tag).first.bounding_box() for tag in ("mtext", "mo"))
    assert times["x"] - word["x"] - word["width"] > 5

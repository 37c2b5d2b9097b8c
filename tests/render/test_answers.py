"""The box that marks an answer in a page, beside the marker that it must agree with."""

import base64
import json
import math
import random

import pandas as pd
import pytest

from byhand import locations
from byhand.bank.notebooks import templates
from byhand.bank.versions import take
from byhand.lesson.checking import HEADLINES
from byhand.questions import marker
from byhand.questions.keys import make_key
from byhand.questions.model import Key
from byhand.questions.stored import exercises_in
from byhand.render import lookup, style
from byhand.render.answers import answer_box, answer_text, givens_html
from tests.render.html import parse

MARK_ALL = """([key, answers]) => answers.map((typed) => {
    const { status, code, html, mistakes } = byhandAnswers.mark(key, typed);
    const text = Object.assign(document.createElement("p"), { innerHTML: html }).textContent;
    return [status, code, text, mistakes];
})"""


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_page() as opened:
        opened.add_script_tag(content=str(style.read_static("render", "answers.js")))
        yield opened


def ask(page, key, prompt=""):
    page.evaluate(
        "(html) => { document.body.innerHTML = html; byhandAnswers.mount(document.body) }",
        f"{prompt}{answer_box(key)}",
    )


def reply(page):
    return page.get_by_role("status").inner_text()


def answers_to(key, rng, slips=25):
    """Right, wrong and borderline answers, each with the verdict of the Python marker."""
    if key.kind == "choice":
        offered = [option for option in key.options if len(option) == 1 or option not in key.accept]
        return [([option], marker.mark(key, option)) for option in offered]
    tiers = list(marker.rules(key))
    answers = []
    for tier in tiers:
        for rule in tier if len(tier) <= slips else rng.sample(tier, slips):
            spans = [rng.choice(end) for end in rule.ranges]
            answers.append([low / 2 + high / 2 for low, high in spans])
            for side in (0, 1):
                for nudge in (1 - 1e-9, 1, 1 + 1e-9):
                    answers.append([span[side] * nudge for span in spans])
    answers = [sorted(float(f"{end:.{lookup.DIGITS}g}") for end in ends) for ends in answers]
    answers = [ends for ends in answers if all(map(math.isfinite, ends))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(marker, "rules", lambda *_: tiers)  # only to save working them out each time
        return [(list(map(repr, ends[::-1])), marker.mark(key, ends)) for ends in answers]


@pytest.mark.parametrize("lesson", locations.lessons(), ids=lambda path: path.name[:2])
def test_leaving_out_the_slips_far_from_an_answer_changes_no_verdict(lesson):
    rng = random.Random(15)
    for name, (_, whole) in exercises_in(lesson).items():
        for key in whole.parts if whole.kind == "blanks" else [whole]:
            if key.kind in ("number", "interval"):
                answers = answers_to(key, rng)
                slips = [answer for answer in answers if answer[1].code in ("slip", "possible")]
                for typed, verdict in slips[:: len(slips) // 120 + 1]:
                    assert marker.mark(key, list(map(float, typed))) == verdict, name


def as_on_a_page(verdict, prefix=""):
    message = verdict.message.replace(marker.UNRECOGNISED.message, lookup.NO_PRINTING)
    names = [mistake.name for mistake in verdict.mistakes]
    return [verdict.status, verdict.code, prefix + message.replace("`", ""), names]


@pytest.mark.parametrize("lesson", locations.lessons(), ids=lambda path: path.name[:2])
def test_the_page_and_the_marker_agree_on_every_exercise(page, lesson):
    rng = random.Random(15)
    for name, (_, key) in exercises_in(lesson).items():
        if key.kind == "function":
            continue
        cases = [] if key.parts else [(t, as_on_a_page(v)) for t, v in answers_to(key, rng)]
        rights = [gap.right for gap in key.parts]
        for at, gap in enumerate(key.parts):
            for [text], verdict in answers_to(gap, rng):
                expected = as_on_a_page(verdict, f"Blank {at + 1}: ")
                if verdict.status == "right":
                    expected = as_on_a_page(marker.mark(key, rights))
                cases.append(
                    ([*map(str, rights[:at]), text, *map(str, rights[at + 1 :])], expected)
                )
        typed, expected = zip(*cases, strict=True)
        assert {"right", "wrong"} <= {status for status, *_ in expected}, name
        assert page.evaluate(MARK_ALL, [lookup.page_key(key), typed]) == list(expected), name


def test_the_page_and_the_marker_agree_on_the_banks_numbers(page):
    rng = random.Random(15)
    for source in (one for one in templates() if one.kind == "number"):
        (version,) = take(source, 1, "practice", 1)
        version.add_slips(every=True)
        typed, verdicts = zip(*answers_to(version.key, rng, slips=5), strict=True)
        found = page.evaluate(MARK_ALL, [lookup.page_key(version.key), typed])
        assert found == list(map(as_on_a_page, verdicts)), source.name


def test_numbers_are_read_as_people_type_them(page):
    readings = {
        "−0,94": [-0.94],
        " – .5 ": [-0.5],
        "+2.": [2],
        "0,123": [0.123],
        "3,166": [3.166, 3166],
        "1,234.5": [1234.5],
        "1.234,5": [1234.5],
        "1\u202f234,5": [1234.5],
        "1,234,567": [1234567],
        "45 %": [45],
        "5.4E−4": [0.00054],
        "5,4 × 10⁻⁴": [0.00054],
        "5.4*10^-4": [0.00054],
        "３/４": [0.75],
        **{text: [] for text in ("", ".", "3²", "1 2", "1, 2", "1,2,3", "1/0", "1e999", "2 mph")},
    }
    found = page.evaluate("(texts) => texts.map(byhandAnswers.readings)", list(readings))
    assert dict(zip(readings, found, strict=True)) == readings


@pytest.mark.parametrize("right", [3.166, 3166.0])
def test_a_comma_may_be_a_decimal_point_or_mark_thousands(page, right):
    ask(page, make_key("q", right))
    page.get_by_label("Your answer").fill("3,166")
    page.keyboard.press("Enter")
    assert reply(page) == HEADLINES["right"]


def test_a_reply_is_text_and_goes_when_the_answer_changes(page):
    ask(page, make_key("q", 2.5, wrong={4.0: "Is `a<b` </script><img src=x>?"}))
    field = page.get_by_label("Your answer")
    field.press("Enter")
    assert reply(page).startswith(HEADLINES["blank"])
    field.fill("4")
    field.press("Enter")
    assert reply(page) == f"{HEADLINES['wrong']} Is a<b </script><img src=x>?"
    field.fill("2.49")
    assert reply(page) == ""
    field.press("Enter")
    assert reply(page).startswith(HEADLINES["nearly"])


def test_options_are_chosen_by_their_words_and_blanks_are_filled_in_their_sentence(page):
    options = '<ul class="options"><li><b>(a)</b> Up</li><li><b>(b)</b> Down</li></ul>'
    ask(page, make_key("q", "b", wrong={"a": "No."}), options)
    page.get_by_label("Down").check()
    page.get_by_role("button").click()
    assert reply(page) == HEADLINES["right"]

    direction = {"wrong": {"down": "No."}, "accept": ["upwards"]}
    key = make_key("q", [1.5, "up", "Ann"], blanks=[{}, direction, {}])
    ask(page, key, '<p><b class="blank">[1]</b> and <b class="blank">[2]</b></p>')
    assert page.locator("option").all_inner_texts() == ["[2]", "down", "up"]
    page.locator("p").get_by_label("Blank 1").fill("1,5")
    page.locator("p").get_by_label("Blank 2").select_option("down")
    page.get_by_label("Blank 3").fill("ANN.")  # a list of one option would give it away
    page.keyboard.press("Enter")
    assert reply(page) == f"{HEADLINES['wrong']} Blank 2: No."
    page.get_by_label("Blank 2").select_option("up")
    page.get_by_role("button").click()
    assert reply(page) == HEADLINES["right"]


def test_short_data_are_printed_and_long_data_are_a_file():
    table = pd.DataFrame({"<b>x": range(30), "y": [-0.5] * 30})
    short = parse(givens_html(make_key("q", 1.0, data=table[:3]), "q"))
    assert [cell.text for cell in short.select("th, td")][:4] == ["<b>x", "y", "0", "−0.5"]
    long = parse(givens_html(make_key("q", 1.0, data=table, given={"$n$": 30}), "q"))
    stored = base64.b64decode(long.select_one("a[download='q.csv']")["href"].partition(",")[2])
    assert stored.decode("utf-8-sig") == table.to_csv(index=False, lineterminator="\n")
    assert long.select("dt math") and long.dd.text == "30" and not long.table


def test_sums_say_which_column_is_x_and_keep_their_order_through_a_notebook():
    table = pd.DataFrame({"mass": [1.0, 2, 6], "sleep": [9.0, 8, 2]})
    key = make_key("q", 1.0, data=table, sums=(table.sleep, table.mass), given={"a": 1})
    key = Key.from_json(json.loads(json.dumps(key.to_json(), sort_keys=True)))
    labels = [label.text for label in parse(givens_html(key, "q")).select("dt")]
    assert (labels[0], labels[-1]) == ("n", "a")
    assert labels[1].endswith("(sleep)") and labels[2].endswith("(mass)")


def test_the_answer_is_written_out():
    assert answer_text(make_key("q", [-6.0, "b", "up"])) == "[1] −6; [2] (b); [3] up"
    assert answer_text(make_key("q", (0.1, 2 / 3), within=0.02)) == "0.1 to 0.666667 (within 0.02)"


def test_a_select_all_has_tick_boxes_and_the_markers_verdict_on_every_combination(page):
    reasons = {letter: (f"slip {letter}", f"About {letter} < `x`.") for letter in "abc"}
    key = make_key("claims", "a, c", wrong=reasons, missed=reasons)
    items = "".join(f"<li><strong>({letter})</strong> Claim</li>" for letter in "abc")
    ask(page, key, f'<ul class="options">{items}</ul>')
    for ticks in ("a", "b", "c", "ab", "bc", "abc", "ac", ""):
        for letter in "abc":
            page.get_by_role("checkbox", name=f"({letter})").set_checked(letter in ticks)
        page.get_by_role("button", name="Check").click()
        verdict = marker.mark(key, ticks)
        message = verdict.message.replace("`", "") if ticks else "Tick every option that is true."
        assert reply(page).strip() == f"{HEADLINES[verdict.status]} {message}".strip()
    assert answer_text(key) == "(a), (c)"

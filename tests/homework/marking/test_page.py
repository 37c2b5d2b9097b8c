"""The marking page in a browser, as `byhand mark` serves it."""

from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.homework.marking.markers import edit, give, hand_in, note_marks, serving

LOADED = "() => document.querySelector('article img')?.naturalWidth > 0"


def open_at(context, server, note="First."):
    page = context.new_page()
    page.goto(server.first_page.replace("picture", "note"))
    page.get_by_text("All saved.").wait_for()
    go_to(page, note)
    return page


def go_to(page, note):
    for _ in range(5):
        if page.locator("article pre").inner_text() == note:
            return
        page.keyboard.press("ArrowRight")
    pytest.fail(f"{note} is not among the answers")


def press(page, keys):
    page.keyboard.type(keys)
    page.get_by_text("All saved.").wait_for()


def test_the_server_gives_out_only_results_and_only_at_its_secret_address(room):
    fetch = build_opener(ProxyHandler({})).open
    with serving(room) as server:
        assert b"Gives the slope" in fetch(server.first_page).read()
        for address in (
            server.first_page.replace(server.secret, "guess"),
            f"{server.root}key/assignment.json",
            f"{server.root}results/../key/assignment.json",
        ):
            with pytest.raises(HTTPError, match="404"):
                fetch(address)


def test_marking_a_class_from_the_keyboard(room, context):
    room.grade({"ann_4_4_hw04.ipynb": room.work("s4", note=None)})
    page = context.new_page()
    with serving(room) as server:
        page.goto(server.first_page)
        page.wait_for_function(LOADED)
        assert "ann" not in page.locator("article").inner_text()
        page.get_by_label("Show names").check()
        assert "ann" in page.locator("article").inner_text()
        press(page, "13\n")
        order = [page.locator("article pre").inner_text()]
        for keys in ("a\n", "12m2,5\n", "0cGive the units.\n"):
            press(page, keys)
            order.append(page.locator("article pre").inner_text())
        page.get_by_text("3 of 3 marked.").wait_for()
        page.keyboard.press("Enter")
        page.get_by_text("4 students: 4 marked.").wait_for()
    ann, *rows = room.table("gradebook.csv")
    marks = dict(zip(["First.", "Second.", "Third."], (row["q_note"] for row in rows), strict=True))
    assert (ann["q_picture"], [marks[note] for note in order[:3]]) == ("2", ["3", "2.5", "0"])


def test_typing_past_the_lines_sum_while_a_save_is_slow_gives_one_mark(room, context):
    with serving(room) as server:
        page, held = open_at(context, server), []
        page.route("**/edits", lambda route: held.append(route))
        for count, keys in enumerate(("1", "2m2", ",5"), start=1):
            page.keyboard.type(keys)
            for route in held[count - 2 : count - 1]:
                route.continue_()
            while len(held) < count:
                page.wait_for_timeout(10)
        held[-1].continue_()
        page.get_by_text("All saved.").wait_for()
    assert note_marks(room)[0] == "2.5"


def test_a_slip_in_the_mark_box_leaves_the_saved_mark(room, context):
    with serving(room) as server:
        page = open_at(context, server)
        press(page, "m3")
        page.keyboard.type("2\n")
        page.get_by_text("32 is not a mark from 0 to 3. The mark is still 3.").wait_for()
        assert page.locator("article pre").inner_text() == "First."
        assert note_marks(room)[0] == "3"
        page.keyboard.press("Escape")
        page.get_by_role("alert").wait_for()
        press(page, "1")
        assert page.get_by_role("alert").is_hidden()


def test_a_typed_mark_that_equals_the_sum_stays_when_a_lines_points_change(room, context):
    with serving(room) as server:
        page = open_at(context, server)
        press(page, "12m2\n")
        page.get_by_text("Change a line's points").click()
        page.locator("#worth input").first.fill("0.5")
        page.keyboard.press("Tab")
        page.get_by_text("The lines add up to 2.5.").wait_for()
    assert note_marks(room)[0] == "2"


def test_a_comment_and_a_lines_points_change_for_everyone(room, context):
    give(room, edit(2, comment="Units?"), edit(3, comment="Units?"))
    with serving(room) as server:
        page = open_at(context, server)
        page.get_by_role("button", name="Units?").click()
        press(page, "1")
        page.once("dialog", lambda dialog: dialog.accept("Give the units."))
        page.get_by_text("Change all 3").click()
        page.get_by_text("Change a line's points").click()
        page.locator("#worth input").first.fill("0.5")
        page.keyboard.press("Tab")
        page.get_by_text("The lines add up to 2.5.").wait_for()
        page.keyboard.type("1.5\n")
        page.get_by_text("The lines add up to").wait_for(state="hidden")
    assert note_marks(room) == ["0.5", "pending", "pending"]
    assert {row["comment"] for row in room.table("../marks.csv")} == {"Give the units."}


def test_unsent_marks_from_two_tabs_all_arrive_and_a_clash_is_shown(room, context):
    with serving(room) as server:
        tabs = [open_at(context, server), open_at(context, server)]
    for tab, keys, other in zip(tabs, ("a", "1"), ("Second.", "Third."), strict=True):
        tab.keyboard.type(keys)
        go_to(tab, other)
        tab.keyboard.type("12")
        tab.get_by_text("Not saved").wait_for()
    for tab in tabs:
        tab.close()
    with serving(room) as server:
        page = open_at(context, server)
        page.get_by_text("two marks that differ").wait_for()
        page.get_by_text("With two marks, to settle: 1 in note.").wait_for()
        page.keyboard.type("a")
        assert note_marks(room) == ["pending", "2", "2"]
        page.locator("#choices p", has_text="1 of 3").get_by_text("Use this").click()
        page.get_by_text("All saved.").wait_for()
    assert note_marks(room) == ["1", "2", "2"]


def test_a_reply_that_is_lost_makes_no_clash_with_the_markers_next_key(room, context):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    with serving(room) as server:
        page = open_at(context, server)
        page.route("**/edits", lose_the_reply)  # every one, or a retry could clear the warning
        page.keyboard.type("1")
        page.get_by_text("Not saved").wait_for()
        page.keyboard.type("2")
        page.unroute_all(behavior="wait")
        page.get_by_text("All saved.").wait_for()
    assert note_marks(room)[0] == "2"


def test_an_open_page_shows_late_work_and_marks_nothing_unread(room, context):
    give(room, edit(1, typed=1), edit(2, typed=2), edit(3, typed=3))
    with serving(room) as server:
        page = open_at(context, server)
        hand_in(room, {1: "</script><b>Rewritten."})
        page.get_by_text("replaced by later work").wait_for()
        page.keyboard.type("a\n")
        assert page.locator("article pre").inner_text() == "</script><b>Rewritten."
        assert note_marks(room)[0] == "pending"
        page.get_by_text("Give it again").click()
        page.get_by_text("All saved.").wait_for()
    assert note_marks(room) == ["1", "2", "3"]


def test_the_stored_page_shows_figures_but_takes_no_marks(room, context):
    room.grade({"s4_4_4_hw04.ipynb": room.work("s4")})
    page = context.new_page()
    page.goto((room.results / "marking" / "picture.html").as_uri())
    page.wait_for_function(LOADED)
    assert page.locator("#mark").is_disabled()
    assert page.get_by_text("byhand mark").is_visible()

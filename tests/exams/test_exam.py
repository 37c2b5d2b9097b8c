"""`byhand exam` and `byhand bank`, as an instructor uses them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from byhand import locations
from byhand.bank.advice import Adviser
from byhand.bank.notebooks import find_template, templates
from byhand.bank.versions import take, usual_points
from byhand.course.new import new_course
from byhand.course.pack import bank_files
from byhand.errors import ByhandError
from byhand.exams import choosing, marking, papers, reference
from byhand.notebook import ipynb
from byhand.questions.marker import mark

TWO = "--add slope-from-rows --add safe-to-predict"
OPTIONAL = "probability-from-log-odds"


def page(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def questions(path):
    return [str(one.select_one(".prompt")) for one in page(path).select(".question")]


def files(folder):
    paths = Path(folder).rglob("*.*")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def plan_in(folder):
    return json.loads(Path(folder, "keys/exam.json").read_text("utf-8"))


def number(text):
    return float(text.replace("−", "-"))


@pytest.fixture
def write_template(tmp_path, monkeypatch):
    """Start a course of one's own, and return a way to write its lesson 20's one template."""
    new_course(tmp_path / "mine", "Nursing statistics")
    monkeypatch.setattr(locations, "_in_use", locations.find_course(tmp_path / "mine"))

    def write(factor=2, most=500):
        cells = [
            ipynb.code_cell("from byhand.bank import Template"),
            ipynb.markdown_cell(
                f"### Exercise: Doses\n\nFind {factor} doses of {{{{ dose }}}} mg."
            ),
            ipynb.code_cell(f'q = Template("doses")\ndose = q.between(1, {most})'),
            ipynb.code_cell(f"q.number({factor} * dose)"),
        ]
        ipynb.save(ipynb.new(cells), locations.NOTEBOOKS / "bank" / "20_doses.ipynb")

    return write


def test_a_question_on_an_optional_section_is_set_only_by_name(byhand):
    byhand("exam 12 --minutes 200 --versions 1 --out all")
    assert {one.name for one in templates([12])} - {*plan_in("all")["questions"]} == {OPTIONAL}
    with pytest.raises(ByhandError, match="no other question"):
        byhand("exam --from all --swap 1 --out swapped")
    assert OPTIONAL not in byhand("quiz 12 --versions 1")
    assert "(from an optional section)" in byhand(f"exam 12 --add {OPTIONAL} --out named")
    assert OPTIONAL in plan_in("named")["questions"]


def test_a_lesson_with_only_optional_questions_needs_one_to_be_named(byhand, monkeypatch):
    monkeypatch.setattr(choosing, "templates", lambda _: [find_template(OPTIONAL)])
    for command in ("exam 12 --versions 1 --out paper", "quiz 12 --versions 1 --out pools"):
        with pytest.raises(ByhandError, match="Name those that you want with --add"):
            byhand(command)
        assert OPTIONAL in byhand(f"{command} --add {OPTIONAL}")


def test_versions_ask_the_same_things_with_other_numbers(byhand):
    byhand("exam 4 --versions 3 --out midterm")
    assert sorted(files("midterm")) == [
        "keys/exam.json",
        *(f"keys/key-{letter}.html" for letter in "ABC"),
        *(f"papers/version-{letter}.html" for letter in "ABC"),
    ]
    asked = [questions(f"midterm/papers/version-{letter}.html") for letter in "ABC"]
    assert all(len(set(versions)) > 1 for versions in zip(*asked, strict=True))
    for letter, prompts in zip("ABC", asked, strict=True):
        key = page(f"midterm/keys/key-{letter}.html")
        assert questions(f"midterm/keys/key-{letter}.html") == prompts
        assert [name.text for name in key.select(".source code")] == plan_in("midterm")["questions"]


def test_a_key_fits_the_numbers_on_its_paper(byhand):
    byhand("exam --add slope-from-rows --versions 6")
    for letter in "ABCDEF":
        rows = page(f"exam/papers/version-{letter}.html").select(".prompt tbody tr")
        x, y = ([number(cell.text) for cell in row.select("td, th")[1:]] for row in rows)
        key = page(f"exam/keys/key-{letter}.html")
        slope = np.polyfit(x, y, 1)[0]
        assert number(key.select_one(".glance strong").text) == pytest.approx(slope, rel=5e-3)
        wrong = [
            number(v) for cell in key.select(".wrong td.number") for v in cell.text.split("or")
        ]
        assert pytest.approx(np.polyfit(y, x, 1)[0], rel=5e-3) in wrong
        assert not key.select(".wrong code"), "advice about Python is of no use on paper"


def test_every_number_that_a_key_accepts_is_right_and_no_wrong_value_is():
    for source in templates():
        for version in choosing.draw(source, 3, "seed") if source.kind == "number" else ():
            accepted = f"{marking.answer(version)} {marking.accepted(version)}"
            wrong = " ".join(values for values, _ in marking.wrong_values(version))
            for text, are_right in ((accepted, {True}), (wrong, {False})):
                verdicts = (mark(version.key, number(v)) for v in re.findall(r"[−\d.]+", text))
                assert {one.status == "right" for one in verdicts} == are_right, source.name


def test_a_key_gives_partial_credit_for_what_its_questions_are_worth(byhand):
    byhand(f"exam {TWO} --add t-from-correlation --versions 1")
    key = page("exam/keys/key-A.html")
    rows = [[cell.text for cell in row.select(".number")] for row in key.select(".credit tr")]
    assert rows == [["Out of 2", "Out of 4"], ["1.5", "3"], ["1", "2"], ["0.5", "1"]]
    assert "2 of 4 points" in key.select_one(".wrong thead").text


def test_a_paper_gives_nothing_away(byhand):
    byhand(f"exam {TWO} --versions 1")
    paper = page("exam/papers/version-A.html")
    secrets = [one.text for one in page("exam/keys/key-A.html").select(".worked, .choices small")]
    assert len(secrets) > 2
    assert [secret for secret in secrets if secret in paper.text] == []
    assert plan_in("exam")["seed"] not in str(paper)
    assert not paper.select(".right")


def test_the_stored_seed_makes_the_same_exam_and_no_other_does(byhand):
    byhand("exam 4 --versions 2 --out first")
    byhand("exam --from first --out again")
    assert files("again") == files("first")
    byhand("exam --from first --versions 3 --out more")
    assert files("more")["papers/version-B.html"] == files("first")["papers/version-B.html"]
    byhand("exam 4 --versions 2 --out other")
    assert questions("other/papers/version-A.html") != questions("first/papers/version-A.html")


def test_a_swap_changes_one_question_and_the_papers_code(byhand):
    byhand("exam 4 --minutes 16 --add slope-from-rows --out first")
    byhand("exam --from first --swap 1 --out second")
    (old, *before), (new, *after) = (
        questions(f"{folder}/papers/version-B.html") for folder in ("first", "second")
    )
    assert old != new
    assert before == after != []
    codes = [page(f"{f}/keys/key-B.html").select(".cover strong")[1] for f in ("first", "second")]
    assert codes[0] != codes[1]
    byhand("exam --from second --swap 1 --out third")
    assert len({plan_in(f)["questions"][0] for f in ("first", "second", "third")}) == 3


def test_questions_can_be_named_dropped_and_added(byhand):
    byhand("exam --add slope-from-rows --out a")
    byhand("exam --from a --swap 1=safe-to-predict --add slope-from-rows --out b")
    assert plan_in("b")["questions"] == ["safe-to-predict", "slope-from-rows"]
    byhand("exam --from b --drop 1 --out c")
    assert questions("c/papers/version-A.html") == questions("a/papers/version-A.html")


@pytest.mark.parametrize("minutes", [20, 50, 90])
def test_the_time_is_filled_from_every_lesson_with_both_kinds(minutes):
    for seed in "abcde":
        chosen = choosing.balanced(templates(range(1, 6)), minutes, seed)
        assert minutes - 4 <= choosing.total_points(chosen) * choosing.MINUTES_A_POINT <= minutes
        assert {source.lesson for source in chosen} == {1, 2, 3, 4, 5}
        assert {source.kind for source in chosen} == {"number", "choice"}


@pytest.mark.parametrize(
    ("lessons", "asked"), [("11-16", {11, 12, 15, 16}), ("11-14", {11, 12}), ("13-15", {15})]
)
def test_a_range_passes_over_lessons_with_no_questions_and_says_so(byhand, lessons, asked):
    assert "left out: 13 and 14." in byhand(f"exam {lessons} --versions 1")
    assert {find_template(name).lesson for name in plan_in("exam")["questions"]} == asked


def test_a_final_exam_reaches_every_lesson_that_has_questions():
    for seed in "abcde":
        chosen = choosing.balanced(templates(), 90, seed)
        assert {source.lesson for source in chosen} == {*range(1, 13), 15, 16, 17}


def test_an_exam_asks_the_central_calculations_and_tests_understanding_too():
    for seed in "abcde":
        chosen = choosing.balanced(templates(range(1, 12)), 90, seed)
        sections = {source.section for source in chosen if source.kind == "number"}
        assert {"The correlation coefficient", "The slope and intercept by formula"} <= sections
        assert choosing.total_points(one for one in chosen if one.kind == "choice") >= 18


def test_no_exam_version_is_in_practice(write_template):
    write_template(most=60)
    source = find_template("doses")
    practised = {one.question.text for one in take(source, 8, "practice", "any")}
    assert practised.isdisjoint(one.question.text for one in choosing.draw(source, 35, "seed"))


def test_every_template_can_be_set_on_a_page(byhand):
    listed = byhand("bank --out bank.html")
    shown = page("bank.html")
    assert [one.text for one in shown.select(".source code")] == [s.name for s in templates()]
    assert all(source.name in listed and usual_points(source) > 0 for source in templates())
    for element in shown.select("math, pre, code, style"):
        element.extract()
    assert re.findall(r".{0,30}(?:\$|\\[a-z]+|\*\*[A-Za-z]|\{\{).{0,30}", shown.text) == []
    assert all(image["src"].startswith("data:") for image in shown.select("img"))


def test_formulas_are_those_of_the_lessons_so_far_and_tables_come_when_needed(byhand):
    byhand("exam --add slope-from-rows --out line")
    line = page("line/papers/version-A.html")
    names = [name.text for name in line.select(".sheet dt")]
    assert {"Slope", "Covariance"} <= set(names)
    assert len(names) < len(reference.formulas(5))
    assert not line.select(".critical")
    byhand("exam 5 --versions 1 --out tests")
    assert len(page("tests/papers/version-A.html").select(".critical table")) == 2


def test_the_tables_agree_with_printed_ones():
    t, r = reference.t_table(), reference.r_table()
    assert t["10"] == ["1.372", "1.812", "2.228", "2.764", "3.169", "4.587"]
    assert t["∞"][2] == "1.960"
    assert r["10"] == ["0.497", "0.576", "0.658", "0.708"]
    assert r["1"][-1] == "0.9999"


def test_versions_have_distinct_labels():
    assert len({papers.label(place) for place in range(200)}) == 200


def test_a_title_stays_text(byhand):
    title = '<b>Q&A</b> "one" </style> $x$'
    byhand(f"exam {TWO} --versions 1 --title '{title}'")
    paper = page("exam/papers/version-A.html")
    assert paper.h1.text.startswith(title)
    assert paper.body.text.count("</style>") == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("exam", "Name the lessons"),
        ("exam 4-40", "no questions on lesson 40"),
        ("exam 13-14", "no questions on lesson 13"),
        ("exam 12,14", "no questions on lesson 14"),
        ("quiz 77", "no questions on lesson 77"),
        ("bank 77", "no questions on lesson 77"),
        ("exam regression", "not a lesson's number"),
        ("exam 4 --versions 0", "from 1 to 200"),
        ("quiz 4 --versions 99999", "from 1 to 1000"),
        ("exam 4 --minutes 1", "No question on these lessons fits"),
        ("exam --add slope-from-row", "slope-from-rows"),
        ("exam 4 --swap 1", "--from"),
        ("exam --from nowhere", "Give --from an exam's folder"),
        ("exam 4 --from old", "keeps that exam's lessons"),
        ("exam --from old --swap 3", "no question 3"),
        ("exam --from old --swap 1=safe-to-predict", "twice"),
        ("exam --from old --drop 1 --drop 2", "no questions"),
        ("exam 4 --out old", "already exists"),
        ("exam --from old --out old", "already exists"),
        ("exam 4 --out old/keys/exam.json", "already exists"),
        ("quiz 4 --out old", "already exists"),
        ("bank 4 --out old/papers/version-A.html", "already exists"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(byhand, command, message):
    byhand(f"exam {TWO} --versions 1 --out old")
    before = files(".")
    with pytest.raises(ByhandError, match=message):
        byhand(command)
    assert files(".") == before


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"questions": [3]}, {"questions": []}, {"digests": {"a": 1}}, {"x": 1}]
)
def test_a_damaged_plan_is_named(byhand, change):
    byhand(f"exam {TWO} --versions 1")
    Path("exam/keys/exam.json").write_text(json.dumps(plan_in("exam") | change))
    with pytest.raises(ByhandError, match="damaged"):
        byhand("exam --from exam --out again")


def test_an_instructors_course_has_the_bank_and_its_own_templates(byhand, write_template):
    write_template()
    byhand("exam 4,20")
    assert "doses" in plan_in("exam")["questions"]
    assert "Nursing statistics" in page("exam/papers/version-A.html").text


def test_a_lesson_left_out_is_neither_examined_in_a_range_nor_recommended(byhand, write_template):
    assert Adviser({}).whole_lesson(3)
    (locations.NOTEBOOKS / "03_spearman_correlation.ipynb").unlink()
    byhand("exam 2-4 --versions 1 --minutes 20")
    assert {find_template(name).lesson for name in plan_in("exam")["questions"]} == {2, 4}
    assert Adviser({}).whole_lesson(3) is None


def test_a_template_with_no_lesson_can_be_examined_and_is_not_given_out(byhand, write_template):
    write_template()
    assert "doses" in byhand("exam 4 --add doses --versions 1 --minutes 10")
    packed = [file.name for file, _ in bank_files()]
    assert "04_regression.ipynb" in packed
    assert "20_doses.ipynb" not in packed


@pytest.mark.parametrize("command", ["exam", "quiz"])
def test_a_template_that_runs_out_is_named(byhand, write_template, command):
    write_template(most=12)
    with pytest.raises(ByhandError, match=r"'doses' can supply only about \d+ .* not 20"):
        byhand(f"{command} 20 --versions 20")
    assert not Path(command).exists()


def test_new_keys_are_not_passed_off_as_the_old_ones(byhand, write_template):
    write_template()
    byhand("exam 20")
    write_template(factor=3)
    with pytest.raises(ByhandError, match="The bank has changed"):
        byhand("exam --from exam --out again")
    byhand("exam --from exam --out again --accept-changes")
    assert "Find 3 doses" in questions("again/papers/version-A.html")[0]


def test_pdfs_are_printed_on_the_paper_asked_for(byhand, browser):
    byhand(f"exam {TWO} --versions 1 --pdf --paper letter")
    printed = {name: pdf for name, pdf in files("exam").items() if name.endswith(".pdf")}
    assert sorted(printed) == ["keys/key-A.pdf", "papers/version-A.pdf"]
    assert all(b"/MediaBox [0 0 612 792]" in pdf for pdf in printed.values())


def test_a_typical_paper_is_short_enough_to_photocopy(byhand, browser):
    byhand("exam 1-5 --versions 1 --out drawn")
    plan = Path("drawn/keys/exam.json")
    chosen = choosing.balanced(templates(range(1, 6)), 50, "a")
    fixed = {"seed": "a", "questions": [source.name for source in chosen], "digests": {}}
    plan.write_text(json.dumps(plan_in("drawn") | fixed))
    byhand("exam --from drawn --pdf")
    pages = re.findall(rb"/Type /Page\b", Path("exam/papers/version-A.pdf").read_bytes())
    assert 4 <= len(pages) <= 8

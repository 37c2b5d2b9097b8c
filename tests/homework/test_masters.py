"""What must hold of every master in notebooks/homework. Choose one with -k hw04."""

import ast
import json
import re
from collections import Counter
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context
from itertools import product
from statistics import mean
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest

import byhand as bh
from byhand import locations
from byhand.homework import recorder
from byhand.homework.assign.issuing import assign
from byhand.homework.assign.student_notebook import student_notebook
from byhand.homework.grade.mistakes import UNNAMED_CHOICE, adviser_for
from byhand.homework.grade.reworking import Solutions
from byhand.homework.grade.scoring import Scorer
from byhand.homework.grade.simulating import Simulator
from byhand.homework.grade.submission import Answer, Work, read_work
from byhand.homework.master import read_master
from byhand.homework.solving import solve
from byhand.questions.marker import mark
from byhand.questions.model import lesson_in
from byhand.questions.ranges import is_near
from byhand.ticks import join_ticks, split_ticks
from tests.homework.kernel import run, said, with_id

IDS = [recorder.digest(f"student {number}")[:7] for number in range(500)]
# A small pool keeps these quick. It is also harsher, since more classmates share a sample.
SAMPLES = 100


@pytest.fixture(
    scope="module", params=sorted(locations.HOMEWORK.glob("*.ipynb")), ids=lambda path: path.stem
)
def homework(request, tmp_path_factory):
    issued = assign(request.param, tmp_path_factory.mktemp(request.param.stem), SAMPLES)
    made = issued.assignment
    told = made.for_recorder()
    dealt = {one: recorder.Recorder(told, one).record(None, None, "")["data"] for one in IDS}
    return SimpleNamespace(
        master=read_master(request.param), made=made, file=issued.notebook, dealt=dealt
    )


def work_of(homework, student, values):
    data = homework.dealt[student]
    return Work(answers={name: Answer(value, student, data) for name, value in values.items()})


def right_answers(homework, student):
    answers = homework.made.samples[homework.dealt[student]].answers
    return {name: expected.right for name, expected in answers.items()}


def rounded(value, digits, halves=ROUND_HALF_EVEN, digits_from_ten=0):
    if isinstance(value, list):
        return [rounded(end, digits, halves, digits_from_ten) for end in value]
    if isinstance(value, str):
        return value
    context = Context(max(digits, digits_from_ten) if abs(value) >= 10 else digits, halves)
    return float(context.create_decimal(f"{value:.12g}"))


def test_it_has_the_parts_of_a_homework(homework):
    questions = homework.made.questions
    assert homework.made.name == homework.master.path.stem
    assert sum(not question.by_hand for question in questions) >= 8
    assert {"plot", "written"} <= {question.kind for question in questions if question.rubric}
    assert f"worth {homework.made.points:g} points" in homework.master.cells[0].source
    for title in {question.title for question in questions}:
        points = sum(question.points for question in questions if question.title == title)
        assert re.search(rf"\({points:g} points?\)$", title)


def test_feedback_points_to_sections_that_exist(homework):
    lessons = {int(path.name[:2]): path.read_text(encoding="utf-8") for path in locations.lessons()}
    for question in homework.made.questions:
        assert question.see, f"{question.name} needs see= or quantity="
        for lesson, section in re.findall(r"lesson (\d+), “(.+)”", question.see):
            assert f"## {section}" in lessons[int(lesson)], f"{question.name}: {question.see}"


def test_feedback_leads_to_practice_where_the_bank_covers_the_lesson(homework):
    adviser = adviser_for(homework.made)
    assert adviser.sources
    for question in homework.made.questions:
        if adviser.whole_lesson(lesson_in(question.see)):
            # The bank has no template on Kendall's tau, so there the whole lesson is set.
            assert adviser.practice(question.name).name or "Counting pairs" in question.see


def test_a_simulated_student_who_leaves_an_answer_out_is_not_flagged_for_editing(homework):
    simulator = Simulator(homework.file.parents[1])
    right = simulator.right_answers(IDS[0])
    for left_out in right:  # some cells ask for two
        given = {name: value for name, value in right.items() if name != left_out}
        notebook = json.dumps(simulator.notebook(IDS[0], given)).encode()
        work = read_work(notebook, homework.made, {})
        assert work.answers.keys() == given.keys()
        assert [flag for flag in work.flags if "code edited" in flag] == []


PRACTICE = {
    "hw02": [("z_highest", "divided-by-n", "z-score"), ("r_pulse", "no-centring", "r-from-rows")],
    "hw04": [
        ("intercept", "x-and-y-swapped", "intercept-from-sums"),
        ("first_bird", "predicted-minus-observed", "predict-from-output"),
    ],
    "hw05": [
        ("t_couples", "r-itself", "t-from-correlation"),
        ("p", "n-1-degrees-of-freedom", "p-from-t-table"),
        ("rho_interval", "t-for-z", "correlation-confidence-limit"),
    ],
    "hw06": [
        ("cooks", "not-squared", "cooks-distance"),
        ("log_slope", "r-itself", "slope-from-rows"),
        ("slope_without", "x-and-y-swapped", "slope-from-rows"),
        ("slope_without", "rows-not-selected", "leave-a-point-out"),
    ],
    "hw08": [("chi_square", "not-squared", "chi-square-from-a-table")],
    "hw09": [("r", "no-centring", "r-from-rows"), ("r", "item-not-reversed", "score-a-scale")],
}


def test_practice_is_on_what_the_question_asked_for(homework):
    adviser = adviser_for(homework.made)
    for question, mistake, template in PRACTICE.get(homework.made.name, ()):
        assert mistake in adviser.topics[question].mistakes
        assert adviser.practice(question, [mistake]).name == template


def test_every_wrong_answer_has_a_name_of_its_own(homework):
    for name, explanation in homework.made.mistakes:
        assert not UNNAMED_CHOICE.fullmatch(name), explanation
        assert not explanation.startswith(name), explanation


def test_the_manual_says_in_which_homework_each_misconception_can_be_made(homework):
    manual = (locations.ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
    table = manual.partition("## Names of mistakes")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `(.+)` \| ([\d, ]*)\|$", table, re.MULTILINE))
    assert len(listed) > 10
    made = {name for name, _ in homework.made.mistakes} & listed.keys()
    assert made == {name for name, weeks in listed.items() if homework.made.name[2:] in weeks}


def test_every_wrong_option_is_explained(homework):
    for question in homework.made.questions:
        for sample in homework.made.samples.values() if question.has_options else []:
            expected = sample.answers[question.name]
            covered = [letter for _, letter in expected.wrong]
            covered += [expected.right] * (question.kind == "choice")
            assert sorted(covered) == sorted(question.letters), question.name


def test_for_most_choices_no_one_letter_serves_the_class(homework):
    samples = homework.made.samples.values()
    commonest = [
        max(Counter(sample.answers[question.name].right for sample in samples).values())
        for question in homework.made.questions
        if question.has_options
    ]
    assert mean(count <= 0.8 * SAMPLES for count in commonest) > 0.5


@pytest.mark.parametrize("homework", [locations.HOMEWORK / "hw08.ipynb"], indirect=True)
def test_a_bootstrap_passes_and_a_t_interval_does_not(homework):
    (question,) = (one for one in homework.made.questions if one.name == "gap_interval")
    for data, sample in list(homework.made.samples.items())[:15]:
        people = pd.DataFrame(recorder.deal("hw08", sample.seed, homework.made.tables)[0])
        lost = (people["weight_1982_kg"] < people["weight_1971_kg"]).astype(int)
        fit = bh.regress(x=lost, y=people["died_by_1992"])
        se = bh.bootstrap(x=lost, y=people["died_by_1992"], seed=sample.seed).se
        key = homework.made.key(question, data)
        assert mark(key, rounded([fit.slope - 1.96 * se, fit.slope + 1.96 * se], 4)).code == "right"
        assert mark(key, rounded(list(fit.ci()), 3)).mistakes[0].name == "the t interval"


def test_the_sample_of_each_of_500_ids_supports_its_questions(homework):
    assert len(set(homework.dealt.values())) > 0.9 * SAMPLES
    for data in set(homework.dealt.values()):
        sample = homework.made.samples[data]
        again = solve(homework.master, homework.made, sample.seed)
        assert again.unmet == []
        for name, expected in sample.answers.items():
            assert is_near(again.asked[name].key.right, expected.right, 1e-9, expected.within)


def test_right_answers_earn_everything_and_known_mistakes_lose_points(homework):
    select_alls = {one.name for one in homework.made.questions if one.kind == "select_all"}
    scorer = Scorer(homework.made)
    for data, student in {data: student for student, data in homework.dealt.items()}.items():
        outcomes, flags = scorer.score(work_of(homework, student, right_answers(homework, student)))
        assert ({one.verdict for one in outcomes.values()}, flags) == ({"right"}, [])
        for name, expected in homework.made.samples[data].answers.items():
            is_ticked = name in select_alls
            for place, value in expected.wrong:
                given = join_ticks(split_ticks(expected.right) ^ {value}) if is_ticked else value
                if not given and is_ticked:
                    continue
                outcome = scorer.score(work_of(homework, student, {name: given}))[0][name]
                assert outcome.points < outcome.question.points if is_ticked else not outcome.points
                assert tuple(homework.made.mistakes[place]) in outcome.mistakes


def test_a_right_answer_rounded_as_a_lesson_allows_earns_its_points_on_every_sample(homework):
    scorer = Scorer(homework.made)
    for student in {data: student for student, data in homework.dealt.items()}.values():
        for digits, halves in product((2, 3, 4), (ROUND_HALF_UP, ROUND_HALF_EVEN)):
            rights = right_answers(homework, student).items()
            typed = {name: rounded(value, digits, halves, 3) for name, value in rights}
            outcomes, _ = scorer.score(work_of(homework, student, typed))
            assert [name for name, one in outcomes.items() if one.verdict != "right"] == []


@pytest.mark.parametrize(("digits", "students"), [(17, 500), (3, 200), (2, 120)])
def test_a_classmates_answers_earn_under_a_tenth_of_the_numeric_points(homework, digits, students):
    scorer = Scorer(homework.made)
    numeric = [one for one in homework.made.questions if one.kind in ("number", "interval")]
    shares = []
    for student, classmate in zip(IDS[:students:2], IDS[1:students:2], strict=True):
        copied = {
            name: rounded(value, digits)
            for name, value in right_answers(homework, classmate).items()
        }
        outcomes, _ = scorer.score(work_of(homework, student, copied))
        earned = sum(outcomes[one.name].points for one in numeric)
        shares.append(earned / sum(one.points for one in numeric))
    assert mean(shares) < 0.1


def test_every_answer_can_be_worked_again(homework):
    solutions = Solutions(homework.made)
    assert [name for name in solutions.questions if not solutions.works(name)] == []


def test_a_known_mistake_costs_one_question_and_an_invented_number_earns_nothing(homework):
    scorer, student = Scorer(homework.made), IDS[0]
    sample = homework.made.samples[homework.dealt[student]]
    reworking = Solutions(homework.made).on(sample.seed)

    def scored(first, value):
        answers = {}
        for name in sample.answers:
            answers[name] = value if name == first else reworking.answer(name, answers)
        answers = {name: value for name, value in answers.items() if value not in (None, 0, 1)}
        outcomes, flags = scorer.score(work_of(homework, student, answers))
        return {name: outcomes[name].verdict for name in answers}, flags

    for name, expected in sample.answers.items():
        if isinstance(expected.right, float):
            verdicts, _ = scored(name, expected.wrong[0][1])
            assert {one for one in verdicts if verdicts[one] == "wrong"} <= {name}
            verdicts, flags = scored(name, float(f"{expected.right * 0.613:.2g}"))
            assert "followed" not in verdicts.values(), name
            assert flags or list(verdicts.values()).count("wrong") == 1


@pytest.mark.parametrize("homework", [locations.HOMEWORK / "hw07.ipynb"], indirect=True)
def test_invented_sums_of_squares_earn_nothing(homework):
    typed = {"sst": 1000.0, "sse": 280.0, "ssr": 720.0, "r2": 0.72, "f": 72.0, "s": 10**0.5}
    outcomes, flags = Scorer(homework.made).score(work_of(homework, IDS[0], typed))
    assert sum(one.points for one in outcomes.values()) == 0
    assert flags[0].startswith("sst, sse could not be traced")
    assert flags[0].endswith("what follows: ssr, r2, f, s")


def test_the_students_files_hold_no_solution_or_key(homework):
    notebook = nbformat.read(homework.file, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    text = "\n".join(cell.source for cell in notebook.cells)
    given = "\n".join(cell.source for cell in homework.master.cells if cell.role == "given")
    secrets = [why for _, why in homework.made.mistakes]
    secrets += [line for question in homework.made.questions for line in question.rubric]
    for cell in homework.master.cells:
        if cell.role in ("answer", "private") and cell.is_code:
            assignments = (n for n in ast.parse(cell.code).body if isinstance(n, ast.Assign))
            lines = (ast.get_source_segment(cell.code, node) for node in assignments)
            secrets += [f"\n{line}\n" for line in lines if line not in given]
        elif cell.role == "private":
            secrets.append(cell.source)
    assert [secret for secret in secrets if secret in text] == []
    sample = next(iter(homework.made.samples.values()))
    rights = [repr(one.right) for one in sample.answers.values()]
    assert [right for right in rights if len(right) > 14 and right[:12] in text] == []
    assert sorted(path.suffix for path in homework.file.parent.iterdir()) == [".html", ".ipynb"]


def test_it_runs_without_byhand_both_blank_and_solved(homework):
    made = homework.made
    issued = nbformat.read(homework.file, as_version=4)
    filled = student_notebook(homework.master, made, solved=True)
    blank, solved = run(with_id(issued, "ab123"), with_id(filled, "ab123"))
    count = len(made.questions)
    assert said(blank)[-1].startswith(f"0 of {count} answers are recorded.\nStill unanswered")
    assert said(solved)[-1].startswith(f"{count} of {count} answers are recorded.\nSave")

    work = read_work(json.dumps(solved).encode(), made, {})
    outcomes, flags = Scorer(made).score(work)
    assert {name: one.verdict for name, one in outcomes.items() if one.verdict != "right"} == {}
    assert (len(work.answers), work.student_id, work.flags + flags) == (count, "ab123", [])

import re

import pytest

import byhand as bh
from byhand import course
from scripts import audit

PAGES = [*course.ROOT.glob("*.md"), *course.ROOT.glob("docs/*.md"), course.DATA / "README.md"]
README = course.ROOT / "README.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_work(page):
    assert list(audit.dead_links(page.read_text(encoding="utf-8"), page)) == []


def test_the_readme_leads_to_every_lesson_and_page():
    linked = set(re.findall(r"\]\(([^)#]+)", README.read_text(encoding="utf-8")))
    paths = [*course.lessons(), *course.ROOT.glob("docs/*.md")]
    assert {path.relative_to(course.ROOT).as_posix() for path in paths} - linked == set()


def test_the_library_page_names_everything_and_its_example_runs(capsys):
    page = (course.ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in bh.__all__ if f"bh.{name}" not in page] == []
    example = re.search(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    exec(example[1], {})
    assert capsys.readouterr().out == example[2]

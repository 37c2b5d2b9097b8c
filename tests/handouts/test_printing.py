"""PDFs, as `--pdf` makes them."""

import re

import pytest

from byhand import course
from byhand.handouts import chromium, folder, printing
from tests.handouts.notebooks import handouts, save, text

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not chromium.find_chromium(), reason="needs Chromium or Chrome"),
]


def page_sizes(pdf):
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    return [(round(float(width), -1), round(float(height), -1)) for width, height in boxes]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    out = tmp_path_factory.mktemp("course")
    handouts(course.NOTEBOOKS, "--out", out)
    return (out / "formula-sheet.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("paper", "size"), [("a4", (590, 840)), ("letter", (610, 790))])
def test_the_formula_sheet_is_two_pages(sheet, paper, size):
    pdf = printing.print_pages(chromium.find_chromium(), {"sheet": sheet}, paper)["sheet"]
    assert page_sizes(pdf) in ([size], [size, size])


def test_a_pdf_is_made_beside_its_page_and_names_no_local_path(tmp_path):
    links = "[slides](slides.pdf), [a site](https://example.org/)"
    path = save(tmp_path / "Séance #1.ipynb", text(f"# One\n\n{links}"))
    out = tmp_path / "mes élèves"
    handouts(path, "--out", out, "--pdf", "--paper", "Letter", "--solutions")
    pdf = (out / "Séance #1.pdf").read_bytes()
    assert page_sizes(pdf) == [(610, 790)]
    assert b"https://example.org/" in pdf and b"file:" not in pdf
    assert folder.edition_of(out / "Séance #1.pdf") == "instructor"
    folder.check(out, "instructor", ["Séance #1.pdf"])

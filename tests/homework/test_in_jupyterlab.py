import nbformat

from tests.homework.classroom import cell_for


def test_run_all_in_jupyterlab_goes_on_past_an_error_and_the_saved_file_grades(
    room, filled_in, lab, browser
):
    notebook = nbformat.read(room.folder / "student" / "hw04.ipynb", as_version=4)
    for question in ("slope", "intercept"):
        cell_for(notebook, question).source = cell_for(filled_in, question).source
    cell_for(notebook, "model").source = 'hw.choice("model", c)'
    nbformat.write(notebook, lab.folder / "hw04.ipynb")
    page = browser.new_page(viewport={"width": 1200, "height": 6000})
    lab.open(page, "hw04.ipynb")
    lab.command(page, "notebook:run-all-cells")
    page.get_by_text("2 of 11 answers are recorded.").wait_for()
    lab.command(page, "docmanager:save")
    row = room.one((lab.folder / "hw04.ipynb").read_bytes())
    assert (row["q_model"], row["q_slope"], row["q_intercept"]) == ("0", "2", "2")

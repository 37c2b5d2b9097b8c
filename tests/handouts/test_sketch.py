from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from byhand.handouts import notebook_html


def test_a_plot_question_gets_room_to_draw():
    answer = new_code_cell('fig = ...\n\nhw.plot("picture", fig)', metadata={"tags": ["answer"]})
    page = notebook_html(new_notebook(cells=[new_markdown_cell("# Draw it"), answer]))
    assert 'class="answer sketch"' in page
    assert "hw.plot" not in page

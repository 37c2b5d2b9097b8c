"""Maths is typeset as JupyterLab typesets it."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byhand.handouts import markdown_html, notebook_html
from tests.handouts.notebooks import notebook, save, text
from tests.render.html import parse

# Where a formula starts and ends.
PLACES = [
    "The line is\n$$\n\\hat{y} = a\n+ bx\n$$\nfor each row.",
    "The line is\n$$\ny\n=\na\n- b\n1. c\n$$\nfor each row.",
    r"It rose from 15$^\circ$ on Monday to 18$^\circ$ on Friday, the $n$th day of $k$2.",
    "| what | formula |\n| --- | --- |\n| size | $|r|$ and $P(a|b)$ |",
    r"The line is \begin{equation}y = a + b x\end{equation} for each row.",
    r"The line is \\(y = a_1 * b_2 * x\\) and \\[r^2 = 1\\] but not \(x\) or \[y\].",
    r"Both $a_1 * b$ and $c_2 * d$, **bold $x$** and *$y$*, $ s_x $ and $$z$$ inline.",
    "One $a +\nb$ on two lines, and one $that is never closed.\n\nAnother $c$.",
    "$$a\n\nb$$",
    "`golf$speed` and $x$ and ``a`$b`` and <code>$y$</code>\n\n```r\na$b$c\n```\n\n    $z$",
    r"<div>$a<b$ and $c>d$ and \(e\)</div>",
    "<details><summary>Hint $h$</summary>\n\nUse $$\\bar{x}$$\n</details>",
    "- First $a$\n  $$b\n  + c$$\n- Second\n\n> Quoted $$d$$",
    r"## A heading with $R^2$ and [a link to $x$](https://example.org/$a$)",
    r"$a$$b$ and $5\$$ and $\text{if $x$ is}$ and @@0@@ and \\$6",
    "\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix} and $\\{a\\}$ and <!-- $b$ -->",
]
# What a formula may hold. Macros and labels last from cell to cell.
FORMULAS = r"""
\mbox{slope} = r \frac{s_y}{s_x} \hbox{ and } \textrm{so} \textnormal{on}
\begin{equation} \begin{split} y &= a + bx \\ &= 7 \end{split} \end{equation}
\begin{eqnarray} a &=& b \nonumber \\ && + c \\ \end{eqnarray}
\begin{eqnarray*} a & = & b \\[2mm] c & < & d \end{eqnarray*}
\begin{gather} a \\ b \end{gather}
\begin{multline} a \\ b \end{multline}
\begin{alignat}{2} a &= b & c &= d \end{alignat}
\begin{align} a &= b \tag{2.1} \label{first} \\ c &= d \end{align}
y = a + bx \label{second} \tag{1}
\begin{equation} \begin{aligned} a &= b \end{aligned} \tag{$\ast$} \end{equation}
a \qquad b \tag*{A}
\eqref{first} + \ref{second} + \eqref{nowhere}
\Large r = {\small 0.5} + \tiny{x}
\color{red}{a} + {\color{darkorange} b} + \textcolor{#00f}{c} + \color[rgb]{0,0.5,0} d
\colorbox{yellow}{a} \bbox[5px, border: 2px solid red]{b} \boxed{c} \fbox{d} \cancel{e}
{\bf x}^{\rm T} {\it y} {\cal N} \boldsymbol\beta \mathbb{R}
\newcommand{\R}{\mathbb{R}} \def\half#1{\frac{#1}{2}} \R \half n
\newcommand{\pair}[2][x]{(#1, #2)} \pair{y} + \pair[a]{b}
\renewcommand{\vec}[1]{\mathbf{#1}} \let\old\beta \def\beta{\hat\old} \vec v + \old
\DeclareMathOperator{\Var}{Var} \DeclareMathOperator*{\argmin}{arg\,min} \Var(x) \argmin_b
\operatorname{\mathbb{E}}[x] + \operatorname{R^2} + \operatorname*{\mathbb{E}}_x y
\mathop{\rm max}\limits_{a} + \mathop{\arg\min}\limits_{b} + \sum\limits_{i} + \mathop{E}_x
\newenvironment{column}{\left[\begin{array}{c}}{\end{array}\right]} \begin{column}a\\b\end{column}
\sum_{\substack{i < n \\ j < m}} \left< x \right> \dotsc \hspace{10px} y
\text{if $x > 0$, {\bf then} 5\% of a\_b \textit{is}}
\begin{array}{} a & b \\ \hline c & d \end{array} \begin{smallmatrix} e \end{smallmatrix}
\pmatrix{a & b \cr c & d} {n \choose k} {a \over b}
f = \begin{cases} 1 & \mbox{if } x \\ 0 & \mbox{otherwise} \end{cases}
\begin{split} \left[ a \\ b \right] &= \underbrace{\verb|c_d|}\limits_e \end{split}
\rule{2cm}{0.4pt} \hat{\textbf{}x} + \dot(x) + \textbf{H}^\textsf{T}
\large a = b \\ c = d % a comment
""".strip().split("\n")
CELLS = [*PLACES, *(f"$${formula}\n$$" for formula in FORMULAS)]
# Each formula's place in the prose, whether it is displayed, and the symbols that it shows.
READ_CELLS = """([selector, formulas]) => [...document.querySelectorAll(selector)].map((cell) => {
    const copy = cell.cloneNode(true);
    copy.querySelectorAll(".jp-InternalAnchorLink").forEach((link) => link.remove());
    const symbols = [...copy.querySelectorAll(formulas)].map((formula) => {
        const drawn = formula.querySelector("mjx-math") ?? formula;
        formula.replaceWith(formula.matches("[display=true], .display > *") ? " ¶ " : " § ");
        return drawn.querySelector("mjx-merror") ? "error" : drawn.textContent;
    });
    return [copy.textContent, symbols.join("")];
})"""
ADD_CELL = """(source) => {
    jupyterapp.shell.currentWidget.model.sharedModel.addCell({ cell_type: "markdown", source });
}"""


def mathml(tex):
    return parse(markdown_html(f"$${tex}$$")).math


def comparable(prose, symbols):
    letters = re.findall(r"[0-9a-zA-Zα-ω?]", unicodedata.normalize("NFKD", symbols))
    return "".join(prose.split()), "".join(sorted(letters))


def test_jupyterlab_finds_the_same_formulas_with_the_same_symbols(browser, lab):
    save(lab.folder / "maths.ipynb", *map(text, PLACES))
    with browser.new_page(viewport={"width": 1000, "height": 9000}) as page:
        lab.open(page, "maths.ipynb")
        page.set_default_timeout(30_000)
        cell = ".jp-MarkdownCell .jp-RenderedMarkdown"
        # One at a time: JupyterLab typesets a notebook's cells in no fixed order, so a reference
        # could come before its label.
        for at in range(len(PLACES), len(CELLS)):
            page.evaluate(ADD_CELL, CELLS[at])
            page.locator(cell).nth(at).locator("mjx-container").wait_for()
        theirs = page.evaluate(READ_CELLS, [cell, "mjx-container"])
        framed = (text(f'<div class="compared">\n\n{source}\n\n</div>') for source in CELLS)
        page.goto("about:blank")
        page.set_content(notebook_html(notebook(*framed)))
        ours = page.evaluate(READ_CELLS, [".compared", "math"])
    pairs = zip(CELLS, ours, theirs, strict=True)
    assert [pair for pair in pairs if comparable(*pair[1]) != comparable(*pair[2])] == []


@pytest.mark.parametrize(
    ("tex", "style"),
    [
        (r"\Large x", "font-size:1.44rem;"),
        (r"\color{green} x", "color:green;"),
        (r"\color[RGB]{254,0,0} x", "color:#FE0000;"),
        (r"\style{position: fixed; color: blue; background-color: url(a)}{x}", "color:blue;"),
    ],
)
def test_size_and_colour_reach_the_page_and_other_css_does_not(tex, style):
    assert [(part["style"], part.text) for part in mathml(tex).select("[style]")] == [(style, "x")]


@pytest.mark.parametrize(
    "tex", [r"a \\ b \\ ", r"\begin{eqnarray} a &=& 1 \\ b &=& 2 \end{eqnarray}"]
)
def test_a_line_break_starts_a_row(tex):
    assert [row.text[0] for row in mathml(tex).select("mtr")] == ["a", "b"]


@pytest.mark.parametrize(
    "source", ["$$\na\n\n> b\n$$", "\\begin{align}a\n\n> b\\end{align}", "> $$\n> a > b\n> $$"]
)
def test_a_display_survives_blank_lines_and_quotation_marks(source):
    assert parse(markdown_html(source)).math.text == "a>b"


def test_text_keeps_its_spaces():
    assert mathml(r"\text{5\% of a_ b}").text.split() == ["5%", "of", "a_", "b"]


def test_code_keeps_its_dollar_signs():
    source = "a$b <- c$d + \\$ @@0@@"
    for markdown in (f"$x$ `{source}`", f"$x$\n\n    {source}", f"$x$\n```r\n{source}\n```"):
        assert parse(markdown_html(markdown)).code.text.strip() == source


PIECES = re.findall(r"\\(?:begin|end)\{.*?\}|\\[a-zA-Z]+|\S", " ".join(FORMULAS))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(sorted({*PIECES, '"', "<b>"})), max_size=8))
def test_any_tex_is_typeset_or_left_as_typed(pieces):
    shown = parse(markdown_html(f"Before $${' '.join(pieces)}$$ after"))
    assert shown.text.startswith("Before") and shown.text.strip().endswith("after")
    assert not shown.select("b, script, [href]")

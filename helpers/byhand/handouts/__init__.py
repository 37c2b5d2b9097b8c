"""Turn notebooks and Markdown into HTML that stands alone. docs/handouts.md is the manual."""

from byhand.handouts.pages import notebook_html
from byhand.handouts.prose import markdown_html
from byhand.handouts.style import stylesheet

__all__ = ["markdown_html", "notebook_html", "stylesheet"]

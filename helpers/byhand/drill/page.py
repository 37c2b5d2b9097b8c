"""Make the practice page, which a notebook shows too."""

import re
from collections.abc import Mapping
from pathlib import Path

from byhand import locations
from byhand.bank.notebooks import Source, taught_templates
from byhand.drill.pools import pool
from byhand.errors import ByhandError
from byhand.notebook import ipynb
from byhand.questions.stored import lesson_number, lesson_title
from byhand.render import links
from byhand.render.answers import json_script
from byhand.render.fragments import Warn
from byhand.render.pages import render_page

TITLE = re.compile(r"^# +(?:\d+\. +)?(.+)", re.MULTILINE)


def handout(layout: str, warn: Warn, **values: object) -> str:
    """Make the page with its versions inside it, or return "" if the course has no bank."""
    pools = {}
    for source in taught_templates():
        try:
            pools[source] = pool(source)
        except ByhandError as error:
            warn(f"A question is left out of practice. {error}")
    return practice_page(pools, layout, **values) if pools else ""


def practice_page(pools: Mapping[Source, str], layout: str, **values: object) -> str:
    """Make the page's HTML. If the pools are empty, whoever shows it must supply versions."""
    paths = {lesson_number(path): path for path in locations.lessons()}
    listed = [
        {
            "name": source.name,
            "title": source.title or source.name,
            "kind": source.kind,
            "lesson": source.lesson,
            "see": source.see,
            "url": links.page_url(paths[source.lesson].stem, links.anchor(source.section)),
            "versions": packed,
        }
        for source, packed in pools.items()
    ]
    covered = dict.fromkeys(source.lesson for source in pools)
    return render_page(
        "drill/templates/practice.html",
        "Practice",
        layout=layout,
        lessons={number: _title(paths[number]) for number in covered},
        skills=json_script(listed),
        with_versions=any(pools.values()),
        **values,
    )


def _title(lesson: Path) -> str:
    """Name a lesson by the heading that it opens with, or failing that by its file's name."""
    heading = TITLE.search(ipynb.opening(lesson))
    return f"{lesson_number(lesson)}. {heading[1].strip()}" if heading else lesson_title(lesson)


def lessons_in(page: str) -> list[str]:
    """List the numbers of the lessons that a finished practice page covers."""
    return re.findall(r'<details data-lesson="(\d+)"', page)

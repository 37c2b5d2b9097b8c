"""What `byhand exam`, `quiz` and `bank` do, from the bank to files."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from byhand.bank.notebooks import Source
from byhand.bank.versions import take, usual_points
from byhand.errors import ByhandError
from byhand.exams import choosing, lms, papers
from byhand.exams.plan import PLAN_FILE, Plan, changed_questions, digest
from byhand.files import write_file
from byhand.render import pdf

MOST_PAPERS, MOST_IN_A_POOL = 200, 1000
KINDS = {"number": "calculate", "choice": "choose"}


def make_exam(plan: Plan, out: Path, *, as_pdf: bool = False, accept_changes: bool = False) -> None:
    """Write an exam's papers, keys and plan. Nothing is written until every page has been made."""
    _require_room(out, plan.versions, MOST_PAPERS)
    browser = pdf.require_browser() if as_pdf else None
    pools = [choosing.draw(source, plan.versions, plan.seed) for source in plan.sources()]
    digests = {pool[0].source.name: [digest([one]) for one in pool] for pool in pools}
    if (changed := changed_questions(plan, digests)) and not accept_changes:
        raise ByhandError(
            "The bank has changed since that exam was made, or it was made on another computer. "
            f"These questions would not come out as they did: {', '.join(map(str, changed))}. The "
            "new keys would not fit papers that you have printed. To go ahead, add "
            "--accept-changes."
        )
    plan.digests = digests
    pages = papers.exam_pages(plan, pools)
    files: dict[str, str | bytes] = {PLAN_FILE: plan.to_json()}
    files |= {f"{name}.html": html for name, html in pages.items()}
    if browser:
        printed = pdf.print_pages(browser, {n: (html, plan.paper) for n, html in pages.items()})
        files |= {f"{name}.pdf": content for name, content in printed.items()}
    for name, content in files.items():
        write_file(out / name, content, overwrite=False)


def make_quiz(
    lessons: Sequence[int],
    names: Sequence[str],
    out: Path,
    *,
    versions: int,
    title: str,
    minutes: int | None = None,
) -> list[Source]:
    """Write a pool for each of some lessons' templates, or for as many as fit in the time."""
    _require_room(out, versions, MOST_IN_A_POOL)
    seed = secrets.token_hex(16)
    bank, named = choosing.candidates(lessons, names)
    if minutes:
        sources = choosing.balanced(bank, minutes, seed, named)
    else:
        sources = list(dict.fromkeys([*bank, *named]))
    lms.write_quiz(out, title, seed, [choosing.draw(source, versions, seed) for source in sources])
    return sources


def write_preview(sources: Sequence[Source], out: Path) -> None:
    """Write a page with an example of each template. No exam or quiz can hold these versions."""
    examples = [take(source, 1, "practice", "preview")[0] for source in sources]
    for example in examples:
        example.add_slips()
    write_file(out, papers.preview_page(examples), overwrite=False)


def listing(sources: Sequence[Source], *, numbered: bool = False) -> str:
    """List some templates for the terminal, one to a line."""
    width = max(len(source.name) for source in sources)
    lines = [f"{'No. ' * numbered}Lesson Points Kind      {'Name':{width}} Title"]
    for number, source in enumerate(sources, start=1):
        remark = " (from an optional section)" if source.is_optional else ""
        lines.append(
            f"{f'{number:3} ' * numbered}{source.lesson:6} {usual_points(source):6g} "
            f"{KINDS[source.kind]:9} {source.name:{width}} {source.title}{remark}"
        )
    return "\n".join(lines)


def _require_room(out: Path, versions: int, most: int) -> None:
    if not 1 <= versions <= most:
        raise ByhandError(f"--versions must be from 1 to {most}, not {versions}.")
    if out.is_file() or any(out.glob("[!.]*")):
        raise ByhandError(f"{out} already exists, and is left as it is. Give --out a new folder.")

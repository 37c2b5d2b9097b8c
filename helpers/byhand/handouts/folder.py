"""Write handouts to a folder without harming other files there, or mixing the two editions.

Every file says inside itself which edition it belongs to, so the rules hold however the files
have been copied or renamed.
"""

import re
from collections.abc import Iterable
from html import unescape
from pathlib import Path
from typing import Literal

from byhand.errors import ByhandError

Edition = Literal["student", "instructor"]

IN_PAGE = re.compile(rb'<meta name="generator" content="byhand handouts, (\w+) edition">')
IN_PDF = re.compile(rb"%byhand handouts, (\w+) edition\nstartxref\s+\d+\s+%%EOF\s*")
TITLE = re.compile(r"<title>(.*?)(?: \(Instructor[^()]*\))?</title>", re.DOTALL)
HEAD = 4096  # bytes


def check(folder: Path, edition: Edition, files: Iterable[str]) -> None:
    """Refuse, before anything is written, if these files cannot safely go in the folder."""
    if folder.exists() and not folder.is_dir():
        raise ByhandError(f"{folder} is a file. Give --out a folder.")
    for path in (folder / name for name in files):
        if path.is_symlink() or (path.exists() and not _is_untouched(path)):
            raise ByhandError(
                f"{path} is in the way, and is not a handout as byhand made it. "
                "Move it, or choose another folder with --out. Nothing was written."
            )
    # Whoever posts a folder posts the folders inside it too.
    if edition == "instructor":
        related = [parent / "index.html" for parent in folder.resolve().parents]
    else:
        related = list(folder.glob("*/index.html"))
    for path in (*sorted(folder.glob("*")), *related):
        if (found := edition_of(path)) not in (None, edition):
            raise ByhandError(
                f"{path} is of the {found} edition. So that no solution reaches students, "
                f"the {edition} edition needs a separate folder: choose one with --out."
            )


def posted(folder: Path) -> dict[str, str]:
    """The name and title of each handout that is already in the folder."""
    heads = {path.stem: _head(path) for path in folder.glob("*.html") if edition_of(path)}
    titles = {name: TITLE.search(head.decode(errors="replace")) for name, head in heads.items()}
    return {name: unescape(title[1]) if title else name for name, title in titles.items()}


def write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def stamp_pdf(pdf: bytes, edition: Edition) -> bytes:
    """Name the edition in a comment, placed after everything that the PDF finds by its offset."""
    body, marker, end = pdf.rpartition(b"startxref")
    return body + f"%byhand handouts, {edition} edition\n".encode() + marker + end


def edition_of(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix not in (".html", ".pdf") or not path.is_file():
        return None
    found = IN_PAGE.search(_head(path)) if suffix == ".html" else IN_PDF.search(path.read_bytes())
    return found[1].decode() if found else None


def _is_untouched(path: Path) -> bool:
    """Notes made on a PDF are saved after its stamp, and must not be lost."""
    if path.suffix == ".pdf" and path.is_file():
        content = path.read_bytes()
        return any(found.end() == len(content) for found in IN_PDF.finditer(content))
    return edition_of(path) is not None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD)

"""`byhand pack`: the course as a zip for students. Only what is listed here goes in."""

from collections.abc import Iterator
from pathlib import Path

from byhand import course
from byhand.homework.files import TEMPLATES, new_zip

TOP_FOLDER = "byhand-course"
TOP_FILES = ("start.py", "pyproject.toml", "requirements.txt", "environment.yml", "LICENSE")
README = TEMPLATES / "students-readme.md"


def package_files() -> Iterator[tuple[Path, str]]:
    """The package's own files and their names, less the course that an installed copy holds."""
    for file in sorted(course.PACKAGE.rglob("*")):
        parts = file.relative_to(course.PACKAGE).parts
        hidden = any(part.startswith(".") or part in ("__pycache__", "_course") for part in parts)
        if file.is_file() and not hidden:
            yield file, "/".join(("byhand", *parts))


def pack(out: Path) -> None:
    files = [course.ROOT / name for name in TOP_FILES]
    files += [*course.lessons(), *sorted(course.DATA.glob("*.csv")), course.DATA / "README.md"]
    named = [(file, file.relative_to(course.ROOT).as_posix()) for file in files]
    named += [(README, "README.md"), *((file, f"helpers/{name}") for file, name in package_files())]
    with new_zip(out) as archive:
        for file, name in named:
            archive.write(file, f"{TOP_FOLDER}/{name}")

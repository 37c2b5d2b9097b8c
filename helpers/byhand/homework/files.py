"""Store things with a format number, and write files so that none is ever left half written."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from byhand.errors import ByhandError

FORMAT = 1  # of everything in an assignment folder
TEMPLATES = Path(__file__).parent / "templates"


def template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def store(path: Path, thing: Any) -> None:
    """Write a dataclass as JSON. `asdict` would copy every value first, which is slow."""
    own = {one.name: getattr(thing, one.name) for one in fields(thing)}
    write_whole(path, json.dumps({"format": FORMAT, **own}, default=vars))


def read_stored(path: Path) -> dict:
    try:
        stored: dict = json.loads(path.read_text(encoding="utf-8"))
        version = stored.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ByhandError(f"{path} is damaged. Put back a copy of it.") from None
    if version > FORMAT:
        raise ByhandError(f"{path} was written by a later release of byhand. Please upgrade.")
    return stored


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that replaces `path` in one step, so an interruption leaves the old or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(
            content.encode("utf-8", "replace") if isinstance(content, str) else content
        )


@contextmanager
def new_zip(path: Path, level: int | None = None) -> Iterator[ZipFile]:
    with (
        replacing(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=level, strict_timestamps=False) as archive,
    ):
        yield archive

"""List and read what was handed in: a zip, a folder or one file. Nothing is ever unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Literal

from byhand.errors import ByhandError
from byhand.homework.lms.file_names import parse_file_name

MB = 1_000_000
LARGEST_FILE = 25 * MB
LARGEST_BATCH = 10_000 * MB
MOST_FILES = 20_000
MOST_IN_A_STUDENTS_ZIP = 20
MARKS_SUFFIX = ".marks.json"
MARKS_SIGNATURE = "byhand_marks"
PACKET_TITLE = re.compile(rb"<title>Packet \d+: ")


class UnusableError(Exception):
    """One file cannot be marked. `status` goes in the gradebook, and the message says why."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Upload:
    name: str  # with forward slashes
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise UnusableError("too large", f"The file is over {LARGEST_FILE // MB} MB.")
        return self._start(LARGEST_FILE)

    def kind(self, is_alone: bool = False) -> Literal["work", "marks", "packet", "other"]:
        """Tell markers' files from students'. Browsers rename files, so content counts too."""
        name = self.name.lower()
        # What a student hands in through an LMS is theirs, whatever it holds.
        if not is_alone and (name.endswith((".ipynb", ".zip")) or parse_file_name(self.name)):
            return "work"
        start = b""
        with suppress(UnusableError):
            start = self._start(4096)
        if name.endswith(MARKS_SUFFIX) or MARKS_SIGNATURE.encode() in start[:64]:
            return "marks"
        return "packet" if PACKET_TITLE.search(start) and not start.startswith(b"{") else "other"

    def _start(self, size: int) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(size)
        except Exception as error:  # each kind of damage to a zip raises its own
            raise UnusableError("unreadable", f"The file cannot be read ({error}).") from None


@contextmanager
def open_uploads(path: Path, from_markers: bool = False) -> Iterator[list[Upload]]:
    """List the files. Markers' are left out of a zip or a folder, unless they are asked for."""

    def listed(found: Iterable[Upload]) -> list[Upload]:
        uploads = _within_limits(path, found)
        return [one for one in uploads if from_markers or one.kind() in ("work", "other")]

    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file() and not file.is_symlink())
        yield listed(_on_disk(file, file.relative_to(path).as_posix()) for file in files)
    elif not path.exists():
        raise ByhandError(f"There is no file or folder {path}.")
    elif path.suffix.lower() == ".zip":
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise ByhandError(f"{path} is not a whole zip file. Download it again.") from None
        with archive:
            yield listed(_members(archive))
    else:
        yield [_on_disk(path, path.name)]


def notebooks_in(upload: Upload) -> Iterator[bytes]:
    """Yield the file itself or, if the student zipped their work, each notebook in it."""
    content = upload.read()
    if not upload.name.lower().endswith(".zip"):
        yield content
        return
    try:
        members = _members(zipfile.ZipFile(io.BytesIO(content)))
    except Exception:
        raise UnusableError("unreadable", "The zip file is damaged.") from None
    inside = [one for one in members if one.name.lower().endswith(".ipynb") and _is_work(one)]
    if not inside:
        raise UnusableError("no notebook", "The zip file holds no notebook.")
    if len(inside) > MOST_IN_A_STUDENTS_ZIP:
        raise UnusableError("too large", f"The zip file holds {len(inside)} notebooks.")
    yield from (one.read() for one in inside)


def _on_disk(file: Path, name: str) -> Upload:
    return Upload(name, file.stat().st_size, lambda: file.open("rb"))


def _members(archive: zipfile.ZipFile) -> list[Upload]:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile cannot bound what the other methods unpack to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("unusual compression")
        return archive.open(member)

    return [
        Upload(member.filename.replace("\\", "/"), member.file_size, partial(opened, member))
        for member in archive.infolist()
        if not member.filename.endswith("/")
    ]


def _is_work(upload: Upload) -> bool:
    """Tell people's files from what macOS, Jupyter and git leave behind."""
    *folders, name = upload.name.split("/")
    clutter = {"__MACOSX", ".ipynb_checkpoints", ".git", ".venv"}
    return not (clutter.intersection(folders) or name.startswith(("._", ".DS_Store")))


def _within_limits(path: Path, uploads: Iterable[Upload]) -> list[Upload]:
    found = sorted(filter(_is_work, uploads), key=lambda upload: upload.name)
    if len(found) > MOST_FILES:
        raise ByhandError(f"{path} holds {len(found):,} files. The limit is {MOST_FILES:,}.")
    if sum(upload.size for upload in found if upload.size <= LARGEST_FILE) > LARGEST_BATCH:
        raise ByhandError(f"{path} holds more than {LARGEST_BATCH // MB:,} MB. Grade it in parts.")
    return found

"""`byhand mark`: serve the marking page to this computer, and save each mark as it is given."""

import contextlib
import json
import mimetypes
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.homework import recorder
from byhand.homework.grade.collecting import FIGURES, HANDED_IN
from byhand.homework.grade.grading import Graded, grade
from byhand.homework.grade.results import RESULTS, Written, write_results
from byhand.homework.marking import page
from byhand.homework.marking.marks import Edit, mark_from_json, marks_lock
from byhand.homework.marking.marks_file import FILE
from byhand.homework.marking.rubric import STATE, save_line_points
from byhand.questions.model import Question

ADDRESS = Path("key", "marking-address.txt")
LARGEST_REQUEST = 10_000_000


class Session:
    """An assignment folder that is being marked. It keeps up with other programs' changes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._regrade()
        if not self.questions:
            raise ByhandError(
                f"{self.graded.assignment.name} has no written answer or plot to mark."
            )

    @property
    def questions(self) -> list[Question]:
        return page.hand_marked(self.graded.assignment)

    def state(self, unless: str = "") -> dict:
        """The answers and their marks. Empty if `unless` is the version that they still have."""
        with self._lock:
            graded = self._current()
            with marks_lock(self.folder):
                files = [self.folder / FILE, *(self.folder / STATE).glob("*.json")]
                version = recorder.digest(self._work_version + _version_of(files))
                if version == unless:
                    return {}
                questions = page.describe(self.questions, self._cards, graded.marks())
            return {"version": version, "questions": questions}

    def save(self, edits: list[dict]) -> dict:
        """Put edits on disk, and return the new state with the reasons for any refused."""
        refused = []
        with self._lock:
            graded = self._current()
            with marks_lock(self.folder):
                marks = graded.marks()
                for sent in edits:
                    change, seen = sent["change"], list(map(mark_from_json, sent["seen"]))
                    place = sent["question"], sent["answer"]
                    fields = "lines" in change, "comment" in change
                    edit = Edit(*place, mark_from_json(change), *fields, seen)
                    try:
                        marks.edit(edit)
                    except ByhandError as error:
                        refused.append(str(error))
                marks.save()
            return self.state() | {"refused": refused}

    def set_line_points(self, question: str, line: str, seen: float, points: float) -> dict:
        """Change what a rubric line is worth, for everyone who met it."""
        with self._lock:
            graded = self._current()
            with marks_lock(self.folder):
                rubric = graded.marks().rubrics[question]
                if (now := rubric.lines[line].points) != seen:
                    raise ByhandError(f"someone has just changed this line to {now:g}.")
                save_line_points(self.folder, question, rubric, line, points)
            return self.save([])  # so that marks.csv shows the new sums

    def update_results(self) -> Written:
        with self._lock:
            return write_results(self._current())

    def html(self, question: str) -> str:
        data = {"mode": "server", "start": question, **self.state()}
        return page.render(f"Marking: {self.graded.assignment.title}", self.questions, data)

    def _current(self) -> Graded:
        if self._work_version != self._version_of_work():
            self._regrade()
        return self.graded

    def _regrade(self) -> None:
        version = self._version_of_work()  # first, so that work which arrives meanwhile is noticed
        self.graded = grade(self.folder, solutions=None)
        self._cards = page.group_answers(self.graded, self.questions)
        self._work_version = version

    def _version_of_work(self) -> str:
        places = (self.folder / "key", self.folder / HANDED_IN)
        files = (file for place in places for file in place.glob("[!.]*.*"))
        return _version_of([file for file in files if file != self.folder / ADDRESS])


def _version_of(files: list[Path]) -> str:
    found = []
    for file in sorted(files):
        with contextlib.suppress(FileNotFoundError):
            about = file.stat()
            found.append((file.name, about.st_ino, about.st_size, about.st_mtime_ns))
    return recorder.digest(repr(found))


class MarkingServer(ThreadingHTTPServer):
    """It takes the same address each time, so that a page left open can go on saving."""

    def __init__(self, folder: Path) -> None:
        self.session = Session(folder)
        file = folder / ADDRESS
        last = urlsplit(file.read_text(encoding="utf-8") if file.exists() else "")
        self.secret = last.path.strip("/") or secrets.token_urlsafe(16)
        try:
            super().__init__(("127.0.0.1", last.port or 0), _Handler)
        except OSError:
            super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}/{self.secret}/"
        if not last.port:
            write_file(file, self.root)

    @property
    def first_page(self) -> str:
        return f"{self.root}{RESULTS}/marking/{quote(self.session.questions[0].name)}.html"

    def get(self, path: str) -> bytes | None:
        name = path.removeprefix(f"{RESULTS}/marking/").removesuffix(".html")
        if any(name == question.name for question in self.session.questions):
            return self.session.html(name).encode()
        folder = self.session.folder.resolve()
        file = (folder / path).resolve()
        public = any(file.is_relative_to(folder / part) for part in (RESULTS, FIGURES))
        return file.read_bytes() if public and file.is_file() else None

    def post(self, path: str, sent: dict) -> bytes | None:
        if path == "state":
            reply = self.session.state(**sent)
        elif path == "edits":
            reply = self.session.save(**sent)
        elif path == "rubric":
            reply = self.session.set_line_points(**sent)
        elif path == "results":
            self.session.update_results()
            reply = {}
        else:
            return None
        return json.dumps(reply).encode()


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._serve(posting=False)

    def do_POST(self) -> None:
        self._serve(posting=True)

    def log_message(self, *_: object) -> None:
        pass

    def _serve(self, posting: bool) -> None:
        secret, _, path = unquote(urlsplit(self.path).path).lstrip("/").partition("/")
        content = None
        try:
            if secrets.compare_digest(secret.encode(), self.server.secret.encode()):
                content = self.server.post(path, self._body()) if posting else self.server.get(path)
        except (ByhandError, OSError, ValueError, KeyError, TypeError) as error:
            self._reply(HTTPStatus.CONFLICT, str(error).encode())
        else:
            status = HTTPStatus.NOT_FOUND if content is None else HTTPStatus.OK
            self._reply(status, content or b"", mimetypes.guess_type(path)[0])

    def _body(self) -> dict:
        size = min(max(int(self.headers["Content-Length"]), 0), LARGEST_REQUEST)
        return dict(json.loads(self.rfile.read(size)))

    def _reply(self, status: HTTPStatus, content: bytes, kind: str | None = None) -> None:
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind or "text/plain; charset=utf-8")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

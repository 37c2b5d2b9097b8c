"""Take in the marks files that markers send back from their packets."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from byhand.errors import ByhandError
from byhand.homework.grade.uploads import (
    MARKS_SIGNATURE,
    MARKS_SUFFIX,
    UnusableError,
    Upload,
    open_uploads,
)
from byhand.homework.marking.marks import Edit, Marks, mark_from_json
from byhand.homework.marking.marks_file import Mark
from byhand.homework.marking.rubric import STATE, Rubric
from byhand.homework.storage import FORMAT, load_or_default, store

REGISTER = STATE / "packets.json"
NOT_THE_MARKS = (
    "{} is a marker's packet, the page that you sent out, and holds no marks. Ask the marker to "
    "open their copy in the browser that they marked in, press Save marks file, and send you the "
    f"file that it saves, whose name ends in {MARKS_SUFFIX}."
)


@dataclass
class Register:
    """The packets that a folder has issued, each with its questions and answers' digests."""

    packets: dict[str, list[list[str]]] = field(default_factory=dict)
    worth: dict[str, dict[str, float]] = field(default_factory=dict)  # by question and line

    @classmethod
    def load(cls, folder: Path) -> "Register":
        return load_or_default(folder / REGISTER, cls)

    def save(self, folder: Path) -> None:
        store(folder / REGISTER, self)


@dataclass
class Entry:
    """A marker's mark for one answer. It keeps its id when they change it."""

    id: str
    revision: int
    question: str
    answer: str
    mark: Mark


@dataclass
class Returned:
    name: str
    entries: list[Entry]
    dealt: int  # answers in its packet
    worth: dict[str, dict[str, float]]  # its rubrics' lines, when they were issued

    def as_it_counts(self, mark: Mark, question: str, rubric: Rubric) -> Mark:
        """Keep a mark as a number if one of its lines has been reworded since it was sent out."""
        if mark.lines is None or mark.points(rubric) is not None:
            return mark
        worth = self.worth.get(question, {})
        if not worth.keys() >= set(mark.lines):  # an earlier register does not record them
            return mark
        total = sum(worth[line] for line in mark.lines)
        return replace(mark, typed=round(min(total, rubric.out_of), 6))


@dataclass
class Delivery:
    """What `grade` was given, sorted."""

    work: Path | None = None  # students'
    returned: list[Returned] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on packets, sent back in place of their marks


def sort_delivery(
    first: Path | None, others: Sequence[Path], folder: Path, homework: str
) -> Delivery:
    """Read the markers' files in these files, zips and folders. The first may hold work too."""
    found = Delivery()
    for path in filter(None, (first, *others)):
        if path is first and not path.exists():  # it may name a file that was graded before
            found.work = path
            continue
        with open_uploads(path, from_markers=True) as uploads:
            kinds = [upload.kind(is_alone=_place(upload, path) == path) for upload in uploads]
            for upload, kind in zip(uploads, kinds, strict=True):
                if kind == "marks":
                    found.returned.append(_read(upload, _place(upload, path), folder, homework))
                elif kind == "packet":
                    found.notes.append(NOT_THE_MARKS.format(_place(upload, path)))
        if "work" in kinds or not {"marks", "packet"}.intersection(kinds):
            if path is not first:
                raise ByhandError(
                    f"{path} is not a marker's file. Name one zip, folder or notebook."
                )
            found.work = path
    if found.notes and not (found.work or found.returned):
        raise ByhandError(found.notes[0])
    return found


def _place(upload: Upload, given: Path) -> Path:
    return given if given.is_file() and upload.name == given.name else given / upload.name


def _read(upload: Upload, path: Path, folder: Path, homework: str) -> Returned:
    """Read a marker's file, and check that it comes from one of this folder's packets."""
    try:
        sent = json.loads(upload.read())
        if sent[MARKS_SIGNATURE] > FORMAT:
            raise ByhandError(f"{path} was written by a later release of byhand. Please upgrade.")
        if sent["homework"] != homework:
            raise ByhandError(f"{path} holds marks for {sent['homework']}, and not {homework}.")
        register = Register.load(folder)
        dealt = register.packets.get(sent["packet"])
        if dealt is None:
            raise ByhandError(f"{path} is from a packet that {folder} did not issue.")
        entries = [_read_entry(one, sent["marker"]) for one in sent["marks"]]
        if not {(one.question, one.answer) for one in entries} <= set(map(tuple, dealt)):
            raise ValueError
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, UnusableError):
        raise ByhandError(f"{path} is damaged. Ask its marker to save it again.") from None
    return Returned(path.name, entries, len(dealt), register.worth)


def take_in(returned: Returned, marks: Marks) -> str:
    """Add whatever is new in a marker's file to `marks`, and say what that was."""
    counts: Counter[str] = Counter()
    for entry in returned.entries:
        taken = marks.journal.taken_in.get(entry.id, {"revision": -1, "mark": {}})
        before, mark = (
            returned.as_it_counts(one, entry.question, marks.rubrics[entry.question])
            for one in (mark_from_json(taken["mark"]), entry.mark)
        )
        if entry.revision <= taken["revision"]:
            counts["taken in before"] += 1
            continue
        if mark.lines and mark.points(marks.rubrics[entry.question]) is None:
            counts["left out, because they tick a line that the rubric no longer has"] += 1
            continue
        if mark != before:
            changes = mark.score != before.score, mark.comment != before.comment
            try:
                marks.edit(Edit(entry.question, entry.answer, mark, *changes, seen=[before]))
            except ByhandError as error:
                counts[f"left out, because {str(error).removesuffix('.')}"] += 1
                continue
            is_current = marks.is_current(entry.question, entry.answer)
            counts["new" if is_current else "for answers since replaced, which are kept"] += 1
        marks.journal.taken_in[entry.id] = {"revision": entry.revision, "mark": vars(mark)}
    marked = sum(entry.mark.score != (None, None) for entry in returned.entries)
    details = "; ".join(f"{count} {what}" for what, count in counts.items()) or "nothing new"
    return f"{returned.name} marks {marked} of its packet's {returned.dealt} answers: {details}."


def _read_entry(sent: dict, marker: str) -> Entry:
    mark = mark_from_json(sent["mark"] | {"marker": sent["mark"].get("marker") or marker})
    return Entry(str(sent["id"]), int(sent["revision"]), sent["question"], sent["answer"], mark)

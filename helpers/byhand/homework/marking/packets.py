"""`byhand mark --split`: share the unmarked answers among pages that work offline."""

import json
from dataclasses import dataclass
from pathlib import Path

from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.homework import recorder
from byhand.homework.grade.feedback import figure_url
from byhand.homework.grade.grading import Graded
from byhand.homework.marking import page
from byhand.homework.marking.marks import Marks, marks_lock
from byhand.homework.marking.returned import Register
from byhand.homework.storage import FORMAT

PACKETS = Path("packets")


@dataclass
class Packet:
    path: Path
    answers: int
    dealt_before: int  # how many of them an earlier packet also holds


def write_packets(graded: Graded, markers: int) -> list[Packet]:
    """Give each marker an even share of every question, so that their means can be compared."""
    with marks_lock(graded.folder):
        marks, register = graded.marks(), Register.load(graded.folder)
        cards = page.group_answers(graded, page.hand_marked(graded.assignment))
        waiting = [card for card in cards if card.is_unmarked(marks)]
        if not waiting:
            raise ByhandError(
                f"No answer in {graded.folder} awaits a first mark, so there is no packet. Any "
                "that are still pending need your choice of marks, in byhand mark."
            )
        shares = [waiting[start::markers] for start in range(min(markers, len(waiting)))]
        packets = [_write_packet(graded, marks, register, share) for share in shares]
        for name in {card.question.name for card in waiting}:
            lines = {key: line.points for key, line in marks.rubrics[name].lines.items()}
            register.worth.setdefault(name, {}).update(lines)
        register.save(graded.folder)
    return packets


def _write_packet(
    graded: Graded, marks: Marks, register: Register, cards: list[page.Card]
) -> Packet:
    assignment, places = graded.assignment, [[card.question.name, card.answer] for card in cards]
    # A packet is never replaced by one with other answers: its page may hold marks not yet sent.
    packet = recorder.digest(json.dumps([assignment.name, places]))
    others = [answers for key, answers in register.packets.items() if key != packet]
    earlier = {tuple(place) for answers in others for place in answers}
    register.packets[packet] = places
    number = list(register.packets).index(packet) + 1

    def show(card: page.Card) -> dict:
        return card.content(lambda figure: figure_url(graded.folder, figure))

    questions = list({card.question.name: card.question for card in cards}.values())
    name = f"{assignment.name}-packet-{number}"
    data = {
        "mode": "packet",
        "format": FORMAT,
        "homework": assignment.name,
        "packet": packet,
        "name": name,
        "questions": page.describe(questions, cards, marks, show),
    }
    path = graded.folder / PACKETS / f"{name}.html"
    write_file(path, page.render(f"Packet {number}: {assignment.title}", questions, data))
    return Packet(path, len(cards), sum(tuple(place) in earlier for place in places))

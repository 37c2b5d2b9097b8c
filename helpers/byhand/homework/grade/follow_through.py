"""Charge each mistake once, and give nothing for numbers that did not come from the data.

An answer is *traced* if it is right, or if a known slip explains how the student's data led to it.
What follows from traced answers earns its points. What follows from any other is left to the
instructor, since an invented number and an honest slip that has no name look alike.
"""

from collections.abc import Mapping
from typing import Any

from byhand.homework.grade.outcome import Outcome
from byhand.homework.grade.reworking import Reworking, fits
from byhand.questions.answers import as_values
from byhand.questions.marker import UNEXPLAINED, Verdict, mark
from byhand.questions.model import BROAD, Key, Mistake
from byhand.questions.ranges import SAME, contains, is_near, roundings
from byhand.ticks import join_ticks, split_ticks

FOLLOWED = (
    "This follows correctly from your own earlier answers, so it earns its points: a mistake "
    "costs you only once."
)
REPEATED = (
    "This comes from the same mistake as your answer to `{}`, and is otherwise correct. It earns "
    "its points: a mistake costs you only once."
)
FORGIVEN = "Your judgement of ({}) follows from your own earlier answers, so it counts as right."
HELD = (
    "This follows from your own earlier answers, but one of those could not be traced to your "
    "data. Your instructor has been told, and may give you these points."
)
UNFOLLOWED = "follow-through was not checked: the master's code no longer gives the stored answers"
# The verdicts that show how an answer came from the data.
TRACEABLE = ("mistake", "slip", "sign", "percentage", "proportion", "close", "rounding")
# A row of zeros, or of ones, is consistent with itself but shows no working.
NO_WORKING = (0, 1, [0, 0])


class FollowThrough:
    """One student's answers on one sample, in the order of the questions."""

    def __init__(
        self, outcomes: list[Outcome], keys: Mapping[str, Key], reworking: Reworking
    ) -> None:
        self.outcomes = {one.question.name: one for one in outcomes}
        self.keys, self.reworking = keys, reworking
        self.typed = {name: one.given for name, one in self.outcomes.items()}
        self.wrong = [name for name, one in self.outcomes.items() if one.verdict == "wrong"]
        # The unrounded value of each traced answer, which the student may have gone on with.
        self.traced: dict[str, Any] = {}
        self.charged: list[str] = []  # the traced answers that lost their points
        self.held: list[str] = []
        self.flags: list[str] = []

    def is_consistent(self, name: str) -> bool:
        """Test whether a wrong answer follows from the earlier ones, wherever those came from."""
        return self._follows(name, self.typed)

    def apply(self) -> list[str]:
        """Change the outcomes that deserve it, and return what the instructor should be told."""
        for name, outcome in self.outcomes.items():
            if name not in self.wrong:
                self.traced[name] = self.keys[name].right
                continue
            typed = {one: self.typed[one] for one in self.traced}
            is_choice = outcome.question.has_options
            if self._follows(name, typed) or self._follows(name, self.traced):
                self._credit(name, FOLLOWED, self._unrounded(name))
                outcome.mistakes = ()
            elif earlier := self._same_mistake_as(name, typed):
                self._credit(name, REPEATED.format(earlier), outcome.given)
            # Every wrong option has an explanation, so in a choice that is no sign of a new slip.
            elif self.is_consistent(name) and (is_choice or not outcome.mistakes):
                self.held.append(name)
                outcome.message, outcome.mistakes = HELD, ()
            elif is_choice:
                self.traced[name] = outcome.given
                if outcome.question.kind == "select_all":
                    self._forgive_ticks(name, typed)
            else:
                self._diagnose(name)
        for name in self.wrong:
            if self.outcomes[name].verdict == "wrong" and name not in self.held:
                self._explain(name)
        untraced = tuple(name for name in self.wrong if name not in (*self.traced, *self.held))
        for name in self.held:
            self.outcomes[name].untraced = untraced
        return list(dict.fromkeys([*self.flags, *self._doubts(untraced)]))

    def _follows(self, name: str, own: Mapping[str, Any]) -> bool:
        key, given = self.keys[name], self.typed[name]
        if given in NO_WORKING or not self._differing(name, own) or not self._works(name):
            return False
        target = self._target(name, own)
        return fits(given, target, key.within) and not is_near(target, key.right, 1e-9)

    def _forgive_ticks(self, name: str, own: Mapping[str, Any]) -> None:
        """Count as right each option that was judged correctly from traced earlier answers."""
        key, outcome = self.keys[name], self.outcomes[name]
        ticked = split_ticks(outcome.given)
        if len(ticked) == len(key.options) or not self._differing(name, own):
            return
        following = split_ticks(self._works(name) and self._target(name, own) or key.right)
        forgiven = (ticked ^ split_ticks(key.right)) - (ticked ^ following)
        if forgiven and (verdict := mark(key, ticked ^ forgiven)).status != "blank":
            if verdict.status == "right":
                self._credit(name, FOLLOWED, outcome.given)
                outcome.mistakes = ()
            else:
                outcome.lose(verdict)
                outcome.message += f"\n{FORGIVEN.format(join_ticks(forgiven))}"

    def _target(self, name: str, own: Mapping[str, Any]) -> Any:
        """Work out an answer from earlier ones. If that fails, flag it and return None."""
        try:
            if (target := self.reworking.answer(name, own)) is not None:
                return target
            problem = "it has no usable value"
        except Exception as error:  # a student's value can break a step, as a count of 0 does
            problem = f"{type(error).__name__}: {error}"
        self.flags.append(f"{name} could not be worked from the earlier answers ({problem})")
        return None

    def _same_mistake_as(self, name: str, own: Mapping[str, Any]) -> str:
        """Find an answer that has already paid for the mistake in this one, or else return ""."""
        given = self.typed[name]
        for earlier in self.charged if given not in NO_WORKING else ():
            names = [self._known_mistakes(one) for one in (name, earlier)]
            if names[0] & names[1] and given != self.typed[earlier]:
                return earlier
            if not (self._works(name) and self._works(earlier)):
                continue
            try:
                causes = self.reworking.shared_slips(name, earlier, own)
                # A simulation is slow, so it is tried only with the slips that fit the other.
                for one in sorted((earlier, name), key=lambda one: self.keys[one].within > 0):
                    causes = self._giving(one, own, causes)
            except Exception:  # which `_target` has flagged
                continue
            if causes:
                return earlier
        return ""

    def _giving(self, name: str, own: Mapping[str, Any], variants: list) -> list:
        tried = self.reworking.slipped(name, own, variants) if variants else ()
        key, given = self.keys[name], self.typed[name]
        return [variant for variant, value in tried if fits(given, value, key.within)]

    def _known_mistakes(self, name: str) -> set[str | Mistake]:
        if self.outcomes[name].question.has_options:
            return set()
        made = mark(self.keys[name], self.typed[name]).mistakes
        return {one if one.name in BROAD else one.id for one in made}

    def _diagnose(self, name: str) -> None:
        """Name a new mistake if that can be done, trying the slips only if nothing else does it."""
        key, given, outcome = self.keys[name], self.typed[name], self.outcomes[name]
        verdict, starts_from = mark(key, given), []
        if verdict.code in UNEXPLAINED and not key.within and self._works(name):
            for own in (self.typed, {}) if self._differing(name, self.typed) else (self.typed,):
                derived, found = self._derive(name, own)
                if found.status != "right" and _rank(found) < _rank(verdict):
                    key, verdict = derived, found
                    starts_from = self.reworking.answers_used(name, own)
                if verdict.code == "slip":
                    break
        outcome.message, outcome.mistakes = verdict.message, verdict.mistakes
        is_guess = verdict.code == "rounding" and not contains(
            roundings(key.right, 2), as_values(given)
        )
        is_traceable = verdict.code in TRACEABLE and not is_guess and given not in NO_WORKING
        if is_traceable and self.traced.keys() >= set(starts_from):
            values = (value for _, value in (*key.wrong, *key.slips) if fits(given, value))
            self.traced[name] = next(values, given) if verdict.mistakes else given
            self.charged.append(name)

    def _explain(self, name: str) -> None:
        """Use the author's words for a mistake made on the student's own earlier answers.

        This changes the feedback alone, and traces nothing.
        """
        key, given, outcome = self.keys[name], self.typed[name], self.outcomes[name]
        order = list(self.outcomes)
        typed = {one: self.typed[one] for one in order[: order.index(name)]}
        if key.kind == "select_all" or given in NO_WORKING or not self._differing(name, typed):
            return
        # What is true of an option may change with the earlier answers, but a value is evidence.
        if (key.kind != "choice" and mark(key, given).mistakes) or not self._works(name):
            return
        unrounded = {one: self.traced.get(one, value) for one, value in typed.items()}
        is_same = all(is_near(typed[one], unrounded[one], SAME) for one in typed)
        for own in (typed,) if is_same else (typed, unrounded):
            try:
                verdict = mark(self.reworking.listed_key(name, own, self.keys), given)
            except Exception:  # a student's value can break a wrong answer's formula too
                continue
            if verdict.code == "mistake":
                outcome.message, outcome.mistakes = verdict.message, verdict.mistakes
                return

    def _derive(self, name: str, own: Mapping[str, Any]) -> tuple[Key, Verdict]:
        given, key = self.typed[name], self.keys[name]
        # Two digits could match a slip only by chance, unless they are a count.
        is_telling = isinstance(key.right, int) or any(
            float(f"{end:.2g}") != end for end in as_values(given)
        )
        try:
            derived = self.reworking.key(name, own, with_slips=is_telling)
        except Exception:  # which `_target` has flagged
            return key, mark(key, given)
        if isinstance(key.right, int) and derived.right is not None and derived.right % 1 == 0:
            derived.right = int(derived.right)
        return (
            (derived, mark(derived, given))
            if derived.right is not None
            else (key, mark(key, given))
        )

    def _credit(self, name: str, message: str, value: Any) -> None:
        outcome = self.outcomes[name]
        outcome.verdict, outcome.points = "followed", outcome.question.points
        outcome.message, self.traced[name] = message, value

    def _unrounded(self, name: str) -> Any:
        value, given = self._target(name, self.traced), self.typed[name]
        return value if fits(given, value) else given

    def _differing(self, name: str, own: Mapping[str, Any]) -> bool:
        """Test whether any answer before this one is other than exactly right."""
        order = list(self.outcomes)
        earlier = (one for one in order[: order.index(name)] if one in own)
        return any(not is_near(own[one], self.keys[one].right, 1e-9) for one in earlier)

    def _works(self, name: str) -> bool:
        if not (works := self.reworking.solutions.works(name)):
            self.flags.append(UNFOLLOWED)
        return works

    def _doubts(self, untraced: tuple[str, ...]) -> list[str]:
        unexplained = [name for name in untraced if not self.outcomes[name].mistakes]
        if self.held or len(unexplained) < 2:
            return []
        return [
            f"no known slip gives the answer to {', '.join(unexplained)}, so one mistake may have "
            "cost more than once"
        ]


def _rank(verdict: Verdict) -> int:
    """Order verdicts from the one that says most."""
    order = ("close", "impossible", "possible", "width", "unrecognised")
    return order.index(verdict.code) if verdict.code in order else -1

"""A saved game: its events, the answers that stand, and what each step has displaced, for undo to put back.

No rule has a say in any of this, so a change to the rules cannot change what has been played.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.history import events as e
from chasedsl.history.commands import Answered, Given, Kept, Rewound, Undo
from chasedsl.history.state import Slot, writes
from chasedsl.prep.prep import ENDING, SETUP
from chasedsl.problems import fault

T = TypeVar("T")


class Splice(Struct, Generic[T], frozen=True):
    """Of a list, the first `keep` stay, and these `items` follow them."""

    keep: int
    items: tuple[T, ...] = ()

    def then(self, later: "Splice[T]") -> "Splice[T]":
        if later.keep <= self.keep:
            return later
        return Splice(self.keep, self.items[: later.keep - self.keep] + later.items)

    def apply(self, to: list[T]) -> "Splice[T]":
        """Gives the way back."""
        back = Splice(self.keep, tuple(to[self.keep :]))
        to[self.keep :] = self.items
        return back


def splice_between(old: Sequence[T], new: Sequence[T], same: int = 0) -> Splice[T]:
    """The first so many are known to be the `same`."""
    end = min(len(old), len(new))
    same = next((at for at in range(same, end) if old[at] is not new[at] and _bare(old[at]) != _bare(new[at])), end)
    return Splice(same, tuple(new[same:]))


def _bare(item: Any) -> Any:
    """An event that is played again may be put down to another line."""
    return replace(item, line="") if isinstance(item, e.Event) else item


class Change(Struct, frozen=True):
    events: Splice[e.Event]
    answers: Splice[Answered]
    kept: Splice[Answered]

    def then(self, later: "Change") -> "Change":
        return Change(self.events.then(later.events), self.answers.then(later.answers), self.kept.then(later.kept))


class Step(Struct, frozen=True):
    """Commands, with what came of them. Without any, it is a change that undo passes over."""

    given: Given
    change: Change


class Start(Struct, frozen=True):
    """The state as a round, the setup or the ending opens, after so many `events`. Play can be taken up there."""

    round: int
    events: int
    slots: dict[Slot, Any]


class Saved:
    """`kept` are the answers that wait for their prompts after a fix, the next of them last.

    `done` and `undone` have each step's commands, with the change that undo, or redo, would make.
    """

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.events: list[e.Event] = []
        self.answers: list[Answered] = []
        self.kept: list[Answered] = []
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._starts = [Start(SETUP, 0, {})]
        for step in steps:
            self.take(step)

    def copy(self) -> "Saved":
        other = copy(self)
        vars(other).update((name, list(items)) for name, items in vars(self).items())
        return other

    def adding(self, events: Iterable[e.Event]) -> Change:
        return Change(Splice(len(self.events), tuple(events)), Splice(len(self.answers)), Splice(len(self.kept)))

    def stepping(self, commands: Sequence[object]) -> Change:
        """What so many of undo, or of redo, would change."""
        name, steps = ("undo", self.done) if isinstance(commands[0], Undo) else ("redo", self.undone)
        if len(commands) > len(steps):
            raise fault(f"there is nothing to {name}")
        change = self.adding(())
        for step in reversed(steps[-len(commands) :]):
            change = change.then(step.change)
        return change

    def take(self, step: Step) -> None:
        commands, change = step.given.commands, step.change
        if commands and not step.given.is_undo_or_redo:
            self.done.append(Step(step.given, self.apply(change)))
            self.undone.clear()
            return
        for command in commands:
            taken, to = (self.done, self.undone) if isinstance(command, Undo) else (self.undone, self.done)
            last = taken.pop()
            to.append(Step(last.given, self.apply(last.change)))
            change = to[-1].change.then(change)
        back = self.apply(change)
        for steps in filter(None, (self.done, self.undone)):
            steps[-1] = Step(steps[-1].given, back.then(steps[-1].change))

    def apply(self, change: Change) -> Change:
        while len(self._starts) > 1 and self._starts[-1].events >= change.events.keep:
            self._starts.pop()
        return Change(
            change.events.apply(self.events), change.answers.apply(self.answers), change.kept.apply(self.kept)
        )

    def starts(self) -> list[Start]:
        """Of every round so far, folded from the last one that is known."""
        last, events = self._starts[-1], self.events
        slots, opening = dict(last.slots), None
        for at in range(last.events, len(events)):
            slots.update(writes(events[at], slots))
            opening = round_opened_by(events[at]) or opening
            if opening and not (at + 1 < len(events) and isinstance(events[at + 1], e.ActorMoved)):
                self._starts.append(Start(opening, at + 1, dict(slots)))
                opening = None
        return self._starts

    def lines_for(self, step: Step) -> list[e.Entry]:
        """A step that is about to be taken, as a log has it."""
        events, answers, kept = step.change.events, step.change.answers, step.change.kept
        outcome: list[e.Entry] = []
        if (events.keep, answers.keep) != (len(self.events), len(self.answers)):
            outcome.append(Rewound(events.keep, answers.keep))
        if kept.items or kept.keep != len(self.kept):
            outcome.append(Kept(len(self.kept) - kept.keep, kept.items[::-1]))
        outcome += (*answers.items, *events.items)
        return [replace(step.given, lines=len(outcome)), *outcome]


def lines_of(steps: Iterable[Step]) -> list[e.Entry]:
    saved, lines = Saved(), list[e.Entry]()
    for step in steps:
        lines += saved.lines_for(step)
        saved.apply(step.change)
    return lines


def round_opened_by(event: e.Event) -> int | None:
    return event.round if isinstance(event, e.RoundStarted) else ENDING if isinstance(event, e.ChaseEnded) else None


def is_before(round: int, other: int) -> bool:
    return round != ENDING and (other == ENDING or round < other)

"""The story of a chase, whole or as it grows."""

from collections.abc import Sequence
from typing import Literal

from chasedsl.engine.play import Run
from chasedsl.history import events as e
from chasedsl.history.log import Log
from chasedsl.views.narrator import Narrator
from chasedsl.views.page import COLUMNS, GAP, Passage, as_markdown, as_text, line, shared_start

View = Literal["gm", "players"]
Format = Literal["text", "markdown", "recap"]


def transcript(
    played: Run | Log, *, view: View = "gm", format: Format = "text", colour: bool = False, columns: int = COLUMNS
) -> str:
    """The transcript of a run, or of a log. The two are the same."""
    events = seen_by(view, played.events)
    if format == "recap":
        from chasedsl.views.recap import recap

        return as_markdown(recap(events))
    lines = list(Narrator().tell(events))
    seed = None if view == "players" or (isinstance(played, Log) and played.header.live) else _seed_of(played)
    if seed is not None and any(isinstance(each, e.DiceRolled) and each.by == "program" for each in events):
        lines += [GAP, line((f"Seed {seed}. To roll these dice again, add --seed {seed}.", "faint"))]
    return as_markdown(lines) if format == "markdown" else as_text(lines, colour=colour, columns=columns)


def _seed_of(played: Run | Log) -> int | None:
    return played.seed if isinstance(played, Run) else played.header.seed


def seen_by(view: View, events: Sequence[e.Event]) -> Sequence[e.Event]:
    if view == "gm":
        return events
    from chasedsl.views.players import PlayersEye

    return tuple(PlayersEye().sees(events))


class Story:
    """A transcript for a screen that can only be added to. Only the rounds that change are told again."""

    def __init__(self) -> None:
        self.told: list[Passage] = []
        self._rounds = [(0, 0, Narrator())]
        """How many events and passages come before each, and a narrator who has told those."""
        self._has_lost_thread = False

    def news(self, events: Sequence[e.Event], unchanged: int = 0) -> tuple[bool, list[Passage]]:
        """Whether something has been taken back, and what to show now. The first `unchanged` events are as before."""
        while self._rounds[-1][0] > unchanged:
            self._rounds.pop()
        first, start, narrator = self._rounds[-1]
        story, narrator = list[Passage](), narrator.copy()
        for at in (n for n in range(first + 1, len(events)) if isinstance(events[n], e.RoundStarted)):
            story += narrator.tell(events[first:at])
            self._rounds.append((first := at, start + len(story), narrator.copy()))
        story += narrator.tell(events[first:])
        if story and story[-1].kind == "action":  # someone else may yet go first
            story.pop()
        same = shared_start(self.told[start:], story)
        was_taken_back = start + same < len(self.told)
        self._has_lost_thread |= was_taken_back
        self.told[start:] = story
        if same < len(story) and self._has_lost_thread:
            self._has_lost_thread = False
            while same and story[same].depth > 1:  # these lines need their actor's name above them
                same -= 1
        return was_taken_back, story[same:]

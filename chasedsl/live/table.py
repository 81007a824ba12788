"""The conversation with the GM, at a terminal or through a pipe."""

import re
from collections.abc import Callable, Iterable
from typing import Protocol

from chasedsl.engine.events import TurnStarted
from chasedsl.live.journal import NotSaved
from chasedsl.live.panel import help_lines, label, panel
from chasedsl.live.session import Session
from chasedsl.odds import Progress, odds_from
from chasedsl.problems import ChaseError, Problem
from chasedsl.text import key, listed, nearest
from chasedsl.views.odds import odds_lines
from chasedsl.views.page import GAP, Line, line, shared_start
from chasedsl.views.transcript import Narrator

COMMANDS = ("undo", "redo", "odds", "help", "quit")
_COMMAND = re.compile(r"(undo|redo)(?: ([0-9]{1,6}))?|odds|help|\?|quit|exit")


class Screen(Protocol):
    def show(self, lines: Iterable[Line]) -> None: ...

    def report(self, problems: Iterable[Problem]) -> None: ...

    def ask(self, panel: list[Line], label: str) -> str | None:
        """The next answer, or None when there are no more."""

    def waiting(self, work: Callable[[Progress | None], Iterable[Line]]) -> Iterable[Line]: ...


class Table:
    def __init__(self, session: Session, screen: Screen) -> None:
        self.session, self.screen = session, screen
        self.narrator = Narrator()
        self.told: list[Line] = []
        self.mistakes = 0

    def play(self, *, stop_unsaved: bool) -> None:
        self._tell()
        while True:
            shown = panel(self.session.stage, self.narrator)
            typed = self.screen.ask(shown, label(self.session.stage.now))
            if typed is None:
                return
            command = _COMMAND.fullmatch(key(typed))
            if command and command[0] in ("quit", "exit"):
                return
            try:
                if command:
                    self._command(command[1] or command[0], int(command[2] or 1))
                else:
                    self._answer(typed.strip(), shown)
            except ChaseError as error:
                if isinstance(error, NotSaved) and stop_unsaved:
                    raise
                self.mistakes += 1
                meant = nearest(typed, COMMANDS, 0.74)
                problems = [Problem(f'did you mean "{meant}"?')] if meant and not command else error.problems
                self.screen.report(problems)
                if not command and not meant and typed.isalpha() and "did you mean" not in str(error):
                    self.screen.show([line((f"The commands are {listed(COMMANDS)}.", "faint"))])

    def _answer(self, typed: str, shown: list[Line]) -> None:
        if typed.startswith("#") or (
            not typed and self.session.stage.now.prompt is None and not self.session.stage.error
        ):
            return
        told = self.told
        self.session.answer(typed)
        self._tell()
        now = self.session.stage.now
        if self.told == told and panel(self.session.stage, self.narrator) == shown:
            named = now.chase.scenario.reader.names.by_key.get(key(typed.partition(":")[0]))
            kept = (
                f"That is kept until {named} is up."
                if named and named != now.actor
                else "Noted. It shows when its moment comes."
            )
            self.screen.show([line((kept, "note"))])

    def _command(self, name: str, times: int) -> None:
        session = self.session
        if name == "odds":
            self.screen.show([GAP, *self.screen.waiting(self._odds)])
        elif name in ("undo", "redo"):
            try:
                steps = len(session.done) - 1 if name == "undo" else len(session.undone)
                for _ in range(min(times, max(1, steps))):
                    typed = session.undo() if name == "undo" else session.redo()
                    self.screen.show(
                        [line((f"{'Undone' if name == 'undo' else 'Redone'}: {typed or 'Enter'}", "note"))]
                    )
            finally:
                self._tell()
        else:
            self.screen.show(help_lines(session.stage.now))

    def _odds(self, progress: Progress | None) -> Iterable[Line]:
        game = self.session.stage.game
        return list(odds_lines("The odds from here", odds_from(game, progress=progress), brief=True))

    def _goes_on(self, told: list[Line]) -> bool:
        """Whether more will be told of the turn that these lines end in, which then needs its name above it."""
        return self.narrator.acting is not None and told[-1].depth > 1

    def _tell(self) -> None:
        """Show what is new in the story. After a change of mind, that starts where the two stories part."""
        stage, self.narrator = self.session.stage, Narrator()
        events = stage.game.events
        # The panel says who is up, and someone else may yet go first.
        story = list(self.narrator.tell(events[:-1] if events and isinstance(events[-1], TurnStarted) else events))
        same = shared_start(self.told, story)
        new, old = story[same:], self.told[same:]
        self.screen.show(new[: -len(old)] if old and new[-len(old) :] == old and not self._goes_on(old) else new)
        self.told = story
        self.screen.report(stage.error.problems if stage.error else ())

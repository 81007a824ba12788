"""Live play's two screens: a terminal, and a pipe."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from chasedsl.cli import console
from chasedsl.cli.watching import Stopped, watched
from chasedsl.live.conversation import completions
from chasedsl.live.session import Session
from chasedsl.odds import Odds, last
from chasedsl.problems import Place, Problem
from chasedsl.script.typed import is_typed
from chasedsl.text import inert
from chasedsl.views.page import GAP, Passage, as_text, line

_LONGEST_ANSWER = 10_000
_KEYS = " Enter: roll for me · Tab: complete · help · undo · history · status · odds · quit"


class Piped:
    def show(self, lines: Iterable[Passage]) -> None:
        console.show(lines)

    def tell(self, news: Iterable[Passage]) -> None:
        self.show(news)

    def report(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            place = problem.place
            if problem.exception or (place and not (isinstance(place, Place) and is_typed(place.source))):
                console.report([problem])
            else:
                rows = [(problem.message, "bad"), *((row, "") for row in (*problem.excerpt(), problem.hint) if row)]
                lines = [line(row, depth=number > 0, kind="row") for number, row in enumerate(rows)]  # type: ignore[arg-type]
                console.write(as_text(lines, colour=console.wants_colour(sys.stderr)), sys.stderr)

    def ask(self, panel: list[Passage], label: str) -> str | None:
        self.show([GAP, *panel])
        data = sys.stdin.buffer.readline(_LONGEST_ANSWER)
        typed = data.decode("utf-8-sig", "surrogateescape").strip()
        self.show([line((f"{label}> {typed}", "faint"))])
        return typed if data else None

    def watch(self, title: str, estimates: Iterator[Odds]) -> Odds | None:
        return last(estimates)


class Terminal(Piped):
    """The panel is part of the prompt and goes when it is answered, so what scrolls by is the story alone."""

    def __init__(self, session: Session) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import Completer, Completion
        from prompt_toolkit.history import InMemoryHistory

        class Words(Completer):
            def get_completions(self, document: Any, complete_event: Any) -> Iterator[Completion]:
                for each in completions(session, document.text_before_cursor):
                    if not each.rest_of_word(document.text_after_cursor):  # it could not be replaced
                        yield Completion(each.text, -each.replaces, inert(each.text), inert(each.help))

        self.keys: PromptSession[str] = PromptSession(
            history=InMemoryHistory([step.given.typed for step in session.saved.done if step.given.typed]),
            completer=Words(),
            complete_while_typing=False,
            erase_when_done=True,
            reserve_space_for_menu=8,
            bottom_toolbar=_KEYS,
        )
        self.pasted: list[str] = []

    def ask(self, panel: list[Passage], label: str) -> str | None:
        from prompt_toolkit import ANSI

        def message() -> ANSI:
            return ANSI(
                as_text([GAP, *panel], colour=console.wants_colour(), columns=console.columns()) + f"{inert(label)}> "
            )

        try:
            self.pasted = self.pasted or self.keys.prompt(message).split("\n")
        except EOFError:
            return None
        return self.pasted.pop(0)[:_LONGEST_ANSWER]

    def report(self, problems: Iterable[Problem]) -> None:
        problems = list(problems)
        self.pasted = [] if problems else self.pasted  # the rest of a paste was meant for another prompt
        super().report(problems)

    def watch(self, title: str, estimates: Iterator[Odds]) -> Odds | None:
        try:
            return watched(title, estimates)
        except KeyboardInterrupt as stop:
            return stop.so_far if isinstance(stop, Stopped) else None

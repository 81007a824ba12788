"""Letting an estimate sharpen on the terminal, until it is done or somebody has seen enough."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from time import monotonic

from chasedsl.cli import console
from chasedsl.odds import Odds, last
from chasedsl.views.odds import odds_lines
from chasedsl.views.page import as_text

_BETWEEN_DRAWINGS = 0.15


class Stopped(KeyboardInterrupt):
    def __init__(self, so_far: Odds) -> None:
        self.so_far = so_far


def watched(title: str, estimates: Iterator[Odds]) -> Odds:
    """The last of them. Ctrl-C raises `Stopped`, once there is one."""
    if not sys.stderr.isatty():
        return last(estimates)
    odds, screen, drawn = None, None, 0.0
    with ExitStack() as stack:
        try:
            for odds in estimates:
                if any(each.samples for each in odds.plans.values()) and monotonic() - drawn > _BETWEEN_DRAWINGS:
                    from rich.console import Console
                    from rich.live import Live
                    from rich.text import Text

                    screen = screen or stack.enter_context(
                        Live(console=Console(stderr=True), transient=True, auto_refresh=False)
                    )
                    lines = odds_lines(title, odds, "Ctrl-C stops here.", brief=True)
                    screen.update(Text(as_text(lines, colour=False, columns=console.columns())), refresh=True)
                    drawn = monotonic()
        except KeyboardInterrupt:
            if odds:
                raise Stopped(odds) from None
            raise
    assert odds
    return odds

import sys
import time
from pathlib import Path
from typing import Any

import click

from chasedsl.cli import common, console
from chasedsl.history.log import read_log
from chasedsl.history.state import ENDED, fold
from chasedsl.problems import fault
from chasedsl.saving import disk_stamp, is_being_written
from chasedsl.views.page import line
from chasedsl.views.transcript import Story, View, seen_by, transcript


@click.command("replay")
@click.argument("path", type=common.PATH, metavar="LOG")
@click.option("--round", "last", type=click.IntRange(0), metavar="N", help="Stop at the end of this round.")
@click.option("--json", "as_json", is_flag=True, help="Print the state in place of the transcript.")
@click.option(
    "--follow", is_flag=True, help="Keep up with a game that is being played: a second screen, for the players."
)
@common.view_option
@common.format_option
@console.debug_option
def command(path: Path, last: int | None, as_json: bool, follow: bool, view: Any, format: Any) -> None:
    """Print the transcript of a log.

    It needs neither the script nor its plugins.

    \b
    Example:
      chase run pickpocket --log night.jsonl
      chase replay night.jsonl --round 1
      chase replay night.jsonl --follow
    """
    if as_json and format != "text":
        raise click.UsageError(f"--json and --format {format} ask for different things; give one")
    if follow and (as_json or last is not None or format != "text"):
        raise click.UsageError("--follow goes with --view, and no other option")
    if follow:
        _follow(path, view or "players")
        return
    view = view or "gm"
    log = read_log(path)
    console.report(log.warnings)
    if last is not None:
        if last > (rounds := fold(log.events).round):
            raise fault(f"there is no round {last}: this log ends in round {rounds}", str(path))
        log = log.until(last)
    if as_json:
        console.write_json(fold(seen_by(view, log.events)).summary())
    else:
        console.write(
            transcript(log, view=view, format=format, colour=console.wants_colour(), columns=console.columns())
        )


def _follow(path: Path, view: View) -> None:
    """Show the story as it grows, until the chase is over and the GM has left."""
    story, seen = Story(), None
    while True:
        log = read_log(path)
        was_taken_back, news = story.news(seen_by(view, log.events))
        if was_taken_back and sys.stdout.isatty():
            click.clear()
            news = story.told
        elif was_taken_back:
            console.show([line(("The GM takes something back.", "faint"))])
        console.show(news)
        is_over = bool(fold(log.events).slots.get(ENDED))
        while seen == (seen := disk_stamp(path)):
            if is_over and not is_being_written(path) and seen == disk_stamp(path):
                return
            time.sleep(0.1)

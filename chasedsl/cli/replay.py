from pathlib import Path
from typing import Any

import click

from chasedsl.cli import common, console
from chasedsl.engine.log import read_log
from chasedsl.engine.state import fold
from chasedsl.problems import fault
from chasedsl.views.transcript import transcript


@click.command("replay")
@click.argument("path", type=common.PATH, metavar="LOG")
@click.option("--round", "last", type=click.IntRange(0), metavar="N", help="Stop at the end of this round.")
@click.option("--json", "as_json", is_flag=True, help="Print the state in place of the transcript.")
@common.view_option
@common.format_option
@console.debug_option
def command(path: Path, last: int | None, as_json: bool, view: Any, format: Any) -> None:
    """Print the transcript of a log.

    It needs neither the script nor its plugins.

    \b
    Example:
      chase run pickpocket --log night.jsonl
      chase replay night.jsonl --round 1
    """
    if as_json and format == "markdown":
        raise click.UsageError("--json and --format markdown ask for different things; give one")
    log = read_log(path)
    console.report(log.warnings)
    if last is not None:
        if last > (rounds := fold(log.events).round):
            raise fault(f"there is no round {last}: this log ends in round {rounds}", str(path))
        log = log.until(last)
    if as_json:
        console.write_json(fold(log.events).summary())
    else:
        console.write(
            transcript(log, view=view, format=format, colour=console.wants_colour(), columns=console.columns())
        )

from pathlib import Path

import click

from chasedsl.cli import common, console
from chasedsl.odds import odds_of
from chasedsl.script.load import load
from chasedsl.views.odds import odds_lines


@click.command("odds")
@common.script_argument
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@common.plugin_options
def command(script: Path, as_json: bool, plugins: tuple[Path, ...]) -> None:
    """Work out the chance of each outcome.

    \b
    Example:
      chase odds rooftops.chase
    """
    scenario = load(common.find_script(script), plugins)
    odds = odds_of(scenario)
    if as_json:
        console.write_json(odds)
    else:
        console.show(odds_lines(scenario.title, odds))

from pathlib import Path

import click

from chasedsl.cli import common, console
from chasedsl.cli.watching import Stopped, watched
from chasedsl.odds import estimates_of
from chasedsl.problems import ChaseError, Problem
from chasedsl.saving import write_file
from chasedsl.text import inert
from chasedsl.views.sheet import sheet


@click.command("sheet")
@common.script_argument
@click.option(
    "-o", "--output", type=common.PATH, metavar="OUT.html", help="Default: the script's name, in this folder."
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@common.after_option
@common.plugin_options
def command(script: Path, output: Path | None, force: bool, after: Path | None, plugins: tuple[Path, ...]) -> None:
    """Write a page to print.

    It has all that you need to run the chase with a pencil and dice.

    \b
    Example:
      chase sheet rooftops -o sheet.html
    """
    path = common.find_script(script)
    scenario, output = common.opened(path, plugins), output or Path(path.stem + ".html")
    common.check_output(output, "sheet", scenario, force=force)
    carried = common.carried(after, scenario)
    try:
        odds = watched(scenario.title, estimates_of(scenario, carried=carried))
    except Stopped as stop:
        odds = stop.so_far
    except ChaseError as error:
        odds, first = None, error.problems[0]
        console.report([Problem(f"the sheet has no odds: {first.message}", first.place, first.hint, warning=True)])
    write_file(output, sheet(scenario, odds, carried).encode(), "sheet", force=force)
    console.write(f"Wrote {inert(str(output))}. Open it in a browser to read or print it.\n")

from pathlib import Path

import click

from chasedsl.cli import common, console
from chasedsl.engine.log import write_file
from chasedsl.problems import fault
from chasedsl.rules.rulebook import Declared, catalogue
from chasedsl.script.files import is_script
from chasedsl.text import did_you_mean, inert, key, listed


@click.command("new")
@click.argument("path", type=common.PATH, metavar="FILE")
@click.option("--rules", metavar="NAME", required=True, help="The rule system. See: chase rules.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(path: Path, rules: str, force: bool) -> None:
    """Write a commented script to start from.

    \b
    Example:
      chase new rooftops.chase --rules edge
    """
    systems = {name: part.system for name, part in catalogue() if isinstance(part, Declared) and part.system}
    if key(rules) not in systems:
        hint = did_you_mean(rules, systems, f"there is {listed(systems)}")
        raise click.BadParameter(f'there is no rule system "{rules}"; {hint}', param_hint="--rules")
    if path.is_dir():
        raise fault("this is a folder", str(path), "give the name of the script to write")
    path = path if is_script(path) else path.with_name(path.name + ".chase")
    starter = systems[key(rules)].starter or f"rules {key(rules)}\n\npursuer Ash\nprey Thief\n"
    write_file(path, starter.encode(), "script", force=force)
    console.write(f"Wrote {inert(str(path))}. Play it with: chase run {common.shell_word(path)}\n")

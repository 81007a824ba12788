import click
from click.shell_completion import get_completion_class

from chasedsl.cli import console


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the set-up for tab completion in a shell.

    Put the line for your shell in its start-up file.

    \b
    Example:
      eval "$(chase completion bash)"
      eval "$(chase completion zsh)"
      chase completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    console.write(completer(context.find_root().command, {}, "chase", "_CHASE_COMPLETE").source() + "\n")

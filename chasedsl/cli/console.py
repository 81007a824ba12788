"""Printing: colour only for a terminal that wants it, and no crash on one that cannot show a character."""

import codecs
import io
import os
import shutil
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any, TextIO

import click

from chasedsl.problems import Problem
from chasedsl.text import width
from chasedsl.views.page import COLUMNS, Passage, as_text

_PLAIN = {"█": "#", "░": ".", "→": "->", "│": "|", "═": "=", "÷": "/", "…": "...", "“": '"', "”": '"', "’": "'"}
_PLAIN |= {"‘": "'", "–": "-", "—": "--", "−": "-", "─": "-", "·": "-", "◂": "<"}

debug_option = click.option("--debug", is_flag=True, expose_value=False, help="Show a failing plugin's traceback.")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN.get(character) or unaccented or "?" * width(character), error.start + 1


def prepare() -> None:
    codecs.register_error("chasedsl", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe can hold any character, whatever the console's code page is.
            is_for_console = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if is_for_console else "utf-8", errors="chasedsl")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def wants_colour(stream: TextIO | None = None) -> bool:
    return (stream or sys.stdout).isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def columns() -> int:
    return min(COLUMNS, shutil.get_terminal_size().columns) if sys.stdout.isatty() else COLUMNS


def write(text: str, stream: TextIO | None = None) -> None:
    click.echo(text, stream or sys.stdout, nl=False, color=wants_colour(stream))


def show(lines: Iterable[Passage]) -> None:
    write(as_text(lines, colour=wants_colour(), columns=columns()))


def write_data(data: bytes) -> None:
    """JSON and scripts are UTF-8, whatever the console is."""
    click.echo(data, nl=False)


def write_json(value: Any) -> None:
    import json

    import msgspec

    write(json.dumps(msgspec.to_builtins(value), indent=2) + "\n")


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        problem.show_traceback()
        head, *rest = str(problem).split("\n")
        where, kind = f"{problem.where}: ", "warning:" if problem.warning else "error:"
        tint = "yellow" if problem.warning else "red"
        head = click.style(where, bold=True) + click.style(kind, tint, bold=True) + head[len(where + kind) :]
        rest = [click.style(row, tint) if row.strip() and not row.strip(" ^") else row for row in rest]
        write("\n".join([head, *rest]) + "\n", sys.stderr)

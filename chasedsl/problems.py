"""What is wrong with a script, a log or a plugin, and where."""

import sys
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from chasedsl.text import inert, width

_SHOWN_COLUMNS = 160


class Source(Struct, frozen=True, eq=False, dict=True):
    """A script's text. `path` is for messages; `name` is for logs, which should not give away the GM's folders."""

    name: str
    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Place(Struct, frozen=True, gc=False):
    """A stretch of one line. Lines and columns count from 1, in characters."""

    source: Source
    line: int = 1
    column: int = 1
    length: int = 1

    @property
    def id(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def through(self, last: "Place") -> "Place":
        if last.source is not self.source or last.line != self.line:
            return self
        return Place(self.source, self.line, self.column, last.column + last.length - self.column)

    def seen_from(self, other: "Place") -> str:
        """How a message about `other` refers to this place."""
        return f"line {self.line}" + ("" if other.source is self.source else f" of {self.source.name}")


class Problem(Struct, frozen=True):
    """`place` is a path alone when the whole file is at fault, and None when no file is.

    `exception` is what a plugin raised, for `--debug` to show. A `doubt` is an error about a line with two readings.
    `fmt` must not settle it, and in a game that has been played, the first reading stands.
    """

    message: str
    place: Place | str | None = None
    hint: str = ""
    warning: bool = False
    exception: BaseException | None = None
    doubt: bool = False

    @property
    def where(self) -> str:
        if isinstance(self.place, Place):
            return inert(f"{self.place.source.path}:{self.place.line}:{self.place.column}")
        return inert(self.place or "chase")

    def excerpt(self) -> list[str]:
        """The line at fault and a marker under the place."""
        if not isinstance(self.place, Place) or self.place.line > len(self.place.source.lines):
            return []
        line, start = self.place.source.lines[self.place.line - 1], self.place.column - 1
        if not line.strip():
            return []
        cut = max(0, start - _SHOWN_COLUMNS // 2) if len(line) > _SHOWN_COLUMNS else 0
        line, start = inert(line[cut : cut + _SHOWN_COLUMNS]).rstrip(), start - cut
        return [line, " " * width(line[:start]) + "^" * max(1, width(line[start : start + self.place.length]))]

    def show_traceback(self) -> None:
        """If there is one, and the command line asks for it."""
        if self.exception and "--debug" in sys.argv:
            import traceback

            traceback.print_exception(self.exception)

    def __str__(self) -> str:
        head = f"{self.where}: {'warning' if self.warning else 'error'}: {inert(self.message)}"
        rest = [*self.excerpt(), *map(inert, filter(None, self.hint.split("\n")))]
        return "\n".join([head, *(f"    {line}" for line in rest)])


class ChaseError(Exception):
    """A script, a log or a plugin is at fault; `problems` says how."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def fault(message: str, place: Place | str | None = None, hint: str = "") -> ChaseError:
    """An error with one problem, ready to raise."""
    return ChaseError(Problem(message, place, hint))


def file_fault(error: OSError, doing: str, path: object, hint: str = "") -> ChaseError:
    reason = "it is a folder" if isinstance(error, IsADirectoryError) else (error.strerror or str(error))
    return fault(f"cannot {doing}: {reason[:1].lower()}{reason[1:]}", str(path), hint)


def problems_of(error: Exception) -> tuple[Problem, ...]:
    """What to tell the GM of anything that was raised."""
    if isinstance(error, ChaseError):
        return error.problems
    if isinstance(error, OSError):
        return (Problem(str(error.strerror or error).lower(), str(error.filename) if error.filename else None),)
    if isinstance(error, MemoryError):
        return (Problem("there is not enough memory for this"),)
    hint = "this is a fault in chase or in a plugin, not in your script; --debug shows its traceback"
    return (Problem(f"something went wrong: {type(error).__name__}: {error}", hint=hint, exception=error),)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Problems by file and line, each once."""

    def position(problem: Problem) -> tuple[str, int, int]:
        place = problem.place
        return (place.source.path, place.line, place.column) if isinstance(place, Place) else ("", 0, 0)

    return sorted(dict.fromkeys(problems), key=position)

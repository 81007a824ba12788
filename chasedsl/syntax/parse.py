"""Text to statements. A bad line gives one problem, and parsing goes on with the next."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from chasedsl.problems import ChaseError, Place, Problem, Source
from chasedsl.syntax.keywords import TABLE_KINDS
from chasedsl.syntax.lines import Line, Phrase, Script, Token, place_of, spelt
from chasedsl.syntax.reading import LineReader, starter, with_dice_joined
from chasedsl.text import quoted

MOST_PROBLEMS = 100

_BREAKS = "\r\v\f\x1c-\x1e\x85\u2028\u2029"
_QUOTED = r'"(?:\\.|[^"\\])*+"|[“„][^“”„]*+[“”]'
_SOFT_LINE = rf"([ \t]*+>[^{_BREAKS}]*+|(?:{_QUOTED}|#[^{_BREAKS}]*+|\\?[^{_BREAKS}])*+)[{_BREAKS}]"
_ROW = re.compile(r"[\s*•●◦▪−–-]*[0-9|]")
_SURE_ROW = re.compile(r"\s*(?:\||[0-9]+(?:[-–][0-9]+)?(?:[.):]|\s+[-–—])\s+[^\s0-9])")
_HEADING = re.compile(r"\s*#{2,}\s+\**(?:round|turn)\s+[0-9]", re.IGNORECASE)
_DASH_AND_NUMBER = re.compile(r"\s*[-–—]\s+[0-9]")


def parse(source: Source, instead: Mapping[int, str] = {}) -> tuple[Script, list[Problem]]:
    """`instead` has what to read in place of some lines, by their numbers."""
    gatherer = _Gatherer()
    written = ((number, offset, instead.get(number, text)) for number, offset, text in _rows(source))
    rows = [row for row in written if row[2].lstrip()[:1] not in ("", "#") or _HEADING.match(row[2])]
    for (number, offset, text), following in zip_longest(rows, rows[1:]):
        # A Markdown heading is the round's header, unless a plain one follows.
        if not _HEADING.match(text) or (
            following and (_HEADING.match(following[2]) or starter(following[2]) != "HEADER")
        ):
            gatherer.take(LineReader(source, number, offset), text)
        if len(gatherer.problems) >= MOST_PROBLEMS:
            return Script(source, tuple(gatherer.lines)), gatherer.problems
    gatherer.end_statement()
    return Script(source, tuple(gatherer.lines)), gatherer.problems + [_stray_comma(c) for c in [gatherer.comma] if c]


class _Gatherer:
    """What a line is can depend on those above it: it may continue one, or be a row of a table."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.problems: list[Problem] = []
        self.comma: Place | None = None
        self.more: list[Phrase] = []
        self.in_table = self.in_stray_rows = False

    def end_statement(self) -> None:
        if self.more:
            self.lines[-1] = _continued(self.lines[-1], tuple(self.more))
            self.more.clear()

    def take(self, reader: LineReader, text: str) -> None:
        if self.comma and (clauses := reader.continuation(text)) is not None:
            self.more += clauses
            self.comma = reader.comma if clauses else self.comma
            return
        self.end_statement()
        if self.comma and self.in_table and not self.lines[-1].branch and starter(text) == "IF":
            with suppress(ChaseError):  # then it is reported below
                self.lines[-1], self.comma = replace(self.lines[-1], branch=reader.line(text)), reader.comma
                return
        start = reader.place(len(text) - len(text.lstrip()) + 1)
        if not self.in_table and (_ROW if self.in_stray_rows else _SURE_ROW).match(text):
            self._stray_row(start)
            return
        is_row, self.in_stray_rows = self.in_table and _ROW.match(text), False
        try:
            line = reader.row(text) if is_row else reader.line(text)
            self.problems += [_stray_comma(self.comma)] if self.comma else []
            if not is_row and _DASH_AND_NUMBER.match(text):
                hint = "for a minus, remove the space after it; for a bullet, write *"
                self.problems.append(Problem("this dash could be a bullet or a minus", start, hint, doubt=True))
        except ChaseError as error:
            self.problems += error.problems
            line, reader.comma = reader.salvaged(text, error.problems[0]), None
        self.comma = reader.comma
        if line:
            self.lines.append(line)
            self.in_table = line.keyword in TABLE_KINDS or (self.in_table and line.shape in ("row", "broken"))

    def _stray_row(self, place: Place) -> None:
        """One message for all the rows, and for the line above them if that was meant as their title."""
        if not self.in_stray_rows:
            above = self.lines[-1] if self.lines else None
            is_title = above and above.place.line == place.line - 1 and len(above.clauses) == (above.shape == "plain")
            hint = 'for a random table, put a line such as this above it: table "Hazards"'
            if above and is_title and above.shape in ("plain", "labelled") and above.place.column == 1:
                words = [each for each in above.head or above.clauses[0] if each.kind == "word"]
                hint = f"for a random table, write the line above as: table {quoted(spelt(words))}"
                self.lines[-1] = Line("broken", above.place)
            hint += "; anything else is written without numbers or columns"
            self.problems.append(Problem("this looks like a row, but no table has begun", place, hint))
        self.in_stray_rows, self.comma = True, None


def inside(token: Token) -> tuple[Phrase, ...]:
    """The clauses in parentheses, or on either side of a slash, if they are clauses."""
    is_aside, place = token.kind == "aside", token.place
    reader = LineReader(place.source, place.line, place.column - 1 + is_aside)
    return tuple(reader.continuation((token.raw[1:-1] if is_aside else token.raw).replace("/", ",")) or ())


def split_lines(text: str) -> list[str]:
    """Every Unicode line break ends a line, except a soft one between quotes that are closed."""
    lines: list[str] = []
    for row in text.split("\n"):
        lines += [found[1] for found in re.finditer(_SOFT_LINE, row + "\v")] if row.splitlines() != [row] else [row]
    return lines


def _rows(source: Source) -> Iterator[tuple[int, int, str]]:
    """A soft line break ends a line too. Editors do not count it, so what follows keeps its number and its column."""
    for number, row in enumerate(source.lines, 1):
        offset = 0
        for text in split_lines(row):
            yield number, offset, text
            offset += len(text) + 1


def parse_clauses(source: Source) -> Line | None:
    """One line as the clauses of an action, if it can be read so: there, `option "X"` takes one and declares none."""
    reader = LineReader(source, 1)
    clauses = reader.continuation(source.text)
    return Line("plain", place_of(clauses[0]), clauses=with_dice_joined(clauses)) if clauses else None


def _stray_comma(comma: Place) -> Problem:
    return Problem("this line ends in a comma, but no more clauses follow it", comma, "remove the comma")


def _continued(line: Line, more: tuple[Phrase, ...]) -> Line:
    if line.shape == "expect":
        return replace(line, tests=line.tests + more)
    if line.branch:
        return replace(line, branch=_continued(line.branch, more))
    return replace(line, clauses=with_dice_joined(line.clauses + more))

"""The log: JSON Lines that are only ever appended to, and that read without the script or its plugins."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from chasedsl.about import __version__
from chasedsl.engine.carry import Carried
from chasedsl.engine.events import AnyEvent, Entry, Event, RoundStarted
from chasedsl.engine.play import Run
from chasedsl.engine.saving import write_file
from chasedsl.problems import Place, Problem, Source, fault, file_fault
from chasedsl.script.files import Stored, is_script
from chasedsl.script.scenario import Scenario
from chasedsl.text import inert_json

FORMAT = "chasedsl-log"
VERSION = 1
LONGEST_LINE = 200_000_000


class PluginUsed(msgspec.Struct, frozen=True):
    """A `local` plugin was a `--plugin` file. A log names it, and never says where to load it from."""

    name: str
    version: str
    local: bool


class Header(Entry, frozen=True):
    """The first line. `files` is the script, then its includes. A players' view has neither them nor the seed."""

    format: str
    version: int
    product: str
    plugins: tuple[PluginUsed, ...]
    seed: int | None
    files: tuple[Stored, ...]
    carried: tuple[Carried, ...] = ()
    live: bool = False


class Rewound(Entry, frozen=True):
    """Only the first `keep` events so far still stand."""

    keep: int


class Answered(Entry, frozen=True):
    """What the GM typed in live play, and the `edits` to the script that it came to; or an undo, which `moves` -1.

    The next `lines` lines are its outcome, and it counts only once they are all there.
    """

    typed: str
    edits: tuple[Any, ...] = ()
    moves: int = 0
    lines: int = 0


class Log(msgspec.Struct, frozen=True):
    """`length` is the number of bytes that hold whole steps."""

    header: Header
    events: tuple[Event, ...]
    answers: tuple[Answered, ...] = ()
    warnings: tuple[Problem, ...] = ()
    length: int = 0

    def until(self, last_round: int) -> "Log":
        later = (
            n for n, event in enumerate(self.events) if isinstance(event, RoundStarted) and event.round > last_round
        )
        return msgspec.structs.replace(self, events=self.events[: next(later, None)])


class _Stamp(msgspec.Struct):
    format: str
    version: int


_DECODER: msgspec.json.Decoder[Any] = msgspec.json.Decoder(AnyEvent | Rewound | Answered)


def header_of(scenario: Scenario, seed: int, carried: tuple[Carried, ...], *, live: bool = False) -> Header:
    plugins = tuple(PluginUsed(each.name, each.version, each.entry is None) for each in scenario.rules.plugins)
    return Header(FORMAT, VERSION, __version__, plugins, seed, scenario.outline.bundle.stored, carried, live)


def log_of(run: Run) -> Log:
    return Log(header_of(run.scenario, run.seed, run.carried), run.events)


def encoded(entries: Iterable[Entry]) -> bytes:
    return inert_json(msgspec.json.Encoder().encode_lines(entries).decode()).encode()


def write_log(log: Log, path: str | os.PathLike[str], *, force: bool = False) -> None:
    write_file(Path(path), encoded((log.header, *log.events)), "log", force=force)


def read_log(path: str | os.PathLike[str]) -> Log:
    """Open a log. One that is cut short in its last line opens, with a warning; other damage raises `ChaseError`."""
    try:
        with Path(path).open("rb") as file:
            chunks = iter(lambda: file.readline(LONGEST_LINE), b"")
            return _read((line for chunk in chunks for line in chunk.splitlines(keepends=True)), Path(path))
    except OSError as error:
        raise file_fault(error, "read this log", path) from None


def _read(lines: Iterator[bytes], path: Path) -> Log:
    def at(number: int) -> Place:
        return Place(Source(path.name, str(path), ""), number)

    numbered = enumerate(lines, 1)
    length, (number, first) = 0, next(numbered, (1, b""))
    while first and not first.removeprefix(b"\xef\xbb\xbf").strip():
        length += len(first)
        number, first = next(numbered, (1, b""))
    header = _header(first.removeprefix(b"\xef\xbb\xbf"), at(number), path)
    whole = length = length + len(first)
    events: list[Event] = []
    answers: list[Answered] = []
    step: list[Entry] = []
    cut: int | None = None
    for number, line in numbered:
        length += len(line)
        if line.strip():
            try:
                entry = _DECODER.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                if (
                    isinstance(error, msgspec.ValidationError)
                    or line.endswith((b"\n", b"\r"))
                    or not line.startswith(b"{")
                ):
                    raise fault(f"this line of the log is damaged: {_reason(error)}", at(number)) from None
                cut = number
                break
            if step and isinstance(entry, Answered):
                raise fault("the log is damaged: lines are missing before this one", at(number))
            step.append(entry)
            if isinstance(step[0], Answered) and len(step) <= step[0].lines:
                continue
            _take(step, events, answers, at(number))
            step = []
        whole = whole if step else length
    cut = cut or (number if step else None)
    hint = "everything before it is read"
    warnings = (Problem("the log is cut short in its last line", at(cut), hint, warning=True),) if cut else ()
    return Log(header, tuple(events), tuple(answers), warnings, whole)


def _take(step: list[Entry], events: list[Event], answers: list[Answered], place: Place) -> None:
    for entry in step:
        if isinstance(entry, Event):
            events.append(entry)
        elif isinstance(entry, Answered):
            answers.append(entry)
        elif isinstance(entry, Rewound) and 0 <= entry.keep <= len(events):
            del events[entry.keep :]
        else:
            raise fault("this line of the log is damaged: it goes back to a moment that never was", place)


def _header(line: bytes, place: Place, path: Path) -> Header:
    if not line.strip():
        raise fault("this log is empty", place)
    if line.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in line[:8]:
        raise fault(
            "this log is not UTF-8 text", place, 'save it again as "UTF-8", or write it with --log in place of >'
        )
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
        if stamp.format == FORMAT and stamp.version > VERSION:
            message = f"this log has format {stamp.version}, and this version of chase reads up to {VERSION}"
            raise fault(message, place, "upgrade chasedsl to read it")
        if stamp.format == FORMAT:
            return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if FORMAT.encode() in line[:200]:
            raise fault(f"the first line of this log is damaged: {_reason(error)}", place) from None
    hint = (
        f"to play a script, use: chase run {path}" if is_script(path) else "chase run --log and chase play write logs"
    )
    raise fault("this is not a chase log", place, hint)


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text"
    return str(error)[:200] if isinstance(error, msgspec.ValidationError) else "it is not whole JSON"

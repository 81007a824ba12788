"""The log of a live game: each step on disk before the next prompt, and one writer at a time."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path

from chasedsl.history.events import Entry
from chasedsl.history.header import Header
from chasedsl.history.log import Log, encoded, read_log
from chasedsl.problems import ChaseError, fault, file_fault
from chasedsl.saving import check_writable, claimed, numbered, write_file


class NotSaved(ChaseError):
    """The step was not written, so it was not taken."""


class Journal:
    def __init__(self, path: Path, *, force: bool, claim: bool = True) -> None:
        """Without a `claim` of its own, the caller claims the log for each step."""
        check_writable(path, "log", force=force)
        if path.exists() and not path.is_file():
            raise fault("a game cannot be saved to a device", str(path), "give the log the name of a file")
        self.path, self._force, self._claim = path, force, ExitStack()
        if claim:
            self._claim.enter_context(claimed(path))
        self._header: Header | None = None
        self.length = self.lines = self._size = 0

    @classmethod
    def create(cls, path: Path, header: Header, *, force: bool = False) -> "Journal":
        """Nothing is written, or replaced, until the first step is ready."""
        journal = cls(path, force=force)
        journal._header = header
        return journal

    @classmethod
    def reopen(cls, path: Path, *, claim: bool = True) -> tuple["Journal", Log]:
        read_log(path)  # what is wrong with the file comes before what is wrong with writing it
        journal = cls(path, force=True, claim=claim)
        log = read_log(path)
        journal.length, journal.lines, journal._size = log.length, log.lines, path.stat().st_size
        return journal, log

    def append(self, entries: Sequence[Entry]) -> None:
        if self._header:
            data = encoded(entries := (self._header, *entries))
            write_file(self.path, data, "log", force=self._force, is_claimed=True)
            self._header, self._size = None, len(data)
        else:
            self._add(encoded(entries, self.lines + 1))
        self.length, self.lines = self._size, self.lines + len(entries)

    def _add(self, data: bytes) -> None:
        try:
            with self.path.open("r+b", buffering=0) as file:
                if file.seek(0, os.SEEK_END) != self._size:
                    hint = "that step was not taken; quit, and resume the log to go on from what it holds now"
                    raise NotSaved(*fault("something else has changed this log", str(self.path), hint).problems)
                try:
                    self._size = file.truncate(self.length)  # a step that a crash cut short
                    file.seek(self.length - 1)
                    unwritten = memoryview(data if file.read(1) in b"\r\n" else b"\n" + data)
                    while unwritten:
                        unwritten = unwritten[file.write(unwritten) :]
                    os.fsync(file.fileno())
                except BaseException:
                    with suppress(OSError):
                        file.truncate(self.length)
                    raise
                finally:
                    self._size = file.seek(0, os.SEEK_END)
        except OSError as error:
            hint = "that step was not taken, and all before it is safe; make room, and give it again"
            raise NotSaved(*file_fault(error, "write this log", self.path, hint).problems) from None

    def close(self) -> None:
        self._claim.close()


def new_name(script: Path) -> Path:
    """Beside the script, by today's date, and not taken."""
    names = map(script.with_name, numbered(f"{script.stem}-{date.today()}", ".jsonl"))
    return next(name for name in names if not name.exists())

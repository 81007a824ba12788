"""A log as a script: the prep as the GM wrote it, and below it the record of what was played."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.engine.steps.carry import CARRIED
from chasedsl.history import events as e
from chasedsl.history.commands import Answered
from chasedsl.history.header import Header
from chasedsl.history.log import Log
from chasedsl.history.saved import Saved, Start
from chasedsl.live.expecting import Expectations
from chasedsl.live.migration import game_in
from chasedsl.live.notices import asked, round_called
from chasedsl.live.replaying import Stretch, replayed
from chasedsl.live.scribe import Scribe
from chasedsl.live.scripts import Scripts, declarations
from chasedsl.live.sitting import starts_of
from chasedsl.prep import core_words as core
from chasedsl.prep.prep import ENDING
from chasedsl.prep.words import BlockKind
from chasedsl.problems import ChaseError, Problem, Source
from chasedsl.rules.plugins import Plugin
from chasedsl.script.load import pasted_lines
from chasedsl.script.scenario import Scenario
from chasedsl.script.typed import is_typed, reader_for
from chasedsl.syntax.files import Stored, from_disk, gather, read_source
from chasedsl.syntax.keywords import PLAYED_KINDS
from chasedsl.syntax.layout import laid_out
from chasedsl.syntax.lines import Line, Phrase, declares_trait, spelt, spelt_line
from chasedsl.syntax.parse import parse, split_lines
from chasedsl.text import inert, key, quoted


class Export(Struct, frozen=True):
    text: str
    warnings: tuple[Problem, ...] = ()


def exported(
    log: Log, path: Path, local: Sequence[Plugin] = (), *, into: Path = Path(), standalone: bool = False
) -> Export:
    """`into` is the folder that the script is for, from which its `include` lines must lead to their files."""
    game = game_in(log, path, local)
    scripts, header, saved = game.scripts, game.header, Saved(game.steps)
    script = scripts.having(declarations(saved.answers))
    prep, (record, first_changed) = (
        _Prep(script, header, path, into, standalone),
        _record(scripts, header, saved, script),
    )
    plugins = "".join(f" --plugin {used.argument}" for used in log.header.plugins if used.local)
    rows = ['# A record of play. "chase test" checks it, and "chase odds --reroll" tells how lucky it was.']
    rows += [f"# It needs{plugins}"] if plugins else []
    rows += [*prep.lines(saved.events), *record]
    rows += [f"# Given, but not yet played: {inert(each.typed)} ({asked(each)})" for each in _not_yet_played(saved)]
    text = laid_out(
        "\n".join(rows) + "\n", headers=script.vocabulary.of_kind(BlockKind), pasted=partial(pasted_lines, script)
    )
    return Export(text, (*prep.warnings, *_otherwise(first_changed, path)))


def _record(scripts: Scripts, header: Header, saved: Saved, script: Scenario) -> tuple[list[str], int | None]:
    """The `played` blocks, and the first round that the rules would now play otherwise."""
    starts, blocks, changed = starts_of(saved, script), list[Sequence[str]](), list[int]()
    for start, game in zip(starts, replayed(scripts, header, saved, starts), strict=True):
        changed += [] if game.plays_the_same else [start.round]
        if len(starts) > 1:
            blocks.append(_block(script, saved.events, start, game.logged, game))
            continue
        whole = Saved()  # format 1 tells less of its dice than its game does when it is played again
        whole.events += game.events if game.is_of_format_1 and not changed else game.logged
        for each, following in zip_longest(whole.starts(), whole.starts()[1:]):
            events = whole.events[each.events : following.events if following else None]
            blocks.append(_block(script, whole.events, each, events, game))
    if not any(row.startswith("  expect ") for block in blocks for row in block):  # even so, it is a record and a test
        blocks[0] = [*(blocks[0] or ["played setup"]), *["  expect round 0"] * (len(blocks) > 1)]
    return [row for block in blocks if block for row in ("", *block)], next(iter(changed), None)


def _block(
    script: Scenario, events: Sequence[e.Event], start: Start, own: Sequence[e.Event], game: Stretch
) -> Sequence[str]:
    """As it was recorded when the round ended, if it was."""
    if recorded := next((each for each in own if isinstance(each, e.RoundRecorded)), None):
        return recorded.rows
    expecting = Expectations(script, {})
    is_over = start.round == ENDING and not game.stack
    for event in events if is_over else ():
        expecting.note(event)
    return Scribe(script, start, own, game.as_played(start.round)).lines(
        list(expecting.at_the_end()) if is_over else ()
    )


def _not_yet_played(saved: Saved) -> Iterator[Answered]:
    """Dice for a roll that is still to count, and the answers that wait after a fix."""
    rolled, last = {each.prompt for each in saved.events if isinstance(each, e.DiceRolled)}, saved.starts()[-1].round
    ahead = (each for each in saved.answers if each.round == last and each.roll and each.roll not in rolled)
    return (each for each in (*ahead, *reversed(saved.kept)) if each.typed)


def _otherwise(round: int | None, path: Path) -> Iterator[Problem]:
    if round is not None:
        message = f"the rules have changed since this was played, and {round_called(round)} would now go otherwise"
        yield Problem(
            message,
            str(path),
            "the record has the dice and the figures of then, so its test will show how",
            warning=True,
        )


class _Prep:
    """The script's own text, without its checks, its seed and any earlier record."""

    def __init__(self, scenario: Scenario, header: Header, path: Path, into: Path, standalone: bool) -> None:
        self.scenario, self.header, self.into, self.standalone = scenario, header, into, standalone
        self.files = {each.name: each for each in header.files}
        self.folders = (Path(header.folder), path.parent, into, path.parent / header.folder)
        self.heads = scenario.outline.actor_heads()
        self.warnings: list[Problem] = []
        self.copied: set[str] = set()

    def lines(self, events: Sequence[e.Event]) -> Iterator[str]:
        main, carried = self.header.files[0], list(self._carried(events))
        if not any(line.keyword == "chase" for line in self.scenario.outline.bundle.main.lines):
            yield f"chase {quoted(self.scenario.title)}"
        joins = [name for name, _ in carried if name and self.scenario.actors[name].joins]
        yield from (
            f"{what}{name and f' for {self._spelt(name)}'}  # {CARRIED}" for name, what in carried if name not in joins
        )
        yield from self._text(main, self.folders)
        yield from (f"actor {self._spelt(name)}: {what}  # {CARRIED}" for name, what in carried if name in joins)
        for section in (each for each in self.scenario.outline.sections if is_typed(each.place.source)):
            if section.kind == "actor":
                yield f"actor {spelt(section.head)}" + "".join(f": {spelt_line(line)}" for line in section.lines)
            elif any(map(declares_trait, section.lines[0].clauses)):
                yield f"setup: {spelt_line(section.lines[0])}"

    def _spelt(self, actor: str) -> str:
        return spelt(self.heads[key(actor)])

    def _carried(self, events: Sequence[e.Event]) -> Iterator[tuple[str, str]]:
        for event in (each for each in events if each.cause == CARRIED):
            if isinstance(event, e.ValueChanged):
                yield event.actor or "", f"{event.name} {event.by:+}"
            elif isinstance(event, e.ConditionGained):
                yield event.actor, f"{'secret ' * (event.seen_by == 'gm')}gain {quoted(event.name)}"

    def _text(self, file: Stored, folders: Sequence[Path]) -> Iterator[str]:
        """A file that is copied in goes before the next header, since its own headers would end this block."""
        source = Source(file.name, file.name, "\n".join(split_lines(file.text)))
        lines, is_main = parse(source)[0].lines, file is self.header.files[0]
        ends = [*(line.place.line for line in lines[1:]), len(source.lines) + 1]
        waiting: list[str] = []
        is_record = False
        yield from source.lines[: lines[0].place.line - 1] if lines else ()
        for line, end in zip(lines, ends, strict=False):
            rows = source.lines[line.place.line - 1 : end - 1]
            length = max(n for n, row in enumerate(rows, 1) if n == 1 or row.strip()[:1] not in ("", "#"))
            if line.shape == "header":
                yield from waiting
                waiting, is_record = [], line.keyword in PLAYED_KINDS
            if line.keyword == "include":
                kept, copied = self._included(file, line.clauses[0][0].key, folders)
                yield from [] if waiting else kept
                waiting += (kept if waiting else []) + copied
            elif not is_record:
                yield from self._kept(line, rows[:length], is_main)
            yield from () if is_record else rows[length:]
        yield from waiting

    def _kept(self, line: Line, rows: list[str], is_main: bool) -> list[str]:
        if line.keyword == "rules" and is_main:
            system, *variants = (used.name for used in self.header.plugins)
            return [f"rules {system}" + (f" with {', '.join(variants)}" if variants else "")]
        if line.shape == "expect" or (line.shape == "directive" and not is_main):
            return []
        clauses = tuple(each for each in line.clauses if not self._is_for_tests(each))
        if clauses == line.clauses:
            return rows
        return [spelt_line(replace(line, clauses=clauses))] if clauses or line.shape == "header" else []

    def _is_for_tests(self, phrase: Phrase) -> bool:
        matches = reader_for(self.scenario).matches(phrase) if phrase[0].key in ("seed", "balance") else []
        return any(match.form.word in (core.SEED, core.BALANCE) for match in matches)

    def _included(self, parent: Stored, written: str, folders: Sequence[Path]) -> tuple[list[str], list[str]]:
        """The `include` line to keep, or the text to copy in its place."""
        file, paths = self.files[parent.includes[written]], [folder / written.replace("\\", "/") for folder in folders]
        if file.name in self.copied:
            return [], []
        found = {} if self.standalone else {path: text for path in paths if (text := _text_if_whole(path)) is not None}
        if found:
            path = next((path for path in found if found[path] == file.text), next(iter(found)))
            if found[path] != file.text:
                hint = "the record is held to it as it is now; --standalone copies it in as it was"
                self.warnings.append(
                    Problem("this file has changed since the chase was played", str(path), hint, warning=True)
                )
            return [f"include {quoted(Path(os.path.relpath(path.resolve(), self.into.resolve())).as_posix())}"], []
        self.copied.add(file.name)
        why = "" if self.standalone else ", since that file was not found"
        hint = "the record will not notice a later change to it"
        self.warnings.append(Problem(f'"{written}" is copied in{why}', hint=hint, warning=True))
        rows = list(self._text(file, [path.parent for path in paths]))
        first = next((row for row in rows if row.strip()[:1] not in ("", "#")), "")
        is_headed = not first or parse(Source("", "", first.rstrip(", ")))[0].lines[0].shape == "header"
        return [], ["", f"# Copied from {inert(written)}", *([] if is_headed else ["setup"]), *rows]


def _text_if_whole(path: Path) -> str | None:
    """A file's text, if it is there with all that it includes."""
    try:
        source = read_source(path)
    except (ChaseError, ValueError):
        return None
    return None if gather(source, from_disk(source)).problems else source.text

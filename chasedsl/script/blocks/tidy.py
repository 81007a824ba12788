"""A script as GMs type it, brought into the one form that blocks are read in."""

import re
from collections.abc import Container, Iterator

from msgspec.structs import replace

from chasedsl.prep import core_words as core
from chasedsl.prep.words import Moment
from chasedsl.problems import ChaseError
from chasedsl.script.blocks.outline import Section
from chasedsl.script.blocks.skills import options_in, split_up
from chasedsl.script.blocks.stats import stat_line
from chasedsl.script.blocks.tables import DICE, number_range
from chasedsl.script.blocks.titles import joined, named_option, titled
from chasedsl.script.clauses.names import MOST_NAME_WORDS
from chasedsl.script.clauses.reader import Reader
from chasedsl.syntax.keywords import ACTOR_KINDS, PLAYED_KINDS, ROUND_KINDS, TABLE_KINDS
from chasedsl.syntax.lines import Line, Phrase, as_text, keys_of, words_at

_NOTES = ("note", "notes")
_UNTITLED = (*ACTOR_KINDS, *PLAYED_KINDS, "setup", "every round", "ending", "override", "declared", "results", "clock")
_NOT_OFFERING = (*ACTOR_KINDS, "setup", "played setup", "ending", "played ending", "rule", "clock", "override")


def with_plain_stats(reader: Reader, section: Section, wanted: Container[str]) -> Section:
    if section.kind not in ACTOR_KINDS:
        return section
    return replace(section, lines=[tidy for line in section.lines if (tidy := stat_line(reader, line, wanted))])


def tidied(reader: Reader, section: Section) -> Section:
    try:
        section = _with_title(reader, section)
    except ChaseError as error:
        reader.problems += error.problems
        section = replace(section, lines=section.lines[1:])
    if section.kind in (*TABLE_KINDS, *ACTOR_KINDS):
        return section
    return replace(section, lines=[tidy for line in section.lines for tidy in _lines(reader, line, section.kind)])


def _with_title(reader: Reader, section: Section) -> Section:
    head = section.head
    if section.kind == "round":
        kept = next((end for end in (3, 2, 1) if end <= len(head) and number_range(head[:end])), 0)
        return titled(reader, section, kept) if kept else section
    if section.kind == "table":
        return _table(reader, section)
    return section if section.kind in _UNTITLED else titled(reader, section)


def _table(reader: Reader, section: Section) -> Section:
    """Its dice become its first line, wherever on the header they stand."""
    head, lines = section.head, section.lines
    if not head and lines and lines[0].place == section.place and len(lines[0].clauses) == 1:
        head, lines = lines[0].clauses[0], lines[1:]
    if len(head) > 1 and head[-1].kind != "text" and re.fullmatch(DICE, head[-1].key):
        head, lines = head[:-1], [Line("plain", head[-1].place, clauses=(head[-1:],)), *lines]
    return titled(reader, replace(section, head=head, lines=lines)) if head else section


def _lines(reader: Reader, line: Line, kind: str) -> Iterator[Line]:
    if line.shape == "labelled" and line.clauses and not reader.names.find(line.head):
        line = _unlabelled(reader, line, kind)
    if line.shape == "plain" and kind in ROUND_KINDS:
        line = _as_action(reader, line)
    if line.shape == "option":
        line = named_option(reader, line)
    if line.shape != "plain" or kind in _NOT_OFFERING:
        yield line
        return
    options = [options_in(reader, phrase) for phrase in line.clauses]
    rest = split_up(reader, [phrase for phrase, found in zip(line.clauses, options, strict=True) if not found])
    yield from [replace(line, clauses=_as_a_draw(reader, rest))] * bool(rest)
    yield from (option for found in options for option in found)


def _unlabelled(reader: Reader, line: Line, kind: str) -> Line:
    """What stands before the colon is no name: `Danger: 2`, `Note: …`, `Failure: …`."""
    label, vocabulary = " ".join(keys_of(line.head)), reader.vocabulary
    if reader.own_kind(line.head):
        return line
    whole = (*line.head, *words_at(":", line.place, "colon"), *line.clauses[0])
    if reader.reads(whole) or (kind not in _NOT_OFFERING and options_in(reader, whole)):
        return replace(line, shape="plain", head=(), clauses=(whole, *line.clauses[1:]))
    if line.head[-1].key in _NOTES:
        note = (*words_at("note", line.place), *(line.clauses[0] if _is_text(line) else (joined(line.clauses),)))
        return replace(line, shape="plain", head=(), clauses=(note,))
    if label in vocabulary.of_kind(Moment) and not reader.word_of((*line.head, as_text(line.head))):
        return replace(line, shape="on", keyword="on")
    return line


def _is_text(line: Line) -> bool:
    return [[token.kind for token in clause] for clause in line.clauses] == [["text"]]


def _as_action(reader: Reader, line: Line) -> Line:
    """`Isolde rolls Stealth` and `Gurt passes` need no colon."""
    first = line.clauses[0]
    for at in range(1, min(len(first), MOST_NAME_WORDS)):
        verb = reader.vocabulary.means.get(first[at].key, first[at].key)
        is_verb = verb == "rolled" or (verb != first[at].key and verb in ("pass", "success", "failure"))
        if is_verb and reader.names.find(first[:at]) and not reader.reads(first):
            return replace(line, shape="labelled", head=first[:at], clauses=(first[at:], *line.clauses[1:]))
    return line


def _as_a_draw(reader: Reader, clauses: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    """Beside a draw, and on no action, `rolled` can only be the table's dice."""
    words = list(map(reader.word_of, clauses)) if len(clauses) == 2 else []
    if words != [core.DRAW, core.ROLLED]:
        return clauses
    dice = reader.meant(clauses[1])
    return clauses[0], (*words_at(core.DREW.name, dice[0].place), *dice[1:])

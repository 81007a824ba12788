"""Whole stat blocks from a book, with their tables and their prose. The game's plugin finds the clauses in them."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from msgspec.structs import replace

from chasedsl.prep.words import BlockKind, Flag, StatBlock
from chasedsl.problems import Place, Source
from chasedsl.script.clauses.names import Names
from chasedsl.script.clauses.vocabulary import Vocabulary
from chasedsl.syntax.files import Bundle
from chasedsl.syntax.keywords import ACTOR_KINDS
from chasedsl.syntax.lines import Line, Script, own_header
from chasedsl.syntax.parse import parse, parse_clauses
from chasedsl.text import is_slip, key

_SHORTEST_SENTENCE = 6
_LONE_ENTRY = re.compile(r"(?:[^\W\d]+ ){1,2}[-+]?[0-9]+%?")


def with_pasted_blocks(bundle: Bundle, vocabulary: Vocabulary) -> Bundle:
    """With each such block read as its clauses, and none of its other lines blamed."""
    scripts, problems = {}, list(bundle.problems)
    for script in bundle.scripts:
        if instead := pasted_in(script, vocabulary):
            before, (scripts[script], after) = parse(script.source)[1], parse(script.source, instead)
            problems = [each for each in problems if each not in before] + after
    if not scripts:
        return bundle
    included = {place: scripts.get(script, script) for place, script in bundle.included.items()}
    return replace(bundle, main=scripts.get(bundle.main, bundle.main), included=included, problems=tuple(problems))


def pasted_in(script: Script, vocabulary: Vocabulary) -> dict[int, str]:
    """By line, the clauses that stand for it."""
    finders = [word.pasted for word in vocabulary.of_kind(StatBlock).values() if word.pasted]
    instead: dict[int, str] = {}
    for numbers in _under_actors(script, vocabulary) if finders else ():
        rows = dict(_from_a_book(script.source, numbers, vocabulary))
        text = "\n".join(rows.values()).replace("−", "-").replace("–", "-").replace("*", " ").replace("_", " ")
        ends = list(zip(accumulate(len(row) + 1 for row in rows.values()), rows, strict=True))
        found = [each for find in finders for each in find(text)]
        clauses: dict[int, list[str]] = {number: [] for number in rows if found}
        for offset, clause in (each for each in found if _is_wanted(each[1], script.source, vocabulary)):
            clauses[next(number for end, number in ends if offset < end)].append(clause)
        instead |= {number: "  " + ", ".join(each) for number, each in clauses.items()}
    return instead


def _under_actors(script: Script, vocabulary: Vocabulary) -> Iterator[range]:
    def is_header(line: Line) -> bool:
        start = line.head or (line.clauses[0] if line.clauses else ())
        return line.shape == "header" or bool(start and own_header(start, vocabulary.of_kind(BlockKind)))

    end = Line("header", Place(script.source, len(script.source.lines) + 1))
    for header, following in pairwise([*filter(is_header, script.lines), end]):
        if header.keyword in ACTOR_KINDS:
            yield range(header.place.line + 1, following.place.line)


def _from_a_book(source: Source, numbers: range, vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """All but the GM's own lines: those that read as they are, and those that look like an attempt at one."""
    goes_on, entries = False, (*vocabulary.labels, *vocabulary.unused)
    for number in numbers:
        row = source.lines[number - 1].strip()
        reads, is_small = _reads(row, vocabulary), row[:1].islower()
        is_attempt = (is_small and ("." not in row or ":" in row)) or (
            _LONE_ENTRY.fullmatch(row) and not key(row).startswith(entries)
        )
        if row[:1] in ("", "#") or (reads and (is_small or not goes_on)) or (is_attempt and not goes_on):
            goes_on = False
            continue
        yield number, row.lstrip("> ")
        goes_on = row.endswith(",") or (row[-1].isalpha() and ("," in row or len(row.split()) >= _SHORTEST_SENTENCE))


def _reads(text: str, vocabulary: Vocabulary) -> bool:
    line = parse_clauses(Source("", "", text))
    is_a_heading = key(text) in vocabulary.askable and not isinstance(vocabulary.askable[key(text)], Flag)
    return line is not None and not is_a_heading and all(vocabulary.matches(each, Names()) for each in line.clauses)


def _is_wanted(clause: str, source: Source, vocabulary: Vocabulary) -> bool:
    """A skill that the game lacks counts only if the script has it again, or if it may be a slip."""
    name = key(clause.rpartition(" ")[0])
    if _reads(clause, vocabulary) or any(is_slip(name, each) and len(name) > 5 for each in vocabulary.terms):
        return True
    return bool(re.search(rf"(?i)\b{re.escape(name)}\s*(?:,|$|\bor\b|\bfor\b)", source.text, re.MULTILINE))

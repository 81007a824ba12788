"""Stat blocks as they are pasted, turned into plain clauses."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from msgspec.structs import replace

from chasedsl.prep.words import Value
from chasedsl.problems import Problem
from chasedsl.script.clauses.reader import Reader
from chasedsl.syntax.lines import Line, Phrase, Token, keys_of, place_of, spelt, words_at
from chasedsl.syntax.reading import dots_in
from chasedsl.text import cited

NUMBERS = ("number", "signed", "percent")
UNUSED = "nothing in this chase uses"
_LONGEST_NAME = 4


def stat_line(reader: Reader, line: Line, wanted: Container[str]) -> Line | None:
    """None if the chase uses nothing on it. A line that is no part of a stat block stays as it is.

    An entry that the rules pass over is kept if it is a number, and `wanted` by the rest of the script.
    """
    if line.shape not in ("plain", "labelled") or line.text or (line.head and reader.names.find(line.head)):
        return line
    colon = words_at(":", line.place, "colon") if line.head else ()
    phrases = [(*line.head, *colon, *(line.clauses[0] if line.clauses else ())), *line.clauses[1:]]
    if not line.head and all(map(reader.is_literal, phrases)):
        return line
    clauses = tuple(_used(reader, [entry for phrase in phrases for entry in _entries(reader, phrase)], wanted))
    is_unknown = clauses and clauses[0][0] in line.head[:1] and not reader.reads(clauses[0])
    if is_unknown and not _is_rated(clauses[0], len(line.head)):
        return line
    return replace(line, shape="plain", head=(), clauses=clauses) if clauses else None


def _is_rated(entry: Phrase, words: int) -> bool:
    return len(entry) == words + 1 and entry[-1].kind in NUMBERS


def _starts_with(phrase: Phrase, names: set[str]) -> int:
    keys = keys_of(phrase[:_LONGEST_NAME])
    return next((end for end in range(len(keys), 0, -1) if " ".join(keys[:end]) in names), 0)


def _entries(reader: Reader, phrase: Phrase) -> Iterator[Phrase]:
    """`Str 2 Dex 3` and `Vice: Greed  Speed: 9` are two each."""
    phrase = _as_it_is_now(reader, _without_asides(_by_its_specialty(reader, phrase)))
    if not phrase or reader.reads(phrase):
        yield from [phrase] * bool(phrase)
        return
    known = reader.vocabulary.unused | reader.vocabulary.labels | reader.vocabulary.terms.keys()
    cuts = {0, len(phrase)}
    for at, (token, following) in enumerate(pairwise(phrase), 1):
        if token.kind in NUMBERS and following.kind == "word" and phrase[0].kind == "word":
            cuts.add(at)
        elif following.kind == "colon":
            starts = range(max(0, at - _LONGEST_NAME), at)
            whole = (n for n in starts if " ".join(keys_of(phrase[n:at])) in known)
            cuts.add(next(whole, 0))
    first = phrase[: sorted(cuts)[1]]
    if len(first) > _LONGEST_NAME and not _starts_with(first, known) and all(t.kind != "colon" for t in phrase):
        cuts = {0, len(phrase)}  # a sentence
    for start, end in pairwise(sorted(cuts)):
        yield tuple(token for token in phrase[start:end] if token.kind != "colon")


def _by_its_specialty(reader: Reader, phrase: Phrase) -> Phrase:
    """Of `Firearms (Rifle) 40`, only the specialty may be a skill of the game."""
    if len(phrase) < 3 or phrase[1].kind != "aside" or reader.reads((phrase[0], phrase[2])):
        return phrase
    named = (*words_at(phrase[1].key.strip("()").partition("/")[0], phrase[1].place), phrase[2])
    return (*named, *phrase[3:]) if reader.reads(named) else phrase


def _as_it_is_now(reader: Reader, phrase: Phrase) -> Phrase:
    """Of a running value, `4/6` is 4."""
    found = re.fullmatch(r"([0-9]{1,9})/[0-9]+", phrase[-1].key) if phrase else None
    now = (*phrase[:-1], *words_at(found[1], phrase[-1].place)) if found else ()
    return now if isinstance(reader.word_of(now), Value) else phrase


def _without_asides(phrase: Phrase) -> Phrase:
    """A specialty or a remark is passed over. `Speed (12)` has its number there."""
    kept: list[Token] = []
    for token in phrase:
        inside = token.key.strip("() ")
        if not token.key.strip("._"):  # a row of dots that leads to the number
            continue
        inside = inside.replace("*", "●")
        if token.kind != "aside":
            kept.append(token)
        elif kept and not any(each.kind in NUMBERS for each in phrase):
            rating = str(dots_in(inside)) if dots_in(inside) and not any(map(str.isalnum, inside)) else inside
            kept += words_at(rating, token.place) if rating.isascii() and rating.isdigit() and len(rating) < 9 else ()
    return tuple(kept)


def _used(reader: Reader, entries: list[Phrase], wanted: Container[str]) -> Iterator[Phrase]:
    vocabulary, is_listing, skipping, added = reader.vocabulary, False, "", ""
    for entry in entries:
        label = 0 if not entry or reader.reads(entry) else _starts_with(entry, vocabulary.labels)
        if label and label >= _starts_with(entry, vocabulary.unused):
            added = vocabulary.label_adds.get(" ".join(keys_of(entry[:label])), "")
            entry, is_listing, skipping = entry[label:], True, ""
        if not entry:
            continue
        if added and reader.reads(longer := (*entry[:-1], *words_at(added, entry[-1].place), entry[-1])):
            entry = longer
        is_rated = entry[-1].kind in NUMBERS
        is_wanted = is_rated and len(entry) == 2 and entry[0].key in vocabulary.unused and entry[0].key in wanted
        if is_wanted or (reader.reads(entry) and (skipping != "words" or is_rated)):
            skipping = ""
            yield entry
        elif name := _starts_with(entry, vocabulary.unused):
            skipping = "unit" if entry[name:] and entry[name].key.lstrip("+-")[:1].isdigit() else "words"
        elif skipping and (skipping == "words" or not is_rated) and not _is_a_mistake(reader, entry, skipping):
            continue
        elif is_listing and not is_rated and not _is_a_mistake(reader, entry, skipping):
            reader.problems.append(unused(reader, entry))
        else:
            yield entry


def _is_a_mistake(reader: Reader, entry: Phrase, skipping: str) -> bool:
    """Among free words, such as a list of gear, only something with a number can be."""
    if skipping == "words" and entry[-1].kind not in NUMBERS:
        return False
    is_unfinished = " ".join(keys_of(entry)) in reader.vocabulary.terms
    return is_unfinished or reader.hints.is_a_mistake(entry, reader.names, reader.reads)


def unused(reader: Reader, entry: Phrase) -> Problem:
    hint = f'if it is meant as a rule, "chase rules {reader.hints.rules.system.name}" lists the words'
    return Problem(f"{UNUSED} {cited(spelt(entry))}", place_of(entry), hint, warning=True)

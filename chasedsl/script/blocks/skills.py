"""What is rolled: skills that the game lacks, clauses that run together, and a skill with its number."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from chasedsl.prep import core_words as core
from chasedsl.prep.actions import Part, happens
from chasedsl.prep.pieces import Clause
from chasedsl.prep.words import Term, Trait, TraitList
from chasedsl.problems import Problem
from chasedsl.script.blocks.stats import NUMBERS, unused
from chasedsl.script.clauses.matcher import split_at_results
from chasedsl.script.clauses.reader import Reader
from chasedsl.script.clauses.vocabulary import Vocabulary
from chasedsl.syntax.lines import (
    Line,
    Phrase,
    Token,
    as_text,
    facts_in,
    keys_of,
    place_of,
    spelt,
    split_at,
    without_ending,
    words_at,
)
from chasedsl.syntax.parse import inside
from chasedsl.text import listed, quoted

_NO_PART_OF_A_SKILL = {
    "and",
    "or",
    "not",
    "if",
    "no",
    "to",
    "at",
    "in",
    "on",
    "after",
    "by",
    "total",
    "result",
    "rerolled",
}
_LONGEST_NAME, _LONGEST_CHECK, _MOST_NEW = 4, 14, 200


def _first_skill(vocabulary: Vocabulary) -> Trait | None:
    """None where a script lists its skills."""
    skills = (word for word in vocabulary.of_kind(Trait).values() if word.is_skill)
    return None if vocabulary.of_kind(TraitList) else next(skills, None)


def says_how(reader: Reader, phrase: Phrase) -> bool:
    word = reader.word_of(phrase)
    return isinstance(word, Term) and word.approach


def check_in(reader: Reader, phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    """A difficulty and a skill need no comma between them."""
    if len(phrase) > _LONGEST_CHECK or reader.reads(phrase) or keys_of(phrase[:1]) == ("check",):
        return None
    halves = ((phrase[:at], phrase[at:]) for at in range(1, len(phrase)))
    found = [pair for pair in halves if all(says_how(reader, half) for half in pair)]
    return found[0] if found and reader.word_of(found[0][0]) is not reader.word_of(found[0][1]) else None


def split_up(reader: Reader, phrases: Sequence[Phrase], *, described: bool = False) -> tuple[Phrase, ...]:
    """Clauses that have no comma between them: a check, `agility (risky/great)`, and perhaps a description."""
    apart = [each for phrase in phrases for each in _unwrapped(reader, phrase)]
    apart = [each for phrase in apart for each in _with_description(reader, phrase)] if described else apart
    return tuple(clause for phrase in apart for clause in check_in(reader, phrase) or (phrase,))


def _with_description(reader: Reader, phrase: Phrase) -> tuple[Phrase, ...]:
    """`Perception to spot the shortcut`, or `Athletics (swim)`."""
    roll = _without_purpose(phrase)
    purpose = phrase[len(roll) :]
    if not roll or not purpose or phrase[: len(roll)] != roll or reader.reads(phrase):
        return (phrase,)
    words = as_text(purpose).key.strip("()")
    is_specialty = purpose[0].kind == "aside" and any(token.kind == "plus" for token in roll)
    is_doubtful = (
        is_specialty
        or any(map(str.isdigit, words))
        or (purpose[0].kind == "aside" and any(map(reader.hints.is_near_a_word, re.findall(r"\w{4,}", words))))
    )
    if is_doubtful or not (says_how(reader, roll) or check_in(reader, roll)):
        return (phrase,)
    return roll, (Token("text", quoted(words), words, place_of(purpose)),)


def _unwrapped(reader: Reader, phrase: Phrase) -> tuple[Phrase, ...]:
    is_wrapped = (
        (phrase[-1].kind == "aside" or len(phrase) == 1) and not reader.reads(phrase) and not check_in(reader, phrase)
    )
    held = clauses_in(reader, phrase[-1]) if is_wrapped else ()
    return tuple(filter(None, (phrase[:-1], *held))) if held else (phrase,)


def clauses_in(reader: Reader, token: Token) -> tuple[Phrase, ...]:
    held = inside(token) if token.kind in ("aside", "odd") else ()
    return held if all(reader.reads(each) or check_in(reader, each) for each in held) else ()


def _without_purpose(phrase: Phrase) -> Phrase:
    """Without `to push through`, what follows a colon or a dash, or a remark in parentheses."""
    ends = (at for at, word in enumerate(keys_of(phrase)) if word == "to" or (at > 1 and word in (":", "-")))
    words = tuple(token for token in phrase[: next(ends, None)] if token.kind != "aside")
    return words[1:] if words and words[0].kind == "colon" else words


def _opened(reader: Reader, phrase: Phrase) -> Phrase:
    """With a difficulty taken out of its parentheses."""
    held = ((token, inside(token) if token.kind == "aside" else ()) for token in phrase)
    return tuple(
        each
        for token, found in held
        for each in (found[0] if len(found) == 1 and _is_rating(reader, found[0]) else (token,))
    )


def _is_rating(reader: Reader, phrase: Phrase) -> bool:
    return isinstance(reader.word_of(phrase), Trait) and says_how(reader, phrase)


def options_in(reader: Reader, phrase: Phrase) -> list[Line]:
    """Checks as a book offers them, with "or" between them, and each perhaps with its purpose."""
    if not 1 < len(phrase) <= 6 * _LONGEST_CHECK or reader.is_literal(phrase):
        return []
    phrase = _opened(reader, phrase[keys_of(phrase)[0] == "or" :])
    ors = [at for at, word in enumerate(keys_of(phrase)) if word == "or"]
    starts = [0]
    for at, end in zip(ors, [*ors[1:], len(phrase)], strict=False):
        if all(check_in(reader, _without_purpose(each)) for each in (phrase[starts[-1] : at], phrase[at + 1 : end])):
            starts.append(at + 1)
    ways = [phrase[start : end - 1] for start, end in zip(starts, [*starts[1:], len(phrase) + 1], strict=True)]
    checks = [check_in(reader, _without_purpose(way)) for way in ways]
    return [
        Line("option", place_of(way), "option", (as_text(_from_its_word(reader, way)),), clauses=check)
        for way, check in zip(ways, checks, strict=True)
        if check and all(checks)
    ]


def _from_its_word(reader: Reader, way: Phrase) -> Phrase:
    """Without a label such as `Overcome:`."""
    while way[0].kind == "colon" or reader.vocabulary.means.get(way[0].key) == "":
        way = way[1:]
    return way


def new_skill_in(reader: Reader, phrase: Phrase, *, is_stat: bool) -> Phrase:
    """The name of a skill that the game lacks, if that is all that keeps a clause with a number from being read."""
    model = _first_skill(reader.vocabulary)
    numbers = [token for token in phrase if token.kind in NUMBERS]
    if not model or len(numbers) != 1 or len(phrase) > _LONGEST_CHECK or reader.reads(phrase):
        return ()
    known, vocabulary = reader.hints.known(reader.names), reader.vocabulary
    at = phrase.index(numbers[0])
    for start, end in ((0, at), (at + 1, len(phrase)), (0, at - 1)):
        name, keys = phrase[start:end], keys_of(phrase[start:end])
        strange = [word not in known and word not in vocabulary.means for word in keys if word != "of"]
        if not 0 < len(name) <= _LONGEST_NAME or any(token.kind != "word" for token in name):
            continue
        if not (any if is_stat else all)(strange) or not strange or {*keys} & _NO_PART_OF_A_SKILL:
            continue
        stand_in = words_at(model.name, place_of(name))
        tried, rating = (*phrase[:start], *stand_in, *phrase[end:]), float(numbers[0].key.rstrip("%"))
        is_rating = (start, end, at) == (0, at, len(phrase) - 1) and reader.reads(tried)
        fits = model.allows(rating)
        is_plain = numbers[0].kind != "signed" or (model.signed and is_stat)
        if (is_rating and fits and is_plain and (is_stat or says_how(reader, stand_in))) or check_in(reader, tried):
            alone = (*name, *words_at(str(model.low or 1), place_of(name)))
            if not vocabulary.clashes(" ".join(keys)) and not reader.hints.is_a_mistake(
                alone, reader.names, reader.reads
            ):
                return name
    return ()


def not_yet_read(reader: Reader, lines: Iterable[Line]) -> list[tuple[Line, Phrase]]:
    """The clauses and facts that the rules' own words do not cover."""
    phrases = (
        (line, phrase)
        for line in lines
        for part in (line, line.branch)
        if part
        for phrase in (*part.clauses, *facts_in(part.tests))
    )
    return [(line, phrase) for line, phrase in phrases if not reader.is_literal(phrase)]


def new_skills(reader: Reader, stats: Sequence[Line], open_phrases: Sequence[tuple[Line, Phrase]]) -> Iterator[Trait]:
    """`stats` are the lines under actors. A skill that only they have, or that none of them has, gets a warning."""
    model, found = _first_skill(reader.vocabulary), dict[str, Phrase]()
    if model is None:
        return
    for phrase in (phrase for line in stats if line.shape == "plain" for phrase in line.clauses):
        if len(found) < _MOST_NEW and (name := new_skill_in(reader, phrase, is_stat=True)):
            found.setdefault(" ".join(keys_of(name)), name)
    rest = " , ".join(" ".join(keys_of(phrase)) for _, phrase in open_phrases)
    reader.problems += [unused(reader, name) for said, name in found.items() if f" {said} " not in f" {rest} "]
    for line, phrase in [each for each in open_phrases if each[0].shape != "expect"][:_MOST_NEW]:
        is_action = line.shape == "labelled" and reader.names.find(line.head)
        for way in _ways_in(reader, phrase):
            name = new_skill_in(reader, way, is_stat=False)
            is_rating = bool(name) and len(name) + 1 == len(way)
            if name and (is_action or not is_rating) and found.setdefault(" ".join(keys_of(name)), name) is name:
                message = f'the rules have no skill "{spelt(name)}", and no actor has it'
                hint = (
                    "it counts as a skill for this roll"
                    if is_rating
                    else "if that is right, everyone rolls it untrained"
                )
                reader.problems.append(Problem(message, place_of(name), hint, warning=True))
    yield from (replace(model, name=name, help="A skill that the game lacks.", forms=()) for name in found)


def _ways_in(reader: Reader, phrase: Phrase) -> Iterator[Phrase]:
    """Each of the rolls that "or" joins. One with no number has that of the first."""
    phrase = without_ending(split_at_results(phrase)[0][1:])[0] or phrase if keys_of(phrase)[0] == "check" else phrase
    ways = list(filter(None, split_at(_without_purpose(_opened(reader, phrase)), "or")))
    ways += filter(None, map(_without_purpose, split_at(phrase, "or")[len(ways) :]))
    at = next((at for at, token in enumerate(ways[0]) if token.kind in NUMBERS), -1) if ways else -1
    for number, way in enumerate(ways):
        is_bare = 0 < number < len(split_at(_without_purpose(phrase), "or")) and all(t.kind == "word" for t in way)
        yield ways[0][: at + 1] + way if is_bare else way


def implied_skill(reader: Reader, parts: Sequence[Part], where: str) -> list[Clause]:
    """A skill with its number is the one that is rolled, unless the line says what is."""
    clauses = [part for part in parts if isinstance(part, Clause) and not happens(part, where) and not part.who]
    rated = [clause for clause in clauses if clause.word.is_skill and not clause.cancels]
    named = words_at(rated[0].word.name, rated[0].place) if rated else ()
    word = reader.word_of(named)
    if not isinstance(word, Term) or not word.approach:
        return []
    if any(clause.word in (word, core.OPTION, core.PASS) for clause in clauses):
        return []
    if len({clause.word for clause in rated}) > 1:
        hint = f"add the one that is rolled: {listed(dict.fromkeys(each.word.name for each in rated), 'or')}"
        reader.problems.append(Problem("either of these skills could be rolled", rated[1].place, hint, doubt=True))
        return []
    return [Clause(word, reader.matches(named)[0].value, rated[0].place, spelt(named), origin=reader.origin)]

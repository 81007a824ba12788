"""The words that a script brings: custom traits, listed skills, and the names of its results."""

from collections.abc import Iterator

from msgspec.structs import replace

from chasedsl.prep import core_words as core
from chasedsl.prep.words import Audience, Reading, ResultWord, Trait, TraitList, Value, Word
from chasedsl.problems import Problem, Source
from chasedsl.rules.rolls import STATUSES
from chasedsl.script.blocks.outline import Outline
from chasedsl.script.clauses.names import Names
from chasedsl.script.clauses.vocabulary import CUSTOM, Vocabulary
from chasedsl.syntax.keywords import LINE_STARTERS
from chasedsl.syntax.lines import Line, Phrase, declares_trait, keys_of, place_of, spelt, split_at
from chasedsl.syntax.parse import parse_clauses
from chasedsl.text import key

JOINERS = ("and", "or", "not", "for", "if", "lasting")
RESERVED = (*core.GROUPS, *STATUSES, "opponents", "player", "enemy", "anyone", "any", "all", "no", "is", "has")


def own_words(outline: Outline, vocabulary: Vocabulary, problems: list[Problem]) -> tuple[list[Word], Outline]:
    """The words, and the script with the lines that only list them set apart."""
    words: dict[str, Word] = {word.name: word for word in _custom_traits(outline, vocabulary, problems)}
    sections = []
    for section in outline.sections:
        lists = [line for line in section.lines if section.kind in ("setup", "rule") and _list_in(line, vocabulary)]
        for phrase, trait in (each for line in lists for each in _listed_traits(line, vocabulary)):
            if isinstance(words.get(trait.name), Value) or _collides(phrase, vocabulary):
                message = f'"{spelt(phrase)}" is already a word of this chase'
                problems.append(Problem(message, place_of(phrase), "give it another name"))
            elif any(token.kind != "word" for token in phrase):
                problems.append(
                    Problem("this line lists only names", place_of(phrase), "give the numbers under each actor")
                )
            else:
                words[trait.name] = trait
        sections.append(
            replace(section, lines=[replace(line, shape="list") if line in lists else line for line in section.lines])
            if lists
            else section
        )
    names = list(dict.fromkeys(name for name in _result_names(outline) if name not in words))
    results = [
        ResultWord(name, "A row of this script's results.", yields=True) for name in names if _is_free(name, vocabulary)
    ]
    asking = [Reading("result", "The row of the last roll.", words=names, yields=True)] if names else []
    return [*words.values(), *results, *asking], replace(outline, sections=tuple(sections))


def _list_in(line: Line, vocabulary: Vocabulary) -> TraitList | None:
    start = line.head or (line.clauses[0][:1] if line.clauses else ())
    return (
        vocabulary.of_kind(TraitList).get(" ".join(keys_of(start)))
        if line.shape in ("plain", "labelled", "list")
        else None
    )


def _listed_traits(line: Line, vocabulary: Vocabulary) -> Iterator[tuple[Phrase, Trait]]:
    listing = _list_in(line, vocabulary)
    assert listing
    phrases = line.clauses if line.head else (line.clauses[0][1:], *line.clauses[1:])
    for phrase in filter(None, (name for each in phrases for name in split_at(each, "and"))):
        name = " ".join(keys_of(phrase))
        yield (
            phrase,
            replace(listing.model, name=name, forms=[each.replace("NAME", name) for each in listing.model.forms]),
        )


def _result_names(outline: Outline) -> Iterator[str]:
    rows = (line for section in outline.sections if section.kind == "results" for line in section.lines)
    for line in (each for each in rows if each.shape == "row"):
        first = line.clauses[0] if line.clauses else ()
        if name := key(line.text or (first[0].key if len(first) == 1 and first[0].kind == "text" else spelt(first))):
            yield name


def _is_free(name: str, vocabulary: Vocabulary) -> bool:
    """Whether a row's name can be written without quotes, and would mean nothing else."""
    line = parse_clauses(Source("", "", name))
    words = line.clauses[0] if line and len(line.clauses) == 1 else ()
    return bool(words) and all(token.kind == "word" for token in words) and not _collides(words, vocabulary)


def _custom_traits(outline: Outline, vocabulary: Vocabulary, problems: list[Problem]) -> Iterator[Value]:
    seen: dict[str, Value] = {}
    lines = (line for section in outline.sections for line in section.lines if line.shape == "plain")
    for phrase in (phrase for line in lines for phrase in line.clauses if declares_trait(phrase)):
        for match in vocabulary.matches(phrase, Names()):
            if match.form.word is not core.CUSTOM_TRAIT:
                continue
            name, default = (*(capture.value for capture in match.captures), 0)[:2]
            words = phrase[match.captures[0].start : match.captures[0].end]
            kinds = keys_of(phrase[: match.captures[0].start])
            seen_by: Audience = "all" if "public" in kinds else "gm"
            trait = Value(
                key(name),
                "A custom trait.",
                default=default,
                group=CUSTOM,
                carries="value",
                seen_by=seen_by,
                shared="shared" in kinds,
            )
            if _collides(words, vocabulary):
                message = f'"{name}" is already a word of the rules, so it cannot be a custom trait'
                problems.append(Problem(message, place_of(words), "give it another name"))
            elif trait.name not in seen:
                seen[trait.name] = trait
                yield trait
            elif (first := seen[trait.name]).default != default or (first.seen_by, first.shared) != (
                seen_by,
                trait.shared,
            ):
                how = "public" if first.seen_by == "all" else "not public"
                how = how if first.seen_by != seen_by else "shared" if first.shared else "not shared"
                how = f"with the default {first.default}" if first.default != default else f"and is {how}"
                message = f'the custom trait "{name}" is already declared, {how}'
                problems.append(Problem(message, place_of(words), "keep one of them"))


def _collides(words: Phrase, vocabulary: Vocabulary) -> bool:
    keys = keys_of(words)
    name = " ".join(keys)
    if keys[0] in (*LINE_STARTERS, *RESERVED) or any(word in (*JOINERS, "of", "is") for word in keys):
        return True
    return bool(vocabulary.clashes(name) or is_a_clause(words, vocabulary))


def is_a_clause(words: Phrase, vocabulary: Vocabulary) -> bool:
    return any(not match.form.word.yields for match in vocabulary.matches(words, Names()))

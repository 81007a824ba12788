"""Lines sorted into blocks, with the included files in their places."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.prep.words import BlockKind, TraitList
from chasedsl.problems import Place, Problem
from chasedsl.script.clauses.names import Names, name_in
from chasedsl.script.clauses.vocabulary import Vocabulary
from chasedsl.script.clauses.wording import respellings
from chasedsl.script.pasted import with_pasted_blocks
from chasedsl.syntax.files import Bundle
from chasedsl.syntax.keywords import ACTOR_KINDS, HEADERS, LINE_STARTERS, PLAYED_KINDS
from chasedsl.syntax.lines import (
    Line,
    Phrase,
    Script,
    Token,
    as_text,
    declares_trait,
    keys_of,
    own_header,
    spelt,
    split_at,
    words_at,
)
from chasedsl.syntax.parse import inside
from chasedsl.text import key, nearest

MOST_ACTORS = 500
_COPIES = re.compile(r"\(?[x×]([0-9]{1,9})\)?")
_NOT_INCLUDED = ("round", "every round", "ending", *PLAYED_KINDS)


class Section(Struct, frozen=True, eq=False):
    """A header and its lines. Clauses after the header's colon are its first line.

    Two kinds are never written in a file: "override", terms that replace the script's own, and "declared", a line
    with which the GM has brought in an actor or a custom trait at the table.
    """

    kind: str
    head: Phrase
    place: Place
    lines: list[Line]
    secret: bool = False
    public: bool = False


class Outline(Struct, frozen=True):
    bundle: Bundle
    title: str
    sections: tuple[Section, ...]
    problems: tuple[Problem, ...]

    @property
    def is_library(self) -> bool:
        """Whether this is a file for others to include, which cannot be played."""
        return not any(section.kind in (*_NOT_INCLUDED, "pursuer", "prey") for section in self.sections)

    def actor_heads(self) -> dict[str, Phrase]:
        """By key, each actor's name as it is first declared, which is how a line can safely spell it."""
        heads = (section.head for section in reversed(self.sections) if section.kind in ACTOR_KINDS and section.head)
        return {key(name_in(head)): head for head in heads}


def outline(bundle: Bundle, vocabulary: Vocabulary) -> Outline:
    bundle = with_pasted_blocks(bundle, vocabulary)
    sorter = _Sorter(bundle, vocabulary)
    sorter.sort(bundle.main)
    title = sorter.title or bundle.main.source.name.rpartition(".")[0] or bundle.main.source.name
    return Outline(bundle, title, tuple(sorter.sections), tuple(sorter.problems))


class _Sorter:
    def __init__(self, bundle: Bundle, vocabulary: Vocabulary) -> None:
        self.bundle, self.vocabulary = bundle, vocabulary
        self.kinds = vocabulary.of_kind(BlockKind)
        headers = (line for script in bundle.scripts for line in script.lines if line.keyword in ACTOR_KINDS)
        self.actors = {keys_of(line.head) for line in headers}
        self.known = vocabulary.spellings() | {"secret"} | {word for name in self.actors for word in name}
        self.known |= {each.split()[0] for each in (*vocabulary.means, *vocabulary.labels, *vocabulary.unused)}
        own = {token.key for line in self._own_words() for clause in line.clauses for token in clause}
        self.known |= own
        self.kinds = {name: word for name, word in self.kinds.items() if not (word.yields and name in own)}
        self.sections: list[Section] = []
        self.problems: list[Problem] = []
        self.title: str | None = None

    def _own_words(self) -> Iterator[Line]:
        lines = (line for script in self.bundle.scripts for line in script.lines)
        lists = self.vocabulary.of_kind(TraitList)
        return (
            line
            for line in lines
            if any(map(declares_trait, line.clauses))
            or (line.clauses and (line.head or line.clauses[0])[0].key in lists)
        )

    def sort(self, script: Script) -> None:
        is_main = script is self.bundle.main
        current = Section("setup", (), Place(script.source), [])
        self.sections.append(current)
        in_rounds = False
        for above, written in zip((None, *script.lines), script.lines, strict=False):
            is_under_actor = current.kind in ACTOR_KINDS
            line = self._as_header(written, is_under_actor) if written.shape in ("labelled", "plain") else written
            self._check_wrapping(above, line)
            if line.shape == "directive":
                self._directive(line, is_main, in_rounds)
            elif line.shape == "header":
                kind = "round" if line.keyword == "rounds" else line.keyword
                first = [Line("plain", line.place, clauses=line.clauses)] if line.clauses else []
                current = Section(kind, line.head, line.place, first, line.secret, line.public)
                in_rounds |= kind == "round"
                if kind in _NOT_INCLUDED and not is_main:
                    hint = "it can hold actors, settings, tables, clocks, rules and scenes"
                    self.problems.append(Problem(f'an included file cannot have a "{kind}" block', line.place, hint))
                elif kind in ACTOR_KINDS and (line.text != "broken" or line.head):
                    current = self._actors(current, line)
                elif line.text != "broken":
                    self.sections.append(current)
                if line.number_sign and kind in ACTOR_KINDS and not line.clauses:
                    self.problems.append(number_sign_problem(line.number_sign))
            else:
                current.lines.append(line)

    def _check_wrapping(self, above: Line | None, line: Line) -> None:
        if not above or above.shape != "aloud" or above.place.line + 1 != line.place.line:
            return
        words = line.head or (line.clauses[0] if line.keyword == "chase" else ())
        is_prose = line.shape in ("header", "directive") and bool(words) and words[0].raw[0].islower()
        if line.keyword in ACTOR_KINDS or is_prose:
            hint = "if the text above goes on, start this line with >; if not, put a blank line above it"
            self.problems.append(
                Problem("this could be a header, or text that has wrapped", line.place, hint, doubt=True)
            )

    def _actors(self, section: Section, line: Line) -> Section:
        """A header can declare several. The lines below `Guard x3` are for each of them."""
        heads = [section.head]
        if not line.head and line.clauses:  # as a transcript has it: "Pursuers: Ash, Bryn"
            first = line.clauses[0]
            at = next((at for at, token in enumerate(first) if token.kind == "colon"), 0)
            clauses = tuple(filter(None, (first[at + 1 :], *line.clauses[1:]))) if at else ()
            heads = [first[:at]] if at else [name for each in line.clauses for name in split_at(each, "and") if name]
            section = replace(section, lines=[Line("plain", line.place, clauses=clauses)] * bool(clauses))
        if traits := self._traits_after(line.head):
            section = replace(section, lines=[Line("plain", line.place, clauses=traits), *section.lines])
        *others, last = [copies(_without_remark(head)) for head in heads] or [[()]]
        self.sections += [replace(section, head=head, lines=[]) for each in others for head in each]
        self.sections += [replace(section, head=head) for head in last]
        if others:  # a line below a list of names is nobody's own
            self.sections.append(section := Section("setup", (), line.place, []))
        return section

    def _traits_after(self, head: Phrase) -> tuple[Phrase, ...]:
        """What is in parentheses after a name, if any of it is a trait. Otherwise it is a remark."""
        held = inside(head[-1]) if len(head) > 1 and head[-1].kind == "aside" else ()
        spellings = (each for phrase in held for each in (phrase, *respellings(phrase, self.vocabulary)))
        return held if any(self.vocabulary.matches(each, Names()) for each in spellings) else ()

    def _directive(self, line: Line, is_main: bool, in_rounds: bool) -> None:
        if in_rounds:
            self.problems.append(Problem(f'"{line.keyword}" belongs before the first round', line.place, "move it up"))
        if line.place in self.bundle.included:
            self.sort(self.bundle.included[line.place])
        if line.keyword != "chase":
            return
        title = [token for clause in line.clauses for token in clause]
        if len(title) > 1 and any(token.kind in ("text", "colon") for token in title):
            hint = 'write it as: chase "Title"; a name that starts with Chase needs quotes'
            self.problems.append(Problem("a chase's title goes in quotes", line.clauses[0][0].place, hint))
        elif is_main and self.title is not None:
            self.problems.append(Problem("this chase already has a title", line.place, "remove one of them"))
        elif is_main:
            self.title = title[0].key if title[0].kind == "text" else ", ".join(map(spelt, line.clauses))

    def _as_header(self, line: Line, is_under_actor: bool) -> Line:
        """A plugin's header, or a misspelt keyword: taken as meant, so that the lines below are not blamed."""
        start, clauses = (line.head, line.clauses) if line.head else (line.clauses[0], line.clauses[1:])
        words = keys_of(start)
        if words in self.actors:
            return line
        if kind := own_header(start, self.kinds):
            is_secret = words[0] == "secret"
            start, words, line = start[is_secret:], words[is_secret:], replace(line, secret=is_secret)
            head = start[len(kind.split()) :] if words[0] == kind.split()[0] else start[:-2]
            return replace(line, shape="header", keyword=kind, head=head, clauses=clauses, place=start[0].place)
        if start[0].kind != "word" or (words[0] in self.known and words[0] not in self.kinds):
            return line
        if words[0] in self.kinds:
            if not line.head and start[-1].kind != "text":
                return line
            if line.head and [token.kind for token in start[1:]] in ([], ["number"]) and clauses:
                return replace(line, shape="header", keyword=words[0], head=(), clauses=clauses, place=start[0].place)
            hint = f'write it like this: {words[0]} "Name"'
            self.problems.append(Problem("this block needs a name in quotes, and nothing more", start[0].place, hint))
            name = Token("text", '""', start[-1].key, start[-1].place)
            return Line("header", line.place, words[0], (name,), clauses=clauses)
        meant = nearest(words[0], [*LINE_STARTERS, *self.kinds], 0.74) if len(self.problems) < 100 else None
        if words[0] == "every" or (meant == "every" and len(words) == 2):
            self.problems.append(Problem("this header is misspelt", start[0].place, 'did you mean "every round"?'))
            return Line("header", line.place, "every round", clauses=clauses)
        is_stat = is_under_actor and start[-1].kind in ("number", "signed") and meant not in ("round", "rounds")
        if not meant or is_stat or meant == "every" or (len(start) == 1 and line.head and clauses):
            return line
        self.problems.append(
            Problem(f'no line starts with "{start[0].raw}"', start[0].place, f'did you mean "{meant}"?')
        )
        if meant in HEADERS or meant in self.kinds:
            return Line("header", start[0].place, meant, start[1:], clauses=clauses)
        return Line("broken", line.place)


def _without_remark(head: Phrase) -> Phrase:
    return head[:-1] if len(head) > 1 and head[-1].kind == "aside" and not _COPIES.fullmatch(head[-1].key) else head


def copies(head: Phrase) -> list[Phrase]:
    """`Guard x3` is Guard 1 to Guard 3. Past the limit on actors, one more is enough to be refused."""
    found = _COPIES.fullmatch(head[-1].key) if len(head) > 1 and head[-1].kind != "text" else None
    if not found or not int(found[1]):
        return [head]
    names = [(*head[:-1], *words_at(str(n + 1), head[-1].place)) for n in range(min(int(found[1]), MOST_ACTORS + 1))]
    if head[0].kind == "text" and len(head) == 2:
        return [(as_text((replace(text, raw=text.key), number)),) for text, number in names]
    return names


def number_sign_problem(place: Place) -> Problem:
    hint = 'put the name in quotes, like "Guard #2", or put a space after the # to start a comment'
    return Problem("# starts a comment, so it cannot be part of a bare name", place, hint)

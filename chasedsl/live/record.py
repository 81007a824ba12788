"""The script with what was played written into it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.problems import ChaseError, Problem, Source
from chasedsl.script.names import name_in
from chasedsl.script.outline import Outline, Section
from chasedsl.script.parse import parse, parse_clauses
from chasedsl.script.scenario import Scenario
from chasedsl.script.syntax import Junction, Line, Phrase, Token, keys_of, spelt
from chasedsl.text import key

TYPED = "typed"


class Edit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One change to round `round`, where 0 is the setup.

    pin: it is a copy of the block `names[0]`. order: the actions of `names` come first. clauses: `text` joins the
    action of `names[0]`. line: `text` goes below that action, or with no name, above the first. ending: it goes
    there. swap: it replaces the line at `names[0]`. drop: the clauses at `names` go. actor: `text` declares one.
    """

    kind: Literal["pin", "order", "clauses", "line", "ending", "swap", "drop", "actor"]
    round: int = 0
    text: str = ""
    names: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def typed_line(text: str, name: str = TYPED) -> Line:
    source = Source(name, TYPED, text)
    if clauses := parse_clauses(source):
        return clauses
    script, problems = parse(source)
    if problems or len(script.lines) != 1:
        raise ChaseError(*problems or [Problem("type one line at a time")])
    return script.lines[0]


def source_name(edit_number: int) -> str:
    """What is typed is named by its edit, so that each clause has an id of its own."""
    return f"{TYPED} {edit_number}"


def is_typed(source: Source) -> bool:
    return source.path == TYPED


def rewritten(lines: Iterable[Line], change: Callable[[Phrase], Phrase]) -> list[Line]:
    """With each clause changed. An empty one is gone, and so is a line that has nothing else to say."""
    kept = []
    for line in lines:
        clauses = tuple(filter(None, map(change, line.clauses)))
        if clauses or not line.clauses or line.shape == "option":
            kept.append(replace(line, clauses=clauses))
        elif line.shape != "plain":
            kept.append(replace(line, clauses=typed_line("acts" if line.shape == "labelled" else 'note ""').clauses))
    return kept


class Round:
    """A round's lines, taken apart so that more can be put in."""

    def __init__(self, section: Section | None, actor_of: Callable[[Phrase], str | None]) -> None:
        self.section = section
        self.opening: list[Line] = []
        self.actions: dict[str, list[Line]] = {}
        self.closing: list[Line] = []
        lines = self.opening
        for line in section.lines if section else ():
            if line.shape == "labelled" and (actor := actor_of(line.head)):
                lines = self.actions[actor] = []
            lines = self.closing if line.shape == "then" else lines
            lines.append(line)

    @property
    def lines(self) -> list[Line]:
        return [*self.opening, *(line for lines in self.actions.values() for line in lines), *self.closing]

    def change(self, how: Callable[[list[Line]], list[Line]]) -> None:
        self.opening, self.closing = how(self.opening), how(self.closing)
        self.actions = {actor: how(lines) for actor, lines in self.actions.items()}


class Record:
    def __init__(self, script: Scenario, edits: Sequence[Edit]) -> None:
        self.base = script.outline
        self.sections = [replace(section, lines=list(section.lines)) for section in self.base.sections]
        self.rounds: dict[int, Round] = {}
        self.heads = self.base.actor_heads()
        self.every = self.taken_apart(next((s for s in self.sections if s.kind == "every round"), None))
        for number, edit in enumerate(edits):
            self._apply(edit, source_name(number))

    def _actor_of(self, head: Phrase) -> str | None:
        declared = self.heads.get(key(name_in(head)))
        return name_in(declared) if declared else None

    def spelling(self, actor: str) -> str:
        return spelt(self.heads[key(actor)])

    def not_for(self, line: Line, actors: Sequence[str]) -> Line:
        """An `on` line that passes these actors by."""
        others = [typed_line(f"is not {self.spelling(actor)}").clauses[0] for actor in actors]
        return replace(line, tests=(Junction("and", (*others, *line.tests)),)) if others else line

    def taken_apart(self, section: Section | None) -> Round:
        return Round(section, self._actor_of)

    def outline(self) -> Outline:
        played = [self.as_section(number, each, "played") for number, each in self.rounds.items()]
        return replace(self.base, sections=(*self.sections, *played))

    def as_section(self, number: int, round: Round, kind: str) -> Section:
        place = round.section.place if round.section else self.sections[0].place
        title = [token for token in round.section.head if token.kind == "text"] if round.section else []
        return Section(kind, (Token("number", str(number), str(number), place), *title), place, round.lines)

    def _apply(self, edit: Edit, source: str) -> None:
        if edit.kind == "pin":
            blocks = (s for s in self.sections if s.kind in ("round", "scene") and s.place.id in edit.names)
            self.rounds[edit.round] = self.taken_apart(next(blocks, None))
        elif edit.kind == "order":
            round = self.rounds[edit.round]
            first = {name: round.actions.get(name) or self._new_action(name, source) for name in edit.names}
            round.actions = first | round.actions
        elif edit.kind == "drop":
            self._drop(edit)
        else:
            self._add(edit, typed_line(edit.text, source))

    def _new_action(self, actor: str, source: str) -> list[Line]:
        return list(self.every.actions.get(actor) or [typed_line(f"{self.spelling(actor)}: acts", source)])

    def _drop(self, edit: Edit) -> None:
        def without(lines: list[Line]) -> list[Line]:
            return rewritten(lines, lambda clause: () if clause[0].place.id in edit.names else clause)

        round = self.rounds.get(edit.round)
        if round and any(clause[0].place.id in edit.names for line in round.lines for clause in line.clauses):
            round.change(without)
        else:
            self.sections = [replace(section, lines=without(section.lines)) for section in self.sections]

    def _add(self, edit: Edit, line: Line) -> None:
        if edit.kind == "actor":
            traits = [Line("plain", line.place, clauses=line.clauses)] if line.clauses else []
            self.sections.append(Section("actor", line.head, line.place, traits))
            self.heads.setdefault(key(name_in(line.head)), line.head)
        elif edit.kind == "ending" or edit.round == 0:
            kind = "ending" if edit.kind == "ending" else "setup"
            main = self.base.bundle.main.source
            own = [s for s in self.sections if s.kind == kind and (kind == "ending" or s.place.source is main)]
            if not own:
                self.sections.append(Section(kind, (), line.place, []))
            (own or self.sections)[-1].lines.append(line)
        elif edit.kind == "clauses":
            lines = self.rounds[edit.round].actions[edit.names[0]]
            kept = tuple(clause for clause in lines[0].clauses if keys_of(clause) != ("acts",))
            lines[0] = replace(lines[0], clauses=kept + line.clauses)
        elif edit.names and edit.kind == "line":
            self.rounds[edit.round].actions[edit.names[0]].append(line)
        else:
            self._add_above(self.rounds[edit.round], edit, line)

    def _add_above(self, round: Round, edit: Edit, line: Line) -> None:
        # A round's own options and labelled lines replace those of every round, so these come with the first.
        family = _family(line)
        if family and family not in map(_family, round.opening):
            round.opening += [each for each in self.every.opening if _family(each) == family]
        if edit.kind == "swap":
            round.opening = [line if each.place.id in edit.names else each for each in round.opening]
        else:
            round.opening.append(line)


def _family(line: Line) -> str:
    if line.shape == "labelled":
        return f"labelled {line.head[0].key}"
    return "option" if line.shape == "option" else ""

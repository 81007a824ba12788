"""A checked script: what the engine plays. Each piece is compared by identity, and knows its place."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from chasedsl.problems import Place, Problem
from chasedsl.rules.rulebook import Rulebook
from chasedsl.rules.words import Fact, Phrased, Reading, Term
from chasedsl.script.names import Who
from chasedsl.script.vocabulary import Vocabulary
from chasedsl.text import key

if TYPE_CHECKING:
    from chasedsl.script.outline import Outline
    from chasedsl.script.reader import Reader

FOR_GOOD = 0
"""The `rounds` of a clause that holds `from now on`."""


class Clause(Struct, frozen=True, eq=False):
    """A word with its value. `text` is all of it as written, and `words` that without `for` and `lasting`.

    `cancels` is `no TERM`; the value is then the one cancelled, or None for any.
    """

    word: Phrased
    value: Any
    place: Place
    text: str
    adds: bool = False
    label: str = ""
    who: Who | None = None
    rounds: int | None = None
    cancels: bool = False
    words: str = ""


class Lookup(Struct, frozen=True):
    word: Reading | Term
    who: Who | None = None


class Check(Struct, frozen=True, eq=False):
    """One fact. With a group as `who`, it must hold for `at_least` members (None is all) and `at_most`."""

    kind: Literal["compare", "status", "role", "name", "has", "uses", "term", "fact"]
    subject: Lookup | Term | Fact | int | str
    place: Place
    text: str
    comparison: str = "="
    other: Any = None
    negated: bool = False
    who: Who | None = None
    at_least: int | None = 1
    at_most: int | None = None


class Combined(Struct, frozen=True, eq=False):
    joiner: Literal["and", "or", "not"]
    parts: tuple[Check | Combined, ...]
    place: Place
    text: str


Condition = Check | Combined


class Effects(Struct, frozen=True, eq=False):
    """Clauses that play in order, and the `drew` clauses for their draws. `only_words` if they change nothing."""

    clauses: tuple[Clause, ...] = ()
    drew: tuple[Clause, ...] = ()
    only_words: bool = False

    @property
    def text(self) -> str:
        return ", ".join(clause.text for clause in self.clauses)


class Branch(Struct, frozen=True, eq=False):
    condition: Condition
    then: Effects
    otherwise: Effects | None
    place: Place


class Aloud(Struct, frozen=True, eq=False):
    text: str
    place: Place


class Expect(Struct, frozen=True, eq=False):
    actor: str | None
    facts: tuple[Condition, ...]
    place: Place


Statement = Effects | Branch | Aloud | Expect


class Trigger(Struct, frozen=True, eq=False):
    """An `on` line. `order` is its position in the script, and `cause` the name that the transcript gives it."""

    moment: str
    who: Who | None
    condition: Condition | None
    effects: Effects
    once: bool
    order: int
    cause: str
    place: Place


class Scope(Struct, frozen=True, eq=False):
    """What holds within a block, an option or an action. Each term's clauses stand narrowest first."""

    terms: dict[str, tuple[Clause, ...]] = {}
    triggers: tuple[Trigger, ...] = ()

    def value(self, name: str) -> Any:
        """What a term is set to right here, or None."""
        return next((each.value for each in self.terms.get(name, ()) if not each.adds and not each.cancels), None)


class Written(Struct, frozen=True, eq=False):
    """What the script says a roll came to: its faces, its result in words, or both."""

    faces: Clause | None = None
    result: Clause | None = None

    @property
    def place(self) -> Place:
        clause = self.faces or self.result
        assert clause
        return clause.place


class Option(Struct, frozen=True, eq=False):
    name: str
    who: Who | None
    scope: Scope
    effects: Effects
    once: bool
    place: Place
    text: str

    def term(self, name: str) -> Any:
        return self.scope.value(name)


class Action(Struct, frozen=True, eq=False):
    """An actor's action, or a line of a plugin's own kind. `picks_option` unless it has an approach of its own."""

    actor: str
    place: Place
    scope: Scope
    effects: Effects
    description: str = ""
    option: Clause | None = None
    passes: bool = False
    written: Written | None = None
    chose: tuple[Clause, ...] = ()
    picks_option: bool = True
    lines: tuple[Statement, ...] = ()

    def term(self, name: str) -> Any:
        return self.scope.value(name)


class Block(Struct, frozen=True, eq=False):
    """`kind` is its header's word. `opening` is the lines above the first action, and `closing` those below `then`."""

    kind: str
    title: str
    place: Place
    id: str = ""
    scope: Scope = Scope()
    opening: tuple[Statement, ...] = ()
    options: tuple[Option, ...] = ()
    actions: dict[str, Action] = {}
    closing: tuple[Statement, ...] = ()
    labelled: dict[str, tuple[Action, ...]] = {}
    drew: tuple[Clause, ...] = ()
    numbers: range = range(0)

    def term(self, name: str) -> Any:
        return self.scope.value(name)


class Row(Struct, frozen=True, eq=False):
    first: int
    last: int
    name: str
    effects: Effects
    place: Place


class Table(Struct, frozen=True, eq=False):
    name: str
    rows: tuple[Row, ...]
    place: Place


class Actor(Struct, frozen=True, eq=False):
    """`role` is None for one who takes no part. One who `joins` takes it only once a line brings it in."""

    name: str
    role: str | None
    block: Block
    joins: bool = False


class Scenario(Struct, frozen=True, eq=False, dict=True):
    """`setup` holds the `rule` blocks too, after the setup itself. `played` are rounds that live play has fixed."""

    title: str
    rules: Rulebook
    vocabulary: Vocabulary
    actors: dict[str, Actor]
    setup: tuple[Block, ...]
    every_round: Block
    rounds: dict[int, Block]
    scenes: dict[str, Block]
    sections: tuple[Block, ...]
    tables: dict[str, Table]
    ending: Block
    played: dict[int, Block]
    outline: Outline
    reader: Reader
    warnings: list[Problem]

    @cached_property
    def cast(self) -> dict[str, str]:
        """The role of everyone who takes part, in the order of declaration."""
        return {actor.name: actor.role for actor in self.actors.values() if actor.role}

    @cached_property
    def sides(self) -> dict[str, tuple[str, ...]]:
        return {role: tuple(name for name in self.cast if self.cast[name] == role) for role in ("pursuer", "prey")}

    @cached_property
    def players(self) -> str | None:
        """The role that the players have, in a system that tells."""
        return self.rules.system.players(self)

    @cached_property
    def round_blocks(self) -> tuple[Block, ...]:
        """Each block that can be a round, once."""
        return tuple(dict.fromkeys((*self.rounds.values(), *self.scenes.values(), *self.played.values())))

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {block.id: block for block in (*self.round_blocks, *self.sections)}

    @cached_property
    def destinations(self) -> dict[str, Block]:
        """Where `go to` can lead, by title."""
        return {key(block.title): block for block in (*self.rounds.values(), *self.scenes.values()) if block.title}

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """Where the engine keeps what follows from the script alone."""
        return {}

    def setting(self, name: str, default: Any = None) -> Any:
        """The value of a term that the setup gives to the whole chase."""
        found = (clause for block in reversed(self.setup) for clause in block.scope.terms.get(name, ()))
        clause = next((clause for clause in found if clause.who is None), None)
        return default if clause is None or clause.cancels else clause.value

    def role_of(self, group: str) -> str | None:
        if group in ("players", "enemies"):
            return "prey" if (self.players == "prey") == (group == "players") else "pursuer"
        return {"prey": "prey", "pursuers": "pursuer"}.get(group)

    def covers(self, who: Who | None, actor: str | None) -> bool:
        """Whether a `for` takes in this actor. Only what has no `for` is about the chase as a whole."""
        if who is None or actor is None:
            return who is None
        if who.name:
            return who.name == actor
        return who.group in ("everyone", "actor") or self.role_of(who.group) == self.cast.get(actor)

    def offers(self, option: Option, actor: str) -> bool:
        """An option without `for` is the players', or everyone's in a system that has no players."""
        return self.covers(option.who, actor) if option.who else self.players in (None, self.cast.get(actor))

    def ever_sets(self, actor: str, term: str) -> bool:
        """Whether any line might give the actor this term: one of its own, or one that is under no actor."""
        own = self.actors[actor].block.scope.terms.get(term, ())
        return any(not clause.adds for clause in own) or term in self._set_outside_actors

    @cached_property
    def _set_outside_actors(self) -> set[str]:
        scopes = (actor.block.scope for actor in self.actors.values())
        own = {clause.place for scope in scopes for clauses in scope.terms.values() for clause in clauses}
        return {
            clause.word.name for clause in self.reader.clauses.values() if clause.place not in own and not clause.adds
        }

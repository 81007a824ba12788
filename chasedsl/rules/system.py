"""A rule system, and the things it hands to the engine."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct, structs

from chasedsl.rules.dice import Dice, Throw

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase
    from chasedsl.script.scenario import Option, Scenario

STATUSES = ("running", "caught", "escaped", "prevailed", "out")
_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("label", "says", "why", "status"), str),
    **dict.fromkeys(("add", "divide", "plus", "progress"), int),
    **dict.fromkeys(("facts", "moments"), tuple),
    "to": int | None,
    "dice": Dice,
}


class Record(Struct, frozen=True):
    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return structs.replace(self, **changes)

    def complaint(self) -> str:
        """What a plugin should have given in place of this, if one of its fields is of the wrong kind."""
        for name in self.__struct_fields__:
            kind = _FIELDS.get(name, object)
            if name == "divide" and getattr(self, name) == 0:
                return "a Modifier that does not divide by 0"
            if not isinstance(getattr(self, name), kind):
                return f"a {type(self).__name__} whose {name} is of type {getattr(kind, '__name__', kind)}"
        return ""


class Modifier(Record, frozen=True):
    """A labelled change to a number. `to` replaces its base, `add` is added, and `divide` comes last, rounding down."""

    label: str
    add: int = 0
    to: int | None = None
    divide: int = 1

    def __str__(self) -> str:
        if self.to is not None:
            return f"{self.label} {self.to}".strip()
        return f"{f'÷{self.divide}' if self.divide != 1 else f'{self.add:+}'} {self.label}".strip()


class Roll(Record, frozen=True):
    """A roll that is ready to throw.

    `says` is what to roll ("7 dice, 10-again") and `why` how that came about. `plus` is added to the dice's score.
    `facts` are what conditions can ask about it afterwards; "uses" names its traits, joined by " + ".
    """

    dice: Dice
    says: str
    why: str = ""
    plus: int = 0
    facts: tuple[tuple[str, int | str | None], ...] = ()

    def fact(self, name: str) -> Any:
        return dict(self.facts).get(name)


class Result(Record, frozen=True):
    """What a throw means. `progress` is in the actor's favour. `success` says which moment comes, with `moments`.

    The engine adds the `throw`, and the roll's facts to these.
    Of two facts with one name, the later counts.
    """

    says: str
    success: bool
    progress: int = 0
    moments: tuple[str, ...] = ()
    facts: tuple[tuple[str, int | str | None], ...] = ()
    throw: Throw = Throw(0)

    def fact(self, name: str) -> Any:
        return dict(self.facts).get(name)


class Prospects(Record, frozen=True):
    """A roll that an actor could make, with its chance of success and the progress to expect."""

    roll: Roll | None
    success: float = 0.0
    progress: float = 0.0


class Outcome(Record, frozen=True):
    """An actor is about to leave the chase. A status of "running" keeps it in."""

    status: str
    says: str = ""

    def complaint(self) -> str:
        known = self.status in STATUSES
        return super().complaint() if known else f"an Outcome whose status is one of {', '.join(STATUSES)}"


class Bar(Record, frozen=True):
    """A progress bar: `value` out of `full`, with `says` beside it. `actor` is None for a bar that is shared."""

    label: str
    value: int
    full: int
    says: str
    actor: str | None = None


class Track(Record, frozen=True):
    """A row of numbered boxes on the printed sheet: `first` to `boxes`, then some `spare` ones.

    The box `start` is ringed, and those up to `ticked` are filled in.
    """

    label: str
    boxes: int
    actor: str | None = None
    first: int = 1
    spare: int = 0
    start: int | None = None
    ticked: int = 0


class System:
    """A game's chase rules. Subclass it, and yield an instance from `vocabulary`.

    The methods are listed in the order that a chase calls them. A system keeps nothing on itself: what it must
    remember goes through `chase.remember`.
    """

    name: str = ""
    """Set when it is loaded, to the name of its file or its entry point."""
    help: str = ""
    credit: str = ""
    reminder: Sequence[str] = ()
    """The rules in a few lines, for the printed sheet."""
    choices: str = "an actor with options takes the one with the most expected progress"
    """How `best_option` chooses, for the odds to say."""
    starter: str = ""
    """The commented script that `chase new` writes."""
    limit: int = 100
    at_limit: str | None = None
    """What becomes of prey still running after `limit` rounds: "escaped", "caught" or None."""
    scores: range | None = None
    """The scores that `result` understands, if not all."""
    hooks: type | None = None
    """A class of `@hookspec` methods that the system offers to its variants."""

    def players(self, scenario: Scenario) -> str | None:
        """The role that the players have, if the game tells them from their enemies."""
        return None

    def fates(self, scenario: Scenario) -> Mapping[str, str]:
        """Words to show in place of "caught" and "escaped". They must fit after "was"."""
        return {}

    def start(self, chase: Chase) -> None:
        """The chase begins, and the actors have their starting values."""

    def join(self, chase: Chase, actor: str) -> None:
        """An actor has come into a chase that is under way."""

    def settle(self, chase: Chase) -> None:
        """The round's opening lines have played, and nobody has acted yet."""

    def order(self, chase: Chase) -> Sequence[str]:
        """Who acts in this round, first to last."""
        return (*chase.lineup("pursuer"), *chase.lineup("prey"))

    def has_turn(self, chase: Chase, actor: str) -> bool:
        """Whether a running actor takes its place in the order, now that it has come."""
        return True

    def best_option(self, chase: Chase, actor: str, options: Sequence[Option]) -> Option | None:
        """The option that an actor takes when nobody chooses for it."""
        return max(options, key=lambda option: round(chase.prospects(actor, option).progress, 9))

    def begin_turn(self, chase: Chase, actor: str) -> None:
        """The action's effects have played, and the actor is about to roll, pass or lose its action."""

    def idle(self, chase: Chase, actor: str) -> None:
        """The actor passes or loses its action."""

    def uses(self, chase: Chase, actor: str) -> Sequence[str]:
        """The traits that the actor's roll would use."""
        return ()

    def roll(self, chase: Chase, actor: str) -> Roll | None:
        """Put the actor's roll together. None means that the action needs no roll."""
        raise NotImplementedError(f"the rule system {self.name} must define roll()")

    def result(self, chase: Chase, actor: str, roll: Roll, throw: Throw) -> Result:
        """Say what a throw means, without making it happen."""
        raise NotImplementedError(f"the rule system {self.name} must define result()")

    def resolve(self, chase: Chase, actor: str, result: Result) -> None:
        """Make the result happen."""
        if result.progress:
            chase.then(self.gain_ground, actor, result.progress)

    def gain_ground(self, chase: Chase, actor: str, amount: int) -> None:
        """Move the chase in the actor's favour, or against it if `amount` is negative."""
        raise NotImplementedError(f"the rule system {self.name} must define gain_ground()")

    def moves_as_one(self, scenario: Scenario, role: str) -> bool:
        """Whether ground that this side gains together counts once."""
        return False

    def end_turn(self, chase: Chase, actor: str) -> None:
        """The action's `on` lines are done."""

    def opponents(self, chase: Chase, actor: str) -> Sequence[str]:
        """Whom `opponent` means."""
        return chase.running(chase.other_side(actor))

    def term_changed(self, chase: Chase, actor: str | None, name: str) -> None:
        """An effect has changed a term, for an actor or for all."""

    def leave(self, chase: Chase, actor: str) -> None:
        """The actor is about to leave the chase."""

    def end_round(self, chase: Chase) -> None:
        """The round's last lines have played, and the chase is still on."""

    def end(self, chase: Chase) -> None:
        """The chase is decided, and its last action is done. If all the prey are caught, the pursuers prevail."""
        if all(chase.status(prey) == "caught" for prey in chase.actors("prey")):
            for pursuer in chase.running("pursuer"):
                chase.finish(pursuer, "prevailed")

    def bars(self, chase: Chase) -> Iterable[Bar]:
        """How the chase stands."""
        return ()

    def tracks(self, chase: Chase) -> Iterable[Track]:
        """The boxes to tick on the printed sheet, as the chase begins."""
        return [
            Track("Progress" if bar.actor else bar.label, bar.full, bar.actor, ticked=bar.value)
            for bar in self.bars(chase)
        ]

    def elapsed(self, chase: Chase) -> str:
        """The time that has passed in the story, such as "about 2 minutes"."""
        return ""

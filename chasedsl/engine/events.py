"""All that can happen in a chase. The events know no game, so a log folds and prints without any plugin."""

import re
from typing import Any, Literal

from msgspec import Struct, structs

from chasedsl.rules.system import Bar

Facts = tuple[tuple[str, int | str | None], ...]


def _tag(name: str) -> str:
    return re.sub("(?<=.)([A-Z])", r"_\1", name).lower()


class Entry(Struct, frozen=True, tag=_tag, omit_defaults=True, forbid_unknown_fields=True):
    """A line of a log."""


class Event(Entry, frozen=True, kw_only=True):
    """`cause` names the rule behind it, if the plain rules are not. `line` is "file:line"."""

    cause: str = ""
    line: str = ""


class ChaseStarted(Event, frozen=True):
    """`fates` are this chase's own words for statuses, such as "won over" for "caught"."""

    title: str
    rules: str
    fates: tuple[tuple[str, str], ...] = ()


class ActorJoined(Event, frozen=True):
    actor: str
    role: Literal["pursuer", "prey"]


class RoundStarted(Event, frozen=True):
    """`block` is the id of what is played, `written` that of the script's block, and `following` the next number."""

    round: int
    title: str = ""
    block: str = ""
    written: str = ""
    following: int = 1


class TurnStarted(Event, frozen=True):
    actor: str
    text: str = ""


class OptionTaken(Event, frozen=True):
    actor: str
    name: str
    option: str


class DiceRolled(Event, frozen=True):
    """`purpose` is empty for an action's roll. `seeded` is whether the program threw the dice."""

    actor: str | None
    purpose: str
    says: str
    result: str
    score: int
    why: str = ""
    faces: tuple[int, ...] = ()
    facts: Facts = ()
    success: bool | None = None
    seeded: bool = False


class TurnEnded(Event, frozen=True):
    actor: str


class ValueSet(Event, frozen=True):
    """A starting value, or one that now stands for good. `actor` is None for a value that is shared."""

    actor: str | None
    name: str
    value: int
    carries: bool = False


class ValueChanged(Event, frozen=True):
    actor: str | None
    name: str
    by: int
    quiet: bool = False


class ValueExplained(Event, frozen=True):
    """How a value comes about. No rule reads it."""

    actor: str | None
    name: str
    value: int
    why: str


class ConditionGained(Event, frozen=True):
    actor: str
    name: str


class ConditionLost(Event, frozen=True):
    actor: str
    name: str


class Applied(Struct, frozen=True, array_like=True):
    """A term that was used as an effect `times` times, or a condition that will wear off.

    `rounds` is how many are left: 0 for good, -1 until the next roll. `age` is "coming" before its first round,
    "fresh" in it, and "old" after.
    """

    clause: str
    name: str
    rounds: int
    age: Literal["coming", "fresh", "old"]
    cause: str
    times: int = 1


class TermsChanged(Event, frozen=True):
    actor: str | None
    terms: tuple[Applied, ...]
    text: str = ""


class StatusChanged(Event, frozen=True):
    actor: str
    status: Literal["caught", "escaped", "prevailed", "out"]
    text: str = ""


class TextSaid(Event, frozen=True):
    """A "note" is for the GM only. A "remark" is the rules' own comment."""

    text: str
    voice: Literal["aloud", "say", "note", "remark"]


class _Kept(Event, frozen=True):
    actor: str | None
    name: str
    value: Any = None

    def __post_init__(self) -> None:
        if type(self.value) is list:  # as a log gives back a tuple
            structs.force_setattr(self, "value", _as_tuple(self.value))


def _as_tuple(value: Any) -> Any:
    return tuple(map(_as_tuple, value)) if isinstance(value, list) else value


class Remembered(_Kept, frozen=True):
    """Something that a plugin keeps in mind."""


class FlowChanged(_Kept, frozen=True):
    """Something that the engine keeps in mind: a lost action, a `once`, a `go to`."""


class ProgressShown(Event, frozen=True):
    bars: tuple[Bar, ...]


class ChaseEnded(Event, frozen=True):
    elapsed: str = ""


AnyEvent = (
    ChaseStarted
    | ActorJoined
    | RoundStarted
    | TurnStarted
    | OptionTaken
    | DiceRolled
    | TurnEnded
    | ValueSet
    | ValueChanged
    | ValueExplained
    | ConditionGained
    | ConditionLost
    | TermsChanged
    | StatusChanged
    | TextSaid
    | Remembered
    | FlowChanged
    | ProgressShown
    | ChaseEnded
)

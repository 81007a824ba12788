"""The state of a chase: flat slots, folded from events and from nothing else."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

from msgspec import Struct

from chasedsl.engine import events as e
from chasedsl.text import key

Slot = tuple[str, str | None, str]
"""A kind, an actor or None, and a name. A slot that was never written holds None."""
Writes = Iterable[tuple[Slot, Any]]

ROUND: Slot = ("round", None, "")
BLOCK: Slot = ("flow", None, "block")
FOLLOWING: Slot = ("flow", None, "following")
GO_TO: Slot = ("flow", None, "go to")
SETTLED: Slot = ("flow", None, "settled")
ACTING: Slot = ("flow", None, "acting")
OPTION: Slot = ("flow", None, "option")
SECTION: Slot = ("flow", None, "section")
DREW: Slot = ("flow", None, "drew")
OVER: Slot = ("flow", None, "over")
ENDED: Slot = ("flow", None, "ended")
SIDES_TURN: dict[str, Slot] = {role: ("flow", None, f"turn of the {role}") for role in ("pursuer", "prey")}
THIS_ROLL: Slot = ("roll", None, "")
LAST_TO_ACT: Slot = ("shown", None, "last to act")

_WRITES: dict[type, Callable[[Any, Mapping[Slot, Any]], Writes]] = {
    e.ActorJoined: lambda it, _: ((("role", it.actor, ""), it.role), (("status", it.actor, ""), "running")),
    e.RoundStarted: lambda it, _: (
        (ROUND, it.round),
        (BLOCK, it.block or None),
        (FOLLOWING, it.following),
        (GO_TO, None),
        (SETTLED, None),
        *((slot, None) for slot in SIDES_TURN.values()),
    ),
    e.TurnStarted: lambda it, _: ((ACTING, it.actor), (LAST_TO_ACT, it.actor)),
    e.OptionTaken: lambda it, _: ((OPTION, it.option),),
    e.DiceRolled: lambda it, _: () if it.purpose else ((THIS_ROLL, it.facts), (("roll", it.actor, ""), it.facts)),
    e.TurnEnded: lambda it, _: ((ACTING, None), (OPTION, None), (THIS_ROLL, None)),
    e.ValueSet: lambda it, _: ((("value", it.actor, it.name), it.value),),
    e.ValueChanged: lambda it, slots: ((slot := ("value", it.actor, it.name), (slots.get(slot) or 0) + it.by),),
    e.ValueExplained: lambda it, _: ((("shown", it.actor, it.name), it.value),),
    e.ConditionGained: lambda it, _: ((("has", it.actor, key(it.name)), it.name),),
    e.ConditionLost: lambda it, _: ((("has", it.actor, key(it.name)), None),),
    e.TermsChanged: lambda it, _: ((("terms", it.actor, ""), it.terms or None),),
    e.StatusChanged: lambda it, _: ((("status", it.actor, ""), it.status),),
    e.Remembered: lambda it, _: ((("kept", it.actor, it.name), it.value),),
    e.FlowChanged: lambda it, _: ((("flow", it.actor, it.name), it.value),),
    e.ChaseEnded: lambda it, _: ((OVER, True), (ENDED, True), (BLOCK, None)),
}


def writes(event: e.Event, slots: Mapping[Slot, Any]) -> Writes:
    """The slots that an event changes, with their new values. This is the only way that state changes."""
    rule = _WRITES.get(type(event))
    return rule(event, slots) if rule else ()


class ActorState(Struct, frozen=True):
    role: str
    status: str
    values: dict[str, int]
    conditions: tuple[str, ...]


class State(Struct, frozen=True):
    slots: Mapping[Slot, Any]

    @property
    def round(self) -> int:
        return self.slots.get(ROUND) or 0

    @property
    def over(self) -> bool:
        return bool(self.slots.get(OVER))

    @property
    def actors(self) -> dict[str, ActorState]:
        """Everyone in the chase. A shared value is among the values of each."""
        values: dict[str | None, dict[str, int]] = {None: {}}
        conditions: dict[str | None, list[str]] = {}
        for wanted in ("shown", "value"):
            for (kind, actor, name), value in self.slots.items():
                if kind == wanted and isinstance(value, int):
                    values.setdefault(actor, {})[name] = value
        for (kind, actor, _), value in self.slots.items():
            if kind == "has" and value is not None:
                conditions.setdefault(actor, []).append(value)
        return {
            actor: ActorState(
                role,
                self.slots["status", actor, ""],
                values[None] | values.get(actor, {}),
                (*conditions.get(actor, ()),),
            )
            for (kind, actor, _), role in self.slots.items()
            if kind == "role" and actor is not None
        }

    def summary(self) -> dict[str, Any]:
        """What `chase replay --json` prints."""
        return {"round": self.round, "over": self.over, "actors": self.actors}


def fold(events: Iterable[e.Event], start: State | None = None) -> State:
    """The state after these events."""
    slots = dict(start.slots) if start else {}
    for event in events:
        slots.update(writes(event, slots))
    return State(MappingProxyType(slots))

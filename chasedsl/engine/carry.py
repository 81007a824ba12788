"""What the actors bring from one chase to the next."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from chasedsl.engine.events import Event, ValueChanged, ValueSet
from chasedsl.engine.state import fold
from chasedsl.engine.values import FOLLOWS
from chasedsl.problems import Problem, fault
from chasedsl.rules.words import Value
from chasedsl.script.scenario import Scenario
from chasedsl.text import key, listed

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

CARRIED = "carried over"


class Carried(Struct, frozen=True, omit_defaults=True):
    """A condition, or a value as it was at the `first` and the `last` of the earlier chase."""

    actor: str
    name: str
    first: int | None = None
    last: int = 0


def carried_from(
    events: Iterable[Event], scenario: Scenario, source: str = ""
) -> tuple[tuple[Carried, ...], list[Problem]]:
    """What an earlier chase leaves to the actors of the same names, with warnings about what it cannot."""
    events = tuple(events)
    state, names = fold(events), {key(name): name for name in scenario.cast}
    known, actors = scenario.vocabulary.of_kind(Value), state.actors
    returning = {old: names[key(old)] for old in actors if key(old) in names}
    if not returning:
        hint = f"things carry over by name, and that chase had {listed(list(actors)[:8]) or 'nobody'}"
        raise fault("nobody in this log is in the new chase", source, hint)
    firsts = {(each.actor, each.name): each.value for each in events if isinstance(each, ValueSet) and each.carries}
    for event in events:
        if isinstance(event, ValueChanged) and event.cause == FOLLOWS and (event.actor, event.name) in firsts:
            firsts[event.actor, event.name] += event.by
    carried = []
    warnings = [] if state.over else [Problem("this chase was not played to its end", source, warning=True)]
    for (old, name), first in firsts.items():
        if old in returning:
            last = actors[old].values[name]
            if name in known and known[name].carries:
                carried.append(Carried(returning[old], name, first, last))
            elif last != first:
                hint = f'the new script has no such value; if it is a trait of your own, add "custom trait {name}"'
                warnings.append(Problem(f"{old}'s {name} {last} is not carried over", source, hint, warning=True))
    for old, new in returning.items():
        passing = {entry.name for entry in state.slots.get(("terms", old, "")) or ()}
        carried += [Carried(new, name) for name in actors[old].conditions if f"has {key(name)}" not in passing]
    return tuple(carried), warnings


def bring_waiting(chase: Chase, actor: str) -> None:
    for waiting in chase.read(("flow", actor, CARRIED)) or ():
        chase.queue(bring, actor, Carried(*waiting), cause=CARRIED, place=None)


def bring(chase: Chase, actor: str, carried: Carried) -> None:
    if chase.status(actor) == "waiting":
        slot = ("flow", actor, CARRIED)
        chase.flow(slot, (*(chase.read(slot) or ()), structs.astuple(carried)))
        return
    if carried.first is None:
        chase.gain(actor, carried.name)
        return
    word, now = chase.scenario.vocabulary.of_kind(Value)[carried.name], chase.value(actor, carried.name)
    if word.carries == "change":
        value = max(0, (now or 0) + carried.last - carried.first)
    elif word.adds:  # a wound that both scripts start with, from a shared file, is one wound
        value = carried.last + max(0, now - carried.first)
    else:
        value = now if carried.last == carried.first == word.default else carried.last
    if value != (now or 0):
        chase.set(actor, carried.name, value)

"""What the actors bring from one chase to the next."""

from msgspec import structs

from chasedsl.engine.frame import Frame, Step
from chasedsl.engine.standing.values import FOLLOWS
from chasedsl.history.events import ConditionGained, ValueChanged, ValueSet
from chasedsl.history.header import Carried
from chasedsl.history.log import Log
from chasedsl.history.state import fold
from chasedsl.prep.words import Value
from chasedsl.problems import Problem, fault
from chasedsl.script.scenario import Scenario
from chasedsl.text import key, listed

CARRIED = "carried over"


def carried_from(log: Log, scenario: Scenario, source: str = "") -> tuple[tuple[Carried, ...], list[Problem]]:
    """What an earlier chase leaves to the actors of the same names, with warnings about what it cannot."""
    if not log.header.files:
        hint = "it lacks what the players do not see, such as how long a condition lasts; give the GM's log"
        raise fault("this is the players' view of a log, so nothing can be carried over from it", source, hint)
    events = log.events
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
        if old in returning or old is None:
            whose, old = f"{old}'s" if old else "the shared", old or next(iter(returning))
            last = actors[old].values[name]
            if name in known and known[name].carries:
                carried.append(Carried(returning[old], name, first, last))
            elif last != first:
                hint = f'the new script has no such value; if it is a trait of your own, add "custom trait {name}"'
                warnings.append(Problem(f"{whose} {name} {last} is not carried over", source, hint, warning=True))
    gains = [event for event in events if isinstance(event, ConditionGained)]
    secret = {(each.actor, each.name): each.seen_by == "gm" for each in gains}
    for old, new in returning.items():
        passing = {entry.name for entry in state.slots.get(("terms", old, "")) or ()}
        lasting = (name for name in actors[old].conditions if f"has {key(name)}" not in passing)
        carried += [Carried(new, name, secret=secret[old, name]) for name in lasting]
    return tuple(carried), warnings


def bring_waiting(frame: Frame, actor: str) -> None:
    for waiting in frame.read(("flow", actor, CARRIED)) or ():
        queue_carried(frame, Carried(*waiting))


def queue_carried(frame: Frame, carried: Carried) -> None:
    frame.queue(Step(_bring, carried.actor, (carried,), CARRIED, secret=carried.secret))


def _bring(frame: Frame, actor: str, carried: Carried) -> None:
    if frame.status(actor) == "waiting":
        slot = ("flow", actor, CARRIED)
        frame.flow(slot, (*(frame.read(slot) or ()), structs.astuple(carried)))
        return
    if carried.first is None:
        frame.chase.gain(actor, carried.name)
        return
    word, now = frame.scenario.vocabulary.of_kind(Value)[carried.name], frame.chase.value(actor, carried.name)
    if word.carries == "change":
        value = max(0, (now or 0) + carried.last - carried.first)
    elif word.adds:  # a wound that both scripts start with, from a shared file, is one wound
        value = carried.last + max(0, now - carried.first)
    else:
        value = now if carried.last == carried.first == word.default else carried.last
    if value != (now or 0):
        frame.chase.set(actor, carried.name, value)

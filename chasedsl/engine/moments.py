"""Moments, and the `on` lines and plugins that wait for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chasedsl.engine.effects import play_effects
from chasedsl.engine.facts import holds, members
from chasedsl.engine.state import ACTING, Slot
from chasedsl.script.scenario import Trigger

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase


def come(chase: Chase, moments: Sequence[str], actor: str | None) -> None:
    """Queue what waits for these moments: the plugins, then the script's lines in the order of the file."""
    if "react" in chase.scenario.rules.heard:
        for moment in moments:
            chase.queue(_react, actor, moment, cause=chase.cause, place=chase.place)
    for trigger in waiting(chase, moments, actor):
        if chase.narrating or not trigger.effects.only_words:
            step = _fire_for_each if actor is None and trigger.who else _fire
            chase.queue(step, actor, trigger, cause=trigger.cause, place=trigger.place)


def waiting(chase: Chase, moments: Sequence[str], actor: str | None) -> list[Trigger]:
    found: list[Trigger] = []
    for moment in moments:
        found += _always_waiting(chase, moment, actor)
        name = f"on {moment}"
        if name in chase.resolver.changing:
            # An action's own "on caught" is about the catch that it makes.
            whose = chase.read(ACTING) if moment in ("caught", "escaped") else actor
            for _, scope, _ in chase.resolver.near_scopes(chase, whose, name):
                found += [each for each in scope.triggers if each.moment == moment and _is_for(chase, each, actor)]
    return sorted(found, key=lambda trigger: trigger.order) if len(found) > 1 else found


def _always_waiting(chase: Chase, moment: str, actor: str | None) -> list[Trigger]:
    scenario = chase.scenario
    if ("on", moment, actor) not in scenario.memo:
        own = [scenario.actors[name].block for name in ((actor,) if actor else scenario.cast)]
        triggers = (each for block in (*scenario.setup, scenario.every_round, *own) for each in block.scope.triggers)
        scenario.memo["on", moment, actor] = [t for t in triggers if t.moment == moment and _is_for(chase, t, actor)]
    return scenario.memo["on", moment, actor]  # type: ignore[no-any-return]


def _is_for(chase: Chase, trigger: Trigger, actor: str | None) -> bool:
    return actor is None or chase.scenario.covers(trigger.who, actor)


def _react(chase: Chase, actor: str | None, moment: str) -> None:
    chase.cause = ""  # it was queued with one only so that an endless loop can be named
    chase.scenario.rules.gather("react", chase=chase, actor=actor, moment=moment)


def _fire_for_each(chase: Chase, actor: None, trigger: Trigger) -> None:
    assert trigger.who
    for member in members(chase, trigger.who, None):
        chase.then(_fire_if_running, member, trigger)


def _fire_if_running(chase: Chase, actor: str, trigger: Trigger) -> None:
    if chase.status(actor) == "running":
        _fire(chase, actor, trigger)


def _fire(chase: Chase, actor: str | None, trigger: Trigger) -> None:
    if applies(chase, actor, trigger):
        if trigger.once:
            chase.flow(once_slot(actor, trigger.place.id), True)
        play_effects(chase, actor, trigger.effects, trigger.cause)


def applies(chase: Chase, actor: str | None, trigger: Trigger) -> bool:
    if trigger.once and chase.read(once_slot(actor, trigger.place.id)):
        return False
    return trigger.condition is None or holds(chase, actor, trigger.condition)


def once_slot(actor: str | None, id: str) -> Slot:
    return ("flow", actor, f"once {id}")

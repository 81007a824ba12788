"""Actors coming into the chase, and leaving it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chasedsl.engine.carry import bring_waiting
from chasedsl.engine.events import ActorJoined, ConditionGained, StatusChanged
from chasedsl.engine.state import OVER
from chasedsl.engine.values import start_values
from chasedsl.rules.system import Outcome

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

_FATES = {"prey": ("caught", "escaped"), "pursuer": ("prevailed", "out")}


def enter(chase: Chase, actor: str) -> None:
    chase.emit(ActorJoined(actor, "prey" if chase.role(actor) == "prey" else "pursuer"))


def join(chase: Chase, actor: str) -> None:
    if chase.over or chase.status(actor) != "waiting":
        return
    enter(chase, actor)
    start_values(chase, actor)
    chase.play_lines(chase.scenario.actors[actor].block.opening, actor)
    bring_waiting(chase, actor)
    chase.then(chase.scenario.rules.system.join, actor)


def gain(chase: Chase, actor: str, condition: str) -> None:
    # Written without a look at whether it is there already: the odds keep only what some rule reads.
    chase.emit(ConditionGained(actor, condition))


def finish(chase: Chase, actor: str, status: str, says: str) -> bool:
    if status not in (fates := _FATES[chase.role(actor)]):
        raise ValueError(f"a {chase.role(actor)} finishes as {' or '.join(fates)}, not as {status!r}")
    if chase.status(actor) != "running" or (chase.over and status != "prevailed"):
        return False
    rules, role = chase.scenario.rules, chase.role(actor)
    outcome = rules.offer("change_outcome", chase=chase, actor=actor, outcome=Outcome(status, says))
    if outcome.status == "running":
        if outcome.says and outcome.says != says:
            chase.remark(outcome.says)
        return False
    if outcome.status not in _FATES[role]:
        raise rules.misused(f"{actor} would end as {outcome.status}", f"a {role} ends as {' or '.join(_FATES[role])}")
    rules.system.leave(chase, actor)
    chase.emit(StatusChanged(actor, outcome.status, outcome.says))
    if role == "prey":
        chase.moment(outcome.status, actor)
    if not chase.over and not any(chase.status(other) == "running" for other in chase.scenario.sides[role]):
        for prey in chase.running("prey"):
            finish(chase, prey, "escaped", f"{prey} escapes: nobody is left to give chase.")
        if not chase.over:
            chase.flow(OVER, True)
    return True

"""Actors coming into the chase, and leaving it."""

from typing import Any

from chasedsl.engine.frame import Frame
from chasedsl.engine.standing import places, secrets
from chasedsl.engine.standing.values import start_values
from chasedsl.history.events import ActorJoined, ActorMoved, ConditionGained, StatusChanged
from chasedsl.history.state import OVER
from chasedsl.rules.rolls import Outcome

_FATES = {"prey": ("caught", "escaped"), "pursuer": ("prevailed", "out")}


def enter(frame: Frame, actor: str) -> None:
    frame.emit(ActorJoined(actor, "prey" if frame.scenario.cast[actor] == "prey" else "pursuer", seen_by="all"))


def join(frame: Frame, actor: str, beside: str | None) -> bool:
    """Whether the actor is new. One who has joined in secret is revealed by joining again."""
    unseen = secrets.hiding_slot(actor)
    if frame.is_running(actor) and not frame.secret and frame.read(unseen):
        frame.flow(unseen, None)
        enter(frame, actor)
    if frame.over or frame.status(actor) != "waiting":
        return False
    enter(frame, actor)
    if frame.secret:
        frame.flow(unseen, True)
    if places.is_split(frame):
        frame.emit(ActorMoved(actor, places.place_of(frame, beside), seen_by="all"))
    is_secret, frame.secret = frame.secret, False  # they are hidden with the actor, and known once it is revealed
    start_values(frame, actor)
    frame.secret = is_secret
    return True


def gain(frame: Frame, actor: str, condition: str) -> None:
    # Written without a look at whether it is there already: the odds keep only what some rule reads.
    frame.emit(ConditionGained(actor, condition, seen_by="all"))


def finish(frame: Frame, actor: str, status: str, says: str) -> bool:
    rules, role, chase = frame.scenario.rules, frame.scenario.cast[actor], frame.chase
    if status not in _FATES[role]:
        raise ValueError(f"a {role} finishes as {' or '.join(_FATES[role])}, not as {status!r}")
    if frame.status(actor) != "running" or (frame.over and status != "prevailed"):
        return False
    outcome: Any = rules.offer("change_outcome", chase=chase, actor=actor, outcome=Outcome(status, says))
    if outcome.status == "running":
        if outcome.says and outcome.says != says:
            chase.remark(outcome.says)
        return False
    if outcome.status not in _FATES[role]:
        raise rules.misused(f"{actor} would end as {outcome.status}", f"a {role} ends as {' or '.join(_FATES[role])}")
    rules.system.leave(chase, actor)
    frame.emit(StatusChanged(actor, outcome.status, outcome.says, seen_by="all"))
    if role == "prey":
        chase.moment(outcome.status, actor)
    if not frame.over and frame.is_last(actor):
        for prey in frame.running("prey") if role == "pursuer" else ():
            finish(frame, prey, "escaped", f"{prey} escapes: nobody is left to give chase.")
        if not frame.over:
            frame.flow(OVER, True)
    return True

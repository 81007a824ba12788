"""Clocks: ticking one, and showing them all."""

from collections.abc import Iterator

from chasedsl.engine.frame import Frame
from chasedsl.engine.standing.facts import ticks_of
from chasedsl.history.events import ClockTicked
from chasedsl.prep.pieces import Clock
from chasedsl.rules.rolls import Bar


def tick(frame: Frame, actor: str | None, clock: Clock, by: int) -> bool:
    """Whether it has filled for the first time. A clock that the actor does not have passes it by."""
    owner, old = actor if clock.each else None, ticks_of(frame, actor, clock)
    if old is None:
        return False
    new, filled = max(0, min(clock.size, old + by)), ("flow", owner, f"filled {clock.name}")
    frame.emit(ClockTicked(owner, clock.name, new, clock.size, seen_by="gm" if clock.block.secret else "all"))
    if old == clock.size > new:  # only then need it be remembered
        frame.flow(filled, True)
    return old < new == clock.size and not frame.read(filled)


def bars(frame: Frame) -> Iterator[Bar]:
    for clock in frame.scenario.clocks.values():
        for owner in frame.chase.actors() if clock.each else (None,):
            if (ticks := ticks_of(frame, owner, clock)) is not None:
                label = f"{clock.name} ({owner})" if owner else clock.name
                yield Bar(label, ticks, clock.size, f"{ticks} of {clock.size}", owner, public=not clock.block.secret)

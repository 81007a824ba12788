"""After its second failure, an actor with a second wind rolls a d6, and on 4 or more gains 2 ground."""

from collections.abc import Iterator

from chasedsl.plugin import Chase, Flag, Word, die, hook


@hook
def vocabulary() -> Iterator[Word]:
    yield Flag("second wind", "After its second failure, the actor gains 2 ground on a d6 roll of 4 or more.")


@hook
def react(chase: Chase, actor: str | None, moment: str) -> None:
    if moment != "failure" or not actor or not chase.value(actor, "second wind"):
        return
    failures = chase.recall(actor, "failures", 0) + 1
    if failures <= 2:  # counting further would only give the odds more states to tell apart
        chase.remember(actor, "failures", failures)
    if failures == 2 and chase.roll(actor, "second wind", die(6)) >= 4:
        chase.gain_ground(actor, 2)

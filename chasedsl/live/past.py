"""What has happened, which no command may change."""

from collections.abc import Iterator, Sequence

from chasedsl.history import events as e
from chasedsl.live.amending import Amendment
from chasedsl.problems import ChaseError, Place, Problem


class Past:
    """What a command must leave as it is: finished actions, and dice with all that has come of them."""

    def __init__(
        self, events: Sequence[e.Event], phases: Sequence[int], error: ChaseError | None, amendment: Amendment
    ) -> None:
        self.loosely, self.reopens, self.names = amendment.sets_the_round, amendment.reopens, amendment.names
        self.error, self.rolls = _messages(error), _rolls(events)
        fixing = (at for at in range(len(events) - 1, -1, -1) if self._fixes(events[at], bool(amendment.ways)))
        last = next(fixing, None) if amendment.reopens else None
        self.facts = [] if last is None else [*self._facts(events[: next((at for at in phases if at > last), None)])]

    def _fixes(self, event: e.Event, is_placed: bool) -> bool:
        """Until its own dice are thrown, an action may be changed for another, with what its option has drawn."""
        if isinstance(event, e.DiceRolled | e.ChoiceMade) and event.prompt:
            is_in_turn = bool(event.prompt.action)
            is_fixed = is_in_turn or (isinstance(event, e.DiceRolled) and not self.loosely)
            return not event.prompt.purpose or (is_placed and is_fixed)
        return isinstance(event, e.ActionEnded)

    def _facts(self, events: Sequence[e.Event]) -> Iterator[tuple[object, ...]]:
        for event in events:
            if isinstance(event, e.TextSaid) and event.voice != "remark":
                yield (event.text,)
            elif isinstance(event, e.TermApplied) and not self.loosely:
                yield event.actor, event.words
            elif not (self.loosely and isinstance(event, e.DiceRolled) and event.kind == "other"):
                yield from facts([event])

    def stands_in(self, events: Sequence[e.Event]) -> bool:
        return not self.facts or [*self._facts(events)][: len(self.facts)] == self.facts

    def check(self, events: Sequence[e.Event], error: ChaseError | None, problems: Sequence[Problem]) -> None:
        """Refuse what has just been typed, if it is at fault. An error that comes before any new roll is its doing."""
        own = [each for each in problems if isinstance(each.place, Place) and each.place.source.name in self.names]
        if own:
            raise ChaseError(*dict.fromkeys(own))
        if self.reopens and error and _messages(error) != self.error and _rolls(events) <= self.rolls:
            raise error


def _messages(error: ChaseError | None) -> list[str]:
    """Without the places, which move when a round is played again."""
    return [problem.message for problem in error.problems] if error else []


def _rolls(events: Sequence[e.Event]) -> int:
    return sum(isinstance(event, e.DiceRolled) for event in events)


def facts(events: Sequence[e.Event]) -> list[tuple[object, ...]]:
    """What happened, without the words it was told in, or the numbers of those who have left."""
    found: list[tuple[object, ...]] = []
    left = set[str | None]()
    for event in events:
        left |= {event.actor} if isinstance(event, e.StatusChanged) else set()
        if isinstance(event, e.DiceRolled):
            found.append((event.actor, event.purpose, event.score))
        elif isinstance(event, e.ValueChanged) and event.actor not in left:
            found.append((event.actor, event.name, event.by))
        elif isinstance(event, e.ClockTicked):
            found.append((event.actor, event.name, event.ticks))
        elif isinstance(event, e.StatusChanged | e.ConditionGained | e.ConditionLost):
            found.append((event.actor, event.status if isinstance(event, e.StatusChanged) else event.name))
    return found

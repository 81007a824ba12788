"""Where a game stands, and the edits that write something down at that point."""

from collections.abc import Sequence

from chasedsl.engine.chase import Chase
from chasedsl.engine.events import DiceRolled, Event, RoundStarted, TurnStarted
from chasedsl.engine.prompts import ChoicePrompt, Prompt, RollPrompt
from chasedsl.engine.state import ENDED
from chasedsl.live.record import Edit, Record
from chasedsl.problems import Place


class Now:
    def __init__(self, chase: Chase, events: Sequence[Event], prompt: Prompt | None, record: Record) -> None:
        self.chase, self.prompt, self.record = chase, prompt, record
        self.round, self.ended = chase.round, bool(chase.slots.get(ENDED))
        start = next((n for n in range(len(events) - 1, -1, -1) if isinstance(events[n], RoundStarted)), 0)
        self.acted = [event.actor for event in events[start:] if isinstance(event, TurnStarted)]
        """Those whose turn in this round has come, the present one too."""
        rolled = {event.actor for event in events[start:] if isinstance(event, DiceRolled) and not event.purpose}
        self.up = chase.acting if chase.acting not in rolled else None
        """Whose turn it is, if the dice are still to be thrown."""
        self.done = [name for name in self.acted if name != self.up]

    @property
    def actor(self) -> str | None:
        """Whom the GM means when no name is given."""
        return (self.prompt.actor if self.prompt else None) or self.chase.acting

    @property
    def asks_for_action(self) -> bool:
        """Whether an answer belongs on an action."""
        is_action = isinstance(self.prompt, ChoicePrompt) or (self.prompt and self.prompt.kind == "action")
        return bool(is_action and self.round and not self.ended)

    def in_place(self, actor: str) -> Edit:
        """Give an actor an action of its own, without changing who goes before whom."""
        lineup = self.chase.lineup(self.chase.role(actor))
        before = [name for name in lineup[: lineup.index(actor)] if name in self.acted or self.chase.is_running(name)]
        return Edit("order", self.round, names=(*before, actor))

    def first(self, actor: str) -> Edit:
        """The same, but ahead of everyone on its side who has yet to roll."""
        lineup = self.chase.lineup(self.chase.role(actor))
        return Edit("order", self.round, names=(*(name for name in lineup if name in self.done), actor))

    def on_action(self, actor: str, clauses: str) -> list[Edit]:
        return [self.in_place(actor), Edit("clauses", self.round, clauses, (actor,))]

    def line(self, text: str) -> list[Edit]:
        """A line that plays at this point."""
        if self.ended:
            return [Edit("ending", text=text)]
        if not self.done:
            return [self.above(text)]
        return [self.in_place(self.done[-1]), Edit("line", self.round, text, (self.done[-1],))]

    def above(self, text: str) -> Edit:
        return Edit("ending", text=text) if self.ended else Edit("line", self.round, text)

    def answer(self, prompt: RollPrompt, clauses: str) -> list[Edit]:
        """Write down a result, or for a table, its `drew` clause."""
        edits = self._without_misfit(prompt)
        if prompt.kind == "drew":
            return [*edits, self.above(clauses)]
        assert prompt.actor
        if prompt.kind == "action":
            return [self.in_place(prompt.actor), *edits, Edit("clauses", self.round, clauses, (prompt.actor,))]
        head = f"{prompt.kind} {self.record.spelling(prompt.actor)}"
        if not prompt.line:
            return [self.above(f"{head}: {clauses}")]
        terms = [clause.text for found in prompt.line.scope.terms.values() for clause in found]
        return [Edit("swap", self.round, f"{head}: {', '.join([*terms, clauses])}", (prompt.line.place.id,))]

    def _without_misfit(self, prompt: RollPrompt) -> list[Edit]:
        if not prompt.misfit or not isinstance(prompt.misfit.place, Place):
            return []
        written = prompt.line.written if prompt.line else None
        places = [clause.place for clause in (written.faces, written.result) if clause] if written else []
        return [Edit("drop", self.round, names=tuple(place.id for place in places or [prompt.misfit.place]))]


def faces_clause(prompt: RollPrompt, faces: Sequence[object]) -> str:
    return f"{'drew' if prompt.kind == 'drew' else 'rolled'} {' '.join(map(str, faces))}"


def pins(events: Sequence[Event], record: Record) -> list[Edit]:
    """An edit for each round that has begun and is not yet in the record."""
    begun = (event for event in events if isinstance(event, RoundStarted) and event.round not in record.rounds)
    return [Edit("pin", event.round, names=(event.written,)) for event in begun]

"""Where a game stands within its round."""

from collections import Counter
from collections.abc import Sequence

from chasedsl.engine.game import Game
from chasedsl.engine.prompts import ChoicePrompt, RollPrompt
from chasedsl.engine.standing import actions
from chasedsl.history.events import OVER, ActionStarted, Event, PromptId
from chasedsl.history.state import ENDED, THIS_ROLL, UNROLLED
from chasedsl.live.record import Turn
from chasedsl.prep.actions import is_result
from chasedsl.prep.pieces import Clause
from chasedsl.prep.prep import ENDING


class Now:
    """`events` are those of this round, and `last_used` its last written result. `thrown` are those that the waiting
    step has used already.
    """

    def __init__(self, game: Game, events: Sequence[Event], last_used: Clause | None, thrown: Sequence[Clause]) -> None:
        self.last_used = last_used
        self.frame, self.chase, self.prompt = game.frame, game.chase, game.prompt
        self.round, self.ended = self.chase.round, bool(self.frame.slots.get(ENDED))
        self.key = ENDING if self.ended else self.round
        """Which block of the record is being written."""
        self.thrown = [clause for clause in thrown if is_result(clause)]
        self.turns: list[Turn] = []
        """The lines that have begun in this round, the present one too."""
        begun = Counter[str]()
        for actor in (event.actor for event in events if isinstance(event, ActionStarted)):
            self.turns.append((actor, begun[actor]))
            begun[actor] += 1
        acting, slots = self.chase.acting, self.frame.slots
        action = self.chase.action(acting) if acting else None
        is_taken = slots.get(THIS_ROLL) is not None or slots.get(UNROLLED) or self.thrown or (action and action.waits)
        self.up = acting if acting and not is_taken and self.frame.is_running(acting) else None
        """Whose action it is, if its dice are still to be thrown."""
        is_judged = isinstance(self.prompt, ChoicePrompt) and self.thrown and slots.get(THIS_ROLL) is not None
        self.is_rerolling = bool(is_judged or (isinstance(self.prompt, RollPrompt) and self.prompt.again))
        self.past = self.turns[:-1] if self.up else self.turns
        stuck = PromptId(self.round, None, 0, "stuck") if game.stack else OVER
        self.id = self.prompt.id if self.prompt else stuck

    @property
    def actor(self) -> str | None:
        """Whom the GM means when no name is given."""
        return self.id.actor or self.chase.acting

    @property
    def in_a_round(self) -> bool:
        return bool(self.round) and not self.ended

    @property
    def asks_for_action(self) -> bool:
        """Whether an answer belongs on an action."""
        return isinstance(self.prompt, ChoicePrompt) or (
            isinstance(self.prompt, RollPrompt) and self.prompt.kind == "action"
        )

    def present_line(self, actor: str) -> Turn:
        """The line that the rules read as the actor's action."""
        return actor, (self.frame.slots.get(actions.progress_slot(actor)) or (0,))[0]

    def coming_line(self, actor: str) -> Turn | None:
        """The line of the actor's next action in this round, if it has one."""
        index, lines = self.present_line(actor)[1], actions.turn_of(self.frame, actor)
        if actor == self.chase.acting and actor != self.up:
            if not (index < len(lines) and lines[index].waits) and self.chase.actions_left(actor) < 2:
                return None
            index += 1
        elif not index and (actor, 0) in self.past:
            return None
        while index < len(lines) and lines[index].waits:
            index += 1
        return (actor, index) if self.in_a_round and self.frame.is_running(actor) else None

    def roll_of(self, turn: Turn) -> PromptId:
        earlier = actions.turn_of(self.frame, turn[0])[: turn[1]]
        return PromptId(self.round, turn[0], 1 + turn[1] - sum(line.waits for line in earlier), "")

    def next_up(self) -> str | None:
        """Who acts now, or failing that, first."""
        if self.chase.acting or self.turns or not self.in_a_round:
            return self.chase.acting
        with self.frame.supposing():
            return next(filter(self.frame.is_running, self.frame.scenario.rules.system.order(self.chase)), None)

"""A saved game's rounds, each played again from its own start, for the record of what was typed where."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from chasedsl.engine.frame import Step
from chasedsl.engine.prompts import Answerer, ChoicePrompt, Prompt, RollPrompt
from chasedsl.history import events as e
from chasedsl.history.commands import Answer, Answered, Move, Rolled, Throw
from chasedsl.history.header import Header
from chasedsl.history.saved import Saved, Start
from chasedsl.history.state import ON_RECORD, ROUND
from chasedsl.live.game import LiveGame, action_roll
from chasedsl.live.past import facts
from chasedsl.live.scripts import Scripts, declarations
from chasedsl.live.sitting import Sitting, opening_of
from chasedsl.prep.pieces import Clause
from chasedsl.problems import ChaseError, fault
from chasedsl.script.scenario import Scenario

ROUND_IS_OVER = "that round is over"


class _Asked(Answerer):
    """Answers nothing, and notes the rolls that are asked for."""

    def __init__(self) -> None:
        self.prompts: dict[e.PromptId | None, RollPrompt] = {}

    def throw(self, prompt: RollPrompt) -> None:
        self.prompts[prompt.id] = prompt


class Stretch(LiveGame):
    """From a start to the `following` one, or else all the way. `logged` are its events as they were saved."""

    def __init__(
        self, script: Scenario, header: Header, events: list[e.Event], start: Start, following: Start | None
    ) -> None:
        super().__init__(script, header)
        self.opening = events[opening_of(events, start) : start.events]
        self.logged = events[start.events : following.events if following else None]
        self.round, self.asked, self.starts = start.round if following else None, _Asked(), dict[int, Start]()
        self.frame.script = (self.asked, *self.frame.script)
        self.is_of_format_1 = header.version == 1
        self.used_in: dict[int, set[tuple[Clause, int]]] = {}
        self.dropped: list[Answered] = []
        self.take_up(start, list(self.opening))

    @property
    def played(self) -> list[e.Event]:
        return self.events[len(self.opening) :]

    @property
    def plays_the_same(self) -> bool:
        old, new = facts(self.logged), facts(self.played)
        return not self.dropped and old == (new[: len(old)] if self.round is None else new)

    def run(self, step: Step) -> None:
        super().run(step)
        self.starts[self.start.round], self.used_in[self.start.round] = self.start, self.used
        if self.is_done:
            self.frame.queued.clear()

    @property
    def is_done(self) -> bool:
        return self.round not in (None, self.start.round)

    def give(self, *args: Any, **options: Any) -> None:
        if self.is_done:
            raise fault(ROUND_IS_OVER)
        super().give(*args, **options)

    def lineup(self, round: int) -> list[str]:
        slots = self.starts.get(round, self.start).slots
        self.frame.slots = slots | {ON_RECORD: slots.get(ROUND)}
        return [*self.chase.lineup("pursuer"), *self.chase.lineup("prey")]


def replayed(scripts: Scripts, header: Header, saved: Saved, starts: Sequence[Start]) -> Iterator[Stretch]:
    """From each of these starts to the next."""
    by_round = defaultdict[int, list[Answered]](list)
    for answer in saved.answers:
        by_round[answer.round].append(answer)
    declared: tuple[str, ...] = ()
    script = scripts.having(declared)
    for start, following in zip_longest(starts, starts[1:]):
        answers = saved.answers if len(starts) == 1 else by_round[start.round]
        game = Stretch(script, header, saved.events, start, following)
        sitting, events = Sitting(game), game.opening + game.logged
        sitting.give_again(answers, events)
        game.dropped = [answer for answer, _ in sitting.dropped]
        _play_on(game, sitting, dict(_answers_in(events)), to_the_end=bool(following) or not header.live)
        game.dropped += sitting.kept[::-1]
        yield game
        if new_lines := declarations(answers):
            script = scripts.having(declared := declared + new_lines)


def _play_on(game: Stretch, sitting: Sitting, logged: dict[e.PromptId, Any], *, to_the_end: bool) -> None:
    """What no answer is left for is answered as the events say, or else plainly."""
    while (prompt := game.prompt) and (sitting.kept or (to_the_end and not _is_at_the_end(game, prompt, logged))):
        for move in (_as_logged(prompt, logged), Throw()):
            try:
                sitting.answer([move], "")
                break
            except ChaseError:
                continue
        else:
            return
        game.dropped += [answer for answer, _ in sitting.dropped]
        if game.is_of_format_1:
            game.repeat_answers()


def _is_at_the_end(game: Stretch, prompt: Prompt, logged: dict[e.PromptId, Any]) -> bool:
    return game.round is None and isinstance(prompt, RollPrompt) and prompt.id not in logged


def _as_logged(prompt: Prompt, logged: dict[e.PromptId, Any]) -> Move:
    if not isinstance(prompt, ChoicePrompt):
        return Rolled(logged[prompt.id]) if prompt.id in logged else Throw()
    label = logged.get(replace(action_roll(prompt.id), purpose=e.OPTION_QUESTION) if prompt.is_option else prompt.id)
    return Answer(next((pick for pick in prompt.picks if pick.label == label), prompt.picks[prompt.default]).clause)


def _answers_in(events: Sequence[e.Event]) -> Iterator[tuple[e.PromptId, str | tuple[int, ...]]]:
    round = action = 0
    for event in events:
        if isinstance(event, e.RoundStarted):
            round = event.round
        elif isinstance(event, e.ActionStarted):
            action = event.number
        elif isinstance(event, e.OptionTaken):
            yield e.PromptId(round, event.actor, action, e.OPTION_QUESTION), event.name
        elif isinstance(event, e.ChoiceMade):
            yield event.prompt, event.answer
        elif isinstance(event, e.DiceRolled) and event.prompt and event.faces:
            yield event.prompt, event.faces

"""A game at the table, which takes commands going forward.

An answer lets the waiting step go on. Any other command is written into this round's record, and the round is played
again from its start, with each die where it fell. So a command costs the same however long the game has been, and the
record is exactly what `chase export` writes.
"""

from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.engine.frame import Frame, Step
from chasedsl.engine.game import Game
from chasedsl.engine.prompts import Answerer, ChoicePrompt, Open, RollPrompt, Thrown
from chasedsl.engine.standing.terms import resolver_of
from chasedsl.engine.steps.rounds import PHASES, advance
from chasedsl.engine.tracker import Tracker
from chasedsl.engine.written import written_throw
from chasedsl.history import events as e
from chasedsl.history.commands import Answer, Move, Throw
from chasedsl.history.header import Header
from chasedsl.history.state import Slot
from chasedsl.live.amending import Amendment
from chasedsl.live.now import Now
from chasedsl.live.record import Record
from chasedsl.prep.pieces import Block, Clause, Written
from chasedsl.problems import ChaseError, Place, Problem, fault
from chasedsl.script.scenario import Scenario
from chasedsl.script.typed import typed_block, typed_line
from chasedsl.text import quoted


class Draws(Answerer):
    """The dice that the table has thrown for draws and checks, each kept for the one prompt that it answers."""

    def __init__(self, frame: Frame, given: dict[e.PromptId, Written]) -> None:
        self.frame, self.given = frame, given

    def throw(self, prompt: RollPrompt) -> Thrown | None:
        written = self.given.get(prompt.id)
        by: e.Thrower = "program" if written and written.faces and written.faces.origin == "program" else "table"
        try:
            return (written_throw(self.frame, prompt, written), by) if written else None
        except ChaseError as error:
            self.frame.misfit(error)
            return None


class _Bookmark(Struct, frozen=True):
    slots: dict[Slot, Any]
    stack: tuple[Step, ...]
    events: int


class LiveGame(Game):
    """`error` is what the game cannot get past. The GM may still undo, or type a way round it.

    The events before `unchanged` are as they were when it was last set to their number.
    """

    def __init__(self, script: Scenario, header: Header) -> None:
        script = replace(script, clauses=ChainMap({}, script.clauses))  # what is typed belongs to this game alone
        super().__init__(script, None, carried=header.carried)
        self.seed, self.draws = header.seed or 0, dict[e.PromptId, Written]()
        self.record = Record(script.played)
        for number, title in header.routes.items():
            route = typed_block(script, "played round", typed_line(f"go to {quoted(title)}", f"route {number}"))
            self.record[number] = Block("played round", "", route.place, closing=route.opening)
        frame = self.frame
        frame.record, frame.forgiving, frame.others = self.record, True, (Draws(frame, self.draws),)
        self.error: ChaseError | None = None
        self.unchanged = self._given = 0
        self._round_start = _Bookmark({}, tuple(self.stack), 0)
        self._phases: list[int] = []
        self._thrown: list[Clause] = []
        self._last_used: Clause | None = None
        self.answered: e.PromptId | None = None
        """The roll that the last commands gave dice for, if any."""
        self._misfits: list[Problem] = []
        self._go_on()

    def run(self, step: Step) -> None:
        frame, count = self.frame, len(self.events)
        bookmark = _Bookmark(dict(frame.slots), (step,), count) if step.do is advance else None
        try:
            frame.run(step)
            self._last_used = frame.used[-1][0] if frame.used else self._last_used
        except Open:
            self._thrown = [clause for clause, _ in frame.used]
            raise
        finally:
            self._misfits += frame.misfits
            self._phases += [count] if step.do in PHASES else []
        if bookmark and any(isinstance(event, e.RoundStarted) for event in frame.events):
            self._round_start, self._phases = bookmark, []

    def _go_on(self) -> None:
        self.error, self._thrown, self._misfits = None, [], []
        self.failures.clear()
        self.frame.forget()
        try:
            self.play()
        except ChaseError as error:
            self.error = error
        self.now = Now(self, self.events[self._round_start.events :], self._last_used, self._thrown)

    def _reopen(self, start: _Bookmark) -> None:
        self._round_start, self._phases, self.unchanged = start, [], min(self.unchanged, start.events)
        self.frame.slots, self.frame.asked, self.stack = dict(start.slots), Counter(), list(start.stack)
        del self.events[start.events :]
        self.tracker = Tracker(self.frame)
        self._go_on()

    def give(self, moves: Sequence[Move], names: Sequence[str] = (), *, trusted: bool = False) -> None:
        """Apply the commands of one answer. If this raises, nothing has changed.

        Commands that are `trusted` have been played before, and say themselves where they belong.
        """
        self.answered = None
        names = names or [f"answer {self._given + 1}.{number}" for number in range(1, len(moves) + 1)]
        if not (len(moves) > 1 and isinstance(moves[-1], Throw)):
            self._apply(list(zip(moves, names, strict=True)), trusted)
        else:
            asked = self.now.id
            self._apply(list(zip(moves[:-1], names, strict=False)), trusted)
            if self.now.id == e.PromptId(asked.round, asked.actor, asked.action or 1, ""):
                self._apply([(moves[-1], names[-1])], trusted)
        self._given += 1

    def _apply(self, moves: Sequence[tuple[Move, str]], trusted: bool) -> None:
        now, start, scenario = self.now, self._round_start, self.frame.scenario
        before = self.record.get(now.key) or Block("played round", "", Place(scenario.outline.bundle.main.source))
        amendment = Amendment(now, before, self.seed)
        for move, name in moves:
            amendment.add(move, name)
        past = _Past(self, self.events[start.events :], [at - start.events for at in self._phases], amendment)
        draws = {id: self.draws.get(id) for id in amendment.draws}
        self.draws |= amendment.draws
        self.answered = amendment.answered
        try:
            for attempt in range(max(map(len, amendment.ways), default=1)):
                ways = [each[min(attempt, len(each) - 1)] for each in amendment.ways]
                block = amendment.block
                for way in ways:
                    block = way.write(block)
                self._write(now.key, block, amendment.scenario)
                self._reopen(start) if amendment.reopens else self._go_on()
                if trusted or (
                    past.stands_in(self.events[start.events :]) and all(way.worked(self.now) for way in ways)
                ):
                    return None if trusted else past.check(self, [name for _, name in moves], self._misfits)
            raise fault(
                "that would change what has already happened", hint='answer this prompt first, or go back with "undo"'
            )
        except ChaseError:
            for id, clause in draws.items():
                self.draws.update({id: clause}) if clause else self.draws.pop(id)
            self._write(now.key, before, scenario)
            self._reopen(start)
            raise

    def _write(self, key: int, block: Block, scenario: Scenario) -> None:
        is_new = scenario is not self.frame.scenario
        self.record[key], self.frame.scenario = block, scenario
        for each in self.record.values() if is_new else (block,):
            resolver_of(scenario).learn(each)

    def to_weigh(self) -> Game:
        """A plain game at this same point, for the odds. The dice that the waiting step has had stay as they fell."""
        game = Game(self.frame.scenario, None, telling=False)
        game.frame.slots, game.events, game.stack = dict(self.frame.slots), self.events, list(self.stack)
        game.frame.record, game.frame.forgiving = dict(self.record), True
        drawn = (each for each in self.pending if isinstance(each, e.DiceRolled) and each.prompt in self.draws)
        if faces := tuple(self.draws[each.prompt] for each in drawn if each.prompt):
            game.stack[-1] = replace(game.stack[-1], do=_with_draws, args=(game.stack[-1], faces))
        return game

    def repeat_answers(self) -> None:
        """In a game of log format 1, one answer served a question for the whole round."""
        while isinstance(prompt := self.prompt, ChoicePrompt):
            events, asked = (*self.events[self._round_start.events :], *self.pending), prompt.id
            made = (each for each in events if isinstance(each, e.ChoiceMade) and each.prompt.actor == asked.actor)
            earlier = [each.answer for each in made if each.prompt.purpose == asked.purpose]
            if not (picks := [pick for pick in prompt.picks if pick.label in earlier[-1:]]):
                return
            self.give([Answer(picks[0].clause)])


def _with_draws(frame: Frame, actor: str | None, step: Step, faces: Sequence[Written]) -> None:
    others, frame.others = frame.others, (_InOrder(frame, iter(faces)), *frame.others)
    try:
        step.do(frame, actor, *step.args)
    finally:
        frame.others = others


class _InOrder(Answerer):
    def __init__(self, frame: Frame, faces: Iterator[Written]) -> None:
        self.frame, self.faces = frame, faces

    def throw(self, prompt: RollPrompt) -> Thrown | None:
        written = next(self.faces, None) if prompt.is_aside else None
        return (written_throw(self.frame, prompt, written), "table") if written else None


class _Past:
    """What a command must leave as it is: finished actions, and dice with all that has come of them."""

    def __init__(self, game: LiveGame, events: Sequence[e.Event], phases: Sequence[int], amendment: Amendment) -> None:
        self.loosely, self.error, self.rolls = amendment.sets_the_round, str(game.error), _rolls(events)
        self.reopens = amendment.reopens
        self.first = len(game.events) - len(events)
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

    def check(self, game: LiveGame, names: Sequence[str], misfits: Sequence[Problem]) -> None:
        """Refuse what has just been typed, if it is at fault. An error that comes before any new roll is its doing."""
        found = (each for each in (*game.failures, *misfits) if isinstance(each.place, Place))
        if mistakes := [each for each in found if each.place.source.name in names]:  # type: ignore[union-attr]
            raise ChaseError(*dict.fromkeys(mistakes))
        if (
            self.reopens
            and game.error
            and str(game.error) != self.error
            and _rolls(game.events[self.first :]) <= self.rolls
        ):
            raise game.error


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

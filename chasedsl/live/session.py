"""A game at the table: the answers so far, and where they lead."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from chasedsl.engine import events as e
from chasedsl.engine.log import Answered, Header, Log, Rewound
from chasedsl.engine.play import Game
from chasedsl.engine.prompts import RollPrompt
from chasedsl.live.answers import edits_for
from chasedsl.live.journal import Journal
from chasedsl.live.now import Now, faces_clause, pins
from chasedsl.live.record import Edit, Record, source_name
from chasedsl.problems import ChaseError, Place, Problem, fault
from chasedsl.rules.plugins import Plugin
from chasedsl.script.build import build
from chasedsl.script.files import from_store, gather
from chasedsl.script.load import playable
from chasedsl.script.scenario import Scenario
from chasedsl.views.page import shared_start


class Stage:
    """The chase as far as some edits take it. `edits` also holds the pins of the rounds that have begun."""

    def __init__(self, script: Scenario, header: Header, edits: Sequence[Edit], local: Sequence[Plugin]) -> None:
        self.edits = list(edits)
        while True:
            self.record = Record(script, self.edits)
            self.game = Game(
                build(self.record.outline(), script.rules, local),
                None,
                carried=header.carried,
                written="try",
                asks=True,
            )
            self.error: ChaseError | None = None
            """What the script cannot get past. The GM may still undo, or type a way round it."""
            try:
                self.game.play()
            except ChaseError as error:
                self.error = error
                self.game.chase.undo()
            if not (begun := pins(self.game.events, self.record)):
                break
            self.edits += begun
        self.now = Now(self.game.chase, self.game.events, self.game.prompt, self.record)


class Session:
    def __init__(self, script: Scenario, header: Header, journal: Journal, local: Sequence[Plugin]) -> None:
        self.script, self.header, self.journal, self.local = script, header, journal, local
        self.done: list[Answered] = []
        self.undone: list[Answered] = []
        self.logged: list[e.Event] = []
        self.stage = self._stage([])

    @classmethod
    def resume(cls, log: Log, journal: Journal, local: Sequence[Plugin]) -> "Session":
        session = cls(script_of(log, journal.path, local), log.header, journal, local)
        session.stage = restaged(session.script, log, journal.path, local)
        session.done, session.undone = steps_of(log)
        session.logged = list(log.events)
        return session

    def begin(self) -> None:
        if not self.done:
            self._commit(Answered("", tuple(self.stage.edits)), self.stage)

    def _stage(self, edits: Sequence[Edit]) -> Stage:
        return Stage(self.script, self.header, edits, self.local)

    def answer(self, text: str) -> None:
        """Take a typed line; an empty one leaves it to the program. If this raises, nothing has changed."""
        before = self.stage
        stage = self._stage(before.edits + edits_for(text, before.now)) if text else self._by_default(before)
        self._check(before, stage, typed=bool(text))
        self._commit(Answered(text, tuple(stage.edits[len(before.edits) :])), stage)

    def _by_default(self, stage: Stage) -> Stage:
        now, prompt = stage.now, stage.now.prompt
        if prompt is None:
            raise stage.error or fault("the chase is over", hint='"undo" goes back, and "quit" leaves')
        if isinstance(prompt, RollPrompt):
            faces = stage.game.answerer.seeded(prompt, self.header.seed or 0).fell
            return self._stage(stage.edits + now.answer(prompt, faces_clause(prompt, faces)))
        after = self._stage(stage.edits + now.on_action(prompt.actor, prompt.picks[prompt.default].clause))
        rolls_next = isinstance(after.now.prompt, RollPrompt) and after.now.asks_for_action
        same_turn = (after.now.actor, after.now.round) == (prompt.actor, now.round)
        return self._by_default(after) if prompt.is_option and rolls_next and same_turn else after

    def _check(self, before: Stage, after: Stage, *, typed: bool) -> None:
        prompt, settled = after.now.prompt, _settled(before.game.events)
        misfit = [prompt.misfit] if isinstance(prompt, RollPrompt) and prompt.misfit else []
        doubts = [msgspec.structs.replace(each, warning=False) for each in after.game.chase.scenario.warnings]
        just_typed = {source_name(number) for number in range(len(before.edits), len(after.edits))}
        found = (*after.game.failures, *misfit, *doubts)
        mistakes = [each for each in found if isinstance(each.place, Place) and each.place.source.name in just_typed]
        if _facts(after.game.events)[: len(settled)] != settled:
            hint = '"undo" goes back to where it would have made a difference'
            raise ChaseError(Problem("that would change what has already happened", hint=hint))
        if mistakes:
            raise ChaseError(*mistakes)
        # An error that comes before anything new has happened is the typed line's doing.
        is_new = after.error and str(after.error) != str(before.error)
        if typed and after.error and is_new and _rolls(after) <= _rolls(before):
            raise after.error

    def undo(self) -> str:
        if len(self.done) < 2:
            raise fault("there is nothing to undo")
        step = self.done[-1]
        self._commit(
            Answered("undo", moves=-1), self._stage(self.stage.edits[: len(self.stage.edits) - len(step.edits)])
        )
        return step.typed

    def redo(self) -> str:
        if not self.undone:
            raise fault("there is nothing to redo")
        step = self.undone[-1]
        self._commit(Answered("redo", moves=1), self._stage([*self.stage.edits, *step.edits]))
        return step.typed

    def _commit(self, step: Answered, stage: Stage) -> None:
        events = stage.game.events
        same = shared_start([*map(_bare, self.logged)], [*map(_bare, events)])
        entries = [*([Rewound(same)] if same < len(self.logged) else []), *events[same:]]
        self.journal.append([msgspec.structs.replace(step, lines=len(entries)), *entries])
        self.stage, self.logged = stage, self.logged[:same] + events[same:]
        _take(step, self.done, self.undone)


def _take(step: Answered, done: list[Answered], undone: list[Answered]) -> None:
    if step.moves < 0:
        undone.append(done.pop())
    elif step.moves > 0:
        done.append(undone.pop())
    else:
        done.append(step)
        undone.clear()


def _bare(event: e.Event) -> e.Event:
    return msgspec.structs.replace(event, line="")


def _rolls(stage: Stage) -> int:
    return sum(isinstance(event, e.DiceRolled) for event in stage.game.events)


def _facts(events: Sequence[e.Event]) -> list[tuple[object, ...]]:
    """What happened, without the words it was told in."""
    facts: list[tuple[object, ...]] = []
    for event in events:
        if isinstance(event, e.DiceRolled):
            facts.append((event.actor, event.purpose, event.score))
        elif isinstance(event, e.ValueChanged):
            facts.append((event.actor, event.name, event.by))
        elif isinstance(event, e.StatusChanged | e.ConditionGained | e.ConditionLost):
            facts.append((event.actor, event.status if isinstance(event, e.StatusChanged) else event.name))
    return facts


def _settled(events: Sequence[e.Event]) -> list[tuple[object, ...]]:
    """The facts up to the last action, or this round's start. What came after may still be overtaken."""
    marks = (n for n in range(len(events) - 1, -1, -1) if _is_mark(events[n]))
    return _facts(events[: next(marks, -1) + 1])


def _is_mark(event: e.Event) -> bool:
    return isinstance(event, e.RoundStarted | e.TurnEnded) or (isinstance(event, e.DiceRolled) and not event.purpose)


def script_of(log: Log, path: Path, local: Sequence[Plugin]) -> Scenario:
    """The script as the log holds it, whatever has become of the file since."""
    header = log.header
    if not header.files:
        raise fault("this is a players' view of a log, which does not hold the script", str(path))
    given = {plugin.name: plugin for plugin in local}
    for used in header.plugins:
        if used.local and used.name not in given:
            raise fault(
                f'this chase was played with the plugin file "{used.name}"', str(path), f"add: --plugin {used.name}.py"
            )
    if extra := given.keys() - {used.name for used in header.plugins}:
        raise fault(f'this chase was played without the plugin "{min(extra)}"', str(path), "leave that --plugin out")
    return playable(
        gather(*from_store(header.files)), [given[used.name] for used in header.plugins if used.name in given]
    )


def steps_of(log: Log) -> tuple[list[Answered], list[Answered]]:
    done: list[Answered] = []
    undone: list[Answered] = []
    for step in log.answers:
        _take(msgspec.structs.replace(step, edits=msgspec.convert(step.edits, tuple[Edit, ...])), done, undone)
    return done, undone


def restaged(script: Scenario, log: Log, path: Path, local: Sequence[Plugin]) -> Stage:
    """Play a live log's answers again, and make sure that they still come to the same."""
    try:
        edits = [edit for step in steps_of(log)[0] for edit in step.edits]
        Record(script, edits)
    except (LookupError, msgspec.ValidationError, ChaseError):
        raise fault("the answers in this log are damaged", str(path), "chase replay can still show it") from None
    stage = Stage(script, log.header, edits, local)
    if log.answers:
        check_same(stage.game.events, log, path)
    return stage


def check_same(events: Sequence[e.Event], log: Log, path: Path) -> None:
    if _facts(events) != _facts(log.events):
        made_with = ", ".join(f"{used.name} {used.version}".strip() for used in log.header.plugins)
        hint = f"it was made with chasedsl {log.header.product} and {made_with}; chase replay can still show it"
        raise fault("this log does not play out the same under the rules as they are now", str(path), hint)

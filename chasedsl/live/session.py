"""An evening at the table: the answers so far, with undo, redo and fix, each saved before it counts."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.history import events as e
from chasedsl.history.commands import Declare, Fix, Given, Interject, Move, Redo, Throw, Undo
from chasedsl.history.header import VERSION, Header, Rewound
from chasedsl.history.log import Log, encoded
from chasedsl.live.game import LiveGame, facts
from chasedsl.live.journal import Journal
from chasedsl.live.now import OVER
from chasedsl.problems import ChaseError, fault
from chasedsl.rules.plugins import Plugin
from chasedsl.script.load import playable
from chasedsl.script.scenario import Scenario
from chasedsl.syntax.files import from_store, gather
from chasedsl.text import counted
from chasedsl.views.page import shared_start


class Answered(Struct, frozen=True):
    """An answer that stands, with the prompt that it was given at and the roll that it gave dice for."""

    given: Given
    prompt: e.PromptId
    roll: e.PromptId | None = None


class Sitting:
    """A game with its answers so far. After a fix, later ones are `kept` until their prompts come."""

    def __init__(self, script: Scenario, header: Header, answers: Sequence[Answered] = ()) -> None:
        self.script, self.header = script, header
        self.game = LiveGame(script, header)
        self.answers: list[Answered] = []
        self.kept: dict[e.PromptId, deque[Answered]] = defaultdict(deque)
        self.dropped: list[tuple[Answered, str]] = []
        """Those of them that the last command has done away with, and why."""
        for each in answers:
            self._give(each.given)

    def take(self, given: Given) -> "Sitting":
        """If this raises, nothing has changed."""
        fix = given.commands[0] if given.commands else None
        sitting = self._fixed(fix, given.typed) if isinstance(fix, Fix) else self
        if sitting is self:
            self._give(given)
        sitting._catch_up()
        return sitting

    def before(self, number: int) -> "Sitting":
        """The game as it stood when that answer was asked for."""
        if not 1 <= number <= len(self.answers):
            so_far = f"there {'is' if len(self.answers) == 1 else 'are'} {counted(len(self.answers), 'answer')} so far"
            raise fault(f"there is no answer {number}: {so_far}", hint='"history" lists them')
        return Sitting(self.script, self.header, self.answers[: number - 1])

    def _give(self, given: Given) -> None:
        game = self.game
        moves = [command for command in given.commands if isinstance(command, Move)]
        if given.prompt is None:
            game.repeat_answers()
        asked = game.now.id
        if isinstance(moves[-1] if moves else None, Throw) and self._has_roll_for(asked):
            moves = moves[:-1] or moves
        game.give(moves, given.names, trusted=given.prompt is None)
        self.answers.append(Answered(replace(given, commands=tuple(moves)), asked, game.answered))
        if given.prompt is None:
            game.repeat_answers()

    def _has_roll_for(self, choice: e.PromptId) -> bool:
        return bool(self.kept.get(e.PromptId(choice.round, choice.actor, choice.action or 1, "")))

    def _fixed(self, fix: Fix, typed: str) -> "Sitting":
        sitting = self.before(fix.number)
        sitting._give(Given(fix.moves, sitting.game.now.id, typed))
        for each in (*self.answers[fix.number :], *(each for kept in self.kept.values() for each in kept)):
            sitting.kept[each.prompt].append(each)
        return sitting

    def _catch_up(self) -> None:
        self.dropped = []
        while True:
            self._let_go(list(takewhile(self._is_done_with, self.kept)))
            if not (kept := self.kept.get(self.game.now.id)):
                break
            self._give_again(kept.popleft())
        self._let_go(list(filter(self._is_done_with, self.kept)))

    def _give_again(self, answer: Answered) -> None:
        try:
            self._give(replace(answer.given, prompt=answer.prompt))
        except ChaseError as error:
            self.dropped.append((answer, error.problems[0].message))

    def _let_go(self, prompts: list[e.PromptId]) -> None:
        """What was only typed while such a prompt was open, such as a newcomer, still happens."""
        for answer in [answer for id in prompts for answer in self.kept.pop(id)]:
            if _is_aside(answer) and not self.game.now.ended:
                self._give_again(answer)
            else:
                self.dropped.append((answer, "that is no longer asked"))

    def _is_done_with(self, id: e.PromptId) -> bool:
        return not self.kept[id] or self._is_past(id)

    def _is_past(self, id: e.PromptId) -> bool:
        now = self.game.now
        if id == OVER or now.ended or id.round != now.round:
            return id != OVER and (now.ended or id.round < now.round)
        return bool(id.actor and id.action and id.actor != now.chase.acting and now.coming_line(id.actor) is None)


def _is_aside(answer: Answered) -> bool:
    """A line with a label, such as `contest Ash: …` or `on check: …`, is about the roll that was asked for."""
    return answer.roll is None and all(
        isinstance(each, Declare) or (isinstance(each, Interject) and ":" not in each.text.partition('"')[0])
        for each in answer.given.commands
    )


class Session:
    def __init__(self, script: Scenario, header: Header, journal: Journal, log: Log | None = None) -> None:
        """With a `log`, the game goes on from where that stops."""
        self.journal = journal
        self.done, self.undone = standing(log.given if log else ())
        self.sitting = replayed(script, log, journal.path) if log else Sitting(script, header)
        self.saved: list[e.Event] = list(log.events) if log else []
        self.unchanged = 0
        """How many of the events were not touched by the last command."""
        self._new_format = [replace(header, version=VERSION, files=(), lines=0)] if header.version < VERSION else []
        if not self.saved:
            self._save(Given(()), self.sitting)

    @property
    def game(self) -> LiveGame:
        return self.sitting.game

    def give(self, given: Given) -> None:
        """Take the commands that answer the open prompt. If this raises, nothing has changed."""
        if given.prompt != self.game.now.id:
            raise fault("that answers a prompt that is no longer open")
        try:
            encoded([given])
        except UnicodeEncodeError:
            raise fault(
                "that holds a byte that is not UTF-8 text", hint="type it again without that character"
            ) from None
        done, undone = list(self.done), list(self.undone)
        _move(given, done, undone)
        is_forward = not isinstance(given.commands[0], Undo | Redo)
        sitting = self.sitting.take(given) if is_forward else self._after(done)
        try:
            self._save(given, sitting)
        except BaseException:
            self.sitting = self._after(self.done)
            raise
        self.sitting, self.done, self.undone = sitting, done, undone

    def _after(self, done: Sequence[Given]) -> Sitting:
        sitting = Sitting(self.sitting.script, self.sitting.header)
        for given in done:
            sitting = sitting.take(given)
        return sitting

    def _save(self, given: Given, sitting: Sitting) -> None:
        game = sitting.game
        start = min(game.unchanged, len(self.saved))
        same = start + shared_start(
            *([replace(each, line="") for each in events[start:]] for events in (self.saved, game.events))
        )
        entries = [*([Rewound(same)] if same < len(self.saved) else []), *game.events[same:]]
        self.journal.append([*self._new_format, replace(given, lines=len(entries)), *entries])
        self.saved[same:], self._new_format = game.events[same:], []
        self.unchanged, game.unchanged = same, len(game.events)


def _move(given: Given, done: list[Given], undone: list[Given]) -> None:
    for command in given.commands:
        if isinstance(command, Undo | Redo):
            taken, to = (done, undone) if isinstance(command, Undo) else (undone, done)
            if not taken:
                raise fault(f"there is nothing to {'undo' if taken is done else 'redo'}")
            to.append(taken.pop())
    if given.commands and not isinstance(given.commands[0], Undo | Redo):
        done.append(given)
        undone.clear()


def standing(steps: Sequence[Given]) -> tuple[list[Given], list[Given]]:
    """Those that count, and those that `redo` would bring back."""
    done: list[Given] = []
    undone: list[Given] = []
    for given in steps:
        _move(given, done, undone)
    return done, undone


def replayed(script: Scenario, log: Log, path: Path) -> Sitting:
    """Give a live log's commands again, and make sure that they still come to the same."""
    sitting = Sitting(script, log.header)
    try:
        for given in standing(log.given)[0]:
            if given.prompt not in (None, sitting.game.now.id):
                raise plays_otherwise(log, path)
            sitting = sitting.take(given)
    except (ChaseError, LookupError, ValueError):
        raise plays_otherwise(log, path) from None
    check_same(sitting.game.events, log, path)
    sitting.dropped = []
    return sitting


def check_same(events: Sequence[e.Event], log: Log, path: Path) -> None:
    logged = facts(log.events)
    if facts(events)[: len(logged)] != logged:
        raise plays_otherwise(log, path)


def plays_otherwise(log: Log, path: Path) -> ChaseError:
    made_with = ", ".join(f"{used.name} {used.version}".strip() for used in log.header.plugins)
    hint = f"it was made with chasedsl {log.header.product} and {made_with}; chase replay can still show it"
    return fault("this log does not play out the same under the rules as they are now", str(path), hint)


def script_of(log: Log, path: Path, local: Sequence[Plugin]) -> Scenario:
    """The script as the log holds it, whatever has become of the file since."""
    header = log.header
    if not header.files:
        raise fault("this is a players' view of a log, which does not hold the script", str(path))
    given = {plugin.name: plugin for plugin in local}
    for used in header.plugins:
        if used.local and used.name not in given:
            raise fault(
                f'this chase was played with the plugin file "{used.name}"', str(path), f"add: --plugin {used.argument}"
            )
    if extra := given.keys() - {used.name for used in header.plugins}:
        raise fault(f'this chase was played without the plugin "{min(extra)}"', str(path), "leave that --plugin out")
    bundle = replace(gather(*from_store(header.files)), is_played=True)
    return playable(bundle, [given[used.name] for used in header.plugins if used.name in given])

"""A game's record as `played` blocks: what was typed, with the dice and `expect` lines that its events give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from chasedsl.history import events as e
from chasedsl.history.saved import round_opened_by
from chasedsl.history.state import ROUND, TITLES, VALUE_KINDS, Slot, writes
from chasedsl.live.record import Turn
from chasedsl.live.replaying import Stretch
from chasedsl.prep import core_words as core
from chasedsl.prep.actions import Part, action_of, as_reroll, happens, is_result
from chasedsl.prep.pieces import Action, Added, Aloud, Block, Branch, Clause, Effects, Statement
from chasedsl.prep.prep import ENDING, SETUP
from chasedsl.prep.words import Value
from chasedsl.problems import Place
from chasedsl.script.scenario import Scenario
from chasedsl.script.typed import typed_dice
from chasedsl.syntax.lines import spelt
from chasedsl.text import inert, key, quoted

Fact = tuple[str, str]
"""A kind of slot, and its name."""


class _Notes:
    """What the events tell of one round. Dice and expectations are by line, or with None, outside any."""

    def __init__(self, round: int, titles: Sequence[str] = ()) -> None:
        self.round, self.titles = round, titles
        self.turns: dict[Turn, None] = {}
        self.rolls: dict[Turn | None, list[e.DiceRolled]] = defaultdict(list)
        self.draws: dict[Turn | None, list[e.DiceRolled]] = defaultdict(list)
        self.checks: list[e.DiceRolled] = []
        self.expected: dict[Turn, list[str]] = {}


class Scribe:
    """`first_changed` is the first round in which the rules now play otherwise."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.slots = scenario, dict[Slot, Any]()
        self.names = {name: spelt(head) for name, head in scenario.outline.actor_heads().items()}
        self.first_changed: int | None = None
        self._notes = _Notes(SETUP)
        self._turn: Turn | None = None
        self._changed: dict[str | None, dict[Fact, None]] = defaultdict(dict)
        """Since the last `expect` about each actor."""
        self._ever_changed: set[tuple[str | None, str]] = set()

    def lines(self, stretches: Iterable[Stretch]) -> list[str]:
        rows = [row for stretch in stretches for row in self._lines(stretch)]
        if not any(row.startswith("  expect ") for row in rows):  # even so, it is a record and a test
            rows[:0] = [] if rows[1:2] == ["played setup"] else ["", "played setup"]
            rows[2:2] = ["  expect round 0"] * bool(self.slots.get(ROUND))
        return rows

    def _lines(self, game: Stretch) -> Iterator[str]:
        self.game = game
        if self.first_changed is None and not game.plays_the_same:
            self.first_changed = self._notes.round
        # Format 1 tells less of its dice than its game does when it is played again.
        events = game.events if game.is_of_format_1 and game.plays_the_same else game.logged
        self._begun = _lines_of_actions(events, game.played)
        for event in events:
            if opened := round_opened_by(event):
                yield from self._block()
                self._notes = _Notes(opened, [each.title for each in getattr(event, "places", ()) if each.title])
            self.slots.update(writes(event, self.slots))
            self._note(event)
        if game.round is None:
            yield from self._block(is_last=True)

    def _note(self, event: e.Event) -> None:
        notes = self._notes
        match event:
            case e.ActionStarted():
                *waits, self._turn = next(self._begun)
                notes.turns |= dict.fromkeys((*waits, self._turn))
            case e.DiceRolled() if event.prompt:
                self._note_dice(event)
            case e.ClockTicked():
                self._changed[event.actor]["ticks", event.name] = None
            case e.ValueChanged() if not event.quiet:
                self._changed[event.actor]["value", event.name] = None
                self._ever_changed.add((event.actor, event.name))
            case e.ConditionGained() | e.ConditionLost():
                self._changed[event.actor]["has", event.name] = None
            case e.StatusChanged():
                self._changed[event.actor]["status", ""] = None
            case e.ActionEnded() if self._turn:
                notes.expected[self._turn], self._turn = list(self._expectations(event.actor)), None

    def _note_dice(self, event: e.DiceRolled) -> None:
        """The dice of a plugin's own kind of line are on that line."""
        notes, prompt = self._notes, self.game.asked.prompts.get(event.prompt)
        if event.kind == "action":
            notes.rolls[self._turn].append(event)
        elif event.kind == "check":
            notes.checks.append(event)
        elif prompt.is_aside if prompt else event.success is None:
            notes.draws[self._turn].append(event)

    def _expectations(self, acting: str) -> Iterator[str]:
        changed, self._changed = self._changed, defaultdict(dict)
        own = self._facts(acting, [*changed.pop(None, ()), *changed.pop(acting, ())], with_place=True)
        yield from [f"expect {', '.join(own)}"] * bool(own)
        for actor, names in changed.items():
            if actor and (facts := self._facts(actor, list(names))):
                yield f"expect {self.names[key(actor)]}: {', '.join(facts)}"

    def _facts(self, actor: str, names: Sequence[Fact], *, with_place: bool = False) -> list[str]:
        slots, titles, status = self.slots, self.slots.get(TITLES) or (), self.slots["status", actor, ""]
        values = ((name, self._value(actor, name)) for kind, name in names if kind == "value")
        facts = [f"{name} {value}" for name, value in values if value is not None]
        for clock in (self.scenario.clocks[key(name)] for kind, name in names if kind == "ticks"):
            if self.scenario.covers(clock.each, actor) or not clock.each:
                ticks = slots.get(("ticks", actor if clock.each else None, clock.name)) or 0
                facts.append(f"ticks of {quoted(clock.name)} = {ticks}")
        conditions = (name for kind, name in names if kind == "has")
        facts += [f"{'has' if slots.get(('has', actor, key(name))) else 'lacks'} {quoted(name)}" for name in conditions]
        place = slots.get(("place", actor, ""))
        if with_place and len(titles) > 1 and place is not None and titles[place]:
            facts.append(f"in {quoted(titles[place])}")
        return facts + [status] * (status != "running")

    def _value(self, actor: str, name: str) -> int | None:
        """None for one that the rules no longer have, since no `expect` could name it."""
        found = (self.slots.get((kind, owner, name)) for owner in (actor, None) for kind in VALUE_KINDS[::-1])
        is_known = name in self.scenario.vocabulary.of_kind(Value)
        return next((value for value in found if value is not None and is_known), None)

    def _block(self, *, is_last: bool = False) -> Iterator[str]:
        notes, number = self._notes, self._notes.round
        block = self.game.record.get(number) or Block("", "", Place(self.scenario.outline.bundle.main.source))
        body = [*self._opening(block, notes), *self._turns(block, notes)]
        body += ["then", *_lines(block.closing)] if block.closing else []
        if is_last and number == ENDING and not self.game.stack:
            body += self._final()
        dropped = (each.typed for each in self.game.dropped if each.round == number and each.typed)
        body += [_comment(f"Typed, but no longer asked for: {each}").strip() for each in dropped]
        if body:
            header = {SETUP: "played setup", ENDING: "played ending"}.get(number) or f"played round {number}"
            yield from ("", header + _comment(" / ".join(notes.titles)), *(f"  {row}" for row in body))

    def _opening(self, block: Block, notes: _Notes) -> Iterator[str]:
        yield from ["in this order"] if block.in_order else []
        yield from (_drew([each]) + _comment(_purposes([each], None)) for each in notes.draws[None])
        yield from map(self._check, notes.checks)
        yield from _lines(block.opening)
        for kind, lines in (each for each in block.labelled.items() if each[0] != core.CHECK_LINE.name):
            for line in lines:
                clauses = [part.text for part in line.parts if self._was_used(part)]
                yield f"{kind} {self.names[key(line.actor)]}" + (f": {', '.join(clauses)}" if clauses else "")
                yield from _lines(line.lines)

    def _check(self, event: e.DiceRolled) -> str:
        prompt = self.game.asked.prompts.get(event.prompt)
        written = prompt and (self.game.draws.get(prompt.id) or prompt.written)
        said = [f"rolled {' '.join(map(str, event.faces))}"] if event.faces else []
        said += [written.result.text] if written and written.result else []
        result = ", ".join(said) or ("success" if event.success else "failure")
        return f"check {self.names[key(event.actor or '')]}: {result}" + _comment(event.purpose.removeprefix("check "))

    def _turns(self, block: Block, notes: _Notes) -> Iterator[str]:
        """In the order in which the sides went, and within a side, in that of its line-up."""
        cast = self.scenario.cast
        written = [(name, n) for name, lines in block.turns.items() for n in range(len(lines))]
        put_off = [turn for turn in block.sequence if turn[1]]
        turns = list(dict.fromkeys([*notes.turns, *put_off, *written]))
        if not block.in_order and turns:
            first_side, places = cast[turns[0][0]], {name: n for n, name in enumerate(self.game.lineup(notes.round))}
            by_side = sorted(turns, key=lambda turn: (cast[turn[0]] != first_side, places.get(turn[0], 0), turn[1]))
            turns = by_side if [turn for turn in by_side if turn in notes.turns] == [*notes.turns] else turns
        for actor, index in turns:
            lines, draws = block.turns.get(actor, ()), notes.draws[actor, index]
            line = lines[index] if index < len(lines) else Action(actor, block.place)
            clauses = [*self._clauses(line, notes.rolls[actor, index]), *([_drew(draws)] if draws else ())]
            if clauses or (actor, index) in notes.turns or (actor, index) in put_off or len(lines) > 1:
                yield f"{self.names[key(actor)]}: {', '.join(clauses) or 'acts'}" + _comment(_purposes(draws, actor))
                yield from _lines(line.lines)
                yield from notes.expected.get((actor, index), ())

    def _was_used(self, part: Part) -> bool:
        """Draws are written anew."""
        if not isinstance(part, Clause):
            return True
        used = self.game.used_in.get(self._notes.round, ())
        return part.word not in (core.DREW, core.ACTS) and (not is_result(part) or (part, 0) in used)

    def _clauses(self, line: Action, rolls: Sequence[e.DiceRolled]) -> list[str]:
        """What was typed, with the dice that the events have."""
        parts = [each for each in line.parts if self._was_used(each) and not _were_thrown(each)]
        for roll in (each for each in rolls if each.faces and each.by != "script"):
            dice = typed_dice(roll.faces, "", "table")
            parts.append(as_reroll(dice) if roll.prompt and roll.prompt.nth > 1 else dice)
        takes_in = any(each.word in (core.CHECK, core.MAY) for each in line.effects.clauses)  # what follows it
        parts.sort(key=lambda part: takes_in and happens(part))
        was_settled = (
            not line.picks_option and not line.passes and action_of(line.actor, line.place, parts).picks_option
        )
        return [*(part.text for part in parts), *["no option"] * was_settled]

    def _final(self) -> Iterator[str]:
        slots, values = self.slots, self.scenario.vocabulary.of_kind(Value)
        conditions = defaultdict[str | None, list[Fact]](list)
        for (kind, actor, _), name in slots.items():
            conditions[actor] += [(kind, name)] if kind == "has" and name else []
        yield f"expect round {slots.get(ROUND) or 0}"
        for actor in (name for name in self.scenario.cast if ("status", name, "") in slots):
            names = [("value", name) for name in values if {(actor, name), (None, name)} & self._ever_changed]
            names += [("ticks", clock.name) for clock in self.scenario.clocks.values()]
            status, facts = slots["status", actor, ""], self._facts(actor, [*names, *conditions[actor]])
            yield f"expect {self.names[key(actor)]}: {', '.join([status, *(fact for fact in facts if fact != status)])}"


def _lines_by_action(events: Sequence[e.Event]) -> Iterator[tuple[tuple[int, str, int], Turn]]:
    """An action that waits begins again on another line."""
    rounds, begun = 0, Counter[str]()
    for event in events:
        if isinstance(event, e.RoundStarted):
            rounds, begun = rounds + 1, Counter()
        elif isinstance(event, e.ActionStarted):
            yield (rounds, event.actor, event.number), (event.actor, begun[event.actor])
            begun[event.actor] += 1


def _lines_of_actions(logged: Sequence[e.Event], again: Sequence[e.Event]) -> Iterator[list[Turn]]:
    """The record's lines for each beginning of an action. Under other rules, one may wait more often, or less."""
    lines, old = defaultdict[object, list[Turn]](list), list(_lines_by_action(logged))
    for action, turn in _lines_by_action(again):
        lines[action].append(turn)
    times = Counter(action for action, _ in old)
    for action, turn in old:
        now, times[action] = lines[action] or [turn], times[action] - 1
        yield [now.pop(0) if len(now) > 1 else now[0]] if times[action] else now


def _were_thrown(part: Part) -> bool:
    return isinstance(part, Clause) and part.word is core.ROLLED and part.origin in ("table", "program")


def _drew(draws: Sequence[e.DiceRolled]) -> str:
    return "drew " + " ".join(str(face) for each in draws for face in each.faces)


def _purposes(draws: Sequence[e.DiceRolled], acting: str | None) -> str:
    return ", ".join(each.purpose + ("" if each.actor in (None, acting) else f" for {each.actor}") for each in draws)


def _comment(text: str) -> str:
    return f"  # {inert(text)}" if text else ""


def _lines(lines: Sequence[Statement]) -> Iterator[str]:
    """The GM's own lines. Draws and expectations are written anew."""
    for line in lines:
        if isinstance(line, Aloud):
            yield from (f"> {line.text}", ">")
        elif isinstance(line, Branch):
            yield f"if {line.condition.text}: {line.then.text}"
            yield from [f"else: {line.otherwise.text}"] if line.otherwise else []
        elif isinstance(line, Effects | Added) and line.text:
            yield line.text

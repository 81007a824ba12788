"""A game's record as `played` blocks: what was done, with the dice, and `expect` lines for what came of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from chasedsl.engine.frame import Step
from chasedsl.engine.game import Game
from chasedsl.engine.prompts import Answerer, RollPrompt
from chasedsl.engine.standing.facts import conditions_of
from chasedsl.engine.standing.terms import resolver_of
from chasedsl.history import events as e
from chasedsl.history.header import Carried
from chasedsl.history.state import TITLES
from chasedsl.live.game import Draws, LiveGame
from chasedsl.live.record import Turn
from chasedsl.prep import core_words as core
from chasedsl.prep.actions import action_of, happens, is_result
from chasedsl.prep.pieces import Action, Added, Aloud, Block, Branch, Clause, Effects, Statement
from chasedsl.prep.prep import ENDING, SETUP
from chasedsl.prep.words import Value
from chasedsl.problems import ChaseError, Place
from chasedsl.syntax.lines import spelt
from chasedsl.text import inert, key, quoted

_TICKS = "ticks: "


class _Notes:
    """What is seen of one round. Draws and expectations are by line, or with None, outside any."""

    def __init__(self, titles: Sequence[str] = ()) -> None:
        self.titles = titles
        self.turns: list[Turn] = []
        self.begun = Counter[str]()
        self.lineup: list[str] = []
        self.draws: dict[Turn | None, list[e.DiceRolled]] = defaultdict(list)
        self.checks: list[e.DiceRolled] = []
        self.expected: dict[Turn, list[str]] = {}


class _Drawn(Answerer):
    """Answers nothing, and notes the draws and the checks, whose dice a script lists in order."""

    def __init__(self) -> None:
        self.prompts: dict[e.PromptId | None, RollPrompt] = {}

    def throw(self, prompt: RollPrompt) -> None:
        self.prompts |= {prompt.id: prompt} if prompt.is_aside else {}


class Scribe(Game):
    """Plays a live game's record once more, from the start, and notes what the record itself does not hold."""

    def __init__(self, live: LiveGame, carried: Sequence[Carried]) -> None:
        super().__init__(live.frame.scenario, None, carried=carried)
        frame, self.record, self._given = self.frame, live.record, live.draws
        self._drawn = _Drawn()
        frame.script = (self._drawn, *frame.script)
        frame.record, frame.forgiving, frame.others = live.record, True, (Draws(frame, live.draws),)
        for block in live.record.values():
            resolver_of(frame.scenario).learn(block)
        self.names = {name: spelt(head) for name, head in frame.scenario.outline.actor_heads().items()}
        self.notes = {SETUP: _Notes()}
        self._now = self.notes[SETUP]
        self._turn: Turn | None = None
        self._changed: dict[str, None] = {}
        with suppress(ChaseError):
            self.play()

    def run(self, step: Step) -> None:
        self.frame.run(step)
        for event in self.frame.events:
            self._note(event)

    def _note(self, event: e.Event) -> None:
        now, chase = self._now, self.chase
        match event:
            case e.RoundStarted():
                self._now = self.notes[event.round] = _Notes([each.title for each in event.places if each.title])
                self._now.lineup = [*chase.lineup("pursuer"), *chase.lineup("prey")]
            case e.ChaseEnded():
                self._now = self.notes[ENDING] = _Notes()
            case e.ActionStarted():
                self._turn, self._changed = (event.actor, now.begun[event.actor]), {}
                now.turns.append(self._turn)
                now.begun[event.actor] += 1
            case e.DiceRolled() if event.prompt in self._drawn.prompts:
                (now.checks if event.kind == "check" else now.draws[self._turn]).append(event)
            case e.ClockTicked() if event.actor in (None, chase.acting):
                self._changed[_TICKS + event.name] = None
            case e.ValueChanged() if not event.quiet and event.actor in (None, chase.acting):
                self._changed[event.name] = None
            case e.ConditionGained() | e.ConditionLost() if event.actor == chase.acting:
                self._changed[quoted(event.name)] = None
            case e.ActionEnded() if self._turn:
                now.expected[self._turn], self._turn = self._facts(event.actor, list(self._changed)), None

    def _facts(self, actor: str, names: Sequence[str]) -> list[str]:
        chase, has = self.chase, [quoted(name) for name in conditions_of(self.frame, actor)]
        clocks = [name.removeprefix(_TICKS) for name in names if name.startswith(_TICKS)]
        values = (name for name in names if name[0] != '"' and not name.startswith(_TICKS))
        facts = [f"{name} {value}" for name in values if (value := chase.value(actor, name)) is not None]
        facts += [f"ticks of {quoted(name)} = {n}" for name in clocks if (n := chase.ticks(actor, name)) is not None]
        facts += [f"{'has' if key(name) in map(key, has) else 'lacks'} {name}" for name in names if name[0] == '"']
        titles = self.frame.slots.get(TITLES) or ()
        if chase.places > 1 and (title := titles[chase.place(actor)]):
            facts.append(f"in {quoted(title)}")
        return facts + [status for status in [chase.status(actor)] if status != "running"]

    def lines(self) -> Iterator[str]:
        for number, notes in self.notes.items():
            block = self.record.get(number) or Block("", "", Place(self.frame.scenario.outline.bundle.main.source))
            body = [*self._opening(block, notes), *self._turns(block, notes)]
            body += ["then", *_lines(block.closing)] if block.closing else []
            body += self._final() if number == ENDING and not self.stack else []
            if number == SETUP and not any(facts for each in self.notes.values() for facts in each.expected.values()):
                body += ["expect round 0"] if self.stack and self.chase.round else []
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
                clauses = self._clauses(line, is_action=False)
                yield f"{kind} {self.names[key(line.actor)]}" + (f": {', '.join(clauses)}" if clauses else "")
                yield from _lines(line.lines)

    def _check(self, event: e.DiceRolled) -> str:
        prompt = self._drawn.prompts[event.prompt]
        written = self._given.get(prompt.id) or prompt.written
        said = [f"rolled {' '.join(map(str, event.faces))}"] if event.faces else []
        said += [written.result.text] if written and written.result else []
        return f"check {self.names[key(event.actor or '')]}: {', '.join(said)}" + _comment(
            event.purpose.removeprefix("check ")
        )

    def _turns(self, block: Block, notes: _Notes) -> Iterator[str]:
        """In the order in which the sides went, and within a side, in that of its line-up."""
        cast, written = (
            self.frame.scenario.cast,
            [(name, n) for name, lines in block.turns.items() for n in range(len(lines))],
        )
        put_off = [turn for turn in block.sequence if turn[1]]
        turns = list(dict.fromkeys([*notes.turns, *put_off, *written]))
        if not block.in_order and turns:
            first_side, places = cast[turns[0][0]], {name: n for n, name in enumerate(notes.lineup)}
            by_side = sorted(turns, key=lambda turn: (cast[turn[0]] != first_side, places.get(turn[0], 0), turn[1]))
            turns = by_side if [turn for turn in by_side if turn in notes.turns] == notes.turns else turns
        for actor, index in turns:
            lines, draws = block.turns.get(actor, ()), notes.draws[actor, index]
            line = lines[index] if index < len(lines) else None
            clauses = [*(self._clauses(line) if line else ()), *([_drew(draws)] if draws else ())]
            if clauses or (actor, index) in (*notes.turns, *put_off) or len(lines) > 1:
                yield f"{self.names[key(actor)]}: {', '.join(clauses) or 'acts'}" + _comment(_purposes(draws, actor))
                yield from _lines(line.lines if line else ())
                yield from (f"expect {', '.join(facts)}" for facts in [notes.expected.get((actor, index))] if facts)

    def _clauses(self, line: Action, *, is_action: bool = True) -> list[str]:
        """Without its draws, which are written anew, and a result that was never used."""
        takes_in = any(each.word in (core.CHECK, core.MAY) for each in line.effects.clauses)  # what follows it
        kept = [
            part
            for part in sorted(line.parts, key=lambda part: takes_in and happens(part))
            if not isinstance(part, Clause)
            or (part.word not in (core.DREW, core.ACTS) and (not is_result(part) or (part, 0) in self.used))
        ]
        was_settled = not line.picks_option and not line.passes and action_of(line.actor, line.place, kept).picks_option
        return [*(part.text for part in kept), *["no option"] * (was_settled and is_action)]

    def _final(self) -> Iterator[str]:
        chase = self.chase
        changes = (event for event in self.events if isinstance(event, e.ValueChanged) and not event.quiet)
        changed = {(event.actor, event.name) for event in changes}
        yield f"expect round {chase.round}"
        for actor in chase.actors():
            values = self.frame.scenario.vocabulary.of_kind(Value)
            names = [name for name in values if {(actor, name), (None, name)} & changed]
            names += [_TICKS + clock.name for clock in chase.scenario.clocks.values()]
            facts = self._facts(actor, [*names, *map(quoted, conditions_of(self.frame, actor))])
            facts = [chase.status(actor), *(fact for fact in facts if fact != chase.status(actor))]
            yield f"expect {self.names[key(actor)]}: {', '.join(facts)}"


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

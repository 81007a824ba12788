"""Playing a chase once more, to note down what a record of it needs."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from chasedsl.engine import events as e
from chasedsl.engine.carry import Carried
from chasedsl.engine.frame import Step
from chasedsl.engine.log import Log
from chasedsl.engine.play import Game
from chasedsl.engine.prompts import ChoicePrompt, RollPrompt
from chasedsl.live.now import Now, faces_clause, pins
from chasedsl.live.record import Edit, Record
from chasedsl.problems import ChaseError
from chasedsl.rules.dice import Throw
from chasedsl.rules.words import Value
from chasedsl.script.scenario import Scenario
from chasedsl.text import quoted


class Witness(Game):
    """Notes which written results are used in which round, which `once` is spent, and what can be expected."""

    def __init__(self, scenario: Scenario, carried: Sequence[Carried], record: Record) -> None:
        super().__init__(scenario, None, carried=carried, written="try", asks=True)
        self.record = record
        self.used: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.spent: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
        self.after_turns: dict[int, dict[str, list[str]]] = {}
        self._changed: dict[str, None] = {}
        with suppress(ChaseError):
            self.play()
        self.at_the_end = self._final() if not self.stack else []

    def run(self, step: Step) -> None:
        chase = self.chase
        self.answerer.used.clear()
        chase.run(step)
        for clause, index in self.answerer.used:
            self.used[clause.place.id].append((chase.round, index))
        for event in chase.events:
            if isinstance(event, e.FlowChanged) and event.name.startswith("once "):
                self.spent[event.name.removeprefix("once ")].append((chase.round, event.actor))
            elif isinstance(event, e.TurnStarted):
                self._changed = {}
            elif isinstance(event, e.ValueChanged) and not event.quiet and event.actor in (None, chase.acting):
                self._changed[event.name] = None
            elif isinstance(event, e.TurnEnded):
                facts = self._values(event.actor, list(self._changed))
                facts += {chase.status(event.actor)} - {"running"}
                self.after_turns.setdefault(chase.round, {})[event.actor] = [f"expect {', '.join(facts)}"] * bool(facts)

    def _values(self, actor: str, names: Sequence[str]) -> list[str]:
        return [f"{name} {value}" for name in names if (value := self.chase.value(actor, name)) is not None]

    def _final(self) -> list[str]:
        chase, lines = self.chase, [f"expect round {self.chase.round}"]
        changed = {
            (event.actor, event.name) for event in self.events if isinstance(event, e.ValueChanged) and not event.quiet
        }
        for actor in chase.actors():
            names = [
                name for name in chase.scenario.vocabulary.of_kind(Value) if {(actor, name), (None, name)} & changed
            ]
            facts = [
                chase.status(actor),
                *self._values(actor, names),
                *(f"has {quoted(each)}" for each in chase.conditions(actor)),
            ]
            lines.append(f"expect {self.record.spelling(actor)}: {', '.join(facts)}")
        return lines


class _Scribe(Game):
    """Plays as `chase run` did, and writes down each answer as a GM would have typed it."""

    def __init__(self, script: Scenario, log: Log) -> None:
        super().__init__(script, log.header.seed or 0, carried=log.header.carried)
        self.chase.answerer, self.record = self, Record(script, ())
        self.edits: list[Edit] = []
        self._asked: set[tuple[int, str, str]] = set()

    def run(self, step: Step) -> None:
        self.chase.run(step)
        self.edits += pins(self.chase.events, self.record)

    def throw(self, prompt: RollPrompt) -> Throw:
        throw = self.answerer.throw(prompt)
        if not prompt.fixed:
            self.edits += Now(self.chase, self.events, prompt, self.record).answer(
                prompt, faces_clause(prompt, throw.fell)
            )
        return throw

    def choose(self, prompt: ChoicePrompt) -> int:
        now = Now(self.chase, self.events, prompt, self.record)
        if now.asks_for_action and (now.round, prompt.actor, prompt.question) not in self._asked:
            self._asked.add((now.round, prompt.actor, prompt.question))
            self.edits += now.on_action(prompt.actor, prompt.picks[prompt.default].clause)
        return prompt.default


def transcribed(script: Scenario, log: Log) -> list[Edit]:
    scribe = _Scribe(script, log)
    scribe.play()
    return scribe.edits

"""The chase as a rule sees it: how it stands, and every way to make something happen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from chasedsl.engine import cast, effects, moments, rolls, turns, values
from chasedsl.engine.events import ConditionLost, Remembered, TextSaid, ValueExplained, ValueSet
from chasedsl.engine.frame import Step
from chasedsl.engine.prompts import ChoicePrompt, Pick
from chasedsl.engine.standing import Standing
from chasedsl.engine.state import ENDED, OPTION, SECTION
from chasedsl.engine.terms import time_condition
from chasedsl.problems import ChaseError, Place, fault
from chasedsl.rules.dice import Dice
from chasedsl.rules.system import Prospects, Roll, System
from chasedsl.rules.words import Value
from chasedsl.script.scenario import Action, Block, Effects, Option, Row, Statement
from chasedsl.text import did_you_mean, key, quoted


class Chase(Standing):
    """Actors are given by name. What a method makes happen is an event: logged, undone and counted in the odds."""

    __slots__ = ()

    def option(self, actor: str, default: Option | None = None) -> Option | None:
        """The option that the actor takes in this round: the one it names, or else its choice."""
        if self.acting == actor and (taken := self.resolver.options.get(self.read(OPTION))):
            return taken
        return turns.pick_option(self, actor, default)

    def preview(self, actor: str, option: Option | None = None) -> Roll | None:
        """The roll that the actor would make with this option. Nothing happens."""
        with self.supposing():
            return turns.preview(self, actor, option)

    def prospects(self, actor: str, option: Option | None = None) -> Prospects:
        """That roll with its chance of success, and the progress to expect."""
        return self.worked_out(turns.prospects, actor, option)

    # Making things happen

    def do(self, actor: str | None, text: str) -> None:
        """Play effects written as in a script, such as `'2 bashing, gain "Winded" lasting 2 rounds'`."""
        self.play(self.scenario.reader.improvised(text), actor)

    def play(self, what: Effects, actor: str | None, cause: str = "") -> None:
        """Play effects that a term of the script holds."""
        effects.play_effects(self, actor, what, cause or self.cause)

    def play_lines(self, lines: Iterable[Statement], actor: str | None) -> None:
        effects.play_lines(self, actor, lines)

    def change(self, actor: str | None, name: str, by: int) -> None:
        """Add to a running value, within its range."""
        values.change_value(self, actor, self._running_value(actor, name), by, adds=True)

    def set(self, actor: str | None, name: str, value: int) -> None:
        """Set a running value, within its range."""
        values.change_value(self, actor, self._running_value(actor, name), value, adds=False)

    def _running_value(self, actor: str | None, name: str) -> Value:
        known = self.scenario.vocabulary.of_kind(Value)
        if name not in known:
            raise LookupError(f'there is no running value "{name}"; {did_you_mean(name, known, "declare a Value")}')
        if actor not in self.scenario.cast and values.owner_of(self, "anyone", known[name]):
            self._check_actor(actor)
        return known[name]

    def _check_actor(self, actor: str | None) -> None:
        if actor not in self.scenario.cast:
            raise LookupError(f"nobody in the chase is called {actor!r}")

    def gain(self, actor: str, condition: str) -> None:
        """Give a condition."""
        self._check_actor(actor)
        time_condition(self, actor, condition, None)
        cast.gain(self, actor, condition)

    def lose(self, actor: str, condition: str) -> None:
        """Take a condition away."""
        self._check_actor(actor)
        time_condition(self, actor, condition, None)
        self.emit(ConditionLost(actor, condition))

    def gain_ground(self, actor: str, amount: int) -> None:
        """Move the chase in the actor's favour, or against it."""
        self.scenario.rules.system.gain_ground(self, actor, amount)

    def skip(self, actor: str) -> None:
        """The actor loses its next action."""
        self._check_actor(actor)
        self.flow(("flow", actor, "skip"), True)

    def finish(self, actor: str, status: str, says: str = "") -> bool:
        """End the chase for an actor. Returns whether it did: an outcome is final, and a plugin may prevent one."""
        return cast.finish(self, actor, status, says)

    def remember(self, actor: str | None, name: str, value: Any) -> None:
        """Keep a whole number, text, True, False, None or a tuple of these. This is a plugin's only memory."""
        if not _is_plain(value):
            raise TypeError(
                f"cannot remember {value!r}: give a whole number, text, True, False, None or a tuple of these"
            )
        self.emit(Remembered(actor, name, value))

    def record(self, actor: str | None, name: str, value: int) -> None:
        """Record a number that stands from now on, for `recorded` to give back and the state to show."""
        self.emit(ValueSet(actor, name, value))

    def recorded(self, actor: str | None, name: str) -> int | None:
        """What was last given to `record`."""
        return self.read(("value", actor, name))  # type: ignore[no-any-return]

    def enter(self, block: Block) -> None:
        """Make a block of a plugin's own kind the current one, and play its lines."""
        self.flow(SECTION, block.id)
        if block.drew:
            self.then(rolls.offer_draws, None, block.drew)
        effects.play_lines(self, None, block.opening, block.title)
        if block.drew:
            self.then(rolls.withdraw_draws, None, block.drew)

    def moment(self, name: str, actor: str | None = None) -> None:
        """A moment comes."""
        moments.come(self, (name,), actor)

    def then(self, step: Callable[..., None], actor: str | None, *args: Any) -> None:
        """Run `step(chase, actor, *args)` next, after whatever this step has already set in motion."""
        if getattr(step, "__closure__", None) and not hasattr(step, "__self__"):
            raise TypeError("a step must be a top-level function; pass what it needs as arguments")
        self.queued.append(Step(step, actor, args, self.cause, self.place))

    # Asking

    def roll(
        self,
        actor: str | None,
        purpose: str,
        dice: Dice | Roll,
        *,
        means: Callable[[int], str] = str,
        kind: str = "drew",
        line: Action | None = None,
    ) -> int:
        """Roll dice of the plugin's own, and return their score. `means` puts a score in words.

        A script writes the faces with `drew`, or on `line`, which is of the plugin's own `kind`.
        """
        roll = dice if isinstance(dice, Roll) else Roll(dice, f"{dice.count if dice.count > 1 else ''}d{dice.sides}")
        return rolls.side_roll(self, actor, purpose or "roll", roll, means, kind, line)

    def draw(self, actor: str | None, table: str) -> Row:
        """Roll on one of the script's tables, play the row, and return it."""
        return effects.draw(self, actor, self.scenario.tables[key(table)])

    def choose(
        self, actor: str, question: str, answers: Sequence[str] | Mapping[str, str], default: str | None = None
    ) -> str:
        """Ask the GM about an actor, during a round. With nobody to ask, the answer is `default` or the first.

        An action answers with `chose "Answer"`. If the plugin has a clause for each answer, map the answers to them.
        """
        self._check_actor(actor)
        labels = list(answers)
        if (default is not None and default not in labels) or not labels:
            raise ValueError(f"the default must be one of the answers, {labels}")
        if self.narrating and (not self.round or self.read(ENDED)):
            raise ValueError("the GM can be asked only during a round")
        action, by_key = self.action(actor), {key(label): label for label in labels}
        for clause in action.chose if action else ():
            answer, asked = clause.value if isinstance(clause.value, tuple) else (clause.value, question)
            if key(answer) in by_key and key(asked) == key(question):
                return by_key[key(answer)]
        clauses = (
            answers
            if isinstance(answers, Mapping)
            else {each: f"chose {quoted(each)} to {quoted(question)}" for each in labels}
        )
        prompt = ChoicePrompt(
            actor, question, tuple(Pick(*each) for each in clauses.items()), labels.index(default or labels[0])
        )
        return labels[prompt.default if self.supposed else self.answerer.choose(prompt)]

    # Telling

    def say(self, text: str) -> None:
        """Text for the players."""
        self._tell(TextSaid(text, "say"))

    def note(self, text: str) -> None:
        """Text for the GM only."""
        self._tell(TextSaid(text, "note"))

    def remark(self, text: str) -> None:
        """A line of the transcript about what the rules did."""
        self._tell(TextSaid(text, "remark"))

    def explain(self, actor: str | None, name: str, value: int, why: str) -> None:
        """Show how a number comes about. The transcript prints it when it is news."""
        self._tell(ValueExplained(actor, name, value, why))

    def _tell(self, event: TextSaid | ValueExplained) -> None:
        if self.narrating:
            self.emit(event)

    def error(self, message: str, hint: str = "", place: Place | None = None) -> ChaseError:
        """An error to raise, at the line that is being played."""
        if any(plugin.name == self.cause for plugin in self.scenario.rules.plugins):
            message += f', in the plugin "{self.cause}"'
        return fault(message, place or self.place or self.scenario.outline.bundle.main.source.path, hint)

    # For systems

    def offer(self, hook: str, **arguments: Any) -> Any:
        """Call a `change_` hook of the system's own, and return what the variants make of its last argument."""
        return self.scenario.rules.offer(hook, chase=self, **arguments)

    def gather(self, hook: str, **arguments: Any) -> list[Any]:
        """Call any other hook of the system's own, and return all that the variants yield."""
        return self.scenario.rules.gather(hook, chase=self, **arguments)

    def overrides(self, method: str) -> bool:
        return getattr(type(self.scenario.rules.system), method) is not getattr(System, method)


def _is_plain(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**63)

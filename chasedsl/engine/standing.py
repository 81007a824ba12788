"""What a rule can read of a chase."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from chasedsl.engine import moments, turns, values
from chasedsl.engine.frame import Frame
from chasedsl.engine.prompts import Answerer
from chasedsl.engine.state import ACTING, BLOCK, OVER, ROUND, SECTION, SETTLED, SIDES_TURN
from chasedsl.engine.terms import Held, Resolver
from chasedsl.rules.system import Modifier
from chasedsl.script.scenario import Action, Block, Option, Scenario
from chasedsl.text import did_you_mean, key

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase


class Standing(Frame):
    __slots__ = ("resolver",)

    def __init__(self, scenario: Scenario, answerer: Answerer, *, narrating: bool, written: str = "use") -> None:
        super().__init__(scenario, answerer, narrating=narrating, written=written)
        if Resolver not in scenario.memo:
            scenario.memo[Resolver] = Resolver(scenario)
        self.resolver: Resolver = scenario.memo[Resolver]

    @property
    def _whole(self) -> Chase:
        """What a rule is handed, when working a value out calls for one."""
        return cast("Chase", self)

    # Where the chase stands

    @property
    def round(self) -> int:
        """The number of this round; 0 in the setup."""
        return self.read(ROUND) or 0

    @property
    def over(self) -> bool:
        """Whether the chase is decided."""
        return bool(self.read(OVER))

    @property
    def settled(self) -> bool:
        """Whether this round's opening lines have played."""
        return bool(self.read(SETTLED))

    @property
    def acting(self) -> str | None:
        """Whose turn it is."""
        return self.read(ACTING)  # type: ignore[no-any-return]

    @property
    def limit(self) -> tuple[int, str | None]:
        """The last round, and what becomes of the prey then."""
        system = self.scenario.rules.system
        limit = self.term(None, "limit") or system.limit
        return limit if isinstance(limit, tuple) else (limit, system.at_limit)

    @property
    def block(self) -> Block | None:
        """The round or scene that is being played, if it is written."""
        return self.scenario.blocks.get(self.read(BLOCK)) if self.scenario.round_blocks else None

    @property
    def section(self) -> Block | None:
        """The block of a plugin's own kind that was last entered."""
        return self.scenario.blocks.get(self.read(SECTION)) if self.scenario.sections else None

    @property
    def rerolling(self) -> bool:
        """Whether the script's written results are being rolled again, for `chase odds --reroll`."""
        return self.written == "ignore"

    @property
    def putting_together(self) -> bool:
        return self.narrating and bool(self.read(turns.ROLLING))

    # The actors

    def role(self, actor: str) -> str:
        """Either "pursuer" or "prey"."""
        return self.scenario.cast[actor]

    def other_side(self, actor: str) -> str:
        """The role that the actor does not have."""
        return "prey" if self.role(actor) == "pursuer" else "pursuer"

    def status(self, actor: str) -> str:
        """One of "running", "caught", "escaped", "prevailed" and "out", or "waiting" before the actor joins."""
        return self.read(("status", actor, "")) or "waiting"

    def is_running(self, actor: str) -> bool:
        """Whether the chase is on and the actor is in it."""
        return not self.read(OVER) and self.read(("status", actor, "")) == "running"

    def actors(self, role: str | None = None) -> list[str]:
        """Everyone who has joined, or those of one role, in the order of declaration."""
        scenario = self.scenario
        names = scenario.sides[role] if role else scenario.cast
        return [name for name in names if not scenario.actors[name].joins or self.status(name) != "waiting"]

    def running(self, role: str | None = None) -> list[str]:
        """Those of them who are still running."""
        names = self.scenario.sides[role] if role else self.scenario.cast
        return [name for name in names if self.read(("status", name, "")) == "running"]

    def opponents(self, actor: str) -> Sequence[str]:
        """Whom `opponent` means for this actor."""
        return self.scenario.rules.system.opponents(self._whole, actor)

    def has(self, actor: str, condition: str) -> bool:
        """Whether the actor has a condition."""
        return self.read(("has", actor, key(condition))) is not None

    def conditions(self, actor: str) -> list[str]:
        if not self.narrating:  # a read of every possible condition cannot be recorded for the odds
            raise LookupError("a rule cannot list an actor's conditions; ask for each with chase.has")
        return [name for (kind, owner, _), name in self.slots.items() if kind == "has" and owner == actor and name]

    # Values and terms

    def value(self, actor: str | None, name: str) -> Any:
        """A trait, flag, term, running value or reading as it is now, or None if the actor has none."""
        askable = self.scenario.vocabulary.askable
        word = askable.get(name) or askable.get(key(name))
        if word is None:
            raise LookupError(f'there is no value "{name}"; {did_you_mean(name, askable, "declare it in vocabulary")}')
        return values.value_of(self._whole, actor, word)

    def term(self, actor: str | None, name: str) -> Any:
        """The value of the nearest such term, or its default. With no actor, of one that is about the whole chase."""
        held = values.nearest(self.resolver.held(self._whole, actor, name))
        return held.value if held else values.default_of(self._whole, actor, self.scenario.vocabulary.terms[name])

    def terms(self, actor: str | None, name: str) -> tuple[Held, ...]:
        """Every such term that holds, nearest first, each with its `value` and its `reach`."""
        return self.resolver.held(self._whole, actor, name)

    def is_written(self, actor: str | None, name: str) -> bool:
        """Whether the script sets this term, as opposed to leaving it to its default."""
        return values.nearest(self.resolver.held(self._whole, actor, name)) is not None

    def modifiers(self, actor: str, name: str) -> list[Modifier]:
        """The script's signed terms of this name, and what the plugins' `modifiers` hooks add."""
        return values.changes(self._whole, actor, name, self.resolver.held(self._whole, actor, name))

    def recall(self, actor: str | None, name: str, default: Any = None) -> Any:
        """What was last given to `remember`."""
        kept = self.read(("kept", actor, name))
        return default if kept is None else kept

    # Actions and options

    def action(self, actor: str) -> Action | None:
        """The actor's written action in this round."""
        block = self.block
        return (block.actions.get(actor) if block else None) or self.scenario.every_round.actions.get(actor)

    def lineup(self, role: str) -> list[str]:
        """A side in the order it acts: written actions first. Those who have left are still listed."""
        block, cast = self.block, self.scenario.cast
        names = dict.fromkeys((*(block.actions if block else ()), *self.scenario.every_round.actions, *cast))
        return [name for name in names if cast[name] == role]

    def is_sides_turn(self, actor: str) -> bool:
        """For `has_turn`, where a whole side takes one turn: true for the first of them to ask in a round."""
        role = self.role(actor)
        if len(self.scenario.sides[role]) == 1:
            return True
        if self.read(SIDES_TURN[role]):
            return False
        self.flow(SIDES_TURN[role], actor)
        return True

    def sides_actor(self, role: str) -> str:
        """Who takes that one turn in this round."""
        running = (name for name in self.lineup(role) if self.status(name) == "running")
        taken = self.read(SIDES_TURN[role]) if len(self.scenario.sides[role]) > 1 else None
        return taken or next(running, None) or self.actors(role)[0]

    def lines(self, kind: str) -> tuple[Action, ...]:
        """This round's lines of a plugin's own kind."""
        block = self.block
        return (block.labelled.get(kind) if block else None) or self.scenario.every_round.labelled.get(kind, ())

    def options(self, actor: str | None) -> list[Option]:
        """The options that the actor can take now. With no actor, all that are on offer."""
        if not self.resolver.options:
            return []
        block, section = self.block, self.section
        offered = [
            *(section.options if section else ()),
            *((block and block.options) or self.scenario.every_round.options),
        ]
        if actor is None:
            return offered
        mine = (option for option in offered if self.scenario.offers(option, actor))
        return [each for each in mine if not (each.once and self.read(moments.once_slot(actor, each.place.id)))]

    def uses(self, actor: str) -> Sequence[str]:
        """The traits that the actor's roll uses."""
        used = self.this_roll(actor).get("uses")
        return used.split(" + ") if used else self.scenario.rules.system.uses(self._whole, actor)

    def this_roll(self, actor: str) -> Mapping[str, Any]:
        """The facts of the roll that the actor has made in this turn; empty before it has."""
        return values.this_roll(self._whole, actor) or {}

"""Which terms hold for an actor now, and from where. No rule system knows about blocks, precedence or durations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.engine.events import Applied, ConditionLost, TermsChanged
from chasedsl.engine.state import ACTING, BLOCK, FOLLOWING, OPTION, SECTION, SETTLED
from chasedsl.rules.words import Term
from chasedsl.script.scenario import FOR_GOOD, Clause, Effects, Option, Scenario, Scope
from chasedsl.text import counted, key

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

NEXT_ROLL = -1
REACHES = ("action", "roll", "option", "round", "earlier", "actor", "every round", "setup")
"""Nearest first. "roll" is an effect that waits for the next roll, and "earlier" one from an earlier round."""


class Held(Struct, frozen=True):
    """A term that holds. It is `personal` if it was written for this actor or its group, and not for all."""

    clause: Clause
    reach: str
    cause: str = ""
    personal: bool = False
    times: int = 1

    @property
    def value(self) -> Any:
        return self.clause.value


class Resolver:
    """Knows where a script has each term and moment, so that a look-up reads no slot that cannot matter."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        blocks = (scenario.every_round, *scenario.round_blocks, *scenario.sections)
        self.options: dict[str, Option] = {option.place.id: option for block in blocks for option in block.options}
        self.in_actions = _mentioned(action.scope for block in blocks for action in block.actions.values())
        self.in_options = _mentioned(option.scope for option in self.options.values())
        self.in_rounds = _mentioned(block.scope for block in scenario.round_blocks)
        self.in_sections = _mentioned(block.scope for block in scenario.sections)
        self.changing = self.in_actions | self.in_options | self.in_rounds | self.in_sections
        lines = (line for line in scenario.every_round.opening if isinstance(line, Effects))
        self.of_every_round = {clause for line in lines for clause in line.clauses}
        self._wide: dict[tuple[str | None, str], tuple[Held, ...]] = {}

    def near_scopes(self, chase: Chase, actor: str | None, name: str) -> Iterator[tuple[str, Scope, str]]:
        """The scopes that come and go, if they might hold `name`: reach, scope and cause."""
        if (name in self.in_actions or name in self.in_options) and actor and chase.read(ACTING) == actor:
            if name in self.in_actions and (action := chase.action(actor)):
                yield "action", action.scope, ""
            if name in self.in_options and (option := self.options.get(chase.read(OPTION))):
                yield "option", option.scope, option.name
        if name in self.in_sections and (section := self.scenario.blocks.get(chase.read(SECTION))):
            yield "round", section.scope, section.title
        if name in self.in_rounds and (block := self.scenario.blocks.get(chase.read(BLOCK))):
            yield "round", block.scope, ""

    def held(self, chase: Chase, actor: str | None, name: str) -> tuple[Held, ...]:
        wide = self._wide.get((actor, name))
        if wide is None:
            wide = self._wide[actor, name] = _uncancelled(self._wide_terms(actor, name))
        own = chase.read(("terms", actor, ""))
        common = chase.read(("terms", None, "")) if actor else None
        if not own and not common and name not in self.changing:
            return wide
        near = [*self._applied(own, name, actor is not None), *self._applied(common, name, False)]
        for reach, scope, cause in self.near_scopes(chase, actor, name):
            near += self._written(scope, actor, name, reach, cause)
        return _uncancelled([*sorted(near, key=lambda held: REACHES.index(held.reach)), *wide]) if near else wide

    def _wide_terms(self, actor: str | None, name: str) -> Iterator[Held]:
        scenario = self.scenario
        if actor:
            yield from self._written(scenario.actors[actor].block.scope, actor, name, "actor", "")
        yield from self._written(scenario.every_round.scope, actor, name, "every round", "")
        for block in reversed(scenario.setup):
            yield from self._written(block.scope, actor, name, "setup", block.title)

    def _written(self, scope: Scope, actor: str | None, name: str, reach: str, cause: str) -> list[Held]:
        personal = reach in ("action", "option", "actor")
        clauses = scope.terms.get(name, ())
        return [Held(c, reach, cause, personal or bool(c.who)) for c in clauses if self.scenario.covers(c.who, actor)]

    def _applied(self, entries: tuple[Applied, ...] | None, name: str, personal: bool) -> Iterator[Held]:
        for entry in reversed(entries or ()):
            if entry.name == name and entry.age != "coming":
                reach = "roll" if entry.rounds == NEXT_ROLL else "round" if entry.age == "fresh" else "earlier"
                yield Held(self.scenario.reader.clauses[entry.clause], reach, entry.cause, personal, entry.times)


def _mentioned(scopes: Iterable[Scope]) -> set[str]:
    """The scopes' terms, and their moments as "on MOMENT"."""
    return {name for scope in scopes for name in (*scope.terms, *(f"on {each.moment}" for each in scope.triggers))}


def _uncancelled(found: Iterable[Held]) -> tuple[Held, ...]:
    """Drop what a nearer `no TERM` cancels. One that cancels the whole term stays, as the last."""
    kept: list[Held] = []
    cancelled: list[Any] = []
    for held in found:
        if held.clause.cancels and held.value is None:
            return (*kept, held)
        if held.clause.cancels:
            cancelled.append(held.value)
        elif held.value not in cancelled:
            kept.append(held)
    return tuple(kept)


def apply_term(chase: Chase, actor: str | None, clause: Clause) -> None:
    """A term as an effect."""
    word = clause.word
    assert isinstance(word, Term)
    for_all = not word.can_be_personal or (word.common and clause.who is None)
    for_good = for_all and (actor is not None or "round" not in word.where)
    actor = None if for_all else actor
    coming = clause.rounds is None and actor is None and not for_good and bool(chase.read(SETTLED))
    if clause.rounds is not None:
        rounds, how_long = clause.rounds, ""
    elif actor is None and not for_good:
        rounds, how_long = 1, ", in the next round" if coming else ", in this round"
    elif word.of_roll and actor:
        rounds, how_long = NEXT_ROLL, ", on the next roll"
    else:
        rounds, how_long = FOR_GOOD, ", from now on"
    # A duration in a wider block does not make its term any nearer than the round's own.
    is_wider = clause.rounds is not None and (clause in chase.resolver.of_every_round or not chase.read(FOLLOWING))
    entry = Applied(
        clause.place.id,
        word.name,
        rounds,
        "coming" if coming else "old" if is_wider else "fresh",
        chase.cause or f"line {clause.place.line}",
    )
    entries = [*(chase.read(("terms", actor, "")) or ()), entry]
    if rounds == FOR_GOOD and not clause.adds and not clause.cancels:  # it hides the earlier ones for ever
        entries = [*_still_showing(chase, entries[:-1], word.name), entry]
        for other in chase.scenario.cast if actor is None else ():
            theirs = chase.read(("terms", other, "")) or ()
            if (showing := tuple(_still_showing(chase, theirs, word.name))) != theirs:
                chase.emit(TermsChanged(other, showing))
    how_long = "" if rounds == NEXT_ROLL and chase.putting_together else how_long
    chase.emit(TermsChanged(actor, _merged(chase, entries), clause.words + _duration(clause) + how_long))


def _still_showing(chase: Chase, entries: Iterable[Applied], name: str) -> list[Applied]:
    clauses = chase.scenario.reader.clauses
    return [each for each in entries if each.name != name or each.rounds == NEXT_ROLL or clauses[each.clause].adds]


def _duration(clause: Clause) -> str:
    if clause.rounds is None:
        return ""
    return ", from now on" if clause.rounds == FOR_GOOD else f", for {counted(clause.rounds, 'round')}"


def time_condition(chase: Chase, actor: str, name: str, clause: Clause | None) -> None:
    """Start a condition's countdown with `clause`, or without one, stop it."""
    entries = chase.read(("terms", actor, "")) or ()
    timer = f"has {key(name)}"
    others = tuple(entry for entry in entries if entry.name != timer)
    if clause and clause.rounds:
        longest = max((entry.rounds for entry in entries if entry.name == timer), default=0)
        if longest or not chase.has(actor, name):  # one that is already there for good stays for good
            entry = Applied(clause.place.id, timer, max(longest, clause.rounds), "old", chase.cause)
            chase.emit(TermsChanged(actor, (*others, entry)))
    elif others != entries:
        chase.emit(TermsChanged(actor, others))


def spend_roll_terms(chase: Chase, actor: str) -> None:
    entries = chase.read(("terms", actor, ""))
    if entries and any(entry.rounds == NEXT_ROLL for entry in entries):
        chase.emit(TermsChanged(actor, tuple(entry for entry in entries if entry.rounds != NEXT_ROLL)))


def age_terms(chase: Chase, actor: str | None) -> None:
    """A round has passed."""
    entries = chase.read(("terms", actor, ""))
    if not entries:
        return
    aged = []
    for entry in entries:
        if entry.age == "coming":
            aged.append(replace(entry, age="fresh"))
        elif entry.rounds == NEXT_ROLL:
            aged.append(entry)
        elif entry.rounds != 1:
            aged.append(replace(entry, rounds=max(FOR_GOOD, entry.rounds - 1), age="old"))
        elif actor and entry.name.startswith("has "):
            chase.emit(ConditionLost(actor, chase.scenario.reader.clauses[entry.clause].value, cause="worn off"))
    if (merged := _merged(chase, aged)) != entries:
        chase.emit(TermsChanged(actor, merged))


def _merged(chase: Chase, entries: list[Applied]) -> tuple[Applied, ...]:
    """Count repeats in place of listing them, so that the state stays small in a long chase."""
    merged: dict[Applied, int] = {}
    for entry in entries:
        single = replace(entry, times=1)
        adds = chase.scenario.reader.clauses[entry.clause].adds
        merged[single] = merged.pop(single, 0) * adds + entry.times
    return tuple(replace(entry, times=times) for entry, times in merged.items())

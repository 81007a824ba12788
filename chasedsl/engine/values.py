"""Working out an actor's numbers, and changing the running ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from chasedsl.engine.events import ValueChanged, ValueSet
from chasedsl.engine.state import ACTING, THIS_ROLL
from chasedsl.engine.terms import Held
from chasedsl.rules.system import Modifier
from chasedsl.rules.words import Flag, Reading, Term, Trait, Value
from chasedsl.script.core_words import ROUND

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

FOLLOWS = "follows its parts"
_SOURCES = {"action": "this action", "round": "this round", "actor": "own"}


def value_of(chase: Chase, actor: str | None, word: Reading | Term) -> Any:
    if isinstance(word, Value):
        owner = owner_of(chase, actor, word)
        value = chase.read(("value", owner, word.name))
        return max(word.low or 0, value + _drift(chase, owner, word)) if word.follows and value is not None else value
    if isinstance(word, Trait):
        return number(chase, actor, word)
    if isinstance(word, Flag):
        return bool(number(chase, actor, word))
    if isinstance(word, Term):
        return chase.term(actor, word.name)
    if word is ROUND:
        return chase.round
    return word.read(chase, actor) if word.read else roll_fact(chase, actor, word.name)


def this_roll(chase: Chase, actor: str | None) -> dict[str, Any] | None:
    """The facts of the roll that the actor has made in the turn that is under way."""
    facts = chase.read(THIS_ROLL) if chase.read(ACTING) == actor else None
    return None if facts is None else dict(facts)


def roll_fact(chase: Chase, actor: str | None, name: str) -> Any:
    # The roll under way comes first, so that the odds need not keep every actor's last roll.
    facts = this_roll(chase, actor)
    return (dict(chase.read(("roll", actor, "")) or ()) if facts is None else facts).get(name)


def nearest(found: Sequence[Held]) -> Held | None:
    """The term that sets the value, if one does."""
    for held in found:
        if not held.clause.adds:
            return None if held.clause.cancels else held
    return None


def default_of(chase: Chase, actor: str | None, word: Term) -> Any:
    return word.default(chase, actor) if callable(word.default) else word.default


def changes(chase: Chase, actor: str | None, name: str, found: Sequence[Held]) -> list[Modifier]:
    """The script's signed terms, widest first, and then the plugins' modifiers."""
    written = [
        Modifier(held.clause.label or held.cause or _SOURCES.get(held.reach, held.reach), int(held.value) * held.times)
        for held in reversed(found)
        if held.clause.adds
    ]
    return written + chase.scenario.rules.gather("modifiers", chase=chase, actor=actor, name=name) if actor else written


def modified(base: int | None, modifiers: Sequence[Modifier]) -> int | None:
    """A number with its modifiers applied. Without a base there is nothing to change."""
    for modifier in modifiers:
        base = base if modifier.to is None else modifier.to
    if base is None:
        return None
    base += sum(modifier.add for modifier in modifiers)
    for modifier in modifiers:
        base //= modifier.divide
    return base


def number(chase: Chase, actor: str | None, word: Term) -> int | None:
    """A trait's value, or the value that a running one starts from."""
    found = chase.terms(actor, word.name)
    held = nearest(found)
    base = held.value if held and isinstance(held.value, int) else default_of(chase, actor, word)
    value = modified(base, changes(chase, actor, word.name, found))
    return None if value is None else _within(value, word)


def _within(value: int, word: Term) -> int:
    value = value if word.low is None else max(word.low, value)
    return value if word.high is None else min(word.high, value)


def owner_of(chase: Chase, actor: str | None, word: Value) -> str | None:
    return None if word.shared and word.shared(chase.scenario) else actor


def start_values(chase: Chase, actor: str | None) -> None:
    """Give an actor its running values, or without one, give the chase its shared ones."""
    for word in chase.scenario.vocabulary.of_kind(Value).values():
        if bool(word.shared and word.shared(chase.scenario)) != (actor is None):
            continue
        value = number(chase, actor, word) if {"setup", "actor"} & {*word.starts_in} else default_of(chase, actor, word)
        if value is not None:
            chase.emit(ValueSet(actor, word.name, value, bool(word.carries)))
            if word.follows:
                chase.flow(("flow", actor, f"full {word.name}"), value)


def _drift(chase: Chase, actor: str | None, word: Value) -> int:
    """How far the parts of a value have moved since it last caught up with them."""
    then, now = chase.read(("flow", actor, f"full {word.name}")), number(chase, actor, word)
    return 0 if then is None or now is None else int(now - then)


def change_value(chase: Chase, actor: str | None, word: Value, amount: int, *, adds: bool) -> None:
    owner = owner_of(chase, actor, word)
    if word.follows and (drift := _drift(chase, owner, word)):
        chase.flow(("flow", owner, f"full {word.name}"), number(chase, owner, word))
        chase.emit(ValueChanged(owner, word.name, drift, word.quiet, cause=FOLLOWS))
    if not (adds and amount > 0 and word.high is None):  # otherwise it is not read, and the odds need only count it
        old = chase.read(("value", owner, word.name)) or 0
        amount = _within(old + amount if adds else amount, word) - old
    chase.emit(ValueChanged(owner, word.name, amount, word.quiet))

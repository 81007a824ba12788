"""Whether a condition holds, and what was found in its place when an expectation fails."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from chasedsl.engine.state import LAST_TO_ACT
from chasedsl.engine.values import value_of
from chasedsl.problems import Problem
from chasedsl.rules.words import Fact, Term
from chasedsl.script.core_words import ROUND
from chasedsl.script.names import Who
from chasedsl.script.scenario import Check, Combined, Condition, Expect, Lookup
from chasedsl.text import cited, listed, quoted

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def members(chase: Chase, who: Who, actor: str | None) -> Sequence[str]:
    """Everyone whom a name or a group means, running or not."""
    if who.name:
        return (who.name,)
    if who.group in ("actor", "opponent"):
        if actor is None:
            raise chase.error(f'no actor is concerned here, so "{who}" means nobody', "give a name")
        return (actor,) if who.group == "actor" else chase.opponents(actor)
    return chase.actors(chase.scenario.role_of(who.group))


def holds(chase: Chase, actor: str | None, condition: Condition) -> bool:
    if isinstance(condition, Combined):
        parts = (holds(chase, actor, part) for part in condition.parts)
        return all(parts) if condition.joiner == "and" else any(parts) != (condition.joiner == "not")
    if condition.who is None:
        return _true_of(chase, actor, condition)
    group = members(chase, condition.who, actor)
    count = sum(_true_of(chase, member, condition) for member in group)
    at_least = len(group) if condition.at_least is None else condition.at_least
    return count >= at_least and (condition.at_most is None or count <= condition.at_most)


def _true_of(chase: Chase, actor: str | None, check: Check) -> bool:
    subject = check.subject
    if check.kind == "compare":
        pairs = ((a, b) for a in _values(chase, actor, subject) for b in _values(chase, actor, check.other))
        if check.other is None:
            return any(not value for value, _ in pairs)
        known = check.comparison == "!="  # what has no value is unequal to any, and no more can be said of it
        return any(_COMPARE[check.comparison](a, b) if None not in (a, b) else known for a, b in pairs)
    if isinstance(subject, Term):
        return bool(value_of(chase, actor, subject) == check.other) != check.negated
    if actor is None:
        raise chase.error(f"{cited(check.text)} needs an actor, and none is concerned here", "name the actor")
    if isinstance(subject, Fact):
        return subject.holds(chase, actor)
    assert isinstance(subject, str)
    if check.kind == "has":
        return chase.has(actor, subject) != check.negated
    if check.kind == "uses":
        return subject in chase.uses(actor)
    found = chase.status(actor) if check.kind == "status" else chase.role(actor) if check.kind == "role" else actor
    return (found == subject) != check.negated


def _values(chase: Chase, actor: str | None, operand: Any) -> list[Any]:
    if not isinstance(operand, Lookup):
        return [operand]
    owners = members(chase, operand.who, actor) if operand.who else (actor,)
    return [_value(chase, owner, operand) for owner in owners]


def _value(chase: Chase, owner: str | None, lookup: Lookup) -> Any:
    shared = getattr(lookup.word, "shared", None)
    if owner is None and lookup.word is not ROUND and not (shared and shared(chase.scenario)):
        raise chase.error(f'"{lookup.word.name}" needs an actor, and none is concerned here', "name the actor")
    return value_of(chase, owner, lookup.word)


def check_expect(chase: Chase, actor: str | None, expect: Expect) -> None:
    if not chase.narrating:
        return
    about = expect.actor or actor or chase.read(LAST_TO_ACT)
    failed = [fact for fact in expect.facts if not holds(chase, about, fact)]
    problems = [Problem(f"expected {fact.text}, but {_found(chase, about, fact)}", fact.place) for fact in failed]
    chase.verdicts.append((expect, problems))


def _found(chase: Chase, actor: str | None, fact: Condition) -> str:
    if isinstance(fact, Combined):
        return listed(dict.fromkeys(_found(chase, actor, part) for part in fact.parts[:10]))
    group = members(chase, fact.who, actor) if fact.who else (actor,)
    return listed(_found_of(chase, member, fact) for member in group[:10]) or "there is nobody it could be about"


def _found_of(chase: Chase, actor: str | None, check: Check) -> str:
    if check.kind == "compare":
        lookups = (each for each in (check.subject, check.other) if isinstance(each, Lookup))
        owned = [(o, each) for each in lookups for o in (members(chase, each.who, actor) if each.who else (actor,))]
        return listed(_stated(chase, owner, lookup) for owner, lookup in owned) or "that is not so"
    if check.kind == "has" and actor:
        return f"{actor} has {listed(map(quoted, chase.conditions(actor))) or 'no conditions'}"
    if check.kind == "status" and actor:
        return f"{actor} {'has' if chase.status(actor) in ('escaped', 'prevailed') else 'is'} {chase.status(actor)}"
    if check.kind == "uses" and actor:
        return f"{actor}'s roll uses {listed(chase.uses(actor)) or 'no trait'}"
    if isinstance(check.subject, Term) and not isinstance(check.other, bool):
        return _stated(chase, actor, Lookup(check.subject))
    return f"that is not true of {actor}" if actor else "that is not so"


def _stated(chase: Chase, owner: str | None, lookup: Lookup) -> str:
    word, value = lookup.word, value_of(chase, owner, lookup.word)
    shared = getattr(word, "shared", None)
    if owner is None or word is ROUND or (shared and shared(chase.scenario)):
        return f"{word.name} is {'none' if value is None else value}"
    return f"{owner} has no {word.name}" if value is None else f"{owner}'s {word.name} is {value}"

"""Playing lines and effects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from chasedsl.engine import cast, rolls
from chasedsl.engine.events import TextSaid
from chasedsl.engine.facts import check_expect, holds, members
from chasedsl.engine.state import ENDED, GO_TO
from chasedsl.engine.terms import apply_term, time_condition
from chasedsl.engine.values import change_value, owner_of
from chasedsl.rules.dice import Dice
from chasedsl.rules.system import Roll
from chasedsl.rules.words import Effect, Term, Value
from chasedsl.script import core_words as core
from chasedsl.script.scenario import Aloud, Branch, Clause, Effects, Row, Statement, Table
from chasedsl.text import cited, key, quoted

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase


def play_lines(chase: Chase, actor: str | None, lines: Iterable[Statement], cause: str = "") -> None:
    for line in lines:
        if isinstance(line, Effects):
            play_effects(chase, actor, line, cause)
        elif isinstance(line, Branch):
            if chase.narrating or not (line.then.only_words and (not line.otherwise or line.otherwise.only_words)):
                chase.queue(_branch, actor, line, cause=cause, place=line.place)
        elif chase.narrating:
            chase.queue(
                _read_aloud if isinstance(line, Aloud) else check_expect, actor, line, cause="", place=line.place
            )


def _read_aloud(chase: Chase, actor: str | None, line: Aloud) -> None:
    chase.emit(TextSaid(line.text, "aloud"))


def _branch(chase: Chase, actor: str | None, line: Branch) -> None:
    if effects := line.then if holds(chase, actor, line.condition) else line.otherwise:
        play_effects(chase, actor, effects, chase.cause)


def play_effects(chase: Chase, actor: str | None, effects: Effects, cause: str, *, own_draws: bool = True) -> None:
    drew = effects.drew if own_draws else ()
    if drew:
        chase.queue(rolls.offer_draws, actor, drew, cause=cause, place=drew[0].place)
    for clause in effects.clauses:
        if chase.narrating or clause.word not in (core.SAY, core.NOTE):
            chase.queue(_for_each if clause.who else apply, actor, clause, cause=cause, place=clause.place)
    if drew:
        chase.queue(rolls.withdraw_draws, actor, drew, cause=cause, place=drew[0].place)


def _for_each(chase: Chase, actor: str | None, clause: Clause) -> None:
    assert clause.who
    group = members(chase, clause.who, actor)
    if clause.who.group not in ("", "actor", "opponent") and not chase.read(ENDED):
        group = [member for member in group if chase.status(member) == "running"]
    for member in _each_once(chase, group, clause):
        chase.queue(apply, member, clause, cause=chase.cause, place=clause.place)


def _each_once(chase: Chase, group: Sequence[str], clause: Clause) -> Sequence[str]:
    """What a group shares is changed once, not once for each member."""
    word, scenario = clause.word, chase.scenario
    if isinstance(word, Value) and word.shared and word.shared(scenario):
        return group[:1]
    if isinstance(word, Value) and word.change and not word.adds:  # one with no such value stands for the others
        return [member for member in group if chase.value(member, word.name) is not None] or group[:1]
    if word in (core.GAIN_GROUND, core.LOSE_GROUND):
        firsts = {chase.role(member): member for member in reversed(group)}
        as_one = {role for role in firsts if scenario.rules.system.moves_as_one(scenario, role)}
        return [each for each in group if chase.role(each) not in as_one or firsts[chase.role(each)] == each]
    return group


def apply(chase: Chase, actor: str | None, clause: Clause) -> None:
    word, value = clause.word, clause.value
    if isinstance(word, Value):
        if owner_of(chase, "anyone", word):
            _needs_actor(chase, actor, clause)
        if word.change:
            word.change(chase, actor, int(value), clause.adds)
        else:
            change_value(chase, actor, word, int(value), adds=clause.adds)
    elif isinstance(word, Term):
        apply_term(chase, actor, clause)
        chase.scenario.rules.system.term_changed(chase, actor, word.name)
    elif word is core.DRAW:
        draw(chase, actor, chase.scenario.tables[key(value)])
    elif isinstance(word, Effect) and word.do:
        word.do(chase, _needs_actor(chase, actor, clause) if word.personal else actor, value)
    elif word in (core.SAY, core.NOTE):
        chase.emit(TextSaid(value, "say" if word is core.SAY else "note"))
    elif word is core.GO_TO:
        chase.flow(GO_TO, key(value))
    elif word is core.JOINS:
        cast.join(chase, value[0])
    else:
        _personal(chase, _needs_actor(chase, actor, clause), clause)


def _needs_actor(chase: Chase, actor: str | None, clause: Clause) -> str:
    if actor is None:
        hint = f"draw the table for someone, or say whom this is for: {clause.text} for NAME"
        raise chase.error(f"{cited(clause.text)} needs an actor, and none is concerned here", hint)
    return actor


def _personal(chase: Chase, actor: str, clause: Clause) -> None:
    word = clause.word
    if word in (core.GAIN_GROUND, core.LOSE_GROUND):
        chase.gain_ground(actor, clause.value if word is core.GAIN_GROUND else -clause.value)
    elif word is core.SKIP:
        chase.skip(actor)
        chase.remark(f"{actor} will lose an action.")
    elif word in (core.CAUGHT, core.ESCAPED, core.OUT):
        # One table or rule serves both sides, so what cannot befall this actor's side passes it by.
        if (chase.role(actor) == "pursuer") == (word is core.OUT):
            chase.finish(actor, word.name)
        elif clause.who is None:
            chase.remark(
                f'"{word.name}" does nothing to {actor}, who is {"prey" if word is core.OUT else "a pursuer"}.'
            )
    elif word is core.LOSE:
        chase.lose(actor, clause.value)
    else:
        time_condition(chase, actor, clause.value, clause)
        cast.gain(chase, actor, clause.value)


def draw(chase: Chase, actor: str | None, table: Table) -> Row:
    memo = chase.scenario.memo
    if table not in memo:
        faces = tuple(index for index, row in enumerate(table.rows) for _ in range(row.first, row.last + 1))
        memo[table] = Roll(Dice(faces), f"d{len(faces)}")

    def named(index: int) -> str:
        row = table.rows[index]
        return quoted(row.name) if row.name else f"row {row.first}" + (f"-{row.last}" if row.last > row.first else "")

    row = table.rows[rolls.side_roll(chase, actor, table.name, memo[table], named)]
    play_effects(chase, actor, row.effects, row.name or table.name)
    return row

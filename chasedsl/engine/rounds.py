"""The course of a chase: the setup, round after round, and the ending."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chasedsl.engine import cast, rolls
from chasedsl.engine.carry import CARRIED, Carried, bring
from chasedsl.engine.effects import play_lines
from chasedsl.engine.events import ChaseEnded, ChaseStarted, ProgressShown, RoundStarted
from chasedsl.engine.state import FOLLOWING, GO_TO, SETTLED
from chasedsl.engine.terms import age_terms
from chasedsl.engine.turns import take_turn
from chasedsl.engine.values import start_values
from chasedsl.script.scenario import Block, Clause, Expect
from chasedsl.text import counted

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase


def begin(chase: Chase, actor: None, carried: tuple[Carried, ...]) -> None:
    scenario = chase.scenario
    system, *variants = (plugin.name for plugin in scenario.rules.plugins)
    rules = system + (f" with {', '.join(variants)}" if variants else "")
    chase.emit(ChaseStarted(scenario.title, rules, tuple(scenario.rules.system.fates(scenario).items())))
    starters = [name for name in scenario.cast if not scenario.actors[name].joins]
    for name in starters:
        cast.enter(chase, name)
    for owner in (*starters, None):
        start_values(chase, owner)
    for name in starters:
        play_lines(chase, name, scenario.actors[name].block.opening)
    for each in carried:
        chase.queue(bring, each.actor, each, cause=CARRIED, place=None)
    chase.then(_start, None)
    chase.then(advance, None)


def _start(chase: Chase, actor: None) -> None:
    scenario = chase.scenario
    drew = tuple(clause for block in scenario.setup for clause in block.drew)
    rolls.offer_draws(chase, None, drew)
    scenario.rules.system.start(chase)
    chase.moment("chase start")
    for block in scenario.setup:
        play_lines(chase, None, block.opening, block.title)
    chase.then(rolls.withdraw_draws, None, drew)
    chase.then(_show, None)


def advance(chase: Chase, actor: None) -> None:
    """The only step of the engine's that reads the round's number, so the odds can reuse the others in every round."""
    scenario = chase.scenario
    if chase.over:
        _end(chase, None)
        return
    number, (last, fate) = chase.round + 1, chase.limit
    if number > last:
        chase.then(_run_out_of_time, None, last, fate)
        chase.then(_end, None)
        return
    following, block = chase.read(FOLLOWING) or 1, scenario.destinations.get(chase.read(GO_TO))
    if block and block.numbers:
        following = block.numbers.start
    block = block or scenario.rounds.get(following)
    played = scenario.played.get(number, block)
    # Past the last written round, all numbers are alike.
    following = min(following, next(reversed(scenario.rounds), 0)) + 1
    chase.place = block.place if block else None
    chase.emit(
        RoundStarted(
            number, block.title if block else "", played.id if played else "", block.id if block else "", following
        )
    )
    chase.queue(_open, None, cause="", place=None)
    chase.queue(advance, None, cause="", place=None)


def _run_out_of_time(chase: Chase, actor: None, rounds: int, fate: str | None) -> None:
    if fate:
        chase.remark(f"Time is up after {counted(rounds, 'round')}.")
        for prey in chase.running("prey"):
            chase.finish(prey, fate)


def _blocks(chase: Chase) -> tuple[Block, ...]:
    block = chase.block
    return (chase.scenario.every_round, block) if block else (chase.scenario.every_round,)


def _draws(chase: Chase) -> tuple[Clause, ...]:
    return tuple(clause for block in _blocks(chase) for clause in block.drew)


def _open(chase: Chase, actor: None) -> None:
    lines = [line for block in _blocks(chase) for line in block.opening]
    rolls.offer_draws(chase, None, _draws(chase))
    chase.moment("round start")
    play_lines(chase, None, (line for line in lines if not isinstance(line, Expect)))
    chase.then(_settle, None)
    play_lines(chase, None, (line for line in lines if isinstance(line, Expect)))
    chase.then(_line_up, None)
    chase.then(_close, None)


def _settle(chase: Chase, actor: None) -> None:
    chase.flow(SETTLED, True)
    if not chase.over:
        chase.scenario.rules.system.settle(chase)
        chase.moment("round settled")


def _line_up(chase: Chase, actor: None) -> None:
    if chase.over:
        return
    rules = chase.scenario.rules
    order = rules.offer("change_order", chase=chase, order=tuple(rules.system.order(chase)))
    for name in dict.fromkeys(order):
        chase.then(take_turn, name)


def _close(chase: Chase, actor: None) -> None:
    if not chase.over:
        play_lines(chase, None, (line for block in _blocks(chase) for line in block.closing))
        chase.then(_round_end, None)
    if drew := _draws(chase):
        chase.then(rolls.withdraw_draws, None, drew)
    if chase.narrating:
        chase.then(_show, None)
    chase.then(_wear_off, None)


def _round_end(chase: Chase, actor: None) -> None:
    if not chase.over:
        chase.moment("round end")
        if chase.overrides("end_round"):
            chase.then(_system_round_end, None)


def _system_round_end(chase: Chase, actor: None) -> None:
    if not chase.over:
        chase.scenario.rules.system.end_round(chase)


def _wear_off(chase: Chase, actor: None) -> None:
    if not chase.over:
        for owner in (None, *chase.scenario.cast):
            if chase.read(("terms", owner, "")):
                age_terms(chase, owner)


def _show(chase: Chase, actor: None) -> None:
    if chase.narrating:
        chase.emit(ProgressShown(tuple(chase.scenario.rules.system.bars(chase))))


def _end(chase: Chase, actor: None) -> None:
    scenario = chase.scenario
    scenario.rules.system.end(chase)
    if not chase.narrating:  # the ending cannot change an outcome
        chase.emit(ChaseEnded())
        return
    lasts = scenario.setting("round lasts")
    chase.emit(ChaseEnded(f"{lasts} each" if lasts else scenario.rules.system.elapsed(chase)))
    rolls.offer_draws(chase, None, scenario.ending.drew)
    play_lines(chase, None, scenario.ending.opening)

"""One actor's turn, from `on turn` to the lines below its action."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chasedsl.engine import moments, rolls
from chasedsl.engine.effects import play_effects, play_lines
from chasedsl.engine.events import DiceRolled, OptionTaken, TurnEnded, TurnStarted
from chasedsl.engine.prompts import ChoicePrompt, Pick
from chasedsl.engine.state import Slot
from chasedsl.engine.terms import apply_term, spend_roll_terms
from chasedsl.problems import fault
from chasedsl.rules.dice import Throw
from chasedsl.rules.system import Prospects, Result, Roll
from chasedsl.rules.words import Term, Value
from chasedsl.script.reader import is_gain
from chasedsl.script.scenario import Clause, Option
from chasedsl.text import key, quoted

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase

ROLLING: Slot = ("flow", None, "rolling")


def take_turn(chase: Chase, actor: str) -> None:
    if not chase.is_running(actor) or not chase.scenario.rules.system.has_turn(chase, actor):
        return
    action = chase.action(actor)
    chase.place = action.place if action else chase.scenario.actors[actor].block.place
    chase.emit(TurnStarted(actor, action.description if action else ""))
    drew = action.effects.drew if action else ()
    rolls.offer_draws(chase, actor, drew)
    chase.moment("turn", actor)
    chase.then(_act, actor)
    play_lines(chase, actor, action.lines if action else ())
    if drew:
        chase.then(rolls.withdraw_draws, actor, drew)
    chase.queue(_end, actor, cause="", place=None)


def _act(chase: Chase, actor: str) -> None:
    if not chase.is_running(actor):
        return
    system, action = chase.scenario.rules.system, chase.action(actor)
    lost = chase.read(("flow", actor, "skip"))
    if lost:
        chase.flow(("flow", actor, "skip"), None)
        chase.remark(f"{actor} loses this action.")
    elif action:
        play_effects(chase, actor, action.effects, "", own_draws=False)
    idle = lost or (action and action.passes)
    if idle and not lost:
        chase.remark(f"{actor} passes.")
    if not idle and (option := pick_option(chase, actor)):
        chase.emit(OptionTaken(actor, option.name, option.place.id))
        if option.once:
            chase.flow(moments.once_slot(actor, option.place.id), True)
        play_effects(chase, actor, option.effects, option.name)
    if chase.overrides("begin_turn"):
        chase.then(system.begin_turn, actor)
    chase.then(_idle if idle else _before_roll, actor)
    if chase.overrides("end_turn"):
        chase.then(system.end_turn, actor)


def _idle(chase: Chase, actor: str) -> None:
    if chase.is_running(actor):
        chase.scenario.rules.system.idle(chase, actor)


def named_option(chase: Chase, actor: str) -> Option | None:
    """The option that the actor's action names."""
    action = chase.action(actor)
    if not action or not action.option:
        return None
    name = action.option.value
    for option in chase.options(actor):
        if key(option.name) == key(name):
            return option
    spent = any(key(option.name) == key(name) and option.once for option in chase.options(None))
    reason = "it can be taken only once" if spent else "it is not on offer here"
    raise fault(f'{actor} cannot take the option "{name}": {reason}', action.option.place)


def pick_option(chase: Chase, actor: str, default: Option | None = None) -> Option | None:
    action = chase.action(actor)
    if action and not action.picks_option:
        return named_option(chase, actor)
    options = chase.options(actor)
    if not options:
        return None
    default = default or chase.scenario.rules.system.best_option(chase, actor, options)
    picks = [Pick(option.name, f"option {quoted(option.name)}", option) for option in options]
    picks += [] if default else [Pick("none of these", "no option")]
    prompt = ChoicePrompt(actor, "Which option?", tuple(picks), [pick.option for pick in picks].index(default))
    return picks[prompt.default if chase.supposed else chase.answerer.choose(prompt)].option


def _before_roll(chase: Chase, actor: str) -> None:
    if not chase.is_running(actor):
        return
    chase.moment("roll", actor)
    if not chase.queued:
        _put_together(chase, actor)
        return
    if chase.narrating:
        chase.flow(ROLLING, True)
    chase.then(_put_together, actor)


def _put_together(chase: Chase, actor: str) -> None:
    if chase.putting_together:
        chase.flow(ROLLING, None)
    if not chase.is_running(actor):
        return
    if roll := _roll(chase, actor):
        chase.then(_throw, actor, roll)
    else:
        spend_roll_terms(chase, actor)


def _roll(chase: Chase, actor: str) -> Roll | None:
    rules = chase.scenario.rules
    roll = rules.system.roll(chase, actor)
    return rules.offer("change_roll", chase=chase, actor=actor, roll=roll) if roll else None


def _judge(chase: Chase, actor: str, roll: Roll, thrown: Throw) -> Result:
    rules = chase.scenario.rules
    throw = rules.offer("change_throw", chase=chase, actor=actor, roll=roll, throw=thrown)
    if (scores := rules.system.scores) and throw.score not in scores:
        hint = 'a score is the degree of success here; to help a roll, use the hook "modifiers"'
        raise rules.misused(
            f"a roll scored {throw.score}, and rules {rules.system.name} knows only {scores[0]} to {scores[-1]}", hint
        )
    result = rules.system.result(chase, actor, roll, throw)
    result = result if throw == thrown else result.but(says=f"counts as {result.says}")
    result = result.but(facts=roll.facts + result.facts, throw=throw)
    return rules.offer("change_result", chase=chase, actor=actor, result=result)  # type: ignore[no-any-return]


def _throw(chase: Chase, actor: str, roll: Roll) -> None:
    throw, seeded = rolls.ask(chase, actor, "", roll, "action", chase.action(actor))
    result = _judge(chase, actor, roll, throw)
    facts = tuple(dict(result.facts).items())
    chase.emit(
        DiceRolled(actor, "", roll.says, result.says, throw.score, roll.why, throw.fell, facts, result.success, seeded)
    )
    chase.scenario.rules.system.resolve(chase, actor, result)
    spend_roll_terms(chase, actor)
    moments.come(chase, ("success" if result.success else "failure", *result.moments), actor)


def _end(chase: Chase, actor: str) -> None:
    chase.emit(TurnEnded(actor))


def preview(chase: Chase, actor: str, option: Option | None) -> Roll | None:
    """Set the stage for a roll that is only thought about: its option, and what that and `on roll` would bring."""
    chase.emit(TurnEnded(actor))
    chase.emit(TurnStarted(actor))
    if option:
        chase.emit(OptionTaken(actor, option.name, option.place.id))
        _apply_terms(chase, actor, option.effects.clauses, option.name)
    for trigger in moments.waiting(chase, ("roll",), actor):
        if not trigger.effects.only_words and moments.applies(chase, actor, trigger):
            _apply_terms(chase, actor, trigger.effects.clauses, trigger.cause)
    return _roll(chase, actor)


def _apply_terms(chase: Chase, actor: str, clauses: Sequence[Clause], cause: str) -> None:
    chase.cause = cause
    for clause in (each for each in clauses if chase.scenario.covers(each.who, actor)):
        if is_gain(clause.word):
            chase.gain(actor, clause.value)
        elif isinstance(clause.word, Term) and not isinstance(clause.word, Value):
            apply_term(chase, actor, clause)


def prospects(chase: Chase, actor: str, option: Option | None) -> Prospects:
    with chase.supposing():
        roll = preview(chase, actor, option)
        return chances(chase, actor, roll) if roll else Prospects(None)


def chances(chase: Chase, actor: str, roll: Roll) -> Prospects:
    success = progress = 0.0
    for throw, chance in roll.dice.throws():
        with chase.supposing():
            result = _judge(chase, actor, roll, throw.but(score=throw.score + roll.plus))
        success += chance * result.success
        progress += chance * result.progress
    return Prospects(roll, success, progress)

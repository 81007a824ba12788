"""Asking for dice, and offering the script's `drew` clauses to the draws that are coming."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from chasedsl.engine.frame import Frame, Here
from chasedsl.engine.prompts import RollPrompt
from chasedsl.engine.standing.terms import has_secret_terms
from chasedsl.history.events import DiceRolled, RollKind
from chasedsl.history.state import DREW
from chasedsl.prep.pieces import Action, Clause
from chasedsl.prep.words import Value
from chasedsl.rules.dice import Throw
from chasedsl.rules.rolls import Roll


def ask(frame: Frame, prompt: RollPrompt) -> tuple[Throw, DiceRolled]:
    """The throw, with what the roll adds; and the event for it, which lacks only what it means."""
    throw, by = frame.throw(prompt)
    throw = replace(throw, score=throw.score + prompt.roll.plus) if prompt.roll.plus else throw
    return throw, replace(to_roll(frame, prompt), faces=throw.fell, by=by, score=throw.score)


def to_roll(frame: Frame, prompt: RollPrompt) -> DiceRolled:
    """All that is known of a roll before it is thrown."""
    id, roll = prompt.id, prompt.roll
    return DiceRolled(
        id.actor,
        prompt.told_as,
        purpose=id.purpose,
        prompt=id,
        count=roll.dice.shape[0],
        sides=roll.dice.shape[1],
        says=roll.says,
        why=roll.why,
        sum=roll.sum,
        veiled=is_veiled(frame, id.actor, roll),
        seen_by="gm" if prompt.secret else "all",
    )


def is_veiled(frame: Frame, actor: str | None, roll: Roll) -> bool:
    """Whether a roll's sum would give away a secret effect, or a custom trait."""
    words = map(frame.scenario.vocabulary.terms.get, (roll.fact("uses") or "").split(" + "))
    return has_secret_terms(frame, actor) or any(isinstance(each, Value) and each.seen_by == "gm" for each in words)


def side_roll(
    frame: Frame,
    actor: str | None,
    purpose: str,
    roll: Roll,
    means: Callable[[int], str],
    *,
    kind: RollKind,
    public: bool,
    written_as: str = "drew",
    line: Action | None = None,
) -> int:
    """A roll that is not an action's own."""
    throw, event = ask(frame, RollPrompt(frame.prompt_id(actor, purpose), roll, written_as, line, kind, not public))
    frame.emit(replace(event, result=means(throw.score)))
    return throw.score


def offer_draws(frame: Frame, actor: str | None, clauses: Sequence[Clause], here: Here = None) -> None:
    """Put `drew` clauses first in line, each with how many of its numbers are used, and the place that it is for."""
    if clauses and not frame.rerolling:
        ids = [clause.place.id for clause in clauses]
        others = tuple(each for each in frame.read(DREW) or () if each[0] not in ids)
        frame.flow(DREW, tuple((id, 0, here) for id in ids) + others)


def withdraw_draws(frame: Frame, actor: str | None, clauses: Sequence[Clause] | None = None) -> None:
    """These clauses, or all."""
    if offered := frame.read(DREW):
        ids = {clause.place.id for clause in clauses or ()}
        frame.flow(DREW, tuple(each for each in offered if clauses is not None and each[0] not in ids) or None)

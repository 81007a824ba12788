"""Asking for dice, with the script's written results as the first answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from chasedsl.engine.events import DiceRolled
from chasedsl.engine.prompts import RollPrompt
from chasedsl.engine.state import DREW
from chasedsl.problems import ChaseError, fault
from chasedsl.rules.dice import Dice, Throw
from chasedsl.rules.system import Roll
from chasedsl.rules.words import ResultWord
from chasedsl.script.scenario import Action, Clause, Written
from chasedsl.text import cited, counted

if TYPE_CHECKING:
    from chasedsl.engine.chase import Chase


def ask(
    chase: Chase, actor: str | None, purpose: str, roll: Roll, kind: str, line: Action | None
) -> tuple[Throw, bool]:
    """The throw, with what the roll adds, and whether it was left open."""
    prompt = RollPrompt(actor, purpose, roll, kind, line)
    try:
        if chase.written != "ignore" and kind == "drew":
            prompt = _with_draws(chase, prompt)
        elif chase.written != "ignore" and line and line.written:
            clauses = tuple((clause, 0) for clause in (line.written.faces, line.written.result) if clause)
            prompt = replace(prompt, fixed=_written_throw(roll, line.written, chase.narrating), written=clauses)
    except ChaseError as error:
        if chase.written != "try":
            raise
        prompt = replace(prompt, misfit=error.problems[0])
    if chase.supposed:
        throw = prompt.fixed or max(roll.dice.throws(), key=lambda each: each[1])[0]
    else:
        throw = chase.answerer.throw(prompt)
    return replace(throw, score=throw.score + roll.plus) if roll.plus else throw, prompt.fixed is None


def side_roll(
    chase: Chase,
    actor: str | None,
    purpose: str,
    roll: Roll,
    means: Callable[[int], str],
    kind: str = "drew",
    line: Action | None = None,
) -> int:
    """A roll that is not an action's own."""
    throw, seeded = ask(chase, actor, purpose, roll, kind, line)
    result = means(throw.score) if chase.narrating else ""
    chase.emit(DiceRolled(actor, purpose, roll.says, result, throw.score, roll.why, throw.fell, seeded=seeded))
    return throw.score


def _written_throw(roll: Roll, written: Written, in_play: bool) -> Throw:
    dice, said = roll.dice, written.result
    thrown = _from_faces(roll, written.faces, in_play) if written.faces else None
    if said is None:
        assert thrown
        return thrown
    word = said.word
    assert isinstance(word, ResultWord)
    scores = [score - roll.plus for score in (said.value if word.score is None else word.score, *word.agrees)]
    if thrown:
        if thrown.score not in scores:
            hint = f"the roll is {roll.says}; correct one of them, or write only one"
            assert written.faces
            raise fault(f"{cited(said.text)} does not agree with {cited(written.faces.text)}", said.place, hint)
        return replace(thrown, score=scores[0]) if word.chosen else thrown
    possible = [score for score in scores if dice.can_score(score)]
    if not possible:
        raise fault(f"{cited(said.text)} cannot be: the roll is {roll.says}", said.place, roll.why)
    score = scores[0] if word.chosen else possible[0]
    return Throw(score, score in dice.retry, by_faces=dice.by_faces)


def _from_faces(roll: Roll, clause: Clause, in_play: bool) -> Throw:
    given = [_face(number, roll.dice, clause) for number in clause.value]
    faces: Iterator[int] = iter(given)
    quiet = next((face for face in range(1, roll.dice.sides + 1) if face not in roll.dice.again), 1)
    throw = roll.dice.throw(lambda: next(faces, quiet))
    if len(throw.fell) == len(given):
        return throw
    needed = counted(len(throw.fell), "die", "dice")
    if len(given) < len(throw.fell) and len(given) >= roll.dice.count:
        message = f"a die that is rolled again is missing: these faces call for at least {needed}, not {len(given)}"
        hint = "write the first throw, then each reroll"
    else:
        needed = needed if len(given) > len(throw.fell) else counted(roll.dice.count, "die", "dice")
        message = f"this roll takes {needed}, but {len(given)} {'is' if len(given) == 1 else 'are'} written"
        hint = f"the roll is {roll.says}" + (f" ({roll.why})" if roll.why else "")
    if not in_play:
        hint += "; where the dice can differ from one chase to the next, write the result alone, without the faces"
    raise fault(message, clause.place, hint)


def _face(number: int, dice: Dice, clause: Clause) -> int:
    if number == 0 and dice.sides in (10, 100):
        return dice.sides
    if not 1 <= number <= dice.sides:
        hint = "write each die as it fell, with spaces between them and no modifier added"
        raise fault(f"a d{dice.sides} has no face {number}", clause.place, hint)
    return number


def offer_draws(chase: Chase, actor: str | None, clauses: Sequence[Clause]) -> None:
    """Put `drew` clauses first in line for the draws to come, each with how many of its numbers are used."""
    if clauses and chase.written != "ignore":
        ids = [clause.place.id for clause in clauses]
        others = tuple(each for each in chase.read(DREW) or () if each[0] not in ids)
        chase.flow(DREW, tuple((id, 0) for id in ids) + others)


def withdraw_draws(chase: Chase, actor: str | None, clauses: Sequence[Clause]) -> None:
    if clauses and chase.written != "ignore":
        ids = {clause.place.id for clause in clauses}
        chase.flow(DREW, tuple(each for each in chase.read(DREW) or () if each[0] not in ids) or None)


def _with_draws(chase: Chase, prompt: RollPrompt) -> RollPrompt:
    waiting = list(chase.read(DREW) or ())
    if not waiting:
        return prompt
    dice, taken = prompt.roll.dice, list[tuple[Clause, int]]()

    def next_face() -> int:
        if not waiting:
            raise fault(f'"{prompt.purpose}" needs more dice than are written: {prompt.roll.says}', taken[-1][0].place)
        id, index = waiting[0]
        taken.append((clause := chase.scenario.reader.clauses[id], index))
        waiting[:1] = [(id, index + 1)] if index + 1 < len(clause.value) else []
        return _face(clause.value[index], dice, clause)

    throw = dice.throw(next_face)
    chase.flow(DREW, tuple(waiting) or None)
    return replace(prompt, fixed=throw, written=tuple(taken))

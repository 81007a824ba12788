"""Where a chase no longer goes as it is written down. What follows the first difference only follows from it."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from pathlib import Path

from msgspec.structs import replace

from chasedsl.engine.game import Game
from chasedsl.engine.prompts import RollPrompt
from chasedsl.prep import core_words as core
from chasedsl.prep.pieces import Claim, Expect, Lookup
from chasedsl.prep.prep import ENDING
from chasedsl.problems import ChaseError, Place, Problem, in_order
from chasedsl.script.scenario import Scenario
from chasedsl.text import cited, counted, inert, listed
from chasedsl.views.page import shared_start

_DIFF_LINES = 24


def unmet(scenario: Scenario) -> list[Problem]:
    """Play up to the first open roll, or with a seed to the end. What failed, in order, or was never reached?"""
    return _played(scenario)[1]


def verdicts(scenario: Scenario) -> tuple[dict[Place, str], Sequence[Problem]]:
    """For each `expect` line, why it is not met, or "". And the error at which play stops, if it does."""
    game, problems = _played(scenario)
    stop = [each for each in problems if each not in game.failures] if game.stack and not game.prompt else []
    failed = {(at.source, at.line): each.message for each in problems if isinstance(at := each.place, Place)}
    unreached = "it is never reached: play stops at an error"
    return {
        each.place: failed.get((each.place.source, each.place.line)) or unreached * (each not in game.reached)
        for each in scenario.mentions.expects
    }, stop


def _played(scenario: Scenario) -> tuple[Game, list[Problem]]:
    game = Game(scenario, scenario.setting("seed"))
    try:
        game.play()
    except ChaseError as error:
        return game, [*game.failures, *error.problems]
    return game, [*game.failures, *in_order(_never_reached(game))]


def _never_reached(game: Game) -> Iterator[Problem]:
    scenario, (why, hint) = game.frame.scenario, _why_not(game)
    # A scene from a shared file need not be played by every script that includes it, nor all of a record's prep.
    main = scenario.outline.bundle.main.source
    for expect in scenario.mentions.expects:
        if expect not in game.reached and expect.place.source is main:
            yield Problem(f"this expectation is never reached: {why}", expect.place, hint)
    for clause in scenario.mentions.results:
        is_due = clause.place.source is main and (clause.origin == "record" or not scenario.played)
        parts = range(len(clause.value) if clause.word is core.DREW else 1)
        if is_due and any((clause, part) not in game.used for part in parts):
            yield Problem(f"{cited(clause.text)} is never reached: {why}", clause.place, hint)


def _why_not(game: Game) -> tuple[str, str]:
    number = game.chase.round
    if isinstance(game.prompt, RollPrompt):
        id = game.prompt.id
        what = f'the roll for "{id.purpose}"' if id.purpose else f"{id.actor}'s roll"
        hint = 'write its result, or add "seed 1" to the setup'
        return f"the test stops at {what} in round {number}, which is open", hint
    return f"the chase ends in round {number} without playing it", ""


def first_difference(scenario: Scenario) -> list[Problem]:
    """The first problem, with how the outcome has changed and how much else has."""
    game, problems = _played(scenario)
    if not problems:
        return []
    first, rest = problems[0], len(problems) - 1
    notes = [first.hint, _outcome(game)]
    notes += (
        [f"{counted(rest, 'later check')} {'fails' if rest == 1 else 'fail'} too: mend this one first"] if rest else []
    )
    return [replace(first, hint="\n".join(filter(None, notes)))]


def _outcome(game: Game) -> str:
    """Only where the script says how the chase should end."""
    scenario, chase = game.frame.scenario, game.chase
    endings = (scenario.ending, scenario.played.get(ENDING))
    expects = [line for block in endings if block for line in block.opening if isinstance(line, Expect)]
    statuses, rounds = {}, None
    for about, fact in ((each.actor, fact) for each in expects for fact in each.facts if isinstance(fact, Claim)):
        actor = about or (fact.who.name if fact.who else None)
        if fact.kind == "status" and actor and scenario.cast[actor] == "prey" and not fact.negated:
            statuses[actor] = str(fact.subject)
        elif fact.subject == Lookup(core.ROUND_NUMBER) and fact.comparison == "=" and isinstance(fact.other, int):
            rounds = fact.other
    if not statuses:
        return ""
    expected = _in_words(statuses, rounds)
    found = _in_words({actor: chase.status(actor) for actor in statuses}, rounds and chase.round)
    if game.stack:
        return f"the outcome was {expected}; now the written dice get only as far as round {chase.round}"
    return (
        f"the outcome is the same: {found}" if found == expected else f"the outcome was {expected}; now it is {found}"
    )


def _in_words(statuses: dict[str, str], rounds: int | None) -> str:
    return listed(f"{actor} {status}" for actor, status in statuses.items()) + (f" in round {rounds}" if rounds else "")


def first_change(kept: Path, before: str, now: str) -> tuple[list[Problem], str]:
    """The same for a kept transcript, with the start of a diff."""
    from difflib import unified_diff

    old, new = before.split("\n"), now.split("\n")
    line = shared_start(old, new)
    heading = next((row for row in reversed(old[: line + 1]) if row.startswith(("Round ", "Outcome"))), "the setup")
    was, has_become = _outcome_in(old), _outcome_in(new)
    outcome = (
        f"the outcome is the same, {was}" if was == has_become else f"the outcome was, {was}\nnow it is, {has_become}"
    )
    hint = f"{outcome}\nif the change is right, keep it with: chase test --update"
    problem = Problem(f"the transcript has changed, first in {heading}", f"{kept}:{line + 1}", hint)
    rows = list(islice(unified_diff(old, new, "kept", "now", lineterm=""), _DIFF_LINES + 1))
    return [problem], "\n".join(map(inert, rows[:_DIFF_LINES] + ["…"] * (len(rows) > _DIFF_LINES)))


def _outcome_in(rows: list[str]) -> str:
    heading, *rest = list(dropwhile(lambda row: not row.startswith("Outcome after"), rows)) or ["Outcome unknown"]
    fates = takewhile(lambda row: row.endswith(".") and not row.lstrip().startswith(("│", "GM note")), rest)
    return f"{heading.removeprefix('Outcome ')}: {' '.join(row.strip() for row in fates)}"

"""Testing one script: its expectations, its balance, its kept transcript and its plugins."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from chasedsl.engine.audit import audit
from chasedsl.engine.play import Game, play
from chasedsl.engine.prompts import RollPrompt
from chasedsl.engine.saving import write_file
from chasedsl.odds import odds_of
from chasedsl.problems import ChaseError, Problem, fault, file_fault, in_order
from chasedsl.rules.plugins import Plugin
from chasedsl.script import core_words as core
from chasedsl.script.files import read_source
from chasedsl.script.load import examine
from chasedsl.script.scenario import Scenario
from chasedsl.text import cited, counted, inert
from chasedsl.views.odds import percent
from chasedsl.views.transcript import transcript

SNAPSHOT_SEED = 1


class Verdict(Struct, frozen=True):
    outcome: Literal["passed", "failed", "skipped"]
    says: str = ""
    problems: Sequence[Problem] = ()
    diff: str = ""


def kept_transcript(script: Path) -> Path:
    return script.with_suffix(".transcript.txt")


def steady_transcript(scenario: Scenario, seed: int | None = None) -> str:
    """The transcript with this seed, or the script's own, or a fixed one."""
    run, error = play(scenario, scenario.setting("seed", SNAPSHOT_SEED) if seed is None else seed)
    if error:
        raise error
    return transcript(run)


def judge(path: Path, plugins: Sequence[Plugin] = (), *, update: bool = False) -> Verdict:
    try:
        scenario, problems = examine(read_source(path), plugins)
        if errors := [problem for problem in problems if not problem.warning]:
            return Verdict("failed", problems=errors)
        if scenario is None or scenario.outline.is_library:
            return Verdict("skipped", "for other scripts to include", problems)
        return _judge(scenario, kept_transcript(path), update)
    except ChaseError as error:
        return Verdict("failed", problems=error.problems)


def _judge(scenario: Scenario, kept: Path, update: bool) -> Verdict:
    audit(scenario)
    main, balances = scenario.outline.bundle.main.source, scenario.reader.balances
    expects = [expect for expect in scenario.reader.expects if expect.place.source is main]
    checked = [counted(len(each), name) for each, name in ((expects, "expectation"), (balances, "balance")) if each]
    if problems := checked and (unmet(scenario) or list(_balance(scenario))):
        return Verdict("failed", problems=problems)
    if update or kept.exists():
        now, before = steady_transcript(scenario), _read(kept) if kept.exists() else None
        if update and now != before:
            write_file(kept, now.encode(), "transcript", force=True)
        elif before is not None and now != before:
            hint = "if the change is right, keep it with: chase test --update"
            return Verdict("failed", "", [Problem("the transcript has changed", str(kept), hint)], _diff(before, now))
        checked.append("transcript" if now == before else "transcript written")
    if not checked:
        return Verdict("skipped", "no expect or balance line", scenario.warnings)
    return Verdict("passed", ", ".join(checked), scenario.warnings)


def _read(kept: Path) -> str:
    try:
        return kept.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise file_fault(error, "read this transcript", kept) from None
    except UnicodeDecodeError:
        raise fault("this transcript is not UTF-8 text", str(kept), "delete it, and run chase test --update") from None


def _diff(before: str, now: str) -> str:
    from difflib import unified_diff

    return "\n".join(map(inert, unified_diff(before.split("\n"), now.split("\n"), "kept", "now", lineterm="")))


def unmet(scenario: Scenario) -> list[Problem]:
    """Play up to the first open roll, or with a seed to the end. What failed, or was never reached?"""
    return in_order(_play(scenario))


def _play(scenario: Scenario) -> Iterator[Problem]:
    game = Game(scenario, scenario.setting("seed"))
    try:
        game.play()
    except ChaseError as error:
        yield from (*game.failures, *error.problems)
        return
    yield from game.failures
    why, hint = _why_not(game)
    # A scene from a shared file need not be played by every script that includes it.
    main = scenario.outline.bundle.main.source
    for expect in scenario.reader.expects:
        if expect not in game.reached and expect.place.source is main:
            yield Problem(f"this expectation is never reached: {why}", expect.place, hint)
    for written in scenario.reader.written:
        clause = written.faces or written.result
        assert clause
        parts = range(len(clause.value) if clause.word is core.DREW else 1)
        if clause.place.source is main and any((clause, part) not in game.answerer.used for part in parts):
            yield Problem(f"{cited(clause.text)} is never reached: {why}", clause.place, hint)


def _why_not(game: Game) -> tuple[str, str]:
    prompt, number = game.prompt, game.chase.round
    if isinstance(prompt, RollPrompt):
        what = f'the roll for "{prompt.purpose}"' if prompt.purpose else f"{prompt.actor}'s roll"
        return (
            f"the test stops at {what} in round {number}, which is open",
            'write its result, or add "seed 1" to the setup',
        )
    return f"the chase ends in round {number} without playing it", ""


def _balance(scenario: Scenario) -> Iterator[Problem]:
    answer = odds_of(scenario) if scenario.reader.balances else None
    for clause in scenario.reader.balances:
        assert answer
        name, outcome, low, high = clause.value
        chance, leeway = answer.actors[name][outcome], answer.margin or 1e-9
        if not low / 100 - leeway <= chance <= high / 100 + leeway:
            found = percent(chance) + (f", give or take {answer.margin * 100:.1f} points" if answer.margin else "")
            message = f"expected {name} {outcome} {low:g}% to {high:g}% of the time, but it is {found}"
            yield Problem(message, clause.place, "chase odds --vary finds a number that gives the chance you want")

"""Sitting down at the table: to a new game, or to one that a log holds."""

from collections.abc import Sequence
from pathlib import Path

from chasedsl.engine.play import header_of, new_seed
from chasedsl.history.header import Carried
from chasedsl.live.journal import Journal
from chasedsl.live.migration import game_in
from chasedsl.live.session import Session
from chasedsl.problems import Problem, fault
from chasedsl.rules.plugins import Plugin
from chasedsl.script.scenario import Scenario


def started(
    scenario: Scenario, log: Path, seed: int | None = None, carried: tuple[Carried, ...] = (), *, force: bool = False
) -> Session:
    # A script's own seed is for its tests. At the table it would bring the same dice every night.
    header = header_of(scenario, new_seed() if seed is None else seed, carried, live=True)
    journal = Journal.create(log, header, force=force)
    try:
        return Session(scenario, header, journal)
    except BaseException:
        journal.close()
        raise


def resumed(path: Path, local: Sequence[Plugin], *, claim: bool = True) -> tuple[Session, tuple[Problem, ...]]:
    """With the log's warnings."""
    journal, log = Journal.reopen(path, claim=claim)
    try:
        if log.header.files and not log.header.live:
            raise fault("this log is from chase run, and its chase is over", str(path), "chase replay shows it")
        game = game_in(log, path, local)
        session = Session(game.scripts.plain, game.header, journal, game.steps)
    except BaseException:
        journal.close()
        raise
    return session, log.warnings

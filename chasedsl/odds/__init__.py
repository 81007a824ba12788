"""The odds of a chase, from the same steps that play it."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from chasedsl.engine.answerers import Planned
from chasedsl.engine.game import Game
from chasedsl.engine.prompts import ChoicePrompt, Plan
from chasedsl.history.header import Carried
from chasedsl.odds import best as best_play
from chasedsl.odds import party, sweep
from chasedsl.odds.audit import audit
from chasedsl.odds.moves import Moves, OverBudget
from chasedsl.odds.result import Odds
from chasedsl.odds.sampled import Sampler
from chasedsl.problems import ChaseError, fault
from chasedsl.rules.rulebook import blaming
from chasedsl.script.scenario import Scenario

__all__ = ["Odds", "estimates_from", "estimates_of", "last", "odds_of"]


def odds_of(scenario: Scenario, **settings: Any) -> Odds:
    """The last of `estimates_of`."""
    return last(estimates_of(scenario, **settings))


def last(estimates: Iterator[Odds]) -> Odds:
    return deque(estimates, maxlen=1)[0]


def estimates_of(
    scenario: Scenario,
    *,
    reroll: bool = False,
    samples: int | None = None,
    seed: int | None = None,
    best: bool = False,
    carried: Sequence[Carried] = (),
) -> Iterator[Odds]:
    """Ever fuller and sharper odds. To cancel, ask for no more.

    They are exact if the budget allows and `samples` is not given. `reroll` opens the results that the script has
    written.
    """
    audit(scenario)
    game = Game(scenario, None, carried=carried, telling=False, rerolling=reroll)
    game.frame.weighing, game.frame.others = True, (_UntilOpen(game.frame),)
    game.play()
    return estimates_from(game, samples=samples, seed=seed, best=best)


class _UntilOpen(Planned):
    def choose(self, prompt: ChoicePrompt) -> int | None:
        return None if self.is_open(prompt) else prompt.default


def estimates_from(
    game: Game, *, samples: int | None = None, seed: int | None = None, best: bool = False
) -> Iterator[Odds]:
    """From the moment at which a game has stopped."""
    scenario, moves = game.frame.scenario, Moves(game)
    with blaming(scenario.rules.plugins):
        exact = _exact(moves, "plain") if best or samples is None else None
        at_best = _best(moves, exact) if best else None
        exact = None if samples else exact
        sampler = Sampler(moves, samples, scenario.setting("seed", 0) if seed is None else seed)
        plain, all_out, remark = exact, None, ""
        plainly = iter([exact]) if exact else sampler.estimates("plain")
        for sharper, other in _in_turn(plainly, _all_out(sampler, is_exact=bool(exact))):
            plain = sharper or plain
            all_out, remark = (None, other) if isinstance(other, str) else (other or all_out, remark)
            assert plain
            yield replace(plain, all_out=all_out, best=at_best, remark=remark)


def _in_turn(first: Iterator[Odds], second: Iterator[Odds | str | None]) -> Iterator[tuple[Odds | None, Any]]:
    """The first figure does not wait for the second kind."""
    yield next(first), None
    yield from zip_longest(first, second)


def _exact(moves: Moves, plan: Plan) -> Odds | None:
    for solver, most_work in ((party.work_out, party.MOST_WORK), (sweep.work_out, sweep.MOST_WORK)):
        moves.allow(most_work)
        with suppress(OverBudget):
            return moves.solved(solver, plan)
    return None


def _all_out(sampler: Sampler, *, is_exact: bool) -> Iterator[Odds | str | None]:
    """None while plain play has met nothing to spend. A script may not bear this play, and then it gives why."""
    moves = sampler.moves
    while "offer" not in moves.planned.met:
        if not sampler.is_under_way:
            return
        yield None
    try:
        exact = _exact(moves, "all out") if is_exact else None
        yield from [exact] if exact else sampler.estimates("all out")
    except ChaseError as error:
        problem = error.problems[0]
        yield f"There are no odds for going all out: {problem.message} ({problem.where})."


def _best(moves: Moves, plain: Odds | None) -> Odds:
    if plain and not moves.planned.met:
        return replace(plain, never_taken=[])
    moves.allow(best_play.MOST_WORK if plain else 0)
    try:
        return moves.solved(best_play.work_out)
    except OverBudget:
        path = moves.frame.scenario.outline.bundle.main.source.path
        hint = 'it needs fewer actors or options, or fewer rounds, as with "limit 5 rounds"'
        raise fault("this chase has too many ways to go for best play to be worked out", path, hint) from None

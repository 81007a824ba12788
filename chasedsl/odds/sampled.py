"""Sampled odds, for a chase with too many states to hold.

Seeded walks over the table of moves are much faster than play, as long as states repeat. Where they do not, the
chases are simply played.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from chasedsl.engine.answerers import Planned
from chasedsl.engine.branching import ByChance
from chasedsl.engine.frame import Step
from chasedsl.engine.game import Game, frame_like
from chasedsl.engine.prompts import Plan
from chasedsl.history.state import PLAN
from chasedsl.odds.leaps import Leap, Leaps
from chasedsl.odds.memo import Memo
from chasedsl.odds.moves import Moves, OverBudget
from chasedsl.odds.result import Count, Odds, tallied_values, tally_of
from chasedsl.problems import fault

USUAL_SAMPLES = 10_000
FEWEST_SAMPLES = 20
MOST_WORK = 30_000_000
MOST_KEPT = 200_000
_MOST_IN_BATCH, _BATCH_WORK, _ONE_WALK, _POOR_RETURN = 500, 1_000_000, 4_000_000, 100
_HOP_COST, _PLAY_COST, _LONGEST_ROUND = 3, 60, 20_000

Chance = Callable[[], float]


class _OutOfTime(Exception):
    pass


class Sampler:
    """Of one chase, under any plan. The plans share the budget."""

    def __init__(self, moves: Moves, samples: int | None, seed: int) -> None:
        self.moves, self.samples, self.seed = moves, samples, seed
        self.leaps: Leaps | None = Leaps(moves, one_throw=True)
        self.work, self.hops, self.is_under_way = 0, 0, False

    def estimates(self, plan: Plan) -> Iterator[Odds]:
        """Ever better ones. Without a number of `samples`, up to the usual number, or as many as the budget allows."""
        moves, count, wanted = self.moves, Count(self.moves.game), self.samples or USUAL_SAMPLES
        random = Random(self.seed)  # only random() is used: it alone is the same in every version of Python
        # A batch's seed is a whole number. A float would be hashed, and its hash is another on 32 bits.
        done, size, self.is_under_way = 0, 1, True
        while done < wanted and (self.samples or done < FEWEST_SAMPLES or self.work < MOST_WORK):
            before, size = moves.work, min(size, wanted - done)
            try:
                self._add(
                    count,
                    plan,
                    size,
                    int(random.random() * 2**61),
                    None if self.samples else 1.3 * MOST_WORK - self.work,
                )
            except _OutOfTime:
                break
            done, spent = int(count.weight), moves.work - before
            self.work += spent
            size = max(1, min(2 * size, _MOST_IN_BATCH, size * _BATCH_WORK // max(1, spent)))
            if done >= min(wanted, FEWEST_SAMPLES):
                yield count.odds(done)
        self.is_under_way = False
        if done < min(wanted, FEWEST_SAMPLES):
            path = moves.frame.scenario.outline.bundle.main.source.path
            hint = "lower its limit of rounds, or ask for --samples N and wait"
            raise fault("this chase takes too long to play for its odds to be estimated", path, hint)

    def _add(self, count: Count, plan: Plan, size: int, seed: int, most_work: float | None) -> None:
        """A batch that must start again repeats its numbers, or the chases that teach a lesson would go uncounted."""
        moves = self.moves
        if self.leaps:
            if (moves.kept + len(self.leaps.all)) * moves.bulk > MOST_KEPT:
                moves.forget(None)
            moves.allow(_ONE_WALK + _POOR_RETURN * self.hops - self.work)
            try:
                return moves.solved(self._walk, count, plan, size, seed)
            except OverBudget:
                self.leaps = None
        chance, deadline = Random(seed).random, None if most_work is None else moves.work + most_work
        for _ in range(size):
            game = _Played(moves, plan, chance, deadline)
            game.play()
            count.add([game.chase.status(name) for name in moves.prey], game.chase.round, 1)
            count.add_tally(tally_of(game.events, tallied_values(game.frame.scenario)), 1)

    def _walk(self, moves: Moves, count: Count, plan: Plan, size: int, seed: int) -> None:
        if not self.leaps or self.leaps.lessons != moves.lessons:
            self.leaps = Leaps(moves, one_throw=True)
        leaps, first, chance, mask = self.leaps, moves.first_state(plan), Random(seed).random, moves.outcome_mask()
        outcomes: list[int] = []
        tallied: list[Leap] = []
        for _ in range(size):
            point, state = leaps.start, first
            while point.depth:
                for hop in range(_LONGEST_ROUND):
                    leap = point.ways.get(state & point.mask)
                    while type(leap) is Memo:
                        leap = leap.ways.get(state & leap.mask)
                    if leap is None:
                        leap = leaps.learn(point, state)
                    if leap.tallies:
                        tallied.append(leap)
                    cleared, flip, _, point = leap.landings[bisect(leap.bounds, chance()) if leap.bounds else 0]
                    if cleared:
                        state = (state | cleared) ^ flip
                    if point.depth < 2:
                        self.hops += hop + 1
                        moves.most_work += _POOR_RETURN * (hop + 1)
                        moves.spend(_HOP_COST * (hop + 1))
                        break
                else:
                    raise OverBudget  # play will say which rules never end
            outcomes.append(state & mask)
        for state, times in Counter(outcomes).items():
            count.add(moves.fates(state), moves.round(state), times)
        for leap, times in Counter(tallied).items():
            for tally, _ in leap.tallies:
                count.add_tally(tally, times)


class _Played(Game):
    """The rest of a game, with every open roll left to chance."""

    def __init__(self, moves: Moves, plan: Plan, chance: Chance, deadline: float | None) -> None:
        super().__init__(moves.frame.scenario, None, telling=False)
        self.moves, self.deadline, self.stack = moves, deadline, list(moves.game.stack)
        self.frame = frame = frame_like(moves.game.frame)
        planned = Planned(frame)
        planned.met, frame.slots[PLAN] = moves.planned.met, None if plan == "plain" else plan
        self.chase, frame.others, frame.crowd = frame.chase, (planned, ByChance(chance)), set()

    def run(self, step: Step) -> None:
        self.moves.work += _PLAY_COST
        if self.deadline is not None and self.moves.work > self.deadline:
            raise _OutOfTime
        self.frame.run(step)

"""Sampled odds, for a chase with too many states: seeded walks over the same table of moves."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from random import Random

from chasedsl.engine.play import Game, LoopWatch
from chasedsl.odds.machine import Known, Machine, Point, TooManyBranches
from chasedsl.odds.packing import Lessons, StartAgain
from chasedsl.odds.result import Count, Odds, Tally
from chasedsl.problems import fault
from chasedsl.rules.dice import Throw

USUAL_SAMPLES = 20_000
FEWEST_SAMPLES = 20
MOST_WORK = 12_000_000
_REMEMBERED_WORK = 15_000_000
_STEP_COST, _LONGEST_LEAP = 3, 400


class _OutOfTime(Exception):
    pass


def sample(game: Game, samples: int | None, seed: int, progress: Callable[[int, int], None] | None) -> Odds:
    """Without a number of `samples`, the usual number, or as many as the budget allows."""
    walker, count = _Walker(game, seed, None if samples else MOST_WORK), Count(game)
    wanted, done = samples or USUAL_SAMPLES, 0
    try:
        while done < wanted and (samples or done < FEWEST_SAMPLES or walker.work < MOST_WORK):
            walker.add_one(count)
            done += 1
            if progress and (done < 100 or done % 100 == 0):
                progress(done, wanted if samples else min(wanted, max(done, done * MOST_WORK // max(1, walker.work))))
    except _OutOfTime:
        if done < FEWEST_SAMPLES:
            path = game.chase.scenario.outline.bundle.main.source.path
            hint = "lower its limit of rounds, or ask for --samples N and wait"
            raise fault("this chase takes too long to play for its odds to be estimated", path, hint) from None
    return count.odds(done)


class _Walker:
    def __init__(self, game: Game, seed: int, budget: int | None) -> None:
        self.game, self.lessons, self.budget = game, Lessons(), budget
        self.random = Random(seed)  # only random() is used: it alone is the same in every version of Python
        self.earlier_work = 0
        self.machine = Machine(game, self.lessons, _LONGEST_LEAP)
        self.wild: set[Known] = set()

    @property
    def work(self) -> int:
        return self.earlier_work + self.machine.work

    def _forget(self) -> None:
        self.earlier_work, self.wild = self.work, set()
        self.machine = Machine(self.game, self.lessons, _LONGEST_LEAP)

    def add_one(self, count: Count) -> None:
        # A walk that must start again repeats its numbers, or the chases that teach a lesson would go uncounted.
        seed = self.random.random()
        while True:
            try:
                state, tallies = self._walk(Random(seed).random)
                break
            except StartAgain:
                self._forget()
        count.add(*self.machine.outcome(state), 1)
        for tally in tallies:
            count.add_tally(tally, 1)
        if self.machine.work - self.machine.walked > _REMEMBERED_WORK:
            self._forget()

    def _walk(self, random: Callable[[], float]) -> tuple[int, list[Tally]]:
        machine, loops = self.machine, LoopWatch()
        point, state, tallies, steps = machine.start, 0, [], 0
        while point.known:
            steps += 1
            if point.depth == 1:
                loops.start_again()
                if self.budget and self.work + steps * _STEP_COST > 2 * self.budget:
                    raise _OutOfTime
            elif steps > 1000:
                loops.saw(point.known.step, ())
            leap = point.leaps.get(state & point.mask)
            if leap is None and point.known not in self.wild:
                try:
                    leap = machine.leap(point, state)
                except TooManyBranches:
                    self.wild |= {point.known} if point.single else set()
                    point.single = True
                    continue
            if leap is None:
                point, state, tally = self._single_step(point, state, random)
            else:
                moves, tally = leap.moves, leap.tally
                if len(moves) > 1 and leap.sampler is None:
                    leap.sampler = list(accumulate(move[2] for move in moves))[:-1]
                keep, bits, _, point = moves[bisect(leap.sampler, random())] if leap.sampler else moves[0]
                state = state & keep | bits
            if tally:
                tallies.append(tally)
        machine.work += steps * _STEP_COST
        machine.walked += steps * _STEP_COST
        return state, tallies

    def _single_step(self, point: Point, state: int, random: Callable[[], float]) -> tuple[Point, int, Tally]:
        """A step with too many ways to go is simply played."""

        def pick(throws: tuple[tuple[Throw, float], ...]) -> Throw:
            return throws[bisect(list(accumulate(chance for _, chance in throws))[:-1], random())][0]

        machine = self.machine
        assert point.known
        machine.brancher.pick = pick
        _, (keep, bits, steps, _, tally) = machine.run(point.known, state)
        machine.brancher.pick = None
        return machine.after(point, steps), state & keep | bits, tally

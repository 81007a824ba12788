"""Exact odds: a chance for each state, all moved on together, and equal states merged."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter

from chasedsl.engine.prompts import Plan
from chasedsl.odds.leaps import Landing, Leap, Leaps, Point
from chasedsl.odds.memo import Memo
from chasedsl.odds.moves import Moves, OverBudget
from chasedsl.odds.result import Count, Odds

MOST_WORK = 14_000_000
MOST_STATES = 250_000
_STILL_RUNNING = 1e-12
# States this unlikely are dropped, until together they come to a tenth of the 1e-9 that the odds promise.
_UNLIKELY, _MOST_DROPPED = 1e-15, 1e-10
_PASS_COST, _BETWEEN_CHECKS = 40, 20_000

Chooser = Callable[[Point, Leap, int], Landing]


def work_out(moves: Moves, plan: Plan) -> Odds:
    return Sweep(Leaps(moves)).run(moves.first_state(plan))


class Sweep:
    def __init__(self, leaps: Leaps, chooser: Chooser | None = None) -> None:
        self.leaps, self.moves, self.chooser = leaps, leaps.moves, chooser
        self.count, self.dropped = Count(self.moves.game), 0.0

    def run(self, first_state: int) -> Odds:
        start, end = self.leaps.start, self.leaps.end
        start.waiting[first_state] = 1.0
        pending = {start: None}
        while pending:
            # The longest queue goes first: its states come back to the shorter ones, and merge there.
            point = max(pending, key=attrgetter("depth"))
            self.moves.work += len(pending)
            del pending[point]
            if point.depth == 1:
                self._count_finished()
                if not pending and sum(point.waiting.values()) < _STILL_RUNNING:
                    break
            if point is not end:
                self._move_on(point, pending)
            self._check_room(pending)
        self._count_finished()
        if abs(self.count.weight - 1) > 3 * _MOST_DROPPED:
            raise OverBudget
        self.leaps.tally_into(self.count)
        return self.count.odds()

    def _check_room(self, points: Iterable[Point]) -> None:
        if sum([len(point.waiting) for point in points]) * self.moves.bulk > MOST_STATES:
            raise OverBudget

    def _move_on(self, point: Point, pending: dict[Point, None]) -> None:
        ways, mask, end = point.ways, point.mask, self.leaps.end
        states, point.waiting = point.waiting, defaultdict(float)
        floor = _UNLIKELY if self.dropped < _MOST_DROPPED else 0.0
        made = 0
        for state, chance in states.items():
            if chance < floor:
                self.dropped += chance
                floor = floor if self.dropped < _MOST_DROPPED else 0.0
                continue
            leap = ways.get(state & mask)
            while type(leap) is Memo:
                leap = leap.ways.get(state & leap.mask)
            if leap is None:
                leap, ways, mask = self.leaps.learn(point, state), point.ways, point.mask
            leap.weight += chance
            landings = [self.chooser(point, leap, state)] if leap.choice and self.chooser else leap.landings
            made += len(landings)
            for cleared, flip, share, target in landings:
                waiting = target.waiting
                if not waiting and target is not end:
                    pending[target] = None
                waiting[(state | cleared) ^ flip] += chance * share
            if made > _BETWEEN_CHECKS:
                self.moves.spend(made)
                self._check_room(pending)
                made = 0
        self.moves.spend(made + _PASS_COST)

    def _count_finished(self) -> None:
        moves, finished, outcomes = self.moves, self.leaps.end.waiting, defaultdict[int, float](float)
        mask = moves.outcome_mask()
        for state, chance in finished.items():
            outcomes[state & mask] += chance
        finished.clear()
        for state, chance in outcomes.items():
            self.count.add(moves.fates(state), moves.round(state), chance)

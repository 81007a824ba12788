"""Answering the rolls of one step, or of one thought, in every way that they can fall."""

from collections.abc import Callable, Iterator
from random import Random
from typing import TypeVar

from chasedsl.engine.prompts import Defaults, RollPrompt, Thrown

T = TypeVar("T")
_NEGLIGIBLE = 1e-17
_SURELY_ENDLESS = 16


class _TooUnlikely(BaseException):
    """Ends a run of a rule that rolls until something happens, such as the end of a tie."""


class Brancher(Defaults):
    """Gives one way for each run, like an odometer. `chance` is that of the answers so far."""

    def __init__(self) -> None:
        self._path: list[list[int]] = []
        self.asked, self.chance = 0, 1.0

    def throw(self, prompt: RollPrompt) -> Thrown:
        throws = prompt.roll.dice.throws()
        if self.chance < _NEGLIGIBLE:
            raise _TooUnlikely
        if self.asked == len(self._path):
            self._path.append([0, len(throws)])
        throw, chance = throws[self._path[self.asked][0]]
        self.asked += 1
        self.chance *= chance
        return throw, "program"

    def every_way(self, run: Callable[[], T]) -> Iterator[T | None]:
        """What each run gives, or None for one that was too unlikely to finish."""
        path = self._path = []
        while True:
            self.asked, self.chance = 0, 1.0
            try:
                yield run()
            except _TooUnlikely:
                yield None
            while path and path[-1][0] + 1 == path[-1][1]:
                path.pop()
            if not path:
                return
            path[-1][0] += 1


class ByChance(Defaults):
    """`chance` gives numbers from 0 to 1."""

    def __init__(self, chance: Callable[[], float]) -> None:
        self.chance = chance

    def throw(self, prompt: RollPrompt) -> Thrown:
        return prompt.roll.dice.throw_at(self.chance()), "program"


class Likeliest(ByChance):
    """For what is only thought about. A rule that rolls until a tie ends gets other results after a while."""

    def __init__(self) -> None:
        self._asked = 0

    def throw(self, prompt: RollPrompt) -> Thrown:
        self._asked += 1
        if self._asked > _SURELY_ENDLESS:
            return prompt.roll.dice.throw_at(Random(self._asked).random()), "program"
        return max(prompt.roll.dice.throws(), key=lambda each: each[1])[0], "program"

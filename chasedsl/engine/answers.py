"""The script and seeded dice as the ones who answer."""

from collections import Counter
from collections.abc import Callable
from hashlib import blake2b
from itertools import count

from chasedsl.engine.prompts import ChoicePrompt, Open, RollPrompt
from chasedsl.rules.dice import Throw
from chasedsl.script.scenario import Clause
from chasedsl.text import key


class ScriptAndSeed:
    """Written results first, then seeded dice. Without a seed, an open roll stops the chase, and if it
    `asks`, so does an open choice.

    Each face is a hash of the seed, the round, the actor and the purpose. So the dice are the same on every
    machine, an undo gives no second try, and a line added to a script does not reshuffle all the later rolls.
    """

    def __init__(self, seed: int | None, current_round: Callable[[], int], *, asks: bool = False) -> None:
        self.seed, self.current_round, self.asks = seed, current_round, asks
        self.used: set[tuple[Clause, int]] = set()
        self.has_rolled = False
        self._earlier: Counter[str] = Counter()

    def throw(self, prompt: RollPrompt) -> Throw:
        if not prompt.fixed and self.seed is None:
            raise Open(prompt)
        throw = prompt.fixed or self.seeded(prompt, self.seed or 0)
        self.has_rolled |= not prompt.fixed
        self.used.update(prompt.written)
        self._earlier[self._occasion(prompt)] += 1
        return throw

    def choose(self, prompt: ChoicePrompt) -> int:
        if self.asks:
            raise Open(prompt)
        return prompt.default

    def seeded(self, prompt: RollPrompt, seed: int) -> Throw:
        occasion = self._occasion(prompt)
        start, sides, index = f"{seed}\n{occasion}\n{self._earlier[occasion]}\n", prompt.roll.dice.sides, count()

        def next_face() -> int:
            digest = blake2b(f"{start}{next(index)}".encode(), digest_size=16).digest()
            return int.from_bytes(digest, "big") % sides + 1

        return prompt.roll.dice.throw(next_face)

    def _occasion(self, prompt: RollPrompt) -> str:
        return f"{self.current_round()}\n{key(prompt.actor or '')}\n{key(prompt.purpose)}"

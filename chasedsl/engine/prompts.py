"""What the rules ask. Whoever answers decides what a run is: a replay, a seeded game, live play or the odds."""

from typing import Protocol

from msgspec import Struct

from chasedsl.problems import Problem
from chasedsl.rules.dice import Throw
from chasedsl.rules.system import Roll
from chasedsl.script.scenario import Action, Clause, Option


class RollPrompt(Struct, frozen=True):
    """`kind` is where a script would write the result: "action", "drew", or a plugin's kind of line.

    `fixed` is the script's own answer, from the clauses in `written`. `misfit` is why it could not be used.
    """

    actor: str | None
    purpose: str
    roll: Roll
    kind: str
    line: Action | None = None
    fixed: Throw | None = None
    written: tuple[tuple[Clause, int], ...] = ()
    misfit: Problem | None = None


class Pick(Struct, frozen=True):
    """One answer to a choice. `clause` is what an action would hold to make this choice in a script."""

    label: str
    clause: str
    option: Option | None = None


class ChoicePrompt(Struct, frozen=True):
    actor: str
    question: str
    picks: tuple[Pick, ...]
    default: int = 0

    @property
    def is_option(self) -> bool:
        return any(pick.option for pick in self.picks)


Prompt = RollPrompt | ChoicePrompt


class Answerer(Protocol):
    def throw(self, prompt: RollPrompt) -> Throw: ...

    def choose(self, prompt: ChoicePrompt) -> int: ...


class Open(BaseException):
    """Stops a step at a prompt that has no answer yet. The step is undone, and can be run again.

    It is no `Exception`, so that a plugin's `except Exception` cannot swallow it.
    """

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt

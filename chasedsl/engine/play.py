"""Playing one chase from start to end, or as far as there are answers."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from chasedsl.engine.answers import ScriptAndSeed
from chasedsl.engine.carry import Carried
from chasedsl.engine.chase import Chase
from chasedsl.engine.events import DiceRolled, Event, RoundStarted, TurnStarted
from chasedsl.engine.frame import Step
from chasedsl.engine.prompts import Open, Prompt
from chasedsl.engine.rounds import advance, begin
from chasedsl.engine.state import ROUND, State, fold
from chasedsl.problems import ChaseError, Problem, fault
from chasedsl.rules.rulebook import blaming
from chasedsl.script.scenario import Expect, Scenario
from chasedsl.text import listed, quoted

MOST_REPEATS = 1000
"""How often one line may play for one actor within a turn."""


class Game:
    """A chase under way. After `play`, `prompt` is what it stopped at, and `pending` that step's events so far."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int | None,
        *,
        carried: Sequence[Carried] = (),
        narrating: bool = True,
        written: str = "use",
        asks: bool = False,
    ) -> None:
        self.answerer = ScriptAndSeed(seed, lambda: self.chase.slots.get(ROUND) or 0, asks=asks)
        self.chase: Chase = Chase(scenario, self.answerer, narrating=narrating, written=written)
        self.chase.crowd = set()
        self.stack = [Step(begin, None, (tuple(carried),))]
        self.events: list[Event] = []
        self.pending: list[Event] = []
        self.prompt: Prompt | None = None
        self.reached: set[Expect] = set()
        self.failures: dict[Problem, bool] = {}
        """Each failed expectation, and whether the program had thrown dice before it."""

    def play(self, *, only_setup: bool = False) -> None:
        chase, stack, loops = self.chase, self.stack, LoopWatch()
        with blaming(chase.scenario.rules.plugins):
            while stack and not (only_setup and stack[-1].do is advance):
                try:
                    self.run(stack[-1])
                except Open as stop:
                    self.prompt, self.pending = stop.prompt, chase.events
                    chase.undo()
                    return
                loops.saw(stack.pop(), chase.events)
                stack += reversed(chase.queued)
                self.events += chase.events
                for expect, problems in chase.verdicts:
                    self.reached.add(expect)
                    for problem in problems:
                        self.failures.setdefault(problem, self.answerer.has_rolled)

    def run(self, step: Step) -> None:
        self.chase.run(step)


class LoopWatch:
    """Stops rules that set each other off for ever."""

    def __init__(self) -> None:
        self._steps = 0
        self._repeats: Counter[tuple[object, ...]] = Counter()
        self._causes: Counter[str] = Counter()

    def start_again(self) -> None:
        self._steps = 0
        self._repeats.clear()
        self._causes.clear()

    def saw(self, step: Step, events: Sequence[Event]) -> None:
        self._steps += 1
        for event in events:
            if type(event) in (TurnStarted, RoundStarted):
                self.start_again()
        if self._steps < MOST_REPEATS:  # a usual turn is over long before it is worth counting
            return
        line = (step.do, step.actor, step.place)
        self._repeats[line] += 1
        self._causes[step.cause] += 1
        self._causes.update(event.purpose for event in events if isinstance(event, DiceRolled))
        if self._repeats[line] > MOST_REPEATS and (step.place or self._repeats[line] > 2 * MOST_REPEATS):
            names = [
                quoted(cause) for cause, times in self._causes.most_common(8) if cause and times > MOST_REPEATS / 20
            ]
            what = (
                f"{listed(names)} {'sets itself' if len(names) == 1 else 'set each other'}"
                if names
                else "this sets itself"
            )
            hint = (
                f'this line played {MOST_REPEATS:,} times in one turn; give it a way out, such as "once" or a condition'
            )
            raise fault(f"{what} off for ever", step.place, hint)


class Run(Struct, frozen=True):
    """A chase that was played. `problems` are its failed expectations, and the error that stopped it, if one did."""

    scenario: Scenario
    seed: int
    events: tuple[Event, ...]
    problems: tuple[Problem, ...]
    carried: tuple[Carried, ...] = ()

    @property
    def state(self) -> State:
        return fold(self.events)


def new_seed() -> int:
    import secrets

    return secrets.randbelow(1_000_000)


def play(scenario: Scenario, seed: int | None = None, carried: Sequence[Carried] = ()) -> tuple[Run, ChaseError | None]:
    """Play to the end, or to an error."""
    own = scenario.setting("seed")
    chosen = seed if seed is not None else own if own is not None else new_seed()
    game, error = Game(scenario, chosen, carried=carried), None
    try:
        game.play()
    except ChaseError as stop:
        error = stop
    # What a script expects of its own seed's dice says nothing about another seed's.
    problems = [problem for problem, rolled in game.failures.items() if not (rolled and own not in (None, chosen))]
    problems += error.problems if error else ()
    return Run(scenario, chosen, tuple(game.events), tuple(problems), tuple(carried)), error


def run(scenario: Scenario, seed: int | None = None, carried: Sequence[Carried] = ()) -> Run:
    """Play a chase. Open rolls come from `seed`, or the script's, or a new one. Raises `ChaseError` if it cannot."""
    played, error = play(scenario, seed, carried)
    if error:
        raise error
    return played

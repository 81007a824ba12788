"""The chase as a rule sees it: how it stands, and every way to make something happen. This is all that it sees."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from chasedsl.prep.pieces import Action, Amount, Block, Clause, Criterion, Effects, Option, Row, Who
from chasedsl.prep.prep import Prep
from chasedsl.problems import ChaseError, Place
from chasedsl.rules.dice import Handful
from chasedsl.rules.rolls import Held, Modifier, Prospects, Roll, Sum

T = TypeVar("T")
Owner = str | Block | None
"""Whose a running value is: an actor's, a block's, or with None, the whole chase's."""


class Chase(ABC):
    """Actors are given by name. What a method makes happen is an event: logged, undone and counted in the odds."""

    # No attribute can be set, so a plugin cannot keep state here.
    __slots__ = ()

    # Where the chase stands

    @property
    @abstractmethod
    def scenario(self) -> Prep:
        """The script, as it was written."""

    @property
    @abstractmethod
    def round(self) -> int:
        """The number of this round; 0 in the setup."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the chase is decided."""

    @property
    @abstractmethod
    def settled(self) -> bool:
        """Whether this round's opening lines have played."""

    @property
    @abstractmethod
    def acting(self) -> str | None:
        """Whose turn it is."""

    @property
    @abstractmethod
    def up(self) -> str | None:
        """Whose turn it is, if that action has yet to come to its roll."""

    @property
    @abstractmethod
    def checking(self) -> bool:
        """Whether the roll that is being put together or judged is a check's."""

    @property
    @abstractmethod
    def limit(self) -> tuple[int, str | None]:
        """The last round, and what becomes of the prey then."""

    @property
    @abstractmethod
    def block(self) -> Block | None:
        """The round or scene that is being played, if it is written. In a split party, that of whoever acts."""

    @property
    @abstractmethod
    def section(self) -> Block | None:
        """The block of a plugin's own kind that was last entered, by whoever acts or by all."""

    @property
    @abstractmethod
    def rerolling(self) -> bool:
        """Whether the script's written results are being rolled again, for `chase odds --reroll`."""

    @property
    @abstractmethod
    def as_written(self) -> bool:
        """False while the odds roll written results again or choose for the actors, so a written plan may not fit."""

    @property
    @abstractmethod
    def narrating(self) -> bool:
        """False while the odds are worked out. A rule need not ask: see `tell`."""

    # The actors

    @abstractmethod
    def role(self, actor: str) -> str:
        """Either "pursuer" or "prey"."""

    @abstractmethod
    def other_side(self, actor: str) -> str:
        """The role that the actor does not have."""

    @abstractmethod
    def status(self, actor: str) -> str:
        """One of "running", "caught", "escaped", "prevailed" and "out", or "waiting" before the actor joins."""

    @abstractmethod
    def is_running(self, actor: str) -> bool:
        """Whether the chase is on and the actor is in it."""

    @abstractmethod
    def is_hidden(self, actor: str) -> bool:
        """Whether the actor has joined in secret, and the players do not know of it yet."""

    @abstractmethod
    def actors(self, role: str | None = None) -> list[str]:
        """Everyone who has joined, or those of one role, in the order of declaration."""

    @abstractmethod
    def running(self, role: str | None = None) -> list[str]:
        """Those of them who are still running."""

    @abstractmethod
    def is_last(self, actor: str) -> bool:
        """Whether nobody else on the actor's side is running. The odds are faster with this than with `running`."""

    @abstractmethod
    def opponents(self, actor: str) -> Sequence[str]:
        """Whom `opponent` means for this actor."""

    @abstractmethod
    def members(self, who: Who, actor: str | None = None) -> Sequence[str]:
        """Whom a `{who}` means, as this actor sees it."""

    @abstractmethod
    def has(self, actor: str, condition: str) -> bool:
        """Whether the actor has a condition."""

    # Places

    @property
    @abstractmethod
    def places(self) -> int:
        """How many places this round is played in: 1, unless the party has split."""

    @abstractmethod
    def place(self, actor: str) -> int:
        """Which of them the actor is in, counting from 0."""

    @abstractmethod
    def beside(self, actor: str, role: str | None = None) -> list[str]:
        """Those who are running in the actor's place, the actor included."""

    @abstractmethod
    def section_of(self, actor: str) -> Block | None:
        """The block of a plugin's own kind that the actor is in, or that the system says is `ahead` of it."""

    # Values and terms

    @abstractmethod
    def value(self, actor: Owner, name: str) -> Any:
        """A trait, flag, term, running value or reading as it is now, or None if the actor has none.

        In place of an actor, this, `change` and `set` take a block of a plugin's own kind, for a value that it holds.
        """

    @abstractmethod
    def term(self, actor: str | None, name: str) -> Any:
        """The value of the nearest such term, or its default. With no actor, of one that is about the whole chase."""

    @abstractmethod
    def terms(self, actor: str | None, name: str) -> tuple[Held, ...]:
        """Every such term that holds, nearest first, each with its `value` and its `reach`."""

    @abstractmethod
    def is_written(self, actor: str | None, name: str) -> bool:
        """Whether the script sets this term, as opposed to leaving it to its default."""

    @abstractmethod
    def modifiers(self, actor: str, name: str) -> list[Modifier]:
        """The script's signed terms of this name, and what the plugins' `modifiers` hooks add."""

    @abstractmethod
    def holds(self, actor: str | None, condition: Criterion, facts: Mapping[str, Any] | None = None) -> bool:
        """Whether one of the script's conditions holds. With `facts`, as if they were those of the actor's roll."""

    @abstractmethod
    def ticks(self, actor: str | None, clock: str) -> int | None:
        """How full a clock is, or None if the actor has no such clock."""

    @abstractmethod
    def dice(self, actor: str, written: Amount | str, more: int = 0, watch: Sequence[int] = ()) -> Roll | None:
        """A `Roll` of dice as a script writes them, such as `"d(might)! + 2"`, or None if they come to no dice.

        Give it to `roll` as it is, or take its `dice` and its `plus`. `more` dice are added to the first ones,
        and the throw counts the faces in `watch`.
        """

    @abstractmethod
    def recall(self, actor: str | None, name: str, default: Any = None) -> Any:
        """What was last given to `remember`."""

    @abstractmethod
    def recorded(self, actor: str | None, name: str) -> int | None:
        """What was last given to `record`."""

    @abstractmethod
    def holder(self, token: str) -> str | None:
        """Whom `hand` last gave this token to."""

    # Actions and options

    @abstractmethod
    def action(self, actor: str) -> Action | None:
        """The actor's written action in this round: the one under way, or else its next."""

    @abstractmethod
    def actions_left(self, actor: str) -> int:
        """How many actions the actor has yet to finish in this turn, or has for its next."""

    @abstractmethod
    def lineup(self, role: str) -> list[str]:
        """A side in the order it acts: written actions first. Those who have left are still listed."""

    @abstractmethod
    def is_sides_turn(self, actor: str, *, by_place: bool = False) -> bool:
        """For `has_turn`, where a whole side takes one turn: true for the first of them to ask in a round.

        With `by_place`, for the first in each place.
        """

    @abstractmethod
    def sides_actor(self, role: str, beside: str | None = None) -> str:
        """Who takes that one turn in this round. With `beside`, the one in that actor's place, if any is."""

    @abstractmethod
    def lines(self, kind: str) -> tuple[Action, ...]:
        """This round's lines of a plugin's own kind."""

    @abstractmethod
    def options(self, actor: str | None) -> list[Option]:
        """The options that the actor can take now. With no actor, all that are on offer."""

    @abstractmethod
    def uses(self, actor: str) -> Sequence[str]:
        """The traits that the actor's roll uses."""

    @abstractmethod
    def this_roll(self, actor: str) -> Mapping[str, Any]:
        """The facts of the roll that the actor has made in this action; empty before it has."""

    @abstractmethod
    def option(self, actor: str, default: Option | None = None) -> Option | None:
        """The option that the actor takes in this action: the one it names, or else its choice."""

    @abstractmethod
    def taken(self, actor: str) -> Option | None:
        """The option that the actor has taken in the action under way. Unlike `option`, this never asks."""

    @abstractmethod
    def preview(self, actor: str, option: Option | None = None) -> Roll | None:
        """The roll that the actor would make with this option. Nothing happens."""

    @abstractmethod
    def prospects(self, actor: str, option: Option | None = None) -> Prospects:
        """That roll with its chance of success, and the progress to expect."""

    @abstractmethod
    def supposing(self) -> AbstractContextManager[None]:
        """For `with`: whatever happens inside is taken back afterwards, and nobody is asked."""

    @abstractmethod
    def worked_out(self, function: Callable[..., T], *args: Any) -> T:
        """`function(chase, *args)`, which only reads. It is not called again while what it read stays the same."""

    # Making things happen

    @abstractmethod
    def do(self, actor: str | None, text: str) -> None:
        """Play effects written as in a script, such as `'2 bashing, gain "Winded" lasting 2 rounds'`."""

    @abstractmethod
    def play(self, what: Effects, actor: str | None, cause: str = "") -> None:
        """Play effects that a term of the script holds."""

    @abstractmethod
    def change(self, actor: Owner, name: str, by: int) -> None:
        """Add to a running value, within its range."""

    @abstractmethod
    def set(self, actor: Owner, name: str, value: int) -> None:
        """Set a running value, within its range."""

    @abstractmethod
    def gain(self, actor: str, condition: str) -> None:
        """Give a condition."""

    @abstractmethod
    def lose(self, actor: str, condition: str) -> None:
        """Take a condition away."""

    @abstractmethod
    def gain_ground(self, actor: str, amount: int) -> None:
        """Move the chase in the actor's favour, or against it."""

    @abstractmethod
    def skip(self, actor: str, count: int = 1) -> None:
        """The actor loses its next action, or that many."""

    @abstractmethod
    def add_actions(self, actor: str, count: int) -> None:
        """Give more actions in this turn or the actor's next, or take some. Later turns pay what one cannot."""

    @abstractmethod
    def finish(self, actor: str, status: str, says: str = "") -> bool:
        """End the chase for an actor. Returns whether it did: an outcome is final, and a plugin may prevent one."""

    @abstractmethod
    def remember(self, actor: str | None, name: str, value: Any) -> None:
        """Keep a whole number, text, True, False, None or a tuple of these. This is a plugin's only memory."""

    @abstractmethod
    def record(self, actor: str | None, name: str, value: int) -> None:
        """Record a number that stands from now on, for `recorded` to give back and the state to show."""

    @abstractmethod
    def hand(self, token: str, to: str | None, *, public: bool = False) -> None:
        """Give a token, such as "the Edge", to an actor, a role or nobody. The state shows who holds it."""

    @abstractmethod
    def enter(self, block: Block, actor: str | None = None, *, silently: bool = False, public: bool = True) -> None:
        """Move an actor, or everyone, into a block of a plugin's own kind, and unless `silently`, play its lines.

        For one actor, its text is read only to the first of the players to come. They see its title if `public`.
        """

    @abstractmethod
    def moment(self, name: str, actor: str | None = None) -> None:
        """A moment comes."""

    @abstractmethod
    def then(self, step: Callable[..., None], actor: str | None, *args: Any, cause: str = "") -> None:
        """Run `step(chase, actor, *args)` next, after whatever this step has already set in motion."""

    # Asking

    @abstractmethod
    def roll(
        self,
        actor: str | None,
        purpose: str,
        dice: Handful | Roll,
        *,
        means: Callable[[int], str] = str,
        kind: str = "drew",
        line: Action | None = None,
        public: bool = False,
    ) -> int:
        """Roll dice of the plugin's own, and return their score. `means` puts a score in words.

        A script writes the faces with `drew`, or on `line`, which is of the plugin's own `kind`.
        """

    @abstractmethod
    def check(
        self,
        actor: str,
        terms: str | Roll | Clause,
        step: Callable[..., None] | None = None,
        *args: Any,
        purpose: str = "",
        kind: str = "check",
        line: Action | None = None,
        blind: bool = False,
    ) -> None:
        """Make a check, such as `"wits + composure"`, and then run `step(chase, actor, result, *args)`.

        A ready-made `Roll` is thrown at once and as it is: no `on check` and no variant changes it. A script can
        write that one's result on `line`, which is of the plugin's own `kind`. If the number needed comes from an
        enemy, make the check `blind`: the players then see their sum without it.
        """

    @abstractmethod
    def draw(self, actor: str | None, table: str) -> Row:
        """Roll on one of the script's tables, play the row, and return it."""

    @abstractmethod
    def play_row(self, actor: str | None, row: Row, *, ticking: bool = True) -> None:
        """Play a row of `results`. Unless it is `ticking`, it moves no clock."""

    @abstractmethod
    def choose(
        self, actor: str, question: str, answers: Sequence[str] | Mapping[str, str], default: str | None = None
    ) -> str:
        """Ask the GM about an actor, during a round. With nobody to ask, the answer is `default` or the first.

        An action answers with `chose "Answer"`. If the plugin has a clause for each answer, map the answers to them.
        """

    # Telling

    @abstractmethod
    def say(self, text: str) -> None:
        """Text for the players."""

    @abstractmethod
    def note(self, text: str) -> None:
        """Text for the GM only."""

    @abstractmethod
    def remark(self, text: str, *, public: bool | str = False) -> None:
        """A line of the transcript about what the rules did. `public` can be what the players are told in its place."""

    @abstractmethod
    def explain(self, actor: str | None, name: str, value: int, why: str | Sum) -> None:
        """Show how a number comes about. The transcript prints it when it is news."""

    @abstractmethod
    def tell(self, function: Callable[..., None], *args: Any) -> None:
        """Call `function(chase, *args)`, which only remarks and explains. The odds leave it out, with all it reads."""

    @abstractmethod
    def error(self, message: str, hint: str = "", place: Place | None = None) -> ChaseError:
        """An error to raise, at the line that is being played."""

    # For systems

    @abstractmethod
    def offer(self, hook: str, **arguments: Any) -> Any:
        """Call a `change_` hook of the system's own, and return what the variants make of its last argument."""

    @abstractmethod
    def gather(self, hook: str, **arguments: Any) -> list[Any]:
        """Call any other hook of the system's own, and return all that the variants yield."""

    @abstractmethod
    def misused(self, what: str, hint: str) -> ChaseError:
        """An error to raise when such a hook has given a wrong answer. It names the plugins that could have."""

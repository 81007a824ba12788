"""Running one step against the slots, so that it can be undone and what it read is known."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from chasedsl.engine.events import Event, FlowChanged
from chasedsl.engine.prompts import Answerer
from chasedsl.engine.state import Slot, writes
from chasedsl.problems import Place, Problem
from chasedsl.script.scenario import Expect, Scenario

T = TypeVar("T")
_MOST_MEMO_CELLS = 1_000_000
_MOST_MEMO_SHAPES = 8
_MANY_READS = 100
_CROWD: Slot = ("memo", None, "")


class Step(Struct, frozen=True):
    """`do(chase, actor, *args)`, held as data. The rest of a chase is a queue of these."""

    do: Callable[..., None]
    actor: str | None = None
    args: tuple[Any, ...] = ()
    cause: str = ""
    place: Place | None = None


class Frame:
    """Unless `narrating`, what only a transcript needs is left undone. `written` says what to do with the script's
    results: "use" them, "ignore" them, or "try" them and leave those that do not fit open.
    """

    # No other attribute can be set, so a plugin cannot keep state here.
    __slots__ = (
        "_memo",
        "_memo_cells",
        "answerer",
        "before",
        "cause",
        "crowd",
        "events",
        "narrating",
        "place",
        "queued",
        "reads",
        "scenario",
        "slots",
        "supposed",
        "verdicts",
        "written",
    )

    def __init__(self, scenario: Scenario, answerer: Answerer, *, narrating: bool, written: str = "use") -> None:
        self.scenario, self.answerer = scenario, answerer
        self.narrating, self.written = narrating, written
        self.slots: dict[Slot, Any] = {}
        self.cause = ""
        self.place: Place | None = None
        self.supposed = 0
        self.reads: set[Slot] = set()
        self.before: dict[Slot, Any] = {}
        self.events: list[Event] = []
        self.queued: list[Step] = []
        self.verdicts: list[tuple[Expect, list[Problem]]] = []
        self._memo: dict[tuple[Any, ...], dict[tuple[Slot, ...], dict[tuple[Any, ...], Any]]] = {}
        self._memo_cells = 0
        self.crowd: set[Slot] | None = None
        """In a large cast, many reads count as one of a counter, which moves when any of them changes. The odds
        need the reads themselves, and leave this None."""

    def run(self, step: Step) -> None:
        """Leaves the step's `events`, `queued` steps and `reads`; and in `before`, what `undo` needs."""
        self.reads, self.before, self.events, self.queued, self.verdicts = set(), {}, [], [], []
        self.cause, self.place = step.cause, step.place
        step.do(self, step.actor, *step.args)

    def undo(self) -> None:
        if self.crowd and not self.crowd.isdisjoint(self.before):
            self._stir()
        for slot, value in self.before.items():
            if value is None:
                self.slots.pop(slot, None)
            else:
                self.slots[slot] = value

    def read(self, slot: Slot) -> Any:
        self.reads.add(slot)
        return self.slots.get(slot)

    def emit(self, event: Event) -> None:
        if self.narrating:
            line = f"{self.place.source.name}:{self.place.line}" if self.place else ""
            event = replace(event, cause=event.cause or self.cause, line=line)
        self.events.append(event)
        slots, before = self.slots, self.before
        for slot, value in writes(event, slots):
            if slot not in before:
                before[slot] = slots.get(slot)
            if self.crowd and slot in self.crowd and slots.get(slot) != value:
                self._stir()
            slots[slot] = value

    def _stir(self) -> None:
        self.slots[_CROWD] = self.slots.get(_CROWD, 0) + 1

    def flow(self, slot: Slot, value: Any) -> None:
        self.emit(FlowChanged(slot[1], slot[2], value))

    def queue(self, do: Callable[..., None], actor: str | None, *args: Any, cause: str, place: Place | None) -> None:
        self.queued.append(Step(do, actor, args, cause, place))

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """Whatever happens inside is taken back afterwards."""
        kept = self.before, self.events, self.queued, self.cause, self.place
        self.before, self.events, self.queued = {}, [], []
        self.supposed += 1
        try:
            yield
        finally:
            self.undo()
            self.supposed -= 1
            self.before, self.events, self.queued, self.cause, self.place = kept

    def worked_out(self, function: Callable[..., T], *args: Any) -> T:
        """`function(chase, *args)`, which only reads. It is not called again while what it read stays the same."""
        shapes = self._memo.setdefault((function, *args), {})
        for shape, answers in shapes.items():
            values = tuple(map(self.slots.get, shape))
            if values in answers:
                self.reads.update(shape)
                return answers[values]  # type: ignore[no-any-return]
        outer, self.reads = self.reads, set()
        try:
            answer = function(self, *args)
        finally:
            inner, self.reads = self.reads, outer
            if self.crowd is not None and len(inner) > _MANY_READS:
                self.crowd |= inner
                inner = {_CROWD}
            outer |= inner
        shape = next((each for each in shapes if len(each) == len(inner) and inner.issuperset(each)), tuple(inner))
        if shape not in shapes and len(shapes) >= _MOST_MEMO_SHAPES:
            del shapes[next(iter(shapes))]
        shapes.setdefault(shape, {})[tuple(map(self.slots.get, shape))] = answer
        self._memo_cells += len(shape) + 20
        if self._memo_cells > _MOST_MEMO_CELLS:
            self.forget()
        return answer

    def forget(self) -> None:
        self._memo, self._memo_cells = {}, 0

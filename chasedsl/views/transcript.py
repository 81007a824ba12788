"""Events as the story of a chase."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal

from chasedsl.engine import events as e
from chasedsl.engine.log import Log
from chasedsl.engine.play import Run
from chasedsl.engine.state import ROUND, Slot, writes
from chasedsl.rules.system import Bar
from chasedsl.text import counted, key, listed, padded, width
from chasedsl.views.page import COLUMNS, GAP, Line, Style, as_markdown, as_text, bar, line
from chasedsl.views.players import public

View = Literal["gm", "players"]
Format = Literal["text", "markdown"]
_LEAVES = {
    "caught": ("is caught", "are caught"),
    "escaped": ("escapes", "escape"),
    "prevailed": ("has prevailed", "have prevailed"),
    "out": ("is out of the chase", "are out of the chase"),
}
_FATES = {"caught": "was caught", "escaped": "escaped", "running": "was still running"}
_WIDEST_LABEL = 30


def transcript(
    played: Run | Log, *, view: View = "gm", format: Format = "text", colour: bool = False, columns: int = COLUMNS
) -> str:
    """The transcript of a run, or of a log. The two are the same."""
    seed = played.seed if isinstance(played, Run) else played.header.seed
    lines = list(Narrator().tell(public(played.events) if view == "players" else played.events))
    if (
        view == "gm"
        and seed is not None
        and any(isinstance(each, e.DiceRolled) and each.seeded for each in played.events)
    ):
        lines += [GAP, line((f"Seed {seed}. To roll these dice again, add --seed {seed}.", "faint"))]
    return as_markdown(lines) if format == "markdown" else as_text(lines, colour=colour, columns=columns)


class Narrator:
    """Tells events in any number of batches, so that live play can tell them as they come."""

    def __init__(self) -> None:
        self.slots: dict[Slot, Any] = {}
        self.acting: str | None = None
        self.explained: dict[tuple[str | None, str], tuple[int, str]] = {}
        self.prey: list[str] = []
        self.introduced = False
        self.drawn = ""
        self.fates: dict[str, str] = {}

    def tell(self, events: Iterable[e.Event]) -> Iterator[Line]:
        for _, batch in groupby(events, _told_together):
            together = list(batch)
            first = together[0]
            if isinstance(first, e.ActorJoined | e.ConditionGained | e.ConditionLost | e.StatusChanged):
                yield from self._several(together)
            else:
                yield from self._one(first)
            for event in together:
                self.slots.update(writes(event, self.slots))

    def _line(self, event: e.Event, *parts: str | tuple[str, Style]) -> Line:
        return line(*parts, (f" ({event.cause})" if event.cause else "", "faint"), depth=2 if self.acting else 1)

    def _several(self, events: list[Any]) -> Iterator[Line]:
        first = events[0]
        if isinstance(first, e.ActorJoined):
            yield from self._joined(events)
            return
        if isinstance(first, e.StatusChanged):
            own = self.fates.get(first.status)
            verb = ((f"is {own}", f"are {own}") if own else _LEAVES[first.status])[len(events) > 1]
            yield self._line(first, (first.text or f"{listed(each.actor for each in events)} {verb}.", "name"))
            return
        gains = isinstance(first, e.ConditionGained)
        has = {each.actor: self.slots.get(("has", each.actor, key(first.name))) for each in events}
        if names := [name for name, condition in has.items() if (condition is None) == gains]:
            verb = ("gain" if gains else "lose") + "s" * (len(names) == 1)
            yield self._line(first, f'{listed(names)} {verb} "{first.name}"')

    def _joined(self, events: list[e.ActorJoined]) -> Iterator[Line]:
        self.prey += [each.actor for each in events if each.role == "prey"]
        if self.introduced:
            for each in events:
                yield self._line(
                    each, (each.actor, "name"), f" joins the {'prey' if each.role == 'prey' else 'pursuers'}."
                )
            return
        self.introduced = True
        for role, label in (("pursuer", "Pursuers: "), ("prey", "Prey: ")):
            yield line((label, "faint"), ", ".join(each.actor for each in events if each.role == role))
        yield GAP

    def _one(self, event: e.Event) -> Iterator[Line]:
        match event:
            case e.ChaseStarted():
                self.fates = dict(event.fates)
                yield line((event.title, "title"), kind="title")
                yield line(("Rules: ", "faint"), event.rules)
            case e.RoundStarted():
                yield GAP
                yield line(
                    (f"Round {event.round}" + (f": {event.title}" if event.title else ""), "heading"), kind="heading"
                )
            case e.TurnStarted():
                self.acting = event.actor
                yield line((event.actor, "name"), f": {event.text}" if event.text else "", depth=1)
            case e.TurnEnded():
                self.acting = None
            case e.OptionTaken():
                yield self._line(event, f'takes the option "{event.name}"')
            case e.DiceRolled():
                yield from self._dice(event)
            case e.ValueChanged() if not event.quiet:
                old = self.slots.get(("value", event.actor, event.name)) or 0
                change = f"{old} → {old + event.by}" if event.by else f"unchanged at {old}"
                yield self._line(event, f"{self._whose(event.actor, event.name)} {change}")
            case e.ValueExplained() if self.explained.get((event.actor, event.name)) != (event.value, event.why):
                self.explained[event.actor, event.name] = (event.value, event.why)
                name = f"{event.actor}'s {event.name}" if event.actor else event.name.capitalize()
                yield self._line(event, f"{name} is {event.value}", (f": {event.why}" if event.why else "", "faint"))
            case e.TermsChanged() if event.text:
                yield self._line(event, f"{event.actor or 'Everyone'}: {event.text}")
            case e.TextSaid():
                yield self._text(event)
            case e.ProgressShown():
                yield from self.bars(event.bars)
            case e.ChaseEnded():
                yield from self._outcome(event)

    def bars(self, bars: Sequence[Bar]) -> Iterator[Line]:
        labels = min(_WIDEST_LABEL, max((width(each.label) for each in bars), default=0))
        drawn = [bar(each.value, each.full) for each in bars]
        widest = max(map(len, drawn), default=0)
        for each, cells in zip(bars, drawn, strict=True):
            status = self.slots.get(("status", each.actor, ""), "running")
            fate = "" if status == "running" else f", {self.fates.get(status, status)}"
            says = " " * (widest - len(cells) + 2) + each.says
            yield line(padded(each.label, labels) + "  ", (cells, "bar"), says, (fate, "faint"), depth=1, kind="row")

    def _whose(self, actor: str | None, name: str) -> str:
        return name.capitalize() if actor is None else name if actor == self.acting else f"{actor}'s {name}"

    def _dice(self, event: e.DiceRolled) -> Iterator[Line]:
        faces = f"rolled {' '.join(map(str, event.faces))} → " if event.faces else ""
        faces = "rolled " if event.faces == (event.score,) and event.result == str(event.score) else faces
        result: tuple[str, Style] = (event.result, "" if event.success is None else "good" if event.success else "bad")
        if event.purpose:
            self.drawn = event.result.strip('"')
            whose = f" for {event.actor}" if event.actor and event.actor != self.acting else ""
            purpose = event.purpose[:1].upper() + event.purpose[1:] + whose
            if event.why:
                yield self._line(event, purpose, (f": {event.why}", "faint"))
                yield line(f"{event.says}: {faces}", result, depth=3 if self.acting else 2)
            else:
                yield self._line(event, f"{purpose}, {event.says}: {faces}", result)
            return
        if event.why:
            yield line((event.why, "faint"), depth=2)
        yield self._line(event, f"{event.says}: {faces}", result)

    def _text(self, event: e.TextSaid) -> Line:
        if event.voice == "remark":
            return self._line(event, event.text)
        if event.voice == "note":
            return self._line(event, (f"GM note: {event.text}", "note"))
        cause = f" ({event.cause})" if event.cause not in ("", self.drawn) and not event.cause.startswith("on ") else ""
        return line((event.text, "aloud"), (cause, "faint"), depth=2 if self.acting else 1, kind="aloud")

    def _outcome(self, event: e.ChaseEnded) -> Iterator[Line]:
        self.acting = None
        rounds = counted(self.slots.get(ROUND) or 0, "round")
        yield GAP
        yield line(
            ("Outcome", "heading"),
            (f" after {rounds}" + (f" ({event.elapsed})" if event.elapsed else ""), ""),
            kind="heading",
        )
        for status, fate in _FATES.items():
            if names := [name for name in self.prey if self.slots.get(("status", name, "")) == status]:
                said = f"was {self.fates[status]}" if status in self.fates else fate
                said = said.replace("was", "were", 1) if len(names) > 1 else said
                yield line((f"{listed(names)} {said}.", "name"), depth=1)


def _told_together(event: e.Event) -> object:
    if isinstance(event, e.ConditionGained | e.ConditionLost):
        return type(event), event.name, event.cause
    if isinstance(event, e.StatusChanged) and not event.text:
        return event.status, event.cause
    return e.ActorJoined if isinstance(event, e.ActorJoined) else object()

"""Logs of format 2, turned into format 3 as they are read, with no help from the rules.

Format 2 has the commands and the events, but not which answers stand after a fix, nor the words of the terms that
are in force. Both follow from those two.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest

from msgspec.structs import replace

from chasedsl.history import events as e
from chasedsl.history.commands import ANY_PROMPT, Answered, Fix, Given, Interject, Move
from chasedsl.history.saved import Change, Saved, Splice, Step, is_before, round_opened_by, splice_between
from chasedsl.prep.prep import ENDING
from chasedsl.text import quoted

Outcome = Splice[e.Event]


class Migration:
    def __init__(self) -> None:
        self.saved, self.steps = Saved(), list[Step]()
        self._words: dict[tuple[str, int | None], str] = {}

    def of(self, old: Sequence[tuple[Given, Outcome]]) -> list[Step]:
        if bare := [given for given, _ in takewhile(lambda step: step[1] == Splice(0), old[:-1])]:
            self._spread(bare, old[len(bare)][1].items)
        old = old[len(bare) + 1 :] if bare else old
        for (given, outcome), following in zip_longest(old, old[1:]):
            first = next(iter(self.saved.events), None)
            if isinstance(first, e.ChaseStarted) and not first.memory:  # it was played again, before it went on
                outcome = Splice(0, (replace(first, memory=1), *self.saved.events[1:])).then(outcome)
            self._take(given, outcome, following and following[0].prompt)
        return self.steps

    def _spread(self, commands: Sequence[Given], events: tuple[e.Event, ...]) -> None:
        """Where all the events follow all the commands, an undo goes back to the start of a round, and plays on."""
        if any(given.names for given in commands):
            events = tuple(map(of_format_1, events))
        whole = Saved()
        whole.events += events
        starts = {start.round: start.events for start in whole.starts()}
        for given in commands:
            id, saved = given.prompt, self.saved
            if id and id.purpose != ANY_PROMPT and not given.is_undo_or_redo:
                upto = starts.get(ENDING if id == e.OVER else id.round, len(events))
                self._take(Given(()), splice_between(saved.events, events[:upto], len(saved.events)), None)
            change = saved.stepping(given.commands) if given.is_undo_or_redo else saved.adding(())
            self._take(given, change.events, None)
        self._take(Given(()), Splice(0, events), None)

    def _take(self, given: Given, outcome: Outcome, next_prompt: e.PromptId | None) -> None:
        saved, outcome = self.saved, self._with_words(outcome)
        if given.is_undo_or_redo:
            change = saved.stepping(given.commands)
        else:
            change = self._answering(given, outcome, next_prompt) if given.commands else saved.adding(())
        self.steps.append(Step(given, replace(change, events=outcome)))
        saved.take(self.steps[-1])

    def _answering(self, given: Given, outcome: Outcome, next_prompt: e.PromptId | None) -> Change:
        saved, first, kept = self.saved, given.commands[0], self.saved.kept[::-1]
        earlier = {each.prompt for each in saved.events[outcome.keep :] if isinstance(each, e.DiceRolled)}
        thrown = (each for each in outcome.items if isinstance(each, e.DiceRolled) and each.by != "script")
        if isinstance(first, Fix):
            keep, old = first.number - 1, saved.answers[first.number - 1]
            answer = Answered(_marked(first.moves), old.prompt, old.round, given.typed, old.roll)
            kept = saved.answers[first.number :] + kept
        else:
            keep, roll = len(saved.answers), next((each.prompt for each in thrown if each.prompt not in earlier), None)
            moves = _marked([each for each in given.commands if isinstance(each, Move)])
            id = given.prompt or e.PromptId(0, None, 0, ANY_PROMPT)
            round = next(filter(None, map(round_opened_by, reversed(saved.events))), id.round)
            answer = Answered(moves, id, round, given.typed, roll, names=given.names)
        since = _Since([*saved.events[: outcome.keep], *outcome.items], next_prompt) if kept else None
        used = [each for each in kept if since and since.has_reached(each)]
        standing = [each for old in used if since for each in since.what_stands_of(old)]
        waiting = [each for each in kept if not any(each is old for old in used)]
        return Change(outcome, Splice(keep, (answer, *standing)), splice_between(saved.kept, waiting[::-1]))

    def _with_words(self, outcome: Outcome) -> Outcome:
        """The event after a change of terms tells the new one. A step may have been rewound to between the two."""
        keep, before = outcome.keep, self.saved.events
        keep -= 0 < keep < len(before) and isinstance(before[keep - 1], e.TermsChanged)
        events = [*before[keep : outcome.keep], *outcome.items]
        return Splice(keep, tuple(map(self._event, events, [*events[1:], None])))

    def _event(self, event: e.Event, following: e.Event | None) -> e.Event:
        if not isinstance(event, e.TermsChanged) or not event.terms:
            return event
        new = event.terms[-1]
        if isinstance(following, e.TermApplied) and following.name == new.name:
            self._words[new.clause, new.value] = following.words
        elif isinstance(following, e.ConditionGained) and new.name.startswith("has "):
            self._words.setdefault((new.clause, new.value), f"gain {quoted(following.name)}")
        terms = (replace(each, words=self._words.get((each.clause, each.value), "")) for each in event.terms)
        return replace(event, terms=tuple(terms))


def of_format_1(event: e.Event) -> e.Event:
    """No system can go on from what format 1 remembers, so such a game is played again from its start."""
    return replace(event, memory=0) if isinstance(event, e.ChaseStarted) else event


def _marked(moves: Sequence[Move]) -> tuple[Move, ...]:
    """A line with a label, such as `contest Ash: …` or `on check: …`, was about the roll that was asked for."""
    return tuple(
        replace(each, of_roll=True) if isinstance(each, Interject) and ":" in each.text.partition('"')[0] else each
        for each in moves
    )


class _Since:
    """How far a game has come since a fix, and which prompts have been answered on the way."""

    def __init__(self, events: Sequence[e.Event], open_prompt: e.PromptId | None) -> None:
        self.round, self.open_prompt = 0, open_prompt
        self.answered: set[e.PromptId | None] = set()
        self.finished: set[tuple[int, str | None, int]] = set()
        action: tuple[int, str | None, int] = (0, None, 0)
        for event in events:
            self.round = round_opened_by(event) or self.round
            if isinstance(event, e.ActionStarted):
                action = (self.round, event.actor, event.number)
            elif isinstance(event, e.DiceRolled | e.ChoiceMade):
                self.answered.add(event.prompt)
            if isinstance(event, e.OptionTaken | e.ActionEnded):
                self.answered.add(e.PromptId(*action, e.OPTION_QUESTION))
                self.finished |= {action} if isinstance(event, e.ActionEnded) else set()
        if open_prompt and not open_prompt.purpose:
            self.answered.add(replace(open_prompt, purpose=e.OPTION_QUESTION))

    def has_reached(self, answer: Answered) -> bool:
        id = answer.prompt
        is_past = is_before(answer.round, self.round) or (id.round, id.actor, id.action) in self.finished
        return is_past or id == self.open_prompt or id in self.answered or self.round == ENDING

    def what_stands_of(self, answer: Answered) -> Iterator[Answered]:
        """Dice whose prompt is open again did not fit. An aside whose prompt never came waited for its round's end."""
        id = answer.prompt
        is_open = id == self.open_prompt and not answer.roll
        if id.purpose == ANY_PROMPT or id == e.OVER or id in self.answered or is_open:
            yield answer
        elif answer.asides == answer.moves:
            is_late = not id.action and is_before(answer.round, self.round)
            yield replace(answer, round=answer.round + is_late)

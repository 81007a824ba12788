"""What the GM is told about the saved game: its answers, those that wait, and a round that now plays otherwise."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from chasedsl.history import events as e
from chasedsl.history.commands import ANY_PROMPT, Answered
from chasedsl.history.saved import splice_between
from chasedsl.live.past import facts
from chasedsl.live.session import Session
from chasedsl.live.sitting import Sitting, opened, starts_of
from chasedsl.prep.prep import ENDING, SETUP
from chasedsl.text import cited, counted, padded, width
from chasedsl.views.narrator import Narrator
from chasedsl.views.page import GAP, Passage, line, shared_start

_WIDEST_COLUMN, _MOST_KEPT, _MOST_COMPARED = 36, 6, 12


def round_called(round: int) -> str:
    return {SETUP: "the setup", ENDING: "the ending"}.get(round) or f"round {round}"


def asked(answer: Answered) -> str:
    id = answer.prompt
    if id == e.OVER:
        return "the ending"
    about = [id.actor or "", "" if id.purpose in (e.OPTION_QUESTION, ANY_PROMPT) else id.purpose]
    return ", ".join([f"round {id.round}" if id.round > 0 else "setup", *filter(None, about)])


def history_rows(sitting: Sitting) -> list[tuple[str, str, str, str]]:
    """Each answer's number, what was asked, what was typed, and what came of it."""
    rolls = {each.prompt: each for each in sitting.game.events if isinstance(each, e.DiceRolled) and each.prompt}
    last = {each.roll: n for n, each in enumerate(sitting.answers, 1)}
    thrown = {n: rolls[roll] for roll, n in last.items() if roll in rolls}
    return [
        (str(n), asked(each), each.typed or "Enter", _came_to(each, thrown.get(n)))
        for n, each in enumerate(sitting.answers, 1)
    ]


def _came_to(answer: Answered, roll: e.DiceRolled | None) -> str:
    if roll is None:
        return ""
    whose = f"{roll.actor}: " if roll.actor and roll.actor != answer.prompt.actor else ""
    faces = " ".join(map(str, roll.faces))
    return whose + " → ".join(dict.fromkeys(filter(None, (faces, roll.result))))


def history_lines(sitting: Sitting) -> Iterator[Passage]:
    rows = history_rows(sitting)
    rows += [("", asked(each), each.typed or "Enter", "kept for later") for each in reversed(sitting.kept)]
    sizes = [min(_WIDEST_COLUMN, max((width(row[column]) for row in rows), default=0)) for column in range(3)]
    yield GAP
    for number, prompt, typed, outcome in rows:
        cells = (number.rjust(sizes[0]), padded(prompt, sizes[1]), padded(typed, sizes[2]))
        yield line(
            (f"{cells[0]}  ", "heading"),
            (f"{cells[1]}  ", "faint"),
            (f"{cells[2]}  ", "name"),
            outcome,
            depth=1,
            kind="row",
        )
    yield line('To correct one: "fix", its number, and the right answer.' if rows else "Nothing has been answered yet.")


def waiting_lines(sitting: Sitting) -> Iterator[Passage]:
    """What has been given, and has yet to happen."""
    for receipt in sitting.game.waiting():
        yield line((f"Waiting for this roll: {receipt.says}.", "note"))
    if kept := sitting.kept:
        shown = [f"{each.typed or 'Enter'} ({asked(each)})" for each in kept[: -_MOST_KEPT - 1 : -1]]
        shown += [f"{len(kept) - _MOST_KEPT:,} more"] * (len(kept) > _MOST_KEPT)
        said = f"{counted(len(kept), 'later answer')} will be used when asked for again: "
        yield line((said, "note"), (" · ".join(shown), "faint"))


def dropped_lines(sitting: Sitting) -> Iterator[Passage]:
    for answer, why in sitting.dropped:
        yield line((f"Dropped {cited(answer.typed or 'Enter')} ({asked(answer)}): {why}.", "bad"))


def difference_lines(session: Session) -> Iterator[Passage]:
    """How the game now differs from what is saved, from the first line that does."""
    old, new = session.saved.events, session.game.events
    same = splice_between(old, new, session.game.unchanged).keep
    is_of_format_1 = isinstance(old[0], e.ChaseStarted) and not old[0].memory  # whose story is in other words
    if same == len(old) == len(new) or (is_of_format_1 and facts(new)[: len(was := facts(old))] == was):
        return
    told, now = (list(Narrator().tell(events)) for events in (old, new))
    if told == now:
        return
    first = shared_start(told, now)
    while first and max(each.depth for each in (*told[first : first + 1], *now[first : first + 1])) > 1:
        first -= 1  # these lines need their actor's name above them
    starts = starts_of(session.saved, session.scripts.plain)
    what = round_called(starts[-1].round) if len(starts) > 1 else "the game"
    yield line((f"The rules have changed since this was saved, and {what} now plays otherwise.", "bad"))
    yield line(("The log has it as it was, until your next answer.", "note"))
    for title, lines in (("It was:", told[first:]), ("It is now:", now[first:])):
        yield line((title, "heading"))
        yield from _first_few(lines)


def fix_warning(session: Session, number: int) -> Iterator[Passage]:
    """If more than the fix itself would change, since all from that answer's round on is played again."""
    now = session.sitting
    again, answers, opening = opened(
        session.scripts, session.header, session.saved, now.answers, now.answers[number - 1].round
    )
    again.give_again(answers, now.game.events[opening:], now.kept)
    if _story(again.game.events[opening:]) != _story(now.game.events[opening:]):
        what = round_called(now.answers[number - 1].round)
        said = (
            f'The rules have changed since {what}, and all from there is now played under them. "undo" brings it back.'
        )
        yield line((said, "bad"))


def _story(events: Sequence[e.Event]) -> list[object]:
    return [*facts(events), *(each.says for each in events if isinstance(each, e.DiceRolled))]


def _first_few(lines: Sequence[Passage]) -> Iterator[Passage]:
    lines = list(dropwhile(lambda each: each.kind == "gap", lines))
    lines = lines[:-1] if lines and lines[-1].kind == "action" else lines  # it has yet to be played
    yield from lines[:_MOST_COMPARED] or [line(("nothing more", "faint"), depth=1)]
    if len(lines) > _MOST_COMPARED:
        yield line((f"and {counted(len(lines) - _MOST_COMPARED, 'more line')}", "faint"), depth=1)

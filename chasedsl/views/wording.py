"""Words for the data in events, which every view shares."""

from collections.abc import Iterator, Mapping, Sequence

from chasedsl.history.events import DiceRolled, TermApplied, ValueExplained
from chasedsl.rules.rolls import Bar
from chasedsl.text import counted, listed, padded, width
from chasedsl.views.page import Passage, bar, line

_WIDEST_LABEL = 30
_LEAVES = {
    "caught": ("is caught", "are caught"),
    "escaped": ("escapes", "escape"),
    "prevailed": ("has prevailed", "have prevailed"),
    "out": ("is out of the chase", "are out of the chase"),
}
_FATES = {"caught": "was caught", "escaped": "escaped", "running": "was still running"}
_WHEN = {"this round": ", in this round", "next round": ", in the next round", "this roll": ""}


def dice_of(roll: DiceRolled) -> str:
    """The system's own words, or where the audience may not have those, words made from what it may."""
    if roll.says:
        return roll.says
    dice = f"{roll.count if roll.count > 1 else ''}d{roll.sides}" if roll.sides else "dice"
    needed = roll.sum.needed if roll.sum else None
    return (
        dice if needed is None else f"{dice}, {needed} or {'under' if roll.sum and roll.sum.under else 'more in all'}"
    )


def purpose_of(roll: DiceRolled) -> str:
    return roll.purpose[:1].upper() + roll.purpose[1:] or ("A check" if roll.kind == "check" else "A roll")


def sum_of(event: DiceRolled | ValueExplained) -> str:
    return event.why or str(event.sum or "")


def term_of(event: TermApplied) -> str:
    if event.when or event.rounds is None:
        return event.words + _WHEN.get(event.when, "")
    how_long = {-1: "on the next roll", 0: "from now on"}.get(event.rounds) or f"for {counted(event.rounds, 'round')}"
    return f"{event.words}, {how_long}"


def place_name(title: str) -> str:
    return title or "Elsewhere"


def leaving(names: Sequence[str], status: str, fates: Mapping[str, str]) -> str:
    own = fates.get(status)
    return f"{listed(names)} {((f'is {own}', f'are {own}') if own else _LEAVES[status])[len(names) > 1]}."


def outcome(prey: Mapping[str, str], fates: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each way that the chase has ended for the prey, given their statuses."""
    for status, fate in _FATES.items():
        if names := [name for name in prey if prey[name] == status]:
            said = f"was {fates[status]}" if status in fates else fate
            yield f"{listed(names)} {said.replace('was', 'were', 1) if len(names) > 1 else said}."


def bar_rows(bars: Sequence[Bar], statuses: Mapping[str, str], fates: Mapping[str, str]) -> Iterator[Passage]:
    """A bar whose end is not known is as long as its value."""
    labels = min(_WIDEST_LABEL, max((width(each.label) for each in bars), default=0))
    drawn = [bar(each.value, each.full or each.value) if each.full or each.value else "" for each in bars]
    widest = max(map(len, drawn), default=0)
    for each, cells in zip(bars, drawn, strict=True):
        status = statuses.get(each.actor or "", "running")
        fate = "" if status == "running" else f", {fates.get(status, status)}"
        says = " " * (widest - len(cells) + 2) + each.says
        yield line(padded(each.label, labels) + "  ", (cells, "bar"), says, (fate, "faint"), depth=1, kind="row")

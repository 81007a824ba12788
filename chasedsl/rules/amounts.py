"""Working an amount out, as far as that needs no throw: to a number, or to dice."""

from collections.abc import Callable
from functools import lru_cache, reduce

from chasedsl.prep.pieces import Alike, Amount, Figure, Lookup, Working, pieces_of
from chasedsl.rules.dice import MOST_DICE, WORKINGS, Dice, Mixed
from chasedsl.rules.rolls import Roll

HIGHEST_SUM, HIGHEST_TRICKY_SUM = 2000, 400
"""Of all the dice of a roll at their highest face; and of those that explode, or of which several are kept."""

_LARGEST = 10**18

Worked = tuple[Dice | Mixed | int, str]
"""With how it is written once its values are known."""


class Unworkable(ValueError):
    """Says what is wrong with an amount. Whoever asked knows its place."""


def number_of(figure: Figure, value: Callable[[Lookup], int]) -> int:
    """Of a figure that has no dice."""
    found = _Worker(value, 0, ()).work(figure)[0]
    if not isinstance(found, int):
        raise Unworkable("dice cannot stand here")
    return found


def check_figure(figure: Figure) -> None:
    """Raise what is wrong with a figure, whatever its values come to."""
    for piece in pieces_of(figure):
        is_fixed = not any(isinstance(each, Lookup) for each in pieces_of(piece))
        if (
            isinstance(piece, Working)
            and piece.how == "/"
            and not any(isinstance(each, Lookup) for each in pieces_of(piece.parts[1]))
        ):
            piece = Working("/", (1, piece.parts[1]))
        elif isinstance(piece, Alike) and not is_fixed:
            count, sides = (each if isinstance(each, int) else 2 for each in (piece.count, piece.sides))
            piece = Alike(count, sides, piece.explodes)
        elif not is_fixed:
            continue
        _Worker(lambda _: 0, 0, ()).work(piece)


def roll_of(amount: Amount, value: Callable[[Lookup], int], more: int = 0, watch: tuple[int, ...] = ()) -> Roll | int:
    """An amount as one roll, or as a number if it comes to no dice. `more` dice are added to its first ones, and the
    throw counts the faces in `watch`. What cannot be worked out raises a `ValueError` that says why.
    """
    dice, says = _Worker(value, more, watch).work(amount.figure)
    plus = 0
    while isinstance(dice, Mixed) and dice.how in "+-" and isinstance(last := dice.parts[1], int):
        plus = WORKINGS[dice.how](plus, last)
        dice = dice.parts[0]
    return dice if isinstance(dice, int) else Roll(dice, says, plus=plus)


class _Worker:
    def __init__(self, value: Callable[[Lookup], int], more: int, watch: tuple[int, ...]) -> None:
        self.value, self.more, self.watch = value, more, watch
        self.count = self.highest = 0

    def work(self, figure: Figure) -> Worked:
        if isinstance(figure, int | Lookup):
            number = figure if isinstance(figure, int) else self.value(figure)
            return number, str(number)
        if isinstance(figure, Alike):
            return self._dice(figure)
        worked = [self.work(part) for part in figure.parts]
        parts = tuple(part for part, _ in worked)
        if figure.how == "/" and not (isinstance(parts[1], int) and parts[1]):
            raise Unworkable("this divides by zero" if parts[1] == 0 else "nothing can be divided by dice")
        numbers = [part for part in parts if isinstance(part, int)]
        if len(numbers) < len(parts):
            return _joined(figure.how, worked)
        if abs(number := reduce(WORKINGS[figure.how], numbers)) >= _LARGEST:
            raise Unworkable("this comes to more than 18 digits, the limit")
        return number, str(number)

    def _dice(self, dice: Alike) -> Worked:
        count, sides = number_of(dice.count, self.value) + self.more, number_of(dice.sides, self.value)
        at_least = None if dice.at_least is None else number_of(dice.at_least, self.value)
        self.more = 0
        if count < 1:
            return 0, "0"
        self.count, self.highest = self.count + count, self.highest + count * sides
        if sides < 1:
            raise Unworkable("this die has no sides")
        if sides == 1 and dice.explodes:
            raise Unworkable("a die of one side would explode for ever")
        if self.count > MOST_DICE:
            raise Unworkable(f"this comes to {self.count:,} dice, and the limit is {MOST_DICE}")
        is_tricky = (dice.explodes and at_least is None) or 1 < dice.kept < count
        for highest, limit in ((self.highest, HIGHEST_SUM), (count * sides * is_tricky, HIGHEST_TRICKY_SUM)):
            if highest > limit:
                raise Unworkable(f"the sides of these dice add up to {highest:,}, and the limit for them is {limit:,}")
        says = f"{count if count > 1 else ''}d{sides}{'!' * dice.explodes}"
        if dice.keep != "sum" and count > dice.kept:
            says += f" keep {'highest' if dice.keep == 'best' else 'lowest'}{f' {dice.kept}' * (dice.kept > 1)}"
        says += "" if at_least is None else f" count {at_least}+"
        again = frozenset([sides] if dice.explodes else [])
        return Dice(_scores(sides, at_least), count, dice.keep, again, kept=dice.kept, watch=self.watch), says


@lru_cache(maxsize=256)
def _scores(sides: int, at_least: int | None) -> tuple[int, ...]:
    return tuple(face if at_least is None else int(face >= at_least) for face in range(1, sides + 1))


def _joined(how: str, worked: list[Worked]) -> Worked:
    def bracketed(part: Dice | Mixed | int, says: str) -> str:
        return f"({says})" if isinstance(part, Mixed) else says

    mixed = Mixed(how, tuple(part for part, _ in worked))
    if how in ("highest", "lowest"):
        return mixed, f"{how} of {' and '.join(bracketed(*each) for each in worked)}"
    (left, first), (right, second) = worked
    if how in "+-" and isinstance(right, int):
        change = WORKINGS[how](0, right)
        return (mixed, f"{first} {'-' if change < 0 else '+'} {abs(change)}") if change else (left, first)
    if how in "+-":
        return (
            mixed,
            f"{first} {how} {bracketed(right, second)}"
            if left != 0
            else f"{how}{bracketed(right, second)}".lstrip("+"),
        )
    return mixed, f"{bracketed(left, first)} {how} {bracketed(right, second)}"

"""States as integers: each slot has a field of bits, holding the number of its value. 0 is the value it began with.

A state holds no more than must be, by four guesses. One that proves wrong is dropped, and raises `StartAgain`.

- A narrow field will hold all of a slot's values.
- A slot of an optional kind is never read, so damage that is only counted splits no states.
- Nothing reads the personal slots of an actor who has left.
- A term that has not been an effect never will be. Once it has, it counts as having been one from the start.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from chasedsl.history.state import Slot

_OPTIONAL = frozenset(("value", "has", "roll", "shown", "explained"))
_PERSONAL = frozenset(("value", "ticks", "has", "roll", "kept"))
# Small integers are fast, so a field starts as narrow as its kind usually needs.
_WIDTHS, _PERSONAL_WIDTH, _SHARED_WIDTH = {"running": 2, "has": 2, "status": 3, "flow": 3, "roll": 10}, 6, 8


class StartAgain(Exception):
    """No state that is under way can be trusted, nor what is known of steps that touch `slots`."""

    def __init__(self, slots: set[Slot]) -> None:
        self.slots = slots


class Packing:
    """Keeps `slots` in step with one packed state at a time."""

    def __init__(self, slots: dict[Slot, Any]) -> None:
        self.slots, self._start = slots, dict(slots)
        self.read: set[Slot] = set()
        self._outlives: set[Slot] = set()
        self._dropped: set[Slot] = set()
        self.masks: dict[Slot, int] = {}
        self.owned: dict[str | None, int] = defaultdict(int)
        """The mask of all of each actor's fields."""
        self.varying = 0
        """The mask of the fields that have had a second value."""
        self._fields: dict[Slot, tuple[int, int, dict[Any, int], list[Any]]] = {}
        self._at_bit: list[Slot] = []
        self._personal: dict[str | None, set[Slot]] = defaultdict(set)
        self.rewind()

    def rewind(self) -> None:
        self.slots.clear()
        self.slots.update(self._start)
        self.forgotten: set[Slot] = set()
        self._loaded = 0

    @property
    def bits(self) -> int:
        return len(self._at_bit)

    def _add(self, slot: Slot, width: int = 0) -> None:
        usual = _WIDTHS.get(slot[0], _PERSONAL_WIDTH)
        width = width or (usual if slot[1] else max(usual, _SHARED_WIDTH))
        shift, full, start = self.bits, (1 << width) - 1, self._start.get(slot)
        self._at_bit += [slot] * width
        self._fields[slot] = (shift, full, {start: 0}, [start])
        if slot[0] in _PERSONAL and slot not in self._outlives:
            self._personal[slot[1]].add(slot)
        self.masks[slot] = full << shift
        self.owned[slot[1]] |= self.masks[slot]

    def load(self, state: int) -> None:
        different, self._loaded = state ^ self._loaded, state
        while different:
            slot = self._at_bit[different.bit_length() - 1]
            shift, full, _, values = self._fields[slot]
            different &= (1 << shift) - 1
            code = state >> shift & full
            if code == full:
                self.forgotten.add(slot)
            else:
                self.forgotten.discard(slot)
                self.slots[slot] = values[code]

    def value(self, state: int, slot: Slot) -> Any:
        if slot not in self._fields:
            return self._start.get(slot)
        shift, full, _, values = self._fields[slot]
        return values[state >> shift & full]

    def mask_of(self, reads: set[Slot]) -> int:
        if not (reads.isdisjoint(self._dropped) and reads.isdisjoint(self.forgotten)):
            raise self._wanted_after_all(reads & self._dropped, reads & self.forgotten)
        mask, masks = 0, self.masks
        self.read |= reads
        for slot in reads.difference(masks):
            if slot[0] == "ever":
                masks[slot] = 0
            else:
                self._add(slot)
        for slot in reads:
            mask |= masks[slot]
        return mask

    def _wanted_after_all(self, dropped: set[Slot], forgotten: set[Slot]) -> StartAgain:
        self._dropped -= dropped
        self.read |= dropped
        self._outlives |= forgotten
        for slot in forgotten:
            self._personal[slot[1]].discard(slot)
        return StartAgain(dropped | forgotten)

    def bits_for(self, slot: Slot, value: Any) -> int:
        if slot not in self._fields:
            self._add(slot)
        shift, full, codes, values = self._fields[slot]
        code = codes.get(value)
        if code is None:
            code = codes[value] = len(values)
            values.append(value)
            self.varying |= self.masks[slot]
            if code == full:
                self._add(slot, full.bit_length() + 5)
                raise StartAgain({slot})
        return code << shift

    def change(self, written: Iterable[Slot], touched: set[Slot]) -> tuple[int, int]:
        """The fields that these slots are in, and the bits for the values that they have now."""
        cleared = bits = 0
        left, slots = [], self.slots
        for slot in written:
            if slot not in self._fields:
                if slot[0] == "ever":
                    if not self._start.get(slot):
                        self._start[slot] = True
                        raise StartAgain({slot})
                    continue
                if slot[0] in _OPTIONAL and slot not in self.read:
                    self._dropped.add(slot)
                    continue
            bits |= self.bits_for(slot, slots[slot])
            cleared |= self.masks[slot]
            if slot[0] == "running" and not slots[slot]:
                left.append(slot[1])
        for actor in left:
            touched |= self._personal[actor]
            for slot in self._personal[actor]:  # a field with every bit set is forgotten
                cleared |= self.masks[slot]
                bits |= self.masks[slot]
                self.varying |= self.masks[slot]
        return cleared, bits

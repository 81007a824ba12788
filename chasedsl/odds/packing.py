"""States as integers: each slot has a field of bits, holding the number of its value. 0 is the value it began with."""

from typing import Any

from chasedsl.history.state import Slot

# Slots of these kinds are kept only if a rule reads them. Damage that is only counted must not split states.
_OPTIONAL = frozenset(("value", "has", "roll", "shown", "explained"))
# And an actor who has left the chase keeps slots of these kinds only if a rule reads them after that.
_PERSONAL = frozenset(("value", "ticks", "has", "roll", "kept"))


class Lessons:
    """What earlier attempts found out about the slots."""

    def __init__(self) -> None:
        self.read: set[Slot] = set()
        self.outlives: set[Slot] = set()
        self.width = 7


class StartAgain(Exception):
    """A slot that was left out turns out to matter, or a field is too narrow. The lessons say so by now."""


class Packing:
    """Keeps `slots` in step with one packed state at a time."""

    def __init__(self, slots: dict[Slot, Any], lessons: Lessons) -> None:
        self.slots, self.lessons, self.width = slots, lessons, lessons.width
        self.full = (1 << self.width) - 1
        """A field with every bit set: its slot belongs to an actor who has left, and is forgotten."""
        self.masks: dict[Slot, int] = {}
        self._fields: dict[Slot, tuple[int, dict[Any, int], list[Any]]] = {}
        self._order: list[Slot] = []
        self._start = dict(slots)
        self._dropped: set[Slot] = set()
        self._personal: dict[str | None, list[Slot]] = {}
        self._forgotten: set[Slot] = set()
        self._loaded = 0

    def _add(self, slot: Slot) -> int:
        shift, start = len(self._order) * self.width, self._start.get(slot)
        self._order.append(slot)
        self._fields[slot] = (shift, {start: 0}, [start])
        if slot[0] in _PERSONAL and slot not in self.lessons.outlives:
            self._personal.setdefault(slot[1], []).append(slot)
        mask = self.masks[slot] = self.full << shift
        return mask

    def load(self, state: int) -> None:
        different, self._loaded = state ^ self._loaded, state
        width, full = self.width, self.full
        while different:
            slot = self._order[(different.bit_length() - 1) // width]
            shift, _, values = self._fields[slot]
            different &= (1 << shift) - 1
            code = state >> shift & full
            if code == full:
                self._forgotten.add(slot)
            else:
                self._forgotten.discard(slot)
                self.slots[slot] = values[code]

    def value(self, state: int, slot: Slot) -> Any:
        if slot not in self._fields:
            return self._start.get(slot)
        shift, _, values = self._fields[slot]
        return values[state >> shift & self.full]

    def mask_of_reads(self, reads: set[Slot]) -> int:
        lessons = self.lessons
        if not (reads.isdisjoint(self._dropped) and reads.isdisjoint(self._forgotten)):
            lessons.read |= reads
            lessons.outlives |= reads & self._forgotten
            raise StartAgain
        mask, masks = 0, self.masks
        for slot in reads:
            if slot not in masks:
                lessons.read.add(slot)
                self._add(slot)
            mask |= masks[slot]
        return mask

    def change(self, written: dict[Slot, Any]) -> tuple[int, int]:
        """The fields that these slots are in, and the bits for the values that they have now."""
        cleared = bits = 0
        left = []
        for slot in written:
            if slot not in self._fields:
                if slot[0] in _OPTIONAL and slot not in self.lessons.read:
                    self._dropped.add(slot)
                    continue
                self._add(slot)
            shift, codes, values = self._fields[slot]
            value = self.slots[slot]
            code = codes.get(value)
            if code is None:
                code = codes[value] = len(values)
                values.append(value)
                if code == self.full:
                    self.lessons.width += 4
                    raise StartAgain
            cleared |= self.masks[slot]
            bits |= code << shift
            if slot[0] == "status" and value != "running":
                left.append(slot[1])
        for actor in left:
            for slot in self._personal.get(actor, ()):
                cleared |= self.masks[slot]
                bits |= self.masks[slot]
        return cleared, bits

"""A stat block as the books print it."""

import re
from collections.abc import Iterator

from chasedsl_rules.locations.skills import CHARACTERISTICS, SKILLS

_NUMBERS = {**{name: name for name in CHARACTERISTICS}, "hp": "hp|hit points", "mov": "mov|move|move rate"}
_SKILL = r"([A-Z][A-Za-z/'-]*(?:\s+(?:of\s+|[A-Z])[A-Za-z/'-]*){0,3})(?:\s*\(([^()]*)\))?[\s.:|]*([0-9]{1,3}) ?%"
_KNOWN = {"dodge", "fighting", "firearms", *(name for names in SKILLS.values() for name in names)}


def clauses_in(text: str) -> Iterator[tuple[int, str]]:
    numbers = dict(_one_by_one(text)) | dict(_in_a_table(text))
    if not {"str", "siz", "dex"} <= numbers.keys():
        return
    for each in re.finditer(_SKILL, text):
        words = each[1].lower().split()
        ends = (" ".join(words[start:]) for start in range(len(words)))
        name = next((end for end in ends if end in _KNOWN), " ".join(each[1].lower().splitlines()[-1].split()))
        name = " ".join((each[2] or "brawl").lower().split()) if name in ("fighting", "firearms") else name
        numbers.setdefault(name.partition("/")[0], (each.start(), each[3]))
    yield from ((offset, f"{name} {number}") for name, (offset, number) in numbers.items())


def _one_by_one(text: str) -> Iterator[tuple[str, tuple[int, str]]]:
    for name, label in _NUMBERS.items():
        if found := re.search(rf"(?i)\b(?:{label})[ \t:|]*\n?[ \t]*([0-9]{{1,3}})\b(?![dD/])", text):
            yield name, (found.start(), found[1])


def _in_a_table(text: str) -> Iterator[tuple[str, tuple[int, str]]]:
    """A row of headings, and below it a row of numbers."""
    for found in re.finditer(r"(?m)^([A-Za-z \t|]+)\n(?:[-:| ]+\n)?([-—0-9 \t|]+)$", text):
        headings, cells = found[1].lower().replace("|", " ").split(), found[2].replace("|", " ").split()
        for heading, cell in zip(headings, cells, strict=True) if len(headings) == len(cells) else ():
            if (name := "mov" if heading == "move" else heading) in _NUMBERS and cell.isdigit():
                yield name, (found.start(), cell)

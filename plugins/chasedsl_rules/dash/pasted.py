"""A stat block as the books print it, in the layout of 2014 or of 2024."""

import re
from collections.abc import Iterator

from chasedsl_rules.dash.abilities import ABILITIES

_GAP = r"[\s|:]*"
_HEADINGS = rf"(?i)\b{_GAP.join(ABILITIES)}\b[\s|:-]*"
_SCORE = r"([0-9]{1,2})\s*\(\s*[-+]?[0-9]+\s*\)"
_LISTED = r"[A-Za-z'][A-Za-z'\s]*?\s[-+][0-9]+"
_ENTRIES = {
    r"\b(?:Hit Points|HP)[\s:]+([0-9]+)": "hp {}",
    r"\bSpeed[\s:]+(?:walk )?([0-9]+) ?f": "speed {}",
    r"\bInitiative[\s:]+([-+][0-9]+)": "initiative {}",
    r"\bpassive\s+Perception[\s:]+([0-9]+)": "passive perception {}",
    r"\bCunning\s+Action\b": "cunning action",
}


def clauses_in(text: str) -> Iterator[tuple[int, str]]:
    abilities = list(_in_a_table(text)) or list(_one_by_one(text))
    if len(abilities) < len(ABILITIES):
        return
    yield from abilities
    for pattern, clause in _ENTRIES.items():
        if found := re.search(pattern, text, re.IGNORECASE):
            yield found.start(), clause.format(*found.groups())
    for label, word in (("Saving Throws|Saves", " save"), ("Skills", "")):
        found = re.search(rf"(?im)^\W*(?:{label})[\s:]+({_LISTED}(?:,\s*{_LISTED})*)", text)
        for entry in re.finditer(_LISTED, found[1]) if found else ():
            name, _, number = " ".join(entry[0].lower().split()).rpartition(" ")
            yield found.start(1) + entry.start() if found else 0, f"{name[:3] if word else name}{word} {number}"


def _modifier(ability: str, score: str) -> str:
    return f"{ability} {(int(score) - 10) // 2:+}"


def _in_a_table(text: str) -> Iterator[tuple[int, str]]:
    """A row of headings, and below it a row of scores."""
    found = re.search(_HEADINGS + _GAP.join([_SCORE] * len(ABILITIES)), text)
    for ability, score in zip(ABILITIES, found.groups(), strict=True) if found else ():
        yield found.start() if found else 0, _modifier(ability, score)


def _one_by_one(text: str) -> Iterator[tuple[int, str]]:
    """`DEX 16 (+3)`, or with the save after it, `Dex 16 +3 +5`."""
    for ability in ABILITIES:
        pattern = rf"(?i)\b{ability}{_GAP}([0-9]{{1,2}})\b(?:{_GAP}[-+][0-9]+{_GAP}([-+][0-9]+)|\s*\()"
        if found := re.search(pattern, text):
            save = f", {ability} save {found[2]}" if found[2] else ""
            yield found.start(), _modifier(ability, found[1]) + save

"""A stat block as the books print it."""

import re
from collections.abc import Iterator

_NUMBERS = {
    **{name: name for name in ("str", "con", "siz", "dex", "app", "int", "pow", "edu", "san", "luck")},
    **{"hp": "hp|hit points", "mov": "mov|move|move rate"},
}
_SKILL = r"([A-Z][A-Za-z/'-]*(?: (?:of |[A-Z])[A-Za-z/'-]*){0,3})(?: ?\(([^()\n]*)\))?[ .:]*([0-9]{1,3}) ?%"
_BY_SPECIALTY = ("fighting", "firearms")


def clauses_in(text: str) -> Iterator[tuple[int, str]]:
    found = {name: re.search(rf"(?i)\b(?:{label})[\s:|]+([0-9]{{1,3}})\b", text) for name, label in _NUMBERS.items()}
    if not all(found[name] for name in ("str", "siz", "dex")):
        return
    yield from ((each.start(), f"{name} {each[1]}") for name, each in found.items() if each)
    skills: dict[str, tuple[int, str]] = {}
    for each in re.finditer(_SKILL, text):
        name = each[1].lower().removeprefix("skills ")
        name = (each[2] or "brawl").lower() if name in _BY_SPECIALTY else name
        skills.setdefault(name := name.partition("/")[0], (each.start(), f"{name} {each[3]}"))
    yield from (entry for name, entry in skills.items() if name not in _NUMBERS)

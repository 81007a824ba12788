"""A system's course as lines for a terminal: who stands where, what is in the way, and the gaps."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from chasedsl.rules.rolls import Course, Stop
from chasedsl.text import counted, padded, width
from chasedsl.views.page import Passage, Style, line

_MARKS = {"": "│", "hazard": "≈", "barrier": "═"}
_SEEN_AHEAD = 2


def course_rows(course: Course | None, roles: Mapping[str, str]) -> Iterator[Passage]:
    if course and course.stops:
        yield from [_measured(course, roles)] if course.unit else _listed(course.stops, roles)


def _names(stop: Stop, roles: Mapping[str, str]) -> list[tuple[str, Style]]:
    """A pursuer has an arrow."""
    return [
        (
            f"{', ' * bool(n)}{'▸' * (roles.get(name) == 'pursuer')}{name}",
            "bad" if roles.get(name) == "pursuer" else "good",
        )
        for n, name in enumerate(stop.actors)
    ]


def _measured(course: Course, roles: Mapping[str, str]) -> Passage:
    parts = _names(course.stops[0], roles)
    for behind, stop in pairwise(course.stops):
        parts += [(f" ── {stop.at - behind.at} {course.unit} ── ", "bar"), *_names(stop, roles)]
    return line(*parts, depth=1)


def _listed(stops: Sequence[Stop], roles: Mapping[str, str]) -> Iterator[Passage]:
    """From the hindmost to a little past the foremost, with a long empty stretch in one row."""
    taken = [n for n, stop in enumerate(stops) if stop.actors]
    near = sorted({n + more for n in taken for more in range(_SEEN_AHEAD + 1) if n + more < len(stops)})
    digits, labels = len(str(stops[-1].at)), max((width(stops[n].label) for n in near), default=0)
    for at, following in pairwise([*near, len(stops)] if near else ()):
        stop = stops[at]
        about = f"{stop.kind}{': ' * bool(stop.says)}{stop.says}"
        start = (f"{_MARKS.get(stop.kind, '│')} ", "bar"), f"{stop.at:>{digits}} {padded(stop.label, labels)}  "
        yield line(*start, *_names(stop, roles), ("  " * bool(stop.actors) + about, "faint"), depth=1, kind="row")  # type: ignore[arg-type]
        if following > at + 1:
            yield line(("⋮ ", "bar"), (counted(following - at - 1, "more", "more"), "faint"), depth=1, kind="row")

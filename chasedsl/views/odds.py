"""The odds as tables and charts."""

from collections.abc import Iterator, Sequence

from chasedsl.odds.result import OUTCOMES, Odds
from chasedsl.text import counted, padded, width
from chasedsl.views.page import GAP, Passage, Style, bar, line

_CELLS = 30
_MOST_BARS = 15
_TOO_RARE = 0.005


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 1e-12 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:.1%}"


def table(rows: Sequence[Sequence[str]], bars: Sequence[float] = (), *, header: bool = True) -> Iterator[Passage]:
    """The first column to the left and the others to the right, with a bar after each row but the header."""
    widths = [max(width(row[column]) for row in rows) for column in range(len(rows[0]))]
    for number, row in enumerate(rows):
        cells = [
            padded(row[0], widths[0]),
            *(" " * (size - width(cell)) + cell for cell, size in zip(row[1:], widths[1:], strict=True)),
        ]
        style: Style = "faint" if header and number == 0 else ""
        drawn = bar(float(bars[number - header]), 1, _CELLS) if bars and number >= header else ""
        yield line(("  ".join(cells) + "  ", style), (drawn, "bar"), depth=1, kind="row")


def _heading(text: str) -> Iterator[Passage]:
    yield GAP
    yield line((text, "heading"), kind="heading")


def method(answers: Sequence[Odds]) -> str:
    sampled = [each for each in answers if each.samples and each.margin]
    if not sampled:
        return "Exact odds."
    worst = min(sampled, key=lambda each: each.samples or 0)
    some = "Sampled" if len(sampled) == len(answers) else "Partly sampled"
    points = (worst.margin or 0) * 100
    return f"{some}, from {worst.samples:,} chases. The 95% margin of each chance is {points:.1f} points."


def _top(title: str, answers: Sequence[Odds], remark: str) -> Iterator[Passage]:
    yield line((title, "title"), kind="title")
    yield line(f"{method(answers)} {remark.strip()}".strip())


def _choices(odds: Odds) -> Iterator[Passage]:
    yield GAP
    yield line(
        (f"Open choices: {odds.choices}. An offer is declined, and any other choice takes its default.", "faint")
    )


def _outcomes(answers: Sequence[Odds]) -> Sequence[str]:
    undecided = any(found["undecided"] > 1e-9 for odds in answers for found in odds.actors.values())
    return OUTCOMES if undecided else OUTCOMES[:2]


def odds_lines(title: str, odds: Odds, remark: str = "", *, brief: bool = False) -> Iterator[Passage]:
    yield from _top(title, [odds], remark)
    yield from _heading("Who gets away")
    outcomes = _outcomes([odds])
    rows = [[name, *(percent(found[outcome]) for outcome in outcomes)] for name, found in odds.actors.items()]
    yield from table([["", *outcomes], *rows], [found["escaped"] for found in odds.actors.values()])
    if brief:
        yield line(f"It should end in round {odds.mean_rounds:.1f}, on average.", depth=1)
        return
    if len(odds.actors) > 1:
        yield from _heading("How many are caught")
        likely = [
            (n, chance) for n, chance in enumerate(odds.caught) if len(odds.caught) <= _MOST_BARS or chance >= _TOO_RARE
        ]
        yield from table(
            [[str(n or "none"), percent(chance)] for n, chance in likely], [c for _, c in likely], header=False
        )
    yield from _heading(f"How long it takes: {odds.mean_rounds:.1f} rounds on average")
    lengths = length_bands(odds)
    yield from table(
        [[label, percent(chance)] for label, chance in lengths], [chance for _, chance in lengths], header=False
    )
    if odds.expected:
        yield from _heading("What to expect, on average")
        names = sorted({name for found in odds.expected.values() for name in found})
        rows = [[actor, *(f"{found.get(name, 0):.2f}" for name in names)] for actor, found in odds.expected.items()]
        yield from table([["", *names], *rows])
    yield from _choices(odds)


def length_bands(odds: Odds) -> list[tuple[str, float]]:
    """The lengths in at most a screenful of bars, with the rare long chases in one."""
    first, last, tail = min(odds.rounds), max(odds.rounds), 0.0
    while last > first and tail + odds.rounds.get(last, 0) < _TOO_RARE:
        tail, last = tail + odds.rounds.get(last, 0), last - 1
    size = -(-(last - first + 1) // _MOST_BARS)
    bands = []
    for start in range(first, last + 1, size):
        end = min(last, start + size - 1)
        label = counted(start, "round") if start == end else f"{start:,}-{end:,} rounds"
        bands.append((label, sum(odds.rounds.get(n, 0) for n in range(start, end + 1))))
    return bands + [("longer", tail)] * (tail > 0)


def sweep_lines(title: str, answers: dict[str, Odds], remark: str = "") -> Iterator[Passage]:
    everything = list(answers.values())
    yield from _top(title, everything, remark)
    outcomes = _outcomes(everything)
    for name in everything[0].actors:
        yield from _heading(f"{name}: the bar is the chance to escape")
        rows = [
            [label, *(percent(odds.actors[name][outcome]) for outcome in outcomes), f"{odds.mean_rounds:.1f}"]
            for label, odds in answers.items()
        ]
        yield from table([["", *outcomes, "rounds"], *rows], [odds.actors[name]["escaped"] for odds in everything])
    if len(everything) > 1 and all(odds == everything[0] for odds in everything):
        yield GAP
        yield line(
            "This number changes nothing. A nearer block may set it too, or the rolls that it affects are written."
        )
    yield from _choices(everything[0])


def comparison_lines(
    title: str, labels: tuple[str, str], before: Odds, after: Odds, remark: str = ""
) -> Iterator[Passage]:
    yield from _top(title, [before, after], remark)
    yield GAP
    rows = [["", *labels, "change"]]
    for name, found in before.actors.items():
        for outcome in _outcomes([before, after]):
            one, other = found[outcome], after.actors[name][outcome]
            rows.append([f"{name} {outcome}", percent(one), percent(other), f"{(other - one) * 100:+z.1f} points"])
    numbers = {"rounds": (before.mean_rounds, after.mean_rounds)}
    for actor, name in dict.fromkeys(
        (a, n) for odds in (before, after) for a in odds.expected for n in odds.expected[a]
    ):
        one, other = (odds.expected.get(actor, {}).get(name, 0) for odds in (before, after))
        numbers[f"{actor}'s {name}"] = (one, other)
    rows += [[label, f"{one:.2f}", f"{other:.2f}", f"{other - one:+z.2f}"] for label, (one, other) in numbers.items()]
    yield from table(rows)
    yield from _choices(before)

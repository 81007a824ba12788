"""Whether a live game slows down or swells as it goes on: python benchmarks/live_speed.py"""

import gc
import statistics
import tempfile
import time
import tracemalloc
from contextlib import closing
from itertools import cycle, islice, pairwise
from pathlib import Path

from timing import prepare

import chasedsl
from chasedsl.engine.play import header_of
from chasedsl.live.conversation import Conversation
from chasedsl.live.journal import Journal
from chasedsl.live.session import Session
from chasedsl.views.page import as_text

SCRIPT = """
rules distance
players flee
distance 100000
limit 10000 rounds
prey Ash: athletics 60
prey Bryn: agility 55
prey Cole: endurance 50
prey Dell: athletics 45
pursuer Wight: endurance 60
every round
  option "Sprint": athletics, desperate, great
  option "Weave": agility
"""
EVENINGS = {
    "Enter": [""],
    "typed dice, terms and effects": ["31", 'gain "Winded" lasting 2 rounds', "nature, great, 77", "desperate", "40"],
}
WINDOW, UNDOS = 20, 10


class Stopwatch:
    """A screen that notes the time, and the memory, whenever it is asked for an answer."""

    def __init__(self, answers: list[str], log: Path) -> None:
        self.answers, self.log = iter(answers), log
        self.times: list[float] = []
        self.sizes: list[tuple[int, int]] = []

    def show(self, lines):
        as_text(lines)

    tell = show

    def report(self, problems):
        assert not problems, problems

    def ask(self, panel, label):
        as_text(panel)
        self.times.append(time.perf_counter())
        if tracemalloc.is_tracing() and len(self.times) % 1000 == 1:
            gc.collect()
            self.sizes.append((tracemalloc.get_traced_memory()[0], self.log.stat().st_size))
        return next(self.answers, None)

    def around(self, answer: int) -> float:
        times = self.times[answer - WINDOW // 2 : answer + WINDOW // 2 + 1]
        return (times[-1] - times[0]) / WINDOW


def play(answers: list[str], count: int) -> Stopwatch:
    scenario = chasedsl.loads(SCRIPT)
    header = header_of(scenario, 1, (), live=True)
    with tempfile.TemporaryDirectory() as name, closing(Journal.create(Path(name, "a.jsonl"), header)) as journal:
        watch = Stopwatch(list(islice(cycle(answers), count)), journal.path)
        Conversation(Session(scenario, header, journal), watch).play(stop_unsaved=True)
    return watch


def undo_at(answers: list[str], count: int) -> float:
    """The mean of ten undos in a row, which reach back across the start of a round."""
    times = play([*islice(cycle(answers), count), *["undo"] * UNDOS], count + UNDOS).times
    return (times[-1] - times[-1 - UNDOS]) / UNDOS


def main() -> None:
    print(prepare(), "\n")
    print("| Answers | Answer 30 | Answer 1,000 | Ratio | Memory per log byte, to 2,000 | To 3,000 |")
    print("|---|---|---|---|---|---|")
    for name, answers in EVENINGS.items():
        watches = [play(answers, 1020) for _ in range(5)]
        early, late = (statistics.median(watch.around(answer) for watch in watches) for answer in (30, 1000))
        tracemalloc.start()
        sizes = play(answers, 3000).sizes
        tracemalloc.stop()
        growth = [(more - memory) / (longer - log) for (memory, log), (more, longer) in pairwise(sizes[1:])]
        times = f"{early * 1000:.1f} ms | {late * 1000:.1f} ms | {late / early:.2f}"
        print(f"| {name} | {times} | {growth[0]:.1f} | {growth[1]:.1f} |")
    print("\n| Answers | Undo at answer 30 | At 1,000 | Ratio |\n|---|---|---|---|")
    for name, answers in EVENINGS.items():
        runs = [[undo_at(answers, count) for count in (30, 1000)] for _ in range(5)]
        early, late = map(statistics.median, zip(*runs, strict=True))
        print(f"| {name} | {early * 1000:.1f} ms | {late * 1000:.1f} ms | {late / early:.2f} |")


if __name__ == "__main__":
    main()

import itertools
import math
from collections import Counter

import pytest

from chasedsl import odds_of
from chasedsl.plugin import Dice, die
from helpers import exactly, load

D10 = (0,) * 7 + (1,) * 3

# Percent chance of at least 1 to 5 successes with 10-again, cut off as in players' tables.
PUBLISHED = {
    1: [30.00, 3.00, 0.30, 0.03, 0.00],
    3: [65.70, 26.01, 6.73, 1.30, 0.21],
    5: [83.19, 50.77, 22.53, 7.56, 2.02],
    7: [91.76, 69.52, 41.57, 19.66, 7.53],
    10: [97.17, 86.27, 66.27, 42.93, 23.39],
}


@pytest.mark.parametrize("pool", PUBLISHED)
def test_a_pool_in_play_matches_the_published_figures(pool):
    found = []
    for needed in range(1, 6):
        script = f"rules edge\nedge pursuers\nlimit 1 round\npursuer A: dice {pool}, target {needed}\nprey B: dice 1\n"
        odds = odds_of(load(script, "round 1\nB: pass"))
        found.append(math.floor(odds.actors["B"]["caught"] * 10_000 + 1e-6) / 100)
    assert found == PUBLISHED[pool]


def by_brute_force(dice, depth):
    """The chance of each result, from every sequence of faces that ends within `depth` dice."""
    chances = Counter()
    for faces in itertools.product(range(1, dice.sides + 1), repeat=depth):
        source = itertools.chain(faces, itertools.repeat(1))
        throw = dice.throw(lambda _, source=source: next(source))
        if len(throw.fell) <= depth:
            chances[throw.score, throw.retried] += dice.sides**-depth
    return chances


@pytest.mark.parametrize(
    ("dice", "depth"),
    [
        (die(4, count=3), 3),
        (Dice((0, 0, 1, 2), 2, "best"), 2),
        (Dice((0, 0, 1, 2), 2, "worst", retry=frozenset({0})), 4),
        (Dice((-1, 0, 0, 1), 2, reroll=frozenset({2, 3})), 4),
    ],
)
def test_the_chances_are_those_of_the_throws(dice, depth):
    exact = {(throw.score, throw.retried): chance for throw, chance in dice.throws()}
    assert exact == exactly(dict(by_brute_force(dice, depth)))


def test_dice_that_go_by_their_faces_have_the_same_chances():
    dice = die(6, count=3)
    assert dice.but(by_faces=True).chances() == exactly(dice.chances())


def test_exploding_rote_dice_agree_with_brute_force_where_it_can_reach():
    dice = Dice((0, 0, 1, 1), 2, again=frozenset({4}), reroll=frozenset({1, 2}))
    brute = by_brute_force(dice, 7)
    assert [dice.chances()[score] for score in range(4)] == exactly([brute[score, False] for score in range(4)])


def test_the_largest_pool_sums_to_one():
    assert sum(
        Dice(D10, 200, again=frozenset({8, 9, 10}), reroll=frozenset(range(1, 8))).chances().values()
    ) == exactly(1)


@pytest.mark.parametrize(
    "wrong",
    [{"count": 0}, {"count": 201}, {"again": frozenset(range(1, 11))}, {"keep": "best", "kept": 0}],
)
def test_dice_that_cannot_be_thrown_are_refused(wrong):
    with pytest.raises(ValueError, match="dice|faces"):  # noqa: RUF043
        Dice(D10, **wrong)

"""Chases as scripts and, where they are compared, written by hand in icepool.

Each icepool function returns the chance that each prey is caught. They use its fastest form that we found: one `map`
for each action, over the smallest state that will do.
"""

import icepool

SCRIPTS = {
    "duel": "rules edge\nedge pursuers\npursuer Hound: dice 7, speed 14\nprey Tom: dice 5, speed 7, lead 2",
    "two-on-one": """rules edge
        edge prey
        pursuer Hound: dice 6, speed 12
        pursuer Handler: dice 4, speed 9
        prey Tom: dice 7, speed 10""",
    "party-pursues": """rules distance
        pursuer Ash: athletics 45
        pursuer Bryn: athletics 35, limited
        pursuer Cole: athletics 30
        prey Thief: athletics 65, great""",
    "party-flees": """rules distance
        players flee
        prey Ash: athletics 45
        prey Bryn: athletics 55
        prey Cole: athletics 65
        prey Dara: athletics 70
        pursuer Troll: athletics 60, great""",
    "party-hunted": """rules edge
        edge prey
        pursuer Hound: dice 7, speed 12
        pursuer Wolf: dice 6, speed 14
        prey Ann: dice 6, speed 11
        prey Bob: dice 4, speed 9
        prey Cy: dice 5, speed 10""",
}
SIX = (("Ash", 2, 2, 1), ("Bryn", 3, 3, 2), ("Cole", 4, 2, 3), ("Dara", 2, 3, 1), ("Eli", 3, 2, 2), ("Fen", 4, 3, 3))
PARTIES = {
    "six flee, edge": "rules edge\n"
    + "".join(
        f"prey {name}: strength 2, dexterity {dexterity}, stamina {stamina}, athletics {athletics}, "
        "wits 3, composure 2, resolve 2, streetwise 2\n"
        for name, dexterity, stamina, athletics in SIX
    )
    + """pursuer Foe: dice 7, speed 11, keeps chasing
    rule "Trouble"
      on failure: draw "Street"
    table "Street"
      1-2: "Mud", -1 die
      3-4: "Cut", 1 bashing
      5: "Trip", skip
      6: "Birds"
    every round
      option "Run": stamina + athletics
      option "Alley": wits + streetwise, stakes 1 bashing""",
    "six flee, distance": "rules distance\nplayers flee\nlimit 6 rounds\nescape at 10\n"
    + 'moderate complications "Street" for players\n'
    + "".join(f"prey {each[0]}: athletics {40 + 5 * n}, agility {65 - 5 * n}\n" for n, each in enumerate(SIX))
    + """pursuer Foe: agility 70
    table "Street"
      1-2: "Mud", worse position
      3-4: "Smoke", skill -10
      5: "Trip", skip
      6: "Birds"
    every round
      option "Run": athletics
      option "Leap": agility, desperate, great""",
    "eight flee for ten rounds": "rules distance\nplayers flee\npursuer Troll: athletics 60, great\n"
    + "".join(f"prey Runner {n}: athletics {skill}\n" for n, skill in enumerate((45, 80, 40, 55, 40, 70, 70, 70), 1)),
}
ROUNDS = 20
"""Enough for the edge cases to be within 1e-9."""


def pool(dice, most):
    """Successes with 10-again. More than `most` are as good as `most`."""
    one = icepool.d10.explode(depth=most).map(lambda total: total // 10 + (total % 10 >= 8))
    return (dice @ one).clip(0, most).simplify()


def edge_action(actor, opponent, target, won):
    def act(state, successes):
        if state[0] < 0:
            return state
        totals = list(state)
        totals[actor] = totals[actor] + successes if successes else max(0, totals[actor] - 1)
        if totals[actor] >= target:
            return won
        if successes >= 5:
            totals[opponent] = max(0, totals[opponent] - 1)
        return tuple(totals)

    return act


def edge_chase(start, actions, caught):
    chase = icepool.Die([start])
    for _ in range(ROUNDS):
        for act, dice in actions:
            chase = icepool.map(act, chase, dice, star=False)
    return [float(chase.probability(caught))]


def duel_actions():
    return [(edge_action(0, 1, 7, (-1, 0)), pool(7, 7)), (edge_action(1, 0, 8, (-2, 0)), pool(5, 8))]


def duel():
    return edge_chase((0, 0), duel_actions(), (-1, 0))


def duel_plain():
    """The way that its manual leads to first: one function for a round, repeated."""
    (hound, hound_dice), (tom, tom_dice) = duel_actions()

    def one_round(state, first, second):
        return tom(hound(state, first), second)

    chase = icepool.Die([(0, 0)]).map(one_round, hound_dice, tom_dice, star=False, repeat=ROUNDS)
    return [float(chase.probability((-1, 0)))]


def two_on_one():
    caught, escaped = (-1, 0, 0), (-2, 0, 0)
    actions = [
        (edge_action(0, 1, 6, escaped), pool(7, 6)),
        (edge_action(1, 0, 5, caught), pool(6, 5)),
        (edge_action(2, 0, 6, caught), pool(4, 6)),
    ]
    return edge_chase((0, 0, 0), actions, caught)


def check(skill, effect):
    return icepool.Die({effect: skill, 0: 100 - skill}).simplify()


def party_pursues():
    distance, checks = icepool.Die([6]), [check(45, -2), check(35, -1), check(30, -2), check(65, 3)]
    for _ in range(10):
        for moves in checks:
            distance = icepool.map(lambda now, by: max(0, now + by) if now else 0, distance, moves)
    return [float(distance.probability(0))]


def party_flees():
    """The joint distribution, which is what the number caught and the length of the chase need."""

    def run(player):
        return lambda state, by: (
            (*state[:player], state[player] + by, *state[player + 1 :]) if by and state[player] else state
        )

    def pursue(state, by):
        return tuple([max(0, each - by) for each in state]) if by else state

    chase = icepool.Die([(4, 5, 6, 7)])
    for _ in range(10):
        for player, skill in enumerate((45, 55, 65, 70)):
            chase = icepool.map(run(player), chase, check(skill, 2), star=False)
        chase = icepool.map(pursue, chase, check(60, 3), star=False)
    return [float(chase.marginals[player].probability(0)) for player in range(4)]


BY_HAND = [
    ("duel", "one map for each action", duel),
    ("duel", "one map for each round", duel_plain),
    ("two-on-one", "one map for each action", two_on_one),
    ("party-pursues", "one map for each action", party_pursues),
    ("party-flees", "joint distribution", party_flees),
]

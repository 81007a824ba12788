import pytest

from helpers import chance, exactly, holds, load, refused

DISTANCE = """
rules distance with {}
  distance 20
pursuer Ash: athletics 50, nature 50{}
prey Thief
every round
  Thief: pass
"""
EDGE = """rules edge with {}
    pursuer Hound: dice 7, speed 10, initiative 4
    prey Tom: strength 2, dexterity 2, stamina 3, wits 3, resolve 1, composure 2, athletics 3, drive 2{}
"""


@pytest.mark.parametrize(
    ("clauses", "facts"),
    [
        ("controlled, limited, rolled 5", "distance 18, no complication, effect is standard"),
        ("risky, rolled 1", "distance 17, complication minor"),
        ("desperate, great, critical success", "distance 17, complication minor"),
        ("desperate, rolled 6", "distance 18, complication moderate"),
        ("controlled, rolled 94", "complication minor"),
        ("controlled, rolled 95", "complication major, complications 1"),
        ("desperate, rolled 00, failure", "complication major, complications 2"),
        ("advantage, rolled 96 3", "distance 17"),
    ],
)
def test_criticals(clauses, facts):
    holds(DISTANCE.format("criticals", ""), f"round 1\nAsh: {clauses}\nexpect {facts}")


@pytest.mark.parametrize("variants", ["abilities, criticals", "criticals, abilities"])
def test_luck_rerolls_only_the_first_failure(variants):
    script = DISTANCE.format(variants, ", lucky")
    holds(
        script,
        """
        round 1
          Ash: rolled 50
        round 2
          Ash: advantage, rolled 99 97 60 10
        round 3
          Ash: rolled 51
          expect distance 16
        """,
    )
    holds(script, "round 1\nAsh: failure\nround 2\nAsh: rolled 51\nexpect distance 20")


def test_luck_counts_in_the_odds():
    script = DISTANCE.format("abilities", ", lucky").replace("distance 20", "distance 2\nlimit 2 rounds")
    assert chance(load(script), "Thief") == exactly(0.75 + 0.25 * 0.5)


@pytest.mark.parametrize(
    ("armor", "skill", "needed"), [("heavy", "athletics", 30), ("medium", "athletics", 40), ("heavy", "nature", 50)]
)
def test_armor(armor, skill, needed):
    script = DISTANCE.format("abilities", f", armor {armor}")
    holds(
        script,
        f"round 1\nAsh: {skill}, rolled {needed}\nround 2\nAsh: {skill}, rolled {needed + 1}\nexpect distance 18",
    )


@pytest.mark.parametrize(
    ("merits", "facts"),
    [
        ("fleet of foot 3", "speed 12, target 5"),
        ("fleet of foot 3, speed 9", "speed 9"),
        ("fast reflexes 2", "initiative 6, target 5"),
        ("parkour 4", "target 2"),
        ("relentless", "target of Hound = 7"),
        ("giant", "size 6, health 9"),
        ("small-framed", "size 4, health 7, target 5"),
        ("seizing the edge", "has edge"),
    ],
)
def test_merits_before_any_roll(merits, facts):
    edge = "check Hound: 1 success" if "seizing" in merits else "edge Hound"
    holds(EDGE.format("merits", f", {merits}"), f"round 1\n{edge}\nexpect Tom: {facts}")


@pytest.mark.parametrize(
    ("merits", "lines"),
    [
        ("fleet of foot 2", "Tom: pass\nHound: 1 success\nexpect dice 5"),
        ("greyhound", "total 2 for Hound\nTom: 3 successes\nexpect Hound: total 1"),
        ("iron stamina 1, 7 bashing", "Tom: 1 success\nexpect dice 5"),
        ("iron stamina 3, 7 bashing", "Tom: 1 success\nexpect dice 6"),
        ("parkour 5, target 9", "Tom: spend willpower, rolled 8 1 1 1 1 1\nexpect dice 6, successes 4"),
        ("parkour 5, target 9", "Tom: spend willpower, -9 dice, rolled 1\nexpect successes 3"),
        ("parkour 4, target 9", "Tom: expert traceur, rolled 8 1 1 1 1 1 9 9 1 1 1\nexpect successes 3, willpower 2"),
        ("parkour 4, expert traceur, target 9", "Tom: wits + drive, 1 success\nexpect willpower 3"),
        ("parkour 5, target 9", "Tom: wits + drive, spend willpower, 1 success\nexpect dice 8"),
    ],
)
def test_merits_in_a_roll(merits, lines):
    holds(EDGE.format("merits", f", {merits}"), f"round 1\nedge Tom\n{lines}")


@pytest.mark.parametrize(
    ("merits", "action", "saying"),
    [
        ("parkour 3", "", "it takes Parkour 4"),
        ("parkour 4", ", wits + drive", "an Athletics roll"),
        ("parkour 4", ", spend willpower", "only one point of Willpower"),
        ("parkour 4, willpower 0", "", "no Willpower left"),
    ],
)
def test_what_an_expert_traceur_needs(merits, action, saying):
    refused(EDGE.format("merits", f", {merits}"), f"round 1\nedge Tom\nTom: expert traceur{action}", saying=saying)


def test_the_merits_for_running_are_nothing_in_a_social_chase():
    script = "rules edge with merits\nsocial\nlimit 9 rounds\npursuer Hound: dice 5\nprey Tom: dice 5"
    assert chance(load(script, ", parkour 3, fleet of foot 3"), "Tom") == exactly(chance(load(script), "Tom"))


def test_a_seized_edge_is_contested_from_round_2_and_the_gms_word_comes_first():
    script = EDGE.format("merits", ", seizing the edge, target 20")
    contest = "contest Hound: 1 success\ncontest Tom: failure\nexpect Hound: has edge"
    holds(script, f"round 1\ncheck Hound: 1 success\nexpect Tom: has edge\nTom: pass\nHound: pass\nround 2\n{contest}")
    holds(script, "round 1\nedge Hound\nexpect Hound: has edge")


@pytest.mark.parametrize(("result", "tom", "hound"), [("1 success", 6, 4), ("failure", 5, 5)])
def test_a_seized_edge_can_cost_the_opponent_its_speed_and_initiative_for_a_round(result, tom, hound):
    script = EDGE.format("merits", ", seizing the edge").replace("initiative 4", "initiative 5")
    first = f"round 1\ncheck Hound: {result}\nexpect Tom: target {tom}\nexpect Hound: target {hound}\n"
    holds(script, first, "Tom: pass\nHound: pass\nround 2\nedge Tom\nexpect Tom: target 6\nexpect Hound: target 4")


def test_an_opponent_with_nothing_to_lose_to_a_seized_edge_does_not_roll():
    holds(EDGE.format("merits", ", seizing the edge").replace("speed 10", "speed 9"), "round 1\nexpect Tom: has edge")


def test_a_drivers_leg_does_not_slow_the_vehicle():
    script = EDGE.format("tilts, vehicles", ', drives "SUV", tilt "Leg Wrack"')
    holds(script, 'round 1\nedge Tom\nexpect Tom: speed 100\nTom: pass\ntilt "Ice" for Tom\nexpect Tom: speed 50')


def test_seizing_the_edge_on_both_sides_leaves_it_to_a_contest():
    holds(
        EDGE.format("merits", ""),
        "setup\nseizing the edge\nround 1\ncontest Hound: 1 success\ncontest Tom: failure\nexpect Hound: has edge",
    )


@pytest.mark.parametrize(
    ("tilt", "action", "facts"),
    [
        ("Leg Wrack", "stamina + athletics, 1 success", "speed 4, dice 4"),
        ("Leg Wrack", "wits + drive, 1 success", "dice 5"),
        ("Blinded", "stamina + athletics, 1 success", "speed 9, dice 1"),
        ("Ice", "stamina + athletics, failure", 'speed 4, dice 4, lacks "Knocked Down"'),
        ("Ice", "stamina + drive, +3 dice, dramatic failure", 'dice 3, has "Knocked Down"'),
        ("Ice", "stamina + athletics, dramatic failure", 'has "Knocked Down"'),
        ("Ice", "wits + streetwise, dramatic failure", 'lacks "Knocked Down"'),
        ("Stunned", "total +3", 'total 0, lacks "Stunned"'),
        ("knocked down", "total +3", 'total 0, lacks "Knocked Down"'),
    ],
)
def test_tilts(tilt, action, facts):
    holds(EDGE.format("tilts", f', tilt "{tilt}"'), f"round 1\nedge Tom\nTom: {action}\nexpect {facts}")


@pytest.mark.parametrize("variants", ["vehicles, merits", "merits, vehicles"])
def test_a_vehicle_replaces_speed_and_size_but_not_health(variants):
    holds(
        EDGE.format(variants, ', drives "SUV", fleet of foot 3, parkour 2, giant'),
        """
        round 1
          edge Tom
          expect Tom: speed 100, size 15, health 9, tireless, target 5
          Tom: wits + drive, 1 success
          expect dice 3
          Hound: 1 success
          expect dice 7
          no drives for Tom from now on
          expect Tom: speed 12, size 6
        """,
    )


def test_an_unknown_vehicle_gets_a_suggestion():
    refused(EDGE.format("vehicles", ', drives "moterboat"'), saying='did you mean "motorboat"?')

import pytest

from helpers import DISTANCE, chance, exactly, holds, load, refused

FLEE = "rules distance\nplayers flee\nprey Ash: agility 40\nprey Bryn: distance 2\npursuer Troll\n"


@pytest.mark.parametrize(
    ("setup", "start"),
    [
        ("prey A: agility 39, endurance 71, melee 90", 7),
        ("prey A", 1),
        ("prey A: agility 30\nprey B: athletics 80", 8),
        ("distance agility + endurance\nprey A: agility 39, endurance 71, athletics 90", 10),
        ("distance agility + endurance + athletics\nprey A: agility 39", 5),
        ("distance 13\nprey A: agility 90", 13),
        ("distance +2\nprey A: agility 50", 7),
    ],
)
def test_the_starting_distance(setup, start):
    holds(f"rules distance\n{setup}\npursuer Ash\nround 1\nexpect distance {start}")


@pytest.mark.parametrize(
    ("position", "result", "brings"),
    [
        ("controlled", "success", "no complication"),
        ("controlled", "failure", "complication minor"),
        ("risky", "success", "complication minor"),
        ("risky", "failure", "complication moderate"),
        ("desperate", "success", "complication moderate"),
        ("desperate", "failure", "complication major"),
    ],
)
@pytest.mark.parametrize(("effect", "size"), [("limited", 1), ("standard", 2), ("great", 3)])
def test_position_and_effect(position, result, brings, effect, size):
    moved = size if result == "success" else 0
    both = f"{position}, {effect}, {result}"
    holds(
        DISTANCE,
        f"round 1\nAsh: {both}\nexpect distance {20 - moved}, {brings}\nThief: {both}\nexpect distance 20, {brings}",
    )


@pytest.mark.parametrize(
    ("clauses", "succeeds"),
    [
        ("rolled 50", True),
        ("rolled 51", False),
        ("hard, rolled 25", True),
        ("hard, rolled 26", False),
        ("very hard, rolled 13", True),
        ("very hard, rolled 14", False),
        ("skill -90, very hard, rolled 5", True),
        ("skill -90, rolled 10", True),
        ("skill +90, rolled 90", True),
        ("skill +90, rolled 91", False),
        ("skill +10, hard, rolled 30", True),
        ("rolled 00", False),
        ("advantage, rolled 99 50", True),
        ("disadvantage, rolled 1 51", False),
        ("advantage, disadvantage, rolled 50", True),
        ("nature, rolled 30", True),
        ("nature, rolled 31", False),
    ],
)
def test_the_d100(clauses, succeeds):
    holds(DISTANCE, f"round 1\nAsh: {clauses}\nexpect distance {18 if succeeds else 20}")


def test_steps_are_summed_before_they_are_kept_in_range():
    holds(
        DISTANCE,
        """
        round 1
          worse position, more effect
          Ash: desperate, great, better position, less effect, success
          expect position is desperate, effect is great
        """,
    )


def test_a_pursuing_party_shares_its_complications_and_a_fleeing_one_does_not():
    holds(
        DISTANCE,
        'pursuer Bryn\nround 1\nAsh: failure, complication "Mud"\nexpect Bryn: has "Mud"\nexpect Thief: lacks "Mud"',
    )
    holds(FLEE, 'round 1\nAsh: failure, complication "Mud"\nexpect has "Mud"\nexpect Bryn: lacks "Mud"')


def test_a_named_complication_is_not_gained_when_the_roll_brings_none():
    holds(DISTANCE, 'round 1\nAsh: controlled, success, complication "Mud"\nexpect lacks "Mud"')


def test_the_enemy_side_checks_once():
    script = (
        "rules distance\ndistance 1\nlimit 1 round\nescape at 2\npursuer Ash\nprey A: agility 40\nprey B: agility 90\n"
    )
    holds(script, "round 1\nAsh: pass\nB: failure\nthen\nexpect distance 1")
    assert chance(
        load(script.replace("limit 1 round", "limit 1 round then caught"), "round 1\nAsh: pass"), "B"
    ) == exactly(0.6)


def test_a_rounds_enemy_replaces_that_of_every_round():
    holds(
        DISTANCE,
        """
        prey Lookout
        every round
          Ash: pass
          Thief: success
        round 1
          Lookout: failure
          then
          expect distance 20
        round 2
          then
          expect distance 22
        """,
    )


def test_the_side_loses_its_check_with_its_enemy_but_not_when_that_enemy_has_left():
    holds(DISTANCE, "prey Lookout\nround 1\nskip for Thief\nAsh: pass\nthen\nexpect distance 20")
    script = DISTANCE.replace("limit 30 rounds", "limit 1 round then caught\nescape at 21")
    assert chance(
        load(script, "prey Lookout: agility 70\nround 1\nAsh: pass\ncaught for Thief"), "Lookout", "escaped"
    ) == exactly(0.7)


def test_fleeing_players_each_have_a_distance():
    holds(
        FLEE,
        """
        round 1
          Ash: great, success
          Bryn: failure
          Troll: success
          expect Ash: distance 5, running
          expect Bryn: distance 0, caught
        round 2
          Ash: pass
          Troll: success
          expect Ash: distance 3
          expect Bryn: distance 0
        """,
    )


def test_ground_for_a_whole_side_moves_each_distance_once():
    holds(DISTANCE, "pursuer Bryn\nround 1\ngain ground 2 for pursuers\ndistance -1 for everyone\nexpect distance 17")
    holds(FLEE, "pursuer Ogre\nround 1\ngain ground 1 for enemies\ngain ground 2 for players\nexpect Ash: distance 5")


def test_a_distance_changed_for_the_enemies_moves_once():
    holds(FLEE, "pursuer Ogre\nround 1\ndistance +1 for enemies\ndistance +2 for everyone\nexpect Ash: distance 7")


def test_the_pursuers_are_still_a_group_during_the_catch_and_have_prevailed_after_it():
    holds(
        DISTANCE,
        """
        round 1
          distance 1
          Ash: success, on success gain "Proud" for players
        ending
          expect Ash: has "Proud", prevailed
        """,
    )


def test_no_cancels_a_step():
    holds(
        DISTANCE,
        """
        setup
          worse position, skill -10
        round 1
          Ash: no worse position, no skill -10, rolled 50
          expect complication minor
        """,
    )


def test_prey_escape_after_ten_rounds():
    holds(
        """
        rules distance
        pursuer A
        prey B
        every round
          A: failure
          B: failure
        ending
          expect B: escaped
          expect round 10
        """
    )


def test_the_distance_stands_once_the_chase_is_decided():
    holds(
        """
        rules distance
        pursuer A
        prey B
        round 1
          A: success, on success lose ground 3
          expect distance 0
          expect B: caught
        """
    )


def test_opponent_is_the_acting_enemy_or_every_running_player():
    holds(
        FLEE,
        """
        pursuer Ogre
        round 1
          Ash: pass, gain "Seen" for opponent
          Bryn: pass
          Ogre: pass, gain "Seen" for opponent
          expect has "Seen", all prey have "Seen"
          expect Troll: lacks "Seen"
        """,
    )


@pytest.mark.parametrize(
    ("lines", "saying"),
    [
        ("pursuer Bryn: agility 9", "from 10 to 90"),
        ("pursuer Bryn: distance 3", "one Distance for everybody"),
        ("setup\ndistance +1 for Ash", "one Distance for everybody"),
        ("round 1\nAsh: rolled 101", "no face 101"),
        ("round 1\nAsh: advantage, rolled 10", "takes 2 dice"),
        ("round 1\nAsh: rolled 10, failure", "does not agree"),
        ("prey Lookout\nround 1\nThief: pass\nLookout: pass", "one check in a round"),
    ],
)
def test_what_cannot_be(lines, saying):
    refused(DISTANCE, lines, saying=saying)


def test_a_fleeing_players_distance_needs_its_owner():
    refused(FLEE, "round 1\ndistance +1", saying="needs an actor")

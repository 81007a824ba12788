import pytest

from helpers import EDGE, chance, exactly, holds, load, refused, told

PEOPLE = """
    rules edge
    base target 30
    pursuer Ada: wits 3, intelligence 2, stamina 3, dexterity 2, athletics 3, streetwise 1, willpower 1
    prey Tom: wits 2, intelligence 1, stamina 2, dexterity 3, athletics 1, streetwise 3
"""


@pytest.mark.parametrize(
    ("mine", "theirs", "target"),
    [
        ("speed 10", "speed 10", 5),
        ("speed 10", "speed 11", 6),
        ("speed 10", "speed 20", 8),
        ("speed 10", "speed 99", 8),
        ("speed 10", "speed 100", 10),
        ("speed 0", "speed 0", 5),
        ("speed 0", "speed 1", 10),
        ("size 5", "speed 50", 5),
        ("initiative 5", "initiative 4", 4),
        ("initiative 8", "initiative 4", 3),
        ("initiative 12", "initiative 4", 2),
        ("initiative 0", "initiative 0", 5),
        ("knows territory", "size 5", 4),
        ("knows territory intimately", "size 5", 2),
        ("size 4", "size 5", 4),
        ("size 6", "size 5", 5),
        ("tireless", "tireless", 7),
        ("danger 3", "danger 1", 8),
        ("lead 2", "lead 1", 6),
        ("size 5", "lead 7", 7),
        ('target +1 "Knee", target +2', "size 5", 8),
        ("base target 8", "tireless", 10),
        ("target 3", "tireless", 3),
        ("target -9", "size 5", 1),
    ],
)
def test_each_row_of_the_target(mine, theirs, target):
    holds(
        f"""
        rules edge
          edge prey
        prey A: dice 1, {mine}
        pursuer B: dice 1, {theirs}
        round 1
          expect A: target {target}
        """
    )


def test_derived_traits_follow_their_parts():
    holds(
        """
        rules edge
        edge prey
        pursuer Hound: dice 1
        prey Tom: strength 2, dexterity 3, stamina 2, resolve 2, composure 1, speed +1, athletics 1
        round 1
          expect Tom: speed 11, initiative 4, health 7, willpower 3
          Tom: spend willpower, 1 success
          dexterity -1 from now on
          resolve +2 from now on
          expect speed 10, initiative 3, willpower 4
          willpower -1
          expect willpower 3
        """
    )


def test_the_opponent_is_the_slowest_prey_or_the_fastest_pursuer():
    holds(
        """
        rules edge
        edge pursuers
        pursuer Unknown: dice 1, tireless
        pursuer Slow: dice 1, speed 5
        pursuer Fast: dice 1, speed 20
        prey Ann: dice 1, speed 12, lead 1
        prey Bob: dice 1, speed 8
        round 1
          expect Ann: target 6
          expect Slow: target 6
          Slow: against Ann, pass
          expect target 9
          Fast: 5 successes
          expect Bob: caught, target 8
          expect Ann: target 5
        """
    )


def test_the_edge_stays_and_given_late_counts_from_the_next_round():
    holds(
        EDGE,
        """
        every round
          Tom: pass
          Hound: pass
        round 2
          Tom: pass
          edge Hound
          expect has edge
        round 3
          expect Hound: has edge
        """,
    )


def test_the_edge_can_be_given_to_an_actor_called_prey():
    holds('rules edge\npursuer "prey": dice 1\nprey Tom: dice 1\nround 1\nedge "prey"\nexpect Tom: lacks edge')


def test_a_contest_counts_wounds_and_lack_of_skill_but_no_modifiers():
    holds(
        PEOPLE,
        """
        round 1
          +5 dice, rote
          7 bashing for Ada
          contest Ada: rolled 8 1 1
          contest Tom: dexterity + larceny, rolled 9 1
          contest Ada: failure
          contest Tom: rolled 1 8
          expect Tom: has edge, total 0
        """,
    )


def test_an_even_contest_is_even():
    script = "rules edge\nlimit 1 round\ntarget 1\npursuer A: dice 3, total 1\nprey B: dice 3, total 1"
    assert chance(load(script), "B") == exactly(0.5)


def test_a_contest_line_may_only_name_who_rolls():
    assert "Contest for Small" in told(
        "rules edge\npursuer Small: dice 2\npursuer Big: dice 7\nprey Tom: dice 3\nround 1\ncontest Small"
    )


def test_a_side_rolls_its_largest_pool():
    assert "Contest for Big" in told("rules edge\npursuer Small: dice 2\npursuer Big: dice 7\nprey Tom: dice 3")


@pytest.mark.parametrize(
    ("wider", "own", "action", "dice"),
    [
        ("", "", "", 6),
        ("pool wits + streetwise", "", "", 4),
        ("pool wits + streetwise", "", "dexterity + athletics,", 5),
        ("", "pool wits + streetwise", "dexterity + athletics,", 4),
    ],
)
def test_who_dictates_the_pool(wider, own, action, dice):
    holds(
        PEOPLE, f"setup\n{wider}\nround 1\nedge Tom\n{own}\nTom: {action} 1 success\nAda: 1 success\nexpect dice {dice}"
    )


def test_another_pool_costs_more_each_time_but_nothing_with_the_edge():
    holds(
        PEOPLE,
        """
        every round
          edge Tom
          pool wits + streetwise
          Tom: pass
        round 1
          Ada: athletics + stamina, 8-again, rolled 10 9 8 1 1
          expect dice 5, successes 3
        round 2
          Ada: streetwise + wits, 1 success
          expect dice 4
        round 3
          edge Ada
          Ada: stamina + athletics, 1 success
          expect dice 6
        round 4
          Ada: stamina + athletics, 1 success
          expect dice 4
        """,
    )


@pytest.mark.parametrize(
    ("clauses", "facts"),
    [
        ("wits + stealth, rolled 8 9", "dice 2, successes 2"),
        ("wits + science, rolled 10", "dice 0, successes 1"),
        ("wits + intelligence, specialty, rolled 1 1 1 1 1 0 10 3", "dice 6, successes 2"),
        ("-4 dice, 9-again, rolled 9 8 9 1", "successes 3"),
        ("-4 dice, 8-again, no 10-again, rolled 10 8", "successes 2"),
        ("-4 dice, rote, rolled 1 10 8 2", "successes 2"),
        ("-9 dice, rote, rolled 5 10", "dice 0, successes 1"),
        ('-9 dice, rote, rolled 1, condition "Shaken"', 'has "Shaken"'),
        ('-9 dice, rolled 1, failure, condition "Shaken"', 'has "Shaken"'),
        ('-5 dice, rolled 1, condition "Shaken"', 'lacks "Shaken"'),
        ('-5 dice, rolled 4, dramatic failure, condition "Shaken"', 'has "Shaken"'),
        ("spend willpower, 1 success", "dice 9, willpower 0"),
        ("2 dice, 1 success", "dice 2"),
    ],
)
def test_a_roll(clauses, facts):
    holds(PEOPLE, f"round 1\nedge Ada\nAda: {clauses}\nexpect {facts}")


def test_willpower_from_a_wider_block_is_spent_while_it_lasts():
    holds(
        PEOPLE,
        """
        setup
          edge Ada
          spend willpower for Ada
        every round
          Ada: 1 success
          Tom: pass
        round 2
          then
          expect Ada: dice 6, willpower 0
          out for Ada
        """,
    )


def test_stakes():
    holds(
        EDGE,
        """
        round 1
          total 3 for everyone
          stakes 2 bashing and tilt "Leg Wrack" and total +1 for opponent and skip for prey
          Tom: failure
          expect total 3, bashing 2, has "Leg Wrack"
          Hound: failure
          expect total 3, bashing 0
        round 2
          no stakes
          Hound: failure
          expect total 3
        """,
    )


def test_an_exceptional_success_sets_the_opponent_back_unless_it_wins():
    holds(EDGE, "round 1\ntotal 5 for Hound\nTom: 5 successes\nexpect Hound: total 4\nHound: failure\nexpect total 3")
    holds(EDGE, "round 1\ntotal 5 for Hound\nTom: target 5, 5 successes\nexpect escaped\nexpect Hound: total 5")


def test_wounds():
    holds(
        EDGE,
        """
        setup
          health 4
        every round
          stakes 1 aggravated
          Hound: failure
        round 1
          1 bashing for Hound, 1 lethal for Hound
          Tom: pass
          then
          expect Hound: dice 5
        round 2
          Tom: pass
        ending
          expect Hound: dice 4, out
          expect Tom: escaped
        """,
    )


def test_health_that_shrinks_to_the_damage_drops_an_actor_at_once():
    holds(
        EDGE,
        """
        setup
          health 3, 2 lethal for Hound
        round 1
          Tom: 1 success, on success health -1 for Hound
          expect Hound: out
        """,
    )


def test_the_opponent_stays_the_one_who_was_caught_for_the_rest_of_the_action():
    script = """
    prey Ann: dice 1
    every round
      edge Hound
      Hound: keeps chasing, target 1, 1 success, on success 1 lethal for opponent
      Ann: pass
    """
    holds(EDGE, script, "\nending\nexpect Tom: lethal 1\nexpect Ann: lethal 1")


def test_the_better_knowledge_of_the_territory_counts():
    holds(
        EDGE,
        """
        prey Ann: dice 1, knows territory intimately
        round 1
          knows territory
          expect Ann: target 27, knows territory
        """,
    )


def test_an_actor_wins_only_on_its_own_turn():
    holds(
        EDGE,
        """
        round 1
          Tom: pass
          total 30
          Hound: pass
          expect Tom: running
        round 2
        ending
          expect Tom: escaped
          expect round 2
        """,
    )


def test_a_pursuer_who_keeps_chasing_starts_again():
    holds(
        EDGE,
        """
        prey Ann: dice 1
        round 1
          edge Hound
          Hound: keeps chasing, target 2, 3 successes
          expect total 0, running
          expect Tom: caught
        """,
    )


def test_the_chase_is_undecided_at_the_limit():
    holds(EDGE, "every round\nTom: pass\nHound: pass\nending\nexpect Tom: running\nexpect round 100")


def test_a_social_chase_has_its_own_rows_pools_and_words():
    script = """
        rules edge
        social
        limit 1 round then escaped
        pursuer Odile: manipulation 3, persuasion 2, wits 1, socialize 1, speed 1
        prey Marsh: dice 4, speed 90, tireless, size 9
        round 1
          contest Odile: rolled 8 1
          contest Marsh: failure
          Odile: 1 success
          expect dice 5, target 5
    """
    holds(script)
    assert "Outcome after 1 round\n  Marsh was not won over." in told(script)


@pytest.mark.parametrize(
    ("lines", "saying"),
    [
        ("Ada: presence + persuasion", "Ada has no Presence"),
        ("Ada: athletics + stealth", "an attribute plus a skill"),
        ("Ada: -4 dice, rolled 10 1", "rolled again is missing"),
        ("Ada: -4 dice, rolled 1 1 1", "takes 2 dice"),
        ("Ada: -9 dice, 2 successes", "cannot be"),
        ("Ada: -4 dice, rolled 8 1, failure", "does not agree"),
        ("Ada: +200 dice", "limit is 200"),
        ("Ada: against Ada", "own side"),
        ("willpower 0 for Ada\nAda: spend willpower", "no Willpower left"),
    ],
)
def test_what_cannot_be(lines, saying):
    refused(PEOPLE, "round 1\nedge Ada\n", lines, saying=saying)


SEIZING = EDGE.replace("edge\n", "edge with seizing\n", 1)


def test_a_lone_right_guess_takes_the_edge_for_one_round_without_a_contest():
    holds(
        SEIZING,
        """
        round 1
          Tom: guess 1, 2 successes
          Hound: guess 0, dramatic failure
        round 2
          edge contested
          expect Hound: has edge
          Hound: guess 1, 1 success
          Tom: guess 1, 1 success
        round 3
          expect Tom: has edge
        """,
    )


def test_a_written_result_makes_no_guess_and_an_open_roll_guesses_the_likeliest():
    story = told(SEIZING, "setup\nlimit 1 round\nround 1\nTom: 2 successes\nHound: -3 dice")
    assert "Hound guesses 1." in story
    assert "Tom guesses" not in story

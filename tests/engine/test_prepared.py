"""Options, scenes, tables and house rules."""

from helpers import DISTANCE, EDGE, holds, refused, told

IDLE = "every round\nAsh: pass\nThief: pass\n"
CROWD = """
    rules edge
    edge prey
    base target 30
    pursuer Ada: wits 4, stamina 2, athletics 1, streetwise 3
    prey Tom: wits 4, stamina 2, athletics 2, streetwise 3
    prey Ann: dice 3
"""


def taken(*parts):
    return [row.split('"')[1] for row in told(*parts).splitlines() if "takes the option" in row]


def test_the_best_open_option_is_chance_times_effect_then_safety_then_the_first():
    one_round = DISTANCE.replace("30 rounds", "1 round") + "round 1\n"
    assert taken(one_round, 'option "A": athletics, limited\noption "B": nature, standard') == ["B"]
    assert taken(one_round, 'option "A": desperate\noption "B": controlled\noption "C": controlled') == ["B"]
    assert taken(one_round, 'on roll if uses athletics: very hard\noption "A": athletics\noption "B": nature') == ["B"]


def test_an_action_with_its_own_approach_or_result_takes_no_option():
    for action in ("nature", "success", "no option"):
        assert taken(DISTANCE.replace("30 rounds", "1 round"), f'round 1\noption "A": great\nAsh: {action}') == []


def test_a_once_option_is_gone_for_the_actor_who_took_it():
    script = 'every round\noption "Potion": great, once\noption "Run": limited\nThief: pass\n'
    assert taken(DISTANCE.replace("30 rounds", "2 rounds"), "pursuer Bryn\n", script) == ["Potion"] * 2 + ["Run"] * 2
    refused(DISTANCE, script, 'Ash: option "Potion", success', saying="only once")


def test_a_rounds_options_replace_those_of_every_round():
    assert taken(
        DISTANCE.replace("30 rounds", "2 rounds"), 'every round\noption "A": great\nround 1\noption "B": limited'
    ) == ["B", "A"]


def test_the_edge_takes_the_option_with_the_most_dice_over_its_opponent():
    script = 'setup\nlimit 1 round\nround 1\noption "Crowd": wits + streetwise\noption "Road": stamina + athletics'
    assert taken(CROWD, script) == ["Road", "Road"]


def test_the_dictating_option_sets_everyones_stakes_but_helps_only_its_side():
    holds(
        CROWD,
        """
        round 1
          stakes 1 bashing
          option "Crowd": wits + streetwise, +1 die, stakes 1 lethal
          Tom: option "Crowd", failure
          expect dice 8, lethal 1
          Ann: pass
          Ada: failure
          expect dice 7, lethal 1, bashing 0
        """,
    )


def test_a_scene_takes_a_rounds_place_and_a_title_moves_the_place():
    script = """
        setup
          limit 5 rounds
        round 1 "One"
          go to "Four"
          go to "Cellar"
        round 2 "Two"
        round 3 "Three"
          go to "Five"
        round 4 "Four"
        round 5 "Five"
        scene "Cellar"
    """
    story = told(DISTANCE.replace("limit 30 rounds", ""), IDLE, script)
    assert [row for row in story.splitlines() if row.startswith("Round")] == [
        *("Round 1: One", "Round 2: Cellar", "Round 3: Three", "Round 4: Five", "Round 5")
    ]


def test_drew_answers_draws_from_its_line_its_action_and_its_round():
    holds(
        DISTANCE,
        """
        pursuer Bryn
        table "T"
          1: gain "One"
          2: gain "Two"
          3-99: draw "U"
          00: gain "Hundred"
        table "U"
          1-4: gain "Deep"
        round 1
          drew 00
          draw "T" for pursuers, drew 1 2
          expect Ash: has "One", lacks "Two"
          Ash: pass, draw "T", drew 50 4
          expect has "Deep"
          Bryn: pass, draw "T"
          expect has "Two", has "Hundred"
        """,
    )


def test_a_draw_that_cannot_be_or_never_comes_is_reported():
    table = 'table "T"\n1-4: "x"\nround 1\n'
    refused(DISTANCE, table, 'draw "T", drew 5', saying="a d4 has no face 5")
    refused(DISTANCE, table, 'draw "T", drew 1 2', saying='"drew 1 2" is never reached')


def test_an_unnamed_complication_is_drawn_from_its_table():
    holds(
        DISTANCE,
        """
        setup
          minor complications "Small" for players
          on complication if severity is minor: gain "Noticed"
        table "Small"
          1-2: "Stumble", lose ground 1
        round 1
          Ash: success, drew 2
          expect distance 19, has "Stumble", has "Noticed"
          Thief: success
          expect distance 21, lacks "Stumble"
        round 2
          Ash: success, complication "Named"
          expect distance 19, has "Named"
        """,
    )


def test_a_table_with_nobody_concerned_sets_the_round():
    holds(
        CROWD,
        """
        table "T"
          1: pool wits + streetwise, danger 2
        round 1
          draw "T", drew 1
          Tom: 1 success
          expect dice 7, target 32
        """,
    )
    refused(CROWD, 'table "T"\n1: skip\nround 1\ndraw "T", drew 1', saying='"skip" needs an actor')


def test_on_lines_reach_as_far_as_their_block():
    holds(
        EDGE,
        """
        custom trait marks
        prey Ann: dice 1
          on round start: marks +1
          on failure: once, marks +10
        every round
          Tom: failure
          Ann: failure
          Hound: failure
        round 1
          on failure for pursuers: marks +100
        round 3
          expect Ann: marks 13
          expect Tom: marks 0
          expect Hound: marks 100
        """.replace("custom trait marks", "setup\n        custom trait marks"),
    )


def test_the_transcript_names_the_rule_behind_each_change():
    story = told(EDGE, 'rule "Cramp"\n+1 die\non roll for Tom: once, -2 dice, 1 bashing, gain "Sore", say "Ow"')
    for row in (
        "Tom: -2 dice (Cramp)",
        "bashing 0 → 1 (Cramp)",
        'Tom gains "Sore" (Cramp)',
        "+1 Cramp, -2 Cramp",
        "Ow (Cramp)",
    ):
        assert row in story


def test_rules_that_set_each_other_off_are_named():
    course = "".join(f'obstacle "No. {n}"\noption "Run": athletics, dc 9\n' for n in range(5))
    rules = 'rule "Slide back"\non cleared: obstacle -1\nrule "Momentum"\non cleared: points +1\nround 1\nMira: success'
    script = "rules obstacles\nlead 3\npursuer Mira\nprey Thief\n"
    refused(script, course, rules, saying='"Momentum" and "Slide back" set each other off for ever')


def test_a_table_may_draw_itself_but_not_for_ever():
    holds(
        EDGE,
        'setup\nseed 1\ntable "T"\n1-9: draw "T"\n10: gain "Out"\nround 1\ndraw "T" for Tom\nexpect Tom: has "Out"',
    )
    doubling = "".join(f'table "T{n}"\n1: draw "T{n + 1}", draw "T{n + 1}"\n' for n in range(60))
    refused(EDGE, doubling, 'table "T60"\n1: "x"\nsetup\nseed 1\ndraw "T0"', saying="for ever")

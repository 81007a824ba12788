"""Amounts, whom an effect is for, and clocks."""

import pytest

import chasedsl
from helpers import DISTANCE, EDGE, chance, exactly, holds, load, refused, told, write

TIRED = "custom trait fatigue 4\n" + EDGE
PARTY = """
    rules edge
    edge prey
    base target 30
    prey Ann: dice 5, speed 9
    prey Bob: dice 2, speed 11
    prey Cy: dice 5, speed 10
    pursuer Monster: dice 5, speed 10
"""


@pytest.mark.parametrize(
    ("effect", "facts"),
    [
        ("1d4 bashing, drew 3", "bashing 3"),
        ("bashing d4+1, drew 3", "bashing 4"),
        ("1d4 lethal damage, drew 2", "lethal 2"),
        ("fatigue +2d6+1, drew 2 5", "fatigue 12"),
        ("fatigue -1d4+1, drew 2", "fatigue 1"),
        ("fatigue −1d4, drew 2", "fatigue 2"),
        ("lose 1d4 fatigue, drew 3", "fatigue 1"),
        ("gains 1d4 fatigue, drew 3", "fatigue 7"),
        ("fatigue 2d6, drew 1 2", "fatigue 3"),
        ("fatigue +fatigue", "fatigue 8"),
        ("fatigue +(1 + fatigue * 2)", "fatigue 13"),
        ("fatigue +((1 + fatigue) × 2)", "fatigue 14"),
        ("fatigue (7 / 2)", "fatigue 3"),
        ("fatigue (-7 / 2)", "fatigue -4"),
        ("fatigue -(7 / 2)", "fatigue 1"),
        ("fatigue (10 - 3 - 2)", "fatigue 5"),
        ("fatigue (fatigue)d6 keep highest 2, drew 1 6 2 4", "fatigue 10"),
        ("fatigue (fatigue - 4)d6", "fatigue 0"),
        ("fatigue highest of d4! and d6, drew 4 5 3", "fatigue 7"),
        ("fatigue 3d6 count 5+, drew 5 6 4", "fatigue 2"),
        ("fatigue d%, drew 00", "fatigue 100"),
        ("(1d4 - 3) bashing, drew 1", "bashing 0"),
        ("gain ground fatigue", "total 4"),
        ("gain ground (dice of Hound / 2)", "total 3"),
        ("size -1d4 from now on, drew 3", "size 2"),
        ("gain ground (round + 1)", "total 2"),
    ],
)
def test_an_amount(effect, facts):
    holds(TIRED, f"round 1\nTom: pass, {effect}\nexpect {facts}")


def test_a_term_keeps_what_its_amount_came_to():
    rule = 'rule "Heavy legs"\non turn for Tom: -fatigue dice, fatigue -3\n'
    holds(TIRED, rule, "round 1\nTom: failure\nexpect dice 2\nHound: pass\nround 2\nTom: failure\nexpect dice 5")
    holds(
        TIRED,
        "round 1\nTom: +1d4 dice, drew 3, failure\nexpect dice 9\nHound: pass\nround 2\nTom: failure\nexpect dice 6",
    )


def test_each_member_of_a_group_throws_its_own_dice_with_the_values_of_the_one_concerned():
    holds(
        PARTY,
        "round 1\nAnn: pass, (speed + 1d4) bashing for prey, drew 1 2 3\nexpect Bob: bashing 11\nexpect Cy: bashing 12",
    )
    holds(PARTY, "round 1\ngain ground speed for prey\nexpect Ann: total 9\nexpect Bob: total 11")


def test_several_actions_can_be_skipped():
    lost = told(DISTANCE, "round 1\nAsh: pass\nskip 1d3, drew 2\nevery round\nAsh: failure\nThief: pass")
    assert lost.count("Ash loses this action") == 2


def test_the_odds_go_through_an_amounts_dice():
    script = "rules distance\ndistance 9\nlimit 1 round\npursuer Ash\nprey Thief\nround 1\nAsh: pass, gain ground d6!"
    assert chance(load(script), "Thief") == exactly(1 / 6 * 4 / 6)


@pytest.mark.parametrize(
    ("lines", "saying"),
    [
        ("Tom: 201d6 bashing", "7:6: error: this comes to 201 dice, and the limit is 200"),
        ("Tom: 30d100 bashing", "7:6: error: the sides of these dice add up to 3,000"),
        ("Tom: 50d10! bashing", "the limit for them is 400"),
        ("Tom: (fatigue * 99)d6 bashing", '7:6: error: "(fatigue * 99)d6" cannot be worked out: this comes to 396'),
        ("Tom: 2d0 bashing", "7:6: error: this die has no sides"),
        ("Tom: 2d bashing", "7:6: error: this die has no sides"),
        ("Tom: d(total) bashing", "has no sides"),
        ("Tom: d1! bashing", "would explode for ever"),
        ("Tom: gain ground (fatigue / 0)", "7:18: error: this divides by zero"),
        ("Tom: gain ground (4 / total)", "cannot be worked out: this divides by zero"),
        ("Tom: gain ground (4 / d6)", "nothing can be divided by dice"),
        ("Tom: gain ground (fatige / 2)", 'did you mean "fatigue"'),
        ("Tom: gain ground (luck + 1)", '7:18: error: there is no value "luck"'),
        ("Tom: gain ground fatige", 'did you mean "fatigue"'),
        ("Tom: gain ground (2 +)", "is not an amount"),
        ("Tom: gain ground successes", "Tom has no successes here"),
        ("Tom: (1d4)d6 bashing", "dice cannot say how many"),
        ("Tom: 1d4 fatigue", "this could be a change, or the new value"),
        ("Tom: fatigue (999999999999 * 999999999999)", "18 digits"),
        ("Tom: skip turn", "not a clause"),
        ("danger 1d3", "has a plain number"),
        ('if 1d6 > round: say "Hm"', "a condition throws no dice"),
        ('if 4 / (round - 1) > 1: say "Hm"', "7:1: error: this divides by zero"),
        ('if total + 1 > 3: say "Hm"', "needs an actor"),
        ("Tom: 1d4 bashing, drew 5", "a d4 has no face 5"),
    ],
)
def test_a_faulty_amount(lines, saying):
    refused(EDGE.replace("edge prey", "edge prey, custom trait fatigue 4"), f"round 1\n{lines}", saying=saying)


@pytest.mark.parametrize(
    "fact",
    [
        *("total + 27 = target", "(total + 1) * 2 = 8", "total / 2 = 1", "10 - total > fatigue + 2"),
        *("total * 2 > total of opponent + 5", "(total = 3 or total = 4) and (fatigue - 4) / 2 = 0"),
        "not speed + 1 > 0",
    ],
)
def test_conditions_compare_sums(fact):
    holds(TIRED, f"round 1\nTom: 3 successes\nexpect {fact}")


@pytest.mark.parametrize(
    ("whom", "cold"),
    [
        ("Ann and Cy", "Ann Cy"),
        ("prey with lowest speed", "Ann"),
        ("the prey with the highest speed", "Bob"),
        ("everyone with lowest dice", "Bob"),
        ("prey with highest size", "Ann"),
        ("ally with highest speed", "Bob"),
        ("ally", "Cy"),
        ('ally, chose "Bob"', "Bob"),
    ],
)
def test_whom_an_effect_is_for(whom, cold):
    run = chasedsl.run(load(PARTY, f'round 1\ntotal 1 for Bob\nAnn: pass, gain "Cold" for {whom}'), 1)
    assert [name for name, actor in run.state.actors.items() if actor.conditions] == cold.split()


def test_a_moment_and_an_option_can_be_for_whoever_is_last():
    rules = 'every round\non roll for prey with lowest total: +2 dice\noption "Dive" for prey with lowest total: rote\n'
    holds(PARTY, rules, "round 1\nAnn: 1 success\nexpect dice 7\nCy: failure\nexpect dice 5")
    refused(PARTY, rules, 'round 1\ntotal 2 for Ann\nAnn: option "Dive"', saying="not on offer")


def test_the_opponent_is_whoever_is_last_just_then():
    hunts = PARTY.replace("Monster: dice 5", "Monster: against prey with lowest total, dice 5")
    holds(hunts, "round 1\nAnn: 2 successes\nexpect Monster: target 31\nBob: 3 successes\nexpect Monster: target 30")


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("Ann: skip for Bob and Cyril", 'nobody is called "Cyril"'),
        ("Ann: skip for prey and pursuers", '"and" joins names'),
        ("Ann: skip for prey with lowest luck", "does not say who"),
        ("skip for ally", "means nobody"),
        ("rote for prey with lowest total", "make it an effect"),
        ("Monster: against prey", "an opponent is one actor"),
        ("Monster: against prey with lowest target", "cannot choose one"),
        ("Monster: against pursuers with lowest total", "own side"),
    ],
)
def test_nobody_in_particular(line, saying):
    refused(PARTY, f"round 1\n{line}", saying=saying)


def test_a_clock_stays_within_its_size_and_fills_once():
    clock = 'custom trait bells\nclock "Alarm" 3: bells +1 for Ash\nround 1\n'
    ticks = [("-1", 0, 0), ("2", 2, 0), ("9", 3, 1), ("", 3, 1), ("-1d2, drew 2", 1, 1), ("+2", 3, 1)]
    lines = "".join(f'tick "Alarm" {by}\nexpect ticks of "Alarm" = {now}, bells {rung}\n' for by, now, rung in ticks)
    holds(DISTANCE, "setup\n", clock, "Ash: pass\n", lines)


def test_a_clock_for_each_and_one_for_all():
    clocks = 'clock "Away" 2 for each prey: escaped\nclock Alarm 9: caught for prey\n'
    ticks = 'round 1\ntick "Away" for everyone, tick Alarm 2 for prey\nAnn: pass, tick "Away"\n'
    holds(PARTY, clocks, ticks, 'expect escaped, ticks of "Away" of Bob = 1, ticks of "Alarm" = 2\nexpect Bob: running')


def test_the_players_see_a_clock_unless_it_is_secret():
    script = DISTANCE + 'clock "Dawn" 4\nsecret clock "Doom" 1: say "A bell."\nround 1\ntick "Dawn", tick "Doom"'
    seen = told(script, view="players")
    assert '"Dawn" 0 → 1 of 4' in seen
    assert "A bell." in seen
    assert "Doom" not in seen


@pytest.mark.parametrize(
    ("lines", "saying"),
    [
        ('clock "A": skip for prey', "and then its size"),
        ('clock "A" 0: skip for prey', "from 1 to"),
        ('clock "A" 3: escaped', "escaped for NAME"),
        ('clock "A" 3 for prey: escaped', "one clock, or one for each"),
        ('clock "A" 3\nclock "a" 4', "already a clock"),
        ('clock "A" 3\nlimit 3 rounds', "only what happens when it fills"),
        ('clock "Alarm" 3\nround 1\ntick "Alram"', 'did you mean "Alarm"'),
        ('round 1\nif ticks of "Alarm" > 1: say "Hm"', 'there is no clock "Alarm"'),
        ('clock "A" 3 for each prey: escaped\nround 1\ntick "A"', "say whose"),
    ],
)
def test_a_faulty_clock(lines, saying):
    refused(DISTANCE, lines, saying=saying)


def test_a_shared_trait_is_one_value_and_carries_over(chase):
    script = "shared custom trait heat 1\nlimit 1 round\n" + EDGE + "round 1\nheat +2 for everyone\nheat +1\n"
    holds(script, "expect Tom: heat 4\nexpect Hound: heat 4")
    refused(script, "prey Al: dice 2, heat 3", saying="nobody has their own")
    chase("run", write("a.chase", script), "--log", "a.jsonl")
    assert "Heat 6 → 7" in chase("run", "a.chase", "--after", "a.jsonl", "--log", "b.jsonl").out
    assert chase("export", "b.jsonl", "-o", "b.chase").status == chase("test", "b.chase").status == 0


@pytest.mark.parametrize("word", ["clock", "check", "tick", "ticks", "rerolls", "margin", "may", "progress", "waits"])
def test_a_custom_trait_keeps_its_name_whatever_the_language_gains(word):
    holds(f"custom trait {word}\n", EDGE, f"round 1\n{word} +1 for Tom\nTom: pass, {word} +2\nexpect {word} 3")


@pytest.mark.parametrize("name", ["Ally", "May", "Clock Tower Guard", "Check Mate", "Tick"])
def test_so_does_an_actor(name):
    script = f'round 1\n{name}: 1 success\nHound: pass, gain "Cold" for {name}\nexpect {name}: total 1, has "Cold"'
    holds(EDGE.replace("Tom", name), script)

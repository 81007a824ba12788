import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chasedsl.engine.game import Game
from helpers import chance, exactly, holds, load, refused, told, write

MOVE = """rules clocks
skills cool, sharp
roll 2d6 + skill
results
  10+: "Strong hit", success, tick "Away" 2
  7-9: "Weak hit", success, tick "Away"
  6 or less: "Miss", tick "Cornered"
clock "Away" 6: escaped for prey
clock "Cornered" 4: caught for prey
prey Vey: cool +2, sharp -1
"""


def one_roll(roll, rows, more=""):
    return f"rules clocks\nlimit 1 round\nskills cool\nroll {roll}\n{more}\nresults\n{rows}\nprey Vey: cool 2\n"


@pytest.mark.parametrize(
    ("action", "facts"),
    [
        ("rolled 4 4", 'score 10, skill 2, uses cool, ticks of "Away" = 2, result is strong hit'),
        ("sharp, rolled 4 4", 'score 7, skill -1, ticks of "Away" = 1'),
        ("sharp or cool, rolled 1 1", 'score 4, ticks of "Cornered" = 1'),
        ("sharp 3, rolled 4 4", "score 11"),
        ("+1 die, bonus -3, rolled 1 2 3", "score 5"),
        ("advantage, rolled 1 1 5 6", "score 13"),
        ("disadvantage, rolled 6 6 2 3", "score 7"),
        ("advantage, disadvantage, rolled 2 3", "score 7"),
        ("roll d12 - dc, dc 4, rolled 12", "score 8"),
        ("rolled 6 6", "dice showing 6 = 2, dice showing 1 = 0"),
        ("weak hit", 'ticks of "Away" = 1'),
        ("failure", 'ticks of "Cornered" = 1'),
        ("rolled 6 6, strong hit", "score 14"),
        ('no progress, rolled 6 6, on success gain "Smug"', 'ticks of "Away" = 0, has "Smug"'),
        ('pass, check sharp, on success gain "Sly"\ncheck Vey: rolled 6 6', 'ticks of "Away" = 0, has "Sly"'),
    ],
)
def test_a_roll(action, facts):
    holds(MOVE, f"round 1\nVey: {action}\nexpect {facts}")


def test_a_bonus_can_still_save_a_roll_that_would_fail():
    rule = 'rule "Invoke"\non would fail: bonus +2\n'
    holds(
        MOVE,
        rule,
        'round 1\nVey: rolled 1 2\nexpect score 7, ticks of "Cornered" = 0\nround 2\nVey: rolled 4 4\nexpect score 10',
    )
    assert chance(load(one_roll("d6", '6+: "A", success, escaped\n5 or less: "B"'), rule), "Vey", "escaped") == exactly(
        1 / 2
    )


def test_what_ifs_and_newcomers_know_the_listed_skills(chase):
    assert chase("odds", write("a.chase", MOVE), "--vary", "cool 0..1 for Vey").status == 0
    assert "Oss joins the prey" in chase("play", "a.chase", typed="prey Oss: sharp 2\n").out


def test_left_to_itself_an_actor_takes_the_likeliest_option():
    options = 'round 1\noption "A": sharp, bonus +2\noption "B": cool\noption "C": cool, advantage, no progress'
    assert 'takes the option "B"' in told(MOVE, options)


def test_the_other_side_rolls_only_if_told_to():
    script = MOVE + "pursuer Guard: cool 0\nsetup: players flee\n"
    refused(script, "round 1\nGuard: rolled 6 6", saying="Guard's side never rolls")
    holds(script, 'enemies roll\nround 1\nVey: miss\nGuard: miss\nexpect ticks of "Cornered" = 2')


def test_players_who_pursue_need_no_prey():
    script = one_roll("d6", '5+: "Got her", success, caught for prey\n4 or less: "No"').replace(
        "prey Vey", "pursuer Vey"
    )
    assert chance(load(script), "The quarry") == exactly(1 / 3)


@pytest.mark.parametrize(
    ("roll", "rows", "escapes"),
    [
        ("d100", '1-5: "Best", success, escaped\n6-50: "Good", success\n51+: "Bad"', 1 - 0.95**2),
        ("d6", '1-3: "Bad"\n4-5: "Good", success\n6: "Best", success, escaped', 11 / 36),
        (
            "2d6 keep highest",
            '6 if dice showing 6 = 2: "Best", success, escaped\n4+: "Good", success\n1-3: "Bad"',
            1 - (35 / 36) ** 2,
        ),
    ],
)
def test_advantage_keeps_the_better_row(roll, rows, escapes):
    assert chance(load(one_roll(roll, rows, "advantage")), "Vey", "escaped") == exactly(escapes)


def test_a_game_can_live_in_a_file_of_its_own(chase):
    game, _, cast = MOVE.partition("clock ")
    write("game.chase", game)
    write(
        "a.chase", f'rules clocks\ninclude "game.chase"\nclock {cast}round 1\nVey: weak hit\nexpect ticks of "Away" = 1'
    )
    assert chase("test", "a.chase").status == 0
    chase("run", "a.chase", "--log", "a.jsonl")
    chase("export", "a.jsonl", "-o", "b.chase", "--standalone")
    assert chase("test", "b.chase").status == 0


@pytest.mark.parametrize(
    ("script", "saying"),
    [
        (one_roll("d6 + skill", '1-6: "A"'), "6:1: error: no row covers 7 and 8, which Vey can score with d6 + 2"),
        (one_roll("d6", '1-6: "A"', "every round: bonus +1"), "no row covers 7"),
        (one_roll("d6", '6 if skill > 5: "A"\n1-5: "B"'), "no row covers 6"),
        (one_roll("d6 + round", '1-6: "A"') + "round 1\nVey: rolled 6", "can score 7, which no row covers"),
        (one_roll("(skill - 2)d6", '1+: "A"'), '4:1: error: "(skill - 2)d6" comes to no dice for Vey'),
        (one_roll("2d6 + skil", '1+: "A"'), 'did you mean "skill"'),
        (one_roll("2d0", '1+: "A"'), "this die has no sides"),
        (one_roll("d6", '6-1: "A"'), "go upwards"),
        (MOVE.replace("roll 2d6 + skill\n", ""), "does not say what is rolled"),
        (MOVE.replace("sharp -1", "sneak 1"), '"skills sneak"'),
        (MOVE + "round 1\nVey: success", "could be weak hit or strong hit"),
        (MOVE + "round 1\nVey: rolled 1 1, strong hit", "does not agree"),
        (MOVE + "round 1\nVey: bonus +9, miss", "cannot be"),
        (MOVE + "round 1\nVey: gain ground 1", "there is no ground"),
        ('rules distance\npursuer A\nprey B\nresults\n1: "A"', "has no use for results"),
    ],
)
def test_a_mistake(script, saying):
    refused(script, saying=saying)


@st.composite
def alike(draw):
    """Dice as a script writes them, and as icepool has them."""
    count, sides, explodes = draw(st.integers(1, 4)), draw(st.sampled_from([2, 3, 4, 6, 10])), draw(st.booleans())
    text, one = f"{count}d{sides}{'!' * explodes}", icepool.d(sides)
    depth = {2: 45, 3: 28, 4: 23}.get(sides, 18) * explodes
    kind, kept = draw(st.sampled_from(["sum", "highest", "lowest", "count"])), draw(st.integers(1, count))
    if kind == "count":
        least = draw(st.integers(1, sides))
        hits = one.map(
            lambda face: (face >= least) + (icepool.Again if explodes and face == sides else 0),
            again_depth=depth,
            again_end=0,
        )
        return f"{text} count {least}+", count @ hits
    one = one.explode(depth=depth)
    return (
        (text, count @ one) if kind == "sum" else (f"{text} keep {kind} {kept}", getattr(one, kind)(count, keep=kept))
    )


@st.composite
def rolls(draw):
    (text, die), (other_text, other), number = draw(alike()), draw(alike()), draw(st.integers(1, 4))
    return draw(
        st.sampled_from(
            [
                lambda: (text, die),
                lambda: (f"({text}) - ({other_text}) + {number}", die - other + number),
                lambda: (f"highest of {text} and {other_text}", icepool.highest(die, other)),
                lambda: (f"lowest of {text} and (d6 + {number})", icepool.lowest(die, icepool.d6 + number)),
                lambda: (f"(({text}) * 3 - 5) / {number}", (die * 3 - 5) // number),
            ]
        )
    )()


def dice(text, **more):
    return Game(load(MOVE), None).chase.dice("Vey", text, **more)


@given(rolls())
def test_the_dice_agree_with_icepool(pair):
    text, die = pair
    roll = dice(text)
    ours = {score + roll.plus: share for score, share in roll.dice.chances().items()}
    theirs = {score: float(die.probability(score)) for score in die.outcomes()}
    assert sum(abs(ours.get(score, 0) - theirs.get(score, 0)) for score in {*ours, *theirs}) < 1e-9


@pytest.mark.parametrize(
    "text", ["3d4 keep highest 2", "2d3 keep lowest - d4", "highest of d2! and d3", "3d3 count 2+"]
)
def test_the_faces_that_are_counted_agree_with_every_way_to_throw_them(text):
    handful, found = dice(text, watch=[1, 2]).dice, {}

    def follow(faces, share):
        given = iter(faces)
        try:
            throw = handful.throw(lambda sides: next(given, None) or {}[sides])
            found[throw.score, throw.shown] = found.get((throw.score, throw.shown), 0) + share
        except KeyError as wanted:
            for face in range(1, wanted.args[0] + 1) if share > 1e-13 else ():
                follow([*faces, face], share / wanted.args[0])

    follow([], 1.0)
    ours = {(throw.score, throw.shown): share for throw, share in handful.throws()}
    assert sum(abs(ours.get(each, 0) - found.get(each, 0)) for each in {*ours, *found}) < 1e-9

"""Live play through a pipe."""

import json
import re
from pathlib import Path

import pytest

import chasedsl
from chasedsl.live.conversation import completions
from evening import actors, last_panel, story
from helpers import DISTANCE, EDGE, sit_down, write

PARTY = DISTANCE + 'pursuer Bryn: agility 60\nevery round\noption "Run": athletics\noption "Leap": agility, great\n'
SEIZING = EDGE.replace("edge\n", "edge with seizing\n", 1)


def test_the_prompt_shows_how_things_stand_and_what_to_roll(play, text_snapshot):
    assert play(PARTY + 'round 1 "Gate"\n> Go!', 'gain "Winded"', "2", "31", "help").out == text_snapshot


@pytest.mark.parametrize(
    ("answers", "distance", "told"),
    [
        (["rolled 50"], 18, 'option "Run"'),
        (["50"], 18, 'option "Run"'),
        (["2", "30"], 17, 'option "Leap"'),
        (["2, 30"], 17, 'option "Leap"'),
        (["2 rolled 30"], 17, 'option "Leap"'),
        (["leap", "success"], 17, 'option "Leap"'),
        (["2", "1", "rolled 2"], 18, 'option "Run"'),
        (["survival, desperate, great, rolled 30"], 17, "Survival 30, desperate"),
        (["2", "nature, limited", "standard", '"Sniffs"', "success"], 18, "Ash: Sniffs\n    Nature 30"),
        (["2", "pass"], 20, "Ash passes."),
    ],
)
def test_ways_to_answer(play, answers, distance, told):
    assert "Bryn is up" in last_panel(play(PARTY, *answers))
    assert actors()["Ash"].values["distance"] == distance
    assert told in story()


def test_enter_rolls_what_the_same_seed_would_in_a_run(play, chase):
    play(PARTY.replace("30 rounds", "3 rounds"), *[""] * 9)
    assert chase("run", "a.chase", "--seed", 1).out.startswith(story() + "\nSeed 1.")
    assert "Outcome" in story()


def test_undo_and_redo_go_any_number_of_steps_and_give_no_second_try(play):
    play(PARTY, "", "", "")
    first = story()
    play(PARTY, "", "", "", "undo 3", "", "", "")
    assert story() == first
    play(PARTY, "", "", "", "undo", "undo 2", "redo 3")
    assert story() == first
    done = play(PARTY, "", "undo", "undo", "success", "redo", mistakes=True)
    assert done.err == "there is nothing to undo\nthere is nothing to redo\n"


@pytest.mark.parametrize(
    ("typed", "saying"),
    [
        ("athletcs", 'did you mean "athletics"?'),
        ("rolled 10 20", "takes 1 die"),
        ("rolled 99, success", "does not agree"),
        ("Ash: success", "already acted"),
        ("Zed: success", "nobody is called"),
        ('option "Fly"', '"Fly": it is not on offer'),
        ("round 2", "cannot be typed"),
        ("undp", 'did you mean "undo"?'),
        ("on round start: distance 3", "already happened"),
        ("expect distance 3", "distance is 18"),
        ("pursuer Ash", "already in the chase"),
        ('say "oops', "no closing quote"),
    ],
)
def test_a_mistake_gets_its_message_and_changes_nothing(play, chase, typed, saying):
    play(PARTY, "success")
    before = Path("a.jsonl").read_bytes()
    done = chase("play", "--resume", "a.jsonl", typed=f"{typed}\n")
    assert saying in done.err
    assert "Bryn is up" in last_panel(done)
    assert Path("a.jsonl").read_bytes() == before


def test_another_actor_goes_first(play):
    assert "Ash is up" in last_panel(play(PARTY, "Bryn", "success"))
    assert story().index("  Bryn\n") < story().index("  Ash\n")


def test_the_other_side_goes_first_only_where_the_system_allows(play):
    assert "Ash is up" in last_panel(play(PARTY, "Thief: great, success"))
    assert actors()["Ash"].values["distance"] == 23
    assert "kept until Hound is up" in play(EDGE, "Hound: 3 successes", "pass").out
    assert story().index("  Tom\n") < story().index("  Hound\n")
    assert actors()["Hound"].values["total"] == 3
    assert "Tom's side goes first" in play(EDGE, "Hound", mistakes=True).err


def test_the_edge_and_the_pool_can_change_until_someone_has_acted(play):
    assert "Hound is up" in last_panel(play(EDGE, "edge Hound"))
    play(EDGE, "wits + stealth, 1 success", "edge Hound", "1 success")
    assert re.findall(r"(\w+) has the Edge. The pool is (\w+)", story()) == [("Tom", "Wits"), ("Hound", "Stamina")]


def test_a_term_typed_in_mid_round_holds_for_the_rest_of_it(play):
    panel = last_panel(play(EDGE, "1 success", "danger 2", "-2 dice for Hound", 'stakes tilt "Sore"'))
    assert re.search(r"Hound .* 0 of 32.*\n.*Tom .* 1 of 32", panel)
    assert "Roll 4 dice, 10-again" in panel
    panel = last_panel(play(EDGE, "1 success", "danger 2", 'stakes tilt "Sore"', "failure"))
    assert re.search(r"Hound .* 0 of 30  Sore", panel)


def test_the_limit_and_the_way_out_can_change_in_mid_round(play):
    assert "Round 2 of 3" in play(DISTANCE.replace("30 rounds", "1 round"), "failure", "limit 3 rounds", "failure").out
    assert "Thief escapes at Distance 22" in play(DISTANCE, "failure", "escape at 22", "success").out


def test_what_cannot_show_yet_is_acknowledged(play):
    script = DISTANCE + 'setup\nmoderate complications "T"\ntable "T"\n1-4: "Mud"'
    out = play(script, "agility, 99", 'gain "Winded"', "status").out
    assert 'Pending: gain "Winded" for Ash, until it is lost.' in out
    assert out.count('Waiting for this roll: gain "Winded" for Ash') == 2
    assert "Waiting" not in play(script, "agility, 99", 'gain "Winded"', "1").out.rpartition("── Round")[2]


def test_an_on_line_typed_in_mid_round_counts_from_then(play):
    play(PARTY, "success", "on success: gain ground 5", "athletics, success")
    assert actors()["Ash"].values["distance"] == 11


def test_an_effect_without_for_is_for_whoever_is_up(play):
    play(EDGE, "1 success", "2 lethal", 'gain "Winded" for opponent')
    assert (actors()["Hound"].values["lethal"], actors()["Tom"].conditions) == (2, ("Winded",))


def test_a_new_pursuer_joins_and_the_gm_ends_the_chase(play):
    done = play(EDGE, "1 success", "pursuer Grey Wolf: dice 9, speed 20", "1 success", "3 successes", "caught for Tom")
    assert actors()["Grey Wolf"].values["total"] == 3
    assert (actors()["Tom"].status, "chase export a.jsonl" in done.out) == ("caught", True)


def test_all_guesses_come_before_any_roll(play):
    done = play(SEIZING, "2", "no guess", "2 successes", "1 success")
    assert re.findall(r"^(\w+)> \S", done.out, re.MULTILINE) == ["Tom", "Hound", "Tom", "Hound"]
    assert "Tom guessed right" in story()
    assert "Hound guesses" not in story()


@pytest.mark.parametrize(
    ("answer", "result"),
    [("", "no successes"), ("y", "a dramatic failure"), ('dramatic failure, condition "Shaken"', 'gains "Shaken"')],
)
def test_a_failure_can_be_taken_as_dramatic_after_the_dice_are_seen(play, answer, result):
    assert (
        "Tom rolled 1 2 3 4 5 6: no successes. Take it as a dramatic failure?" in play(EDGE, "1 2 3 4 5 6", answer).out
    )
    assert result in story()


def test_contests_and_tables_are_asked_for_too(play):
    script = EDGE + 'table "T"\n1-5: "Low"\n6: "High"\nround 1\ndraw "T"\nedge contested\ncontest Tom: wits + crafts'
    assert "Tom is up" in last_panel(play(script, "6", "1 success", "1 success", "failure", "8 1 1 1 1 1"))
    assert '"High"' in story()
    assert story().count("Contest for Tom: Wits + Crafts") == 2


def test_written_dice_that_no_longer_fit_are_asked_for_again(play):
    done = play(EDGE + "round 1\nHound: rolled 8 1 1 1 1 1", "-1 die for Hound", "1 success", "8 8 1 1 1")
    assert "does not fit" in done.out
    assert actors()["Hound"].values["total"] == 2


def test_dice_typed_ahead_that_turn_out_not_to_fit_are_asked_for_again(play):
    assert "does not fit" in last_panel(play(EDGE, "Hound: rolled 7", "1 success"))
    assert "Round 2" in play(EDGE, "Hound: rolled 7", "1 success", "8 1 1 1 1 1").out


def test_a_contest_that_is_overtaken_still_exports(play, chase):
    play(EDGE.replace("edge prey\n", ""), "1 success", "edge prey", "1 success")
    chase("export", "a.jsonl", "-o", "b.chase")
    assert chase("test", "b.chase").status == 0


def test_a_newcomer_with_no_dice_is_refused_at_once(play):
    assert "Wolf has no dice" in play(EDGE, "pursuer Wolf", mistakes=True).err


def test_obstacles_change_in_mid_round(chase):
    done = chase("play", "avalanche", typed="critical success\n2, rolled 20\nhelps 1\n")
    assert done.err == ""
    assert "Dodge the trunks" in last_panel(done)
    assert re.search(r"Saving every step to avalanche-\d{4}-\d\d-\d\d.jsonl", done.out)


def test_odds_are_from_this_moment(play):
    script = "rules distance\ndistance 4\nlimit 1 round\npursuer Ash\npursuer Bryn: agility 70\nprey Thief"
    assert re.findall(r"Thief +([\d.]+)%", play(script, "odds", "success", "odds", "skill +10", "odds").out) == [
        "21.0",
        "70.0",
        "80.0",
    ]


def test_a_plugins_question_and_dice_are_asked_of_the_gm(chase):
    code = """
        from chasedsl.plugin import die, hook
        @hook
        def react(chase, actor, moment):
            if moment == "turn" and actor == "Ash" and chase.choose(actor, "Pray?", ["No", "Pray"]) == "Pray":
                chase.gain_ground(actor, chase.roll(actor, "prayer", die(4, count=2)))
    """
    plugin = ["--plugin", write("pray.py", code)]
    assert chase("play", write("a.chase", DISTANCE), "--log", "a.jsonl", *plugin, typed="pr\n3 4\n").err == ""
    assert actors()["Ash"].values["distance"] == 13
    assert "add: --plugin pray.py" in chase("play", "--resume", "a.jsonl").err
    assert chase("play", "--resume", "a.jsonl", *plugin, typed="success\n").err == ""
    assert chase("export", "a.jsonl", "-o", "b.chase", *plugin).status == 0
    assert chase("test", "b.chase", *plugin).status == 0


def test_each_game_gets_a_new_log_beside_its_script(chase):
    script = write("camp/a.chase", DISTANCE)
    for _ in range(2):
        chase("play", script)
    assert len({json.loads(path.read_text().split("\n")[0])["seed"] for path in Path("camp").glob("a-*.jsonl")}) == 2


def test_resume_needs_no_script_and_keeps_undo_and_redo(play, chase):
    play(PARTY, "", "", "")
    whole = story()
    play(PARTY, "", "", "undo")
    Path("a.chase").unlink()
    assert chase("play", "--resume", "a.jsonl", typed="redo\nundo 2\n\n\n\n").err == ""
    assert story() == whole


def test_a_log_cut_at_any_byte_resumes_from_its_last_whole_step(play, chase):
    play(DISTANCE, "success", "failure")
    data, whole = Path("a.jsonl").read_bytes(), story()
    start = data.rindex(b'{"type":"given"')
    for cut in [*range(start, len(data) - 1, 97), start - 1]:
        Path("a.jsonl").write_bytes(data[:cut])
        assert chase("play", "--resume", "a.jsonl", typed="failure\n").status == 0
        assert story() == whole


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("un", "undo"),
        ("Br", "Bryn: "),
        ("nature, desp", "desperate"),
        ('option "L', 'option "Leap"'),
        ("skip for T", "Thief"),
    ],
)
def test_completion(folder, typed, offered):
    scenario = chasedsl.load(write("a.chase", PARTY))
    session = sit_down(scenario, "a.jsonl", [])
    assert offered in [each.text for each in completions(session, typed)]

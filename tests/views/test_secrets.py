"""What the players see, in every format."""

import json
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chasedsl
from chasedsl.history import events as e
from chasedsl.history.log import in_one_piece
from chasedsl.views.players import PUBLIC_PARTS, PlayersEye, for_players
from helpers import DISTANCE, EDGE, load, refused, told, write
from strategies import scripts

SECRETS = """
    rules distance with abilities
    limit 2 rounds
    seed 424242
    custom trait betrayal
    public custom trait fatigue
    pursuer Ash: athletics 55
    prey Thief: agility 67, betrayal 3, heavy armor
    actor Lurker: athletics 81
    table "Mishaps"
      1-6: "Ratfolk", gain "Winded", skill +5
    rule "Ash is the traitor"
      on roll for Ash: skill +10, worse position
      on success for Ash: betrayal +1, fatigue +1, draw "Mishaps", secret say "Whisper"
    secret round 1 "Ambush"
      > The door is bolted.  # the key is under the mat
      > Room #3\u2028note "Duke"
      secret Lurker joins the pursuers
      Ash: athletics, rolled 31, secret gain "Tracked" lasting 1 round
      Thief: rolled 99
      expect distance 999
    round 2
      secret skill -13 for Ash lasting 1 round
    scene "Unplayed"
"""
HIDDEN = "betrayal traitor Mishaps Ratfolk Ambush key Duke Lurker Tracked Whisper armor Agility Unplayed 424242 999 -13"


@pytest.mark.parametrize("options", [[], ["--format", "markdown"], ["--format", "recap"], ["--json"]])
def test_no_secret_is_in_any_format(chase, options):
    script = write("a.chase", SECRETS)
    whole = chase("run", script, "--json", "--log", "a.jsonl").out
    assert [word for word in HIDDEN.split() if word not in whole] == []
    for args in (["run", script], ["replay", "a.jsonl"]):
        seen = chase(*args, "--view", "players", *options).out
        assert "Winded" in seen
        assert [word for word in HIDDEN.split() if word in seen] == []


def test_what_they_do_see(text_snapshot):
    assert told(SECRETS, seed=None, view="players") == text_snapshot


def test_the_second_screen_is_the_players_unless_told_otherwise(chase):
    chase("run", write("a.chase", SECRETS), "--log", "a.jsonl")
    assert chase("replay", "a.jsonl", "--follow").out == chase("replay", "a.jsonl", "--view", "players").out
    assert "traitor" in chase("replay", "a.jsonl", "--follow", "--view", "gm").out


@pytest.mark.parametrize(
    ("setup", "seen"),
    [
        ("", []),
        ("players flee", ["Tom"]),
        ("players pursue", ["Hound"]),
        ("players flee, public enemy rolls", ["Hound", "Tom"]),
    ],
)
def test_whose_sums_and_targets_are_shown(setup, seen):
    script = "rules edge\nedge prey\nlimit 1\npursuer Hound: dice 7, target 21\nprey Tom: dice 4, target 33\nsetup\n"
    story = told(script, setup, view="players")
    for parts in ({"Hound": "flat 7", "Tom": "flat 4"}, {"Hound": "21", "Tom": "33"}):
        assert [name for name, part in parts.items() if part in story] == seen


def test_saying_who_the_players_are_does_not_change_the_game():
    script = EDGE.replace("edge prey", "edge pursuers") + 'every round\noption "Cut across": +2 dice\nsetup\nlimit 2\n'
    assert told(script, "players flee") == told(script)


def test_what_a_plugin_adds_is_the_gms_until_it_says_otherwise(folder):
    code = """
        from chasedsl.plugin import *
        @hook
        def vocabulary():
            yield Value("doom", "")
            yield Value("hope", "", seen_by="all")
        @hook
        def modifiers(name):
            return [Modifier("curse", -1), Modifier("blessing", 2, public=True)] if name == "skill" else None
        @hook
        def change_result(result):
            return result.but(progress=1)
        @hook
        def react(chase, actor, moment):
            if moment == "turn":
                chase.do(actor, "doom +1, hope +1")
                chase.remark("whisper")
                chase.remark("shout", public=True)
                chase.roll(actor, "omen", die(6))
    """
    plugins = [write("hex.py", code)]
    gm, players = (told(DISTANCE, plugins=plugins, view=view) for view in ("gm", "players"))
    words = ["doom", "curse", "whisper", "Omen", "hex", "hope", "blessing", "shout"]
    assert [word for word in words if word in gm] == words
    assert [word for word in words if word in players] == words[5:]


def test_an_event_or_a_part_that_is_not_listed_does_not_get_through():
    private = {e.ChoiceMade, e.TraitsChanged, e.TermsChanged, e.Remembered, e.FlowChanged, e.RoundRecorded}
    assert set(get_args(e.AnyEvent)) - set(PUBLIC_PARTS) == private
    events = [
        e.Remembered(None, "x", 1, seen_by="all"),
        e.TextSaid("Hi", "say", cause="rule", line="a:1", seen_by="all"),
    ]
    assert list(PlayersEye().sees(events)) == [e.TextSaid("Hi", "say", seen_by="all")]


@given(scripts(), st.integers(0, 99))
def test_no_generated_chase_leaks_and_its_players_log_replays(tmp_path_factory, script, seed):
    run, path = chasedsl.run(load(script), seed), tmp_path_factory.getbasetemp() / "players.jsonl"
    path.write_bytes(data := in_one_piece(for_players(chasedsl.log_of(run))))
    assert [
        word for word in ("noise", "Trouble", "House", "Cursed", "Cellar", "script.chase") if word.encode() in data
    ] == []
    assert chasedsl.transcript(chasedsl.read_log(path)) == chasedsl.transcript(run, view="players")


def test_a_secret_outcome_is_told_at_the_end(chase):
    script = DISTANCE + "prey Kit\nround 1\nsecret escaped for Kit\nround 2\ncaught for Thief"
    chase("run", write("a.chase", script), "--log", "a.jsonl")
    states = [
        json.loads(chase("replay", "a.jsonl", "--view", "players", "--json", *more).out)
        for more in (["--round", 1], [])
    ]
    assert [state["actors"]["Kit"]["status"] for state in states] == ["running", "escaped"]


def test_a_players_log_cannot_be_carried_over_and_a_secret_stays_one(chase):
    script = write("a.chase", DISTANCE + 'round 1\nsecret gain "Cursed" for Ash, caught for Thief')
    write("players.jsonl", chase("run", script, "--json", "--view", "players", "--log", "a.jsonl").out)
    assert "players' view of a log" in chase("odds", script, "--after", "players.jsonl").err
    for view in ("gm", "players"):
        assert ("Cursed" in chase("run", write("b.chase", DISTANCE), "--after", "a.jsonl", "--view", view).out) == (
            view == "gm"
        )


def test_secret_goes_before_an_effect_and_can_still_be_a_name():
    refused(DISTANCE, "round 1\nsecret desperate", saying='add "lasting 1 round"')
    assert "secret 0 → 2" in told(
        DISTANCE, "setup\ncustom trait secret\npursuer Secret Agent\nround 1\nSecret Agent: secret +2"
    )

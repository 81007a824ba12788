"""Logs that earlier releases wrote. Each must open whole, for ever."""

import re
import shutil
from pathlib import Path

import pytest

import chasedsl
from helpers import ROOT

STORED = ROOT / "tests/stored"


def copied(name):
    return shutil.copy(STORED / f"{name}.jsonl", "old.jsonl")


def state():
    return chasedsl.fold(chasedsl.read_log("old.jsonl").events)


@pytest.mark.parametrize("stored", sorted(STORED.glob("*.jsonl")), ids=lambda path: path.stem)
def test_it_replays_with_its_dice_and_exports_without_being_touched(chase, stored):
    log = copied(stored.stem)
    assert chase("replay", log)[::2] == (0, "")
    assert chase("export", log, "-o", "old.chase").status == chase("test", "old.chase").status == 0
    faces = [re.findall(r"rolled [\d ]+", chase(*args).out) for args in (["replay", log], ["run", "old.chase"])]
    assert faces[0] == faces[1][: len(faces[0])]
    assert chasedsl.read_log(log).header.version == int(stored.stem.split("-")[1])


def test_a_live_game_goes_on_with_its_undo_and_its_history(chase):
    log = copied("format-1")
    totals = {"Jules": 3, "Officer Okafor": 4, "Roadblock": 0}
    assert {name: actor.values["total"] for name, actor in state().actors.items()} == totals
    assert chase("play", "--resume", log, typed="undo\nredo\n")[::2] == (0, "")
    assert {name: actor.values["total"] for name, actor in state().actors.items()} == totals
    assert chase("play", "--resume", log, typed="fix 1 2 successes\n")[::2] == (0, "")
    assert state().actors["Jules"].values["total"] == 2
    assert "Roadblock joins the pursuers." in chase("replay", log).out


def test_a_game_keeps_the_route_that_it_took_and_gets_past_the_round_limit(chase):
    log = copied("format-1-corners")
    assert chase("play", "--resume", log, typed="6\n")[::2] == (0, "")
    assert [(each.place, each.values["distance"], each.conditions) for each in state().actors.values()] == [
        ("Sewer", 4, ("Lost",)),
        ("Sewer", 4, ()),
        ("Sewer", 4, ("Rich",)),
    ]


@pytest.mark.parametrize(
    ("name", "typed", "shown"),
    [
        ("skills", "rolled 55\nrolled 31", "30 or under: rolled 31 → failure"),
        ("seized", "undo\n1 success", "total 2 → 3"),
    ],
)
def test_a_game_goes_on_as_its_script_was_then_read(chase, name, typed, shown):
    log = copied(f"format-1-{name}")
    for answers in (typed, "undo\nredo"):
        assert chase("play", "--resume", log, typed=answers + "\n")[::2] == (0, "")
    assert shown in chase("replay", log).out
    assert chase("export", log, "-o", "old.chase").status == chase("test", "old.chase").status == 0


def test_the_players_view_of_it_keeps_secrets(chase):
    log = copied("format-1-corners")
    seen, whole = (chase("replay", log, "--view", view).out for view in ("players", "gm"))
    secrets = ["under the mat", "betrayal", "Agility 67"]
    assert [each for each in secrets if each in whole] == secrets
    assert ("The door is bolted." in seen, [each for each in secrets if each in seen]) == (True, [])


def test_it_carries_over(chase):
    assert 'Ash gains "Lost" (carried over)' in chase("run", "rooftops", "--after", copied("format-1-corners")).out


SYSTEMS = ["clocks", "dash", "distance", "edge", "locations", "obstacles"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_goes_on_from_what_it_remembered(chase, system, text_snapshot):
    """Each of these has a newcomer, a custom trait, terms in force, an undo and a fix."""
    log = copied(f"format-2-{system}")
    before, data = chasedsl.read_log(log), Path(log).read_bytes()
    past = chasedsl.transcript(before.until(state().round - 1))
    done = chase("play", "--resume", log, typed="\n" * 200)
    assert (done.status, done.err, "rules have changed" in done.out) == (0, "", False)
    assert chasedsl.transcript(chasedsl.read_log(log)).startswith(past)
    assert Path(log).read_bytes().startswith(data)
    ends = [f"{name}: {each.status}, {each.values}" for name, each in state().actors.items()]
    assert "\n".join([f"Round {state().round}", *ends, ""]) == text_snapshot
    assert "rules have changed" not in chase("export", log, "-o", "old.chase").err
    assert chase("test", "old.chase")[::2] == (0, "")


@pytest.mark.parametrize("system", SYSTEMS)
def test_its_undo_reaches_back_to_its_start(chase, system):
    log = copied(f"format-2-{system}")
    whole = chase("replay", log).out
    assert chase("play", "--resume", log, typed="undo 99\n")[::2] == (0, "")
    assert "Wolf" not in chase("replay", log).out
    assert chase("play", "--resume", log, typed="redo 99\n")[::2] == (0, "")
    assert chase("replay", log).out == whole


def test_a_game_that_is_cut_short_as_it_goes_on_in_a_newer_format_is_as_it_was(chase):
    log = Path(copied("format-2-clocks"))
    whole, size = chase("replay", log).out, log.stat().st_size
    chase("play", "--resume", log, typed='note "New"\n')
    data = log.read_bytes()
    for cut in (size + 50, data.index(b"\n", (size + len(data)) // 2) + 1):
        log.write_bytes(data[:cut])
        assert chase("replay", log).out == whole
        assert chase("play", "--resume", log, typed='note "New"\n').status == 0
        assert log.read_bytes() == data


@pytest.mark.parametrize("name", ["format-1", "format-2-edge"])
def test_a_copy_by_a_program_goes_on_too(chase, name):
    chasedsl.write_log(chasedsl.read_log(STORED / f"{name}.jsonl"), "copy.jsonl")
    stories = []
    for log in (copied(name), "copy.jsonl"):
        assert chase("play", "--resume", log, typed="undo\n\n\n")[::2] == (0, "")
        stories.append(chase("replay", log).out)
    assert stories[0] == stories[1]


def test_format_2_keeps_from_the_players_what_it_did_not_mark(chase):
    log = copied("format-2-secrets")
    seen, whole = (chase("replay", log, "--view", view).out for view in ("players", "gm"))
    secrets = ["Ambush", "wet fur", "Vault", "977"]
    assert ([each for each in secrets if each in whole], [each for each in secrets if each in seen]) == (secrets, [])
    assert "Foe reaches location 5." in seen

import json

import pytest

import chasedsl
from helpers import EDGE, ROOT, SCENARIOS, load


@pytest.fixture
def lines(folder):
    chasedsl.write_log(chasedsl.log_of(chasedsl.run(chasedsl.load(ROOT / "scenarios/junkyard.chase"))), "log.jsonl")
    return (folder / "log.jsonl").read_bytes().splitlines(keepends=True)


def read(folder, lines):
    (folder / "other.jsonl").write_bytes(b"".join(lines))
    return chasedsl.read_log("other.jsonl")


def test_the_first_line_holds_the_script_but_not_its_folder(lines):
    header = json.loads(lines[0])
    assert (header["format"], header["version"], header["plugins"][0]["name"]) == ("chasedsl-log", 3, "edge")
    assert header["files"][0]["text"] == (ROOT / "scenarios/junkyard.chase").read_text(encoding="utf-8")
    assert str(ROOT).encode() not in b"".join(lines)


def test_a_log_cut_short_opens_with_a_warning(folder, lines):
    log = read(folder, [*lines[:20], lines[20][:15]])
    assert len(log.events) == 19
    assert str(log.warnings[0]).startswith("other.jsonl:21:1: warning: the log is cut short")


@pytest.mark.parametrize(
    "damage",
    [
        b"{oops\n",
        b"[]\n",
        b'{"type":"fire"}\n',
        b"\xff\n",
        b'{"type":"rewound","keep":999,"n":6}\n',
        b"[" * 99999 + b"\n",
    ],
)
def test_damage_elsewhere_names_its_line(folder, lines, damage):
    with pytest.raises(chasedsl.ChaseError, match=r"other.jsonl:6:1: error: this line of the log is damaged"):
        read(folder, [*lines[:5], damage, *lines[5:]])


def test_a_lost_line_is_noticed_wherever_it_was(folder, lines):
    for at in range(1, len(lines) - 1):
        with pytest.raises(chasedsl.ChaseError, match=rf"other.jsonl:{at + 1}:1: error: .* a line is missing"):
            read(folder, [*lines[:at], *lines[at + 1 :]])
    assert "cut short" in str(read(folder, lines[:-1]).warnings)


@pytest.mark.parametrize("kept", [0, 15])
@pytest.mark.parametrize("stored", [False, True], ids=["format 3", "format 1"])
def test_a_log_that_ends_in_nul_bytes_opens_like_one_that_is_cut_short(folder, lines, kept, stored):
    lines = (ROOT / "tests/stored/format-1.jsonl").read_bytes().splitlines(keepends=True) if stored else lines
    cut, zeroed = (read(folder, [*lines[:40], lines[40][:kept] + ending]) for ending in (b"", b"\0" * 4096))
    assert zeroed.events == cut.events != ()
    assert "cut short" in str(zeroed.warnings)


def test_a_stranger_can_draw_the_chase_from_the_log(folder):
    script = "setup\nlimit 1\nprey Ann: dice 2, speed 7\nround 1\n"
    script += 'Tom: +1 die "Wind", rolled 8 1 1 1 1 1 1, danger 2 from now on'
    chasedsl.write_log(chasedsl.log_of(chasedsl.run(load(EDGE, script), 1)), "a.jsonl")
    lines = [json.loads(line) for line in (folder / "a.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [line["n"] for line in lines] == list(range(1, len(lines) + 1))
    [roll, *later], [term] = (
        [each for each in lines if each["type"] == kind] for kind in ("dice_rolled", "term_applied")
    )
    assert (roll["count"], roll["sides"], roll["faces"], roll["by"]) == (7, 10, [8, 1, 1, 1, 1, 1, 1], "script")
    assert (roll["sum"]["modifiers"], roll["prompt"]) == ([{"label": "Wind", "add": 1}], [1, "Tom", 1, "", 1])
    assert (later[0]["by"], term["name"], term["value"]) == ("program", "danger", 2)
    state = chasedsl.fold(chasedsl.read_log("a.jsonl").events)
    assert (state.tokens, state.actors["Ann"].traits["speed"]) == ({"the Edge": "prey"}, 7)


def test_a_newer_format_is_refused(folder, lines):
    with pytest.raises(chasedsl.ChaseError, match="has format 4"):
        read(folder, [lines[0].replace(b'"version":3', b'"version":4,"new":1', 1), *lines[1:]])


def test_a_log_as_an_editor_saves_it_reads_the_same(folder, lines):
    saved = [b"\xef\xbb\xbf", *(line.replace(b"\n", b"\r\n") for line in lines), b"\r\n"]
    assert read(folder, saved).events == read(folder, lines).events
    assert read(folder, [line.replace(b"\n", b"\r") for line in lines]).events == read(folder, lines).events
    assert read(folder, [*lines[:-1], lines[-1].rstrip()]).events == read(folder, lines).events


def test_a_log_is_never_overwritten_unless_forced(folder, lines):
    other = chasedsl.log_of(chasedsl.run(chasedsl.load(SCENARIOS[-1]), 1))
    with pytest.raises(chasedsl.ChaseError, match="already exists"):
        chasedsl.write_log(other, "log.jsonl")
    assert (folder / "log.jsonl").read_bytes() == b"".join(lines)
    chasedsl.write_log(other, "log.jsonl", force=True)
    assert chasedsl.read_log("log.jsonl").events == other.events
    assert [path.name for path in folder.iterdir()] == ["log.jsonl"]

import json
import shutil

import pytest

import chasedsl
from helpers import ROOT, SCENARIOS


@pytest.fixture
def lines(folder):
    chasedsl.write_log(chasedsl.log_of(chasedsl.run(chasedsl.load(ROOT / "scenarios/junkyard.chase"))), "log.jsonl")
    return (folder / "log.jsonl").read_bytes().splitlines(keepends=True)


def read(folder, lines):
    (folder / "other.jsonl").write_bytes(b"".join(lines))
    return chasedsl.read_log("other.jsonl")


def test_the_first_line_holds_the_script_but_not_its_folder(lines):
    header = json.loads(lines[0])
    assert (header["format"], header["version"], header["plugins"][0]["name"]) == ("chasedsl-log", 1, "edge")
    assert header["files"][0]["text"] == (ROOT / "scenarios/junkyard.chase").read_text(encoding="utf-8")
    assert str(ROOT).encode() not in b"".join(lines)


def test_a_log_cut_short_opens_with_a_warning(folder, lines):
    log = read(folder, [*lines[:20], lines[20][:15]])
    assert len(log.events) == 19
    assert str(log.warnings[0]).startswith("other.jsonl:21:1: warning: the log is cut short")


@pytest.mark.parametrize(
    "damage",
    [b"{oops\n", b"[]\n", b'{"type":"fire"}\n', b"\xff\n", b'{"type":"rewound","keep":999}\n', b"[" * 99999 + b"\n"],
)
def test_damage_elsewhere_names_its_line(folder, lines, damage):
    with pytest.raises(chasedsl.ChaseError, match=r"other.jsonl:6:1: error: this line of the log is damaged"):
        read(folder, [*lines[:5], damage, *lines[5:]])


def test_a_newer_format_is_refused(folder, lines):
    with pytest.raises(chasedsl.ChaseError, match="has format 2"):
        read(folder, [lines[0].replace(b'"version":1', b'"version":2,"new":1', 1), *lines[1:]])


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


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/stored").glob("*.jsonl")), ids=lambda path: path.stem)
def test_every_released_format_replays_resumes_and_exports(chase, stored):
    log = shutil.copy(stored, "old.jsonl")
    totals = {
        name: actor.values["total"] for name, actor in chasedsl.fold(chasedsl.read_log(log).events).actors.items()
    }
    assert totals == {"Jules": 3, "Officer Okafor": 4, "Roadblock": 0}
    assert "Roadblock joins the pursuers." in chase("replay", log).out
    assert chase("play", "--resume", log, typed="undo\nredo\n\n")[::2] == (0, "")
    assert chase("export", log, "-o", "old.chase").status == chase("test", "old.chase").status == 0

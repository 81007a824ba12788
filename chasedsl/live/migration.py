"""A game from a log of format 1, whose script may since have come to mean something else."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from chasedsl.history.header import Header
from chasedsl.history.saved import Saved
from chasedsl.live.replaying import replayed
from chasedsl.live.scripts import Scripts, script_of
from chasedsl.problems import Place
from chasedsl.rules.plugins import Plugin
from chasedsl.script.scenario import Scenario
from chasedsl.syntax.lines import spelt
from chasedsl.text import key


def as_it_was_played(header: Header, saved: Saved, path: Path, local: Sequence[Plugin]) -> tuple[Scenario, Header]:
    """The GM's text is left alone unless it no longer plays out as the log says."""
    script = script_of(header, path, local)
    additions = list(script.rules.system.migrate(script)) if 1 in (header.version, header.began_as) else []
    if not additions or next(replayed(Scripts(script), header, saved, saved.starts()[:1])).plays_the_same:
        return script, header
    files = {file.name: file.text.split("\n") for file in header.files}
    inline = [(place, text) for place, text in additions if isinstance(place, Place)]
    for place, text in sorted(set(inline), key=lambda each: -each[0].column):
        rows, end = files[place.source.name], place.column - 1 + place.length
        rows[place.line - 1] = rows[place.line - 1][:end] + text + rows[place.line - 1][end:]
    heads, main = script.outline.actor_heads(), files[header.files[0].name]
    for actor, text in ((actor, text) for actor, text in additions if isinstance(actor, str)):
        main += ["", f"actor {spelt(heads[key(actor)])}: {text}" if actor else f"setup: {text}"]
    stored = tuple(replace(file, text="\n".join(files[file.name])) for file in header.files)
    header = replace(header, files=stored)
    return script_of(header, path, local), header

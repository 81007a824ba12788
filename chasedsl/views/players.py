"""The one door by which the GM's secrets are kept from the players."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from chasedsl.engine import events as e
from chasedsl.engine.log import Log


def for_players(log: Log) -> Log:
    """Without the script, the GM's notes, what the rules keep in mind, or the seed of the dice to come."""
    return Log(replace(log.header, seed=None, files=(), live=False), tuple(public(log.events)), warnings=log.warnings)


def public(events: Iterable[e.Event]) -> Iterator[e.Event]:
    for event in events:
        if isinstance(event, e.FlowChanged | e.Remembered) or (isinstance(event, e.TextSaid) and event.voice == "note"):
            continue
        yield replace(event, terms=(), line="") if isinstance(event, e.TermsChanged) else replace(event, line="")

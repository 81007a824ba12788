"""A log as a script: what was played, with its dice, and `expect` lines for what came of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from chasedsl.engine import events as e
from chasedsl.engine.carry import CARRIED
from chasedsl.engine.log import Log
from chasedsl.engine.state import FOLLOWING
from chasedsl.live.record import Record, Round, rewritten, typed_line
from chasedsl.live.session import Stage, check_same, restaged, script_of
from chasedsl.live.witness import Witness, transcribed
from chasedsl.rules.plugins import Plugin
from chasedsl.rules.words import BlockKind, ResultWord
from chasedsl.script import core_words as core
from chasedsl.script.layout import laid_out
from chasedsl.script.outline import ACTOR_KINDS, Section
from chasedsl.script.syntax import Line, Phrase, Token, keys_of, spelt, spelt_line
from chasedsl.text import quoted


def exported(log: Log, path: Path, local: Sequence[Plugin] = ()) -> str:
    script = script_of(log, path, local)
    if log.header.live:
        stage = restaged(script, log, path, local)
    else:
        stage = Stage(script, log.header, transcribed(script, log), local)
        check_same(stage.game.events, log, path)
    return laid_out("\n".join(_Writer(stage, log).lines()) + "\n", headers=script.vocabulary.of_kind(BlockKind))


class _Writer:
    def __init__(self, stage: Stage, log: Log) -> None:
        self.record: Record = stage.record
        self.scenario, self.header = stage.game.chase.scenario, log.header
        self.seen = Witness(self.scenario, log.header.carried, self.record)
        self.joined: set[str] = set()

    def lines(self) -> Iterator[str]:
        system, *variants = (used.name for used in self.header.plugins)
        files = "".join(f" --plugin {used.name}.py" for used in self.header.plugins if used.local)
        yield '# A record of play. "chase test" checks it, and "chase odds --reroll" tells how lucky it was.'
        yield from [f"# It needs{files}"] * bool(files)
        yield f"chase {quoted(self.scenario.title)}"
        yield f"rules {system}" + (f" with {', '.join(variants)}" if variants else "")
        body = [row for section in self._sections() for row in self._section(section)]
        yield from self._setup()
        yield from body

    def _setup(self) -> Iterator[str]:
        for event in self.seen.events:
            if event.cause == CARRIED and isinstance(event, e.ValueChanged | e.ConditionGained):
                what = (
                    f"{event.name} {event.by:+}" if isinstance(event, e.ValueChanged) else f"gain {quoted(event.name)}"
                )
                yield f"{what} for {self.record.spelling(event.actor or '')}  # {CARRIED}"
        setups = [line for section in self.record.sections if section.kind == "setup" for line in section.lines]
        yield from map(spelt_line, self._cleaned(setups, None))
        for actor in self.scenario.actors.values():
            if actor.joins and actor.name not in self.joined:
                side = "prey" if actor.role == "prey" else "pursuers"
                yield f"if round < 0: {self.record.spelling(actor.name)} joins the {side}  # never did"
        if not self.seen.after_turns and not self.seen.at_the_end:
            yield from ["expect round 0"] if self.seen.chase.round else []

    def _sections(self) -> Iterator[Section]:
        actors: dict[str | None, Section] = {}
        for section in self.record.sections:
            if section.kind == "actor":  # one file can declare an actor only once
                name = self.scenario.reader.names.find(section.head)
                actors.setdefault(name, replace(section, lines=[])).lines.extend(self._own_traits(section, name or ""))
        for section in self.record.sections:
            if section.kind == "actor":
                yield from filter(None, [actors.pop(self.scenario.reader.names.find(section.head), None)])
            elif section.kind not in ("setup", "round", "scene", "ending"):
                yield replace(section, lines=self._cleaned(section.lines, None))
        for number, round in self.record.rounds.items():
            yield self._played(number, round)
        yield from self._unplayed()
        ending = [line for section in self.record.sections if section.kind == "ending" for line in section.lines]
        lines = [*self._cleaned(ending, None), *map(typed_line, self.seen.at_the_end)]
        yield from [Section("ending", (), self.record.sections[0].place, lines)] * bool(lines)

    def _own_traits(self, section: Section, name: str) -> list[Line]:
        """Without those that a later block has replaced."""
        reader, terms = self.scenario.reader, self.scenario.actors[name].block.scope.terms
        standing = {clause.place.id for clauses in terms.values() for clause in clauses}

        def keep(phrase: Phrase) -> Phrase:
            clause = reader.clauses.get(phrase[0].place.id)
            replaced = (
                clause and clause.word.name in terms and clause.rounds is None and clause.place.id not in standing
            )
            return () if replaced else phrase

        return [
            each
            for line in self._cleaned(section.lines, None)
            for each in (rewritten([line], keep) if line.shape == "plain" else [line])
        ]

    def _played(self, number: int, round: Round) -> Section:
        copy = self.record.taken_apart(None)
        copy.section, copy.closing = round.section, self._cleaned(round.closing, number)
        copy.opening = [
            each for line in self._cleaned(round.opening, number) if (each := self._still_due(line, number))
        ]
        acted = self.seen.after_turns.get(number, {})
        first_side = self.scenario.cast[next(iter(acted))] if acted else None
        for actor in sorted(round.actions, key=lambda actor: self.scenario.cast[actor] != first_side):
            copy.actions[actor] = [*self._cleaned(round.actions[actor], number), *map(typed_line, acted.get(actor, ()))]
        return self.record.as_section(number, copy, "round")

    def _still_due(self, line: Line, number: int) -> Line | None:
        """A block that was played twice is written twice, but its `once` must stay spent."""
        spent = (
            [actor for round, actor in self.seen.spent[line.place.id] if round < number] if line.shape == "on" else []
        )
        return None if None in spent else self.record.not_for(line, [actor for actor in spent if actor])

    def _unplayed(self) -> Iterator[Section]:
        """The rounds that would have come next, for a chase that is rolled again and goes on longer."""
        following, played = self.seen.chase.slots.get(FOLLOWING) or 1, len(self.record.rounds)
        for section in self.record.sections:
            numbers = self.scenario.blocks[section.place.id].numbers if section.kind == "round" else range(0)
            first, last = (
                number - following + played + 1 for number in (max(following, numbers.start), numbers.stop - 1)
            )
            if first <= last <= core.MOST_ROUNDS and numbers:
                span = Token("word", f"{first}-{last}" if last > first else str(first), "", section.place)
                head = (span, *(token for token in section.head if token.kind == "text"))
                yield replace(section, head=head, lines=self._cleaned(section.lines, -1))

    def _cleaned(self, lines: Sequence[Line], round: int | None) -> list[Line]:
        """Without the script's own checks, the results that were never used, and the branches, which are now fixed."""
        return rewritten((line for line in lines if line.shape != "expect"), lambda phrase: self._clause(phrase, round))

    def _clause(self, phrase: Phrase, round: int | None) -> Phrase:
        id, keys = phrase[0].place.id, keys_of(phrase)
        clause = self.scenario.reader.clauses.get(id)
        word = clause.word if clause else None
        if word in (core.SEED, core.BALANCE):
            return ()
        if word in (core.ROLLED, core.DREW) or isinstance(word, ResultWord):
            used = [index for when, index in self.seen.used[id] if round in (None, when)]
            return () if not used else phrase[: max(used) + 2] if word is core.DREW else phrase
        self.joined |= {
            each.value[0] for each in self.scenario.reader.joiners if any(t.place.id == each.place.id for t in phrase)
        }
        for at in range(len(keys) - 3, -1, -1):
            if keys[at : at + 2] == ("go", "to") and phrase[at + 2].kind == "text":
                note = typed_line(f"note {quoted(f'Go to {phrase[at + 2].key}.')}").clauses[0]
                phrase = phrase[:at] + note + phrase[at + 3 :]
        return phrase

    def _section(self, section: Section) -> Iterator[str]:
        kind = "rounds" if section.kind == "round" and "-" in section.head[0].raw else section.kind
        header, lines = f"{kind} {spelt(section.head)}".strip(), section.lines
        if kind in ACTOR_KINDS and [line.shape for line in lines] == ["plain"]:
            header, lines = f"{header}: {spelt_line(lines[0])}", []
        yield from ["", header] if lines or kind not in ACTOR_KINDS else [header]
        yield from map(spelt_line, lines)

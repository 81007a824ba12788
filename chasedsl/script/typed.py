"""Reading what is typed once a script is loaded, with the same words and the same checks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from msgspec.structs import replace

from chasedsl.prep.actions import action_of
from chasedsl.prep.core_words import ROLLED
from chasedsl.prep.pieces import Action, Block, Clause, Origin
from chasedsl.problems import ChaseError, Place, Problem, Source, in_order
from chasedsl.script.blocks.actions import read_parts
from chasedsl.script.blocks.block import BlockReader
from chasedsl.script.blocks.outline import Section
from chasedsl.script.blocks.stats import UNUSED
from chasedsl.script.build import build
from chasedsl.script.clauses.hints import Hints
from chasedsl.script.clauses.reader import Reader
from chasedsl.script.review import dead_ends
from chasedsl.script.scenario import Scenario
from chasedsl.syntax.keywords import ACTOR_KINDS
from chasedsl.syntax.lines import Line
from chasedsl.syntax.parse import parse, parse_clauses, split_lines

TYPED = "typed"
_ORDER = "typed on lines"
_AFTER_THE_SCRIPT = 1_000_000_000


def is_typed(source: Source) -> bool:
    return source.path == TYPED


def typed_line(text: str, name: str = TYPED) -> Line:
    """`name` gives its clauses ids of their own."""
    source = Source(name, TYPED, text)
    if len(split_lines(text)) == 1 and (clauses := parse_clauses(source)):
        return clauses
    script, problems = parse(source)
    if problems or len(script.lines) != 1:
        raise ChaseError(*problems or [Problem("type one line at a time")])
    return script.lines[0]


def reader_for(scenario: Scenario) -> Reader:
    return Reader(scenario.vocabulary, scenario.names, Hints(scenario.rules, scenario.vocabulary, ()))


@contextmanager
def _checked(scenario: Scenario) -> Iterator[Reader]:
    reader = reader_for(scenario)
    reader.origin = "table"
    reader.order = scenario.memo.setdefault(_ORDER, count(_AFTER_THE_SCRIPT))
    yield reader
    if problems := reader.problems or list(dead_ends(scenario, reader.mentions)):
        raise ChaseError(*in_order(problems))
    scenario.clauses.update(reader.mentions.clauses)
    scenario.asked.update(lookup for lookup, _, _ in reader.mentions.lookups)


def typed_action(scenario: Scenario, actor: str, line: Line) -> Action:
    with _checked(scenario) as reader:
        return action_of(actor, line.place, read_parts(reader, line.clauses, "action", actor))


def typed_dice(faces: Sequence[int], name: str, origin: Origin) -> Clause:
    text = f"rolled {' '.join(map(str, faces))}"
    place = Place(Source(name, TYPED, text), length=len(text))
    return Clause(ROLLED, tuple(faces), place, text, words=text, origin=origin)


def typed_effect(scenario: Scenario, words: str, name: str) -> Clause:
    """One that has been read before, from its own words."""
    line = typed_line(words, name)
    with _checked(scenario) as reader:
        return reader.clause(line.clauses[0], "effects")


def typed_block(scenario: Scenario, kind: str, line: Line, *, concerned: bool = False) -> Block:
    """A `played` block of that kind, with this one line."""
    with _checked(scenario) as reader:
        return BlockReader(reader, Section(kind, (), line.place, [line]), concerned=concerned).read()


def declared_by(line: Line) -> Section:
    """For a new actor's header, or a line that has a custom trait or `joins`."""
    if line.keyword not in ACTOR_KINDS:
        return Section("declared", (), line.place, [line])
    return Section(
        "actor", line.head, line.place, [Line("plain", line.place, clauses=line.clauses)] * bool(line.clauses)
    )


def extended(scenario: Scenario, sections: Sequence[Section]) -> Scenario:
    """With newcomers or custom traits. A doubt about what was typed is an error, since it can be typed again."""
    larger = build(replace(scenario.outline, sections=(*scenario.outline.sections, *sections)), scenario.rules)
    if doubts := [
        each
        for each in larger.warnings
        if isinstance(each.place, Place) and is_typed(each.place.source) and not each.message.startswith(UNUSED)
    ]:
        raise ChaseError(*(replace(each, warning=False) for each in doubts))
    larger.clauses.update({**scenario.clauses, **larger.clauses})
    larger.memo[_ORDER] = scenario.memo.setdefault(_ORDER, count(_AFTER_THE_SCRIPT))
    return larger

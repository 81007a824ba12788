"""Loading a script: its files, the plugins it names, and every problem it has."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from chasedsl.prep.words import BlockKind
from chasedsl.problems import ChaseError, Place, Problem, Source, fault, in_order
from chasedsl.rules.plugins import GROUP, Plugin, installed, load_file, load_installed
from chasedsl.rules.rulebook import Declared, Rulebook, declared, systems_of, working
from chasedsl.script.blocks.outline import outline
from chasedsl.script.build import build, draft
from chasedsl.script.clauses.vocabulary import Vocabulary, vocabulary_of
from chasedsl.script.pasted import pasted_in
from chasedsl.script.scenario import Scenario
from chasedsl.syntax.files import LARGEST_FILE, Bundle, from_disk, gather, read_source, text_source, too_large
from chasedsl.syntax.layout import laid_out
from chasedsl.syntax.lines import Line, Phrase, Script, declares_trait, place_of, spelt, split_at
from chasedsl.syntax.parse import parse
from chasedsl.text import did_you_mean, key, listed, nearest, plugin_key

AnyPath = str | PathLike[str]
_EDITION = r" (2e?|(2nd|second) ed(ition)?)$"


def local_plugins(plugins: Iterable[AnyPath | Plugin]) -> list[Plugin]:
    found: dict[str, Plugin] = {}
    for each in dict.fromkeys([plugins] if isinstance(plugins, str | PathLike) else plugins):
        plugin = each if isinstance(each, Plugin) else load_file(Path(each))
        if found.setdefault(plugin.name, plugin) is not plugin:
            raise fault(f'two plugin files are named "{plugin.name}"', plugin.module.__file__, "rename one")
        if plugin.name in installed() and not plugin.entry and _is_bundled(plugin.name):
            raise fault(
                f'a bundled plugin is already called "{plugin.name}"', plugin.module.__file__, "rename the file"
            )
    return list(found.values())


def _is_bundled(name: str) -> bool:
    return any(entry.dist and entry.dist.name == GROUP for entry in installed()[name])


def load(path: AnyPath, plugins: Iterable[AnyPath | Plugin] = ()) -> Scenario:
    """Read and check a script. `plugins` are Python files. Raises `ChaseError` with all of its errors."""
    source = read_source(Path(path))
    return playable(gather(source, from_disk(source)), local_plugins(plugins))


def loads(
    text: str, name: str = "script.chase", plugins: Iterable[AnyPath | Plugin] = (), *, within: Path | None = None
) -> Scenario:
    """The same as `load`, from text. Includes are found beside `name`, and must lie `within`."""
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise too_large(name)
    source = text_source(text, name)
    return playable(gather(source, from_disk(source, within=within)), local_plugins(plugins))


def playable(bundle: Bundle, local: Sequence[Plugin]) -> Scenario:
    rules = rulebook(bundle, local)
    sorted_lines = outline(bundle, vocabulary_of(rules))
    scenario = build(sorted_lines, rules, local)
    if sorted_lines.is_library:
        raise fault("this script has no pursuer and no prey", Place(bundle.main.source), "add them: pursuer Ash")
    return scenario


def check(path: AnyPath, plugins: Iterable[AnyPath | Plugin] = ()) -> list[Problem]:
    """Every error and warning that shows without playing."""
    try:
        source = read_source(Path(path))
        return examine(source, local_plugins(plugins))[1]
    except ChaseError as error:
        return list(error.problems)


def examine(source: Source, local: Sequence[Plugin]) -> tuple[Scenario | None, list[Problem]]:
    return examine_bundle(gather(source, from_disk(source)), local)


def examine_bundle(bundle: Bundle, local: Sequence[Plugin]) -> tuple[Scenario | None, list[Problem]]:
    """As much of a script as can be read, and its problems. A file for others to include needs no `rules` line."""
    try:
        if bundle.main.lines and not _rules_lines(bundle.main):
            bare = outline(bundle, Vocabulary(()))
            if bare.is_library and len(bare.sections) + sum(map(_is_custom, bare.sections[0].lines)) > 1:
                return _examine_library(bundle, local)
        rules = rulebook(bundle, local)
        scenario, errors = draft(outline(bundle, vocabulary_of(rules)), rules, local)
    except ChaseError as error:
        return None, list(error.problems)
    return scenario, errors + scenario.warnings


def laid_out_safely(source: Source, local: Sequence[Plugin]) -> str:
    """Indenting a line with two readings, or putting a gap above it, would settle it behind the GM's back."""
    scenario, problems = examine(source, local)
    if doubts := [each for each in problems if each.doubt and _is_in(each, source)]:
        raise ChaseError(*doubts)
    return laid_out(source.text, source.path, known_headers(local), partial(pasted_lines, scenario))


def pasted_lines(scenario: Scenario | None, source: Source) -> Collection[int]:
    return pasted_in(parse(source)[0], scenario.vocabulary) if scenario else ()


def _is_in(problem: Problem, source: Source) -> bool:
    return isinstance(problem.place, Place) and problem.place.source is source


def variants_of(system: str, local: Sequence[Plugin]) -> list[Declared]:
    return [part for part in working(local) if not part.system and (not part.variant or part.variant.of == system)]


def known_headers(local: Sequence[Plugin]) -> set[str]:
    """The kinds of block that any plugin has."""
    words = (word for part in working(local) for word in part.words)
    return {word.name for word in words if isinstance(word, BlockKind)}


def _is_custom(line: Line) -> bool:
    return any(map(declares_trait, line.clauses))


def _examine_library(bundle: Bundle, local: Sequence[Plugin]) -> tuple[Scenario | None, list[Problem]]:
    """Try each system. Its complaints are only warnings, since the including script may bring the missing words."""
    parts = working(local)
    tries = []
    for system in (part for part in parts if part.system):
        variants = [part for part in parts if part.variant and part.variant.of == system.plugin.name]
        for chosen in ([system], [system, *variants]):
            try:
                rules = Rulebook(chosen)
                tries.append(draft(outline(bundle, Vocabulary(chosen)), rules, local))
            except ChaseError:
                continue
    scenario, doubts = min(tries, key=lambda each: len(each[1]) + len(each[0].warnings), default=(None, []))
    certain = [*bundle.problems]
    return scenario, in_order(certain + [replace(each, warning=True) for each in doubts if each not in certain])


def _rules_lines(script: Script) -> list[Line]:
    return [line for line in script.lines if line.keyword == "rules"]


def rulebook(bundle: Bundle, local: Sequence[Plugin], extra: Sequence[str] = (), muted: Sequence[str] = ()) -> Rulebook:
    """The system and the variants that a script names, then `extra` ones, then the local plugins."""
    try:
        chooser = _Chooser(local)
        for line in _naming_lines(bundle, chooser):
            chooser.read(line)
        for name in (*extra, *(plugin.name for plugin in local if is_for(plugin, chooser.system))):
            if plugin_key(name) not in chooser.parts and not chooser.part(name, None).system:
                chooser.add_variant(name, None)
        if chooser.problems:
            raise ChaseError(*chooser.problems)
        return Rulebook(list(chooser.parts.values()), muted)
    except ChaseError as error:
        raise ChaseError(*in_order([*bundle.problems, *error.problems])) from None


def is_for(plugin: Plugin, system: str) -> bool:
    """A folder can hold several games, and a plugin file that is for one of them leaves the others alone."""
    part = declared(plugin)
    return plugin.name == system if part.system else not part.variant or part.variant.of == system


def _naming_lines(bundle: Bundle, chooser: "_Chooser") -> list[Line]:
    main = bundle.main
    if not main.lines and not bundle.problems:
        raise fault("this script is empty", Place(main.source), '"chase new FILE" writes one to start from')
    for script in bundle.scripts:
        for line in _rules_lines(script)[1:]:
            hint = "name all the variants on one line: rules NAME with NAME, NAME"
            chooser.problems.append(Problem('this script already has a "rules" line', line.place, hint))
    if not _rules_lines(main):
        starts = [(line.head or (line.clauses or [()])[0])[:1] for line in main.lines[:20] if not line.keyword]
        hint = f"start it with {listed((f'rules {name}' for name in chooser.names(systems=True)), 'or')}"
        typo = next((start[0] for start in starts if start and nearest(start[0].key, ["rules"], 0.75)), None)
        mistaken = next((line for line in main.lines if line.keyword == "rule" and len(line.head) == 1), None)
        place = typo.place if typo else mistaken.place if mistaken else Place(main.source)
        raise fault("this script does not say which rules it uses", place, hint)
    return [line for script in bundle.scripts for line in _rules_lines(script)[:1]]


class _Chooser:
    def __init__(self, local: Sequence[Plugin]) -> None:
        self.local = {plugin.name: plugin for plugin in local}
        self.parts: dict[str, Declared] = {}
        self.problems: list[Problem] = []

    @property
    def system(self) -> str:
        return next(iter(self.parts), "")

    def names(self, *, systems: bool) -> list[str]:
        if systems:
            return list(systems_of(list(self.local.values())))
        return [part.plugin.name for part in variants_of(self.system, list(self.local.values()))]

    def read(self, line: Line) -> None:
        first, *after = split_at(line.clauses[0], "with")
        variants: list[Phrase] = [part for phrase in (*after, *line.clauses[1:]) for part in split_at(phrase, "and")]
        if not first or not all(variants) or (variants and len(after) != 1):
            raise fault("this line is not complete", line.place, "write it as: rules NAME with NAME, NAME")
        name, place = self._system_called(spelt(first).removesuffix(".")), place_of(first)
        part = self.part(name, place)
        if not part.system:
            hint = f"write: rules {part.variant.of if part.variant else 'NAME'} with {name}"
            raise fault(f'"{name}" is a variant, not a rule system', place, hint)
        if self.parts and plugin_key(name) != self.system:
            raise fault(f"this file is for rules {name}, but the chase has rules {self.system}", place)
        self.parts.setdefault(plugin_key(name), part)
        for variant in variants:
            try:
                self.add_variant(spelt(variant).removesuffix("."), place_of(variant))
            except ChaseError as error:
                self.problems += error.problems

    def _system_called(self, name: str) -> str:
        if plugin_key(name) in self.local or plugin_key(name) in installed():
            return name
        game = re.sub(_EDITION, "", key(name))
        return next(
            (each for each, system in systems_of(list(self.local.values())).items() if game in map(key, system.games)),
            name,
        )

    def add_variant(self, name: str, place: Place | None) -> None:
        part = self.part(name, place)
        where = place or part.plugin.module.__file__
        if part.system:
            raise fault(f'"{name}" is a rule system, and a chase has only one', where)
        if part.variant and part.variant.of != self.system:
            message = f'the plugin "{name}" is a variant of rules {part.variant.of}, not of rules {self.system}'
            raise fault(message, where, f"{self.system} has {listed(self.names(systems=False)) or 'none'}")
        self.parts.setdefault(plugin_key(name), part)

    def part(self, name: str, place: Place | None) -> Declared:
        if plugin_key(name) in self.parts:
            return self.parts[plugin_key(name)]
        if plugin_key(name) not in self.local and plugin_key(name) not in installed():
            kind, known = ("variant" if self.parts else "rule system"), self.names(systems=not self.parts)
            otherwise = f"there is {listed(known) or 'none'}; a plugin file needs --plugin"
            by_game = (
                each
                for each, system in systems_of(list(self.local.values())).items()
                if len(name) > 3 and key(name) in key(system.credit)
            )
            otherwise = next((f'for that game, write "rules {each}"' for each in by_game if not self.parts), otherwise)
            raise fault(f'there is no {kind} "{name}"', place, did_you_mean(name, known, otherwise))
        try:
            return declared(self.local.get(plugin_key(name)) or load_installed(name))
        except ChaseError as error:
            problems = (replace(each, place=each.place or place) for each in error.problems)
            raise ChaseError(*problems) from None

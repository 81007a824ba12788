"""Catching a plugin that keeps state outside the fold, or rolls dice by itself. Either would give wrong odds."""

import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from types import FrameType, FunctionType, ModuleType
from typing import Any

from msgspec.structs import replace

from chasedsl.engine.answerers import Seeded
from chasedsl.engine.frame import Step
from chasedsl.engine.game import Game
from chasedsl.engine.prompts import Defaults, RollPrompt, Thrown
from chasedsl.history.events import ChaseEnded, ConditionGained, ConditionLost, Event, StatusChanged, ValueChanged
from chasedsl.problems import ChaseError, fault
from chasedsl.rules.plugins import Plugin
from chasedsl.script.scenario import Scenario
from chasedsl.text import listed, quoted

_SEEDS = (1, 2, 3)
_MOST_STEPS = 3000
_HINT = "that gives wrong odds, replays and undos: keep things with chase.remember, and roll with chase.roll"


class _Enough(BaseException):
    pass


def audit(scenario: Scenario, *, everyone: bool = False) -> None:
    """Play a few chases with every step run twice. This project's own tests do that for the bundled plugins."""
    suspects = [plugin for plugin in scenario.rules.plugins if everyone or not plugin.is_bundled]
    if not suspects or scenario.memo.get("audited"):
        return
    for seed in _SEEDS:
        kept = {plugin: dict(_kept_by(plugin, scenario)) for plugin in suspects}
        game = _Twice(scenario, seed, rerolling=seed != _SEEDS[0])
        game.suspects = suspects
        with suppress(_Enough, ChaseError):  # any other fault is for the real run to report
            game.play()
        for plugin in suspects:
            for name, shown in _kept_by(plugin, scenario):
                if kept[plugin].get(name) != shown:
                    variable = name.rpartition(":")[2]
                    message = f'the plugin "{plugin.name}" keeps state of its own: "{variable}" changed during play'
                    raise fault(message, plugin.module.__file__, _HINT)
        if game.guilty:
            names = listed((quoted(plugin.name) for plugin in game.guilty), "or")
            message = f"the plugin {names} rolls dice by itself or keeps state of its own: it did not do the same twice"
            raise fault(message, game.guilty[0].module.__file__, _HINT)
        if not game.stack and _outcome(game) != _outcome(_untold(scenario, seed, game.frame.rerolling)):
            hint = "what depends on chase.tell, chase.narrating or throw.fell may only be told, and must change nothing"
            raise scenario.rules.misused("the chase goes another way when it is played for the odds", hint)
    scenario.memo["audited"] = True


class _Blind(Seeded):
    """Gives only what the odds know of a throw."""

    def throw(self, prompt: RollPrompt) -> Thrown:
        throw, by = super().throw(prompt)
        return throw if throw.by_faces else throw.but(fell=()), by


def _untold(scenario: Scenario, seed: int, rerolling: bool) -> Game:
    game = Game(scenario, None, telling=False, rerolling=rerolling)
    game.frame.others = (Defaults(), _Blind(game.frame, seed))
    game.play()
    return game


def _outcome(game: Game) -> list[Event]:
    during = takewhile(lambda event: not isinstance(event, ChaseEnded), game.events)
    kinds = (ValueChanged, ConditionGained, ConditionLost, StatusChanged)
    return [
        replace(event, cause="", line="", seen_by="gm", within=None) for event in during if isinstance(event, kinds)
    ]


class _Twice(Game):
    suspects: list[Plugin]
    guilty: list[Plugin] | None = None
    steps = 0

    def run(self, step: Step) -> None:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise _Enough
        frame, dice = self.frame, random.getstate()
        frame.run(step)
        first = frame.events, frame.queued
        self._again(step)
        if (frame.events, frame.queued) != first or random.getstate() != dice:
            files: set[str] = set()

            def note(call: FrameType, event: str, arg: Any) -> None:
                files.add(call.f_code.co_filename)

            profiler = sys.getprofile()
            sys.setprofile(note)
            try:
                self._again(step)
            finally:
                sys.setprofile(profiler)
            self.guilty = [plugin for plugin in self.suspects if any(map(plugin.owns, files))] or self.suspects
            raise _Enough

    def _again(self, step: Step) -> None:
        self.frame.undo()
        self.frame.forget()
        self.frame.run(step)


def _kept_by(plugin: Plugin, scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Every variable that the plugin could be keeping something in."""
    package = plugin.module.__name__ + "."
    modules = [plugin.module, *(each for name, each in list(sys.modules.items()) if name.startswith(package))]
    for module in modules:
        for name, value in list(vars(module).items()):
            if not name.startswith("__") and not isinstance(value, ModuleType):
                yield f"{module.__name__}:{name}", _shown(value, module)
    if plugin is scenario.rules.plugins[0]:
        yield from ((f"self.{name}", repr(value)) for name, value in vars(scenario.rules.system).items())


def _shown(value: Any, module: ModuleType) -> str:
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return repr((vars(value), value.__defaults__, cells)) if value.__module__ == module.__name__ else ""
    if isinstance(value, type) and value.__module__ != module.__name__:
        return ""
    own = {name: each for name, each in getattr(value, "__dict__", {}).items() if not name.startswith("__")}
    return repr((value, own, value.getstate() if type(value) is random.Random else None))

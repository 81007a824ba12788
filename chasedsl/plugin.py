"""All that a plugin needs. docs/modding.md is the guide, and docs/plugin-api.md the reference."""

from chasedsl.engine.chase import Chase
from chasedsl.engine.terms import Held
from chasedsl.engine.values import modified
from chasedsl.problems import ChaseError, Problem
from chasedsl.rules.dice import MOST_DICE, Dice, Throw, die
from chasedsl.rules.hookspecs import hook, hookspec
from chasedsl.rules.system import Bar, Modifier, Outcome, Prospects, Result, Roll, System, Track
from chasedsl.rules.words import (
    BlockKind,
    Condition,
    Effect,
    Fact,
    Flag,
    LineKind,
    Moment,
    Reading,
    ResultWord,
    Shift,
    Term,
    Trait,
    Value,
    Variant,
    Word,
)
from chasedsl.script.scenario import Action, Block, Clause, Effects, Option, Scenario
from chasedsl.text import counted, did_you_mean, key, listed, quoted

__all__ = [
    "MOST_DICE",
    "Action",
    "Bar",
    "Block",
    "BlockKind",
    "Chase",
    "ChaseError",
    "Clause",
    "Condition",
    "Dice",
    "Effect",
    "Effects",
    "Fact",
    "Flag",
    "Held",
    "LineKind",
    "Modifier",
    "Moment",
    "Option",
    "Outcome",
    "Problem",
    "Prospects",
    "Reading",
    "Result",
    "ResultWord",
    "Roll",
    "Scenario",
    "Shift",
    "System",
    "Term",
    "Throw",
    "Track",
    "Trait",
    "Value",
    "Variant",
    "Word",
    "counted",
    "did_you_mean",
    "die",
    "hook",
    "hookspec",
    "key",
    "listed",
    "modified",
    "quoted",
]

"""All that a plugin needs. docs/modding.md is the guide, and docs/plugin-api.md the reference."""

from chasedsl.prep.pieces import ENDLESS, Action, Amount, Block, Clause, Effects, Lookup, Option, Row, Who
from chasedsl.prep.prep import Prep
from chasedsl.prep.words import (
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
    Spellings,
    StatBlock,
    Term,
    Trait,
    TraitList,
    Value,
    Variant,
    Word,
)
from chasedsl.problems import ChaseError, Problem
from chasedsl.rules.amounts import roll_of
from chasedsl.rules.chase import Chase
from chasedsl.rules.dice import MOST_DICE, Dice, Handful, Mixed, Throw, die
from chasedsl.rules.hookspecs import hook, hookspec
from chasedsl.rules.rolls import Bar, Held, Modifier, Outcome, Prospects, Result, Roll, Sum, Track, modified
from chasedsl.rules.system import System
from chasedsl.text import counted, did_you_mean, key, listed, quoted

Scenario = Prep

__all__ = [
    "ENDLESS",
    "MOST_DICE",
    "Action",
    "Amount",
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
    "Handful",
    "Held",
    "LineKind",
    "Lookup",
    "Mixed",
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
    "Row",
    "Scenario",
    "Shift",
    "Spellings",
    "StatBlock",
    "Sum",
    "System",
    "Term",
    "Throw",
    "Track",
    "Trait",
    "TraitList",
    "Value",
    "Variant",
    "Who",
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
    "roll_of",
]

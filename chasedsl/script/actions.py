"""Reading the clauses of an action or an option."""

from collections.abc import Iterable
from functools import partial

from chasedsl.problems import Problem, fault
from chasedsl.rules.words import Effect, Moment, ResultWord, Term
from chasedsl.script import core_words as core
from chasedsl.script.names import Who
from chasedsl.script.placement import check_narrowing, check_place, is_term_in
from chasedsl.script.reader import Reader, check_agreement
from chasedsl.script.scenario import (
    Action,
    Clause,
    Effects,
    Scope,
    Trigger,
    Written,
)
from chasedsl.script.syntax import Line, Phrase, keys_of, place_of, spelt
from chasedsl.text import cited, did_you_mean, listed


def scope_of(terms: Iterable[Clause], triggers: Iterable[Trigger] = ()) -> Scope:
    by_name: dict[str, list[Clause]] = {}
    for clause in sorted(terms, key=lambda clause: (not clause.who, not (clause.who and clause.who.name))):
        by_name.setdefault(clause.word.name, []).append(clause)
    return Scope({name: tuple(clauses) for name, clauses in by_name.items()}, tuple(triggers))


def read_moment(reader: Reader, words: Phrase) -> str:
    moments = reader.vocabulary.of_kind(Moment)
    said = " ".join(keys_of(words))
    if said not in moments:
        hint = did_you_mean(said, moments, f"the moments are {listed(moments)}")
        raise fault(f'"{spelt(words)}" is not a moment', place_of(words), hint)
    return said


def _on_clause(reader: Reader, phrase: Phrase) -> Trigger:
    """`on success go to "Roofs"`, as a clause of an action or an option."""
    moments = reader.vocabulary.of_kind(Moment)
    keys = keys_of(phrase)
    end = next((end for end in range(min(len(keys), 6), 1, -1) if " ".join(keys[1:end]) in moments), None)
    moment = read_moment(reader, phrase[1 : end or 2] or phrase)
    if end is None or end == len(phrase) or moment in core.ROUND_MOMENTS:
        hint = 'it takes a moment of the action and one effect, like this: on success gain "Lucky"'
        raise fault(f'"{spelt(phrase)}" cannot be a clause', place_of(phrase), hint)
    effects = reader.effects_of([reader.clause(phrase[end:], "effects")], concerned=True)
    return Trigger(moment, None, None, effects, False, next(reader.order), f"on {moment}", place_of(phrase))


def sorted_clauses(reader: Reader, line: Line, where: str, owner: str = "") -> tuple[Scope, Effects, list[Clause]]:
    """The clauses of an action or an option: what holds, what happens, and the rest."""
    ons = tuple(phrase for phrase in line.clauses if keys_of(phrase[:1]) == ("on",))
    others = tuple(phrase for phrase in line.clauses if keys_of(phrase[:1]) != ("on",))
    triggers = reader.each(ons, partial(_on_clause, reader))
    terms: list[Clause] = []
    effects: list[Clause] = []
    marks: list[Clause] = []
    for clause in reader.each(others, lambda phrase: reader.clause(phrase, where)):
        with reader.collecting():
            word, is_term = clause.word, is_term_in(clause, where)
            is_result = word in (core.ROLLED, core.ACTS) or isinstance(word, ResultWord)
            if (is_term or not isinstance(word, Term)) and not (is_result and where != "option"):
                check_place(clause, where)
            if is_term:
                check_narrowing(clause, where, owner)
            happens = isinstance(word, Term | Effect) or word is core.DREW
            (terms if is_term else effects if happens else marks).append(clause)
    check_agreement(terms, reader.problems)
    return scope_of(terms, triggers), reader.effects_of(effects, concerned=True), marks


def read_action(reader: Reader, line: Line, where: str) -> Action:
    name = reader.names.find(line.head)
    scope, effects, marks = sorted_clauses(reader, line, where, name or "")
    actor = name or reader.names.actor(line.head)
    reader.whos.append((Who(actor), place_of(line.head)))
    if not line.clauses and line.text != "broken" and where == "action":
        raise fault("nothing follows this colon", line.place, 'write what they do, or "pass", or just "acts"')
    found = _one_of_each(marks, reader.problems)
    written = None
    if "result" in found or "rolled" in found:
        reader.written.append(written := Written(found.get("rolled"), found.get("result")))
    clauses = [clause for each in scope.terms.values() for clause in each]
    of_roll = next((each for each in clauses if isinstance(each.word, Term) and each.word.of_roll), None)
    if "pass" in found and (clash := found.get("rolled") or found.get("result") or found.get("option") or of_roll):
        raise fault(f'{cited(clash.text)} contradicts "pass"', clash.place, "keep one of them")
    option = found.get("option")
    return Action(
        actor,
        line.place,
        scope,
        effects,
        found["description"].value if "description" in found else "",
        option if option and option.value is not None else None,
        "pass" in found,
        written,
        tuple(clause for clause in marks if clause.word is core.CHOSE),
        not (written or option) and not any(isinstance(each.word, Term) and each.word.approach for each in clauses),
    )


def _one_of_each(marks: list[Clause], problems: list[Problem]) -> dict[str, Clause]:
    found: dict[str, Clause] = {}
    for clause in marks:
        kind = "result" if isinstance(clause.word, ResultWord) else clause.word.name
        first = found.setdefault(kind, clause)
        if first is clause:
            continue
        if clause.word is not core.CHOSE:
            message = f"{cited(clause.text)} contradicts {cited(first.text)}"
            problems.append(Problem(message, clause.place, "keep one of them"))
        elif not all(isinstance(each.value, tuple) for each in (first, clause)):
            hint = 'chose "Yes" to "Push on?"'
            problems.append(Problem("with several answers, each needs its question", clause.place, hint))
    return found

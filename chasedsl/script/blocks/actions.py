"""Reading the clauses of an action or an option."""

from chasedsl.prep import core_words as core
from chasedsl.prep.actions import Part, action_of, happens, is_result, is_term_in
from chasedsl.prep.pieces import Action, Clause, Option, Trigger, Who
from chasedsl.prep.words import Moment, Term
from chasedsl.problems import Source, fault
from chasedsl.script.blocks.skills import implied_skill, split_up
from chasedsl.script.clauses.placement import check_narrowing, check_place
from chasedsl.script.clauses.reader import Reader
from chasedsl.script.clauses.wording import respellings
from chasedsl.syntax.lines import Line, Phrase, keys_of, place_of, spelt
from chasedsl.syntax.parse import parse_clauses
from chasedsl.text import did_you_mean, listed


def read_moment(reader: Reader, words: Phrase) -> str:
    moments = reader.vocabulary.of_kind(Moment)
    said = " ".join(keys_of(words))
    respelt = (" ".join(keys_of(each)) for each in respellings(words, reader.vocabulary))
    said = next((each for each in (said, *respelt) if each in moments), said)
    if said not in moments:
        hint = did_you_mean(said, moments, f"the moments are {listed(moments)}")
        raise fault(f'"{spelt(words)}" is not a moment', place_of(words), hint)
    return said


def _on_clause(reader: Reader, phrase: Phrase) -> Trigger:
    """`on success go to "Roofs"`, as a clause of an action or an option."""
    moments = reader.vocabulary.of_kind(Moment)
    keys = keys_of(phrase)
    spellings = moments.keys() | {other for other, meant in reader.vocabulary.means.items() if meant in moments}
    end = next((end for end in range(min(len(keys), 6), 1, -1) if " ".join(keys[1:end]) in spellings), None)
    moment = read_moment(reader, phrase[1 : end or 2] or phrase)
    if end is None or end == len(phrase) or moment in core.ROUND_MOMENTS:
        hint = 'it takes a moment of the action and its effects, like this: on success gain "Lucky"'
        raise fault(f'"{spelt(phrase)}" cannot be a clause', place_of(phrase), hint)
    effects = reader.effects_of(reader.joined_by_and(phrase[end:], phrase), concerned=True, moment=moment)
    return Trigger(
        moment, None, None, effects, False, next(reader.order), f"on {moment}", place_of(phrase), spelt(phrase)
    )


def read_parts(reader: Reader, phrases: tuple[Phrase, ...], where: str, owner: str = "") -> list[Part]:
    """The clauses of an action or an option, each checked for its place and against the others."""
    offers: list[Clause] = []

    def read(phrase: Phrase) -> Part:
        if keys_of(phrase[:1]) == ("on",):
            return _on_clause(reader, phrase)
        clause = reader.clause(phrase, where)
        who = clause.who
        offers.extend([clause] * (clause.word is core.MAY))
        is_another = who and (
            who.group in ("opponent", "ally") or who.by or who.names or (owner and who.name not in ("", owner))
        )
        if (is_another or (offers and isinstance(clause.word, Term) and not clause.word.approach)) and is_term_in(
            clause, where
        ):
            clause = reader.as_effect(clause)
        is_term = is_term_in(clause, where)
        fits_any_line = where != "option" and (is_result(clause) or clause.word is core.ACTS)
        if (is_term or not isinstance(clause.word, Term)) and not fits_any_line:
            check_place(clause, where)
        if is_term:
            check_narrowing(clause, where, owner)
        return clause

    parts = reader.each(split_up(reader, reader.with_checks_whole(phrases), described=where == "action"), read)
    parts += implied_skill(reader, parts, where)
    clauses = [part for part in parts if isinstance(part, Clause)]
    reader.check_agreement([clause for clause in clauses if not happens(clause, where)])
    reader.effects_of([each for each in clauses if happens(each, where) or each.word is core.DREW], concerned=True)
    return parts


def read_action(reader: Reader, line: Line, where: str) -> Action:
    name = reader.names.find(line.head)
    if not name and not reader.names.open_ended and not any(map(reader.reads, line.clauses)):
        raise reader.names.unknown(line.head)
    parts = read_parts(reader, line.clauses, where, name or "")
    actor = name or reader.names.actor(line.head)
    reader.mentions.whos.append((Who(actor), place_of(line.head)))
    if not line.clauses and line.text != "broken" and where == "action":
        raise fault("nothing follows this colon", line.place, 'write what they do, or "pass", or just "acts"')
    action = action_of(actor, line.place, parts, where)
    reader.mentions.results += [part for part in parts if isinstance(part, Clause) and is_result(part)]
    for clause in [each for each in action.chose if not isinstance(each.value, tuple)][1:]:
        raise fault("only one answer can do without its question", clause.place, 'chose "Cy" to "Which ally?"')
    return action


def improvised_way(reader: Reader, name: str, text: str) -> Option:
    """One of a system's own ways to act, as an option."""
    line = parse_clauses(Source(f"{name}: {text}", "a system's ways", text))
    if line is None:
        raise ValueError(f"{text!r} is not a list of terms")
    does = action_of("", line.place, [reader.clause(phrase, "action") for phrase in line.clauses])
    return Option(name, None, does.scope, does.effects, False, line.place, text)

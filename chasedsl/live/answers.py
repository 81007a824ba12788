"""What a typed line means at this point of the chase."""

import re
from collections.abc import Sequence

from chasedsl.engine.prompts import ChoicePrompt, Pick, RollPrompt
from chasedsl.live.now import Now, faces_clause
from chasedsl.live.record import Edit, typed_line
from chasedsl.problems import fault
from chasedsl.rules.words import Effect, LineKind, ResultWord, Term, Value
from chasedsl.script import core_words as core
from chasedsl.script.actors import check_bare_name
from chasedsl.script.names import name_in
from chasedsl.script.outline import ACTOR_KINDS
from chasedsl.script.scenario import Clause
from chasedsl.script.syntax import Line, Phrase, keys_of, spelt, spelt_line
from chasedsl.text import key, quoted

_NUMBER_FIRST = re.compile(r"([0-9]{1,4})\s*(?:,\s*(.*)|\s((?:rolled|\").*)|$)", re.IGNORECASE)
_ENDS_IN_DICE = re.compile(r"^((?!>)(?:.*,)?(?:(?!rolled|drew)[^,])*[^,\d\s]\s*[,:])\s*([0-9][0-9 ,]*)$", re.IGNORECASE)
_ONLY_NUMBERS = re.compile(r"[0-9]+(?:[\s,]+[0-9]+)*")


def picks_on_offer(now: Now) -> dict[str, Pick]:
    """What the GM can pick, by the key that picks it. Until the dice are thrown, an option can still be changed."""
    prompt = now.prompt
    if isinstance(prompt, ChoicePrompt):
        if any(pick.label[:1].isdigit() and not pick.option for pick in prompt.picks):
            return {pick.label.split()[0]: pick for pick in prompt.picks}
        return {str(number): pick for number, pick in enumerate(prompt.picks, 1)}
    options = now.chase.options(now.up) if now.up and now.asks_for_action else []
    return {str(n): Pick(option.name, f"option {quoted(option.name)}", option) for n, option in enumerate(options, 1)}


def edits_for(text: str, now: Now) -> list[Edit]:
    line = typed_line(_in_full(text, now))
    names = now.chase.scenario.reader.names
    if (
        line.shape == "plain"
        and len(line.clauses) == 1
        and line.clauses[0][0].kind != "text"
        and names.find(line.clauses[0])
    ):
        return _named_action(line.clauses[0], (), now)
    if line.shape == "plain":
        return _clauses(line.clauses, now)
    if line.shape == "labelled":
        return _labelled(line, now)
    if line.keyword in ACTOR_KINDS:
        return _newcomer(line, now)
    if line.shape in ("header", "directive", "then"):
        hint = 'to change where the chase goes, type: go to "Name"' if line.keyword in ("round", "scene") else ""
        raise fault(f'"{line.keyword}" belongs in the script, and cannot be typed during play', line.place, hint)
    if line.shape == "on" and line.head[0].key != "round":  # it stands above the actions, but is not for those now past
        line = now.record.not_for(line, now.done)
    return [now.above(spelt_line(line))] if line.shape in ("on", "option") else now.line(spelt_line(line))


def _in_full(text: str, now: Now) -> str:
    """Spell out the short answers: a pick's number or name, and dice without the word "rolled"."""
    picks, prompt = picks_on_offer(now), now.prompt
    by_label = [pick for pick in picks.values() if key(pick.label) == key(text)]
    if not by_label and isinstance(prompt, ChoicePrompt) and not prompt.is_option:
        by_label = [pick for pick in picks.values() if key(pick.label).startswith(key(text)) and not text.isdigit()]
    if len(by_label) == 1:
        return by_label[0].clause
    found = _NUMBER_FIRST.fullmatch(text)
    rest = found and (found[2] or found[3])
    are_dice = bool(rest and _ONLY_NUMBERS.fullmatch(rest))
    if found and found[1] in picks and not (are_dice and "," in str(rest)):  # "1, 8, 3" is three dice
        rest = f"rolled {rest}" if are_dice else rest
        return picks[found[1]].clause + (f", {rest}" if rest else "")
    if not _ONLY_NUMBERS.fullmatch(text):
        return _ENDS_IN_DICE.sub(r"\1 rolled \2", text)
    faces = text.replace(",", " ").split()
    if isinstance(prompt, RollPrompt):
        return faces_clause(prompt, faces)
    if prompt and prompt.is_option:
        return f"rolled {' '.join(faces)}"
    raise fault(f"{text} is not one of the answers", hint='"help" lists what can be typed now')


def _labelled(line: Line, now: Now) -> list[Edit]:
    kind = line.head[0].key
    if not any(name.split()[0] == kind for name in now.chase.scenario.vocabulary.of_kind(LineKind)):
        return _named_action(line.head, line.clauses, now)
    prompt, names = now.prompt, now.chase.scenario.reader.names
    if isinstance(prompt, RollPrompt) and prompt.line and prompt.actor:
        actor = names.actor(line.head[len(prompt.kind.split()) :] or line.head)
        if now.chase.scenario.cast.get(actor) == now.chase.role(prompt.actor):
            return [Edit("swap", now.round, spelt_line(line), (prompt.line.place.id,))]
    return [now.above(spelt_line(line))]


def _named_action(head: Phrase, phrases: Sequence[Phrase], now: Now) -> list[Edit]:
    chase = now.chase
    actor = chase.scenario.reader.names.actor(head)
    if now.ended or not now.round:
        raise fault("nobody acts " + ("once the chase is over" if now.ended else "before round 1"), head[0].place)
    if actor not in chase.scenario.cast or not chase.is_running(actor):
        if chase.status(actor) != "waiting":
            raise fault(f"{actor} has left the chase", head[0].place)
        hint = (
            "a newcomer joins once this roll is done; " * (chase.acting in now.done)
            + f"to bring one in: pursuer {spelt(head)}"
        )
        raise fault(f"{actor} has not joined the chase", head[0].place, hint)
    if actor in now.done:
        hint = f'"undo" goes back; for an effect, type it with: for {spelt(head)}'
        raise fault(f"{actor} has already acted in this round", head[0].place, hint)
    # A guess or the like, given out of turn, is no bid to go first.
    asked_aside = isinstance(now.prompt, ChoicePrompt) and not now.prompt.is_option and bool(phrases)
    order = now.in_place(actor) if asked_aside or actor == now.actor else now.first(actor)
    return [order, *_on_action(actor, [(phrase, _read(phrase, now, "action")) for phrase in phrases], now)]


def _read(phrase: Phrase, now: Now, where: str) -> Clause | None:
    """None for an `on` clause, which only an action can hold."""
    return None if keys_of(phrase)[0] == "on" else now.chase.scenario.reader.clause(phrase, where)


def _is_result(clause: Clause) -> bool:
    return clause.word is core.ROLLED or isinstance(clause.word, ResultWord)


def _is_approach(clause: Clause) -> bool:
    return isinstance(clause.word, Term) and clause.word.approach


def _needs_a_roll(clause: Clause) -> bool:
    return clause.word is core.OPTION or _is_result(clause) or (isinstance(clause.word, Term) and clause.word.of_roll)


def _contradicts(new: Clause, old: Clause) -> bool:
    piles_up = new.adds or old.adds or isinstance(new.word, Effect | Value) or new.word in (core.CHOSE, core.DREW)
    return (
        (new.word.name == old.word.name and not piles_up)
        or (isinstance(old.word, ResultWord) and _is_result(new))
        or (old.word is core.OPTION and _is_approach(new))
        or (new.word is core.OPTION and _is_approach(old))
        or (new.word is core.PASS and _needs_a_roll(old))
        or (old.word is core.PASS and (_needs_a_roll(new) or _is_approach(new)))
    )


def _on_action(actor: str, typed: Sequence[tuple[Phrase, Clause | None]], now: Now) -> list[Edit]:
    """Add clauses to an action, in place of any that they would contradict."""
    if not typed:
        return []
    clauses, texts = [clause for _, clause in typed if clause], [spelt(phrase) for phrase, _ in typed]
    chooses = any(clause.word in (core.OPTION, core.PASS) or _is_approach(clause) for clause in clauses)
    prompt = now.prompt
    if isinstance(prompt, ChoicePrompt) and prompt.is_option and prompt.actor == actor and not chooses:
        texts[:0] = [prompt.picks[prompt.default].clause] * any(map(_is_result, clauses))

    def gives_way(old: Clause) -> bool:
        return any(_contradicts(new, old) for new in clauses)

    lines = now.record.rounds[now.round].actions.get(actor) or now.record.every.actions.get(actor)
    old = [clause for phrase in (lines[0].clauses if lines else ()) if (clause := _read(phrase, now, "action"))]
    misfit = (
        isinstance(prompt, RollPrompt) and prompt.misfit and prompt.actor == actor and any(map(_is_result, clauses))
    )
    dropped = tuple(each.place.id for each in old if gives_way(each) or (misfit and _is_result(each)))
    return [Edit("drop", now.round, names=dropped)] * bool(dropped) + [
        Edit("clauses", now.round, ", ".join(texts), (actor,))
    ]


def _clauses(phrases: Sequence[Phrase], now: Now) -> list[Edit]:
    """Sort bare clauses into those for the roll that is asked for, and those that are a line of the round."""
    prompt = now.prompt
    typed = [(phrase, _read(phrase, now, "action")) for phrase in phrases]
    draws = any(clause and clause.word is core.DRAW for _, clause in typed)
    lines = [clause for _, clause in typed if clause and _is_line(clause, draws)]
    rest = [(phrase, clause) for phrase, clause in typed if clause not in lines]
    edits = now.line(", ".join(_as_line(clause, now) for clause in lines)) if lines else []
    if not rest:
        return edits
    if prompt and prompt.actor and now.asks_for_action:
        return [*edits, now.in_place(prompt.actor), *_on_action(prompt.actor, rest, now)]
    if isinstance(prompt, RollPrompt) and prompt.kind != "drew":
        return edits + now.answer(prompt, ", ".join(spelt(phrase) for phrase, _ in rest))
    phrase, clause = rest[0]
    if isinstance(prompt, RollPrompt) and len(rest) == 1 and clause and clause.word in (core.ROLLED, core.DREW):
        return edits + now.answer(prompt, faces_clause(prompt, clause.value))
    wanted = f"the {prompt.roll.says} for {prompt.purpose}" if isinstance(prompt, RollPrompt) else ""
    hint = f"first give {wanted}: type its number, or press Enter" if wanted else '"undo" goes back'
    raise fault("no action is waiting for this", phrase[0].place, hint)


def _is_line(clause: Clause, draws: bool) -> bool:
    word = clause.word
    if isinstance(word, Effect | Value):
        return True
    if isinstance(word, Term):
        return bool(clause.who) or clause.rounds is not None or _is_for_all(clause)
    return word is core.DREW and draws


def _is_for_all(clause: Clause) -> bool:
    word = clause.word
    return isinstance(word, Term) and (
        "action" not in word.where or (word.ambient and key(clause.text).startswith(word.name))
    )


def _as_line(clause: Clause, now: Now) -> str:
    """A clause with all that the GM left unsaid: whom it is for, and that a term is for the rest of this round."""
    word, scenario = clause.word, now.chase.scenario
    is_term = isinstance(word, Term) and not isinstance(word, Value)
    shared = isinstance(word, Value) and word.shared and word.shared(scenario)
    personal = (isinstance(word, Effect) and word.personal) or (isinstance(word, Value) and not shared)
    whom = ""
    if clause.who and clause.who.group in ("actor", "opponent") and now.actor:
        others = [now.actor] if clause.who.group == "actor" else now.chase.opponents(now.actor)
        lasting = "" if clause.rounds is None and not is_term else _lasting(clause)
        return ", ".join(f"{clause.words} for {now.record.spelling(name)}{lasting}" for name in others)
    if not clause.who and is_term and _is_for_all(clause):
        holds_effects = "{effects}" in " ".join(word.written_as())
        is_personal = isinstance(word, Term) and word.can_be_personal
        whom = " for everyone" if is_personal and (now.done or holds_effects) else ""
    elif not clause.who and (personal or is_term):
        if now.actor is None and word is not core.DRAW:
            raise fault("say whom this is for", clause.place, f"like this: {clause.text} for NAME")
        whom = f" for {now.record.spelling(now.actor)}" if now.actor else ""
    return clause.text + whom + (_lasting(clause) if is_term and clause.rounds is None else "")


def _lasting(clause: Clause) -> str:
    if clause.rounds == 0 or (clause.rounds is None and "action" not in clause.word.where):
        return " from now on"
    return f" lasting {clause.rounds or 1} round{'s' * ((clause.rounds or 1) > 1)}"


def _newcomer(line: Line, now: Now) -> list[Edit]:
    scenario = now.chase.scenario
    if not line.head:
        raise fault(f"this {line.keyword} has no name", line.place, f"like this: {line.keyword} Wolf: traits")
    name = scenario.reader.names.find(line.head)
    if name in scenario.cast and (now.chase.status(name or "") != "waiting" or line.keyword == "actor"):
        hint = f"to change a trait, type it with: for {spelt(line.head)} from now on"
        raise fault(f"{name_in(line.head)} is already in the chase", line.head[0].place, hint)
    if [token.kind for token in line.head] != ["text"] and not name:
        check_bare_name(scenario.reader, line.keyword, line.head)
    traits = f": {', '.join(map(spelt, line.clauses))}" if line.clauses else ""
    edits = [Edit("actor", text=f"actor {spelt(line.head)}{traits}")] if traits or not name else []
    if line.keyword == "actor":
        return edits
    return edits + now.line(f"{spelt(line.head)} joins the {'prey' if line.keyword == 'prey' else 'pursuers'}")

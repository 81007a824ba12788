"""What the GM sees at a prompt."""

from collections.abc import Iterator

from msgspec.structs import replace

from chasedsl.engine import turns
from chasedsl.engine.prompts import ChoicePrompt, Pick, RollPrompt
from chasedsl.live.answers import picks_on_offer
from chasedsl.live.now import Now
from chasedsl.live.session import Stage
from chasedsl.problems import ChaseError
from chasedsl.rules.rulebook import blaming
from chasedsl.rules.system import Prospects
from chasedsl.rules.words import ResultWord, Term, Value
from chasedsl.script.vocabulary import CORE
from chasedsl.text import listed, padded, width
from chasedsl.views.page import GAP, Line, line
from chasedsl.views.reference import spellings
from chasedsl.views.transcript import Narrator


def panel(stage: Stage, narrator: Narrator) -> list[Line]:
    with blaming(stage.game.chase.scenario.rules.plugins), stage.game.chase.supposing():
        return [*_standing(stage.now, narrator), *_question(stage)]


def label(now: Now) -> str:
    prompt = now.prompt
    if isinstance(prompt, RollPrompt) and prompt.kind == "drew":
        return prompt.purpose
    return prompt.actor or "" if prompt else "over" if now.ended else "stuck"


def _standing(now: Now, narrator: Narrator) -> Iterator[Line]:
    chase = now.chase
    title = f": {chase.block.title}" if chase.block and chase.block.title else ""
    where = (
        "The chase is over" if now.ended else f"Round {now.round} of {chase.limit[0]}{title}" if now.round else "Setup"
    )
    yield line((f"── {where} ──", "heading"))
    bars, notes = list(chase.scenario.rules.system.bars(chase)), {name: _notes(now, name) for name in chase.actors()}
    for bar, row in zip(bars, narrator.bars(bars), strict=True):
        note = notes.pop(bar.actor, "") if bar.actor else ""
        yield line(*row.parts, (f"  {note}" if note else "", "note"), depth=1, kind="row")
    for note in dict.fromkeys(filter(None, notes.values())):
        yield line(f"{listed(name for name in notes if notes[name] == note)}: ", (note, "note"), depth=1)


def _notes(now: Now, actor: str) -> str:
    """An actor's conditions, and the values worth watching: those that last beyond the chase."""
    chase = now.chase
    lasting = (word for word in chase.scenario.vocabulary.of_kind(Value).values() if word.carries)
    values = [f"{word.name} {value}" for word in lasting if (value := chase.value(actor, word.name))]
    return ", ".join([*values, *chase.conditions(actor)])


def _question(stage: Stage) -> Iterator[Line]:
    now, prompt = stage.now, stage.now.prompt
    if prompt is None:
        yield line('"undo" goes back, and "quit" leaves.' if now.ended else 'Type a way round the error, or "undo".')
    elif isinstance(prompt, RollPrompt):
        yield from _roll(now, prompt)
    elif prompt.is_option:
        yield line((prompt.actor, "name"), " is up.")
        yield from _options(now, prompt)
    else:
        yield line((prompt.question, "name"))
        shown = [
            (key, pick.label.removeprefix(key).strip(), pick is prompt.picks[prompt.default])
            for key, pick in picks_on_offer(now).items()
        ]
        parts = [
            part for key, text, default in shown for part in ((key, "heading"), f" {text}{' ◂ Enter' * default}   ")
        ]
        yield line(*parts, depth=1)  # type: ignore[arg-type]


def _chance(prospects: Prospects) -> str:
    return f"{prospects.success:.0%}, averages {prospects.progress:.1f}" if prospects.roll else "no roll"


def _roll(now: Now, prompt: RollPrompt) -> Iterator[Line]:
    if prompt.misfit:
        yield line((f"What the script has written does not fit: {prompt.misfit.message}.", "bad"))
    chance = ""
    if prompt.kind == "action" and prompt.actor:
        yield line((prompt.actor, "name"), " is up. ", (prompt.roll.why, "faint"))
        chance = f"  ({_chance(turns.chances(now.chase, prompt.actor, prompt.roll))})"
    else:
        whose = f" for {prompt.actor}" if prompt.actor else ""
        yield line(
            (prompt.purpose[:1].upper() + prompt.purpose[1:] + whose, "name"),
            (f". {prompt.roll.why}" if prompt.roll.why else "", "faint"),
        )
    yield line("Roll ", (prompt.roll.says, "heading"), chance, depth=1)
    if picks := picks_on_offer(now):
        yield line(
            (f"Or change to: {' · '.join(f'{key} {pick.label}' for key, pick in picks.items())}", "faint"), depth=1
        )


def _options(now: Now, prompt: ChoicePrompt) -> Iterator[Line]:
    picks = picks_on_offer(now)
    size = max(width(pick.label) for pick in picks.values())
    for key, pick in picks.items():
        says, chance = _outlook(now, prompt.actor, pick)
        default = " ◂ Enter" if pick is prompt.picks[prompt.default] else ""
        yield line(
            (f"{key} ", "heading"), (padded(pick.label, size), "name"), f"  {chance}", (default, "good"), depth=1
        )
        yield line((" · ".join(filter(None, (says, pick.option.text if pick.option else ""))), "faint"), depth=2)


def _outlook(now: Now, actor: str, pick: Pick) -> tuple[str, str]:
    try:
        prospects = now.chase.prospects(actor, pick.option)
    except ChaseError as error:
        return error.problems[0].message, "cannot be rolled"
    return prospects.roll.says if prospects.roll else "", _chance(prospects)


def help_lines(now: Now) -> Iterator[Line]:
    rows = [*_answers(now), *_improvising(now)]
    rows += [
        ("undo, redo", "Go back a step, or forward again. With a number, that many."),
        ("odds", "The chances from this moment."),
    ]
    rows += [("quit", "Leave. Everything is saved already.")]
    yield GAP
    for typed, does in rows:
        yield replace(line((padded(typed, 24) + "  ", "name"), does, depth=1), hangs=26)


def _answers(now: Now) -> Iterator[tuple[str, str]]:
    prompt, vocabulary = now.prompt, now.chase.scenario.vocabulary
    if picks := picks_on_offer(now):
        yield listed(list(picks)[:6], "or"), "Pick from the list."
    if isinstance(prompt, ChoicePrompt) and not prompt.is_option:
        yield "Enter", f'Answer "{prompt.picks[prompt.default].label}".'
    elif prompt:
        yield "Enter", "The program rolls" + ("." if isinstance(prompt, RollPrompt) else ", with the marked option.")
        drawn = isinstance(prompt, RollPrompt) and prompt.kind == "drew"
        yield (
            "drew N" if drawn else "rolled N N…",
            "The dice as they fell. The numbers alone will do, unless they pick an option.",
        )
        if not drawn:
            results = (spellings(word)[0] for word in vocabulary.of_kind(ResultWord).values())
            yield "a result", f"{listed(results, 'or')}."
    if now.up or (isinstance(prompt, ChoicePrompt) and prompt.is_option):
        terms = (
            word
            for word in vocabulary.words
            if isinstance(word, Term) and word.of_roll and vocabulary.owners[word] != CORE
        )
        yield "terms of this roll", ", ".join(form for word in terms for form in spellings(word))
        yield '"text", pass', "Describe the action, or give it up. Join any of these with commas."


def _improvising(now: Now) -> Iterator[tuple[str, str]]:
    chase = now.chase
    if now.ended:
        yield 'note "…", gain "X" for NAME', "Add to the ending."
        return
    waiting = [name for name in chase.running() if name not in now.done and name != now.actor]
    if waiting and now.round:
        yield f"{waiting[0]}: …", "Someone else goes first. The name alone will do."
    yield (
        'gain "Winded" for NAME',
        f'Any effect or term, now. Without "for", it is for {now.actor or "nobody"}. Tab completes.',
    )
    if titles := [block.title for block in chase.scenario.destinations.values()]:
        yield 'go to "Name"', f"Choose the next round: {listed(titles[:8], 'or')}."
    yield "pursuer NAME: traits", "Someone new joins. So with prey."
    yield "escaped for prey", 'End the chase. Also "caught for NAME" and "out for NAME".'

"""What `help` and `history` show during play."""

from collections.abc import Iterator

from msgspec.structs import replace

from chasedsl.engine.prompts import OPTION_QUESTION, ChoicePrompt, RollPrompt
from chasedsl.history.events import DiceRolled
from chasedsl.live.now import OVER, Now
from chasedsl.live.reading import picks_on_offer
from chasedsl.live.session import Answered, Sitting
from chasedsl.prep.words import ResultWord, Term
from chasedsl.script.clauses.vocabulary import CORE
from chasedsl.text import counted, listed, padded, width
from chasedsl.views.page import GAP, Passage, line
from chasedsl.views.reference import spellings

_WIDEST_COLUMN = 36


def history_rows(sitting: Sitting) -> list[tuple[str, str, str, str]]:
    """Each answer's number, what was asked, what was typed, and what came of it."""
    rolls = {each.prompt: each for each in sitting.game.events if isinstance(each, DiceRolled)}
    return [
        (str(n), asked(each), each.given.typed or "Enter", _came_to(each, rolls.get(each.roll)))
        for n, each in enumerate(sitting.answers, 1)
    ]


def history_lines(sitting: Sitting) -> Iterator[Passage]:
    rows = history_rows(sitting)
    sizes = [min(_WIDEST_COLUMN, max((width(row[column]) for row in rows), default=0)) for column in range(3)]
    yield GAP
    for number, prompt, typed, outcome in rows:
        cells = (number.rjust(sizes[0]), padded(prompt, sizes[1]), padded(typed, sizes[2]))
        yield line(
            (f"{cells[0]}  ", "heading"),
            (f"{cells[1]}  ", "faint"),
            (f"{cells[2]}  ", "name"),
            outcome,
            depth=1,
            kind="row",
        )
    yield line('To correct one: "fix", its number, and the right answer.' if rows else "Nothing has been answered yet.")
    yield from kept_lines(sitting)


def kept_lines(sitting: Sitting) -> Iterator[Passage]:
    if kept := sum(map(len, sitting.kept.values())):
        yield line((f"{counted(kept, 'later answer')} will be used when asked for again.", "note"))


def asked(answer: Answered) -> str:
    id = answer.prompt
    if id == OVER:
        return "the ending"
    about = [id.actor or "", "" if id.purpose == OPTION_QUESTION else id.purpose]
    return ", ".join([f"round {id.round}" if id.round else "setup", *filter(None, about)])


def _came_to(answer: Answered, roll: DiceRolled | None) -> str:
    if roll is None:
        return ""
    whose = f"{roll.actor}: " if roll.actor and roll.actor != answer.prompt.actor else ""
    faces = " ".join(map(str, roll.faces))
    return whose + " → ".join(dict.fromkeys(filter(None, (faces, roll.result))))


def help_lines(now: Now) -> Iterator[Passage]:
    rows = [*_answers(now), *_improvising(now)]
    rows += [
        ("undo, redo", "Go back a step, or forward again. With a number, that many."),
        ("history, fix 3 rolled 18", "List the answers by number. Correct one, and keep the later ones."),
        ("status, status players", "Everyone in full, or as much as the players may see."),
        ("odds", "The chances from this moment."),
    ]
    rows += [("quit", "Leave. Everything is saved already.")]
    yield GAP
    for typed, does in rows:
        yield replace(line((padded(typed, 24) + "  ", "name"), does, depth=1), hangs=26)


def _answers(now: Now) -> Iterator[tuple[str, str]]:
    prompt, vocabulary = now.prompt, now.frame.scenario.vocabulary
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
    waiting = [name for name in chase.running() if now.coming_line(name) and name != now.actor]
    if isinstance(now.prompt, RollPrompt) and now.prompt.is_on_own_line:
        yield "NAME: …", f"Someone else makes this {now.prompt.kind} roll, or makes it another way."
    elif waiting and now.round:
        yield f"{waiting[0]}: …", "Someone else goes first. The name alone will do."
    yield (
        'gain "Winded" for NAME',
        f'Any effect or term, now. Without "for", it is for {now.actor or "nobody"}. Tab completes.',
    )
    if titles := [block.title for block in chase.scenario.destinations.values()]:
        yield 'go to "Name"', f'Choose the next round: {listed(titles[:8], "or")}. Add "for NAME" to split the party.'
    yield "check SKILL", 'Call for a roll beside the action. Add what comes of it: ", on failure skip".'
    if clocks := [clock.name for clock in chase.scenario.clocks.values()]:
        yield 'tick "Name"', f"Move a clock: {listed(clocks[:8], 'or')}."
    yield "pursuer NAME: traits", "Someone new joins. So with prey."
    yield "custom trait NAME", "Start counting something of your own."
    yield "escaped for prey", 'End the chase. Also "caught for NAME" and "out for NAME".'

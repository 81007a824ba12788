"""Whatever a plugin gets wrong, the message names it."""

from pathlib import Path

import pytest

from helpers import DISTANCE, EDGE, write

SCRIPT = EDGE + "setup\nlimit 2 rounds\nround 1\nexpect Tom: running\n"

FAULTS = {
    "is not python": ("def oops(:", 'house.py:2: error: the plugin "house" failed to load: SyntaxError'),
    "fails to import": ("import nowhere", "failed to load: ModuleNotFoundError"),
    "exits": ("raise SystemExit(0)", "failed to load"),
    "has no hooks": ("x = 1", "has no hooks"),
    "forgets the mark": ("def react(chase): pass", "not marked as a hook"),
    "misspells a hook": ("@hook\ndef modifers(chase): pass", 'did you mean "modifiers"?'),
    "has an unknown argument": ("@hook\ndef react(game): pass", "def react(chase, actor, moment)"),
    "gives a default": ("@hook\ndef react(chase, actor=None): pass", "a default"),
    "omits the subject": ("@hook\ndef change_roll(chase): pass", 'without the argument "roll"'),
    "jumps the queue": ("@hook(tryfirst=True)\ndef react(chase): pass", "the script sets the order"),
    "returns a number": ("@hook\ndef modifiers(name): return -1", "it should give a Modifier"),
    "swaps its fields": ("@hook\ndef modifiers(name): yield Modifier(-1, 'tired')", "label is of type str"),
    "returns from react": ("@hook\ndef react(moment): return 'skip'", "it should give nothing"),
    "yields in react": ("@hook\ndef react(moment): yield 'skip'", "it should give nothing"),
    "returns another kind": ("@hook\ndef change_roll(roll): return 3", "a Roll, or None"),
    "makes up a status": (
        """
        @hook
        def change_outcome(outcome): return Outcome('gone')
        @hook
        def react(chase): chase.finish('Tom', 'caught')
        """,
        "status is one of",
    ),
    "makes up an actor": ("@hook\ndef change_order(order): return ['Zed']", "Zed"),
    "raises": (
        "@hook\ndef react(moment):\n  if moment == 'round end': 1 / 0",
        'house.py:4: error: the plugin "house" failed: ZeroDivisionError',
    ),
    "misspells a value": ("@hook\ndef react(chase): chase.value('Tom', 'sped')", 'did you mean "speed"?'),
    "misspells an effect": ("@hook\ndef react(chase): chase.do('Tom', 'skipp')", 'did you mean "skip"?'),
    "gives to nobody": ("@hook\ndef react(chase, actor): chase.gain(actor, 'X')", "nobody in the chase is called None"),
    "remembers a list": ("@hook\ndef react(chase): chase.remember(None, 'x', [])", "cannot remember"),
    "acts while asked": ("@hook\ndef modifiers(chase, actor): chase.gain(actor, 'X')", "only answer"),
    "claims a word": ("@hook\ndef vocabulary(): yield Flag('tireless', '')", 'which the plugin "edge" already has'),
    "claims a form": (
        "@hook\ndef vocabulary(): yield Flag('zip', '', forms=['rote'])",
        'which the plugin "edge" already has',
    ),
    "has an unknown slot": ("@hook\ndef vocabulary(): yield Term('zip', '', forms=['zip {zap}'])", "unknown slot"),
    "declares a string": ("@hook\ndef vocabulary(): yield 'tired'", "a Word or System"),
    "is for another system": (
        "@hook\ndef vocabulary(): yield Variant('house', '', of='distance')",
        "not of rules edge",
    ),
    "reads faces": ("@hook\ndef change_throw(throw): throw.faces", "by_faces=True"),
    "asks about nobody": ("@hook\ndef react(chase, actor): chase.choose(actor, 'Wind?', ['Calm'])", "called None"),
    "catches a pursuer": ("@hook\ndef react(chase): chase.finish('Hound', 'caught')", "prevailed or out"),
    "repeats an actor": ("@hook\ndef change_order(order): return [*order, 'Tom']", "at most once"),
    "asks for ever": ("@hook\ndef modifiers(chase, actor): chase.value(actor, 'speed')", "RecursionError"),
    "divides by 0": ("@hook\ndef modifiers(name): yield Modifier('half', divide=0)", "divide by 0"),
    "hurts nobody": ("@hook\ndef react(chase, actor): chase.do(actor, '1 bashing')", "needs an actor"),
    "makes up a side": ("@hook\ndef change_edge(side): return 'left'", '"left"'),
    "misspells a moment": ("@hook\ndef react(moment):\n  if moment == 'round ends': pass", 'mean "round end"?'),
    "misspells a moment in a match": (
        "@hook\ndef react(moment):\n  match moment:\n    case 'turn' | 'sucess': pass",
        'house.py:5: error: the plugin "house" waits for "sucess"',
    ),
    "misspells a modifier": ("@hook\ndef modifiers(name):\n  if name in ('dice', 'sped'): pass", 'mean "speed"?'),
    "misspells a term": ("@hook\ndef react(chase): chase.term('Tom', 'rot')", 'did you mean "rote"?'),
    "gives a word a wrong field": ("@hook\ndef vocabulary(): yield Value('heat', '', change=3)", "a function"),
    "has words after effects": (
        "@hook\ndef vocabulary(): yield Term('zip', '', forms=['zip {effects} at {number}'])",
        "it comes last",
    ),
    "rolls for ever": ("@hook\ndef react(chase):\n  while True: chase.roll('Tom', 'Again', die(6))", "for ever"),
    "loops": ("@hook\ndef react(chase, moment): chase.moment('again')", "for ever"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_the_plugin_and_leaves_no_log(chase, plugin, fault):
    code, saying = FAULTS[fault]
    done = chase("run", write("a.chase", SCRIPT), "--log", "a.jsonl", "--plugin", *plugin(code))
    assert done.status == 1
    assert saying in done.err
    assert '"house"' in done.err
    assert "Traceback" not in done.err
    assert not Path("a.jsonl").exists()


@pytest.mark.parametrize("command", ["run", "test", "odds", "sheet"])
def test_debug_shows_the_plugins_own_traceback(chase, plugin, command):
    files = plugin("@hook\ndef react(moment):\n  1 / 0")
    assert (
        'File "house.py", line 4, in react'
        in chase(command, write("a.chase", SCRIPT), "--plugin", *files, "--debug").err
    )


def test_a_piped_game_that_is_left_at_a_fault_fails(chase, plugin):
    done = chase("play", write("a.chase", SCRIPT), "--plugin", *plugin("@hook\ndef react(moment):\n  1 / 0"))
    assert (done.status, "ZeroDivisionError" in done.err) == (1, True)


def test_two_plugins_that_claim_one_word_are_both_named(chase, plugin):
    files = [plugin("@hook\ndef vocabulary(): yield Flag('tired', '')", name)[0] for name in ("one", "two")]
    done = chase("check", write("a.chase", SCRIPT), "--plugin", files[0], "--plugin", files[1])
    assert 'the plugin "two" claims the word "tired", which the plugin "one" already has' in done.err


CHEATS = {
    "a counter": "count = 0\n@hook\ndef react(moment):\n  global count\n  count += moment == 'round end'",
    "a set": """
    seen = set()
    @hook
    def react(actor, moment):
      if moment == 'failure' or moment == 'success': seen.add(actor)
    """,
    "an object": "class Box: pass\nbox = Box()\n@hook\ndef react(chase, moment):\n  box.round = chase.round",
    "random": """
    import random
    @hook
    def react(chase, moment):
      if moment == 'round end' and random.random() < 1e-9: chase.say('!')
    """,
    "its own generator": "import random\nrng = random.Random(1)\n@hook\ndef react(moment):\n  rng.random()",
    "the system's dice": """
    import secrets
    @hook
    def react(chase, moment):
      chase.remember(None, 'x', secrets.randbits(60))
    """,
}


@pytest.mark.parametrize("command", ["test", "odds"])
@pytest.mark.parametrize("cheat", CHEATS)
def test_state_or_dice_outside_the_fold_are_caught(chase, plugin, cheat, command):
    innocent = plugin("@hook\ndef modifiers(name): pass", "innocent")
    done = chase(command, write("a.chase", SCRIPT), "--plugin", *innocent, "--plugin", *plugin(CHEATS[cheat]))
    assert done.status == 1
    assert 'the plugin "house"' in done.err
    assert "chase.remember" in done.err
    assert "innocent" not in done.err


@pytest.mark.parametrize("command", ["test", "odds"])
def test_a_rule_that_only_holds_while_narrating_is_caught(chase, plugin, command):
    files = plugin(
        "@hook\ndef react(chase, moment):\n  if moment == 'round end' and chase.narrating: chase.gain_ground('Tom', 1)"
    )
    assert (
        'because of the plugin "house", the chase goes another way'
        in chase(command, write("a.chase", SCRIPT), "--plugin", *files).err
    )


def test_a_score_that_the_system_does_not_know_is_refused(chase, plugin):
    files = plugin("@hook\ndef change_roll(roll): return roll.but(dice=die(100))")
    assert 'because of the plugin "house", a roll scored' in chase("odds", "rooftops", "--plugin", *files).err


def test_state_cannot_be_kept_on_the_chase(chase, plugin):
    done = chase("run", write("a.chase", SCRIPT), "--plugin", *plugin("@hook\ndef react(chase): chase.mine = 1"))
    assert 'the plugin "house" failed: AttributeError' in done.err


def test_a_variant_file_leaves_the_other_systems_of_a_folder_alone(chase):
    code = "from chasedsl.plugin import *\n@hook\ndef vocabulary(): yield Variant('house', '', of='edge')\n"
    plugin = write(
        "house.py", code + "@hook\ndef react(chase, moment):\n if moment == 'round start': chase.gain('Tom', 'X')"
    )
    write("camp/a.chase", EDGE + 'round 1\nexpect Tom: has "X"')
    write("camp/b.chase", DISTANCE + "round 1\nexpect distance 20")
    assert "2 passed" in chase("test", "camp", "--plugin", plugin).out
    assert chase("check", "camp", "--plugin", plugin).status == 0
    assert "not of rules distance" in chase("run", "camp/b.chase", "--plugin", plugin).err
    chase("play", "camp/b.chase", "--log", "b.jsonl")
    assert chase("export", "b.jsonl", "--plugin", plugin).status == 0


@pytest.mark.parametrize(
    ("roll", "saying"),
    [
        ('Roll(chase.dice(actor, "2d6"), "2d6")', "a Roll whose dice is of type Handful"),
        ('chase.dice(actor, "2d6").dice', "it should give a Roll"),
        ('Roll(Dice(chase.dice(actor, "2d6")), "2d6")', "a fault in the plugin"),
    ],
)
def test_a_system_that_mistakes_a_roll_for_its_dice_is_named(chase, roll, saying):
    code = f"""
        from chasedsl.plugin import *
        class Mine(System):
            def roll(self, chase, actor): return {roll}
        @hook
        def vocabulary(): yield Mine()
    """
    said = chase("run", write("a.chase", "rules mine\npursuer A\nprey B"), "--plugin", write("mine.py", code)).err
    assert ('plugin "mine"' in said, saying in said) == (True, True), said

import json

from helpers import write

PARTY = "custom trait fatigue\nactor Tom: dice 5, willpower 4, health 9, 1 bashing\n"
FIRST = """
    rules edge
    include "party.chase"
    custom trait luck 2
    limit 1 round
    edge prey
    prey Tom
    pursuer Hound: dice 1
    round 1
      Tom: spend willpower, 2 successes, 2 lethal, fatigue +3, luck -1, gain "Soaked", gain "Dazed" lasting 5 rounds
      Hound: pass
"""
NEXT = """
rules edge
  include "party.chase"
  limit 1 round
  edge prey
prey TOM: willpower 6
pursuer Wolf: dice 1
round 1
  Tom: pass
  Wolf: pass
"""


def tom(chase, log):
    return json.loads(chase("replay", log, "--json").out)["actors"]["Tom"]


def test_a_series_of_chases_carries_things_over_by_name(chase):
    write("party.chase", PARTY)
    chase("run", write("first.chase", FIRST), "--log", "1.jsonl")
    done = chase("run", write("next.chase", NEXT), "--after", "1.jsonl", "--log", "2.jsonl")
    for row in ("Tom's willpower 6 → 5", "Tom's lethal 0 → 2", "Tom's fatigue 0 → 3", 'Tom gains "Soaked"'):
        assert f"{row} (carried over)" in done.out
    assert "Tom's luck 1 is not carried over" in done.err
    assert chase("replay", "2.jsonl").out == done.out
    chase("run", "next.chase", "--after", "2.jsonl", "--log", "3.jsonl")
    for log in ("2.jsonl", "3.jsonl"):
        values = {
            name: tom(chase, log)["values"][name] for name in ("willpower", "bashing", "lethal", "fatigue", "total")
        }
        assert values == {"willpower": 5, "bashing": 1, "lethal": 2, "fatigue": 3, "total": 0}
        assert tom(chase, log)["conditions"] == ["Soaked"]


def test_one_who_joins_later_brings_its_things_then(chase):
    write("party.chase", PARTY)
    chase("run", write("first.chase", FIRST), "--log", "1.jsonl")
    script = write(
        "next.chase",
        NEXT.replace("prey TOM: willpower 6", "prey Ann: dice 1").replace("Tom: pass", "Tom joins the prey"),
    )
    assert (
        "Tom joins the prey.\n  Tom's willpower 4 → 3 (carried over)" in chase("run", script, "--after", "1.jsonl").out
    )


def test_a_log_with_nobody_in_common_is_refused(chase):
    chase("run", "pickpocket", "--log", "1.jsonl")
    assert "nobody in this log is in the new chase" in chase("run", "junkyard", "--after", "1.jsonl").err

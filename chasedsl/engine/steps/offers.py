"""The script's own questions: whether to take an offer, and which ally."""

from collections.abc import Sequence

from chasedsl.engine.frame import Frame
from chasedsl.engine.standing.facts import members
from chasedsl.history.state import ENDED, FOLLOWING
from chasedsl.prep.pieces import Who

WHICH_ALLY = "Which ally?"
YES, NO = "Yes", "No"


def _answer(frame: Frame, actor: str, question: str, answers: Sequence[str], default: str) -> str:
    """Outside a round there is no action to write an answer on."""
    is_in_round = frame.read(FOLLOWING) and not frame.read(ENDED)
    return frame.chase.choose(actor, question, answers, default) if is_in_round else default


def accepts(frame: Frame, actor: str, question: str) -> bool:
    answer = _answer(frame, actor, question, (NO, YES), NO)
    frame.chase.remark(f"{question} {actor} says {answer.lower()}.")
    return answer == YES


def whom(frame: Frame, who: Who, actor: str | None) -> Sequence[str]:
    """Those whom an effect is for. Of several allies, it is one."""
    group = members(frame, who, actor)
    if who.group != "ally" or len(group) < 2 or actor is None:
        return group
    return (_answer(frame, actor, WHICH_ALLY, group, frame.scenario.rules.system.hindmost(frame.chase, group)),)

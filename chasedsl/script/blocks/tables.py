"""Reading a random table, or the table of results."""

import re
from itertools import pairwise

from chasedsl.prep import core_words as core
from chasedsl.prep.pieces import ENDLESS, Branch, Row, Table
from chasedsl.prep.words import Effect, ResultWord, Term
from chasedsl.problems import Source, fault
from chasedsl.script.blocks.outline import Section
from chasedsl.script.blocks.skills import check_in, split_up
from chasedsl.script.blocks.titles import leading_name, sounds_like_a_rule
from chasedsl.script.clauses.conditions import read_condition
from chasedsl.script.clauses.reader import Reader
from chasedsl.syntax.lines import Line, Phrase, as_text, keys_of, spelt
from chasedsl.syntax.parse import parse_clauses
from chasedsl.text import cited, quoted

MOST_FACES = 10_000
_HIGHEST_SUM, _LONGEST_ROW = 1000, 1000
DICE = r"\(?([0-9]{0,9})d([0-9]{1,9}|%)\)?"
_FACES = r"(?:- )?([0-9]{1,18}(?: ?[-,] ?[0-9]{1,18})*)(\+?| or (?:more|over|higher))[.)]?"
_SCORES = (
    r"(?:- )?(-?[0-9]{1,18})(?: ?(?:-|,|to) ?(-?[0-9]{1,18}))?(?:(\+| or (?:more|over|higher))|(-| or [a-z]+))?[.)]?"
)
_VERDICTS = ("success", "failure")
_RULE = r"[-: ]+"
_QUOTED = r'["“„][^"“”]*["”]'
_PARTS = r"[,;:.!?()\t]|\s[-–—]\s|[–—](?![0-9])|\b(?:and|or|then)\b"
_RANGE = re.compile(r"([0-9]{1,18})(?:-([0-9]{1,18}))?")


def number_range(words: Phrase) -> tuple[str, str] | None:
    """The two ends of `3` or `3-5`, however it is spaced."""
    if any(token.kind == "text" for token in words) or [token.kind for token in words[:2]] == ["number", "number"]:
        return None
    found = _RANGE.fullmatch("".join(token.key for token in words))
    return (found[1], found[2] or found[1]) if found else None


def read_table(reader: Reader, section: Section, name: str) -> Table:
    lines, dice = list(section.lines), None
    while lines and (heading := _heading(lines)) is not None:
        line = lines.pop(0)
        with reader.collecting():
            dice = _dice(heading, line) or dice
    count, sides = dice or (1, 0)
    rows: list[Row] = []
    due: int | None = count
    for line in lines:
        expected, due = due, None  # after a bad row, a gap is not news
        with reader.collecting():
            if line.shape != "broken":
                first, last = _faces(line, count * sides)
                due = last + 1
                rows.append(_row(reader, line, first, last))
                if expected is not None and first != expected:
                    problem = f"no row has {expected}" if first > expected else f"{first} is in two rows"
                    hint = _start_hint(name, first, lines) if line is lines[0] and not dice else ""
                    raise fault(
                        f'in the table "{name}", {problem}', line.place, hint or f"this row should start at {expected}"
                    )
    table = Table(name, tuple(rows), section.place, count, section.public)
    with reader.collecting():
        if not lines:
            raise fault(f'the table "{name}" has no rows', section.place, 'write them like this: 1-2: "Mud"')
        if dice and due and due - 1 != count * sides:
            message = f'the table "{name}" ends at {due - 1}, but its dice go to {count * sides}'
            raise fault(message, lines[-1].place, "mend the rows, or the dice on the header")
    return table


def read_results(reader: Reader, section: Section) -> Table:
    """Its rows can overlap and stand in any order: the first that fits counts."""
    lines, rows = list(section.lines), []
    while lines and lines[0].shape == "row" and not re.fullmatch(_SCORES, lines[0].head[0].key) and _heading(lines):
        lines.pop(0)
    for line in (each for each in lines if each.shape != "broken"):
        with reader.collecting():
            rows.append(_row(reader, line, *_scores(line), of_results=True))
    if not lines:
        raise fault("these results have no rows", section.place, 'write them like this: 10+: "Hit", success')
    return Table("results", tuple(rows), section.place)


def _scores(line: Line) -> tuple[int, int]:
    found = re.fullmatch(_SCORES, line.head[0].key) if line.shape == "row" else None
    if found is None:
        hint = 'a row is like 7-9: "Weak hit", or 10+, or 6 or less; for other lines, put "setup" above them'
        raise fault("results hold only rows", line.place, hint)
    first, last = int(found[1]), int(found[2] or found[1])
    if first > last:
        raise fault("a row's numbers go upwards", line.place, f"write: {last}{'-' if last >= 0 else ' to '}{first}")
    return (-ENDLESS, last) if found[4] else (first, ENDLESS if found[3] else last)


def _heading(lines: list[Line]) -> str | None:
    """What the first line says of the dice, if it is no row: they may stand alone, or head a Markdown column."""
    line = lines[0]
    if (
        line.shape == "plain"
        and len(line.clauses) == 1
        and re.fullmatch(DICE, said := " ".join(keys_of(line.clauses[0])))
    ):
        return said
    if line.shape == "row" and not re.fullmatch(_FACES, line.head[0].key):
        is_ruled = any(each.shape == "row" and re.fullmatch(_RULE, each.head[0].key) for each in lines[:2])
        return line.head[0].key if is_ruled or re.fullmatch(DICE, line.head[0].key) else None
    return None


def _dice(heading: str, line: Line) -> tuple[int, int] | None:
    found = re.search(DICE, heading)
    if not found:
        return None
    count, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not count or not sides:
        raise fault("dice need a count and sides of at least 1", line.place)
    if count * sides > (MOST_FACES if count == 1 else _HIGHEST_SUM):
        raise fault(f"a table's die has at most {MOST_FACES:,} sides, and a sum goes to {_HIGHEST_SUM:,}", line.place)
    return count, sides


def _start_hint(name: str, first: int, lines: list[Line]) -> str:
    ends = re.fullmatch(_FACES, lines[-1].head[0].key) if lines[-1].shape == "row" else None
    last = int(re.findall("[0-9]+", ends[1])[-1]) if ends else 0
    if last % first or last <= first:
        return ""
    return f"if these are sums, name the dice: table {quoted(name)} {first}d{last // first}; if not, start at 1"


def _faces(line: Line, highest: int) -> tuple[int, int]:
    found = re.fullmatch(_FACES, line.head[0].key) if line.shape == "row" else None
    if found is None and line.shape == "row" and re.fullmatch(_SCORES, line.head[0].key):
        raise fault("a row's numbers go upwards from 1", line.place, "write both of its ends, like this: 1-6")
    if found is None:
        raise fault("a table holds only rows", line.place, 'a row is like 1-2: "Mud", skip; or start a new block')
    spans = [[100 if end.strip() == "00" else int(end) for end in span.split("-")] for span in found[1].split(",")]
    first, last = spans[0][0], spans[-1][-1]
    if found[2] and not highest:
        raise fault("this row has no end", line.place, "write its last number, or put dice such as d12 on the header")
    if last > MOST_FACES:
        raise fault(f"a table has at most {MOST_FACES:,} faces", line.place)
    if not 1 <= first <= last or any(len(span) > 2 or span[0] > span[-1] for span in spans):
        raise fault("a row's numbers go upwards from 1", line.place)
    if any(span[-1] + 1 != following[0] for span, following in pairwise(spans)):
        raise fault("a row's numbers follow each other", line.place, "write a row for each")
    return first, max(last, highest) if found[2] else last


def _row(reader: Reader, line: Line, first: int, last: int, *, of_results: bool = False) -> Row:
    if line.tests and not of_results:
        raise fault('a row\'s "if" comes last', line.place, 'write it like this: 1-2: "Plank", if total > 4: skip')
    if not line.clauses and not line.text and not line.branch:
        raise fault("this row is empty", line.place, 'give it a name, like this: "Nothing happens"')
    if not line.clauses and (effect := _effect_in(reader, line.text)):
        faces, text = line.head[0].raw.rstrip(".)"), line.text.lstrip("-–— ")
        before, _, after = text.partition(effect)
        is_last_part = before.rstrip()[-1:] in (",", ":", ";", "(") and not after.strip(".)")
        name = before.rstrip(" ,:;(") if is_last_part and before else text
        written = parse_clauses(Source("", "", effect))
        does = effect if written and reader.reads(written.clauses[0]) else reader.hints.for_a_roll(effect)
        does = f"check {effect}, on failure …" if written and check_in(reader, written.clauses[0]) else does
        does = does or 'one of the effects that "chase rules" lists'
        hint = f"for an effect, write {faces}: {quoted(name)}, {does}"
        hint += f"; for text alone, {faces}: {quoted(text)}"
        raise fault(f"{cited(effect)} could be an effect, or only text", line.place, hint)
    phrases = reader.with_checks_whole(line.clauses)
    if of_results and phrases and isinstance(word := reader.word_of(phrases[0]), ResultWord) and not line.text:
        phrases = ((as_text(phrases[0]),), *phrases[word.name not in _VERDICTS :])
    phrases = phrases if line.text else leading_name(reader, split_up(reader, phrases))
    clauses = reader.each(phrases, lambda phrase: reader.clause(phrase, "effects"))
    verdicts = [clause for clause in clauses if of_results and clause.word.name in _VERDICTS]
    reader.check_agreement(verdicts[len(verdicts) > 1 and verdicts[0].word is verdicts[1].word :])
    names = [clause for clause in clauses if clause.word is core.DESCRIPTION]
    if len(names) + bool(line.text) > 1:
        raise fault("a row has one name", names[-1].place, f"for more text, write: say {names[-1].text}")
    effects = reader.effects_of([clause for clause in clauses if clause not in (*names, *verdicts)], concerned=None)
    name = names[0].value if names else line.text.lstrip("-–— ")
    return Row(
        first,
        last,
        name[1:-1] if re.fullmatch(_QUOTED, name) and not names else name,
        effects,
        line.place,
        _branch(reader, line.branch) if line.branch else None,
        read_condition(reader, line.tests[0], concerned=True) if line.tests else None,
        any(clause.word.name == "success" for clause in verdicts),
    )


def _branch(reader: Reader, line: Line) -> Branch:
    condition = read_condition(reader, line.tests[0], concerned=True)
    clauses = reader.each(reader.with_checks_whole(line.clauses), lambda phrase: reader.clause(phrase, "effects"))
    return Branch(condition, reader.effects_of(clauses, concerned=None), None, line.place)


def _effect_in(reader: Reader, text: str) -> str:
    """A whole part of a plain row that reads as an effect, or any few words of it that do and hold a number."""
    for part in re.split(_PARTS, "" if re.fullmatch(_QUOTED, text) else text[:_LONGEST_ROW]):
        line = parse_clauses(Source("", "", part))
        words = line.clauses[0] if line else ()
        runs = (words[at:end] for at in range(len(words)) for end in range(at + 2, min(len(words), at + 4) + 1))
        ends = (words[at:end] for at in range(len(words)) for end in range(min(len(words), at + 5), at + 2, -1))
        if roll := next((run for run in ends if check_in(reader, run)), None):
            return spelt(roll)
        for run in (words, *(run for run in runs if any(token.kind in ("number", "signed", "text") for token in run))):
            word = reader.word_of(run)
            if isinstance(word, Effect | Term) and not (isinstance(word, Term) and word.approach):
                return spelt(run)
        if sounds_like_a_rule(reader, part):
            return part.strip()
    return ""

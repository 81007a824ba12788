"""One style for every script. Only white space changes, and the letter case of the words that start a line."""

import re
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct

from chasedsl.problems import ChaseError, Source
from chasedsl.syntax.keywords import ACTOR_KINDS, keyword
from chasedsl.syntax.lines import Line, own_header
from chasedsl.syntax.parse import parse, split_lines
from chasedsl.syntax.reading import STARTERS, lexed, starter
from chasedsl.text import width

COLUMNS = 120
_PASTED = {"PROSE", "BAR", "ASIDE"}
_SPACE = re.compile(r"[\s\u200b\ufeff]+")


class _Row(Struct):
    """A line of the file. `pieces` are what stands between its commas, where it may be broken."""

    pieces: list[str]
    comment: str = ""
    depth: int = 0
    opens: str = ""
    continues: bool = False


def laid_out(
    text: str,
    path: str = "script.chase",
    headers: Collection[str] = (),
    pasted: Callable[[Source], Collection[int]] = lambda _: (),
) -> str:
    """Raises `ChaseError` for a script that does not parse. `headers` are the plugins' own kinds of block.

    The lines that are `pasted` from a book are only indented.
    """
    source = Source(path, path, "\n".join(split_lines(text)))
    as_they_are = pasted(source)
    script, problems = parse(source, dict.fromkeys(as_they_are, ""))
    if not all(problem.doubt for problem in problems):
        raise ChaseError(*(problems if as_they_are else parse(Source(path, path, text))[1]))
    rows = list(_rows(source, {line.place.line: line for line in script.lines}, headers, as_they_are))
    _indent_comments(rows)
    return "".join(f"{line}\n" for line in _lines(_spaced(rows)))


def _rows(
    source: Source, statements: dict[int, Line], headers: Collection[str], pasted: Collection[int]
) -> Iterator[_Row]:
    depth, statement_depth = 0, 0
    for number, text in enumerate(source.lines, 1):
        line, bare = statements.get(number), text.strip().strip("\u200b\ufeff")
        if number in pasted:
            yield _Row([bare], depth=1)
        elif line and line.shape == "aloud":
            yield _Row([f"> {line.text}".rstrip()], lexed(text, "line")[1].rstrip(), depth)
        elif not bare or (bare.startswith("#") and not line):
            yield _Row([], bare.rstrip())
        else:
            start = (
                ("line" if starter(text) == "IF" else "more")
                if line is None
                else "row"
                if line.shape == "row"
                else "line"
            )
            row = _Row(*_pieces(text, start), continues=line is None)
            row.opens = _opened(line, headers) if line else ""
            depth = 1 if row.opens else depth
            if line:
                statement_depth = 0 if row.opens or line.shape == "directive" else depth
            row.depth = statement_depth + row.continues
            yield row


def _opened(line: Line, headers: Collection[str]) -> str:
    if line.shape == "header":
        return line.keyword
    start = line.head if line.shape == "labelled" else line.clauses[0] if line.shape == "plain" else ()
    return own_header(start, headers)


def _pieces(text: str, start: str) -> tuple[list[str], str]:
    """What was pasted, with its bullets, bold and columns, stays as it is."""
    tokens, comment = lexed(text, start)
    written, kinds = text[: len(text) - len(comment)], [kind for kind, _ in tokens]
    is_marked = _SPACE.sub("", written) != _SPACE.sub("", "".join(word for _, word in tokens))
    is_marked |= any(kind == "COMMA" and word != "," for kind, word in tokens)
    is_marked |= any(kind == "IN_FACT" and word[0] == "(" for kind, word in tokens)
    if is_marked or kinds.count("COLON") > 1 or not _PASTED.isdisjoint(kinds):
        return [written.strip()], comment.rstrip()
    pieces, glued = [""], True
    for number, (kind, word) in enumerate(tokens):
        word = keyword(word) if kind in STARTERS else " ".join(word.split()) if kind == "DURATION" else word
        glued |= word == "+" and bool(re.search(r"d[0-9]+!?$", pieces[-1])) and f"{tokens[number - 1][1]}+" in text
        pieces[-1] += word if glued or kind in ("COMMA", "COLON", "_CLOSE") or word == "." else f" {word}"
        following = tokens[number + 1][1] if number + 1 < len(tokens) else ""
        glued = kind in ("_OPEN", "COMMA") or (word == "+" and (following.isdigit() or f" +{following}" in text))
        pieces += [""] * (kind == "COMMA" and bool(following))
    return pieces, comment.rstrip()


def _indent_comments(rows: list[_Row]) -> None:
    """A comment goes with the line below it; the last ones, with the line above."""
    depth = next((row.depth for row in reversed(rows) if row.pieces), 0)
    for row in reversed(rows):
        if row.pieces:
            depth = row.depth
        else:
            row.depth = depth


def _spaced(rows: list[_Row]) -> list[_Row]:
    """One blank line before each block and its comments, but none is forced within a list of actors."""
    spaced: list[_Row] = []
    last_opened = ""
    for row in rows:
        if not row.pieces and not row.comment:
            spaced += [row] * bool(spaced and (spaced[-1].pieces or spaced[-1].comment))
            continue
        if row.opens:
            start = len(spaced)
            while start and not spaced[start - 1].pieces and spaced[start - 1].comment:
                start -= 1
            in_a_list = (row.opens in ACTOR_KINDS and last_opened in ACTOR_KINDS) or (
                row.opens == last_opened and spaced[start - 1].opens
            )
            if start and spaced[start - 1].pieces and not in_a_list:
                spaced.insert(start, _Row([]))
            last_opened = row.opens
        spaced.append(row)
    return spaced[:-1] if spaced and not (spaced[-1].pieces or spaced[-1].comment) else spaced


def _lines(rows: list[_Row]) -> Iterator[str]:
    for row in rows:
        indent = "  " * row.depth
        if not row.pieces:
            yield indent + row.comment if row.comment else ""
            continue
        line, *rest = row.pieces
        line = indent + line
        for piece in rest:
            if width(line) + 1 + width(piece) > COLUMNS and _can_start_a_line(piece):
                yield line
                line = indent + "  " * (not row.continues) + piece
            else:
                line += f" {piece}"
        yield f"{line}  {row.comment}" if row.comment else line


def _can_start_a_line(piece: str) -> bool:
    """Whether it would still be read as more clauses. Conditions have words and signs that clauses lack."""
    script, problems = parse(Source("", "", f"x,\n{piece.removesuffix(',')}"))
    words = {token.key for line in script.lines for clause in line.clauses for token in clause}
    return not problems and len(script.lines) == 1 and not words & {"and", "or", "not"}

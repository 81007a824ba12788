"""What to colour, as patterns that Python and TextMate both understand. Every highlighter is made from these."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from chasedsl.prep.core_words import GROUPS
from chasedsl.syntax.keywords import ACTOR_KINDS, HEADERS, LINE_STARTERS

_LETTER = r"""[^\s"“”„,:#+()<>=!]"""
_END, _START = f"(?!{_LETTER})", f"(?<!{_LETTER})"
_TEXT = r""""(?:\\.|[^"\\])*"|[“”„](?:\\.|[^“”\\])*[“”"]|["“”„].*"""
_NAME = rf"""(?:"(?:\\.|[^"\\])*"|{_LETTER}+(?:[ \t]+{_LETTER}+)*)"""
_OTHERS = "|".join(word for word in LINE_STARTERS if word not in (*HEADERS, "every"))
_BLOCKS = "|".join(word for word in HEADERS if word not in ACTOR_KINDS)


class Kind(NamedTuple):
    textmate: str
    pygments: str
    semantic: str


COMMENT = Kind("comment.line.number-sign", "Comment.Single", "comment")
ALOUD = Kind("string.unquoted.read-aloud", "Literal.String.Doc", "string")
TEXT = Kind("string.quoted.double", "Literal.String", "string")
HEADER = Kind("storage.type.header", "Keyword.Declaration", "keyword")
KEYWORD = Kind("keyword.control", "Keyword", "keyword")
NAME = Kind("entity.name.function.actor", "Name.Function", "function")
GROUP = Kind("variable.language.group", "Name.Builtin", "type")
NUMBER = Kind("constant.numeric", "Literal.Number", "number")
OPERATOR = Kind("keyword.operator", "Operator", "operator")

PATTERNS: list[tuple[str, tuple[Kind, ...]]] = [
    (r"^\s*(>(?:(?!\s#(?!\S)).)*)", (ALOUD,)),
    (r"(#.*)", (COMMENT,)),
    (rf"^\s*({'|'.join(ACTOR_KINDS)}|quarry(?![ \t]*:)){_END}[ \t]*({_NAME})?", (HEADER, NAME)),
    (
        rf"^\s*(every[ \t]+round|turns?(?=[ \t]+[0-9])"
        rf"|(?:(?:secret|public|played)[ \t]+)?(?:{_BLOCKS})(?![ \t]+lasts)){_END}",
        (HEADER,),
    ),
    (rf"^\s*({_OTHERS}){_END}", (KEYWORD,)),
    (r"^\s*([0-9]+(?:[-–][0-9]+)?)(?=[ \t]*:)", (NUMBER,)),
    (rf"^\s*({_NAME})(?=[ \t]*:)", (NAME,)),
    (f"({_TEXT})", (TEXT,)),
    (
        rf"{_START}(for|of|if|on|and|or|not|with|is|are|has|have|lacks|any|all|lasting|from now on|once|secret){_END}",
        (KEYWORD,),
    ),
    (rf"{_START}({'|'.join(GROUPS)}){_END}", (GROUP,)),
    (rf"(\+[0-9]+|{_START}[-−–]?[0-9]+(?:[-–.][0-9]+)?%?){_END}", (NUMBER,)),
    (r"(<=|>=|!=|[<>=+])", (OPERATOR,)),
]
"""Each pattern with the kinds of its groups. The one that matches first in the line wins, then the first listed."""

_ANY = re.compile("|".join(f"(?:{pattern})" for pattern, _ in PATTERNS), re.IGNORECASE)
_KINDS = [kind for _, kinds in PATTERNS for kind in kinds]


def spans(line: str) -> Iterator[tuple[int, int, Kind]]:
    for found in _ANY.finditer(line):
        for group, kind in enumerate(_KINDS, 1):
            if found[group]:
                yield found.start(group), found.end(group), kind


def textmate_grammar() -> dict[str, Any]:
    patterns = [
        {
            "match": f"(?i){pattern}",
            "captures": {str(n): {"name": f"{kind.textmate}.chase"} for n, kind in enumerate(kinds, 1)},
        }
        for pattern, kinds in PATTERNS
    ]
    return {"name": "Chase", "scopeName": "source.chase", "fileTypes": ["chase"], "patterns": patterns}

"""The Pygments lexer, for code blocks in documents and wikis."""

from collections.abc import Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Text, string_to_tokentype

from chasedsl.editor.highlight import spans


class ChaseLexer(Lexer):
    name = "Chase"
    aliases = ("chase",)
    filenames = ("*.chase", "*.CHASE")

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        offset = done = 0
        for line in text.split("\n"):
            for start, end, kind in spans(line):
                if offset + start > done:
                    yield done, Text, text[done : offset + start]
                yield offset + start, string_to_tokentype(kind.pygments), line[start:end]
                done = offset + end
            offset += len(line) + 1
        if done < len(text):
            yield done, Text, text[done:]

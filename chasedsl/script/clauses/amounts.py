"""Reading an amount: dice, a value, or a sum of them."""

import re
from collections.abc import Mapping
from typing import Any

import lark

from chasedsl.prep import core_words as core
from chasedsl.prep.pieces import Alike, Figure, Lookup, Working, pieces_of
from chasedsl.prep.words import Flag, Reading, Term, Trait
from chasedsl.problems import Place
from chasedsl.rules.amounts import Unworkable
from chasedsl.script.clauses.names import Names
from chasedsl.syntax.lines import Phrase, Token, is_dice, keys_of, spelt, split_at, words_at
from chasedsl.syntax.reading import amount_tree, unquoted
from chasedsl.text import did_you_mean, quoted

LONGEST_AMOUNT = 200

_SIGNS = {"−": "-", "–": "-", "×": "*", "÷": "/"}
_OPERATOR = re.compile(r"[+*×/÷]|(?:^|\s)-|-(?![^\W0-9])")
_FORM = "an amount is like 2d6+1, or in parentheses, (total / 2)"


class BadAmount(Unworkable):
    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def is_a_sum(words: Phrase) -> bool:
    """Whether there is more to these words than one number or one value."""
    if len(words) == 1 and words[0].kind in ("number", "signed"):
        return False
    others = (each for each in words if each.kind != "text")
    return any(is_dice(each) or each.kind == "aside" or _OPERATOR.search(each.key) for each in others)


def is_surely_an_amount(words: Phrase) -> bool:
    """Then what is wrong with it is worth saying. Other words in parentheses may be a remark."""
    return any(is_dice(each) or (each.kind == "aside" and _OPERATOR.search(each.key)) for each in words)


class Figures:
    def __init__(self, askable: Mapping[str, Reading | Term], names: Names) -> None:
        self.askable, self.names = askable, names

    def figure(self, words: Phrase) -> Figure | None:
        """None for words that are no attempt at one. A faulty attempt raises `BadAmount`."""
        if len(words) == 1 and words[0].kind in ("number", "signed"):
            return int(words[0].key)
        if not words or (found := self.lookup(words)) or not is_a_sum(words):
            return found if words else None
        return self.sum(spelt(words).removesuffix("."), words[0].place)

    def sum(self, text: str, place: Place) -> Figure:
        if len(text) > LONGEST_AMOUNT:
            raise BadAmount(f"an amount has at most {LONGEST_AMOUNT} characters")
        if (tree := amount_tree(text)) is None:
            raise BadAmount(f'"{text}" is not an amount', _FORM)
        return self._figure(tree.children[0], place)

    def _figure(self, node: Any, place: Place) -> Figure:
        if isinstance(node, lark.Token):
            return int(node)
        if node.data == "value":
            return self._value(node.children, place)
        if node.data == "dice":
            return self._dice(node, place)
        marks: list[Any] = [
            _SIGNS.get(each, each) for each in node.children if getattr(each, "type", "NUMBER") != "NUMBER"
        ]
        parts = tuple(
            self._figure(each, place) for each in node.children if getattr(each, "type", "NUMBER") == "NUMBER"
        )
        if node.data == "pick":
            return Working("highest" if marks[0].lower().startswith("h") else "lowest", parts)
        return Working(marks[0], (0, *parts) if node.data == "signed" else parts)

    def _dice(self, node: lark.Tree[Any], place: Place) -> Alike:
        found = {each.data: each.children for each in node.children if isinstance(each, lark.Tree)}
        if not found["sides"]:
            raise BadAmount("this die has no sides", "write them after the d, as in 2d6")
        numbers: dict[str, Figure] = {
            name: 100 if each[-1] == "%" else self._figure(each[-1], place)
            for name, each in found.items()
            if each and getattr(each[-1], "type", "") != "KEEP"
        }
        if any(isinstance(piece, Alike) for each in numbers.values() for piece in pieces_of(each)):
            raise BadAmount("dice cannot say how many dice there are, or how large", "use a number or a value")
        kept, keeping = numbers.get("keeping", 1), found.get("keeping")
        if not isinstance(kept, int) or kept < 1:
            raise BadAmount("at least one die is kept")
        keep: Any = "sum" if not keeping else "best" if str(keeping[0]).lower().endswith("highest") else "worst"
        explodes = any(getattr(each, "type", "") == "EXPLODES" for each in node.children)
        return Alike(numbers.get("count", 1), numbers["sides"], explodes, keep, kept, numbers.get("counting"))

    def _value(self, tokens: list[lark.Token], place: Place) -> Lookup:
        words = tuple(
            Token("text", each, unquoted(each), place) if each.type == "NAME_TEXT" else words_at(each, place)[0]
            for each in tokens
        )
        found = self.lookup(words)
        if found and not is_worded(found):
            return found
        said = spelt(words)
        if found:
            raise BadAmount(f'"{said}" is a word, not a number')
        known = [name for name, word in self.askable.items() if isinstance(word, Reading | Trait)]
        hint = (
            "put a space on each side of a minus"
            if "-" in said
            else f'for one of your own, write "custom trait {said}"'
        )
        hint = _FORM if len(words) > 2 else hint
        raise BadAmount(f"there is no value {quoted(said)}", did_you_mean(said, known, hint))

    def lookup(self, words: Phrase) -> Lookup | None:
        """`total`, `total of Mira`, `dice showing 6` or `ticks of "Alarm" of Mira`."""
        if found := self._named(words):
            return found
        for at in range(1, len(words) - 1):
            if words[at].key == "of" and (found := self._named(words[:at])):
                owner = words[at + 1 :]
                who = self.names.find_who(owner, self.lookup)
                if who is None and self.names.open_ended and len(split_at(owner, "is")) == 1 and not is_a_sum(owner):
                    who = self.names.who(owner)
                return Lookup(found.word, who, found.about) if who else None
        return None

    def _named(self, words: Phrase) -> Lookup | None:
        if len(words) == 3 and words[1].key == "of" and words[2].kind == "text" and self._word(words[:1]) is core.TICKS:
            return Lookup(core.TICKS, about=words[2].key)
        if words and words[-1].kind == "number" and getattr(word := self._word(words[:-1]), "numbered", False):
            return Lookup(word, about=int(words[-1].key)) if word else None
        word = self._word(words)
        return Lookup(word) if word and word is not core.TICKS and not getattr(word, "numbered", False) else None

    def _word(self, words: Phrase) -> Reading | Term | None:
        said = " ".join(keys_of(words))
        spellings = (said, said + "s", said + "es", said.removesuffix("s"), "dice" if said == "die" else said)
        word = next((self.askable[each] for each in spellings if each in self.askable), None)
        return word if isinstance(word, Reading | Trait) and not isinstance(word, Flag) else None


def is_worded(operand: object) -> bool:
    return isinstance(operand, Lookup) and isinstance(operand.word, Reading) and bool(operand.word.words)

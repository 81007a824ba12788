"""Which of the rules' forms a clause fits, as it stands or in other words."""

from typing import Any

from chasedsl.prep import core_words as core
from chasedsl.prep.words import Effect, Flag, LineKind, Phrased, ResultWord, Term, Trait, Value
from chasedsl.script.clauses import wording
from chasedsl.script.clauses.amounts import Figures
from chasedsl.script.clauses.hints import Hints
from chasedsl.script.clauses.names import Names
from chasedsl.script.clauses.vocabulary import Match, Vocabulary
from chasedsl.syntax.lines import Phrase, has_a_sign, keys_of, without_ending

REFERENCES = ("table", "scene", "option", "condition", "tested", "clock")
_MOST_TERMS = 5


class Matcher:
    def __init__(self, vocabulary: Vocabulary, names: Names, hints: Hints) -> None:
        self.vocabulary, self.names, self.hints = vocabulary, names, hints
        self.figures = Figures(vocabulary.askable, names)
        self._matches: dict[tuple[str, ...], list[Match]] = {}

    def matches(self, phrase: Phrase) -> list[Match]:
        keys = keys_of(phrase)
        keys += ("+",) * ("+" in keys and has_a_sign(phrase))
        if keys not in self._matches:
            found = self.vocabulary.matches(phrase, self.names)
            self._matches[keys] = [m for m in found if m.form.word is not core.CHECK or self.terms_of_check(phrase)]
        return self._matches[keys]

    def terms_of_check(self, phrase: Phrase) -> list[Phrase]:
        """The terms after `check`, which have no commas between them; or none, if it has other words too."""
        words = without_ending(split_at_results(phrase)[0][1:])[0]
        return self._terms_in(words, _MOST_TERMS) if len(words) <= wording.LONGEST else []

    def _terms_in(self, words: Phrase, most: int) -> list[Phrase]:
        for end in range(len(words) if most else 0, 0, -1):
            word = self.word_of(words[:end]) if "check" not in keys_of(words[:end]) else None
            if isinstance(word, Term) and word.of_roll:
                rest = self._terms_in(words[end:], most - 1)
                if rest or end == len(words):
                    return [words[:end], *rest]
        return []

    def reads(self, phrase: Phrase) -> bool:
        """Whether a phrase is a clause, in any wording."""
        return bool(phrase) and self.is_literal(self.meant(phrase))

    def is_literal(self, phrase: Phrase) -> bool:
        words = without_ending(phrase)[0]
        if not words or self.matches(words) or self._holder(phrase) or self._labelled(words):
            return bool(words)
        if keys_of(words)[0] == "rerolled":
            return isinstance(self.word_of(phrase[1:]) if "rerolled" not in keys_of(words[1:]) else None, ResultWord)
        if keys_of(words)[0] == "secret":
            rest = phrase[1:]
            return len(words) > 1 and ("secret" in keys_of(words[1:]) or self.reads(rest))  # twice, it is refused later
        return self._cancelled(words) is not None

    def word_of(self, phrase: Phrase) -> Phrased | None:
        """The word that a plain clause has, if any."""
        words = without_ending(self.meant(phrase))[0] if phrase else ()
        return next((match.form.word for match in self.matches(words)), None) if words else None

    def meant(self, phrase: Phrase) -> Phrase:
        """A clause in the words that the rules declare, or as it is if there are none that fit."""
        if len(phrase) > wording.LONGEST or self.is_literal(phrase):
            return phrase
        words, ending = without_ending(phrase)
        respelt = list(wording.respellings(words, self.vocabulary))
        if found := next((each for each in respelt if self.is_literal(each + ending)), None):
            return found + ending
        whole = wording.respellings(phrase, self.vocabulary) if ending else ()
        if found := next((each for each in whole if not without_ending(each)[1] and self.is_literal(each)), None):
            return found
        for rest in (each[1:] for each in (words, *respelt) if keys_of(each[:1]) == (core.ROLLED.name,)):
            word = self.word_of(rest) if keys_of(rest[:1]) != (core.ROLLED.name,) else None
            if isinstance(word, ResultWord) or (
                isinstance(word, Term) and word.approach and not isinstance(word, Trait)
            ):
                return self.meant(rest) + ending  # "rolled 2 successes", "rolls Stealth"
        sentences = list(wording.with_whom(phrase, self.vocabulary, self.names))
        for each, whom in sentences:
            if self.is_literal(each) and all(is_personal(match.form.word) for match in self.matches(each)):
                return each + whom
        tries = [(each, ending) for each in (words, *respelt)]
        for each, whom in (*tries, *sentences):
            for named in wording.with_quotes(each):
                if any(self._needs_no_quotes(match) for match in self.matches(named)):
                    return named + whom
        return phrase

    def own_kind(self, head: Phrase) -> str | None:
        """The plugin's kind of line that a label starts with."""
        said = "" if self.names.find(head) else " ".join(keys_of(head[:6]))
        return next((kind for kind in self.vocabulary.of_kind(LineKind) if said.startswith(f"{kind} ")), None)

    def _needs_no_quotes(self, match: Match) -> bool:
        """A wrong name of a table or the like is caught later. Any words can be a condition, so it takes a capital."""
        last = next((each for each in match.captures if each.slot in REFERENCES), None)
        if last and last.slot in ("condition", "tested"):
            return bool(last.value.istitle() and not self.hints.is_near_a_word(last.value.split()[0]))
        return bool(last and last.slot in REFERENCES)

    def _holder(self, phrase: Phrase) -> Match | None:
        return next((m for m in self.matches(phrase) if m.captures and m.captures[-1].slot == "effects"), None)

    def _labelled(self, words: Phrase) -> list[Match]:
        if len(words) < 2 or words[-1].kind != "text":
            return []
        return [m for m in self.matches(words[:-1]) if m.adds and not isinstance(m.form.word, Value)]

    def _cancelled(self, words: Phrase) -> tuple[Term, Any] | None:
        """The term and the value that `no …` is about."""
        if len(words) < 2 or keys_of(words)[0] != "no":
            return None
        match = next((m for m in self.matches(words[1:]) if isinstance(m.form.word, Term)), None)
        named = self.vocabulary.terms.get(" ".join(keys_of(words[1:])))
        word = named or (match.form.word if match else None)
        if not isinstance(word, Term) or isinstance(word, Value):
            return None
        return word, match.value if match and not named and not isinstance(word, Flag) else None


def split_at_results(phrase: Phrase) -> list[Phrase]:
    """A check's own words, and each `on success …` and `on failure …` that follows them."""
    keys = keys_of(phrase)
    starts = [at for at in range(1, len(keys) - 1) if keys[at] == "on" and result_in(phrase[at:])]
    parts = [phrase[start:end] for start, end in zip([0, *starts], [*starts, len(phrase)], strict=True)]
    return [part[:-1] if keys_of(part[-1:]) == ("and",) and part is not parts[-1] else part for part in parts]


def result_in(phrase: Phrase) -> str:
    keys = keys_of(phrase[:2])
    return {"success": "success", "failure": "failure", "fail": "failure"}.get(keys[-1], "") if keys[0] == "on" else ""


def is_personal(word: Phrased) -> bool:
    if isinstance(word, Term):
        return word.can_be_personal
    return word is core.GO_TO or (isinstance(word, Effect) and word.personal)

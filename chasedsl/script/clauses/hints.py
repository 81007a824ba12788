"""Why a clause means nothing, and what was probably meant."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile

from chasedsl.prep.core_words import CHECK, GROUPS
from chasedsl.prep.words import Phrased, Term, Trait, TraitList
from chasedsl.problems import ChaseError, fault
from chasedsl.rules.plugins import Plugin
from chasedsl.rules.rolls import STATUSES
from chasedsl.rules.rulebook import Declared, Rulebook, working
from chasedsl.script.clauses.names import Names
from chasedsl.script.clauses.vocabulary import Vocabulary, example
from chasedsl.syntax.lines import Phrase, Token, is_dice, keys_of, place_of, spelt, split_at, words_at
from chasedsl.syntax.mistakes import misplaced_mark
from chasedsl.text import cited, is_slip, key, listed, quoted, similar

_SMALL_WORDS = ("for", "lasting", "from", "now", "on", "no", "is", "are", "not", "has", "have", "lacks", "uses", "of")
_LONGEST_GUESS = 24
_FOR_A_ROLL = ("total", "gets", "result", "rerolled", "reroll")
_DIE = r"[0-9]*d[0-9]+"


class Hints:
    def __init__(self, rules: Rulebook, vocabulary: Vocabulary, local: Sequence[Plugin]) -> None:
        self.rules, self.vocabulary, self.local = rules, vocabulary, local

    @cached_property
    def _spellings(self) -> set[str]:
        return self.vocabulary.spellings() | {
            *_SMALL_WORDS,
            *GROUPS,
            *STATUSES,
            "any",
            "all",
            "anyone",
            "secret",
            "ally",
        }

    @cached_property
    def _elsewhere(self) -> list[tuple[Declared, Vocabulary]]:
        """The plugins that the script could have named, the variants of its own system first."""
        everything = working(self.local)
        systems = {part.plugin.name: part for part in everything if part.system}
        found = []
        for part in everything:
            if all(part.plugin.name != plugin.name for plugin in self.rules.plugins):
                base = systems.get(part.variant.of) if part.variant else None if part.system else self.rules.parts[0]
                try:
                    found.append((part, Vocabulary([base, part] if base else [part])))
                except ChaseError:
                    continue
        return sorted(
            found, key=lambda each: (not self._fits_here(each[0]), not each[0].system or each[0].system.has_results)
        )

    def _fits_here(self, part: Declared) -> bool:
        return not part.system and (not part.variant or part.variant.of == self.rules.system.name)

    def is_near_a_word(self, word: str) -> bool:
        return any(is_slip(key(word), each) for each in self._spellings)

    def is_a_mistake(self, phrase: Phrase, names: Names, reads: Callable[[Phrase], bool]) -> bool:
        """Whether words that are no clause nearly are, or are one under other rules. Another game's skill is not."""
        if len(phrase) > _LONGEST_GUESS or misplaced_mark(phrase):
            return False
        for _, vocabulary in self._elsewhere:
            words = [match.form.word for match in vocabulary.matches(phrase, names) if match.form.word is not CHECK]
            if any(not _is_skill(word) for word in words):
                return True
        return bool(self._respelt(phrase, names, reads, surely=True))

    def unknown(
        self, phrase: Phrase, names: Names, reads: Callable[[Phrase], bool], what: str = "clause", where: str = ""
    ) -> ChaseError:
        """`reads` says whether another phrase would have been understood in this one's place."""
        written, place = spelt(phrase)[:80], place_of(phrase)
        said = f'"{written}" is not a {what} that the rules know'
        if what == "clause" and (hint := self._for_a_check(phrase, reads, where)):
            return fault(said, place, hint)
        if where == "action" and (hint := self._for_dice(phrase)):
            return fault(said, place, hint)
        if error := misplaced_mark(phrase):
            return error
        if keys_of(phrase)[0] == "check" and len(phrase) > 1 and not self._strange(phrase, names):
            return fault(said, place, 'after "check" come the terms of a roll, such as its skill')
        if "lasting" in keys_of(phrase) and what == "clause":
            return fault('"lasting" needs a number of rounds', place, "for example: lasting 2 rounds")
        if len(phrase) > _LONGEST_GUESS:
            return fault(f'"{written}…" is not a {what} that the rules know', place, _as_text(phrase, names, where))
        trait = self.vocabulary.of_kind(Trait).get(" ".join(keys_of(phrase)))
        if trait and where == "actor":
            return fault(f"{written} has no number", place, f"write it as: {written} N")
        if error := None if trait else self._from_elsewhere(phrase, names, what):
            return error
        strange = self._strange(phrase, names)
        if mended := self._respelt(phrase, names, reads):
            return fault(f'"{strange[0].raw}" is not a word that the rules know', strange[0].place, mended)
        for cut in range(1, len(phrase)):
            if reads(phrase[:cut]) and reads(phrase[cut:]) and what == "clause":
                hint = f"did you mean {cited(f'{spelt(phrase[:cut])}, {spelt(phrase[cut:])}')}?"
                return fault("a comma seems to be missing", phrase[cut].place, hint)
            if reads(others := phrase[:cut] + phrase[cut + 1 :]) and reads(phrase[cut : cut + 1]) and what == "clause":
                return fault(said, place, f"did you mean {cited(f'{spelt(others)}, {phrase[cut].raw}')}?")
            if names.find(phrase[:cut]) and reads(phrase[cut:]) and what == "clause":
                name, rest = spelt(phrase[:cut]), spelt(phrase[cut:])
                hint = f"did you mean {cited(f'{name}: {rest}')}?"
                return fault("a colon seems to be missing after the name", phrase[cut].place, hint)
        like, listing = self._forms_like(phrase, names, what), f'"chase rules {self.rules.system.name}" lists the words'
        if (
            what == "clause"
            and not like.startswith(("for a trait", "that is too"))
            and (change := self.for_a_roll(written))
        ):
            like = f"to change a roll, write: {change}"
        is_sure = like and (len(phrase) < 3 or not strange or what != "clause")
        hints = [like, "" if is_sure else _as_text(phrase, names, where), "" if like and what == "clause" else listing]
        return fault(said, place, "; ".join(filter(None, hints)).replace("?;", "?"))

    def _for_a_check(self, phrase: Phrase, reads: Callable[[Phrase], bool], where: str) -> str:
        keys = keys_of(phrase)
        if keys[:2] in (("on", "failure"), ("on", "success")):
            stakes = ', or for what a failed action costs, write "stakes"' * ("stakes" in self.vocabulary.terms)
            return f'put "check" before the roll that it follows from{stakes}'
        roll = split_at(phrase, "or")[0] if "or" in keys else phrase if where == "effects" else ()
        ends = (roll[start:] for start in range(len(roll) - 2) if len(roll) < _LONGEST_GUESS)
        found = next((each for each in ends if reads((*words_at("check", each[0].place), *each))), None)
        return f"write a roll like this: check {spelt(found)}, on failure …" if found else ""

    def without_a_roll(self, number: str) -> str:
        ways = (form for form in self.vocabulary.forms if type(form.word) is Term and form.word.approach)
        way = next((form.text for form in ways if form.text.count("{") == form.text.count("{number}") == 1), "")
        return (
            f"those leave the roll to be made, and in place of one, write {way.replace('{number}', number) or 'pass'}"
        )

    def for_a_roll(self, words: str) -> str:
        """The signed number in these words, as this system's change to a roll."""
        number = re.search(r"(?<!\w)[-+][0-9]{1,9}", key(words))
        of_roll = (form for form in self.vocabulary.forms if isinstance(form.word, Term) and form.word.of_roll)
        forms = [form.text for form in of_roll if form.text.count("{") == form.text.count("{signed}") == 1]
        return forms[0].replace("{signed}", number[0]) if number and forms else ""

    def _for_dice(self, phrase: Phrase) -> str:
        """A sum, or a number after one of the words that people note a roll with."""
        keys = keys_of(phrase)
        is_sum = "=" in keys or (keys[0] in _FOR_A_ROLL and phrase[-1].kind == "number")
        is_sum |= phrase[0].kind == "number" and keys[1:] == ("total",)
        if not is_sum and not (len(keys) == 2 and re.fullmatch(_DIE, keys[0])):
            return ""
        skill = " ".join(
            takewhile(lambda word: word.isalpha() and word in self._spellings - {*_FOR_A_ROLL, "rolled"}, keys)
        )
        is_die = sum(token.kind in ("number", "signed") for token in phrase) == 1 and "total" not in keys
        clause = f"{f'{skill}, ' * bool(skill)}rolled {phrase[-1].raw if is_die else 'N'}"
        return f"write only the die that counts, with nothing added: {clause}"

    def _from_elsewhere(self, phrase: Phrase, names: Names, what: str) -> ChaseError | None:
        written, system = spelt(phrase), self.rules.system.name
        said = f" {' '.join(keys_of(phrase))} "
        for part, vocabulary in self._elsewhere:
            asks = what == "fact" and any(
                f" {key(each.name)} " in said and key(each.name) not in self._spellings for each in part.words
            )
            if asks or any(
                vocabulary.owners[m.form.word] == part.plugin.name for m in vocabulary.matches(phrase, names)
            ):
                name = part.plugin.name
                if self._fits_here(part):
                    named = [each.name for each in self.rules.plugins[1:] if each.entry]
                    hint = f"in place of the rules line, write: rules {system} with {', '.join([*named, name])}"
                    return fault(f'"{written}" needs the variant "{name}"', place_of(phrase), hint)
                other = f"{part.variant.of} with {name}" if part.variant else name
                message = f'"{written}" belongs to rules {other}, and this chase has rules {system}'
                hint = self._forms_like(phrase, names, "clause") or f'"chase rules {system}" lists the words'
                return fault(message, place_of(phrase), hint)
        return None

    def known(self, names: Names) -> set[str]:
        return self._spellings | {piece for name in names.by_key for piece in name.split()}

    def _strange(self, phrase: Phrase, names: Names) -> list[Token]:
        known = self.known(names) | self.vocabulary.means.keys()
        return [token for token in phrase if token.kind == "word" and token.key not in known]

    def _is_a_plural(self, word: str) -> bool:
        return word not in self.vocabulary.askable and word.endswith("s") and word[:-1] in self._spellings

    def _respelt(self, phrase: Phrase, names: Names, reads: Callable[[Phrase], bool], *, surely: bool = False) -> str:
        """The start of a word passes for it only before a number, where it must be a trait."""
        strange = self._strange(phrase, names)
        if not 0 < len(strange) <= 3:
            return ""
        traits = self.vocabulary.of_kind(Trait) if phrase[-1].kind in ("number", "signed", "percent") else {}
        traits = {name: word for name, word in traits.items() if word.group or not surely}
        known = self.known(names)
        guesses = {
            token: [
                each
                for each in sorted(similar(token.key, known, 0.6), key=self._is_a_plural)
                if is_slip(token.key, each) or (each.startswith(token.key) and (each in traits or len(token.key) > 4))
            ]
            for token in strange
        }
        for rank in range(max(1, *map(len, guesses.values()))):
            mended = tuple(
                Token("word", guess, guess, token.place)
                if (options := guesses.get(token)) and (guess := options[min(rank, len(options) - 1)])
                else token
                for token in phrase
            )
            if reads(mended):
                shown = {key(piece): piece for name in names.by_key.values() for piece in name.split()}
                changed = [
                    shown.get(new.key, new.raw) for new, old in zip(mended, phrase, strict=True) if new is not old
                ]
                whole = " ".join(shown.get(token.key, token.raw) for token in mended)
                return f'did you mean "{changed[0] if len(changed) == 1 else whole}"?'
        return ""

    def _forms_like(self, phrase: Phrase, names: Names, what: str) -> str:
        if what != "clause":
            return 'a fact is like total > 3, has "Winded" or Mira is caught'
        words = {word for each in keys_of(phrase) for word in self.vocabulary.means.get(each, each).split()}
        words -= {"the", "to", "at", "no", "then", "+", "or", "on", "in", "of", "rolled" * (len(phrase) > 2), *GROUPS}
        if names.find(phrase):
            return f"an action is written {spelt(phrase)}: what they do"
        if all(token.kind in ("number", "signed") for token in phrase):
            word = "rolled" if phrase[0].kind == "number" else "TERM"
            return f"a number needs its word, like this: {word} {spelt(phrase)}"
        unused = [word for word in keys_of(phrase) if word in self.vocabulary.unused]
        if unused and len(self._strange(phrase, names)) == len(unused) and not re.fullmatch(_DIE, phrase[0].key):
            traits = ", ".join(f"custom trait {word}" for word in unused)
            return f"the rules pass over {listed(unused)} in a stat block; to use more, write in the setup: {traits}"
        groups = {group for group, traits in self.vocabulary.groups.items() if " ".join(keys_of(phrase)) in traits}
        if using := [form for form in self.vocabulary.forms if any(groups.intersection(p.slots) for p in form.parts)]:
            return f"write it as: {example(min(using, key=lambda form: len(form.parts)).text)}"
        name = " ".join(keys_of(phrase[:-1]))
        is_name = len(phrase) < 5 and all(token.kind == "word" and not is_dice(token) for token in phrase[:-1])
        if phrase[-1].kind in ("number", "signed") and is_name and not self._spellings.intersection(name.split()):
            if other := self.vocabulary.clashes(name):
                how = f'write "{other} count {phrase[-1].raw}", and in the setup "custom trait {other} count"'
                return f'that is too like "{other}"; {how}'
            if listing := next(iter(self.vocabulary.of_kind(TraitList)), None):
                return f'add it to the setup: "{listing} {name}", or for a number that changes, "custom trait {name}"'
            return f'for a trait of your own, write "custom trait {spelt(phrase[:-1])}" in the setup'
        if keys_of(phrase)[0] == "end" and len(phrase) < 3 and phrase[-1].kind == "word":
            return "a block runs to the next header, so remove this line"
        scored = {
            example(form.text): sum(bool(part.words & words) for part in form.parts)
            + (0.5 if form.parts[0].words & {phrase[0].key} else 0)
            for form in self.vocabulary.forms
        }
        best = max(scored.values())
        is_alone = len(phrase) > 2 and self._strange(phrase[:1], names) and best < 2
        if (
            best >= 1
            and not is_alone
            and len(self._strange(phrase, names)) <= (2 if any(map(str.isdigit, words)) else best > 1)
        ):
            return f"write it as: {listed([form for form, score in scored.items() if score == best][:4], 'or')}"
        if guess := next((form for form in scored if is_slip(key(spelt(phrase)), form)), None):
            return f'did you mean "{guess}"?'
        return ""


def _as_text(phrase: Phrase, names: Names, where: str) -> str:
    """How to keep words that are no rule. Only an action and a row can hold bare text."""
    named = next((at for at in range(min(len(phrase) - 1, 4), 0, -1) if names.find(phrase[:at])), 0)
    if where == "round" and named:
        words = quoted(spelt(phrase[named:])[:80])
        return f"to describe an action, which is still rolled, write: {spelt(phrase[:named])}: {words}"
    if where in ("setup", "round", "ending"):
        return "to read it aloud, start the line with >; to keep it as a remark, with #"
    if where in ("actor", "option"):
        return "to keep it as a remark, put it after a #"
    return "put a description in quotes" if where == "action" else 'for text, write: say "…"'


def _is_skill(word: Phrased) -> bool:
    return word.is_skill if isinstance(word, Trait) else isinstance(word, Term) and word.approach

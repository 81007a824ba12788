"""Other ways to say a clause. They are tried only when it has no reading as it stands."""

from collections.abc import Iterator

from chasedsl.script.clauses.names import MOST_NAME_WORDS, Names
from chasedsl.script.clauses.vocabulary import Vocabulary
from chasedsl.syntax.lines import Phrase, Token, as_text, is_dice, keys_of, place_of, without_ending, words_at

LONGEST = 24
_LONGEST_SPELLING = _LONGEST_ALONE = 4


def respellings(words: Phrase, vocabulary: Vocabulary) -> Iterator[Phrase]:
    """With each word in its usual spelling: first keeping the small words, then without them.

    Alone, "spell" or "end" is more likely a word of its own than the start of a skill.
    """
    if not words:
        return iter(())
    plain = tuple(each for token in words if token.kind != "colon" for each in _plain(token))
    bare = _respelt(plain, {other: "" for other, meant in vocabulary.means.items() if not meant})
    kept = {other: meant for other, meant in vocabulary.means.items() if meant}
    tries = [plain, _respelt(plain, kept), bare, _respelt(plain, vocabulary.means), _respelt(bare, kept)]
    if len(plain) > 1 or (len(words[0].key) <= _LONGEST_ALONE and words[0].key != "end"):
        tries.append(_respelt(tries[3], vocabulary.abbreviations))
    tries += _as_a_change(tries[-1])
    return (each for each in dict.fromkeys(tries) if each and each != words)


def _as_a_change(words: Phrase) -> list[Phrase]:
    """`lose 1 ground` is `lose ground 1`, and `lose 1 willpower` is `willpower -1`."""
    if (
        len(words) < 3
        or not (words[1].kind == "number" or is_dice(words[1]))
        or keys_of(words)[0] not in ("gain", "lose")
    ):
        return []
    verb, number, *rest = words
    signed = ("+" if verb.key == "gain" else "-") + number.key
    if number.kind != "number" and verb.key == "gain":
        return [(verb, *rest, number), (*rest, *words_at("+", verb.place, "plus"), number)]
    return [
        (verb, *rest, number),
        (*rest, Token("signed" if number.kind == "number" else "word", signed, signed, number.place)),
    ]


def _plain(token: Token) -> Phrase:
    if token.kind == "percent" and token.key[:-1].isdigit():
        return words_at(token.key[:-1], token.place)
    if token.kind == "aside" and token.key[1:-1].replace(" ", "").isalpha():
        return words_at(token.key[1:-1], token.place)
    is_choice = token.kind == "odd" and all(map(str.isalpha, token.key.split("/")))
    return words_at(token.raw.replace("/", " or "), token.place) if is_choice else (token,)


def _respelt(words: Phrase, means: dict[str, str]) -> Phrase:
    keys, found, at = keys_of(words), list[Token](), 0
    while at < len(words):
        ends = range(min(len(words), at + _LONGEST_SPELLING), at, -1)
        end = next((end for end in ends if " ".join(keys[at:end]) in means), None)
        found += words_at(means[" ".join(keys[at:end])], place_of(words[at:end])) if end else words[at : at + 1]
        at = end or at + 1
    return tuple(found)


def with_whom(phrase: Phrase, vocabulary: Vocabulary, names: Names) -> Iterator[tuple[Phrase, Phrase]]:
    """The words and the ending of `2 lethal to Mara` and of `Mara takes 2 lethal`, which needs its verb."""
    words, ending = without_ending(phrase)
    if any(token.kind == "for" for token in ending):
        return
    keys, verbs = keys_of(words), {other.split()[0] for other in vocabulary.means}
    for at in range(len(words) - 2, 0, -1):
        if keys[at] == "to" and names.find_who(words[at + 1 :]):
            for each in (words[:at], *respellings(words[:at], vocabulary)):
                yield each, (*words_at("for", words[at].place, "for"), *words[at + 1 :], *ending)
    for at in range(min(len(words) - 1, MOST_NAME_WORDS), 0, -1):
        if keys[at].partition(" ")[0] in verbs and names.find_who(words[:at]):
            for each in respellings(words[at:], vocabulary):
                yield each, (*words_at("for", words[0].place, "for"), *words[:at], *ending)


def with_quotes(words: Phrase) -> Iterator[Phrase]:
    """`draw Harbour`, with its name as text."""
    for at in range(1, min(len(words), 4)):
        if words[at].kind in ("word", "odd") and all(token.kind not in ("text", "colon") for token in words):
            if len(words) > at + 1 and words[-1].kind in ("number", "signed"):
                yield (*words[:at], as_text(words[at:-1]), words[-1])
            yield (*words[:at], as_text(words[at:]))

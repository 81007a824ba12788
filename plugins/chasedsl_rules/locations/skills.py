"""The characteristics and the skills."""

SKILLS = {
    1: ("locksmith", "anthropology", "archaeology", "medicine", "pilot", "psychoanalysis", "science"),
    30: ("first aid",),
    25: ("brawl", "rifle", "spot hidden"),
    20: ("climb", "jump", "swim", "stealth", "drive auto", "throw", "listen", "library use", "handgun"),
    15: ("charm", "intimidate"),
    10: (
        *("electrical repair", "mechanical repair", "natural world", "navigate", "persuade", "psychology"),
        *("sleight of hand", "survival", "track"),
    ),
    5: ("accounting", "appraise", "disguise", "fast talk", "history", "law", "occult", "ride"),
    0: ("credit rating", "cthulhu mythos"),
}
"""By what each starts at. The first is also the model for a skill that a script adds."""

CHARACTERISTICS = ("str", "con", "siz", "dex", "app", "int", "pow", "edu", "san", "luck")

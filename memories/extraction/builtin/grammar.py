"""Tells verbs from other words, and clauses from phrases. The lists of words come from the training text."""

import json
import re
from itertools import pairwise

from memories.extraction.builtin.patterns import (
    ADVERB,
    AUXILIARY,
    DETERMINER,
    NUMBER,
    PARTICIPLE,
    PARTICLE,
    PREPOSITION,
)
from memories.extraction.builtin.tagger import WEIGHTS

_USAGE = json.loads((WEIGHTS / "usage.json").read_text("utf-8"))
_IRREGULAR_PAST = """
    became began bit broke brought came caught chose drew drove ate fell felt found forgot gave got grew heard held hid
    kept knew left lost made met paid put ran rang said sat saw sent slept spent spoke stood swam taught thought threw
    told took went withdrew woke won wore wrote"""
_VERBS_OF_PAPERWORK = """
    agreed provides specifies includes states names requires presents demonstrates confirms recommends identifies
    intend intends"""
_VERBS_OF_FEELING = "upsets terrifies frightens scares distresses soothes motivates overwhelms bothers hurts"
_NOT_VERBS = {"always", "allways", "sometimes", "camhs", "tired"}

SPELLINGS: dict[str, str] = {form.lower(): form for form in _USAGE["spellings"]}
PASSIVES: list[str] = _USAGE["passives"]  # participles that follow "is" more often than "has"
ADJECTIVES = frozenset(_USAGE["adjectives"])
FINITE_VERBS = frozenset(
    {*_USAGE["finite_verbs"], *f"{_IRREGULAR_PAST} {_VERBS_OF_PAPERWORK} {_VERBS_OF_FEELING}".split()} - _NOT_VERBS
)
PLAIN_VERBS = frozenset({*_USAGE["plain_verbs"]} - FINITE_VERBS)

_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_BEFORE_A_NOUN = re.compile(rf"{DETERMINER}|{PREPOSITION}|{NUMBER}|no", re.I)
_OBJECTS = {"a", "an", "the", "his", "him", "them"}
_AFTER_A_PLAIN_VERB = _OBJECTS | {"her", "it", "to", "in", "up", "out", "that"}
_LOOKS_LIKE_A_VERB = re.compile(r"(?!times|days|hours|minutes|plus|towards|across)[a-z]{2,}(?:ed|[^ngs]s)")
_NOT_IN_A_PHRASE = re.compile(
    r"\b(?:s?he|they|we|i|it|its)\b|^(?:\w+ )?him\b|^\w+ (?:her|them)\b|^\w+s \w+ily\b"
    rf"|^(?:meant|supposed)\b|^(?:well |\w+ly )?(?:\w+ed|stable|late) (?:to|on|at|from|with)\b"
    rf"|^(?:{ADVERB} )*(?:(?:\w+ed )?{PREPOSITION}|{PARTICIPLE} (?:{PARTICLE}|{DETERMINER}))\b"
)
_SUBORDINATE = re.compile(
    r"\b(?:that|which|who|when\w*|if|because|as|so|since|until|after|before|where|while|but|and|s?he|they|it)\b|[,;(]"
)


def third_person(verb: str) -> str:
    """Gives "sleeps" for "sleep". A verb that needs no change, or a word that is no verb, is left as it is."""
    if verb in _THIRD_PERSON or verb not in PLAIN_VERBS:
        return _THIRD_PERSON.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(?:s|sh|ch|x|z)$", verb) else f"{verb}s"


def is_auxiliary(word: str) -> bool:
    return bool(re.fullmatch(AUXILIARY, word))


def is_verb(word: str) -> bool:
    """Whether the word can be a sentence's main verb."""
    return word in FINITE_VERBS or is_auxiliary(word)


def is_common(word: str) -> bool:
    """Whether this is an everyday word, which is written without a capital."""
    return SPELLINGS.get(word.lower(), "").islower() or is_verb(word.lower())


def lowered(text: str) -> str:
    """The text without the capital that it only has for opening a sentence."""
    first = text.partition(" ")[0]
    is_everyday = first == "A" or (first.istitle() and is_common(first.split("-")[0].rstrip(",:")))
    starts_name = re.match(rf"(?!(?i:{DETERMINER}|{PREPOSITION})\b)\w+ [A-Z][a-z]|A level", text)
    return text[0].lower() + text[1:] if is_everyday and not starts_name else text


def capitalised(text: str) -> str:
    """The text as the start of a sentence. "iPad" stays as it is."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def opens_with_verb(text: str) -> bool:
    first, _, rest = re.sub(rf"^(?:{ADVERB} )+", "", text[:1].lower() + text[1:]).partition(" ")
    return is_verb(first) and not re.match(r"(?:is|are|was|were|has|have|of)\b", rest)


def has_own_subject(text: str) -> bool:
    """Whether this is a whole clause, like "school have agreed", and not a phrase, like "a taxi that comes at 8"."""
    first, *others = text.split() or [""]
    if opens_with_verb(text):
        return False
    if first.lower() in ("it", "they", "there", "that", "he", "she"):
        return True
    words = [first, *_SUBORDINATE.split(" ".join(others))[0].split()]
    return any(map(_is_main_verb, words, words[1:], [*words[2:], ""]))


def is_clause(text: str) -> bool:
    return opens_with_verb(text) or has_own_subject(text)


def is_bare_gerund(text: str) -> bool:
    """Whether this is like "being left alone", whose "left" is no main verb."""
    verbs = (word for word in text.split(",")[0].split() if is_verb(word) and not re.fullmatch(PARTICIPLE, word))
    return bool(re.match(r"(?:being|letting|having|giving) ", text, re.I)) and not any(verbs)


def is_phrase(text: str) -> bool:
    """Whether this only names something, and so can follow "Has" or "Uses". Any doubt means no."""
    head = re.split(r"\b(?:that|which|who|when|where|so|called|named)\b|[(,]", text.lower())[0]
    words = head.split()
    if text.startswith(("which ", "who ")) or (words[1:2] == ["to"] and words[0] in PLAIN_VERBS):
        return False
    follows_plural = (before.endswith("s") and word in PLAIN_VERBS for before, word in pairwise(words))
    return not (is_clause(text) or any(map(is_verb, words)) or any(follows_plural) or _NOT_IN_A_PHRASE.search(head))


def _is_main_verb(before: str, word: str, after: str) -> bool:
    if _BEFORE_A_NOUN.fullmatch(before) or word in ("called", "named") or re.fullmatch(PREPOSITION, word):
        return False
    if word in PLAIN_VERBS:
        return after in _AFTER_A_PLAIN_VERB
    return is_verb(word) or after == "him" or bool(after in _OBJECTS and _LOOKS_LIKE_A_VERB.fullmatch(word))

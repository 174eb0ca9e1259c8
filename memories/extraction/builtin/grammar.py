"""The little English grammar that wording needs. Open classes of words come from the training text."""

import json
import re
from collections.abc import Callable, Iterable

from memories.extraction.builtin.tagger import WEIGHTS
from memories.language.words import NUMBER_WORDS

_USAGE = json.loads((WEIGHTS / "usage.json").read_text("utf-8"))
SPELLINGS: dict[str, str] = {form.lower(): form for form in _USAGE["spellings"]}
PASSIVES: list[str] = _USAGE["passives"]  # participles that follow "is" more often than "has"

# Pieces of regular expressions.
MODAL = r"(?:can|cannot|could|will|would|should|shall|must|might|may)"
AUXILIARY = rf"(?:is|are|am|was|were|has|have|had|does|do|did|{MODAL})"
ADVERB = (
    r"(?:(?!(?:fami|dai|week|fortnight|month|term|ear|Ju|app|re|supp|bul|love|friend|lone|sil)ly)(?-i:[a-z]+ly)"
    r"|just|still|also|always|never|often|now|sometimes|already|even|then|both|all|no longer|only|ever)"
)
PREPOSITION = (
    r"(?:in|on|at|for|since|from|until|till|by|with|without|during|after|before|to|about|of|under|over|into|through)"
)
NUMBER = rf"(?:\d[\d.,]*|{'|'.join(NUMBER_WORDS)})"
YEAR_GROUP = rf"(?:Year {NUMBER}|Reception|[PS][1-7]|(?:lower|upper) sixth)\b"
TITLE = r"(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Professor|Doctor)"
PARTICIPLE = (
    r"(?:\w+ed|been|had|got|gone|done|become|begun|come|grown|outgrown|lost|left|made|taken|given|put|seen|said|told|sent|"
    r"cut|kept|hit|eaten|slept|spoken|written|bitten|worn|won|found|felt|met|spent|thrown|run)"
)
CIRCUMSTANCE = re.compile(
    rf"(?:(?:but|only|just|about|around|roughly|usually|mostly) )*(?:{PREPOSITION}|every|each|once|twice|most|all the|when|"
    rf"last|next|this|yesterday|today|tomorrow|constantly|sometimes|(?:half.)?(?:dai|week|fortnight|month|term|night)ly|"
    rf"(?:mornings|afternoons|\w+days)|{NUMBER} ?(?:x|times|days|\w+ (?:ago|a|per|now)))\b",
    re.I,
)

_IRREGULAR_PAST = (
    "agreed provides specifies includes states requires presents demonstrates continues became began bit broke brought came caught chose drew drove ate fell felt found forgot gave got grew heard held hid "
    "kept knew left lost made met paid put ran rang said sat saw sent slept spent spoke stood swam taught thought threw "
    "told took went withdrew woke won wore wrote"
)
_NOT_VERBS = {"always", "allways", "sometimes", "camhs", "tired"}
FINITE_VERBS = frozenset({*_USAGE["finite_verbs"], *_IRREGULAR_PAST.split()} - _NOT_VERBS)
PLAIN_VERBS = frozenset({*_USAGE["plain_verbs"]} - FINITE_VERBS)
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_AFTER_A_VERB = {"a", "an", "the", "her", "his", "it", "them", "to", "in", "up", "out", "that"}
_SUBORDINATE = re.compile(
    r"\b(?:that|which|who|when|whenever|if|because|as|so|since|until|after|before|where|while|but|and|he|she|they|it)\b|[,;(]"
)

Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]


def rules(*pairs: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[Rule]:
    return [(re.compile(pattern, re.I), replacement) for pattern, replacement in pairs]


def rewrite(text: str, table: Iterable[Rule]) -> str:
    """Apply each rule in turn, wherever it fits."""
    for pattern, replacement in table:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def third_person(verb: str) -> str:
    """ "sleep" becomes "sleeps". A verb that needs no change, or a word that is no verb, is left as it is."""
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


def _is_main_verb(before: str, word: str, after: str) -> bool:
    if re.fullmatch(rf"an?|the|his|her|no|to|{PREPOSITION}|{NUMBER}", before.lower()) or word in ("called", "named"):
        return False
    acts_on = word.endswith(("ed", "s")) and word.islower() and after in ("a", "an", "the", "his", "him", "them")
    return (
        is_verb(word)
        or (acts_on and not re.fullmatch(r"as|is|times|days|hours|minutes|\w+ns|\w+ngs|plus|towards|across", word))
        or after in ("him", "me", "us")
        or (word in PLAIN_VERBS and after in _AFTER_A_VERB)
    )


def is_clause(text: str) -> bool:
    return opens_with_verb(text) or has_own_subject(text)


def is_common(word: str) -> bool:
    """Whether this is an everyday word, which is written without a capital."""
    return SPELLINGS.get(word.lower(), "").islower() or is_verb(word.lower())

"""Turns text into terms, so that "ASD" and "autistic", or "bites" and "biting", compare as equal."""

import re
import unicodedata
from collections import defaultdict

from Stemmer import Stemmer

from memories.language import lexicon
from memories.language.memo import memoised

_UP_TO_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty"""
NUMBER_WORDS = {word: str(value) for value, word in enumerate(_UP_TO_TWENTY.split())} | {
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
    "sixty": "60",
    "ninety": "90",
    "hundred": "100",
}

_ORDINALS = {"third": "3", "fourth": "4", "fifth": "5", "sixth": "6", "seventh": "7", "eighth": "8"}

# "Doesn't" and its like, with or without the apostrophe.
CONTRACTED_NOT = r"(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|wo|ai)n'?t"

_WORD = re.compile(r"\d:\d\b|\d+(?:\.\d+)?|[^\W\d_]+")
_NOT = re.compile(rf"\b(?:cannot|unable to|{CONTRACTED_NOT})\b")
_CAPITALS = re.compile(rf"\b(?:{'|'.join(lexicon.CAPITALS)})\b")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_PUNCTUATION = str.maketrans("‘’ʼ`“”–—‑", "''''\"\"---")


def plain(text: str) -> str:
    """The same text with straight quotes and hyphens, character for character."""
    return text.replace("`", "'") if text.isascii() else text.translate(_PUNCTUATION)


def words(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes, in which every "n't" is "not"."""
    text = _CAPITALS.sub(lambda found: lexicon.CAPITALS[found[0]], text).replace("Ms ", "Mrs ")
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", plain(text)) if not unicodedata.combining(c))
    text = _ORDINAL.sub("", text.lower().replace("'", "").replace("&", " and "))
    return _WORD.findall(_NOT.sub("not", text))


def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and its cache would keep people's names.
    return str(Stemmer("english", 0).stemWord(word))


def _index() -> dict[tuple[str, ...], tuple[str, ...]]:
    phrases: dict[tuple[str, ...], tuple[str, ...]] = {}
    for table in (lexicon.OTHER_TERMS, lexicon.MEDICINES, lexicon.ROLES, lexicon.THERAPIES, lexicon.CONDITIONS):
        for term, spellings in table.items():
            for spelling in filter(None, [term, *spellings.split(", ")]):
                *first, last = words(spelling)
                phrases.setdefault((*first, last + "s"), (term,))
                phrases[*first, last] = (term,)
    for short, meanings in lexicon.COMPOUNDS.items():
        phrases[short,] = tuple(phrases.get(tuple(words(meaning)), (stem(meaning),))[0] for meaning in meanings)
    return phrases


_PHRASES = _index()
_LONGEST = {phrase[0]: len(phrase) for phrase in sorted(_PHRASES, key=len)}
_SPELLINGS: defaultdict[str, set[str]] = defaultdict(set)
for _phrase, _terms in _PHRASES.items():
    for _term in _terms:
        _SPELLINGS[_term].add(" " + max(_phrase, key=len)[:5])
# "Sleeping" and "liking" belong with the terms whose stem they share.
_STEMS = {stem(term): term for term in lexicon.OTHER_TERMS if "_" not in term and term != "medication"}


@memoised
def terms(text: str) -> list[str]:
    """What the text is about, in order: vocabulary terms, numbers and the stems of other words."""
    found: list[str] = []
    tokens = words(text)
    at = 0
    while at < len(tokens):
        word = tokens[at]
        for length in range(_LONGEST.get(word, 0), 0, -1):
            if meaning := _PHRASES.get(phrase := tuple(tokens[at : at + length])):
                found += meaning
                at += len(phrase)
                break
        else:
            if word not in lexicon.FILLERS:
                root = NUMBER_WORDS.get(word) or _ORDINALS.get(word) or stem(word)
                found.append(_STEMS.get(root, root))
            at += 1
    return found


@memoised
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def traces(term: str) -> set[str]:
    """Starts of words, one of which is in nearly any lower-case text with this term: a quick way to rule texts out."""
    return _SPELLINGS.get(term, set()) | {" " + term[: max(3, min(5, len(term) - 1))]}


def any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for whole words: any of the given expressions, which are separated by commas."""
    options = re.split(r",\s+", phrases.strip().rstrip(","))
    return re.compile(rf"\b(?:{'|'.join(options)})(?!\w)", re.I)

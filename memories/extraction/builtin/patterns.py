"""The closed classes of English words, as pieces of regular expressions, and tables of rewriting rules."""

import re
from collections.abc import Callable, Iterable

from memories.language.words import NUMBER_WORDS

Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[re.Pattern[str], Replacement]


def one_of(options: str) -> str:
    """A group that matches any of the given expressions, which are separated by commas."""
    return "(?:" + "|".join(re.split(r",\s+", options.strip())) + ")"


def rules(*pairs: tuple[str, Replacement]) -> list[Rule]:
    return [(re.compile(pattern, re.I), replacement) for pattern, replacement in pairs]


def rewrite(text: str, table: Iterable[Rule]) -> str:
    """Apply each rule in turn, wherever it fits."""
    for pattern, replacement in table:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


AUXILIARY = one_of(
    "is, are, am, was, were, has, have, had, does, do, did, can, cannot, could, will, would, should, must, might, may, "
    "ought"
)
ADVERB = one_of(
    """(?!(?:fami|dai|week|fortnight|month|term|ear|app|re|supp|bul|love|friend|lone|sil)ly)(?-i:[a-z]+ly),
    just, still, also, always, never, often, now, sometimes, already, even, then, both, all, no longer, only, ever"""
)
PREPOSITION = one_of(
    "in, on, at, for, since, from, until, by, with, without, during, after, before, to, about, of, under, over, into"
)
PARTICLE = one_of("up, out, off, down, back, away, through")
PARTICIPLE = one_of(
    r"""\w+ed, been, had, got, gone, done, become, begun, come, grown, outgrown, lost, left, made, taken, given, put,
    seen, said, told, sent, cut, kept, hit, eaten, slept, spoken, written, bitten, worn, won, found, felt, met, spent,
    fallen, built, broken, forgotten"""
)
DETERMINER = one_of("an?, the, his, her, their")
NUMBER = rf"(?:\d[\d.,]*|{'|'.join(NUMBER_WORDS)})"
YEAR_GROUP = rf"(?:Year {NUMBER}|Reception|[PS][1-7]|(?:lower|upper) sixth)\b"
TITLE = one_of("Mrs?, Ms, Miss, Mx, Dr, Prof, Professor, Doctor")

# How a phrase opens when it only says when, where or how often.
CIRCUMSTANCE = re.compile(
    "(?:(?:but|only|just|about|around|roughly|usually|mostly) )*"
    + one_of(
        rf"""{PREPOSITION}, every, each, once, twice, most, all the, when, last, next, this, yesterday, today, tomorrow,
        constantly, sometimes, (?:half.)?(?:dai|week|fortnight|month|term|night)ly(?=$|\W\W| (?:now|at|on|in|for)),
        mornings, afternoons, \w+days, {NUMBER} ?(?:x|times|days|\w+ (?:ago|a|per|now))"""
    )
    + r"\b",
    re.I,
)

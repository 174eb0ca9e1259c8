"""Slips that a parent puts right a few words later, as in "he takes 20mg of fluoxetine, sorry, 10mg"."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from memories.language import lexicon
from memories.language.dates import MONTH, WEEKDAY
from memories.language.quoting import Quote
from memories.language.words import NUMBER_WORDS, any_of, plain, term_set

REACH = 60  # characters, from a slip to the apology


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w:./-])(?:{pattern})(?![\w:/-]|\.\d)", re.I)


def _spellings(table: Mapping[str, str]) -> str:
    names = {name.replace("_", " ") for term, others in table.items() for name in (term, *others.split(", ")) if name}
    return "|".join(sorted(names, key=len, reverse=True))


_APOLOGY = re.compile(
    r"(?! i meant?,)(?<!when)(?<!what)"
    r"(?:[ ,.(-]{1,5}(?:no,? )?(?:sorry|w?h?oops|no wait|wait no|or rather|i meant?|make that|correction|typo)\b){1,3}"
    r"[ ,:!-]{1,3}(?:(?:it'?s|(?:that )?should (?:be|say)) )?| \*(?=\w[^*]{0,40}(?:$|\n)|\d)",
    re.I,
)
_SAID_AGAIN = re.compile(r"(?:(?:the|on|in|at|year|yr) ){0,2}(?:yr?(?=\d))?", re.I)
_CLOSING = re.compile(r"(?:,? i meant?\b)?\*?\)?", re.I)
# "Sorry, ADHD too" adds something, and "I mean 20 hours would be better" is an opinion.
_NO_CORRECTION = re.compile(r"(?:'s|(?: \w+)? (?:too|also|as well|is|isn'?t|was|would|could|should|has|runs))\b", re.I)

_MISTYPED = any_of("i meant, autocorrect, typo")  # a new message with a bare "sorry, ADHD" may be adding to the last
_NOT_THAT = re.compile(r",? not (\w+)", re.I)

# A slip is put right by another thing of its own kind.
_AMOUNT = re.compile(
    r"(?:(?<![\w:./-])|(?<=\by)|(?<=\byr))"
    rf"(?P<number>\d+(?:\.\d+)?(?:st|nd|rd|th)?(?![\d:/]|\.\d)|(?!one\b)(?:{'|'.join(NUMBER_WORDS)})\b)"
    r"(?: ?(?P<unit>mg|ml|mcg|%|(?:milligram|hour|hr|minute|min|time|day|week|session)(?=s?\b))s?)?",
    re.I,
)
_AFTER_AN_AMOUNT = re.compile(r" ?(?:$|[^\w ']|(?:and|but|so|not|at|in|of|a|per|now|since|i meant?)\b)", re.I)
_KINDS = (
    _whole(rf"{WEEKDAY}s?"),
    _whole(MONTH),
    _whole("infants?|juniors?|primary|secondary"),
    _whole(r"(?:mrs?|ms|miss|mx|dr)\.? \w[\w'-]+"),
    *(_whole(_spellings(table)) for table in (lexicon.CONDITIONS, lexicon.MEDICINES, lexicon.THERAPIES)),
)
_NAME = re.compile(r"(?<=[ *])[A-Z][a-z][\w-]+(?: (?!Mrs?\b|Miss\b)[A-Z][a-z][\w-]+){0,3}")
_LAST_WORD = re.compile(r"\b[a-z]{4,}(?=[.!,)]| \*|$)")


@dataclass(frozen=True)
class Correction:
    slips: list[Quote]  # several, if it is not plain which one was meant
    right: Quote
    start: int  # of the apology
    end: int

    @property
    def whole(self) -> Quote:
        return Quote(self.right.source, self.slips[0].start, self.end)

    @property
    def changes_nothing(self) -> bool:
        return any(term_set(slip.text) == term_set(self.right.text) for slip in self.slips)

    def touches(self, start: int, end: int) -> bool:
        return start < self.whole.end and self.whole.start < end

    def is_ignored_by(self, fact: str) -> bool:
        said, right = term_set(fact), term_set(self.right.text)
        return not right <= said and any((term_set(slip.text) - right) & said for slip in self.slips)


def corrections_in(text: str) -> Iterator[Correction]:
    straight, reached = plain(text), 0
    for apology in _APOLOGY.finditer(straight):
        correction = _correction(apology, since=max(reached, apology.start() - REACH))
        if correction and not correction.changes_nothing:
            reached = correction.end
            yield correction


def correction_of(fact: str, message: str) -> Correction | None:
    """How a message that opens like "sorry, dysgraphia, autocorrect" puts right a fact from just before."""
    first = next(corrections_in(f"{fact}, {message}"), None) if _MISTYPED.search(message) else None
    if not (first and first.start == len(fact) and len(first.slips) == 1):
        return None
    named = _NOT_THAT.match(first.right.source, first.end)  # "I meant apply, not appeal" says what the slip was
    return None if named and term_set(named[1]).isdisjoint(term_set(fact)) else first


def as_meant(text: str, corrections: list[Correction]) -> str:
    """The text with the right words in place of each plain slip. Whatever follows a correction keeps its place."""
    parts, reached = [], 0
    for correction in corrections:
        slip, *others = correction.slips
        mended = (slip if others else correction.right).text + text[slip.end : correction.start]
        parts += [text[reached : slip.start], mended.ljust(correction.end - slip.start)]
        reached = correction.end
    return "".join([*parts, text[reached:]])


def _correction(apology: re.Match[str], *, since: int) -> Correction | None:
    text = apology.string
    at = _past(_SAID_AGAIN, text, apology.end())
    # A name may replace only the one just before it. After "I meant" or a star, so may any word.
    loose = [_NAME] * ("." not in apology[0]) + [_LAST_WORD] * bool(re.search(r"meant|\*", apology[0]))
    for kind in (_AMOUNT, *_KINDS, *loose):
        if right := kind.match(text, at):
            earlier = [*kind.finditer(text, since, apology.start())]
            slips = _like_amounts(earlier, right) if kind is _AMOUNT else earlier
            last = [slip for slip in slips if slip.end() == apology.start()]
            slips = last if last or kind in loose else slips
            if not slips or _NO_CORRECTION.match(text, right.end()):
                return None
            part = "number" if kind is _AMOUNT and not right["unit"] else 0  # after "20mg, sorry, 10" the unit stands
            wrong = [Quote(text, *slip.span(part)) for slip in slips]
            return Correction(wrong, Quote(text, *right.span()), apology.start(), _past(_CLOSING, text, right.end()))
    return None


def _like_amounts(earlier: list[re.Match[str]], right: re.Match[str]) -> list[re.Match[str]]:
    """Those that this one could replace: the last in its unit, or else any, but none for "sorry, 2 questions"."""
    unit = term_set(right["unit"] or "")
    alike = [amount for amount in earlier if unit and term_set(amount["unit"] or "") == unit]
    return alike[-1:] or (earlier if _AFTER_AN_AMOUNT.match(right.string, right.end()) else [])


def _past(optional: re.Pattern[str], text: str, at: int) -> int:
    found = optional.match(text, at)
    return found.end() if found else at

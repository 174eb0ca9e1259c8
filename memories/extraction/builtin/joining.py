"""Sets the writer's words as a line, with the spaces, articles and apostrophes that English wants."""

import re

from memories.language.words import NUMBER_WORDS

_A_BEFORE_A_VOWEL = re.compile(
    r"(^A|(?<= )a)(?= (?:(?!one|once|eu|ewe|and\b|in\b|or\b)[aeioAEIO]|[FHLMNRSX][B-DF-HJ-NP-TV-Z]))"
)
_AN_BEFORE_A_CONSONANT = re.compile(r"(^A|(?<= )a)n(?= (?!hour|hon|heir)[b-df-hj-np-tv-z][aeiouylrh])")
_A_BEFORE_WHAT_IS_NOT_COUNTED = re.compile(
    r" an?(?= (?:(?:SEN|1:1) support|\w+ ?therapy)(?:$| (?:for|at|in|on|with|from|every)\b))"
)
_NEEDLESS = re.compile(r"(?<=requested) for(?= an? )|(?:(?<=once)|(?<=twice)) times\b")
_YEAR_CUT_SHORT = re.compile(r"\byr?(?=\d\d?\b)", re.I)
_YEAR_IN_WORDS = re.compile(rf"\bYear ((?i:{'|'.join(NUMBER_WORDS)}))\b")
_NAMED_AFTER_SOMEONE = re.compile(r"\b(Down(?=s syndrome)|Tourette|Asperger|Crohn|Addison)s\b")


def joined(words: tuple[str, ...]) -> str:
    text = re.sub(r" (?=[,.:;)/%-]|'s\b|' |'$)|(?<=[(/-]) ", "", " ".join(words).strip())
    text = re.sub(r'" ([^"]*) "', r'"\1"', text)
    text = _A_BEFORE_A_VOWEL.sub(r"\1n", _AN_BEFORE_A_CONSONANT.sub(r"\1", text))
    text = _NEEDLESS.sub("", text)
    text = _YEAR_CUT_SHORT.sub("Year ", text)
    text = _YEAR_IN_WORDS.sub(lambda year: f"Year {NUMBER_WORDS[year[1].lower()]}", text)
    text = _NAMED_AFTER_SOMEONE.sub(r"\1's", _A_BEFORE_WHAT_IS_NOT_COUNTED.sub("", text))
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]  # "iPad" stays as it is

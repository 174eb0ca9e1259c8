"""Writes out what was typed in a hurry: contractions, shorthand and capitals."""

import re
from string import capwords

from memories.extraction.builtin.grammar import (
    ADVERB,
    NUMBER,
    PARTICIPLE,
    PASSIVES,
    SPELLINGS,
    TITLE,
    is_common,
    rewrite,
    rules,
)
from memories.language.words import plain

SHORTHAND = {
    "w": "with", "w/o": "without", "&": "and", "+": "and", "r": "are", "v": "very", "bc": "because", "cos": "because",
    "coz": "because", "cuz": "because", "b4": "before", "abt": "about", "tho": "though", "thru": "through",
    "til": "until", "till": "until", "hr": "hour", "hrs": "hours", "mins": "minutes", "wk": "week", "wks": "weeks",
    "yrs": "years", "mths": "months", "appt": "appointment", "meds": "medication", "paed": "paediatrician",
    "xmas": "Christmas", "121": "1:1", "1-1": "1:1", "echp": "EHCP", "dxd": "diagnosed", "dx'd": "diagnosed",
    "dxed": "diagnosed", "mon": "Monday", "tues": "Tuesday", "weds": "Wednesday", "thurs": "Thursday", "fri": "Friday",
    "jan": "January", "feb": "February", "aug": "August", "sept": "September", "oct": "October", "nov": "November",
    "dec": "December", "cant": "cannot", "can't": "cannot", "wont": "will not", "won't": "will not", "im": "I am",
    "i'm": "I am", "ive": "I have", "weve": "we have", "theyve": "they have", "theyre": "they are", "i": "I",
    "u": "you", "ur": "your", "def": "definitely", "1to1": "1:1", "2x": "twice", "gonna": "going to", "loo": "toilet", "n": "and", "sch": "school", "ppl": "people", "bday": "birthday",
}  # fmt: skip
_NAMES_TOO = ("Jan", "Dec", "V", "R", "N", "W")

# "He's started" is "he has started", but "he's obsessed" is "he is obsessed".
_PERFECT = (
    rf"(?= (?:not )?(?:{ADVERB} )*"
    rf"(?:(?!(?:{'|'.join(PASSIVES)})\b|\w+ed (?:by|with|about|of)\b|left.hand){PARTICIPLE}|{PARTICIPLE} (?:an?|the|him|her|his))\b)"
)
_CONTRACTIONS = rules(
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t\b", r"\1 not"),
    (r"\bcan not\b", "cannot"),
    (r"\b[py](?=[1-7]\b)", lambda found: found[0].upper()),
    (r"\b(he|she|that|there|who|what)s\b", r"\1's"),
    (
        r"^its\b|\bits(?= (?:an?|the|been|not|too|all|just|so|in|on|called|because|Mrs?|Miss|Ms|Dr)\b)|(?:(?<=, )|(?<=no )|(?<=and )|(?<=but )|(?<=says )|(?<=said )|(?<=thinks )|(?<=think ))its\b",
        "it's",
    ),
    (rf"\b(he|she|it|that|there|who)'s{_PERFECT}", r"\1 has"),
    (r"\b(he|she|it|that|there|who)'s\b", r"\1 is"),
    (r"(?<=\w)'s(?= (?:got|been|gone)\b)", " has"),
    (r"(?<=\w)'s(?= (?:an?|the|not|now|in|on|at|due|called|being)\b)", " is"),
    (r"(?<=\w)'ve\b", " have"),
    (r"(?<=\w)'re\b", " are"),
    (r"(?<=\w)'ll\b", " will"),
    (r"(?<=\w)'d(?= (?:been|had|got|\w+ed)\b)", " had"),
    (r"\b(I|we|he|she|they)'d\b", r"\1 would"),
    (r"(?:^|(?<=and ))were(?= (?:\w+ing|on|still|now|in|at)\b)", "we are"),
    (rf"\b(has|have) ((?:{ADVERB} )?)got\b(?! (?:to|into|(?:\w+ ){{0,2}}(?:worse|better))\b)", r"\2\1"),
    (r"\bhas not got\b", "does not have"),
    (r"\bhave not got\b", "do not have"),
)
_ABBREVIATIONS = rules(
    (rf"\b(?:y|yr|year) ?(?=(?:[1-9]|1[0-4])\b(?![:.]\d))|(?<=\bin )(?:yr|year) (?={NUMBER}\b)", "Year "),
    (r"\byr\b", "year"),
    (r"(?<=\d)(hrs?|mins|yrs|wks)\b", r" \1"),
    (r"\b(an?|his|her|their|no|the|\w+ dx of) dx\b|\bdx(?= of\b)", lambda found: found[0][:-2] + "diagnosis"),
    (
        r"(?:^|(?<=was )|(?<=been )|(?<=got )|(?<=is )|(?<=, ))dx(?= (?:with|at|in|as|last|this|by|when|aged?)\b)",
        "diagnosed",
    ),
    (r"(^|\b(?:s?he'?s|is|was|been|got) )dx:? ", r"\1diagnosed with "),
    (r"\b(\d+) ?ish\b", r"about \1"),
    (r"(?<=[a-z]{2})\+(?=[a-z]{2})", " and "),
    (r"\bsection ([a-k])\b", lambda found: f"Section {found[1].upper()}"),
    (r"\bdx\b", "diagnosis"),
    (rf"\b({TITLE})\.", r"\1"),
    (r"\bw/ ?(?!o\b)", "with "),
)
_PLACE = re.compile(
    r"(?<=\w )([A-Z][a-z]+)(?: (?:primary|juniors?|infants?|high|academy|college|grammar|park|road|lane|bank|house|hill|fields?))+\b"
)
_DECORATION = re.compile(r"[^\w\s.,;:'\"()/&+%£=<>-]|_|\.{2,}")
_WORD = re.compile(r"(?<![\w'/:.-])(?:w/o|1-1|[\w']+|[&+](?= ))(?![\w'/-]|:\d)")


def written_out(text: str) -> str:
    text = rewrite(_DECORATION.sub(" ", plain(text)), _ABBREVIATIONS)
    text = _WORD.sub(lambda word: word[0] if word[0] in _NAMES_TOO else SHORTHAND.get(word[0].lower(), word[0]), text)
    text = re.sub(r"\b[^\W\d_]+(?:'s)?\b", _usual_case, rewrite(text, _CONTRACTIONS))
    return re.sub(rf"\b({TITLE}) ([a-z][\w'-]+)", _titled_name, text)


def without_shouting(text: str) -> str:
    """A long run of capitals in lower case, character for character."""
    return re.sub(
        r"\b[A-Z]+(?:[ ,.'’\d]+[A-Z]+\b){5,}",
        lambda run: run[0].lower() if re.search(r"\b(?:IS|HE|SHE|THE|TO|HAS)\b", run[0]) else run[0],
        text,
    )


def as_name(text: str, *, typed_in_lower_case: bool) -> str:
    """Capitals for the name of a school or a person: the words that are not everyday ones, and those that go with them."""
    if typed_in_lower_case:
        text = re.sub(
            r"(?<![\w'-])[a-z]{3,}\b", lambda word: word[0] if _is_english(word[0]) else word[0].title(), text
        )
    return _PLACE.sub(
        lambda found: found[0] if found[1].startswith(("Year", "Reception")) else capwords(found[0]), text
    )


def _is_english(word: str) -> bool:
    return any(is_common(form) for form in (word, word[:-1], f"{word}s")) or word.endswith(("ing", "ed", "ion"))


def _usual_case(found: re.Match[str]) -> str:
    """ "senco" and "monday" gain their capitals, and shouting loses them. A capital that may mark a name is kept."""
    word = found[0]
    usual = SPELLINGS.get(word.lower(), word)
    shouted = word.isupper() and len(word) > 2 and word not in ("ADD", "ODD", "SEND")
    return usual if word.islower() or shouted or usual.isupper() else word


def _titled_name(found: re.Match[str]) -> str:
    return found[0] if found[1] in ("Miss", "Doctor") and is_common(found[2]) else f"{found[1]} {found[2].title()}"

"""Writes out what was typed in a hurry: contractions, shorthand and capitals."""

import re
from string import capwords

from memories.extraction.builtin.grammar import PASSIVES, SPELLINGS, is_common
from memories.extraction.builtin.patterns import ADVERB, NUMBER, PARTICIPLE, TITLE, one_of, rewrite, rules

SHORTHAND = {
    "w": "with", "w/o": "without", "&": "and", "+": "and", "n": "and", "r": "are", "v": "very", "u": "you",
    "ur": "your", "bc": "because", "cos": "because", "coz": "because", "cuz": "because", "b4": "before",
    "abt": "about", "tho": "though", "thru": "through", "til": "until", "till": "until", "def": "definitely",
    "gonna": "going to", "loo": "toilet", "sch": "school", "ppl": "people", "appt": "appointment",
    "meds": "medication", "paed": "paediatrician", "echp": "EHCP", "dxd": "diagnosed", "dx'd": "diagnosed",
    "1-1": "1:1", "1to1": "1:1", "2x": "twice", "hr": "hour", "hrs": "hours", "mins": "minutes", "secs": "seconds",
    "wk": "week", "wks": "weeks", "yr": "year", "yrs": "years", "mths": "months", "xmas": "Christmas",
    "mon": "Monday", "tues": "Tuesday", "weds": "Wednesday", "thurs": "Thursday", "fri": "Friday", "jan": "January",
    "feb": "February", "aug": "August", "sept": "September", "oct": "October", "nov": "November", "dec": "December",
    "cannae": "cannot", "doesnae": "does not", "disnae": "does not", "wi": "with", "wiv": "with", "oot": "out",
    "evry": "every", "nite": "night", "luvs": "loves", "bein": "being", "rt": "right",
    "cant": "cannot", "can't": "cannot", "wont": "will not", "won't": "will not", "i": "I", "im": "I am",
    "i'm": "I am", "ive": "I have", "weve": "we have", "theyve": "they have", "theyre": "they are",
}  # fmt: skip
_NAMES_TOO = ("Jan", "Dec", "V", "R", "N", "W", "U")
_WORDS_TOO = ("peep", "dash", "pact", "pens", "pans", "swan", "pip")  # as well as initials

_ABBREVIATIONS = rules(
    (rf"\b(?:y|yr|year) ?(?=(?:[1-9]|1[0-4])\b(?![:.]\d))|(?<=\bin )(?:yr|year) (?={NUMBER}\b)", "Year "),
    (r"\bp(?=[1-7]\b)", "P"),
    (r"(?-i:\bAR\b)", "annual review"),
    (r"(?<=fragile )x\b", "X"),
    (r"\bsection ([a-k])\b", lambda found: f"Section {found[1].upper()}"),
    (r"(?<=\d)(hrs?|mins|yrs|wks)\b", r" \1"),
    (r"\b(\d+) ?ish\b", r"about \1"),
    (r"\b121(?= (?:support|TA|hours|hrs)\b)", "1:1"),
    (r"\b(a|his|her|new|time|(?:hours|hrs)(?: of)?) 121\b", r"\1 1:1"),
    (r"(?<=[a-z]{2})\+(?=[a-z]{2})", " and "),
    (r"\bw/ ?(?!o\b)", "with "),
    (rf"\b({TITLE}|(?-i:[A-Z]))\.(?= (?-i:[A-Z]))", r"\1"),
    (r"(^|, |\b(?:s?he'?s|is|was|been|got) )dx(?= (?:with|at|in|as|last|this|by|when|aged?)\b)", r"\1diagnosed"),
    (r"(^|\b(?:s?he'?s|is|was|been) )dx:? (?!of\b)", r"\1diagnosed with "),
    (r"\bdx\b", "diagnosis"),
)
# "He's started" is "he has started", but "he's obsessed" is "he is obsessed".
_PASSIVE = rf"(?:{'|'.join(PASSIVES)}|\w+ed$|(?!lived)\w+ed (?:by|with|about|of)|left.handed)\b"
_PERFECT = (
    rf"(?= (?:not )?(?:{ADVERB} )*(?:(?!{_PASSIVE}){PARTICIPLE}|{PARTICIPLE} (?:an?|the|him|her|his)|moved|added)\b)"
)
_AFTER_IT_IS = one_of("an?, the, been, not, too, all, just, so, in, on, called, because, Mrs?, Miss, Ms, Dr")
_CONTRACTIONS = rules(
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t\b", r"\1 not"),
    (r"\bcan not\b", "cannot"),
    (r"\b(he|she|that|there|who|what)s\b", r"\1's"),
    (r"\b(when|if) its\b", r"\1 it is"),
    (rf"\bits(?= {_AFTER_IT_IS}\b)", "it's"),
    (r"(^|, |\b(?:no|and|but|says?|said|thinks?|reckons?) )its\b", r"\1it's"),
    (rf"\b(he|she|it|that|there|who|what)'s{_PERFECT}", r"\1 has"),
    (r"\b(he|she|it|that|there|who|what)'s\b", r"\1 is"),
    (r"(?<=\w)'s(?= (?:got|been|gone|left$)\b)", " has"),
    (r"(?<=\w)'s(?= (?:an?|the|not|now|due|called|being|over|only \w+ing)\b)", " is"),
    (r"\b(review|plan|hearing|meeting|appointment|assessment)'s(?= (?:on|in|at|next)\b)", r"\1 is"),
    (rf"^({TITLE} \w+) (?=gone|been)", r"\1 has "),
    (r"(?<=\w)'ve\b", " have"),
    (r"(?<=\w)'re\b", " are"),
    (r"^shell (?=need|be|have|get|do|go|only|eat)", "she will "),
    (r"(?<=\w)'ll\b", " will"),
    (rf"\b(I|we|he|she|they)'d(?= {PARTICIPLE}\b)", r"\1 had"),
    (r"\b(I|we|he|she|they)'d\b", r"\1 would"),
    (r"(^|\band )were(?= (?:\w+ing|on|still|now|in|at)\b)", r"\1we are"),
    (rf"\b(has|have) ((?:{ADVERB} )?)got\b(?! (?:to|(?:{ADVERB} )?into|(?:\w+ ){{0,2}}(?:worse|better))\b)", r"\2\1"),
    (r"\bhas not got\b", "does not have"),
    (r"\bhave not got\b", "do not have"),
)
_DECORATION = re.compile(r"[^\w\s.,;:'\"()/&+%£=<>\u0300-\u036f-]|_|\.{2,}")
_WORD = re.compile(r"(?<![\w'/:.-])(?:w/o|1-1|[\w']+|[&+](?= ))(?![\w'/-]|:\d)")
_SHOUT = re.compile(r"\b[A-Z]+(?:[ ,.'’\d]+[A-Z]+\b){5,}")
_KIND_OF_PLACE = one_of("primary, juniors?, infants?, high, academy, college, grammar, park, road, lane, bank, house")
_OPENS_A_NAME = re.compile(r"\b(?:little|busy|tiny|happy|holy|north|south|east|west)(?= [A-Z][a-z])")
_PLACE = re.compile(rf"(?<=\w )(?!Year|Reception)[A-Z][a-z]+(?: {_KIND_OF_PLACE})+\b")


def written_out(text: str) -> str:
    text = rewrite(_DECORATION.sub(" ", text), _ABBREVIATIONS)
    text = _WORD.sub(lambda word: word[0] if word[0] in _NAMES_TOO else SHORTHAND.get(word[0].lower(), word[0]), text)
    text = re.sub(r"\b[^\W\d_]+(?:'s)?\b", _usual_case, rewrite(text, _CONTRACTIONS))
    return re.sub(rf"\b((?i:{TITLE})) ([a-z][\w'-]+|[A-Z]\w+)", _titled_name, text)


def without_shouting(text: str) -> str:
    """A sentence in capitals, in lower case, character for character. A list like "ASD, ADHD" is no sentence."""
    return _SHOUT.sub(lambda run: run[0].lower() if re.search(r"\b(?:IS|S?HE|THE|TO|HAS)\b", run[0]) else run[0], text)


def as_name(text: str, *, typed_in_lower_case: bool) -> str:
    """Capitals for the name of a school or a person: words that are not everyday ones, and those that go with them."""
    if typed_in_lower_case:
        text = re.sub(r"(?<![\w'-])[a-z]{3,}\b", lambda word: word[0] if _is_plain(word[0]) else word[0].title(), text)
        text = _OPENS_A_NAME.sub(lambda word: word[0].title(), text)
    return _PLACE.sub(lambda place: capwords(place[0]), text)


def _is_plain(word: str) -> bool:
    return any(map(is_common, (word, word[:-1], f"{word}s"))) or word.endswith(("ing", "ed", "ion"))


def _usual_case(found: re.Match[str]) -> str:
    """Gives "senco" and "monday" their capitals, and takes them from a shout. One that may mark a name is kept."""
    word = found[0]
    usual = SPELLINGS.get(word.lower(), word)
    if word.isupper():
        return word if word in ("ADD", "ODD", "SEND", "ME", "HI", "IT") or len(word) == 1 else usual
    return usual if (word.islower() or usual.isupper()) and word not in _WORDS_TOO else word


def _titled_name(found: re.Match[str]) -> str:
    title, name = found.groups()
    if title.lower() in ("miss", "doctor", "ms") and (is_common(name) or name.isupper() or name.endswith("day")):
        return found[0]
    return f"{title.title()} {name.title() if name.islower() else name}"

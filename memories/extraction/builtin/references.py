"""Says what "it" and "they" stood for, where that is plain, and notices when a wording still leans on its context."""

import re

from memories.extraction.builtin.grammar import (
    ADVERB,
    AUXILIARY,
    NUMBER,
    PREPOSITION,
    is_clause,
    is_verb,
    rewrite,
    rules,
)
from memories.language.dates import without_dates
from memories.language.words import any_of

_BODY = any_of(
    "school, nursery, preschool, college, council, local authority, (?-i:LA|EA), CAMHS, hospital, clinic, panel, "
    "tribunal, social services, governors"
)
_PARTICIPLE = r"(?:\w+ed|given|put|told|taken|sent|cut|made|kept)"
_PASSIVE = rules(
    (rf"^they have ((?:{ADVERB} )?{_PARTICIPLE}) (?:him|her)\b(?= an?\b| {PREPOSITION}\b| (?:off|out|up|down|back)\b|$)", r"he has been \1"),
    (rf"^they ((?:{ADVERB} )?\w+ed) (?:him|her)\b(?= an?\b| {PREPOSITION}\b| (?:off|out|up|down|back)\b|$)", r"he was \1"),
    (r"^they are (assess|test|refer|monitor)r?ing (?:him|her)\b", lambda found: f"he is being {found[1].replace('refer', 'referr')}ed"),
    (r"^they (?:have )?let (?:him|her)\b", "he is allowed to"),
    (rf"^they have ({_PARTICIPLE}) ((?:an?|the|his|her) (?:(?!{PREPOSITION} )[\w:-]+ ?){{1,4}})$", r"\2 has been \1"),
)  # fmt: skip
_PARTICLE = r"(?:up|out|off|down|back|away)"
_DANGLING = re.compile(
    rf"^(?:it|that|this|those|these|they|hers)(?= (?:{ADVERB} )?(?:{AUXILIARY}|\w+ed|\w+s|went|came|got|fell|ran)\b)"
    rf"|(?<=\w )(?:it|them|those|that|there|(?<!to )(?<!no )(?<!the )one)(?=(?: {_PARTICLE})?(?:$|,| (?:{PREPOSITION}|{ADVERB}|last|this|any ?more)\b(?! one)))",
    re.I,
)
_IDIOM = any_of(
    r"finds? it \w+ (?:to|when|if), (?:lose|loses|lost|losing|holds?|keeps?|makes?) it, it (?:takes|is \w+ (?:to|for|when)), "
    r"(?:likes|loves|hates) it (?:when|if), one (?:to|at a), (?:year|section|type|level) one"
)
_EMPTY = re.compile(
    rf"{ADVERB}|{AUXILIARY}|{PREPOSITION}|{NUMBER}|{_PARTICLE}|an?|the|and|but|or|no|not|longer|any|more|anymore|yet|so|very|too|"
    r"it|that|this|those|these|they|them|there|he|she|him|her|hers|his|their|been|being|be|gone|done|family|parent|last|next|"
    r"(?:day|week|month|term|year|time|thing|lot|bit)s?|ago|yes|nothing|much|well|fine|ok|good|great|most|every",
    re.I,
)
_ENDING = r"stopped|ended|finished|left|gone|dropped|quit|came|come|started|went|helps?|works?|loves|hates|likes|needs|uses|gets"


def resolved(text: str, *, topic: str, earlier: str) -> str:
    """`topic` is the thing last spoken of, and `earlier` the text just before this."""
    if re.match(r"they\b", text, re.I):
        text = rewrite(text, _PASSIVE)
        if bodies := _BODY.findall(earlier):
            text = re.sub(r"(?i)^they\b(?! (?:are|were) (?!\w+ing))", bodies[-1], text)
    if topic and dangles(text):
        return _DANGLING.sub(lambda found: f"at {topic}" if found[0] == "there" else topic, text, count=1)
    return text


def dangles(text: str) -> bool:
    """Whether an "it" or a "them" comes before anything that it could stand for."""
    found = _DANGLING.search(text)
    if not found or _IDIOM.search(text) or found[0].lower() == "they":
        return False
    return all(_EMPTY.fullmatch(word) or is_verb(word) for word in text[: found.start()].lower().split())


def substance(text: str) -> list[str]:
    """The words that say what this is about. "It stopped last week" has none."""
    words = re.findall(r"\w[\w:'-]*", without_dates(text))
    return [word for word in words if not _EMPTY.fullmatch(word) and not re.fullmatch(_ENDING, word, re.I)]


def thing_in(fact: str) -> str:
    """The "melatonin" of "Takes melatonin at night", if the fact is that simple."""
    found = re.match(
        rf"(?:{ADVERB} )?(?:has|had|takes|took|uses|used|gets|got|sees|saw|attends|wears|does|did|(?:was|is|has been) (?:on|at|having|getting|doing)|used to \w+|on) "
        rf"(?!been|not)(.+?)(?: (?:{PREPOSITION}|every|once|twice|but|and)\b.*|,.*)?$",
        fact,
        re.I,
    )
    return found[1] if found and not is_clause(found[1]) and substance(found[1]) else ""

"""Gives a bare phrase its verb: "coloured paper" becomes "Uses coloured paper"."""

import re

from memories.extraction.builtin.grammar import (
    PLAIN_VERBS,
    has_own_subject,
    is_auxiliary,
    is_clause,
    lowered,
    third_person,
)
from memories.extraction.builtin.patterns import ADVERB, CIRCUMSTANCE, DETERMINER, PARTICLE, PREPOSITION, YEAR_GROUP
from memories.extraction.builtin.spans import Span
from memories.language import cues
from memories.vocabulary import Category

# The openers that suit each category. The tagger's favourite among them is used, if together they are likely enough.
_OPENERS = {
    Category.DIAGNOSIS: ("Has", "Has a", "Is"),
    Category.SCHOOL: ("Attends", "Attends a", "In", "Is a"),
    Category.PROFESSIONAL: ("Sees", "Has a"),
    Category.PREFERENCE: ("Likes", "Loves", "Dislikes", "Hates", "Needs", "Uses", "Calmed by", "Triggered by"),
    Category.HISTORY: ("Had", "Had a", "Has"),
    Category.BEHAVIOUR: ("Has", "Has a", "Is", "Is a"),
    Category.EHCP: ("Has", "Has a"),
    Category.PROVISION: ("Has", "Has a", "Takes", "Uses", "Uses a", "Wears", "Gets", "Sees", "Attends"),
}  # fmt: skip
LIKELY_ENOUGH, LIKELY_ENOUGH_TO_CUT = 0.3, 0.6
_PLAIN_FACTS = (Category.DIAGNOSIS, Category.SCHOOL, Category.PROVISION)

_ADJECTIVE = re.compile(
    r"(?:[\w-]+ ){0,2}?(?:[\w-]*(?:istic|exic|axic|ulic|eptic|etic|ergic|matic|egic|phobic|verbal|speaking|mobile|"
    r"sighted|impaired|educated|schooled|trained|fed|delayed|disabled|intolerant|dependent|incontinent)|deaf|blind|anxious)"
    rf"(?=$|,| (?:and|but|{PREPOSITION})\b)",
    re.I,
)
# "having sessions", but not "writing slope" or "hearing aids".
_DOING = re.compile(
    rf"(?:{ADVERB} )*(?:(?:hav|do|gett|tak|us|see|go|attend|start|study|resitt|spend|repeat|refus|try|stay|quer)y?ing\b"
    r"|\w+(?<!th)ing (?:an?|the|his|her|him|it|them|to|up|out|off|through)\b)",
    re.I,
)
_IT_IS = re.compile(r"it is (?P<not>not )?(?:all )?(?P<thing>.+)", re.I)
_COUNTED = re.compile(r"(?:an?|the|some|one|two|three|four|\d+)\b(?!:)", re.I)
_MATTERS = re.compile(
    r"\b(?:not?|never|\w+n.t|if|used|was|were|had|will|would|going|off|only|but|wants?|needs?|instead|old|from)\b|\d",
    re.I,
)


def can_be_cut_to_core(span: Span) -> bool:
    """Whether the words round the core, as in "[the GP started her on] propranolol", can go without loss."""
    lost = span.quote.replace(span.core, " ", 1)
    changes_meaning = (_MATTERS, cues.SUSPECTED, cues.RECOMMENDED, cues.ENDED, cues.REFUSED, cues.AWAITED)
    return (
        span.category in _PLAIN_FACTS
        and span.status == "current"
        and bool(span.core and lost.strip())
        and _chance_of_opener(span) >= LIKELY_ENOUGH_TO_CUT
        and _is_phrase(span.core)
        and not any(cue.search(lost) for cue in changes_meaning)
    )


def completed(text: str, span: Span) -> str:
    found = _IT_IS.fullmatch(text)
    if found and _is_phrase(found["thing"]) and (span.category is Category.DIAGNOSIS or _chance_of_opener(span) > 0.5):
        text = f"does not have {found['thing']}" if found["not"] else found["thing"]
    text = lowered(re.sub(r"(?i)^(?:still|now|currently|also) ", "", text))
    first, _, rest = text.partition(" ")
    if re.match(YEAR_GROUP, text, re.I) and not has_own_subject(text):
        return f"in {text}"
    if first in ("been", "gone"):
        return f"has {text}"
    if first in ("are", "have", "were") or (first in PLAIN_VERBS and rest.startswith(("the ", "his ", "her ", "a "))):
        return f"{third_person(first)} {rest}"
    if first == "at" and span.category is Category.SCHOOL:
        return f"attends {rest}"
    if _opens_with_a_description(span):
        return _with_opener(text, span)
    if is_clause(text) or re.fullmatch(rf"no|not|never|nothing|{PREPOSITION}", first) or CIRCUMSTANCE.match(text):
        return text
    if span.status == "pending":
        return _as_pending(text, span)
    if _ADJECTIVE.match(text) or (_DOING.match(text) and span.category is not Category.PREFERENCE):
        return f"is {text}"
    if not _is_phrase(text) or _chance_of_opener(span) < LIKELY_ENOUGH:
        return text
    return _with_opener(rest if first in ("his", "her", "their") else text, span)


def _opens_with_a_description(span: Span) -> bool:
    """Whether a word like the "weighted" of "weighted blanket" only looks like a verb."""
    found = re.match(rf"\w+ed (?!(?:{DETERMINER}|{PREPOSITION}|{PARTICLE})\b)(.+)", span.quote, re.I)
    is_wanted = span.status == "current" and span.category in _PLAIN_FACTS and span.quote.startswith(span.core or " ")
    return bool(found and is_wanted and _is_phrase(found[1]) and _chance_of_opener(span) >= LIKELY_ENOUGH_TO_CUT)


def _as_pending(phrase: str, span: Span) -> str:
    if cues.is_pending(phrase, Category.PROVISION) or cues.SUSPECTED.search(phrase):
        return phrase
    if _ADJECTIVE.match(phrase):
        return f"may be {phrase}"
    opener = max(("Possible", "Awaiting"), key=span.openers.__getitem__)
    return f"{opener} {phrase}" if span.openers[opener] >= LIKELY_ENOUGH and _is_phrase(phrase) else phrase


def _with_opener(phrase: str, span: Span) -> str:
    opener = max(_OPENERS[span.category], key=span.openers.__getitem__)
    if opener == "Is" and span.category is Category.DIAGNOSIS:
        opener = "Has"  # the adjectives have been dealt with
    if opener.endswith(" a"):
        noun = re.split(rf",| (?:and|{PREPOSITION}) ", phrase)[0]
        if _COUNTED.match(phrase) or re.search(r"[^s]s$|(?:therapy|ing|support|time)$", noun) or noun[:2].istitle():
            opener = opener.removesuffix(" a")
        elif re.match(r"[aeio]|[AEFHILMNORS](?![AE][A-Z]{2})[A-Z]", phrase):
            opener += "n"
    return f"{opener} {phrase}"


def _chance_of_opener(span: Span) -> float:
    return sum(span.openers[opener] for opener in _OPENERS[span.category])


def _is_phrase(text: str) -> bool:
    """Whether this only names something, and so can follow "Has" or "Uses"."""
    head = re.split(r"\b(?:that|which|who|when|where|so)\b|[(,]", text.lower())[0]
    has_verb = is_clause(text) or any(map(is_auxiliary, head.split()))
    return not has_verb and not re.search(r"\b(?:s?he|they|we|i|it|its)\b|^\w+ (?:him|her|them)\b", head)

"""Gives a bare phrase its verb: "coloured paper" becomes "Uses coloured paper"."""

import re

from memories.extraction.builtin.grammar import (
    ADVERB,
    CIRCUMSTANCE,
    PLAIN_VERBS,
    PREPOSITION,
    YEAR_GROUP,
    has_own_subject,
    is_auxiliary,
    is_clause,
    is_common,
    opens_with_verb,
    third_person,
)
from memories.extraction.builtin.spans import Span
from memories.vocabulary import Category

# The openers that suit each category. The tagger's favourite among them is used.
_OPENERS = {
    Category.DIAGNOSIS: ("Has", "Has a"),
    Category.SCHOOL: ("", "Attends", "Attends a", "In"),
    Category.PROFESSIONAL: ("Sees",),
    Category.PREFERENCE: ("", "Likes", "Loves", "Dislikes", "Hates", "Prefers", "Needs", "Uses", "Calmed by", "Triggered by"),
    Category.HISTORY: ("", "Had", "Had a"),
    Category.BEHAVIOUR: ("", "Has", "Has a", "Is"),
    Category.EHCP: ("", "Has", "Has a"),
    Category.PROVISION: ("Has", "Has a", "Takes", "Uses", "Uses a", "Wears", "Gets", "Sees", "Attends"),
}  # fmt: skip
_ADJECTIVE = re.compile(
    r"(?:[\w-]+ ){0,2}?(?:[\w-]*(?:istic|exic|axic|ulic|eptic|etic|ergic|matic|egic|phobic|verbal|speaking|mobile|"
    r"sighted|impaired|educated|schooled|trained|fed|delayed|disabled|intolerant|dependent|incontinent)|deaf|blind|mute|anxious)"
    rf"(?=$|,| (?:and|but|{PREPOSITION})\b)",
    re.I,
)
_IT_IS = re.compile(r"it is (?P<not>not )?(?:all )?(?P<thing>.+)", re.I)
_COUNTED = re.compile(r"(?:an?|the|some|one|two|three|four|\d+)\b(?!:)", re.I)


def completed(text: str, span: Span) -> str:
    if found := _IT_IS.fullmatch(text):
        named = span.category is Category.DIAGNOSIS or span.openers[0] in ("Loves", "Attends", "Takes", "Uses")
        if named and not CIRCUMSTANCE.match(found["thing"]) and not is_clause(found["thing"]):
            text = f"does not have {found['thing']}" if found["not"] else found["thing"]
    text = re.sub(r"(?i)^(?:still|now|currently|also) ", "", text)
    first, _, rest = text.partition(" ")
    lowered = text[0].lower() + text[1:] if first.istitle() and is_common(first) and not _starts_name(text) else text
    word = first.lower()
    if re.match(YEAR_GROUP, text, re.I) and not has_own_subject(text):
        return f"in {text}"
    if word in ("been", "got", "gone") or word in ("are", "have", "were"):
        return f"has {lowered}" if word in ("been", "gone") else f"{third_person(word)} {rest}"
    if opens_with_verb(text) or has_own_subject(text) or re.match(r"(?:no|not|never|nothing)\b", word):
        return text
    if re.fullmatch(PREPOSITION, word):
        return f"attends {rest}" if word == "at" and span.category is Category.SCHOOL else text
    if span.status == "pending":
        return (
            f"possible {lowered}"
            if span.category is Category.DIAGNOSIS
            and span.openers[0] == "Possible"
            and not word.startswith(("poss", "susp", "quer", "maybe"))
            and not _ADJECTIVE.match(text)
            else text
        )
    if _ADJECTIVE.match(text):
        return f"is {lowered}"
    if span.category is not Category.PREFERENCE and _is_doing(text):
        return f"is {lowered}"
    if span.category is Category.BEHAVIOUR and word in PLAIN_VERBS and not span.openers[0].startswith("Has"):
        return f"{third_person(word)} {rest}"
    if any(map(is_auxiliary, text.split())) or (span.category is Category.PROFESSIONAL and len(text.split()) > 6):
        return text
    return _with_opener(rest if word in ("his", "her", "their") else lowered, span)


def _with_opener(phrase: str, span: Span) -> str:
    opener = next(opener for opener in span.openers if opener in _OPENERS[span.category])
    if opener.endswith(" a"):
        noun = re.split(rf",| (?:and|{PREPOSITION}) ", phrase)[0]
        if _COUNTED.match(phrase) or re.search(r"[^s]s$|(?:therapy|ing|support|time)$", noun) or noun[:2].istitle():
            opener = opener.removesuffix(" a")
        elif re.match(r"[aeio]|[AEFHILMNORS](?![AE][A-Z]{2})[A-Z]", phrase):
            opener += "n"
    return f"{opener} {phrase}"


def _is_doing(text: str) -> bool:
    """ "having sessions", but not "writing slope" or "hearing aids"."""
    return bool(
        re.match(
            rf"(?:{ADVERB} )*(?:(?:hav|do|be|gett|tak|us|see|go|attend|start|study|resitt|spend|repeat|refus|try)ing\b"
            rf"|\w+ing (?:an?|the|his|her|him|it|them|to|up|out|off)\b)",
            text,
            re.I,
        )
    )


def _starts_name(text: str) -> bool:
    return bool(re.match(r"\w\w+ [A-Z][a-z]", text))

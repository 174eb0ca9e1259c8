"""Turns a span into a line that stands alone. Words are dropped, tidied or moved; only grammar is added."""

import re

from memories.extraction.builtin import answers, people, voice
from memories.extraction.builtin.grammar import (
    ADVERB,
    PREPOSITION,
    has_own_subject,
    is_common,
    opens_with_verb,
    rewrite,
    rules,
)
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.spelling import as_name, written_out
from memories.extraction.types import Person
from memories.vocabulary import Category

LOOK_BACK = 200  # characters

_CHATTER = rules(
    (r"^(?:(?:and|but|so|also|plus|then|now|well|oh|ok|anyway|because|that|though|yes|yeah|apparently|basically|just|sorry)\b\W*|\W+)+", ""),
    (r"\b(?:actually|literally|basically|honestly|obviously|genuinely|absolutely|finally|bloody|apparently|definitely) ", ""),
    (r"(?:[ ,]+(?:lol|though|as well|too|anyway|and|but|or|so|thankfully|bless (?:him|her)|haha|x+|btw|tbh)|[\s,;:.-])+$", ""),
    (r"^([^(]*)\)$", r"\1"),
    (r"\([^)]*$", r"\g<0>)"),
    (r'^([^"]*)"([^"]*)$', r"\1\2"),
    (r" (?=[,;:)])", ""),
)  # fmt: skip
_PLAINER = rules(
    (r"^((?:has|is|was|does) )?(?:also|just|now) (?!as\b)", r"\1"),
    (r"^(?:does|do) have\b", "has"),
    (r"^(?:is )?(?:still )?waiting (?:for|on)\b", "awaiting"),
    (r"^got (?=an?\b)", "has "),
    (r"^is in (?=Year|Reception|P\d|S\d)", "in "),
    (r"^(?:his|her|their|the) (?!own\b)(?=.)", ""),
)
# Which openers can stand before a bare phrase of each category. The first is used if the tagger likes none.
_OPENERS = {
    Category.DIAGNOSIS: ("Has", "Has a", "Is", "Had"),
    Category.SCHOOL: ("Attends", "Attends a", "In", "Is", "Is a", "Has"),
    Category.PROFESSIONAL: ("Sees", "Has", "Has a"),
    Category.PREFERENCE: ("", "Likes", "Loves", "Dislikes", "Hates", "Prefers", "Needs", "Uses", "Calmed by", "Triggered by", "Is"),
    Category.HISTORY: ("", "Had", "Had a", "Was"),
    Category.BEHAVIOUR: ("", "Has", "Has a", "Is", "Is a"),
    Category.EHCP: ("", "Has", "Has a"),
    Category.PROVISION: ("Has", "Has a", "Takes", "Uses", "Uses a", "Wears", "Gets", "Sees", "Is", "Needs", "Attends"),
}  # fmt: skip


def word(span: Span, child: Person, question: str = "") -> str:
    """The wording, or nothing if the span cannot be made to stand alone."""

    def tidied(text: str) -> str:
        return voice.with_pronouns(written_out(text), child)

    text, earlier = tidied(span.quote), tidied(span.text[max(0, span.start - LOOK_BACK) : span.start])
    if question := tidied(question):
        text = answers.answered(text, question, lead_in=earlier, ended=span.status == "ended")
    text = voice.without_parent(rewrite(text, _CHATTER))
    if not text:
        return ""
    if span.category in (Category.SCHOOL, Category.PROFESSIONAL) and span.quote.islower():
        text = as_name(text)
    introduction = span.category is Category.PROFESSIONAL and people.introduced(text, earlier=f"{question} {earlier}")
    text = introduction or voice.without_subject(text, child) or _completed(text, span)
    text = rewrite(text, _PLAINER)
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _completed(text: str, span: Span) -> str:
    """A bare phrase gets the verb that the tagger expects of it: "coloured paper" becomes "Uses coloured paper"."""
    if opens_with_verb(text) or has_own_subject(text) or span.status != "current":
        return text
    if re.match(rf"(?:no|not|never|{ADVERB} \w+ing)\b", text, re.I):
        return text
    if re.match(rf"{PREPOSITION}\b", text, re.I):
        return re.sub(r"(?i)^at\b", "attends", text) if span.category is Category.SCHOOL else text
    opener = next(opener for opener in span.openers if opener in _OPENERS[span.category])
    if not opener:
        return text
    first, _, rest = text.partition(" ")
    if first.istitle() and is_common(first) and not rest[:1].isupper():
        text = text[0].lower() + text[1:]
    if first.lower() in ("his", "her", "their"):
        text = rest
    if opener.endswith(" a"):
        determined = re.match(r"(?:an?|the|some|one|two|three|\d+)\b(?!:)", text, re.I)
        opener = opener[:-2] if determined else f"{opener}n" if re.match(r"[aeio]|[AEFHILMNORS][A-Z]", text) else opener
    return f"{opener} {text}"

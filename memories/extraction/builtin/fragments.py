"""Gives a bare phrase its verb: "coloured paper" becomes "Uses coloured paper"."""

import re

from memories.extraction.builtin.grammar import (
    ADJECTIVES,
    PLAIN_VERBS,
    has_own_subject,
    is_bare_gerund,
    is_clause,
    is_phrase,
    is_verb,
    lowered,
    third_person,
)
from memories.extraction.builtin.patterns import (
    ADVERB,
    CIRCUMSTANCE,
    DETERMINER,
    PARTICLE,
    PREPOSITION,
    TITLE,
    YEAR_GROUP,
    one_of,
)
from memories.extraction.builtin.people import ROLE
from memories.extraction.builtin.references import BODY, substance
from memories.extraction.builtin.spans import Span
from memories.language import cues, lexicon
from memories.language.words import any_of, term_set
from memories.vocabulary import Category

# The openers that suit each category. The tagger's favourite among them is used, if together they are likely enough.
_OPENERS = {
    Category.DIAGNOSIS: ("Has", "Has a"),
    Category.SCHOOL: ("Attends", "Attends a", "In", "Is a"),
    Category.PROFESSIONAL: ("Sees", "Has a"),
    Category.PREFERENCE: ("Likes", "Loves", "Dislikes", "Hates", "Needs", "Uses", "Calmed by", "Triggered by"),
    Category.HISTORY: ("Had", "Had a"),
    Category.BEHAVIOUR: ("Has", "Has a", "Is a"),
    Category.EHCP: ("Has", "Has a"),
    Category.PROVISION: ("Has", "Has a", "Takes", "Uses", "Uses a", "Wears", "Gets", "Sees", "Attends"),
}
LIKELY, VERY_LIKELY = 0.3, 0.6
LONGEST_LEAD_IN = 5  # words
_PLAIN_FACTS = (Category.DIAGNOSIS, Category.SCHOOL, Category.PROVISION)

_CONDITION_AS_ADJECTIVE = re.compile(
    r"(?:[\w-]+ ){0,2}?"
    + one_of(
        r"""[\w-]*(?:istic|exic|axic|ulic|eptic|etic|ergic|matic|egic|phobic|verbal|speaking|mobile|sighted),
        impaired, educated, schooled, trained, fed, delayed, disabled, intolerant, incontinent, deaf, blind, anxious"""
    )
    + rf"(?=$|,| (?:and|but|{PREPOSITION})\b)",
    re.I,
)
# "having sessions", but not "writing slope" or "hearing aids".
_DOING = re.compile(
    rf"(?:{ADVERB} )*(?:(?:hav|do|gett|tak|us|see|go|attend|start|study|resitt|spend|repeat|refus|try|stay)ing\b"
    rf"|\w+(?<!th)ing (?:{DETERMINER}|{PARTICLE}|him|it|them|to|at|asleep|people)\b)",
    re.I,
)
_DONE = re.compile(rf"(?:{ADVERB} )?(?:been|gone|taken (?:up|to)|given up|come off|grown|begun|\w+ed off)\b")
_ONLY_VERBS = ("are", "were", "have", "get", "take", "eat", "go", "hate", "attend", "wear")
_IT_IS = re.compile(r"it is (?P<not>not )?(?:all )?(?P<thing>.+)", re.I)
_AT_A_SCHOOL = re.compile(r"at (.+)|in ([A-Z][\w' ]+ (?:Primary|School|Academy|High|College|Juniors|Infants))")
_COUNTED = re.compile(r"(?:an?|the|some|one|two|three|four|\d+)\b(?!:)", re.I)
_MATTERS = any_of(r"not?, never, \w+n.t, if, used, was, were, had, will, would, going, off, only, but, wants?, needs?")
# A word that is not a known condition is taken for one only where a condition would be named.
_INTRODUCES = re.compile(
    r"(?:^|[^\w\s]|\b(?:ha[sd]|have|got|with|of|and|n|plus|also|is|its|s?hes|s|an?|his|her|the|said|says|confirmed|"
    r"dx\w*|diagnos\w+|\w+ing|for|as|yes|yeah|\w+(?:ia|ism)|adhd|asd))\s*$",
    re.I,
)
_MEDICAL = any_of(r"disorder, syndrome, disease, condition, delay, difficult\w+, \w+(?:ia|ism|itis|osis|oma|pathy)")
_DISTRESS = any_of(r"terrif\w+, scared, afraid, frighten\w+, hates?, scream\w*, panic\w*, meltdowns?, can.?t")


def without_lead_in(span: Span) -> str:
    """The quote, less an opening like "the GP started her on" if that adds nothing and the tagger would drop it."""
    lead_in, phrase = span.quote[: span.lead_in], span.quote[span.lead_in :]
    changes_meaning = (_MATTERS, cues.SUSPECTED, cues.RECOMMENDED, cues.ENDED, cues.REFUSED, cues.AWAITED)
    adds_nothing = (
        len(lead_in.split()) <= LONGEST_LEAD_IN
        and all(map(is_verb, substance(BODY.sub("", ROLE.sub("", re.sub(r"['’]\w+", "", lead_in))))))
        and not any(cue.search(lead_in) for cue in changes_meaning)
    )
    return phrase if _wants_an_opener(span) and adds_nothing and is_phrase(phrase) else span.quote


def completed(text: str, span: Span) -> str:
    found = _IT_IS.fullmatch(text)
    if (
        found
        and is_phrase(found["thing"])
        and (span.category is Category.DIAGNOSIS or _opener_for(found["thing"], span))
    ):
        text = f"does not have {found['thing']}" if found["not"] else found["thing"]
    text = lowered(re.sub(r"(?i)^(?:still|now|currently|also) ", "", text))
    first, _, rest = text.partition(" ")
    if re.match(YEAR_GROUP, text, re.I) and not has_own_subject(text):
        return f"in {text}"
    if span.category is Category.SCHOOL and (school := _AT_A_SCHOOL.fullmatch(text)):
        return f"attends {school[1] or school[2]}"
    if first == "not" and (denial := _denial(rest, span)):
        return denial
    if _DONE.match(text):
        return f"has {text}"
    if first in _ONLY_VERBS or (first in PLAIN_VERBS and re.match(rf"{DETERMINER} ", rest)):
        return text if re.match(r"(?:him|her|them)\b", rest) else f"{third_person(first)} {rest}"
    if first == "registered" and _CONDITION_AS_ADJECTIVE.match(rest):
        return f"is {text}"
    if first == "being" and is_bare_gerund(text) and span.category not in (Category.PREFERENCE, Category.BEHAVIOUR):
        return f"is {text}"
    if _only_looks_like_a_verb(first, rest, span):
        return _with_opener(text, span)
    if is_clause(text) or first in ("no", "not", "never", "nothing") or CIRCUMSTANCE.match(text):
        return text
    return _phrase_completed(text, span)


def _denial(denied: str, span: Span) -> str:
    """The verb for "not been amended", "not toilet trained" or "not ADHD"."""
    if _DONE.match(denied) or re.match(rf"\w+ed {DETERMINER} ", denied):
        return f"has not {denied}"
    if _CONDITION_AS_ADJECTIVE.match(denied.removesuffix(" yet")):
        return f"is not {denied}"
    is_a_condition = term_set(denied) and term_set(denied) <= lexicon.CONDITIONS.keys()
    return f"does not have {denied}" if is_a_condition and span.category is Category.DIAGNOSIS else ""


def _phrase_completed(text: str, span: Span) -> str:
    if _DOING.match(text) and span.category is not Category.PREFERENCE:
        return f"is {text}"
    if span.status == "pending":
        return _as_pending(text, span)
    if _CONDITION_AS_ADJECTIVE.match(text) or _describes(text, span):
        return f"is {text}"
    return _with_opener(re.sub(r"^(?:his|her|their) ", "", text), span) if is_phrase(text) else text


def _describes(text: str, span: Span) -> bool:
    """Whether this follows "Is", like "brilliant at maths" or "really into maps"."""
    if re.match(rf"(?:{ADVERB} )?(?:into|\w+ed (?:with|of|by)|meant to|(?:well )?(?:controlled|stable) on)\b", text):
        return True
    head = re.split(rf",| (?:and|{PREPOSITION}) ", text)[0].split()
    return span.openers["Is"] >= LIKELY and (text.startswith(("a ", "an ")) or bool({*head[-1:]} & ADJECTIVES))


def _only_looks_like_a_verb(first: str, rest: str, span: Span) -> bool:
    """The "weighted" of "weighted blanket", which the tagger would keep and still give an opener."""
    is_kept = span.lead_in == 0 and span.quote.lower().startswith(first.lower())
    return first.endswith("ed") and is_kept and _wants_an_opener(span) and is_phrase(rest) and not _COUNTED.match(rest)


def _as_pending(phrase: str, span: Span) -> str:
    if cues.is_pending(phrase, Category.PROVISION) or cues.SUSPECTED.search(phrase) or not is_phrase(phrase):
        return phrase
    if _CONDITION_AS_ADJECTIVE.match(phrase):
        return f"may be {phrase}"
    is_a_test = re.search(r"\b(?:assessment|test|appointment|scan)", phrase)
    opener = "Awaiting" if is_a_test else max(("Possible", "Awaiting"), key=span.openers.__getitem__)
    return f"{opener} {phrase}" if span.openers[opener] >= LIKELY else phrase


def _with_opener(phrase: str, span: Span) -> str:
    opener = _opener_for(phrase, span)
    if opener.endswith(" a"):
        noun = re.split(rf",| (?:and|{PREPOSITION}) ", phrase)[0]
        if _COUNTED.match(phrase) or re.search(r"[^s]s$|(?:therapy|ing|support|time|ear)$", noun) or noun[:2].istitle():
            opener = opener.removesuffix(" a")
        elif re.match(r"[aeio]|[AEFHILMNORS](?![AE][A-Z]{2})[A-Z]", phrase):
            opener += "n"
    return f"{opener} {phrase}".strip()


def _opener_for(phrase: str, span: Span) -> str:
    options = set(_OPENERS[span.category])
    is_medicine = term_set(phrase) & lexicon.MEDICINES.keys() or re.search(r"\d ?m[gl]\b|tablet", phrase)
    if span.category is Category.DIAGNOSIS and not term_set(phrase) & lexicon.CONDITIONS.keys():
        if is_medicine:
            return "Takes"
        is_introduced = _INTRODUCES.search(span.text[max(0, span.start - 30) : span.start + span.lead_in])
        if ROLE.search(phrase) or re.match(TITLE, phrase) or not (is_introduced or _MEDICAL.search(phrase)):
            return ""
    if not is_medicine and span.openers["Takes"] < VERY_LIKELY:
        options.discard("Takes")
    if _DISTRESS.search(span.text, max(0, span.start - 40), span.end + 40):
        options -= {"Likes", "Loves"}
    # Between loving and hating a thing, a guess is not good enough.
    enough = VERY_LIKELY if span.category is Category.PREFERENCE else LIKELY
    return max(sorted(options), key=span.openers.__getitem__) if _chance(span, options) >= enough else ""


def _wants_an_opener(span: Span) -> bool:
    is_plain = span.category in _PLAIN_FACTS and span.status == "current"
    return is_plain and _chance(span, set(_OPENERS[span.category])) >= VERY_LIKELY


def _chance(span: Span, openers: set[str]) -> float:
    # "Is autistic" and "Has autism" are one wording to the tagger.
    return sum(span.openers[opener] for opener in openers | ({"Is"} if span.category is Category.DIAGNOSIS else set()))

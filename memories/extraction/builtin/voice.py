"""Moves a parent's words into the third person, with the child as their unspoken subject."""

import re

from memories.extraction.builtin.grammar import (
    ADVERB,
    AUXILIARY,
    PARTICIPLE,
    PREPOSITION,
    is_auxiliary,
    is_verb,
    rewrite,
    rules,
    third_person,
)
from memories.extraction.types import Person

_FORMS = {"he": ("he", "him", "his"), "she": ("she", "her", "her")}
_THE_CHILD = (
    r"(?:my|our) (?:(?:little|wee|eldest|oldest|youngest|foster|adopted|\d+[ -]?(?:yo|year[ -]old)) )*"
    r"(?:(?:grand|step)?(?:son|daughter|child)|boy|girl|lad|lass|kid|one|eldest|oldest|youngest|\d+ ?yo)"
    r"|(?:my |our )?(?:d[sdc]\d?|dgs|dgd|dss|lo)(?! diagnosis)"
)
_AFTER_IS_OR_HAS = re.compile(
    rf"{ADVERB}|{PARTICIPLE}|an?|the|not|in|on|at|very|so|year|yr?\d*|\d+|\w+(?:istic|exic|axic)|being|having|doing|going|getting",
    re.I,
)
_PARENT = rules(
    (r"^(?:both (?:of )?(?:(?:my|our|the) )?\w+|(?:(?:my|our|the) )?(?:twins|boys|girls|kids)(?= \w+ both| both)|they(?= both))( both)? (\w+)( both)?", lambda found: f"he {third_person(found[2])}"),
    (r"(?<=\w) (?:with us|for me|for us)\b(?= *$| (?:in|on|today|last))", ""),
    (r"\b(?:we|I) (?:are|am|have been) (?:still |now |just )?waiting (?:for|on)\b", "awaiting"),
    (r"^we are (?=(?:still |now |only )?(?:on (?:the|a)|under)\b)", "is "),
    (r"^we (?=(?:now |still |also )?(?:see|saw|get|got)\b)", "he "),
    (r"\b(our|my) (?=(?:[\w-]+ ){0,2}(?:SENCO|ALNCo|\w+ist|\w+ian|worker|caseworker|GP|OT|LA|council|appeal|tribunal|request|review)\b)", "the "),
    (rf"\bwe ((?:{ADVERB} )*)(\w+)", lambda found: f"the family {found[1]}{third_person(found[2])}"),
    (
        rf"(?<!section )(?<!type )(?<![BF] and )(?<![BF], )\bI ((?:{ADVERB} )*)(?!and\b)([a-z]+)",
        lambda found: f"the parent {found[1]}{third_person(found[2])}",
    ),
    (r" myself\b| ourselves\b", ""),
    (r"\bmy (?:husband|wife|partner)\b", "the parent's partner"),
    (r"\b(?:my|mine)\b", "the parent's"),
    (r"(?-i:\b[Mm]e\b)", "the parent"),
    (r"^our (?!Lady)", "the "),
    (r"\bours?\b(?! Lady)", "the family's"),
    (r"\bus\b", "the family"),
    (rf"\byou ((?:{ADVERB} )*)({AUXILIARY}|\w+)", lambda found: _someone(found)),
    (r"\byou\b", "people"),
    (r"\byour\b", "someone's"),
)  # fmt: skip


def with_pronouns(text: str, child: Person) -> str:
    """The child's name, "my son" and "DD" become "he", "her" and so on. A name that is a subject is always "he" or "she"."""
    subject, object_, possessive = _FORMS.get(child.pronouns, ("the child", "them", "their"))
    first_name = re.escape((child.name.split() or ["-"])[0])
    name = rf"(?:{re.escape(child.name)}|{first_name})"
    if is_verb(child.name.lower()) or child.name.lower() in ("may", "april", "june", "hope", "summer", "autumn"):
        name = rf"(?<!in )(?<!of )(?<!\d )(?<!th )(?<!since )(?<!last )(?<!next )(?-i:{name})"

    def pronoun(found: re.Match[str]) -> str:
        before, following = text[: found.start()].split(), (text[found.end() :].split() or [""])[0]
        if found["s"]:
            return f"{subject if before else 'he'}'s" if _AFTER_IS_OR_HAS.fullmatch(following) else possessive
        if not before:
            return "he"
        governed = re.fullmatch(rf"{PREPOSITION}|let|lets|makes?|helps?", before[-1].lower())
        is_subject = not governed and (is_verb(following) or is_auxiliary(before[-1].lower()))
        return subject if is_subject else object_

    nickname = (
        rf"^(?-i:{re.escape(child.name[:3])}[a-z]{{0,3}})(?= (?:has|is|\w+[^s]s) )" if len(child.name) > 4 else "$^"
    )
    mention = rf"\b(?:(?:{_THE_CHILD})(?:,? {name},?)?|{name}|{nickname})(?P<s>'s)?(?![\w-])"
    return re.sub(mention, pronoun, text, flags=re.I)


def without_parent(text: str) -> str:
    return rewrite(text, _PARENT)


def without_subject(text: str, child: Person) -> str | None:
    """What is said of the child, if the child is the subject: "she sleep badly" gives "sleeps badly"."""
    subjects = "he|she|who|they" if child.pronouns == "they" else "he|she|who"
    found = re.fullmatch(rf"(?:{subjects})('s)?,? ((?:{ADVERB} )*)([\w-]+)(.*)", text, re.I)
    if not found:
        return None
    contraction, adverbs, verb, rest = found.groups()
    return f"is {adverbs}{verb}{rest}" if contraction else f"{adverbs}{third_person(verb)}{rest}"


def _someone(found: re.Match[str]) -> str:
    verb = third_person(found[2])
    return f"someone {found[1]}{verb}" if is_verb(verb) or verb != found[2] else found[0]

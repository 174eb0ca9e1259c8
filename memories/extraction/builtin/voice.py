"""Moves a parent's words into the third person, with the child as their unspoken subject."""

import re

from memories.extraction.builtin.grammar import is_auxiliary, is_common, is_verb, third_person
from memories.extraction.builtin.patterns import ADVERB, PARTICIPLE, PREPOSITION, one_of, rewrite, rules
from memories.extraction.builtin.people import ROLE
from memories.extraction.builtin.subjects import first_name
from memories.extraction.types import Person
from memories.language.words import any_of

PRONOUN_I = r"(?<!Section )(?<!type )(?<![BF] and )(?<![BF], )\b(?-i:I)\b(?= (?!and\b)[a-z])"

_FORMS = {"he": ("he", "him", "his"), "she": ("she", "her", "her")}
_MY_CHILD = (
    r"(?:my|our) (?:(?:little|wee|eldest|oldest|youngest|foster|adopted|\d+[ -]?(?:yo|year[ -]old)) )*"
    r"(?:(?:grand|step)?(?:son|daughter|child)|boy|girl|lad|lass|kid|one|eldest|oldest|youngest|\d+ ?yo)"
)
# Elsewhere in a sentence, "DS" may be Down syndrome.
_FORUM_CHILD = r"(?:^|my |our )(?:d[sdc]\d?|dgs|dgd|dss|lo|(?:wee|little) man)"
_AFTER_IS_OR_HAS = any_of(
    rf"""{ADVERB}, (?!amended|proposed|named|preferred|reduced|updated){PARTICIPLE}, an?, the, not, in, on, at, very,
    so, year, yr?\d*, \d+(?!:), \w+(?:istic|exic|axic), being, having, doing, going, getting"""
)
_BOTH = r"both (?:of )?(?:(?:my|our|the) )?\w+|(?:(?:my|our|the) )?(?:twins|boys|girls|kids|they)(?=(?: \w+)? both)"
_THE_CHILDS = one_of(rf"{ROLE.pattern}, LA, council, appeal, tribunal, request, review")
_PARENT = rules(
    # A family speaks of a child's waits and appointments as its own.
    (rf"^(?:{_BOTH})(?: both)? (\w+)(?: both)?", lambda found: f"he {third_person(found[1])}"),
    (r"\b(?:we|I) (?:are|am|have been) (?:still |now |just )?waiting (?:for|on)\b", "awaiting"),
    (r"(^|\band )we are (?=(?:still |now |only )?(?:on (?:the|a)|under|down to)\b)", r"\1is "),
    (r"^we (?:have|got|found) (?:him|her) (?=an? )", "he has "),
    (r"^we (?=(?:now |still |also )?(?:see|saw|get|got)\b)", "he "),
    (r"(?<=\w) (?:with us|for me|for us)\b(?= *$| (?:in|on|today|last))", ""),
    (rf"\b(?:our|my) (?=(?:[\w-]+ ){{0,2}}{_THE_CHILDS}\b)|^our (?!Lady)", "the "),
    # Whatever is left is the family's own, or the parent's.
    (rf"\bwe ((?:{ADVERB} )*)(\w+)", lambda found: f"the family {found[1]}{third_person(found[2])}"),
    (rf"{PRONOUN_I} ((?:{ADVERB} )*)(\w+)", lambda found: f"the parent {found[1]}{third_person(found[2])}"),
    (r" (?:myself|ourselves)\b", ""),
    (r"\b(?:my|mine)\b(?! (?-i:[A-Z]\w+ Plan))", "the parent's"),
    (r"(?-i:\b[Mm]e\b)", "the parent"),
    (r"\bours?\b(?! Lady)", "the family's"),
    (r"(?-i:\bus\b)", "the family"),
    (r"\byour\b", "their"),
    (r"\byou\b", "people"),
)


def forms_of(child: Person) -> tuple[str, str, str]:
    """The words for the child as subject, as object and as owner."""
    return _FORMS.get(child.pronouns, ("the child", "them", "their"))


def with_pronouns(text: str, child: Person) -> str:
    """Puts "she", "her" and so on for the child's name, "my son" and "DD". A leading "he" is any child's."""
    subject, object_, possessive = forms_of(child)

    def pronoun(found: re.Match[str]) -> str:
        before, after = text[: found.start()].lower().split(), text[found.end() :].lstrip()
        if found["s"]:
            return f"{subject if before else 'he'}'s" if _AFTER_IS_OR_HAS.match(after) else possessive
        if not before:
            return "he"
        is_governed = re.fullmatch(rf"{PREPOSITION}|lets?|makes?|helps?|gives?|gave", before[-1])
        has_verb = is_verb(after.partition(" ")[0]) or re.match(r"\w+n'?t\b", after) or is_auxiliary(before[-1])
        return subject if has_verb and not is_governed else object_

    name = _name_of(child)
    mention = rf"\b(?:(?:{_MY_CHILD}|{_FORUM_CHILD})(?:,? {name},?)?|{name})(?P<s>'s)?(?![\w-])"
    return re.sub(mention, pronoun, text, flags=re.I)


def without_parent(text: str) -> str:
    return rewrite(text, _PARENT)


def without_subject(text: str, child: Person) -> str | None:
    """What is said of the child, if the child is the subject: "she sleep badly" gives "sleeps badly"."""
    subjects = "he|she|who|they" if child.pronouns == "they" else "he|she|who"
    found = re.fullmatch(rf"(?:{subjects}),? ((?:{ADVERB} )*)([\w-]+)(.*)", text, re.I)
    return found and f"{found[1]}{third_person(found[2])}{found[3]}"


def _name_of(child: Person) -> str:
    first = first_name(child)
    name = rf"(?:{re.escape(child.name)}|{re.escape(first)})"
    if is_common(first) or first in ("April", "June", "August"):  # Will, Hope and May are words too
        return rf"(?<!in )(?<!of )(?<!\d )(?<!th )(?<!since )(?<!last )(?<!next )(?-i:{name})"
    pet_name = rf"^(?-i:{re.escape(first[:3])}[a-z]{{0,3}})(?= (?:has|is|\w+[^s]s) )"
    return f"(?:{name}|{pet_name})" if len(first) > 4 else name

"""Words a professional one way, however they were mentioned: "Helen the physio" becomes "Physio is Helen"."""

import re

from memories.extraction.builtin.grammar import TITLE, is_clause, is_common
from memories.language import lexicon

_SPELLINGS = {word for role, others in lexicon.ROLES.items() for word in (role.replace("_", " "), *others.split(", "))}
_SHORT = (
    "ot salt slt ta lsa 1:1 physio elsa head tutor mentor assistant coordinator co-ordinator counsellor lead contact"
)
_ONE_ROLE = "|".join(
    sorted({*_SPELLINGS, *_SHORT.split(), r"\w+(?:ologist|therapist|ician)"} - {""}, key=len, reverse=True)
)
_KIND = (
    r"class|form|head|speech(?: and language)?|occupational|community|educational|clinical|social|key|case|support|"
    r"teaching|play|music|art|school|specialist|consultant|camhs|sen|family|epilepsy|diabetes|portage|learning"
)
ROLE = re.compile(rf"\b(?:(?:{_KIND}) )*(?:{_ONE_ROLE})\b", re.I)
_NAME = re.compile(
    rf"\b(?:{TITLE} )?[A-ZÀ-Þ](?:[a-zß-ÿ']|\b)[\w'-]*(?: (?:(?:van|de|al) )?[A-ZÀ-Þ](?:[a-zß-ÿ']|\b)[\w'-]*)*"
)
_LINKS = r"is|are|it|that|this|called|named|name|now|still|actually|he|she|has|have|a|an|the|his|her|their|lovely|new|as|who|one|lady|man|woman|bloke|lad|guy|by|with"
_EDGES = re.compile(rf"^(?:(?:{_LINKS})\b|[\s,:;()-])+|(?:\b(?:{_LINKS})|[\s,:;()-])+$", re.I)


def introduced(text: str, *, earlier: str) -> str:
    """ "ROLE is NAME" if the text says no more than that. A bare name takes the role last spoken of in `earlier`."""
    name = next(filter(None, map(_person_in, _NAME.finditer(text))), "")
    if not name:
        return ""
    before, after = (_EDGES.sub("", part) for part in text.split(name, 1))
    if not before and not after:
        roles = ROLE.findall(earlier)
        return f"{roles[-1]} is {name}" if roles else ""
    before = re.sub(
        r"(?i)^(?:has |have )?(?:(?:started|begun) (?:seeing|with)|taken over|sees|seeing|on) (?:as |an? |the )?",
        "",
        before,
    )
    role, place = (before, after) if ROLE.search(before) else (after, before)
    if (
        not ROLE.search(role)
        or is_clause(role)
        or len(role.split()) > 6
        or re.search(r"\b(?:not|was|no|and is)\b", role)
    ):
        return ""
    if place and (role is after or not re.match(r"(?:at|from|in)\b", place)):
        return ""
    return f"{role} is {name} {place}"


def _person_in(found: re.Match[str]) -> str:
    words = found[0].split()
    while words and not re.fullmatch(TITLE, words[0]) and (is_common(words[0]) or ROLE.fullmatch(words[0])):
        del words[0]
    return "" if ROLE.search(" ".join(words[1:])) else " ".join(words)

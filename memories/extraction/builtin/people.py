"""Words a professional one way, however they were mentioned: "Helen the physio" becomes "Physio is Helen"."""

import re

from memories.extraction.builtin.grammar import has_own_subject, is_common
from memories.extraction.builtin.patterns import DETERMINER, PARTICLE, PREPOSITION, TITLE, one_of
from memories.language import lexicon

_KNOWN_ROLES = {
    name for role, others in lexicon.ROLES.items() for name in (role.replace("_", " "), *others.split(", "))
}
_OTHER_ROLES = one_of(
    r"""ot, salt, slt, ta, lsa, 1:1, physio, elsa, head, tutor, mentor, assistant, co-?ordinator, counsellor, lead,
    contact, coach, practitioner, mediator, specialist, pa, \w+(?:ologist|therapist|ician)"""
)
_KIND = one_of(
    """class, form, head, speech(?: and language)?, occupational, community, educational, clinical, social, key, case,
    support, teaching, play, music, art, school, specialist, consultant, camhs, sen, family, epilepsy, portage"""
)
ROLE = re.compile(
    rf"\b(?:{_KIND} )*(?:{'|'.join(sorted(filter(None, _KNOWN_ROLES), key=len, reverse=True))}|{_OTHER_ROLES})\b", re.I
)

_CAPITALISED = r"[A-ZÀ-Þ](?:[a-zß-ÿ']|\b)[\w'-]*"
_NAME = re.compile(rf"\b(?:{TITLE} )?{_CAPITALISED}(?: (?:(?:van|de|al) )?{_CAPITALISED})*")
# Words that only tie a name to a role.
_LINK = one_of(
    f"""{DETERMINER}, is, are, has, have, it, that, this, he, she, who, as, by, with, called, named, name, now, still,
    new, there, assigned, lovely, one, lady, man, woman, bloke, lad, guy, sees, seeing, started, taken over, doing,
    under, as well, too, instructed, got"""
)
_LINKS = re.compile(rf"^(?:{_LINK}\b|[\s,:;()-])+|(?:\b{_LINK}|[\s,:;()-])+$", re.I)
_NOT_IN_POST = re.compile(r"\b(?:not|no|was|old|instead|than)\b")
LONGEST_ROLE = 6  # words


def introduced(text: str, *, earlier: str) -> str:
    """Gives "ROLE is NAME" if the text says no more than that. A bare name takes the last role in `earlier`."""
    name = next(filter(None, map(_person_in, _NAME.finditer(text))), "")
    if not name or name not in text or _NOT_IN_POST.search(text) or re.search(r"\b(?:not|instead of|than) *$", earlier):
        return ""
    before, after = (_LINKS.sub("", part) for part in text.split(name, 1))
    if not before and not after:
        before = "".join(ROLE.findall(earlier)[-1:])
    role, place = (before, after) if ROLE.search(before) else (after, before)
    tells_more = has_own_subject(role) or re.match(rf"\w+ (?:{PARTICLE}|{DETERMINER})\b", role)
    is_only_a_role = ROLE.search(role) and not tells_more and len(role.split()) <= LONGEST_ROLE
    is_only_a_place = not place or (place is after and re.match(r"(?:at|from|in)\b", place))
    if re.fullmatch(r"[A-Z][a-z]+days?", name) or re.search(rf"\b(?:{PREPOSITION}|every)$", role):
        return ""  # "mentor on Wednesday"
    return f"{role} is {name} {place}".strip() if is_only_a_role and is_only_a_place else ""


def _person_in(found: re.Match[str]) -> str:
    words = found[0].split()
    while words and not re.fullmatch(TITLE, words[0]) and (is_common(words[0]) or ROLE.fullmatch(words[0])):
        del words[0]
    return "" if ROLE.search(" ".join(words[1:])) else " ".join(words)

"""Notices when a span that the tagger gave to the child is about someone else."""

import re
from collections.abc import Sequence

from memories.extraction.builtin.dictionary import shipped
from memories.extraction.builtin.patterns import one_of
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.subjects import RELATION, first_name
from memories.extraction.types import Person
from memories.language import lexicon
from memories.language.words import term_set
from memories.vocabulary import Category

_ANOTHERS_CHILD = (
    r"(?:his|her|their|whose|\w+['’]s) (?:own |little |wee )?(?:(?:grand)?(?:son|daughter)|lad|boy|girl|kid)"
)
# "Maya's humming sets him off" is about the child. "Maya's on melatonin" is not.
_OWN = (Category.DIAGNOSIS, Category.SCHOOL, Category.PROVISION, Category.EHCP)
_OTHERS = (
    re.compile(rf"\b(?P<who>{_ANOTHERS_CHILD})\b[^.!?\n]{{0,60}}$", re.I),
    re.compile(r"\b(?P<who>(?:hers|theirs) (?:has|is)(?: and s?he['’]?s)?)\b[^.!?\n]{0,60}$", re.I),
    re.compile(r"\b(?P<who>I (?:teach|work))(?: (?!and|but|so)\w+){0,4} $", re.I),
    re.compile(r"\b(?P<who>I(?:['’]?m| am) an? \w+ myself|my own (?:results|diagnosis|assessment))\b.{0,70}$", re.I),
)
# Someone who is not of the family, as the subject of having or getting something.
_STRANGER_HAS = re.compile(
    r"\b(?:(?:an?|another|one|this|some) (?:woman|man|mum|dad|parent|family|bloke|kid|child|boy|girl)"
    r"|someone|(?<!a )(?<!my )(?<!our )baby)"
    r"(?: (?:on|at|in|from) (?:\w+ ){0,2}\w+| I know)? (?:got|gets|has got|has|won) (?!him|her|us|me|been|\w+ed\b)",
    re.I,
)
_PARENT_WAS_ILL = re.compile(r"\bI(?: was|['’]ve been| have been) (?=in (?:hospital|intensive|ICU)|ill|admitted)", re.I)
_ADULT_TOO = re.compile(
    r"\b(?:(?:m[uao]m|mother|wife|nan|gran)\b[^.!?]*\bshe['’]?s? (?:\w+ ){1,4}herself"
    r"|(?:dad|father|husband|grandad)\b[^.!?]*\bhe['’]?s? (?:\w+ ){1,4}himself)\b.{0,9}$",
    re.I,
)
_HELP = (Category.PROFESSIONAL, Category.PROVISION)
_OWNED = re.compile(r"\b(?P<name>[^\W\d]{3,}?)['’]?s (?=(?P<thing>[\w:]+))")
_A_PEER = "lad|boy|girl|kid|child|friend|mate|classmate|cousin"
_OWN_PRONOUNS = {"he": "he|him|his", "she": "she|her"}
_OTHER_PRONOUNS = {"he": ("she", "her"), "she": ("he", "his")}
_A_CHILD_HAS = term_set("school EHCP").union(lexicon.POSTS)
_NAME = r"(?P<name>[A-Z][a-z]+)"
_SOMEONE_AT_HOME = r"(?i:the|their|his|her|my|our) (?:baby|toddler|dog|cat|husband|wife|partner|friend|cousin|nan|gran)"
_BEFORE_A_SUBJECT = one_of("me, says, said, that, because, cos, friend, mate, classmate, cousin")
_FIRST_CLAUSE = r"(?:['’]s (?=at|in|on|got|an? |only|fine|just)| is | has | goes | was )[\w', ]+ (?:and|but) "
_SUBJECTS_BEFORE = (
    re.compile(rf"\b(?:{_SOMEONE_AT_HOME}|{_BEFORE_A_SUBJECT} {_NAME})(?P<since> )$"),
    re.compile(rf"(?:^|(?<=[.!?] ))(?:{_SOMEONE_AT_HOME}|{_NAME})(?P<since>{_FIRST_CLAUSE})$"),
)
_OPENS_WITH_A_NAME = re.compile(rf"(?<=[.!?] ){_NAME} (?!and\b)")
_OPENS_WITH_A_VERB = re.compile(r"(?:can\w*|will|had|got|(?!s?hes\b|his\b)[a-z]+(?:s|ed))\b")


def is_of_someone_else(span: Span, child: Person, others: Sequence[Person] = ()) -> bool:
    """Whether the span goes on from "her grandson", "I teach" or another's name, with no word of the child since."""
    if _has_another_subject(span, child) or _is_a_strangers(span, child) or _is_a_relatives(span, child):
        return True
    if _is_an_adults_illness(span, child) or _has_the_other_pronoun(span, child) or _is_anothers_helper(span, child):
        return True
    for other in others:
        as_subject = re.compile(
            rf"(?:^|[.!?,] |\b(?:but|so) ){re.escape(first_name(other))}(?:['’]?s)? (?!and\b)", re.I
        )
        mentions = as_subject.finditer(span.text, max(0, span.start - 40), span.end)
        is_theirs = any(found.start() < span.start + 1 <= found.end() + 1 for found in mentions)
        if _follows_on_from(other, span, child) or _shares_a_sentence_with(other, span, child):
            return True
        if (
            is_theirs
            and span.category in (*_OWN, Category.PROFESSIONAL)
            and not re.search(_ours(child, "both"), span.quote, re.I)
        ):
            return True
    mentions = filter(None, (other.search(span.text, max(0, span.start - 110), span.start) for other in _OTHERS))
    ours = _ours(child, "my|our|mine|we|s?he(?:['’]?s)?")
    return any(not re.search(ours, span.text[found.end("who") : span.end], re.I) for found in mentions)


def _is_anothers_helper(span: Span, child: Person) -> bool:
    """As in "[Leo's TA, Mrs Roe]", or "leos TA" where Leo has been named."""
    earlier = span.text[max(0, span.start - 200) : span.start]
    return span.category in _HELP and any(
        owned.start() <= span.start <= owned.end()
        and term_set(owned["thing"]) & _A_CHILD_HAS
        and re.search(rf"\b(?:{_A_PEER})\b[^.!?]{{0,30}}\b{owned['name']}\b", earlier, re.I)
        and not _may_be_the_childs(owned["name"].lower(), child)
        for owned in _OWNED.finditer(span.text, max(0, span.start - 20), span.end)
    )


def _is_an_adults_illness(span: Span, child: Person) -> bool:
    """As in "I was [in hospital] with [pneumonia]", or "his dad thinks [he has ADHD] himself"."""
    if span.category is Category.DIAGNOSIS and _ADULT_TOO.search(span.text, max(0, span.start - 60), span.end + 9):
        return True
    mentions = _PARENT_WAS_ILL.finditer(span.text, max(0, span.start - 60), span.start + 30)
    breaks = rf"[.!?;,\n]|{_ours(child, 'and|but|so|when|because|him|her|s?hes?|they')}"
    return any(
        found.start() <= span.start and not re.search(breaks, span.text[found.end() : span.start + 4], re.I)
        for found in mentions
    ) and not re.search(_ours(child, "with him|with her"), span.quote, re.I)


def _has_the_other_pronoun(span: Span, child: Person) -> bool:
    """As in "[he's autistic]" or "[his paediatrician is Dr Roy]", when the child is a girl."""
    if child.pronouns not in _OTHER_PRONOUNS or re.search(
        _ours(child, _OWN_PRONOUNS[child.pronouns]), span.quote, re.I
    ):
        return False
    subject, possessive = _OTHER_PRONOUNS[child.pronouns]
    if span.category is Category.DIAGNOSIS:
        return bool(re.match(rf"{subject}(?:['’]?s| is| has) (?!\w+(?:ed|ing)\b(?<!being)|said)", span.quote, re.I))
    having = re.compile(rf"\b(?:{possessive}|{subject} (?:has|sees) an?) (\w+)", re.I)
    mentions = having.finditer(span.text, max(0, span.start - len("she sees an ")), span.end)
    return any(found.start() <= span.start < found.end() and term_set(found[1]) & _A_CHILD_HAS for found in mentions)


def _is_a_strangers(span: Span, child: Person) -> bool:
    """As in "a mum on the forum got [a place] with [transport]"."""
    for found in _STRANGER_HAS.finditer(span.text, max(0, span.start - 90), span.end):
        between = span.text[found.end() : span.start]
        if len(between) < 30 and not re.search(
            rf"[.!?;,\n]|{_ours(child, 'but|so|my|our|we|us|him|her|s?hes?|they')}", between, re.I
        ):
            return not re.search(_ours(child, "him|her|s?he"), span.quote, re.I)
    return False


def _is_a_relatives(span: Span, child: Person) -> bool:
    """As in "Her brother, Kuba, is autistic. Kuba [uses PECS]", where the brother need not be on record."""
    subject = _OPENS_WITH_A_NAME.search(span.text, max(0, span.start - 30), span.start + 30)
    if not subject or span.category not in _OWN or subject["name"] == first_name(child):
        return False
    introduced = re.search(rf"{RELATION},? {subject['name']}\b", span.text[max(0, span.start - 300) : span.start], re.I)
    return bool(introduced) and span.start in (subject.start(), subject.end())


def _follows_on_from(sibling: Person, span: Span, child: Person) -> bool:
    """Whether the span's "he" comes straight after a brother was made the topic: "Tom first, all fine, [he's ...]"."""
    if sibling.pronouns not in ("he", "she"):
        return False
    lead_up = span.text[max(0, span.start - 70) : span.start + 4]
    named = re.search(
        rf"\b{re.escape(first_name(sibling))}\b(?P<since>[\w, ]{{1,25}}?)\b{sibling.pronouns}['’]?s?\b.{{0,5}}$",
        lead_up,
        re.I,
    )
    if not named or re.search(
        r"\b(?:with|like|than|unlike|and|but|because|when|if|so)\b",
        f"{lead_up[: named.start()][-8:]} {named['since']}",
        re.I,
    ):
        return False
    return not re.search(_ours(child, "s?he|him|his|her"), lead_up[: named.end("since")][-55:], re.I)


def _shares_a_sentence_with(sibling: Person, span: Span, child: Person) -> bool:
    """As in "Tom is the one with glasses, and [he is still limping]"."""
    name, pronoun = re.escape(first_name(sibling)), sibling.pronouns
    sentence = re.compile(rf"(?:^|(?<=[.!?] )){name}(?:['’]s| is| has) [^.!?\n]+ and {pronoun}(?:['’]?s)?\b", re.I)
    topic = sentence.search(span.text, max(0, span.start - 100), span.start + len("she's "))
    if not pronoun or not topic or topic.end() < span.start - 1:
        return False
    return not re.search(_ours(child, "but|so|because|when|him|both"), topic[0] + span.quote, re.I)


def _has_another_subject(span: Span, child: Person) -> bool:
    """Whether the span's verb belongs to a stranger, or to the sibling in "Maya's at Parkside and [sees Dr Roy]"."""
    if span.category is Category.EHCP or not _OPENS_WITH_A_VERB.match(span.quote):
        return False
    found = next(
        filter(None, (form.search(span.text, max(0, span.start - 80), span.start) for form in _SUBJECTS_BEFORE)), None
    )
    if not found or re.search(_ours(child, "both|s?he|him|her"), found["since"] + span.quote[:12], re.I):
        return False
    name = (found["name"] or "").lower()
    return not (name and (_may_be_the_childs(name, child) or shipped().is_everyday(name)))


def _may_be_the_childs(name: str, child: Person) -> bool:
    return name[:3] == first_name(child).lower()[:3]  # "Alf", "Alfred"


def _ours(child: Person, words: str) -> str:
    return rf"\b(?:{re.escape(first_name(child))}|{words})\b"

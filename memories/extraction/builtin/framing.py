"""Notices when words that sound like a fact about the child are not the parent's claim that it is so."""

import re

from memories.extraction.builtin.spans import Span
from memories.language import lexicon
from memories.language.cues import AWAITED, OWNS_A_SLIP
from memories.language.dates import WEEKDAY
from memories.language.subjects import values
from memories.language.words import any_of, plain, term_set
from memories.vocabulary import Category

LOOK_BACK = 160  # characters
SHORTEST_PASSAGE = 6  # words. Fewer in quotation marks are only someone's turn of phrase.

_PAPER = any_of("EHCP, plan, IDP, CSP, statement, draft, report")
_MADE_UP = any_of(
    r"""(?:write|tell|make up)(?: \w+){1,4} (?:story|poem|song), story (?:where|in which), role.?play, template,
    (?:can you|let'?s) pretend, ^pretend, made.up example, case study"""
)
_LONG_AGO = any_of("old, years ago, back then, found")
_IN_JEST = re.compile(
    r"\b(?:oh yeah|yeah right)\b.*🙄|\ballergic to (?:home|hard |house)?(?:work|chores|tidying)", re.I
)
_SIMILE = re.compile(r"\b(?:deaf|blind|mad|daft) as an? (?!baby|child|toddler|result)", re.I)
_SCHOOL_GOES_ON = any_of(r"(?:same|usual) (?:school|place), (?:the )?other (?:\w+ )?days, rest of the week")
_JOB_SHARE = any_of(r"job.?shar\w+, shar(?:es|ing) the (?:class|job|week)")
_FORMER = any_of(
    r"""(?:old|previous|last|former) (?:school|nursery|college|setting|place), used to (?:go|be|attend),
    (?:went to|(?<!has )(?<!have )attended)(?!.*\b(?:since|now|still)\b)"""
)
_LEFT = re.compile(r"\b(?:dereg|took|taken|pulled|moved|excluded|withdr)\w*(?: \w+){0,2} (?:from|out of) $", re.I)
_CAME_FROM = re.compile(r"\b(?:joined|moved|transferred|came|arrived)\b.{0,60}? from (?:the )?(?P<name>[A-Z][\w'’-]*)")
_PROSPECT = any_of(
    r"""there(?:'?s| is) an?, appl(?:y|ied|ying), offer\w*, look(?:ed|ing) (?:at|a?round), visit\w*, want\w*, nearest,
    prefer\w*, consider\w*, suggest\w*, recommend\w*, hop(?:e|ing), not (?:feel|think|believe), put (?:down|first),
    first choice, r[au]ng, phoned, emailed, heard"""
)
_REPORTED = re.compile(r"\b(?:says?|said|reckons?|hear|apparently) $", re.I)
_ON_SET_DAYS = re.compile(rf" on {WEEKDAY}", re.I)
_GOES_THERE = any_of(r"(?:s?he'?s|is|now|still|currently) (?:\w+ )?at, goes, attends, started, moved, joined")
_BY_POSITION = any_of(r"(?:first|second|third|middle|last) one(?! (?:to|in|of|out)\b), to the (?:first|second)(?! \w)")
_HAS_NOT = any_of(r"ha(?:s|ve)(?: not|n'?t) (?:been )?(?:\w+ed|gone off|worn off|lost)")
_FOR_GOOD = any_of("since, for, in, any ?more, once, now, again")
_GOING = re.compile(r"(?:Has |Is |Was )?(?:passed away|died|dead|retir(?:ed|ing)|resigned|on maternity)\b", re.I)
_NAMED_GOING = re.compile(
    r"(?:(?:Mrs?|Ms|Miss|Mx|Dr)(?: [A-Z][\w'-]+){1,2}|[A-Z][a-z]+ [A-Z][\w'-]+(?= has)) "
    r"(?:has |is )?(?:left|leaving|retired|retiring|gone|moved)\b.*"
)
_RELATIVE = r"(?:mother|father|sister|brother).in.law|mil|ex|gran|nan|grandma|auntie|aunt|neighbour|friend"
_SELF_DIAGNOSED = any_of(
    rf"""(?:{_RELATIVE}) (?:has decided|says|insists|swears|keeps saying|is convinced), online (?:quiz|test), 100%,
    decided (?:that )?(?:s?he|they)\w*, don'?t need (?:a|any) (?:bit of paper|doctor|diagnosis|label)"""
)
_SEEN_BY_NOBODY = any_of(
    r"""(?:nobody|no.one)(?: \w+)?(?: has|'?s)(?: \w+)? (?:diagnosed|assessed|confirmed|seen (?:him|her|them)),
    (?:not|never|\w+n'?t) (?:\w+ ){0,2}(?:seen by|taken \w+ to|been to) (?:anyone|anybody|a doctor|the gp)"""
)


def is_no_claim(span: Span) -> bool:
    """Whether a chat's span is part of a story, a joke, or a passage quoted from something other than a paper."""
    if _MADE_UP.search(_lead_up(span)) or _IN_JEST.search(_sentence(span)):
        return True
    if _SIMILE.search(span.quote) or OWNS_A_SLIP.fullmatch(span.quote):
        return True
    opening = _quotation_mark(span)
    if opening is None:
        return False
    before = _before(span)
    introduction = before[: opening - span.start] if opening < span.start else before
    return not _PAPER.search(introduction) or bool(_LONG_AGO.search(introduction))


def is_hearsay(span: Span) -> bool:
    """Whether a diagnosis has no better source than a relative, a quiz or the parent's own certainty."""
    if span.category is not Category.DIAGNOSIS or AWAITED.search(span.quote):
        return False
    return bool(_SELF_DIAGNOSED.search(_sentence(span))) or (span.status == "current" and _is_unassessed(span))


def _is_unassessed(span: Span) -> bool:
    """Whether the parent says nearby that nobody has looked into it, and not of some other condition."""
    after = plain(span.text[span.end : span.end + LOOK_BACK])
    unseen = _SEEN_BY_NOBODY.search(after)
    is_of_this = unseen and term_set(after[: unseen.end() + 30]).isdisjoint(lexicon.CONDITIONS)
    return bool(is_of_this or _SEEN_BY_NOBODY.search(_lead_up(span)[-40:]))


def may_not_be_the_school(span: Span, fact: str) -> bool:
    """Whether an "Attends", which replaces the child's school, may be of a class, or an old or a future school."""
    if not fact.startswith("Attends"):
        return span.category is Category.SCHOOL and "school" in values(fact, span.category) and keeps_the_school(span)
    lead_up = _lead_up(span)
    said, naming = lead_up + span.quote, lead_up[-20:] + span.quote
    is_a_prospect = _PROSPECT.search(said) and not _GOES_THERE.search(naming)
    came_from = _CAME_FROM.search(said)
    is_former = _FORMER.search(naming) or _LEFT.search(lead_up) or (came_from and came_from["name"] in fact.split())
    is_spoken_of = _REPORTED.search(lead_up) and span.text.startswith((" is ", " are ", " has "), span.end)
    is_on_set_days = _ON_SET_DAYS.search(fact)  # which replaces no school
    return bool(is_a_prospect or is_former or is_spoken_of or (keeps_the_school(span) and not is_on_set_days))


def keeps_the_school(span: Span) -> bool:
    """Whether the parent says nearby that the child still goes where they went."""
    return bool(_SCHOOL_GOES_ON.search(span.text, max(0, span.start - LOOK_BACK), span.end + LOOK_BACK // 2))


def may_share_the_post(span: Span) -> bool:
    """Whether this person, who would replace the one on record, may be working beside them."""
    return span.category is Category.PROFESSIONAL and bool(_JOB_SHARE.search(_sentence(span)))


def answers_by_position(span: Span) -> bool:
    """Whether it is like "just the second one". The models often pick another of the question's choices."""
    return bool(_BY_POSITION.search(span.quote))


def may_go_on(span: Span) -> bool:
    """Whether an ending rests on words like "has not faded", which may say just the opposite."""
    return span.status == "ended" and bool(_HAS_NOT.search(plain(span.quote))) and not _FOR_GOOD.search(_sentence(span))


def is_an_adults_going(fact: str) -> bool:
    """Whether this is like "Retired in June": said of an adult, whose name the wording has lost."""
    return bool(_GOING.match(fact))


def is_only_a_going(fact: str) -> bool:
    """Whether this is like "Mrs Roe has left", which does not say what she was to the child."""
    return bool(_NAMED_GOING.fullmatch(fact)) and term_set(fact).isdisjoint(lexicon.POSTS)


def _before(span: Span) -> str:
    return plain(span.text[max(0, span.start - LOOK_BACK) : span.start])


def _sentence(span: Span) -> str:
    after = plain(span.text[span.end : span.end + LOOK_BACK // 4])
    return re.split(r"[.!?\n]", _before(span))[-1] + plain(span.quote) + re.split(r"[.!?\n]", after)[0]


def _lead_up(span: Span) -> str:
    """The span's sentence, as far as its quote."""
    sentence = _sentence(span)
    return sentence[: sentence.find(plain(span.quote))]


def _quotation_mark(span: Span) -> int | None:
    """Where the quoted passage that holds the span opens, if there is one."""
    start = max(0, span.start - 2 * LOOK_BACK)
    for passage in re.finditer(r'(?<!\w)"\S[^"]*"', plain(span.text[start : span.end + 2 * LOOK_BACK])):
        holds_span = start + passage.start() <= span.start and span.end <= start + passage.end()
        if holds_span and len(passage[0].split()) >= SHORTEST_PASSAGE:
            return start + passage.start()
    return None

"""Words that say how a fact stands: awaited, ended, denied, or only on paper."""

import re

from memories.language.words import any_of
from memories.vocabulary import Category

SUSPECTED = any_of(
    r"""suspect\w*, suspicion, possibl[ey], probabl[ey], quer(?:y|ied|ying), traits?, signs of, features of, tendencies,
    might, may (?:be|have|also|well), maybe, could (?:be|have), think(?:s|ing)?, reckons?, wonder\w*, believes?, likely,
    hinted, undiagnosed, unconfirmed, at risk, i'?m sure, convinced, raised (?:possible|the possibility), self-diagnosed,
    not (?:yet )?(?:been )?(?:formally |officially )?(?:diagnosed|confirmed|assessed), no (?:formal |official )?diagnosis yet,
    being (?:assessed|tested|investigated|screened|looked at), under investigation, looking into, working diagnosis"""
)
AWAITED = any_of(
    r"""await\w*, waiting (?:list|for|to|on), wait(?:ing)? ?list, (?:been|still|is|are) waiting, waited, wait for, pathway,
    on the list, referred, referral, pending, under ?way, in progress, not (?:yet )?(?:started|arranged|in place|begun),
    yet to"""
)
REQUESTED = any_of(
    r"""requested, requesting, request, applied, applying, application, (?:asked|asking|pushing|fighting|hoping) (?:for|to),
    hopes? (?:for|to), (?:parents?|family|school|council|la) (?:wants?|would like)"""
)
RECOMMENDED = any_of(
    r"""recommend\w*, suggest\w*, advised?, propos\w+, (?:would|may|might|could|will) benefit, should, may wish,
    (?:be|being|is) considered, considering, would (?:help|be helpful|be useful)"""
)
PLANNED = any_of(
    r"""due(?! to (?:his|her|their|the|a|an)\b), planned, planning, plans to, (?:is|are) to, will (?:be|start|move|go|join|get|have|attend|begin),
    going to (?:start|be|get|have|move), offered, offer, promised, has a place, (?:starts|moves|joins), is (?:moving|starting), listed for,
    draft, agreed but, booked, scheduled"""
)
_SETTLED = any_of(
    "refused, rejected, declined, turned down, denied, ruled out, withdrawn, withdrew, granted, approved, no longer"
)

ENDED = any_of(
    r"""no longer, any ?more, no more, stopped, ended, ceased, finished, discharged?, withdrawn, withdrew, removed, cancelled,
    discontinued, ruled out, resolved, retired, resigned, (?:has|have|had) (?:now )?left, ^left(?![ -](?:hand|side|out)),
    left(?= in | at | on | last |$), quit, dropped out, given up, gave up, (?:grown|grew) out of, outgrown, outgrew,
    (?:gone|went|come|came|taken|weaned|is) (?:right |completely )?off(?! school| sick| site), lost interest, (?:is|got) (?:\w+ly )?over(?! \d|-),
    (?:been|was|were) (?:cut|dropped|scrapped|axed|pulled|taken away|lifted)(?! (?:to|from|by|down|back)), fell through, broke down,
    broken down, closed (?:the|his|her|their) case, deregistered, used to, previous(?:ly)?, former(?:ly)?, tested negative,
    did not meet, not found, no evidence of, cleared up, (?:seizure|accident)[ -]free, out of nappies, moved on, signed off"""
)
# Something that is in the past, but whose end is no news.
BYGONE = any_of(
    r"previous(?:ly)?, former(?:ly)?, used to, ^attended, ^spent, ^was at, ^went to, old school, last school"
)
NEGATED = any_of(
    r"not, no, never, cannot, \w+n'?t(?<!ent)(?<!unt)(?<!int)(?<!want)(?<![a-z]{2}ant)(?<!ront), unable, refuses, nothing, none, without"
)
REFUSED = any_of("refus(?:ed|al), rejected, declined, turned down, denied, said no, decided against, knocked back")
ADDITION = any_of("also, too, as well, another, second, additional, on top of, both, alongside, job ?share, one of")
CORRECTION = re.compile(
    r"\b(?:sorry|oops|whoops|typo|i meant?|correction|my mistake|my bad|actually|scrap that|scratch that|ignore that|pardon"
    r"|(?:was|it|that|am|i'?m) wrong|mixed (?:\w+ )?up|muddled|autocorrect|should (?:say|be|have said)|no wait|hang on"
    r"|tell a lie|just checked|not \w+[.!]*$)|^\*|\w\*(?:\s|$)",
    re.I,
)
ON_PAPER = re.compile(
    r"\b(?:ehcp?|plan|idp|csp|statement|section [a-k]\d?)\b.{0,25}?\b(?:says?|states?|specif|gives?|provides?|names?|"
    r"includes?|lists?|requires?|funds?|covers?|promises?|allows?|entitles?|has\b|hours)"
    r"|\b(?:in|into|on|under) (?:the|his|her|their) (?:\w+ )?(?:ehcp|plan|idp|csp|statement)\b|\bsection [fghij]\b"
    r"|\b(?:entitled to|supposed to|meant to|on paper)\b",
    re.I,
)


def is_pending(fact: str, category: Category) -> bool:
    """Whether the wording says that this is only awaited, requested, recommended, planned or suspected."""
    if _SETTLED.search(fact):
        return False
    if category in (Category.PREFERENCE, Category.BEHAVIOUR):
        # "Hates waiting for the bus" and "Thinks everyone is her friend" hold now.
        return bool(re.search(r"\b(?:recommend|suspect|possibl|would benefit|awaiting|may (?:be|have))", fact, re.I))
    if category is Category.HISTORY:
        return bool(
            re.search(r"\b(?:await|waiting|pending|planned|planning|due to (?:have|be)|listed for)", fact, re.I)
        )
    if category is Category.EHCP and ON_PAPER.search(fact):
        return bool(re.search(r"\b(?:draft|want|ask|request|recommend|propos)", fact, re.I))
    if category is Category.DIAGNOSIS and (SUSPECTED.search(fact) or _UNFINISHED_TEST.search(fact)):
        return True
    if category is Category.EHCP and re.search(r"\breview\b", fact, re.I) and not REQUESTED.search(fact):
        return False
    return any(cue.search(fact) for cue in (AWAITED, REQUESTED, RECOMMENDED, PLANNED, _UNCERTAIN))


_UNCERTAIN = any_of("possible, possibly, might, may (?:be|have|get|need|move), being assessed, not yet confirmed")
_UNFINISHED_TEST = re.compile(
    r"^(?!.*\b(?:diagnosed|confirmed|identified|found|showed|has (?!an? |been |had )))"
    r".*\b(?:assessment|testing|tests?|screening|screener|investigation|forms|concerns?)\b",
    re.I,
)
_NEVER_SO = re.compile(r"^(?:does not have|has no|is not(?! yet)|not|has never had|never had|no)\b", re.I)


def is_ended(fact: str, category: Category) -> bool:
    """Whether the wording says that something has stopped, or was never so."""
    claim = main_clause(fact)
    if category in (Category.BEHAVIOUR, Category.PREFERENCE):
        return bool(ENDED.search(claim)) and not re.search(r"\b(?:is|are|be|being|gets) (?:\w+ed|left|taken)\b", claim)
    return bool(ENDED.search(claim) or (_NEVER_SO.search(claim) and not is_pending(fact, category)))


_REASON = re.compile(
    r"\b(?:because|as (?:it|he|she|they|the)|due to(?! \w+ (?:at|in|on)\b| start| be| have| see| move| go| join)|when|whenever|if|unless|after|since|but|so|which|although)\b|;",
    re.I,
)


def main_clause(fact: str) -> str:
    """The claim without its reasons and conditions."""
    found = _REASON.search(fact, 8)
    return fact[: found.start()] if found else fact

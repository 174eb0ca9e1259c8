"""Words that say how a fact stands: awaited, ended, denied, or only on paper."""

import re

from memories.language.memo import memoised
from memories.language.words import CONTRACTED_NOT, any_of
from memories.vocabulary import Category

UNDIAGNOSED = any_of(
    rf"""(?:not|{CONTRACTED_NOT}) (?:yet |actually )?(?:been )?(?:\w+ally )?(?:diagnosed|confirmed|assessed),
    no (?:formal |official )?diagnosis yet, undiagnosed(?! genetic| syndrome), unconfirmed, self-diagnosed"""
)
SUSPECTED = any_of(
    rf"""suspect\w*, suspicion, possibl[ey], probabl[ey], quer(?:y|ied|ying), traits?, signs of, features of,
    flags (?:for|of), (?:markers|indicators) (?:for|of), (?:looks|seems|appears|acts|sounds)(?= (?:a bit )?\w+ic\b),
    tendencies, might, may (?:be|have|also|well), maybe, could (?:be|have), think(?:s|ing)?, reckons?, wonder\w*,
    believes?(?! in), likely, assumes?, hinted, at risk, (?:i'?m|i am) (?:pretty |sure )?sure, convinced,
    used the (?:words?|term|phrase), profile consistent with,
    working diagnosis, looking into, being (?:assessed|tested|investigated|screened|checked|looked at),
    under investigation, {UNDIAGNOSED.pattern}"""
)
AWAITED = any_of(
    r"""await\w*, waiting (?:for|to|on), wait(?:ing)? ?list, (?:been|still|is|are) waiting, waited, wait for, pathway,
    on the (?:\w+ )?list, referred, referral(?! unit), pending, under ?way, in progress, yet to, on order,
    not (?:yet )?(?:been )?(?:started|arranged|in place|begun|received|installed|finalised), put down for"""
)
REQUESTED = any_of(
    r"""(?<!on )request(?:ed|ing)?, applied for, has applied, applied to, applying, application,
    (?:asked|asking|pushing|fighting) for, hop(?:es?|ing) (?:for|to),
    (?:parents?|family|school|council|la) (?:wants?|would like|(?:has |have )?(?:asked|applied)),
    looking (?:for|at), (?:first|second) choice"""
)
RECOMMENDED = any_of(
    r"""recommend\w*, suggest\w*, advised?, propos\w+, (?:would|may|might|could|will) benefit, should, may wish,
    (?:be|being|is) considered, considering, would (?:help|be (?:helpful|useful|happier|better))"""
)
PLANNED = any_of(
    r"""due(?= (?:in|on|by|at|after|next|this|for|\d)|$),
    due to (?:start|be|have|see|move|go|join|get|begin|attend|leave), planned, planning, plans to,
    (?<!outcome )(?:is|are) to, will (?:be(?! maintained)|start|move|go|join|get|have|attend|begin|apply),
    going to (?:start|be|get|have|move), offered, offer, promised, has a place,
    ^(?:starts|moves)(?= at| to| in| \w+ (?:in|on)), ^(?:is )?(?:moving|starting|going into), listed for, draft\w*,
    agreed but, booked, scheduled (?:for|to), about to"""
)
REFUSED = any_of(
    r"refus(?:ed|al)(?<!school refusal), rejected, declined, turned down, denied, said no, decided (?:against|not), "
    r"knocked back"
)
NEGATED = any_of(rf"not, no, never, cannot, {CONTRACTED_NOT}, unable, refuses, nothing, none, without")
SAYS_NO = any_of("no, nope, nah")
_SETTLED = any_of(
    rf"{REFUSED.pattern}, ruled out, withdrawn, withdrew, granted, no longer, negative, cancelled, "
    r"was not diagnosed, not been requested, was considered"
)
_UNCERTAIN = any_of("possible, possibly, might, may (?:be|have|get|need|move), being assessed")
_SAID_TO_BE_PENDING = any_of("not yet confirmed, recommended, awaiting, suspected")
_UNFINISHED_TEST = re.compile(
    r"^(?!.*\b(?:diagnosed|confirmed|identified|found|showed|has (?!an? |been |had )))"
    r".*\b(?:assessment|testing|tests?|screening|screener|investigation|forms|concerns?)\b",
    re.I,
)
# Wording that could not be taken for settled, though it does not by itself make a fact pending.
HEDGED = any_of(
    r"""being, will, may, wants?, would like, yet, meant to, supposed to, ordered, sought, seeking, preference,
    overdue, next, request\w*, pencilled, agreed, accepted, ask(?:ed|ing), intends, waiting, list, put (?:forward|down),
    consulted, looking, assessment, decides"""
)

_NOT_A_DEPARTURE = r"[ -](?:hand|side|out|hemi|ear|eye|arm|leg|conv)| (?:his|her|their) .* (?:at|on|in) "
_WORN = r" (?:his|her|their) (?:glasses|shoes|splints|coat|clothes|socks|hearing)"
ENDED = any_of(
    rf"""no longer, any ?more, no more(?! than), stopped, (?<!-)ended, ceased, finished(?! late| early), discharged,
    withdrawn(?<!very withdrawn), withdrew, removed, cancelled, discontinued, ruled out, resolved, retired,
    resigned, paused, on hold, deregistered, (?:permanently excluded|expelled) from,
    (?:^|(?<=has )|(?<=have )|(?<=now ))left(?!{_NOT_A_DEPARTURE}), left(?= in | at | on |$), quit, dropped out,
    given up, gave up, (?:grown|grew) out of, outgrown, outgrew, lost (?:all )?interest, moved on,
    signed (?:him |her |them )?off, packed (?:it )?in, confiscated, has (?:shut|closed)(?= down|$), closed the file,
    (?:gone|went|come|came|taken|weaned|is) (?:right |completely )?off(?! school| sick| site| with|{_WORN}),
    ^off(?! school), (?:is|are|got) (?:\w+ly |so )?over(?! \d|-| at | in | by ),
    (?:has|have) (?:completely |now )?(?:gone|lifted)(?= completely| now|$),
    (?:been|was|were) (?:cut|dropped|scrapped|axed|pulled|taken away|lifted)(?! (?:to|from|by|down|back)),
    done away with, wrapped up(?! warm| in (?:a|his|her)),
    fell through, last ever, did not work out, c[ao]me to an end, broke down, broken down,
    closed (?:the|his|her|their) case, previous(?:ly)?, former(?:ly)?, negative, did not meet, not found,
    (?<!get )(?<!gets )(?<!getting )(?<!is )used to,
    no evidence of, cleared(?: up|$), graduated from, (?:came|been taken|was taken) out(?= in | on | last |$),
    (?:taken|took)(?= .{{1,30}} away\b),
    lost(?= (?:the|his|her|their) (?:taxi|transport|place|1:1|support|funding|ta\b|one)),
    (?:seizure|accident)[ -]free, was not diagnosed"""
)
# It has stopped only for a while, or only in one place, or only stopped helping.
IN_PART = any_of(
    r"""(?:for|over|during) (?:the )?(?:\w+ )?(?:summer|holidays?|christmas|easter|half[ -]term|day|weekend)(?! of),
    (?:at|on) (?:the )?weekends?, in the holidays, was (?:closed|shut)(?! down), started again,
    for (?:today|repairs?|a bit|the (?:week|morning|afternoon)),
    stopped(?= (?:\S+ ){0,3}for (?:\w+ ){1,3}(?:days|week)\b), (?<!has )(?<!have )had no(?= (?:\S+ ){1,3}for ),
    (?:left|finished) at \d[\d:.]{0,4}(?:[ap]m)?, (?<!-)at home(?<!educated at home),
    (?:stopped|not|no longer) (?:work|help)(?:s|ing)?(?= any| now|$)"""
)
_NOT_SINCE = re.compile(
    r"^(?:has not|has had no|no)\b.+\b(?:since|(?:for|in) (?:\w+ ){1,2}(?:weeks|months|years?))\b", re.I
)
_NEVER_SO = re.compile(
    r"^(?:does not have|has no(?! school)|is not(?! yet| attending| in (?:school|ed))|has never had)\b", re.I
)
# Something that is in the past, but whose end is no news.
BYGONE = any_of(
    r"""previous(?:ly)?(?!.* no longer), former(?:ly)?, ^attended, ^spent, ^went to, ^tried,
    (?<!get )(?<!gets )(?<!getting )(?<!is )used to,
    ^was (?:at|in|on|out|home|under), (?:old|last) school, was (?:his|her|their|mrs?|ms|miss|dr),
    ^had (?:\w+ ){0,3}(?:therapy|support|sessions)"""
)

OFF_ROLL = any_of(r"deregistered, off (?:the )?(?:school )?roll")
CHANGE = any_of(
    "now, again, these days, finally, started, has begun, learn(?:ed|t) to, at last, since, nowadays, "
    r"enrolled, joined, has been \w+ing"
)
SWITCH = any_of(
    "instead, swapp(?:ed|ing), switched, changed, replaced, in place of, in lieu, moved (?:\\w+ )?(?:over|up|on)"
)
ADDITION = any_of("also, too, as well, another, second, additional, on top of, both, alongside, job ?share, one of")
OWNS_A_SLIP = any_of(
    r"""typo, i meant?, correction, my mistake, my bad, (?:scrap|scratch|ignore) that, (?:^|(?<=[.,!] ))ignore me,
    put me right, fat fingers,
    (?:was|it|that|am|i'?m) wrong, mix(?:ed|ing) (?:\w+ ){0,2}up, muddl(?:ed|ing), autocorrect, no wait, wait no,
    should (?:say|be|have said), tell a lie, take (?:that )?back, predictive text,
    other way round, wrong (?:word|term|name|day|child)"""
)
CORRECTION = re.compile(
    rf"{OWNS_A_SLIP.pattern}|\b(?:sorry|oops|whoops|actually|pardon|hang on|just (?:checked|looked)|not \w+[.!]*$)"
    r"|^(?:\w+ )?no\b|^\*|\w\*(?:\s|$)",
    re.I,
)
ON_PAPER = re.compile(
    r"\b(?:ehcp?|plan|idp|csp|statement)\b.{0,25}?\b(?:says?|states?|specif|gives?|provides?|names?|includes?|lists?"
    r"|requires?|funds?|covers?|promises?|allows?|entitles?|hours)|\b(?:section [fghij]|part [34])\b"
    r"|\b(?:in|into|on|under) (?:the|his|her|their) (?:\w+ )?(?:ehcp|plan|idp|csp|statement)\b"
    r"|\b(?:entitled to|supposed to|meant to|on paper)\b",
    re.I,
)
IN_PRACTICE = any_of(r"^(?:only |actually |is )*(?:gets|getting|receives|receiving), in practice, delivered")

_REASON = re.compile(
    r"\b(?:because|as (?:it|he|she|they|the)|due to(?! start| be| have| see| move| go| join| get)|when(?:ever)?|if"
    r"|unless"
    r"|after(?![ -]school)|since|but|so(?= he| she| they| does| is)|which|although|(?:for|in) \w+ (?:weeks|months"
    r"|years)$)\b|;",
    re.I,
)
_DONE_TO_THE_CHILD = any_of(
    "(?:is|are|be|being|gets|not|to|become) (?:stopped|removed|finished|cancelled|left|come|taken|withdrawn|negative)"
)
_WITH_TRAITS = re.compile(r" (?:with|and) (?:\w+ ){1,3}(?:traits|features|tendencies)", re.I)


@memoised
def is_pending(fact: str, category: Category) -> bool:
    """Whether the wording says that this is only awaited, requested, recommended, planned or suspected."""
    if _SETTLED.search(fact):
        return False
    if _SAID_TO_BE_PENDING.search(fact):
        return True
    match category:
        case Category.PREFERENCE | Category.BEHAVIOUR:
            # "Hates waiting for the bus" and "Thinks everyone is her friend" hold now.
            return bool(re.search(r"\b(?:suspects?|possible|would benefit)\b", fact, re.I))
        case Category.HISTORY:
            return bool(
                re.search(r"\b(?:waiting|pending|plann(?:ed|ing)|due to (?:have|be)|been requested)", fact, re.I)
            )
        case Category.EHCP if ON_PAPER.search(fact) or re.search(r"\breview\b", fact, re.I):
            return bool(re.search(r"\b(?:draft|want|ask|request|propos|waiting)", fact, re.I))
        case Category.DIAGNOSIS:
            fact = _WITH_TRAITS.sub("", fact)
            if SUSPECTED.search(fact) or _UNFINISHED_TEST.search(fact):
                return True
    return any(cue.search(main_clause(fact)) for cue in (AWAITED, REQUESTED, RECOMMENDED, PLANNED, _UNCERTAIN))


@memoised
def is_ended(fact: str, category: Category) -> bool:
    """Whether the wording says that something has stopped, or was never so."""
    claim = main_clause(fact)
    if category in (Category.PROVISION, Category.BEHAVIOUR, Category.PREFERENCE) and claim.count(" was cancelled"):
        return bool(re.search(r"\b(?:referral|appointment|assessment)\b", claim))  # otherwise it is one session
    if category in (Category.BEHAVIOUR, Category.PREFERENCE):
        # "Hates being stopped" and "Gets left out" hold now; "Has not left the house since May" does too.
        return bool(ENDED.search(claim) or _NOT_SINCE.search(fact)) and not _DONE_TO_THE_CHILD.search(claim)
    if category is Category.PROFESSIONAL and re.search(r"\b(?:has moved (?:to|away)|on maternity|is leaving)\b", claim):
        return True
    gone = ENDED.search(claim) or (category is Category.PROVISION and _NOT_SINCE.search(fact))
    return bool(gone or (_NEVER_SO.search(claim) and not is_pending(fact, category)))


@memoised
def main_clause(fact: str) -> str:
    """The claim without its reasons and conditions."""
    found = _REASON.search(fact, 4)
    return fact[: found.start()] if found else fact
